/* Copies and fills in the host's memory. */
#ifndef WCL_WASM_THREADS_TRANSFER_H
#define WCL_WASM_THREADS_TRANSFER_H

#include "runtime/device.h"

void transfer_submit(DeviceCommand *command);

#endif
