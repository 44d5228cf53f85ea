/* host cpu|gpu|loop|hand FOLDER EXTENSION SCALE NAME...
 *
 * Prints a line of JSON for the device, and one for each case, with its times in milliseconds. The names are those of
 * cases, or "overheads". */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 8 };

static void open_device(Bench *b, cl_device_type type) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "clGetPlatformIDs");
  cl_int status = CL_DEVICE_NOT_FOUND;
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && status != CL_SUCCESS; i++)
    status = clGetDeviceIDs(platforms[i], type, 1, &b->device, NULL);
  check(status, "clGetDeviceIDs");
  b->context = clCreateContext(NULL, 1, &b->device, NULL, NULL, &status);
  check(status, "clCreateContext");
  b->queue = clCreateCommandQueue(b->context, b->device, 0, &status);
  check(status, "clCreateCommandQueue");
  char name[256], version[256];
  cl_uint units = 0;
  check(clGetDeviceInfo(b->device, CL_DEVICE_NAME, sizeof name, name, NULL), "clGetDeviceInfo");
  check(clGetDeviceInfo(b->device, CL_DRIVER_VERSION, sizeof version, version, NULL), "clGetDeviceInfo");
  check(clGetDeviceInfo(b->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "clGetDeviceInfo");
  printf("{\"device\":\"%s\",\"driver\":\"%s\",\"units\":%u}\n", name, version, units);
}

static void repeat_steps(void *context, int repeats) {
  Bench *b = context;
  for (int i = 0; i < repeats; i++) run_steps(b);
  check(clFinish(b->queue), "clFinish");
}

static void measure(Bench *b, const Case *c) {
  read_program(b, c->name);
  double start = now_ms();
  build(b, "");
  double build_time = now_ms() - start;
  c->set_up(b);
  check(clFinish(b->queue), "clFinish");
  printf("{\"name\":\"%s\",\"tolerance\":%g,\"usesDoubles\":%s,\"build\":%.6g,", c->name, c->tolerance,
         c->uses_doubles ? "true" : "false", build_time);
  print_times(repeat_steps, b);
  print_result(b);
  printf("}\n");
  clear(b);
}

static void measure_by_name(Bench *b, const char *name) {
  const Case *c = find_case(name);
  if (strcmp(b->extension, "launch") == 0)
    measure_recorded(b, name);
  else if (c)
    measure(b, c);
  else if (strcmp(name, "overheads") == 0)
    measure_overheads(b);
  else
    check(CL_INVALID_KERNEL_NAME, name);
}

int main(int argc, char **argv) {
  enum { DEVICE = 1, FOLDER, EXTENSION, SCALE, NAMES };
  static Bench b = {.side_scale = 1};
  if (argc >= NAMES) b.scale = strtoul(argv[SCALE], NULL, 10);
  while (b.side_scale * b.side_scale < b.scale) b.side_scale *= 2;
  if (b.side_scale * b.side_scale != b.scale) {
    (void)fputs("usage: host cpu|gpu|loop|hand FOLDER EXTENSION SCALE NAME..., where SCALE is a power of 4\n", stderr);
    return EXIT_FAILURE;
  }
  bool is_by_hand = strcmp(argv[DEVICE], "hand") == 0;
  if (is_by_hand || strcmp(argv[DEVICE], "loop") == 0) {
    for (int i = NAMES; i < argc; i++) (is_by_hand ? measure_by_hand : measure_loop)(&b, argv[i]);
    return EXIT_SUCCESS;
  }
  b.folder = argv[FOLDER];
  b.extension = argv[EXTENSION];
  open_device(&b, strcmp(argv[DEVICE], "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
  for (int i = NAMES; i < argc; i++) {
    (void)fflush(stdout);
    measure_by_name(&b, argv[i]);
  }
  clReleaseCommandQueue(b.queue);
  clReleaseContext(b.context);
  return EXIT_SUCCESS;
}
