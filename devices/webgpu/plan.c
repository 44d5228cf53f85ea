#include "devices/webgpu/plan.h"

#include "devices/launch.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP_ITEMS = 256, SIMD_ITEMS = 32, LONG_ROW = 1 << 20, MEDIUM_LAUNCH = 1 << 13 };

static uint32_t power_of_two_within(uint32_t limit) { return 1U << (31 - __builtin_clz(limit)); }

/* A long row fills any GPU with groups of twice the size too, and those take half as long to start. */
static uint32_t group_room(const WclKernel *kernel, const uint32_t global_size[3]) {
  bool is_long_row = !kernel->sees_groups && global_size[0] >= LONG_ROW && global_size[1] == 1 && global_size[2] == 1;
  return (uint32_t)min_u64(is_long_row ? 2 * GROUP_ITEMS : GROUP_ITEMS, power_of_two_within(gpu.facts.max_group_size));
}

void plan_choose_local_size(const WclKernel *kernel, uint32_t dimensions, const uint32_t global_size[3],
                            uint32_t local_size[3]) {
  (void)dimensions;
  uint32_t room = group_room(kernel, global_size);
  for (int i = 0; i < 3; i++) {
    /* Neighbours in the next rows often share data, so a tile beats a long row. */
    bool is_tile = !i && (uint64_t)global_size[1] * global_size[2] >= room / SIMD_ITEMS;
    uint32_t limit =
        (uint32_t)min_u64(is_tile ? SIMD_ITEMS : room, power_of_two_within(gpu.facts.max_group_dimensions[i]));
    local_size[i] = choose_extent(kernel, global_size[i], limit, i ? 1 : SIMD_ITEMS);
    room /= local_size[i];
  }
}

/* Each local size costs a shader, so where a kernel cannot tell, all its ranges share a few. */
static void regroup(WgslLaunch *launch) {
  uint32_t *local = launch->local_size;
  plan_choose_local_size(launch->kernel, launch->dimensions, launch->global_size, local);
  uint32_t room = group_room(launch->kernel, launch->global_size);
  for (int i = 0; i < 3; i++) {
    uint32_t extent = i ? 1 : SIMD_ITEMS;
    while (extent < local[i] && 2 * extent <= min_u64(room, gpu.facts.max_group_dimensions[i])) extent *= 2;
    local[i] = extent;
    room /= extent;
  }
}

/* A software GPU compiles slowly, and gains only from the whole words that the largest launches store. */
static WgslScale scale_of(const uint32_t size[3]) {
  double items = (double)size[0] * size[1] * size[2];
  if (items >= gpu.large_launch) return WGSL_LARGE;
  return items >= MEDIUM_LAUNCH && !gpu.facts.is_software ? WGSL_MEDIUM : WGSL_SMALL;
}

static void describe_range(Work *work, const DeviceLaunch *from) {
  WgslLaunch *launch = &work->launch;
  launch->dimensions = from->dimensions;
  memcpy(launch->global_offset, from->global_offset, sizeof launch->global_offset);
  memcpy(launch->global_size, from->global_size, sizeof launch->global_size);
  memcpy(launch->local_size, from->local_size, sizeof launch->local_size);
  bool is_small = from->local_size[0] * from->local_size[1] * from->local_size[2] < SIMD_ITEMS;
  if (!launch->kernel->sees_groups && (from->local_size_is_free || is_small)) regroup(launch);
  launch->scale = scale_of(launch->global_size);
}

static BoundMemory *find_memory(const Work *work, const DeviceMemory *memory) {
  BoundMemory *bound = work->memories;
  while (bound < work->memories + work->memory_count && bound->memory != memory) bound++;
  return bound;
}

static void gather_memories(Work *work, const DeviceBinding *bindings) {
  const WclKernel *kernel = work->launch.kernel;
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    if (!bindings[i].memory) continue;
    BoundMemory *bound = find_memory(work, bindings[i].memory);
    if (!bound->memory) *bound = (BoundMemory){.memory = bindings[i].memory, .binding = work->memory_count++};
    bound->is_written |= kernel->slots[i].writes;
  }
}

static void sort_largest_first(BoundMemory *memories, uint32_t count) {
  for (uint32_t i = 1; i < count; i++) {
    BoundMemory moved = memories[i];
    uint32_t j = i;
    for (; j && memories[j - 1].memory->size < moved.memory->size; j--) memories[j] = memories[j - 1];
    memories[j] = moved;
  }
}

/* The largest buffers keep a binding each, and the rest are added to the last bindings that have room. */
static bool pack(Work *work, uint32_t budget) {
  uint64_t used[WGSL_MAX_BINDINGS];
  sort_largest_first(work->memories, work->memory_count);
  for (uint32_t i = 0; i < work->memory_count; i++) {
    BoundMemory *bound = &work->memories[i];
    uint32_t size = packed_size(bound->memory);
    bound->binding = i;
    if (i >= budget) {
      uint32_t end = budget;
      while (end && used[end - 1] + size > gpu.facts.max_buffer_size) end--;
      if (!end) return false;
      bound->binding = end - 1;
      bound->offset = (uint32_t)used[bound->binding];
      work->packed_bindings |= 1U << bound->binding;
    }
    used[bound->binding] = (uint64_t)bound->offset + size;
  }
  return true;
}

Work *plan_launch(DeviceCommand *command) {
  const DeviceLaunch *launch = &command->launch;
  const WclKernel *kernel = launch_kernel(launch);
  Work *work = calloc(1, sizeof(Work) + kernel->slot_count * (sizeof(BoundMemory) + sizeof(WgslPlace)));
  if (!work) return NULL;
  work->memories = (BoundMemory *)(work + 1);
  WgslPlace *places = (WgslPlace *)(work->memories + kernel->slot_count);
  work->launch = (WgslLaunch){.kernel = kernel,
                              .arguments = launch->arguments,
                              .places = places,
                              .workgroup_storage = gpu.facts.workgroup_storage,
                              .is_hardware = !gpu.facts.is_software,
                              .features = gpu.facts.features};
  describe_range(work, launch);
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    places[i] = (WgslPlace){.binding = WGSL_NO_BINDING, .size = launch->bindings[i].size};
  gather_memories(work, launch->bindings);
  uint32_t budget = wgsl_binding_budget(&work->launch, (uint32_t)min_u64(gpu.facts.storage_buffers, WGSL_MAX_BINDINGS));
  if (work->memory_count > budget && !pack(work, budget))
    outcome_fail(&work->outcome, DEVICE_OUT_OF_MEMORY,
                 "the %u buffers of kernel %s do not fit this GPU's %u bindings of %u bytes", work->memory_count,
                 kernel->name, budget, gpu.facts.max_buffer_size);
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    if (!launch->bindings[i].memory) continue;
    const BoundMemory *bound = find_memory(work, launch->bindings[i].memory);
    places[i].binding = bound->binding;
    places[i].offset = bound->offset + launch->bindings[i].offset;
  }
  return work;
}
