/* A kernel's pipeline for one shape of launch. Its WGSL is generated in the background. */
#ifndef WCL_WEBGPU_SHADER_H
#define WCL_WEBGPU_SHADER_H

#include "devices/code_cache.h"
#include "devices/webgpu/work.h"
#include "runtime/host.h"

enum { SHADER_BIND_GROUPS = 8 };

typedef struct BindGroup {
  GpuHandle group, uniforms, buffers[WGSL_MAX_BINDINGS];
} BindGroup;

struct Shader {
  CachedCode cached;
  HostTask task;
  GpuWaiter created;
  /* Until it has settled: the launch that asked for it, which waits. */
  const Work *pending;
  GpuOutcome outcome;
  WgslShader code;
  GpuHandle pipeline;
  uint32_t generation;
  Pace pace;
  BindGroup groups[SHADER_BIND_GROUPS];
  uint32_t next_group;
};

/* Sets work->shader, or fails the work. */
void shader_request(Work *work);
/* False until the pipeline exists or has failed. If it has failed, so does `outcome`. */
bool shader_is_settled(const Shader *shader, GpuOutcome *outcome);
GpuHandle shader_bind_group(const Work *work, GpuHandle uniforms, uint32_t uniform_size, const GpuHandle *buffers);

#endif
