#include "devices/webgpu/dispatch.h"

#include "devices/launch.h"
#include "devices/webgpu/batch.h"
#include "devices/webgpu/memory.h"
#include "devices/webgpu/plan.h"
#include "devices/webgpu/shader.h"

#include <math.h>

enum { SCRATCH_BYTES = 64 << 20 };

static uint32_t group_items(const Work *work) {
  return work->launch.local_size[0] * work->launch.local_size[1] * work->launch.local_size[2];
}

/* What is left goes in equal slices, since a short last one would leave the GPU half idle. */
static uint32_t slice_groups(const Work *work) {
  double groups = ceil(pace_slice_items(&work->shader->pace, work->slice.cost) / group_items(work));
  uint64_t slices = divide_up(work->groups_left, (uint64_t)fmin(groups, UINT32_MAX));
  return (uint32_t)divide_up(work->groups_left, slices);
}

/* Gives each binding its buffer. A packed binding ends where the last buffer in it does. */
static void choose_buffers(const Work *work, GpuHandle *buffers) {
  uint32_t chosen = 0;
  for (const BoundMemory *bound = work->memories + work->memory_count; bound-- > work->memories;) {
    uint32_t bit = 1U << bound->binding;
    if (chosen & bit) continue;
    chosen |= bit;
    buffers[bound->binding] = work->packed_bindings & bit
                                  ? pool_temporary(bound->binding, bound->offset + packed_size(bound->memory))
                                  : wcl_gpu_memory_buffer(bound->memory);
  }
}

static void copy_packed(const Work *work, const GpuHandle *buffers, bool back) {
  for (const BoundMemory *bound = work->memories; bound < work->memories + work->memory_count; bound++) {
    if (!(work->packed_bindings >> bound->binding & 1)) continue;
    GpuHandle own = wcl_gpu_memory_buffer(bound->memory), packed = buffers[bound->binding];
    size_t size = divide_up(bound->memory->size, 4) * 4;
    if (!back) wcl_gpu_copy(packed, bound->offset, own, 0, size);
    if (back && bound->is_written) wcl_gpu_copy(own, 0, packed, bound->offset, size);
  }
}

/* Binds a scratch buffer if the shader needs one, and returns how many of `groups` one dispatch may have. */
static uint32_t bind_scratch(Work *work, uint32_t groups, GpuHandle *buffers) {
  const WgslShader *code = &work->shader->code;
  if (!code->scratch_per_group) return groups;
  if (code->scratch_per_group > gpu.facts.max_buffer_size) {
    outcome_fail(&work->outcome, DEVICE_OUT_OF_MEMORY,
                 "kernel %s needs %u bytes of private and local memory for a work-group, and there is no room",
                 work->launch.kernel->name, code->scratch_per_group);
    return 0;
  }
  groups = (uint32_t)min_u64(groups, max_u64(SCRATCH_BYTES / code->scratch_per_group, 1));
  buffers[code->binding_count - 1] = pool_temporary(POOL_SCRATCH, (size_t)groups * code->scratch_per_group);
  return groups;
}

static void dispatch_box(Work *work, const GpuHandle *buffers) {
  Shader *shader = work->shader;
  uint32_t size = wgsl_uniform_size(work->launch.kernel);
  Uniforms uniforms = pool_uniforms(size);
  const char *refusal = wgsl_fill_uniform(&shader->code, &work->launch, &work->last_dispatch, uniforms.bytes);
  if (refusal) {
    outcome_fail(&work->outcome, DEVICE_OUT_OF_MEMORY, "kernel %s cannot run: %s", work->launch.kernel->name, refusal);
    return;
  }
  const uint32_t *groups = work->last_dispatch.groups;
  GpuHandle bind_group = shader_bind_group(work, uniforms.buffer, size, buffers);
  wcl_gpu_dispatch(shader->pipeline, bind_group, uniforms.offset, groups[0], groups[1], groups[2]);
}

static void take_groups_of_shader(Work *work) {
  WgslLaunch *launch = &work->launch;
  const uint32_t *size = work->shader->code.local_size;
  for (int i = 0; i < 2; i++)
    if (size[i]) launch->local_size[i] = size[i];
  work->groups_left = count_groups(launch->global_size, launch->local_size);
}

void dispatch_slice(Work *work, bool with_timestamps) {
  GpuHandle buffers[WGSL_MAX_BINDINGS];
  if (!work->last_dispatch.groups[0]) take_groups_of_shader(work);
  work->slice.cost = pace_predict(&work->shader->pace, &work->command->launch);
  if (work->command->launch.reach != REACH_BINDINGS && work->shader->code.uses_addresses) {
    outcome_fail(
        &work->outcome, DEVICE_FAULT,
        "kernel %s may follow pointers to unified memory that are not its arguments, which the GPU device cannot",
        work->launch.kernel->name);
    return;
  }
  uint32_t wanted = slice_groups(work), done = 0, dispatches = 0;
  uint32_t at_once = bind_scratch(work, wanted, buffers);
  if (!at_once) return;
  choose_buffers(work, buffers);
  copy_packed(work, buffers, false);
  if (with_timestamps) {
    pool_make_room(wgsl_uniform_size(work->launch.kernel) + POOL_UNIFORM_ALIGN);
    batch_time_pass(work);
  }
  while (done < wanted && work->outcome.status == DEVICE_OK &&
         wgsl_next_dispatch(&work->launch, (uint32_t)min_u64(at_once, wanted - done), &work->last_dispatch)) {
    dispatch_box(work, buffers);
    dispatches++;
    done += work->last_dispatch.groups[0] * work->last_dispatch.groups[1] * work->last_dispatch.groups[2];
  }
  if (with_timestamps) wcl_gpu_end_pass();
  /* Making room for more uniforms may have ended the timed pass early. */
  if (with_timestamps && dispatches > 1) batch_time_point(work);
  copy_packed(work, buffers, true);
  work->groups_left -= done;
  work->slice.items = (double)done * group_items(work);
  work->slice.expected_time = work->slice.items * work->slice.cost.item_time;
}
