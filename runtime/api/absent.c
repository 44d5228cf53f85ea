/* The functions of optional features that no device has. They answer as the specification prescribes for that. */
#include "runtime/core/memory/memory.h"
#include "runtime/core/program/kernel.h"

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties, cl_uint num_devices,
                          cl_device_id *out_devices, cl_uint *num_devices_ret) {
  API_CALL;
  if (!find_device(in_device)) return CL_INVALID_DEVICE;
  return fail(CL_INVALID_VALUE, "the device cannot be partitioned");
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue command_queue) {
  API_CALL;
  if (!find_context(context)) return CL_INVALID_CONTEXT;
  if (!find_device(device)) return CL_INVALID_DEVICE;
  return fail(CL_INVALID_OPERATION, "the device has no queues of its own");
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size, cl_uint pipe_max_packets,
                    const cl_pipe_properties *properties, cl_int *errcode_ret) {
  API_CALL;
  if (!find_context(context)) return no_object(CL_INVALID_CONTEXT, errcode_ret);
  return no_object(fail(CL_INVALID_OPERATION, "no device supports pipes"), errcode_ret);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, size_t param_value_size, void *param_value,
                     size_t *param_value_size_ret) {
  API_CALL;
  if (!find_memory(pipe)) return CL_INVALID_MEM_OBJECT;
  return fail(CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret) {
  API_CALL;
  const Context *owner = find_context(context);
  if (!owner) return no_object(CL_INVALID_CONTEXT, errcode_ret);
  DeviceList list;
  cl_int status = device_list ? find_devices(num_devices, device_list, &owner->devices, &list) : CL_SUCCESS;
  return no_object(status ? status : fail(CL_INVALID_VALUE, "no device has built-in kernels"), errcode_ret);
}

cl_int clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                                   void *user_data) {
  API_CALL;
  if (!find_program(program)) return CL_INVALID_PROGRAM;
  return fail(CL_INVALID_OPERATION, "no device supports destructors for program-scope variables");
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
