/* What the suite calls and a native platform lacks, for peers.js. */
#include "suite/check.h"

const char *clGetLastErrorWASMCL(void) { return ""; }

cl_int clCancelCommandWASMCL(cl_event event) {
  (void)event;
  return CL_INVALID_OPERATION;
}

cl_int clDiscoverDevicesWASMCL(cl_device_type types, void(CL_CALLBACK *done)(void *), void *user_data) {
  (void)types;
  if (!done) return CL_INVALID_VALUE;
  done(user_data);
  return CL_SUCCESS;
}

cl_program clCreateProgramWithILKHR(cl_context owner, const void *il, size_t length, cl_int *errcode_ret) {
  return clCreateProgramWithIL(owner, il, length, errcode_ret);
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue on, cl_kernel kernel, cl_uint dimensions,
                                         const size_t *offset, const size_t *global_size, size_t *local_size) {
  return EXT(clGetKernelSuggestedLocalWorkSizeKHR)(on, kernel, dimensions, offset, global_size, local_size);
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index, cl_mem_device_address_ext address) {
  return clSetKernelArgSVMPointer(kernel, index, (void *)(uintptr_t)address);
}
