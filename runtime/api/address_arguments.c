/* Giving a kernel pointers: as arguments, or by saying which it finds in memory. */
#include "runtime/api/launch.h"
#include "runtime/api/request.h"

#include <stdlib.h>

static cl_int check_has_svm(const Kernel *kernel) {
  if (!kernel) return CL_INVALID_KERNEL;
  if (context_has_svm(kernel->object.context)) return CL_SUCCESS;
  return fail(CL_INVALID_OPERATION, "only the CPU device takes such addresses");
}

static cl_int set_address(Kernel *kernel, cl_uint index, uint64_t address, cl_int not_a_pointer) {
  TRY(check_argument_index(kernel, index));
  if (kernel->signature->arguments[index].kind != WCL_ARGUMENT_BUFFER)
    return fail_argument(not_a_pointer, kernel, index, "it is not a global or constant pointer");
  if (address > UINT32_MAX) return fail_argument(CL_INVALID_ARG_VALUE, kernel, index, "the address has over 32 bits");
  Argument *argument = &kernel->arguments[index];
  *argument = (Argument){.is_set = true, .address = (uintptr_t)address};
  argument->was_in_map = argument_range(kernel, argument);
  return CL_SUCCESS;
}

cl_int set_kernel_arg_pointer(Kernel *kernel, cl_uint index, const void *pointer) {
  return set_address(kernel, index, (uintptr_t)pointer, CL_INVALID_ARG_VALUE);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
  API_CALL;
  return set_kernel_arg_pointer(find_kernel(kernel), arg_index, arg_value);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
  API_CALL;
  Kernel *found = find_kernel(kernel);
  TRY(check_has_svm(found));
  return set_kernel_arg_pointer(found, arg_index, arg_value);
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_mem_device_address_ext arg_value) {
  API_CALL;
  Kernel *found = find_kernel(kernel);
  TRY(check_has_svm(found));
  return set_address(found, arg_index, arg_value, CL_INVALID_ARG_INDEX);
}

static void set_indirection(Kernel *kernel, Indirection way, bool is_used) {
  kernel->indirections = (kernel->indirections & ~way) | (is_used ? way : 0);
}

/* A kernel that follows pointers reaches every allocation, so only whether a list is empty matters. */
static cl_int set_list(Kernel *kernel, Indirection way, const void *items, size_t size, size_t item_size) {
  if (size) TRY(check_not_null(items, "param_value"));
  if (size % item_size)
    return fail(CL_INVALID_VALUE, "param_value_size is %zu, not a multiple of %zu", size, item_size);
  set_indirection(kernel, way, size);
  return CL_SUCCESS;
}

static cl_int set_flag(Kernel *kernel, Indirection way, const cl_bool *value, size_t size) {
  if (size != sizeof *value || !value) return fail(CL_INVALID_VALUE, "the value has to be one cl_bool");
  set_indirection(kernel, way, *value);
  return CL_SUCCESS;
}

/* These may have to be fetched from the GPU first. */
static cl_int set_indirect_buffers(Kernel *kernel, const cl_mem_device_address_ext *addresses, size_t size) {
  TRY(set_list(kernel, INDIRECT_BUFFER_LIST, addresses, size, sizeof *addresses));
  uint32_t count = (uint32_t)(size / sizeof *addresses);
  cl_mem *buffers = (cl_mem *)malloc(count * sizeof(cl_mem) + 1);
  if (!buffers) return fail_out_of_memory();
  for (uint32_t i = 0; i < count; i++) {
    const AddressRange *range = address_map_find(&kernel->object.context->addresses, (uintptr_t)addresses[i]);
    buffers[i] = range && range->kind == ADDRESS_BUFFER ? range->owner->handle : NULL;
  }
  free((void *)kernel->indirect);
  kernel->indirect = buffers;
  kernel->indirect_count = count;
  return CL_SUCCESS;
}

cl_int set_kernel_exec_info(Kernel *kernel, cl_kernel_exec_info name, size_t size, const void *value) {
  if (!kernel) return CL_INVALID_KERNEL;
  if (name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL)
    return set_list(kernel, INDIRECT_USM_LIST, value, size, sizeof(void *));
  if (name == CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL)
    return set_flag(kernel, INDIRECT_USM_DEVICE, value, size);
  TRY(check_has_svm(kernel));
  switch (name) {
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL: return set_flag(kernel, INDIRECT_USM_HOST, value, size);
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL: return set_flag(kernel, INDIRECT_USM_SHARED, value, size);
  case CL_KERNEL_EXEC_INFO_SVM_PTRS: return set_list(kernel, INDIRECT_SVM_LIST, value, size, sizeof(void *));
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM: return set_flag(kernel, INDIRECT_SYSTEM, value, size);
  case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: return set_indirect_buffers(kernel, value, size);
  default: return fail(CL_INVALID_VALUE, "param_name 0x%X is not a setting of kernels", name);
  }
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                           const void *param_value) {
  API_CALL;
  return set_kernel_exec_info(find_kernel(kernel), param_name, param_value_size, param_value);
}
