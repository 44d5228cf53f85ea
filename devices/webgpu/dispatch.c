#include "devices/webgpu/dispatch.h"

#include "devices/launch.h"
#include "devices/webgpu/batch.h"
#include "devices/webgpu/memory.h"
#include "devices/webgpu/plan.h"
#include "devices/webgpu/shader.h"

/* A smaller slice would leave part of a large GPU idle. */
enum { HARDWARE_SLICE_ITEMS = 1 << 18, SOFTWARE_SLICE_ITEMS = 1 << 12, SCRATCH_BYTES = 64 << 20 };

static uint32_t least_slice_items(void) { return gpu.facts.is_software ? SOFTWARE_SLICE_ITEMS : HARDWARE_SLICE_ITEMS; }

static uint32_t group_items(const Work *work) {
  return work->launch.local_size[0] * work->launch.local_size[1] * work->launch.local_size[2];
}

/* A shader that has not run is taken to be so slow that it gets the smallest slice. */
static float nanoseconds_per_item(const Shader *shader) {
  return shader->nanoseconds_per_item > 0 ? shader->nanoseconds_per_item
                                          : (float)BATCH_TIME / (float)least_slice_items();
}

static uint32_t slice_groups(const Work *work) {
  float items = BATCH_TIME / nanoseconds_per_item(work->shader);
  uint64_t bounded = items < (float)UINT32_MAX ? max_u64((uint64_t)items, least_slice_items()) : UINT32_MAX;
  return (uint32_t)divide_up(bounded, group_items(work));
}

bool dispatch_fits_one_slice(const Work *work) { return !work->has_started && work->groups_left <= slice_groups(work); }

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
  GpuHandle bind_group = shader_bind_group(shader, uniforms.buffer, size, buffers);
  wcl_gpu_dispatch(shader->pipeline, bind_group, uniforms.offset, groups[0], groups[1], groups[2]);
}

float dispatch_slice(Work *work, bool with_timestamps) {
  GpuHandle buffers[WGSL_MAX_BINDINGS];
  uint32_t wanted = (uint32_t)min_u64(slice_groups(work), work->groups_left), done = 0;
  uint32_t at_once = bind_scratch(work, wanted, buffers);
  if (!at_once) return 0;
  choose_buffers(work, buffers);
  copy_packed(work, buffers, false);
  if (with_timestamps) {
    pool_make_room(POOL_PASS_UNIFORMS);
    batch_time_pass(work);
  }
  while (done < wanted && work->outcome.status == DEVICE_OK &&
         wgsl_next_dispatch(&work->launch, (uint32_t)min_u64(at_once, wanted - done), &work->last_dispatch)) {
    dispatch_box(work, buffers);
    done += work->last_dispatch.groups[0] * work->last_dispatch.groups[1] * work->last_dispatch.groups[2];
  }
  if (with_timestamps) wcl_gpu_end_pass();
  copy_packed(work, buffers, true);
  work->groups_left -= done;
  work->nanoseconds_per_item = nanoseconds_per_item(work->shader);
  return work->nanoseconds_per_item * (float)done * (float)group_items(work);
}
