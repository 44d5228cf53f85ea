/* Copies and fills in the host's memory. */
#ifndef WCL_WASM_THREADS_TRANSFER_H
#define WCL_WASM_THREADS_TRANSFER_H

#include "devices/wasm-threads/scheduler.h"

/* NULL when memory runs out. */
Job *transfer_new_job(DeviceCommand *command);
void transfer_submit(DeviceCommand *command);

#endif
