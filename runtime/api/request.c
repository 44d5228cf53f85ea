#include "runtime/api/request.h"

#include "runtime/core/memory/allocations.h"

static cl_int check_wait_list(const Context *context, cl_uint count, const cl_event *events) {
  if (!events != !count)
    return fail(CL_INVALID_EVENT_WAIT_LIST, "the wait list is %s, but its length is %u", events ? "set" : "NULL",
                count);
  for (cl_uint i = 0; i < count; i++) {
    const Event *event = object_lookup(&event_class, events[i]);
    if (!event) return fail(CL_INVALID_EVENT_WAIT_LIST, "item %u of the wait list is not a live event", i);
    TRY(check_same_context(event, context));
  }
  return CL_SUCCESS;
}

cl_int open_request(Request *request, cl_command_queue queue, cl_command_type type, cl_bool is_blocking,
                    cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  *request = (Request){find_queue(queue), type, is_blocking, wait_count, wait_list, event, {0}};
  if (!request->queue) return CL_INVALID_COMMAND_QUEUE;
  TRY(check_wait_list(request->queue->object.context, wait_count, wait_list));
  return is_blocking ? check_may_sleep() : CL_SUCCESS;
}

cl_int request_memory(const Request *request, cl_mem handle, Memory **memory) {
  *memory = find_memory(handle);
  if (!*memory) return CL_INVALID_MEM_OBJECT;
  return check_same_context(*memory, request->queue->object.context);
}

cl_int request_buffer(const Request *request, cl_mem handle, Memory **buffer) {
  TRY(request_memory(request, handle, buffer));
  return is_image(*buffer) ? fail(CL_INVALID_MEM_OBJECT, "an image is given where a buffer is wanted") : CL_SUCCESS;
}

cl_int request_image(const Request *request, cl_mem handle, Memory **image) {
  TRY(request_memory(request, handle, image));
  if (!is_image(*image)) return fail(CL_INVALID_MEM_OBJECT, "a buffer is given where an image is wanted");
  if (!device_has_images(request->queue->device)) return fail(CL_INVALID_OPERATION, "the device has no images");
  return CL_SUCCESS;
}

cl_int check_host_access(const Memory *memory, bool reads, bool writes) {
  if (reads && memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))
    return fail(CL_INVALID_OPERATION, "the memory object's flags forbid the host to read it");
  if (writes && memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS))
    return fail(CL_INVALID_OPERATION, "the memory object's flags forbid the host to write it");
  return CL_SUCCESS;
}

cl_int check_range(const Memory *buffer, size_t offset, size_t size) {
  if (offset <= buffer->size && size <= buffer->size - offset) return CL_SUCCESS;
  return fail(CL_INVALID_VALUE, "%zu bytes at offset %zu do not fit in a buffer of %zu", size, offset, buffer->size);
}

cl_int check_pattern(const void *pattern, size_t pattern_size, size_t offset, size_t size) {
  TRY(check_not_null(pattern, "pattern"));
  if (!pattern_size || pattern_size > sizeof(cl_long16) || pattern_size & (pattern_size - 1))
    return fail(CL_INVALID_VALUE, "pattern_size is %zu, not a power of two from 1 to 128", pattern_size);
  if (offset % pattern_size || size % pattern_size)
    return fail(CL_INVALID_VALUE, "the start and the size must be multiples of pattern_size, %zu", pattern_size);
  return CL_SUCCESS;
}

cl_int check_map_flags(cl_map_flags flags) {
  if (flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE))) return CL_SUCCESS;
  return fail(CL_INVALID_VALUE, "the map flags 0x%llX are unknown or exclude each other", flags);
}

cl_int check_migration_flags(cl_mem_migration_flags flags) {
  if (!(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))) return CL_SUCCESS;
  return fail(CL_INVALID_VALUE, "the migration flags 0x%llX are unknown", flags);
}

cl_int check_not_null(const void *pointer, const char *name) {
  return pointer ? CL_SUCCESS : fail(CL_INVALID_VALUE, "%s is NULL", name);
}

cl_int enqueue_disjoint_copy(const Request *request, Location to, Location from, const size_t region[3]) {
  if (locations_overlap(&to, &from, region)) return fail(CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  return enqueue_copy(request, to, from, region);
}

cl_int check_addressed_bytes(const Request *request, const void *pointer, size_t size) {
  const AddressRange *range = NULL;
  TRY(check_not_null(pointer, "a pointer"));
  return find_addressed_bytes(request->queue->object.context, pointer, size, &range);
}

cl_int request_address_copy(const Request *request, void *to, const void *from, size_t size) {
  TRY(check_addressed_bytes(request, to, size));
  TRY(check_addressed_bytes(request, from, size));
  if ((uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size)
    return fail(CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  return enqueue_copy(request, linear_location(NULL, to, 0, size), linear_location(NULL, from, 0, size),
                      (size_t[]){size, 1, 1});
}

cl_int request_address_fill(const Request *request, void *to, const void *pattern, size_t pattern_size, size_t size) {
  TRY(check_addressed_bytes(request, to, size));
  TRY(check_pattern(pattern, pattern_size, (uintptr_t)to, size));
  const Queue *queue = request->queue;
  if (queue->device->side == SIDE_GPU && !is_on_gpu(address_map_find(&queue->object.context->addresses, (uintptr_t)to)))
    return fail(CL_INVALID_VALUE, "the GPU device fills only memory that clDeviceMemAllocINTEL gave for it");
  return enqueue_fill(request, linear_location(NULL, to, 0, size), (size_t[]){size, 1, 1}, pattern, pattern_size);
}
