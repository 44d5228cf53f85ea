/* Launching kernels. */
#include "runtime/api/launch.h"

#include "runtime/api/request.h"
#include "runtime/core/commands/host_commands.h"
#include "runtime/core/commands/launch.h"

static cl_int check_argument(const Kernel *kernel, cl_uint index, const Device *device) {
  const Argument *argument = &kernel->arguments[index];
  const AddressRange *range = argument_range(kernel, argument);
  const Memory *memory = range ? range->buffer : object_lookup(&memory_class, argument->memory);
  const char *problem = NULL;
  cl_int code = CL_INVALID_KERNEL_ARGS;
  if (!argument->is_set) {
    problem = "has not been set";
  } else if (argument->memory && !memory) {
    problem = "is a memory object that has been released";
  } else if (range ? range->kind == ADDRESS_FREED : argument->was_in_map) {
    problem = "points to memory that has been freed";
  } else if (argument->address && !device->info.shares_host_memory && !is_on_gpu(range)) {
    problem = "is an address, but not one from clDeviceMemAllocINTEL for the GPU device";
    code = CL_INVALID_OPERATION;
  } else if (memory && storage_range(memory->storage).end > device->info.max_allocation_size) {
    problem = "is larger than the device's CL_DEVICE_MAX_MEM_ALLOC_SIZE";
    code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  }
  if (!problem) return CL_SUCCESS;
  const char *name = kernel->signature->arguments[index].name;
  return fail(code, "argument %u of '%s' (%s) %s", index, kernel->signature->name, name ? name : "unnamed", problem);
}

static cl_int check_arguments(const Kernel *kernel, const WclKernel *code, const Device *device) {
  for (cl_uint i = 0; i < code->argument_count; i++) TRY(check_argument(kernel, i, device));
  uint64_t local = kernel_local_memory(kernel, code);
  if (local <= device->info.local_memory_size) return CL_SUCCESS;
  return fail(CL_OUT_OF_RESOURCES, "'%s' needs %llu bytes of local memory, and the device has %u", code->name, local,
              device->info.local_memory_size);
}

static cl_int check_local_size(const DeviceLaunch *range, const WclKernel *code, const DeviceInfo *device) {
  const uint32_t *local = range->local_size, *required = code->required_size;
  if (required[0] && (local[0] != required[0] || local[1] != required[1] || local[2] != required[2]))
    return fail(CL_INVALID_WORK_GROUP_SIZE, "the local size is %u x %u x %u, but '%s' requires %u x %u x %u", local[0],
                local[1], local[2], code->name, required[0], required[1], required[2]);
  double total = (double)local[0] * local[1] * local[2];
  if (total < 1 || total > device->max_group_size)
    return fail(CL_INVALID_WORK_GROUP_SIZE,
                "a work-group of %u x %u x %u items is not from 1 to the device's limit of %u", local[0], local[1],
                local[2], device->max_group_size);
  if (code->required_sub_groups && ((uint32_t)total - 1) / code->sub_group_size + 1 != code->required_sub_groups)
    return fail(CL_INVALID_WORK_GROUP_SIZE, "'%s' requires work-groups of %u sub-groups of %u items", code->name,
                code->required_sub_groups, code->sub_group_size);
  for (int i = 0; i < 3; i++)
    if (local[i] > device->max_group_dimensions[i])
      return fail(CL_INVALID_WORK_ITEM_SIZE, "local size %d is %u, above the device's limit of %u", i, local[i],
                  device->max_group_dimensions[i]);
  for (int i = 0; code->needs_uniform_groups && i < 3; i++)
    if (range->global_size[i] % local[i])
      return fail(CL_INVALID_WORK_GROUP_SIZE,
                  "global size %d, %u, is not a multiple of the local size, %u; -cl-std=CL3.0 allows that", i,
                  range->global_size[i], local[i]);
  return CL_SUCCESS;
}

static cl_int read_range(DeviceLaunch *range, const WclKernel *code, cl_uint dimensions, const size_t *offset,
                         const size_t *global, const size_t *local) {
  if (dimensions < 1 || dimensions > 3)
    return fail(CL_INVALID_WORK_DIMENSION, "work_dim is %u, not 1, 2 or 3", dimensions);
  *range = (DeviceLaunch){.dimensions = dimensions, .global_size = {1, 1, 1}, .local_size = {1, 1, 1}};
  for (cl_uint i = 0; i < dimensions; i++) {
    /* Ids have 32 bits, however wide size_t is. */
    if (global && (uint64_t)global[i] >> 32)
      return fail(CL_INVALID_GLOBAL_WORK_SIZE, "global size %u has over 32 bits", i);
    if (local && (uint64_t)local[i] >> 32) return fail(CL_INVALID_WORK_ITEM_SIZE, "local size %u has over 32 bits", i);
    range->global_size[i] = global ? global[i] : 0;
    range->global_offset[i] = offset ? offset[i] : 0;
    range->local_size[i] = local ? local[i] : code->required_size[i];
    if (offset && offset[i] > UINT32_MAX - range->global_size[i])
      return fail(CL_INVALID_GLOBAL_OFFSET, "global offset %u plus the global size has over 32 bits", i);
  }
  range->local_size_is_free = !local && !code->required_size[0];
  if (range->local_size_is_free && code->required_sub_groups) {
    range->local_size[0] = code->required_sub_groups * code->sub_group_size;
    range->local_size[1] = range->local_size[2] = 1;
    range->local_size_is_free = false;
  }
  return CL_SUCCESS;
}

static cl_int find_code(const Kernel *kernel, const Queue *queue, const WclKernel **code) {
  if (!kernel) return CL_INVALID_KERNEL;
  TRY(check_same_context(kernel, queue->object.context));
  *code = kernel_on(kernel, queue->device);
  if (*code) return CL_SUCCESS;
  return fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for the queue's device");
}

static void choose_local_size(DeviceLaunch *range, const WclKernel *code, const Device *device) {
  range->local_size[0] = range->local_size[1] = range->local_size[2] = 1;
  device->driver->choose_local_size(code, range->dimensions, range->global_size, range->local_size);
}

cl_int request_launch(const Request *request, const Kernel *kernel, cl_uint dimensions, const size_t *offset,
                      const size_t *global, const size_t *local) {
  const Device *device = request->queue->device;
  const WclKernel *code = NULL;
  TRY(find_code(kernel, request->queue, &code));
  DeviceLaunch range;
  TRY(read_range(&range, code, dimensions, offset, global, local));
  TRY(check_arguments(kernel, code, device));
  if (!range.global_size[0] || !range.global_size[1] || !range.global_size[2]) return enqueue_marker(request);
  if (range.local_size_is_free)
    choose_local_size(&range, code, device);
  else
    TRY(check_local_size(&range, code, &device->info));
  return enqueue_launch(request, kernel, &range);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_NDRANGE_KERNEL, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  return request_launch(&request, find_kernel(kernel), work_dim, global_work_offset, global_work_size, local_work_size);
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                         const size_t *global_work_offset, const size_t *global_work_size,
                                         size_t *suggested_local_work_size) {
  API_CALL;
  const Queue *queue = find_queue(command_queue);
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  const WclKernel *code = NULL;
  TRY(find_code(find_kernel(kernel), queue, &code));
  DeviceLaunch range;
  TRY(read_range(&range, code, work_dim, global_work_offset, global_work_size, NULL));
  TRY(check_arguments(find_kernel(kernel), code, queue->device));
  if (!range.global_size[0] || !range.global_size[1] || !range.global_size[2])
    return fail(CL_INVALID_GLOBAL_WORK_SIZE, "the global size is NULL or holds a 0");
  TRY(check_not_null(suggested_local_work_size, "suggested_local_work_size"));
  /* A device may give partial groups to a kernel that cannot tell, but the caller could not pass that size on. */
  WclKernel observant = *code;
  observant.sees_groups = true;
  if (range.local_size_is_free) choose_local_size(&range, &observant, queue->device);
  for (cl_uint i = 0; i < work_dim; i++) suggested_local_work_size[i] = range.local_size[i];
  return CL_SUCCESS;
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                            const size_t *global_work_offset, const size_t *global_work_size,
                                            size_t *suggested_local_work_size) {
  return clGetKernelSuggestedLocalWorkSize(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                           suggested_local_work_size);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, cl_uint num_events_in_wait_list,
                     const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_TASK, CL_FALSE, num_events_in_wait_list, event_wait_list,
                   event));
  const size_t one = 1;
  return request_launch(&request, find_kernel(kernel), 1, NULL, &one, &one);
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, NativeFunction *user_func, void *args, size_t cb_args,
                             cl_uint num_mem_objects, const cl_mem *mem_list, const void **args_mem_loc,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_NATIVE_KERNEL, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  if (!request.queue->device->info.shares_host_memory)
    return fail(CL_INVALID_OPERATION, "only the CPU device runs native kernels");
  if (!user_func) return fail(CL_INVALID_VALUE, "user_func is NULL");
  if (!args != !cb_args) return fail(CL_INVALID_VALUE, "args and cb_args disagree");
  if (!mem_list != !num_mem_objects || !args_mem_loc != !num_mem_objects)
    return fail(CL_INVALID_VALUE, "mem_list, args_mem_loc and their count disagree");
  for (cl_uint i = 0; i < num_mem_objects; i++) {
    if (cb_args < sizeof(void *) || (size_t)args_mem_loc[i] - (size_t)args > cb_args - sizeof(void *))
      return fail(CL_INVALID_VALUE, "args_mem_loc[%u] does not point into args", i);
    Memory *buffer = NULL;
    if (mem_list[i]) TRY(request_buffer(&request, mem_list[i], &buffer));
  }
  return enqueue_native_kernel(&request, user_func, args, cb_args, num_mem_objects, mem_list, args_mem_loc);
}
