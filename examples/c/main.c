/* Draws the Mandelbrot set as text. Nothing here is particular to wasmcl:
 *
 *   npx wasmcl cc main.c -o main.js && node main.js
 *   cc main.c -lOpenCL -o main && ./main
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 60, ROWS = 13, MAX_STEPS = 50 };

static const char *source = "kernel void escape(global int *steps, int limit) {\n"
                            "  float2 at = (float2)(get_global_id(0), get_global_id(1)) + 0.5f;\n"
                            "  float2 size = (float2)(get_global_size(0), get_global_size(1));\n"
                            "  float2 c = at / size * (float2)(2.8f, 2.2f) - (float2)(2.1f, 1.1f), z = 0;\n"
                            "  int n = 0;\n"
                            "  for (; n < limit && dot(z, z) < 4; n++)\n"
                            "    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;\n"
                            "  steps[get_global_id(1) * get_global_size(0) + get_global_id(0)] = n;\n"
                            "}\n";

static void check(cl_int status, const char *step) {
  if (status == CL_SUCCESS) return;
  (void)fprintf(stderr, "%s failed with OpenCL error %d\n", step, status);
  exit(EXIT_FAILURE);
}

static cl_kernel build_kernel(cl_context context, cl_device_id device) {
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "creating the program");
  status = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
  if (status != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    (void)fputs(log, stderr);
  }
  check(status, "building the program");
  cl_kernel kernel = clCreateKernel(program, "escape", &status);
  check(status, "creating the kernel");
  clReleaseProgram(program);
  return kernel;
}

static char shade(cl_int steps) {
  if (steps == MAX_STEPS) return '#';
  return " .:-=+*"[steps < 14 ? steps / 2 : 6];
}

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  char name[256];
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "finding a device");
  check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "asking for its name");
  printf("Device: %s\n", name);

  cl_int status = CL_SUCCESS, steps[ROWS][COLUMNS];
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "creating the context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "creating the queue");
  cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof steps, NULL, &status);
  check(status, "creating the buffer");
  cl_kernel kernel = build_kernel(context, device);

  const cl_int limit = MAX_STEPS;
  const size_t size[] = {COLUMNS, ROWS};
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer), "setting the buffer");
  check(clSetKernelArg(kernel, 1, sizeof limit, &limit), "setting the limit");
  check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, size, NULL, 0, NULL, NULL), "launching the kernel");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof steps, steps, 0, NULL, NULL), "reading the result");
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) putchar(shade(steps[row][column]));
    putchar('\n');
  }

  clReleaseKernel(kernel);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return EXIT_SUCCESS;
}
