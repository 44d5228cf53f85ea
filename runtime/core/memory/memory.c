#include "runtime/core/memory/memory.h"

static void destroy_memory(Object *object) {
  Memory *memory = (Memory *)object;
  address_map_remove(&memory->address);
  mappings_destroy(&memory->mappings);
  destructors_run(memory->destructors, object->handle);
  if (memory->parent)
    object_release(memory->parent);
  else
    storage_destroy(memory->storage);
}

const ObjectClass memory_class = {.name = "memory object", .invalid = CL_INVALID_MEM_OBJECT, .destroy = destroy_memory};
const ObjectClass sampler_class = {.name = "sampler", .invalid = CL_INVALID_SAMPLER};

cl_int fail_no_room(const Memory *memory) {
  return fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the host has no room for %zu bytes",
              storage_range(memory->storage).end);
}

Memory *memory_new_buffer(Context *context, cl_mem_flags flags, size_t size) {
  Memory *memory = object_new(&memory_class, sizeof *memory, context);
  if (!memory) return NULL;
  memory->type = CL_MEM_OBJECT_BUFFER;
  memory->flags = flags;
  memory->size = size;
  memory->storage = &memory->own_storage;
  storage_init(memory->storage, &memory->object, size, NULL);
  return memory;
}

cl_int memory_new(Context *context, cl_mem_flags flags, size_t size, void *host_ptr, Memory **memory) {
  *memory = memory_new_buffer(context, flags, size);
  if (!*memory) return fail_out_of_memory();
  Storage *storage = (*memory)->storage;
  if (flags & CL_MEM_USE_HOST_PTR) storage_init(storage, &(*memory)->object, size, host_ptr);
  /* Memory that only the GPU ever touches takes no room on the host. */
  if (!(flags & CL_MEM_COPY_HOST_PTR) && device_on(&context->devices, SIDE_GPU)) return CL_SUCCESS;

  /* No other thread knows the object yet, and clearing it takes time. */
  monitor_unlock();
  bool allocated = flags & CL_MEM_COPY_HOST_PTR ? storage_host_to_fill(storage) : storage_host(storage);
  monitor_lock();
  return allocated ? CL_SUCCESS : fail_no_room(*memory);
}

cl_int memory_new_view(Memory *parent, cl_mem_flags flags, size_t offset, size_t size, Memory **memory) {
  Memory *view = *memory = memory_new_buffer(parent->object.context, flags, size);
  if (!view) return fail_out_of_memory();
  view->parent = object_retain(parent);
  view->storage = parent->storage;
  view->offset = parent->offset + offset;
  view->has_device_address = parent->has_device_address;
  return CL_SUCCESS;
}

cl_int memory_give_address(Memory *memory) {
  uintptr_t start = (uintptr_t)memory_host(memory);
  if (!start) return fail_no_room(memory);
  memory->address = (AddressRange){
      .node.key = start, .size = memory->size, .kind = ADDRESS_BUFFER, .owner = &memory->object, .buffer = memory};
  /* A buffer that lies in an allocation is known by its address already. */
  address_map_add(&memory->object.context->addresses, &memory->address);
  memory->has_device_address = true;
  return CL_SUCCESS;
}

uint8_t *memory_host(Memory *memory) {
  uint8_t *host = storage_host(memory->storage);
  return host ? host + memory->offset : NULL;
}
