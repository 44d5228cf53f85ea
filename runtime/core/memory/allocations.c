#include "runtime/core/memory/allocations.h"

/* The latest allocations up to this size stay known after they are freed, so that a later use is refused. */
enum { MAX_QUARANTINED_SIZE = 1 << 20 };

cl_int allocation_new(Context *context, AddressRange wanted, size_t alignment, void **pointer) {
  /* It does not keep the context alive: the context frees what the user has not. */
  Memory *memory = memory_new_buffer(NULL, CL_MEM_READ_WRITE, wanted.size);
  if (!memory) return fail_out_of_memory();
  Storage *storage = memory->storage;
  if (alignment > storage->alignment) storage->alignment = alignment;
  /* The host's copy then only reserves the addresses, and is never touched. */
  if (is_on_gpu(&wanted)) storage_mark_written(storage, SIDE_GPU, storage_range(storage));
  monitor_unlock();
  *pointer = storage_host(storage);
  monitor_lock();
  memory->address = wanted;
  memory->address.node.key = (uintptr_t)*pointer;
  memory->address.owner = &memory->object;
  memory->address.buffer = memory;
  if (*pointer && address_map_add(&context->addresses, &memory->address)) return CL_SUCCESS;
  *pointer = NULL;
  object_release(memory);
  return fail(CL_OUT_OF_HOST_MEMORY, "the host has no room for %zu bytes", wanted.size);
}

AddressRange *allocation_at(const Context *context, const void *pointer) {
  AddressRange *range = address_map_find(&context->addresses, (uintptr_t)pointer);
  return is_allocation(range) && range->kind != ADDRESS_FREED && range->node.key == (uintptr_t)pointer ? range : NULL;
}

static void drop(AddressRange *range) {
  if (!range) return;
  address_map_remove(range);
  object_release(range->owner);
}

void allocation_free(AddressRange *range) {
  AddressMap *map = range->map;
  if (range->size > MAX_QUARANTINED_SIZE) {
    drop(range);
    return;
  }
  address_map_remove(range);
  range->kind = ADDRESS_FREED;
  address_map_add(map, range);
  AddressRange **oldest = &map->quarantine[map->freed_count++ % QUARANTINED_RANGES];
  drop(*oldest);
  *oldest = range;
}

void allocations_destroy(AddressMap *map) {
  while (map->tree) drop((AddressRange *)map->tree);
  object_release(map->snapshot);
}

cl_int find_addressed_bytes(const Context *context, const void *pointer, size_t size, const AddressRange **range) {
  *range = address_map_find(&context->addresses, (uintptr_t)pointer);
  if (*range && (*range)->kind == ADDRESS_FREED)
    return fail(CL_INVALID_VALUE, "%p lies in an allocation that has been freed", pointer);
  size_t room = *range ? bytes_from(*range, (uintptr_t)pointer) : UINTPTR_MAX - (uintptr_t)pointer;
  if (size <= room) return CL_SUCCESS;
  return fail(CL_INVALID_VALUE, "%zu bytes reach past the end of the allocation, which is %zu away", size, room);
}
