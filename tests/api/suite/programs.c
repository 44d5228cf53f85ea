/* Programs: sources, binaries, compiling and linking. */
#include "check.h"

static const char answer[] = "kernel void k(global int *p) { *p = 42; }";

/* What the program's kernel k stores. */
static cl_int result_of(cl_program program) {
  cl_kernel kernel = MADE(clCreateKernel(program, "k", &error));
  cl_mem buffer = new_buffer(4, NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  OK(clEnqueueTask(queue, kernel, NO_EVENTS));
  release(kernel);
  return read_int(buffer, 0);
}

static cl_int build_status(cl_program program) {
  return INFO(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
}

static cl_uint binary_type(cl_program program) {
  return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
}

TEST(source_pieces_are_joined) {
  const char *pieces[] = {"kernel void k(global int *p) JUNK", "{ *p = ", "7; }", "kernel void other() {}"};
  cl_program program = MADE(clCreateProgramWithSource(context, 4, pieces, (size_t[]){29, 0, 5, 0}, &error));
  SAME_TEXT(INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
            "kernel void k(global int *p) { *p = 7; }kernel void other() {}");
  EQUAL(build_status(program), CL_BUILD_NONE);
  EQUAL(binary_type(program), CL_PROGRAM_BINARY_TYPE_NONE);
  EQUAL(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
  EQUAL(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, NULL, NULL), CL_INVALID_PROGRAM_EXECUTABLE);
  REFUSED(clCreateKernel(program, "k", &error), CL_INVALID_PROGRAM_EXECUTABLE);
  OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
  EQUAL(result_of(program), 7);
  EQUAL(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2);
  SAME_TEXT(INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k;other");
  EQUAL(INFO_SIZE(clGetProgramInfo, program, CL_PROGRAM_IL), 0);
  CHECK(INFO(cl_device_id, clGetProgramInfo, program, CL_PROGRAM_DEVICES) == device);
  CHECK(INFO(cl_context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT) == context);
  OK(clRetainProgram(program));
  EQUAL(INFO(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT), 2);
  OK(clReleaseProgram(program));
  REFUSED(clCreateProgramWithSource(context, 0, pieces, NULL, &error), CL_INVALID_VALUE);
  REFUSED(clCreateProgramWithSource(context, 1, (const char *[]){NULL}, NULL, &error), CL_INVALID_VALUE);
}

static void CL_CALLBACK note_status(cl_program program, void *status) {
  *(atomic_int *)status = 10 + build_status(program);
}

TEST(a_failed_build_has_a_log_and_the_next_works) {
  cl_program program = new_program("kernel void k(global int *p) {\n  *p = VALUE;\n}");
  atomic_int heard = 0;
  EQUAL(clBuildProgram(program, 0, NULL, NULL, note_status, &heard), CL_BUILD_PROGRAM_FAILURE);
  await_count(&heard, 10 + CL_BUILD_ERROR);
  CONTAINS(last_report, "VALUE");
  CONTAINS(INFO_TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG), ":2:8: error:");
  OK(clBuildProgram(program, 0, NULL, "-DVALUE=3", note_status, &heard));
  await_count(&heard, 10 + CL_BUILD_SUCCESS);
  SAME_TEXT(INFO_TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS), "-DVALUE=3");
  EQUAL(binary_type(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EQUAL(result_of(program), 3);
  OK(clBuildProgram(program, 0, NULL, "-DVALUE=4", NULL, NULL));
  EQUAL(result_of(program), 4);
}

TEST(bad_builds_are_refused) {
  cl_program program = new_program(answer);
  EQUAL(clBuildProgram(program, 1, NULL, NULL, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, &error), CL_INVALID_VALUE);
  EQUAL(clBuildProgram(program, 1, (cl_device_id *)&queue, NULL, NULL, NULL), CL_INVALID_DEVICE);
  EQUAL(clBuildProgram(program, 0, NULL, "-cl-std=CL9.9", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
  EQUAL(clCompileProgram(program, 0, NULL, "-cl-std=CL9.9", 0, NULL, NULL, NULL, NULL), CL_INVALID_COMPILER_OPTIONS);
  EQUAL(clCompileProgram(program, 0, NULL, NULL, 1, &program, NULL, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clCompileProgram(new_program("?"), 0, NULL, NULL, 0, NULL, NULL, NULL, NULL), CL_COMPILE_PROGRAM_FAILURE);
  REFUSED(clLinkProgram(context, 0, NULL, NULL, 1, &program, NULL, NULL, &error), CL_INVALID_OPERATION);
  REFUSED(clLinkProgram(context, 0, NULL, NULL, 0, NULL, NULL, NULL, &error), CL_INVALID_VALUE);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  MADE(clCreateKernel(program, "k", &error));
  EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
  EQUAL(clGetProgramBuildInfo(program, NULL, CL_PROGRAM_BUILD_LOG, 0, NULL, NULL), CL_INVALID_DEVICE);
  EQUAL(clSetProgramSpecializationConstant(program, 0, 4, &error), CL_INVALID_PROGRAM);
  REFUSED(clCreateProgramWithIL(context, answer, sizeof answer, &error), CL_INVALID_VALUE);
  REFUSED(clCreateProgramWithIL(context, NULL, 0, &error), CL_INVALID_VALUE);
}

/* The caller frees it. */
static unsigned char *binary_of(cl_program program, size_t *size) {
  *size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  unsigned char *binary = malloc(*size);
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
  return binary;
}

static cl_program through_binary(cl_program program) {
  size_t size = 0;
  unsigned char *binary = binary_of(program, &size);
  cl_int status = 1;
  cl_program loaded =
      MADE(clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, &status, &error));
  OK(status);
  EQUAL(binary_type(loaded), binary_type(program));
  free(binary);
  return loaded;
}

TEST(binaries_go_out_and_in) {
  cl_program loaded = through_binary(through_binary(built_program(answer, NULL)));
  SAME_TEXT(INFO_TEXT(clGetProgramInfo, loaded, CL_PROGRAM_SOURCE), "");
  EQUAL(clCompileProgram(loaded, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
  for (int i = 0; i < 2; i++) {
    OK(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
    EQUAL(result_of(loaded), 42);
  }
  size_t size = 0;
  unsigned char *binary = binary_of(loaded, &size);
  const unsigned char **binaries = (const unsigned char **)&binary;
  cl_int status = CL_SUCCESS;
  REFUSED(clCreateProgramWithBinary(context, 1, &device, SIZES(size - 1), binaries, &status, &error),
          CL_INVALID_BINARY);
  EQUAL(status, CL_INVALID_BINARY);
  REFUSED(clCreateProgramWithBinary(context, 1, &device, SIZES(0), binaries, &status, &error), CL_INVALID_VALUE);
  REFUSED(clCreateProgramWithBinary(context, 0, NULL, &size, binaries, NULL, &error), CL_INVALID_VALUE);
  free(binary);
}

TEST(objects_and_libraries_link) {
  cl_program header = new_program("int twice(int x);\n#define SEED 21\n");
  cl_program caller = new_program("#include \"lib/twice.h\"\nkernel void k(global int *p) { *p = twice(SEED); }");
  cl_program callee = new_program("int twice(int x) { return 2 * x; }");
  OK(clCompileProgram(caller, 0, NULL, NULL, 1, &header, (const char *[]){"lib/twice.h"}, NULL, NULL));
  OK(clCompileProgram(callee, 1, &device, NULL, 0, NULL, NULL, NULL, NULL));
  EQUAL(binary_type(callee), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  cl_program library = MADE(clLinkProgram(context, 0, NULL, "-create-library", 1, &callee, NULL, NULL, &error));
  EQUAL(binary_type(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  REFUSED(clCreateKernel(library, "k", &error), CL_INVALID_PROGRAM_EXECUTABLE);
  atomic_int heard = 0;
  cl_program parts[] = {caller, through_binary(library)};
  cl_program linked = MADE(clLinkProgram(context, 1, &device, NULL, 2, parts, note_status, &heard, &error));
  await_count(&heard, 10 + CL_BUILD_SUCCESS);
  EQUAL(result_of(linked), 42);
  EQUAL(clBuildProgram(linked, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
  linked = through_binary(linked);
  OK(clBuildProgram(linked, 0, NULL, NULL, NULL, NULL));
  EQUAL(result_of(linked), 42);

  cl_program broken = clLinkProgram(context, 0, NULL, NULL, 1, &caller, NULL, NULL, &error);
  EQUAL(error, CL_LINK_PROGRAM_FAILURE);
  CONTAINS(INFO_TEXT(clGetProgramBuildInfo, broken, device, CL_PROGRAM_BUILD_LOG), "twice");
  OK(clReleaseProgram(broken));
}

TEST(program_scope_variables_persist_between_launches) {
  cl_program program = built_program("global int count = 10; global int *global link = &count;"
                                     "kernel void k(global int *p) { *p = ++*link; }",
                                     "-cl-std=CL3.0");
  EQUAL(result_of(program), 11);
  EQUAL(result_of(program), 12);
  CHECK(INFO(size_t, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) >= 8);
}

TEST_ON(BOTH_DEVICES, programs_are_built_per_device) {
  cl_program program = new_program("kernel void k(global int *p) { *p = VALUE; } kernel void differs(TYPE x) {}");
  OK(clBuildProgram(program, 1, &device, "-DVALUE=1 -DTYPE=int", NULL, NULL));
  cl_kernel kernel = MADE(clCreateKernel(program, "k", &error));
  cl_mem buffer = new_buffer(4, NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  EQUAL(clEnqueueTask(gpu_queue, kernel, NO_EVENTS), CL_INVALID_PROGRAM_EXECUTABLE);
  release(kernel);
  OK(clBuildProgram(program, 1, &gpu_device, "-DVALUE=2 -DTYPE=long", NULL, NULL));
  REFUSED(clCreateKernel(program, "differs", &error), CL_INVALID_KERNEL_DEFINITION);
  OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
  SET_ARG(kernel, 0, cl_mem, buffer);
  EQUAL(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, NULL), CL_INVALID_DEVICE);
  OK(clEnqueueTask(gpu_queue, kernel, NO_EVENTS));
  OK(clFinish(gpu_queue));
  OK(clReleaseKernel(kernel));
  EQUAL(read_int(buffer, 0), 2);
  EQUAL(result_of(program), 1);
}
