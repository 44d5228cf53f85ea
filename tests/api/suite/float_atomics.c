/* cl_ext_float_atomics. Every sum is exact, so the order of the work-items makes no difference. */
#include "check.h"

#include <math.h>

static const char source[] =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "#define RELAXED memory_order_relaxed, memory_scope_device\n"
    "kernel void k(global A *out) {"
    "  local A own;"
    "  T x = (int)get_global_id(0) * 0.25f - 100;"
    "  if (!get_local_id(0)) atomic_init(&own, 0);"
    "  barrier(CLK_LOCAL_MEM_FENCE);"
    "  atomic_fetch_add_explicit(&own, x, memory_order_relaxed, memory_scope_work_group);"
    "  barrier(CLK_LOCAL_MEM_FENCE);"
    "  if (!get_local_id(0)) atomic_fetch_add_explicit(out, atomic_load_explicit(&own, RELAXED), RELAXED);"
    "  T ticket = atomic_fetch_sub_explicit(out + 1, (T)1, RELAXED);"
    "  atomic_fetch_add_explicit(out + 2, ticket, RELAXED);"
    "  atomic_fetch_min_explicit(out + 3, x, RELAXED);"
    "  atomic_fetch_max_explicit(out + 4, x, RELAXED);"
    "}";

enum { ITEMS = 1024 };
static const double expected[] = {ITEMS * (ITEMS - 1) / 8.0 - 100 * ITEMS, -ITEMS, -ITEMS *(ITEMS - 1) / 2.0, -100,
                                  155.75};

static void run_on(void *values, size_t size, const char *options) {
  cl_kernel kernel = new_kernel(source, options);
  cl_mem buffer = new_buffer(size, values);
  SET_ARG(kernel, 0, cl_mem, buffer);
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(ITEMS), SIZES(64), NO_EVENTS));
  read_buffer(buffer, size, values);
}

TEST(floats_are_added_and_compared_atomically) {
  CHECK(INFO(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT) &
        CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT);
  EQUAL(INFO(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT) != 0, is_cpu);
  float values[] = {0, 0, 0, INFINITY, -INFINITY};
  run_on(values, sizeof values, "-cl-std=CL3.0 -DT=float -DA=atomic_float");
  for (size_t i = 0; i < COUNT_OF(values); i++) EQUAL(4 * values[i], 4 * expected[i]);
}

TEST_ON(CPU_DEVICE, doubles_are_added_and_compared_atomically) {
  double values[] = {0, 0, 0, INFINITY, -INFINITY};
  run_on(values, sizeof values, "-cl-std=CL3.0 -DT=double -DA=atomic_double");
  for (size_t i = 0; i < COUNT_OF(values); i++) EQUAL(4 * values[i], 4 * expected[i]);
}
