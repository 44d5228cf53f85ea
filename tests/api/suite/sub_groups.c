/* The host's view of sub-groups. */
#include "check.h"

static size_t for_range(cl_kernel kernel, cl_kernel_sub_group_info name, size_t x, size_t y) {
  return INFO(size_t, clGetKernelSubGroupInfo, kernel, device, name, 2 * sizeof(size_t), SIZES(x, y));
}

static size_t of_kernel(cl_kernel kernel, cl_kernel_sub_group_info name) {
  return INFO(size_t, EXT(clGetKernelSubGroupInfoKHR), kernel, NULL, name, 0, NULL);
}

static void check_local_size(cl_kernel kernel, size_t count, size_t dimensions, const size_t *expected) {
  size_t local_size[3], size = 0;
  OK(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof count, &count,
                             dimensions * sizeof(size_t), local_size, &size));
  EQUAL(size, dimensions * sizeof(size_t));
  SAME_BYTES(local_size, expected, size);
}

TEST(sub_group_queries_agree_with_the_kernel) {
  cl_kernel kernel = new_kernel("kernel void k(global int *out) {"
                                "  out[0] = get_max_sub_group_size(); out[1] = get_num_sub_groups(); }",
                                NULL);
  cl_mem out = new_buffer(8, NULL);
  SET_ARG(kernel, 0, cl_mem, out);
  OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(10, 7), SIZES(10, 7), NO_EVENTS));
  size_t size = for_range(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 10, 7);
  EQUAL(size, read_int(out, 0));
  EQUAL(for_range(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 10, 7), read_int(out, 1));
  size_t most = of_kernel(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS);
  EQUAL(most * size, INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE));
  CHECK(most <= INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_NUM_SUB_GROUPS));
  EQUAL(of_kernel(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), 0);
  EQUAL(of_kernel(kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 0);
  for (size_t dimensions = 1; dimensions <= 3; dimensions++) {
    check_local_size(kernel, 3, dimensions, SIZES(3 * size, 1, 1));
    check_local_size(kernel, most + 1, dimensions, SIZES(0, 0, 0));
  }
  const cl_kernel_sub_group_info count = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
  EQUAL(clGetKernelSubGroupInfo(kernel, device, count, sizeof(size_t), NULL, 0, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clGetKernelSubGroupInfo(kernel, device, count, 3, SIZES(1), 0, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_NUM_ARGS, 0, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
}

TEST(a_kernel_may_require_any_listed_sub_group_size) {
  size_t sizes[16], bytes = 0;
  OK(clGetDeviceInfo(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, &bytes));
  CHECK(bytes);
  for (size_t i = 0; i < bytes / sizeof *sizes; i++) {
    char options[32];
    snprintf(options, sizeof options, "-DSIZE=%zu", sizes[i]);
    cl_kernel kernel = new_kernel("__attribute__((intel_reqd_sub_group_size(SIZE), reqd_work_group_size(64, 2, 1)))"
                                  "kernel void k() {}",
                                  options);
    EQUAL(of_kernel(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), sizes[i]);
    EQUAL(for_range(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 64, 2), sizes[i]);
    check_local_size(kernel, 128 / sizes[i], 2, SIZES(64, 2));
    check_local_size(kernel, 1, 3, SIZES(0, 0, 0));
  }
}
