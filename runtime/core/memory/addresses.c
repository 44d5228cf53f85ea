#include "runtime/core/memory/addresses.h"

static void destroy_snapshot(Object *object) {
  const AddressSnapshot *snapshot = (AddressSnapshot *)object;
  for (uint32_t i = 0; i < snapshot->ranges.count; i++) object_release(snapshot->owners[i]);
}

static const ObjectClass snapshot_class = {.destroy = destroy_snapshot, .dies_at_once = true};

static void note_change(AddressMap *map) {
  object_release(map->snapshot);
  map->snapshot = NULL;
}

bool address_map_add(AddressMap *map, AddressRange *range) {
  const AddressRange *last = (AddressRange *)tree_floor(map->tree, range->node.key + range->size - 1);
  if (last && last->node.key + last->size > range->node.key) return false;
  tree_insert(&map->tree, &range->node);
  range->map = map;
  map->count++;
  note_change(map);
  return true;
}

void address_map_remove(AddressRange *range) {
  AddressMap *map = range->map;
  if (!map) return;
  tree_remove(&map->tree, &range->node);
  range->map = NULL;
  map->count--;
  note_change(map);
}

/* An owner that has been released stays in the map until its destruction, which is deferred. */
static bool is_alive(const AddressRange *range) { return range->owner->references; }

AddressRange *address_map_find(const AddressMap *map, uintptr_t address) {
  AddressRange *range = (AddressRange *)tree_floor(map->tree, address);
  return range && address - range->node.key < range->size && is_alive(range) ? range : NULL;
}

/* No object of the host's starts where an allocation ends, as the allocator's header lies between. */
AddressRange *address_map_find_pointer(const AddressMap *map, uintptr_t address) {
  AddressRange *range = address_map_find(map, address), *before = address_map_find(map, address - 1);
  return !range && is_allocation(before) ? before : range;
}

AddressSnapshot *address_map_snapshot(AddressMap *map) {
  if (map->snapshot) return object_retain(map->snapshot);
  size_t size = sizeof(AddressSnapshot) + map->count * (sizeof(DeviceRange) + sizeof(Object *));
  AddressSnapshot *snapshot = object_new(&snapshot_class, size, NULL);
  if (!snapshot) return NULL;
  snapshot->owners = (Object **)(snapshot + 1);
  DeviceRange *ranges = (DeviceRange *)(snapshot->owners + map->count);
  uint32_t count = 0;
  bool may_keep = true;
  for (TreeNode *node = tree_next(map->tree, 0); node; node = tree_next(map->tree, node->key)) {
    const AddressRange *range = (AddressRange *)node;
    if (!is_alive(range) || range->kind == ADDRESS_FREED || is_on_gpu(range)) continue;
    ranges[count] = (DeviceRange){node->key, range->size};
    snapshot->owners[count++] = object_retain(range->owner);
    /* A buffer or a program has to go when the user releases it. */
    may_keep &= is_allocation(range);
  }
  snapshot->ranges = (DeviceRanges){ranges, count};
  if (may_keep) map->snapshot = object_retain(snapshot);
  return snapshot;
}
