/* Sequences of recorded commands on the GPU device. All the commands of one join the queue together, and so share a
 * submission. Each launch keeps its plan, its shader and its bind group from one replay to the next. */
#ifndef WCL_WEBGPU_SEQUENCE_H
#define WCL_WEBGPU_SEQUENCE_H

#include "runtime/device.h"

/* Returns false when memory runs out. */
bool gpu_sequence_take_in(DeviceCommand *command);
/* For any thread. */
void gpu_sequence_release_recorded(DeviceCommand *recorded);

#endif
