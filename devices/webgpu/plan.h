/* The shape of a launch on the GPU: its work-groups, and the binding of each buffer. */
#ifndef WCL_WEBGPU_PLAN_H
#define WCL_WEBGPU_PLAN_H

#include "devices/webgpu/work.h"

/* For any thread. */
void plan_choose_local_size(const WclKernel *kernel, uint32_t dimensions, const uint32_t global_size[3],
                            uint32_t local_size[3]);
/* NULL when memory runs out. A launch that cannot run has a failed outcome. */
Work *plan_launch(DeviceCommand *command);

/* The bytes that a root buffer takes in a packed binding. */
static inline uint32_t packed_size(const DeviceMemory *memory) {
  return (memory->size + WGSL_OFFSET_ALIGN - 1) / WGSL_OFFSET_ALIGN * WGSL_OFFSET_ALIGN;
}

#endif
