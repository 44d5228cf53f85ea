/* The commands that have not been recorded yet, in the order of their submission. */
#ifndef WCL_WEBGPU_QUEUE_H
#define WCL_WEBGPU_QUEUE_H

#include "runtime/device.h"

/* For any thread. */
void queue_submit(DeviceCommand *command);
/* Something has settled: records as many commands as can be. */
void queue_resume(void);

#endif
