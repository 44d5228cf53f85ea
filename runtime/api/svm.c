/* Shared virtual memory. The CPU device works in the host's memory, so every grain is the finest. */
#include "runtime/api/memory.h"
#include "runtime/api/recording.h"
#include "runtime/core/commands/host_commands.h"
#include "runtime/core/memory/allocations.h"

static cl_int check_allocation(const Context *context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  const cl_svm_mem_flags grain = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  if (!context_has_svm(context)) return fail(CL_INVALID_OPERATION, "only the CPU device has SVM");
  if (flags & ~(DEVICE_ACCESS_FLAGS | grain) || (flags & grain) == CL_MEM_SVM_ATOMICS)
    return fail(CL_INVALID_VALUE, "0x%llX is not a valid set of SVM flags", flags);
  TRY(check_memory_flags(flags & ~grain));
  uint64_t limit = device_on(&context->devices, SIDE_HOST)->info.max_allocation_size;
  if (!size || size > limit) return fail(CL_INVALID_VALUE, "the size is %zu, not from 1 to %llu", size, limit);
  if (alignment & (alignment - 1)) return fail(CL_INVALID_VALUE, "the alignment %u is not a power of two", alignment);
  return CL_SUCCESS;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  API_CALL;
  Context *owner = find_context(context);
  if (!owner || check_allocation(owner, flags, size, alignment)) return NULL;
  void *start = NULL;
  allocation_new(owner, (AddressRange){.size = size, .kind = ADDRESS_SVM}, alignment, &start);
  return start;
}

void clSVMFree(cl_context context, void *svm_pointer) {
  API_CALL;
  Context *owner = find_context(context);
  if (owner && svm_pointer && !svm_free(owner, svm_pointer))
    fail(CL_INVALID_VALUE, "the pointer is not one that clSVMAlloc gave for this context");
}

static cl_int check_has_svm(const Request *request) {
  if (request->queue->device->info.shares_host_memory) return CL_SUCCESS;
  return fail(CL_INVALID_OPERATION, "only the CPU device has SVM");
}

static cl_int open_svm_request(Request *request, cl_command_queue queue, cl_command_type type, cl_bool is_blocking,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  TRY(open_request(request, queue, type, is_blocking, wait_count, wait_list, event));
  return check_has_svm(request);
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        SvmFreeFunction *pfn_free_func, void *user_data, cl_uint num_events_in_wait_list,
                        const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_svm_request(&request, command_queue, CL_COMMAND_SVM_FREE, CL_FALSE, num_events_in_wait_list, event_wait_list,
                       event));
  if (!num_svm_pointers != !svm_pointers) return fail(CL_INVALID_VALUE, "svm_pointers and its length disagree");
  return enqueue_svm_free(&request, num_svm_pointers, svm_pointers, pfn_free_func, user_data);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr, const void *src_ptr,
                          size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_svm_request(&request, command_queue, CL_COMMAND_SVM_MEMCPY, blocking_copy, num_events_in_wait_list,
                       event_wait_list, event));
  return request_address_copy(&request, dst_ptr, src_ptr, size);
}

cl_int clCommandSVMMemcpyKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                             const cl_command_properties_khr *properties, void *dst_ptr, const void *src_ptr,
                             size_t size, cl_uint num_sync_points_in_wait_list,
                             const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                             cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_SVM_MEMCPY,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  TRY(check_has_svm(&request));
  return request_address_copy(&request, dst_ptr, src_ptr, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern, size_t pattern_size,
                           size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_svm_request(&request, command_queue, CL_COMMAND_SVM_MEMFILL, CL_FALSE, num_events_in_wait_list,
                       event_wait_list, event));
  return request_address_fill(&request, svm_ptr, pattern, pattern_size, size);
}

cl_int clCommandSVMMemFillKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                              const cl_command_properties_khr *properties, void *svm_ptr, const void *pattern,
                              size_t pattern_size, size_t size, cl_uint num_sync_points_in_wait_list,
                              const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                              cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_SVM_MEMFILL,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  TRY(check_has_svm(&request));
  return request_address_fill(&request, svm_ptr, pattern, pattern_size, size);
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags, void *svm_ptr,
                       size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_svm_request(&request, command_queue, CL_COMMAND_SVM_MAP, blocking_map, num_events_in_wait_list,
                       event_wait_list, event));
  TRY(check_addressed_bytes(&request, svm_ptr, size));
  if (!size) return fail(CL_INVALID_VALUE, "the size is 0");
  TRY(check_map_flags(flags));
  Command *command = command_new(&request, sizeof(Command), 0, NULL);
  if (command) command->gives_results = flags != CL_MAP_WRITE_INVALIDATE_REGION;
  return command_enqueue(command, &request);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, cl_uint num_events_in_wait_list,
                         const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_svm_request(&request, command_queue, CL_COMMAND_SVM_UNMAP, CL_FALSE, num_events_in_wait_list,
                       event_wait_list, event));
  TRY(check_not_null(svm_ptr, "svm_ptr"));
  return enqueue_marker(&request);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers, const void **svm_pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_svm_request(&request, command_queue, CL_COMMAND_SVM_MIGRATE_MEM, CL_FALSE, num_events_in_wait_list,
                       event_wait_list, event));
  if (!num_svm_pointers || !svm_pointers) return fail(CL_INVALID_VALUE, "the list of pointers is empty");
  TRY(check_migration_flags(flags));
  for (cl_uint i = 0; i < num_svm_pointers; i++)
    TRY(check_addressed_bytes(&request, svm_pointers[i], sizes ? sizes[i] : 0));
  return enqueue_marker(&request);
}
