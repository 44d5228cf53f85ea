/* The profiling build. */
#include "check.h"

enum { ITEMS = 1024, MAX_LINES = 16 };

static const char source[] = "int twice(int x) {\n"
                             "  return 2 * x;\n"
                             "}\n"
                             "kernel void k(global int *out, global const int *order) {\r\n"
                             "  int i = get_global_id(0), sum = order[i];\n"
                             "  if (i % 4 == 0)\n"
                             "    sum += twice(i);\n"
                             "  for (int j = 0; j < 3; j++)\n"
                             "    sum += twice(j);\n"
                             "  if (sum < 0)\n"
                             "    sum = 0;\n"
                             "  out[order[i]] = sum;\n"
                             "}\n";

static void run_and_check(cl_program program) {
  cl_int order[ITEMS], out[ITEMS];
  for (int i = 0; i < ITEMS; i++) order[i] = i * 7 % ITEMS;
  cl_kernel kernel = MADE(clCreateKernel(program, "k", &error));
  cl_mem results = new_buffer(sizeof out, NULL);
  SET_ARG(kernel, 0, cl_mem, results);
  SET_ARG(kernel, 1, cl_mem, new_buffer(sizeof order, order));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(ITEMS), SIZES(64), NO_EVENTS));
  read_buffer(results, sizeof out, out);
  for (int i = 0; i < ITEMS; i++) EQUAL(out[order[i]], order[i] + (i % 4 ? 0 : 2 * i) + 6);
  release(kernel);
}

static cl_profile_line_wasmcl line_of(cl_program program, const char *file, cl_uint number) {
  cl_profile_line_wasmcl lines[MAX_LINES];
  size_t size = 0;
  OK(clGetProgramInfo(program, CL_PROGRAM_PROFILE_WASMCL, sizeof lines, lines, &size));
  for (size_t i = 0; i < size / sizeof *lines; i++)
    if (lines[i].line == number && strcmp(lines[i].file, file) == 0) return lines[i];
  return (cl_profile_line_wasmcl){.executions = -1};
}

TEST_ON(CPU_DEVICE, a_profile_counts_executions_lanes_and_gathers_by_line) {
  cl_program program = built_program(source, "-wasmcl-profile");
  const struct {
    cl_uint line, executions;
  } expected[] = {{2, ITEMS / 4 + 3 * ITEMS}, {5, ITEMS}, {7, ITEMS / 4}, {9, 3 * ITEMS}, {11, 0}, {12, ITEMS}};
  for (cl_uint launches = 0; launches < 3; launches++) {
    if (launches) run_and_check(program);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
      EQUAL(line_of(program, "<source>", expected[i].line).executions, launches * expected[i].executions);
  }
  cl_profile_line_wasmcl load = line_of(program, "<source>", 5), branch = line_of(program, "<source>", 7);
  CHECK(load.lanes == load.executions && !load.gathers);
  EQUAL(branch.lanes, 4 * branch.executions);
  CHECK(line_of(program, "<source>", 12).gathers > 0);
  OK(clBuildProgram(program, 0, NULL, "-wasmcl-profile", NULL, NULL));
  EQUAL(line_of(program, "<source>", 5).executions, 0);
}

TEST_ON(CPU_DEVICE, a_profile_keeps_files_apart) {
  cl_program header = new_program("void bump(global int *p) {\n  atomic_inc(p);\n}");
  cl_program object = new_program("#include \"bump.h\"\nkernel void k(global int *p) { bump(p); bump(p); }");
  OK(clCompileProgram(object, 0, NULL, "-wasmcl-profile", 1, &header, (const char *[]){"bump.h"}, NULL, NULL));
  cl_program program = MADE(clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, &error));
  cl_kernel kernel = MADE(clCreateKernel(program, "k", &error));
  SET_ARG(kernel, 0, cl_mem, new_buffer(4, NULL));
  run_kernel(queue, kernel, 1001);
  OK(clFinish(queue));
  EQUAL(line_of(program, "<source>", 2).executions, 1001);
  EQUAL(line_of(program, "bump.h", 2).executions, 2002);
}

TEST(only_a_profiling_build_on_the_cpu_has_a_profile) {
  cl_program program = built_program(source, is_cpu ? NULL : "-wasmcl-profile");
  run_and_check(program);
  EQUAL(INFO_SIZE(clGetProgramInfo, program, CL_PROGRAM_PROFILE_WASMCL), 0);
}
