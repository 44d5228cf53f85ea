/* Sequences of recorded commands on the CPU device. */
#ifndef WCL_WASM_THREADS_SEQUENCE_H
#define WCL_WASM_THREADS_SEQUENCE_H

#include "runtime/device.h"

void sequence_submit(DeviceCommand *command);
void sequence_release_recorded(DeviceCommand *recorded);

#endif
