/* The extensions that only answer questions. */
#include "check.h"

static cl_int suggest(cl_kernel kernel, const size_t *global_size, size_t *local_size) {
  return EXT(clGetKernelSuggestedLocalWorkSizeKHR)(queue, kernel, 2, NULL, global_size, local_size);
}

TEST(the_suggested_local_size_is_the_one_that_a_launch_gets) {
  cl_kernel kernel =
      new_kernel("kernel void k(global int *p) { p[0] = get_local_size(0); p[1] = get_local_size(1); }", NULL);
  size_t local_size[2];
  EQUAL(suggest(kernel, SIZES(96, 50), local_size), CL_INVALID_KERNEL_ARGS);
  cl_mem out = new_buffer(8, NULL);
  SET_ARG(kernel, 0, cl_mem, out);
  OK(suggest(kernel, SIZES(96, 50), local_size));
  OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(96, 50), NULL, NO_EVENTS));
  for (int i = 0; i < 2; i++) EQUAL(local_size[i], read_int(out, i));
  EQUAL(suggest(kernel, SIZES(96, 0), local_size), CL_INVALID_GLOBAL_WORK_SIZE);
  EQUAL(suggest(kernel, SIZES(96, 50), NULL), CL_INVALID_VALUE);

  kernel = new_kernel("kernel void k() {}", NULL);
  OK(suggest(kernel, SIZES(10007, 3), local_size));
  OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(10007, 3), local_size, NO_EVENTS));
}

TEST_ON(BOTH_DEVICES, devices_differ_in_their_uuids_and_share_a_driver) {
  cl_uchar ids[2][CL_UUID_SIZE_KHR];
  for (int i = 0; i < 2; i++)
    OK(clGetDeviceInfo(i ? gpu_device : device, CL_DEVICE_UUID_KHR, CL_UUID_SIZE_KHR, ids[i], NULL));
  CHECK(memcmp(ids[0], ids[1], CL_UUID_SIZE_KHR));
  for (int i = 0; i < 2; i++)
    OK(clGetDeviceInfo(i ? gpu_device : device, CL_DRIVER_UUID_KHR, CL_UUID_SIZE_KHR, ids[i], NULL));
  SAME_BYTES(ids[0], ids[1], CL_UUID_SIZE_KHR);
}

TEST(spirv_queries_list_what_the_device_has) {
  enum { KERNEL = 6, INT64_ATOMICS = 12, PIPES = 17 };
  cl_uint capabilities[64];
  size_t size = 0;
  bool has[PIPES + 1] = {0}, has_function_pointers = false;
  OK(clGetDeviceInfo(device, CL_DEVICE_SPIRV_CAPABILITIES_KHR, sizeof capabilities, capabilities, &size));
  for (size_t i = 0; i < size / sizeof *capabilities; i++)
    if (capabilities[i] <= PIPES) has[capabilities[i]] = true;
  CHECK(has[KERNEL] && !has[PIPES]);
  EQUAL(has[INT64_ATOMICS], is_cpu);
  const char *names[32];
  OK(clGetDeviceInfo(device, CL_DEVICE_SPIRV_EXTENSIONS_KHR, sizeof names, (void *)names, &size));
  for (size_t i = 0; i < size / sizeof *names; i++)
    has_function_pointers |= !strcmp(names[i], "SPV_INTEL_function_pointers");
  EQUAL(has_function_pointers, is_cpu);
  SAME_TEXT(INFO(const char *, clGetDeviceInfo, device, CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR), "OpenCL.std");
}
