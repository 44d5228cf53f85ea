/* Kernels, their arguments, and launches. */
#include "check.h"

TEST(kernels_describe_themselves) {
  cl_kernel kernel = new_kernel(
      "__attribute__((reqd_work_group_size(4, 2, 1)))"
      "kernel void k(const global float4 *restrict in, local int *scratch, uint n, write_only image2d_t picture) {"
      "  local volatile int own[16]; own[n] = 1; scratch[0] = own[0];"
      "}",
      "-cl-kernel-arg-info");
  SAME_TEXT(INFO_TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), "k");
  SAME_TEXT(INFO_TEXT(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "reqd_work_group_size(4,2,1)");
  EQUAL(INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 4);
  CHECK(INFO(cl_context, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT) == context);
  OK(clRetainKernel(kernel));
  EQUAL(INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT), 2);
  OK(clReleaseKernel(kernel));
  SAME_TEXT(INFO_TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*");
  SAME_TEXT(INFO_TEXT(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME), "scratch");
  EQUAL(INFO(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
        CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
  EQUAL(INFO(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER), CL_KERNEL_ARG_ADDRESS_LOCAL);
  EQUAL(INFO(cl_uint, clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_ADDRESS_QUALIFIER), CL_KERNEL_ARG_ADDRESS_PRIVATE);
  EQUAL(INFO(cl_uint, clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_ACCESS_QUALIFIER), CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
  EQUAL(INFO(cl_uint, clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_KIND_WASMCL), CL_KERNEL_ARG_KIND_IMAGE_WASMCL);
  EQUAL(INFO(size_t, clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_SIZE_WASMCL), 4);
  EQUAL(clGetKernelArgInfo(kernel, 4, CL_KERNEL_ARG_NAME, 0, NULL, NULL), CL_INVALID_ARG_INDEX);
  EQUAL(clGetKernelArgInfo(kernel, 0, 1, 0, NULL, NULL), CL_INVALID_VALUE);
  SAME_BYTES(INFO_TEXT(clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE), SIZES(4, 2, 1),
             sizeof(size_t[3]));
  OK(clSetKernelArg(kernel, 1, 100, NULL));
  EQUAL(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), 164);
  EQUAL(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_GLOBAL_WORK_SIZE, 0, NULL, NULL), CL_INVALID_VALUE);
}

TEST(all_kernels_of_a_program_are_created) {
  cl_program program = built_program("kernel void a() {} void helper(void) {} kernel void b() {}", NULL);
  cl_kernel kernels[2];
  cl_uint count = 0;
  OK(clCreateKernelsInProgram(program, 0, NULL, &count));
  EQUAL(count, 2);
  EQUAL(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
  OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
  SAME_TEXT(INFO_TEXT(clGetKernelInfo, kernels[1], CL_KERNEL_FUNCTION_NAME), "b");
  OK(clReleaseKernel(kernels[0]) | clReleaseKernel(kernels[1]));
  REFUSED(clCreateKernel(program, "helper", &error), CL_INVALID_KERNEL_NAME);
  REFUSED(clCreateKernel(program, NULL, &error), CL_INVALID_VALUE);
}

TEST(bad_arguments_are_refused) {
  cl_kernel kernel = new_kernel("kernel void k(global int *p, local int *scratch, float3 v) { scratch[0] = 1; }", NULL);
  cl_mem buffer = new_buffer(4, NULL);
  EQUAL(clSetKernelArg(kernel, 3, 4, &error), CL_INVALID_ARG_INDEX);
  EQUAL(clSetKernelArg(kernel, 0, 2 * sizeof(cl_mem), info_text), CL_INVALID_ARG_SIZE);
  EQUAL(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&queue), CL_INVALID_MEM_OBJECT);
  EQUAL(clSetKernelArg(kernel, 1, 4, &error), CL_INVALID_ARG_VALUE);
  EQUAL(clSetKernelArg(kernel, 2, 16, NULL), CL_INVALID_ARG_VALUE);
  EQUAL(clSetKernelArg(kernel, 2, 12, info_text), CL_INVALID_ARG_SIZE);
  SAME_TEXT(clGetLastErrorWASMCL(), "argument 2 of 'k' (float3 v): it takes 16 bytes, but arg_size is 12");
  SET_ARG(kernel, 0, cl_mem, buffer);
  OK(clSetKernelArg(kernel, 1, SIZE_MAX, NULL));
  EQUAL(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
  OK(clSetKernelArg(kernel, 2, 16, info_text));
  EQUAL(clEnqueueTask(queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
  OK(clSetKernelArg(kernel, 1, 4, NULL));
  release(buffer);
  EQUAL(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
  CONTAINS(last_report, "released");
}

TEST(arguments_are_captured_at_enqueue_and_at_cloning) {
  typedef struct Pair {
    cl_char index;
    cl_long amount;
  } Pair;
  cl_kernel kernel =
      new_kernel("typedef struct { char index; long amount; } Pair;"
                 "kernel void k(global int *p, Pair pair, float4 v) { p[pair.index] = pair.amount + v.w; }",
                 NULL);
  cl_mem buffer = new_buffer(12, NULL);
  cl_event gate = new_user_event();
  SET_ARG(kernel, 0, cl_mem, buffer);
  OK(clSetKernelArg(kernel, 2, sizeof(cl_float4), (cl_float[]){0, 0, 0, 100}));
  OK(clSetKernelArg(kernel, 1, sizeof(Pair), &(Pair){2, 3}));
  cl_kernel clone = MADE(clCloneKernel(kernel, &error));
  for (cl_char i = 0; i < 2; i++) {
    OK(clSetKernelArg(kernel, 1, sizeof(Pair), &(Pair){i, i + 1}));
    OK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
  }
  OK(clEnqueueTask(queue, clone, NO_EVENTS));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  for (int i = 0; i < 3; i++) EQUAL(read_int(buffer, i), 101 + i);
}

TEST(null_buffers_reach_the_kernel_as_null) {
  cl_kernel kernel = new_kernel(
      "kernel void k(global int *out, global int *a, constant int *b) { *out = (a ? *a : 1) + (b ? *b : 10); }", NULL);
  cl_mem out = new_buffer(4, NULL);
  SET_ARG(kernel, 0, cl_mem, out);
  SET_ARG(kernel, 1, cl_mem, NULL);
  OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
  run_kernel(queue, kernel, 1);
  EQUAL(read_int(out, 0), 11);
  SET_ARG(kernel, 2, cl_mem, new_buffer(4, &(cl_int){500}));
  run_kernel(queue, kernel, 1);
  EQUAL(read_int(out, 0), 501);
}

static cl_int try_range(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                        const size_t *local) {
  return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, NO_EVENTS);
}

TEST(ranges_are_checked) {
  cl_kernel kernel = new_kernel("kernel void k(global int *p) { atomic_inc(p); }", NULL);
  cl_mem counter = new_buffer(4, &(cl_int){0});
  SET_ARG(kernel, 0, cl_mem, counter);
  size_t limit = INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  EQUAL(try_range(kernel, 0, NULL, SIZES(1), NULL), CL_INVALID_WORK_DIMENSION);
  EQUAL(try_range(kernel, 4, NULL, SIZES(1), NULL), CL_INVALID_WORK_DIMENSION);
  EQUAL(try_range(kernel, 1, SIZES(SIZE_MAX), SIZES(2), NULL), CL_INVALID_GLOBAL_OFFSET);
  EQUAL(try_range(kernel, 1, NULL, SIZES(10), SIZES(4)), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(try_range(kernel, 1, NULL, SIZES(10), SIZES(0)), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(try_range(kernel, 2, NULL, SIZES(limit / 2, 4), SIZES(limit / 2, 4)), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(try_range(kernel, 1, NULL, SIZES(1 << 20), SIZES(1 << 20)), CL_INVALID_WORK_GROUP_SIZE);
  const size_t *wrapping = SIZES(1U << 31, 1U << 31, 4), *deep = SIZES(1, 1, limit);
  EQUAL(try_range(kernel, 3, NULL, wrapping, wrapping), CL_INVALID_WORK_GROUP_SIZE);
  size_t extents[3];
  OK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, NULL));
  if (extents[2] < limit) EQUAL(try_range(kernel, 3, NULL, deep, deep), CL_INVALID_WORK_ITEM_SIZE);
  OK(try_range(kernel, 2, NULL, SIZES(5, 0), NULL));
  OK(try_range(kernel, 1, NULL, NULL, NULL));
  OK(try_range(kernel, 3, NULL, SIZES(7, 3, 5), NULL));
  OK(try_range(kernel, 1, NULL, SIZES(limit), SIZES(limit)));
  EQUAL(read_int(counter, 0), 105 + limit);
}

TEST(a_required_size_is_enforced_and_used) {
  cl_kernel kernel = new_kernel("__attribute__((reqd_work_group_size(4, 2, 1))) kernel void k(global int *p) {"
                                "  *p = get_local_size(0) * 10 + get_local_size(1);"
                                "}",
                                NULL);
  cl_mem out = new_buffer(4, NULL);
  SET_ARG(kernel, 0, cl_mem, out);
  EQUAL(try_range(kernel, 2, NULL, SIZES(8, 8), SIZES(2, 4)), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(try_range(kernel, 1, NULL, SIZES(8), SIZES(4)), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_WORK_GROUP_SIZE);
  OK(try_range(kernel, 2, NULL, SIZES(8, 8), NULL));
  EQUAL(read_int(out, 0), 42);
}

TEST(offsets_and_partial_groups_reach_the_kernel) {
  cl_kernel kernel =
      new_kernel("kernel void k(global int *p) {"
                 "  p[get_global_linear_id()] = get_global_id(0) * 1000 + get_global_id(1) * 10 + get_local_size(0);"
                 "}",
                 "-cl-std=CL3.0");
  cl_int actual[2][5];
  cl_mem out = new_buffer(sizeof actual, NULL);
  SET_ARG(kernel, 0, cl_mem, out);
  OK(try_range(kernel, 2, SIZES(100, 7), SIZES(5, 2), SIZES(3, 1)));
  read_buffer(out, sizeof actual, actual);
  for (int y = 0; y < 2; y++)
    for (int x = 0; x < 5; x++) EQUAL(actual[y][x], (100 + x) * 1000 + (7 + y) * 10 + (x < 3 ? 3 : 2));
}

static char printed[256];

static void CL_CALLBACK collect_text(const char *text, size_t length, size_t complete, void *user_data) {
  (void)complete, (void)user_data;
  strncat(printed, text, length);
}

TEST(printf_goes_to_the_callback_in_order_and_survives_a_full_buffer) {
  const cl_context_properties properties[] = {CL_PRINTF_CALLBACK_ARM, (cl_context_properties)collect_text,
                                              CL_PRINTF_BUFFERSIZE_ARM, 4, 0};
  context = MADE(clCreateContext(properties, 1, &device, NULL, NULL, &error));
  queue = new_queue(0);
  cl_kernel kernel =
      new_kernel("kernel void k(global int *refused, int x) { if (printf(\"%d;\", x)) atomic_inc(refused); }", NULL);
  cl_mem refused = new_buffer(4, &(cl_int){0});
  SET_ARG(kernel, 0, cl_mem, refused);
  const size_t sizes[] = {1, 10, 2};
  for (cl_int i = 0; i < 3; i++) {
    SET_ARG(kernel, 1, cl_int, i);
    run_kernel(queue, kernel, sizes[i]);
  }
  /* There is room for as many calls with one int as the size has bytes. */
  EQUAL(read_int(refused, 0), 6);
  SAME_TEXT(printed, "0;1;1;1;1;2;2;");
}

TEST(printf_holds_as_much_text_as_the_size_that_was_asked_for) {
  enum { SIZE = sizeof printed - 1 };
  const cl_context_properties properties[] = {CL_PRINTF_CALLBACK_ARM, (cl_context_properties)collect_text,
                                              CL_PRINTF_BUFFERSIZE_ARM, SIZE, 0};
  context = MADE(clCreateContext(properties, 1, &device, NULL, NULL, &error));
  queue = new_queue(0);
  printed[0] = 0;
  run_kernel(queue, new_kernel("kernel void k() { printf(\"%d\", (int)get_global_id(0) % 10); }", NULL), SIZE);
  OK(clFinish(queue));
  EQUAL(strlen(printed), SIZE);
}

typedef struct NativeArguments {
  cl_int amount;
  void *memory;
} NativeArguments;

static void CL_CALLBACK add_amount(void *block) {
  const NativeArguments *arguments = block;
  *(cl_int *)arguments->memory += arguments->amount;
}

TEST(native_kernels_run_on_the_cpu_device) {
  cl_mem buffer = new_buffer(4, &(cl_int){40});
  NativeArguments arguments = {2, buffer};
  const void *place = (void *)&arguments.memory;
  EQUAL(clEnqueueNativeKernel(queue, add_amount, &arguments, sizeof arguments, 1, &buffer, &place, NO_EVENTS),
        is_cpu ? CL_SUCCESS : CL_INVALID_OPERATION);
  arguments.amount = 0;
  EQUAL(read_int(buffer, 0), is_cpu ? 42 : 40);
  if (!is_cpu) return;
  EQUAL(clEnqueueNativeKernel(queue, NULL, NULL, 0, 0, NULL, NULL, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueNativeKernel(queue, add_amount, &arguments, 4, 1, &buffer, &place, NO_EVENTS), CL_INVALID_VALUE);
}
