/* Launches on the CPU device. */
#ifndef WCL_WASM_THREADS_KERNEL_H
#define WCL_WASM_THREADS_KERNEL_H

#include "devices/wasm-threads/scheduler.h"

void kernel_choose_local_size(const WclKernel *kernel, uint32_t dimensions, const uint32_t global_size[3],
                              uint32_t local_size[3]);
/* NULL when memory runs out. */
Job *kernel_new_job(DeviceCommand *command);
void kernel_submit(DeviceCommand *command);

#endif
