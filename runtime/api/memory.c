/* What applies to any memory object. */
#include "runtime/api/memory.h"

#include "runtime/api/reply.h"
#include "runtime/api/request.h"

#include <string.h>

static bool has_several(cl_mem_flags flags) { return flags & (flags - 1); }

cl_int check_memory_flags(cl_mem_flags flags) {
  if (flags & ~(cl_mem_flags)(DEVICE_ACCESS_FLAGS | HOST_POINTER_FLAGS | HOST_ACCESS_FLAGS))
    return fail(CL_INVALID_VALUE, "0x%llX holds bits that are no memory flags", flags);
  if (has_several(flags & DEVICE_ACCESS_FLAGS))
    return fail(CL_INVALID_VALUE, "CL_MEM_READ_WRITE, CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY exclude each other");
  if (has_several(flags & HOST_ACCESS_FLAGS))
    return fail(CL_INVALID_VALUE, "the CL_MEM_HOST_ flags exclude each other");
  if (flags & CL_MEM_USE_HOST_PTR && has_several(flags & HOST_POINTER_FLAGS))
    return fail(CL_INVALID_VALUE, "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
  return CL_SUCCESS;
}

cl_int check_host_ptr(cl_mem_flags flags, const void *host_ptr) {
  bool wanted = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  if (wanted == (host_ptr != NULL)) return CL_SUCCESS;
  return fail(CL_INVALID_HOST_PTR, "host_ptr is %s, and the flags have %s CL_MEM_USE_HOST_PTR %s CL_MEM_COPY_HOST_PTR",
              wanted ? "NULL" : "set", wanted ? "either" : "neither", wanted ? "or" : "nor");
}

/* Within a group of flags, a child may repeat its parent's choice or narrow `everything`, or choose `nothing`. */
static bool inherit_group(cl_mem_flags parent, cl_mem_flags *child, cl_mem_flags everything, cl_mem_flags nothing) {
  if (!*child) *child = parent;
  return !parent || parent == everything || *child == parent || *child == nothing;
}

cl_int inherit_flags(const Memory *parent, cl_mem_flags *flags) {
  if (*flags & HOST_POINTER_FLAGS)
    return fail(CL_INVALID_VALUE, "the _HOST_PTR flags come from the parent, and cannot be given");
  cl_mem_flags device = *flags & DEVICE_ACCESS_FLAGS, host = *flags & HOST_ACCESS_FLAGS;
  if (!inherit_group(parent->flags & DEVICE_ACCESS_FLAGS, &device, CL_MEM_READ_WRITE, 0) ||
      !inherit_group(parent->flags & HOST_ACCESS_FLAGS, &host, 0, CL_MEM_HOST_NO_ACCESS))
    return fail(CL_INVALID_VALUE, "the flags allow an access that the parent's forbid");
  *flags = device | host | (parent->flags & HOST_POINTER_FLAGS);
  return CL_SUCCESS;
}

void keep_properties(Memory *memory, const cl_mem_properties *properties, size_t size) {
  memory->properties_size = size;
  if (size) memcpy(memory->properties, properties, size);
}

cl_int clRetainMemObject(cl_mem memobj) {
  API_CALL;
  return object_retain_for_user(&memory_class, memobj);
}

cl_int clReleaseMemObject(cl_mem memobj) {
  API_CALL;
  return object_release_for_user(&memory_class, memobj);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void(CL_CALLBACK *pfn_notify)(cl_mem, void *), void *user_data) {
  API_CALL;
  Memory *memory = find_memory(memobj);
  if (!memory) return CL_INVALID_MEM_OBJECT;
  return destructors_add(&memory->destructors, (void(CL_CALLBACK *)(void *, void *))pfn_notify, user_data);
}

static cl_int reply_device_addresses(const Reply *reply, Memory *memory) {
  if (!memory->has_device_address || is_image(memory))
    return fail(CL_INVALID_OPERATION, "the buffer was not created with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
  const DeviceList *devices = &memory->object.context->devices;
  cl_mem_device_address_ext addresses[SIDE_COUNT];
  for (cl_uint i = 0; i < devices->count; i++)
    addresses[i] = devices->items[i]->side == SIDE_HOST ? (uintptr_t)memory_host(memory) : 0;
  return reply_bytes(reply, addresses, devices->count * sizeof *addresses);
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret) {
  API_CALL;
  Memory *memory = find_memory(memobj);
  if (!memory) return CL_INVALID_MEM_OBJECT;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  const void *host_ptr = memory->flags & CL_MEM_USE_HOST_PTR ? memory_host(memory) : NULL;
  const AddressRange *range =
      host_ptr ? address_map_find(&memory->object.context->addresses, (uintptr_t)host_ptr) : NULL;
  switch (param_name) {
  case CL_MEM_TYPE: return reply_uint(reply, memory->type);
  case CL_MEM_FLAGS: return reply_ulong(reply, memory->flags);
  case CL_MEM_SIZE: return reply_size(reply, memory->size);
  case CL_MEM_HOST_PTR: return reply_pointer(reply, host_ptr);
  case CL_MEM_MAP_COUNT: return reply_uint(reply, memory->mappings.count);
  case CL_MEM_REFERENCE_COUNT: return reply_uint(reply, memory->object.user_references);
  case CL_MEM_CONTEXT: return reply_object(reply, memory->object.context);
  case CL_MEM_ASSOCIATED_MEMOBJECT: return reply_object(reply, memory->parent);
  case CL_MEM_OFFSET: return reply_size(reply, is_image(memory) ? 0 : memory->offset);
  case CL_MEM_USES_SVM_POINTER: return reply_uint(reply, is_allocation(range));
  case CL_MEM_PROPERTIES: return reply_bytes(reply, memory->properties, memory->properties_size);
  case CL_MEM_DEVICE_ADDRESS_EXT: return reply_device_addresses(reply, memory);
  case CL_MEM_GPU_MEMORY_WASMCL: return reply_pointer(reply, &memory->storage->copies[SIDE_GPU]);
  default: return fail_unknown_query(param_name);
  }
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects, const cl_mem *mem_objects,
                                  cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  if (!num_mem_objects || !mem_objects) return fail(CL_INVALID_VALUE, "the list of memory objects is empty");
  TRY(check_migration_flags(flags));
  Memory *memory = NULL;
  for (cl_uint i = 0; i < num_mem_objects; i++) TRY(request_memory(&request, mem_objects[i], &memory));

  Side side = flags & CL_MIGRATE_MEM_OBJECT_HOST ? SIDE_HOST : request.queue->device->side;
  bool discards = flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  Command *command = new_migration(&request, num_mem_objects, side);
  for (cl_uint i = 0; command && i < num_mem_objects; i++) {
    memory = object_lookup(&memory_class, mem_objects[i]);
    command_use(command, memory_access(memory, memory_range(memory), !discards, discards));
  }
  return command_enqueue(command, &request);
}
