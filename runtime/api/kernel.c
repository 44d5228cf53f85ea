/* Creating and describing kernels. */
#include "runtime/api/kernel.h"

#include "runtime/api/reply.h"
#include "runtime/api/request.h"

static cl_int create_kernel(cl_program program, const char *name, Kernel **kernel) {
  Program *found = find_program(program);
  if (!found) return CL_INVALID_PROGRAM;
  if (!find_any_executable(found)) return CL_INVALID_PROGRAM_EXECUTABLE;
  TRY(check_not_null(name, "kernel_name"));
  return kernel_new(found, name, 0, kernel);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
  API_CALL;
  Kernel *kernel = NULL;
  cl_int status = create_kernel(program, kernel_name, &kernel);
  return object_hand_over(kernel, status, errcode_ret);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels, cl_uint *num_kernels_ret) {
  API_CALL;
  Program *found = find_program(program);
  if (!found) return CL_INVALID_PROGRAM;
  const Compiled *executable = find_any_executable(found);
  if (!executable) return CL_INVALID_PROGRAM_EXECUTABLE;
  cl_uint count = 0;
  cl_int status = CL_SUCCESS;
  for (uint32_t i = 0; i < wcl_kernel_count(executable->code.program) && !status; i++) {
    const char *name = wcl_kernel(executable->code.program, i)->name;
    if (!kernel_is_portable(found, name, i)) continue;
    if (kernels && count == num_kernels) {
      status = fail(CL_INVALID_VALUE, "the program has more kernels than num_kernels, %u", num_kernels);
    } else if (kernels) {
      Kernel *kernel = NULL;
      status = kernel_new(found, name, i, &kernel);
      kernels[count] = object_hand_over(kernel, status, &status);
    }
    count += !status;
  }
  while (status && count) object_release_for_user(&kernel_class, kernels[--count]);
  if (num_kernels_ret && !status) *num_kernels_ret = count;
  return status;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret) {
  API_CALL;
  const Kernel *source = find_kernel(source_kernel);
  Kernel *kernel = NULL;
  cl_int status = source ? kernel_clone(source, &kernel) : CL_INVALID_KERNEL;
  return object_hand_over(kernel, status, errcode_ret);
}

cl_int clRetainKernel(cl_kernel kernel) {
  API_CALL;
  return object_retain_for_user(&kernel_class, kernel);
}

cl_int clReleaseKernel(cl_kernel kernel) {
  API_CALL;
  return object_release_for_user(&kernel_class, kernel);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret) {
  API_CALL;
  const Kernel *found = find_kernel(kernel);
  if (!found) return CL_INVALID_KERNEL;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_KERNEL_FUNCTION_NAME: return reply_text(reply, found->signature->name);
  case CL_KERNEL_NUM_ARGS: return reply_uint(reply, found->signature->argument_count);
  case CL_KERNEL_REFERENCE_COUNT: return reply_uint(reply, found->object.user_references);
  case CL_KERNEL_CONTEXT: return reply_object(reply, found->object.context);
  case CL_KERNEL_PROGRAM: return reply_object(reply, found->program);
  case CL_KERNEL_ATTRIBUTES: return reply_text(reply, found->signature->attributes);
  default: return fail_unknown_query(param_name);
  }
}

static cl_int reply_declaration(const Reply *reply, const WclArgument *argument, cl_kernel_arg_info name) {
  static const cl_uint spaces[] = {[WCL_PRIVATE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
                                   [WCL_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                   [WCL_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
                                   [WCL_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL};
  static const cl_uint accesses[] = {[WCL_ACCESS_NONE] = CL_KERNEL_ARG_ACCESS_NONE,
                                     [WCL_READ_ONLY] = CL_KERNEL_ARG_ACCESS_READ_ONLY,
                                     [WCL_WRITE_ONLY] = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
                                     [WCL_READ_WRITE] = CL_KERNEL_ARG_ACCESS_READ_WRITE};
  bool is_picture = argument->kind == WCL_ARGUMENT_IMAGE;
  bool is_pointer = argument->kind == WCL_ARGUMENT_BUFFER || argument->kind == WCL_ARGUMENT_LOCAL;
  cl_bitfield qualifiers = (argument->is_const || argument->space == WCL_CONSTANT ? CL_KERNEL_ARG_TYPE_CONST : 0) |
                           (argument->is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
                           (argument->is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
  switch (name) {
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return reply_uint(reply, spaces[is_picture ? WCL_GLOBAL : argument->space]);
  case CL_KERNEL_ARG_ACCESS_QUALIFIER: return reply_uint(reply, accesses[argument->access]);
  case CL_KERNEL_ARG_TYPE_NAME: return reply_text(reply, argument->type_name);
  case CL_KERNEL_ARG_TYPE_QUALIFIER: return reply_ulong(reply, is_pointer ? qualifiers : CL_KERNEL_ARG_TYPE_NONE);
  default: return reply_text(reply, argument->name);
  }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret) {
  API_CALL;
  const Kernel *found = find_kernel(kernel);
  TRY(check_argument_index(found, arg_indx));
  const WclArgument *argument = &found->signature->arguments[arg_indx];
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  _Static_assert(CL_KERNEL_ARG_KIND_SAMPLER_WASMCL == WCL_ARGUMENT_SAMPLER, "the kinds have the same numbers");
  if (param_name == CL_KERNEL_ARG_KIND_WASMCL) return reply_uint(reply, argument->kind);
  if (param_name == CL_KERNEL_ARG_SIZE_WASMCL) return reply_size(reply, argument_size(argument));
  if (param_name == CL_KERNEL_ARG_LAYOUT_WASMCL) return reply_text(reply, argument->layout);
  if (param_name < CL_KERNEL_ARG_ADDRESS_QUALIFIER || param_name > CL_KERNEL_ARG_NAME)
    return fail_unknown_query(param_name);
  if (!found->signature->has_argument_info)
    return fail(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the program does not describe its kernels' arguments");
  return reply_declaration(reply, argument, param_name);
}

cl_int choose_kernel_device(const Kernel *kernel, cl_device_id handle, const Device **device) {
  DeviceList list = kernel->program->devices;
  if (handle) TRY(find_devices(1, &handle, &kernel->program->devices, &list));
  cl_uint count = 0;
  for (cl_uint i = 0; i < list.count; i++) {
    if (!kernel_on(kernel, list.items[i])) continue;
    *device = list.items[i];
    count++;
  }
  if (count == 1) return CL_SUCCESS;
  return fail(CL_INVALID_DEVICE,
              count ? "the device is NULL, but the kernel has two" : "the kernel has not been built for the device");
}

uint32_t kernel_group_limit(const WclKernel *code, const Device *device) {
  uint64_t required = (uint64_t)code->required_size[0] * code->required_size[1] * code->required_size[2];
  return required && required < device->info.max_group_size ? (uint32_t)required : device->info.max_group_size;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
  API_CALL;
  const Kernel *found = find_kernel(kernel);
  if (!found) return CL_INVALID_KERNEL;
  const Device *target = NULL;
  TRY(choose_kernel_device(found, device, &target));
  const WclKernel *code = kernel_on(found, target);
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_KERNEL_WORK_GROUP_SIZE: return reply_size(reply, kernel_group_limit(code, target));
  case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return reply_sizes(reply, code->required_size);
  case CL_KERNEL_LOCAL_MEM_SIZE: return reply_ulong(reply, kernel_local_memory(found, code));
  /* Only the engine or the driver knows its registers; these bytes are sure to lie outside them. */
  case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
  case CL_KERNEL_PRIVATE_MEM_SIZE: return reply_ulong(reply, code->private_size);
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return reply_size(reply, target->info.preferred_group_multiple);
  default: return fail_unknown_query(param_name);
  }
}
