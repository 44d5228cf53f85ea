/* cl_intel_unified_shared_memory. On the CPU device all three kinds are the host's memory. The GPU device has only
 * device allocations. */
#include "runtime/api/properties.h"
#include "runtime/api/reply.h"
#include "runtime/api/request.h"
#include "runtime/core/memory/allocations.h"

static cl_int check_allocation_flags(const cl_properties *properties, AddressKind kind) {
  const cl_bitfield placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  size_t size = 0;
  TRY(check_properties(properties, (cl_properties[]){CL_MEM_ALLOC_FLAGS_INTEL, 0}, CL_INVALID_PROPERTY, &size));
  if ((property_value(properties, CL_MEM_ALLOC_FLAGS_INTEL, 0) & placements) == placements)
    return fail(CL_INVALID_PROPERTY, "the two initial placements exclude each other");
  cl_bitfield allowed = CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (kind == ADDRESS_USM_SHARED ? placements : 0);
  return check_property_bits(properties, CL_MEM_ALLOC_FLAGS_INTEL, allowed, CL_INVALID_PROPERTY);
}

static cl_int allocate(cl_context handle, cl_device_id device, AddressKind kind, const cl_properties *properties,
                       size_t size, cl_uint alignment, void **pointer) {
  Context *context = find_context(handle);
  if (!context) return CL_INVALID_CONTEXT;
  DeviceList named = {0};
  if (device || kind == ADDRESS_USM_DEVICE) TRY(find_devices(1, &device, &context->devices, &named));
  const Device *home = named.count ? named.items[0] : device_on(&context->devices, SIDE_HOST);
  if (!home || (kind != ADDRESS_USM_DEVICE && !home->info.shares_host_memory))
    return fail(CL_INVALID_OPERATION, "only the CPU device has host and shared allocations");
  if (alignment & (alignment - 1) || alignment > sizeof(cl_long16))
    return fail(CL_INVALID_VALUE, "the alignment %u is not a power of two up to 128", alignment);
  TRY(check_allocation_flags(properties, kind));
  if (!size || size > home->info.max_allocation_size)
    return fail(CL_INVALID_BUFFER_SIZE, "the size is %zu, not from 1 to %llu", size, home->info.max_allocation_size);
  AddressRange wanted = {.size = size,
                         .kind = kind,
                         .device = named.items[0],
                         .flags = property_value(properties, CL_MEM_ALLOC_FLAGS_INTEL, 0)};
  return allocation_new(context, wanted, alignment, pointer);
}

static void *hand_over_allocation(cl_context context, cl_device_id device, AddressKind kind,
                                  const cl_properties *properties, size_t size, cl_uint alignment,
                                  cl_int *errcode_ret) {
  void *pointer = NULL;
  cl_int status = allocate(context, device, kind, properties, size, alignment, &pointer);
  if (errcode_ret) *errcode_ret = status;
  return pointer;
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                          cl_int *errcode_ret) {
  API_CALL;
  return hand_over_allocation(context, NULL, ADDRESS_USM_HOST, properties, size, alignment, errcode_ret);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *errcode_ret) {
  API_CALL;
  return hand_over_allocation(context, device, ADDRESS_USM_DEVICE, properties, size, alignment, errcode_ret);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *errcode_ret) {
  API_CALL;
  return hand_over_allocation(context, device, ADDRESS_USM_SHARED, properties, size, alignment, errcode_ret);
}

static cl_int free_allocation(cl_context handle, const void *pointer, bool waits) {
  const Context *context = find_context(handle);
  if (!context) return CL_INVALID_CONTEXT;
  if (!pointer) return CL_SUCCESS;
  AddressRange *range = allocation_at(context, pointer);
  if (!is_unified(range))
    return fail(CL_INVALID_VALUE, "%p is not the start of a unified allocation of this context, or was freed already",
                pointer);
  if (waits) TRY(check_may_sleep());
  Object *allocation = object_retain(range->owner);
  cl_int status = waits ? queues_wait_for_users(context, allocation) : CL_SUCCESS;
  /* Another thread may have freed it meanwhile. */
  if (range->map && is_unified(range)) allocation_free(range);
  object_release(allocation);
  return status;
}

cl_int clMemFreeINTEL(cl_context context, void *ptr) {
  API_CALL;
  return free_allocation(context, ptr, false);
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *ptr) {
  API_CALL;
  return free_allocation(context, ptr, true);
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *ptr, cl_mem_info_intel param_name,
                              size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
  static const AddressRange unknown;
  static const cl_unified_shared_memory_type_intel types[] = {[ADDRESS_BUFFER] = CL_MEM_TYPE_UNKNOWN_INTEL,
                                                              [ADDRESS_VARIABLES] = CL_MEM_TYPE_DEVICE_INTEL,
                                                              [ADDRESS_USM_HOST] = CL_MEM_TYPE_HOST_INTEL,
                                                              [ADDRESS_USM_DEVICE] = CL_MEM_TYPE_DEVICE_INTEL,
                                                              [ADDRESS_USM_SHARED] = CL_MEM_TYPE_SHARED_INTEL};
  API_CALL;
  const Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  const AddressRange *range = address_map_find(&owner->addresses, (uintptr_t)ptr);
  if (!range || (!is_unified(range) && range->kind != ADDRESS_VARIABLES)) range = &unknown;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_MEM_ALLOC_TYPE_INTEL: return reply_uint(reply, types[range->kind]);
  case CL_MEM_ALLOC_BASE_PTR_INTEL: return reply_pointer(reply, (void *)range->node.key);
  case CL_MEM_ALLOC_SIZE_INTEL: return reply_size(reply, range->size);
  case CL_MEM_ALLOC_DEVICE_INTEL: return reply_object(reply, range->device);
  case CL_MEM_ALLOC_FLAGS_INTEL: return reply_ulong(reply, range->flags);
  default: return fail_unknown_query(param_name);
  }
}

cl_int clEnqueueMemFillINTEL(cl_command_queue command_queue, void *dst_ptr, const void *pattern, size_t pattern_size,
                             size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_MEMFILL_INTEL, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  return request_address_fill(&request, dst_ptr, pattern, pattern_size, size);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue command_queue, void *dst_ptr, cl_int value, size_t size,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_MEMFILL_INTEL, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  return request_address_fill(&request, dst_ptr, &(uint8_t){(uint8_t)value}, 1, size);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue command_queue, cl_bool blocking, void *dst_ptr, const void *src_ptr,
                            size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_MEMCPY_INTEL, blocking, num_events_in_wait_list, event_wait_list,
                   event));
  return request_address_copy(&request, dst_ptr, src_ptr, size);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue command_queue, const void *ptr, size_t size,
                                cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                                const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_MIGRATEMEM_INTEL, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  TRY(check_addressed_bytes(&request, ptr, size));
  TRY(check_migration_flags(flags));
  /* Only shared allocations migrate, and the host and the CPU device have the same memory. */
  return enqueue_marker(&request);
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue command_queue, const void *ptr, size_t size, cl_mem_advice_intel advice,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_MEMADVISE_INTEL, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  TRY(check_addressed_bytes(&request, ptr, size));
  return advice ? fail(CL_INVALID_VALUE, "the advice is 0x%X, but only 0 is defined", advice)
                : enqueue_marker(&request);
}
