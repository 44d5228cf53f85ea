#include "devices/wasm-threads/block.h"

#include "compiler/wasm/wasm.h"
#include "devices/launch.h"

#include <stdlib.h>
#include <string.h>

/* Emscripten puts nothing below the first. The second keeps the word that strays write from slowing other workers. */
enum { NULL_PAGE = 1024, CACHE_LINE = 64 };

static const StoreSpan ANYWHERE = {NULL_PAGE, UINT32_MAX - NULL_PAGE};

static StoreSpan span_of(const WclSlot *slot, const DeviceBinding *binding) {
  if (slot->space == WCL_LOCAL) return (StoreSpan){0, binding->size};
  if (binding->room_after == SIZE_MAX) return ANYWHERE;
  return (StoreSpan){binding_address(binding) - binding->room_before, binding->room_before + binding->room_after};
}

ArgumentBlock block_new(const DeviceCommand *command) {
  const DeviceLaunch *launch = &command->launch;
  const WclKernel *kernel = launch_kernel(launch);
  bool lists_allocations = launch->reach == REACH_ALLOCATIONS && kernel->writes_through_unknown;
  uint32_t other_count = lists_allocations ? command->allocations.count : launch->reach == REACH_HOST;
  size_t size = align_up(kernel->block_size + store_bounds_size(kernel, other_count), CACHE_LINE);
  uint8_t *bytes = aligned_alloc(WCL_BLOCK_ALIGN, align_up(size + CACHE_LINE, WCL_BLOCK_ALIGN));
  if (!bytes) return (ArgumentBlock){0};
  memcpy(bytes, launch->arguments, kernel->block_size);
  StoreBounds *bounds = (StoreBounds *)(bytes + kernel->block_size);
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    uint32_t address = binding_address(&launch->bindings[i]);
    memcpy(bytes + kernel->slots[i].offset, &address, sizeof address);
    bounds->spans[i] = span_of(&kernel->slots[i], &launch->bindings[i]);
  }
  const DeviceRange *allocations = command->allocations.items;
  for (uint32_t i = 0; i < other_count; i++)
    bounds->spans[kernel->slot_count + i] =
        lists_allocations ? (StoreSpan){allocations[i].start, allocations[i].size} : ANYWHERE;
  store_bounds_make_table(bounds, kernel, other_count);
  ArgumentBlock block = {bytes, (_Atomic uint32_t *)(bytes + size)};
  *block.stray_store = WCL_STRAY_NONE;
  bounds->report = (uint32_t)(uintptr_t)block.stray_store;
  return block;
}
