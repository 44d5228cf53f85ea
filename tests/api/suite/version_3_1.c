/* What OpenCL 3.1 adds, under the names that it gives them. */
#include "check.h"

TEST(the_device_has_the_language_and_the_extensions_of_3_1) {
  static const char *const required[] = {
      "cl_khr_device_uuid",       "cl_khr_extended_bit_ops",          "cl_khr_integer_dot_product",
      "cl_khr_spirv_queries",     "cl_khr_subgroup_extended_types",   "cl_khr_subgroup_rotate",
      "cl_khr_subgroup_shuffle ", "cl_khr_subgroup_shuffle_relative", "cl_khr_suggested_local_work_size"};
  const char *version = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION);
  CHECK(strstr(version, "OpenCL 3.1 ") == version);
  CONTAINS(version, "OpenCL 3.0");
  EQUAL(INFO(cl_version, clGetDeviceInfo, device, CL_DEVICE_NUMERIC_VERSION), CL_MAKE_VERSION(3, 1, 0));
  const char *extensions = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  for (size_t i = 0; i < sizeof required / sizeof *required; i++) CONTAINS(extensions, required[i]);
  CHECK(!strstr(extensions, "cl_khr_subgroups") ||
        INFO(cl_bool, clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS));
  cl_name_version versions[8];
  size_t size = 0;
  OK(clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof versions, versions, &size));
  EQUAL(versions[size / sizeof *versions - 1].version, CL_MAKE_VERSION(3, 1, 0));
  CHECK(INFO(cl_device_integer_dot_product_capabilities, clGetDeviceInfo, device,
             CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES) &
        CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED);
}

TEST(a_kernel_of_3_1_runs_with_the_suggested_size_and_an_empty_local_argument) {
  cl_kernel kernel = new_kernel("kernel void k(global int *out, local int *none, local int *some, int uses_none) {"
                                "  if (uses_none) none[get_local_id(0)] = 1;"
                                "  *some = __OPENCL_C_VERSION__;"
                                "  barrier(CLK_LOCAL_MEM_FENCE);"
                                "  out[0] = uses_none ? *none : *some;"
                                "  out[1] = __OPENCL_VERSION__ - CL_VERSION_3_1 + get_local_size(0); }",
                                "-cl-std=CL3.1");
  cl_mem out = new_buffer(8, NULL);
  SET_ARG(kernel, 0, cl_mem, out);
  OK(clSetKernelArg(kernel, 1, 0, NULL));
  OK(clSetKernelArg(kernel, 2, 4, NULL));
  SET_ARG(kernel, 3, cl_int, 0);
  size_t local_size = 0;
  OK(clGetKernelSuggestedLocalWorkSize(queue, kernel, 1, NULL, SIZES(96), &local_size));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(96), NULL, NO_EVENTS));
  EQUAL(read_int(out, 0), 310);
  EQUAL(read_int(out, 1), local_size);
}
