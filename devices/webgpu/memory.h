/* The GPUBuffer behind each DeviceMemory. WebGPU reports a failed allocation later, and then spoils every submission
 * that names the buffer, so commands wait until theirs are known to exist. */
#ifndef WCL_WEBGPU_MEMORY_H
#define WCL_WEBGPU_MEMORY_H

#include "devices/webgpu/device.h"

/* Starts the allocation, unless there is one. These two take NULL too. */
void gpu_memory_request(DeviceMemory *memory);
/* False until the allocation has settled. If it has failed, so does `outcome`. */
bool gpu_memory_is_settled(const DeviceMemory *memory, GpuOutcome *outcome);
/* These two are called by glue.js as well. */
GpuHandle wcl_gpu_memory_buffer(const DeviceMemory *memory);
bool wcl_gpu_memory_adopt(DeviceMemory *memory, GpuHandle buffer);
/* For any thread. */
void gpu_memory_release(DeviceMemory *memory);

#endif
