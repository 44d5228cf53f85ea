/* Times 100 short launches, enqueued one by one and replayed, on the device that WASMCL_DEVICE names. Not part of CI.
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LAUNCHES = 100, ROUNDS = 200 };

static const char *source = "kernel void add(global int *x) { x[get_global_id(0)]++; }";
static const size_t items = 256;

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void keep_least(double *least, double start) {
  double time = milliseconds() - start;
  if (!*least || time < *least) *least = time;
}

int main(void) {
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
  cl_device_id device;
  if (clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void *)&device, NULL)) return EXIT_FAILURE;
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  cl_int status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "add", NULL);
  cl_mem buffer = clCreateBuffer(context, 0, items * sizeof(cl_int), NULL, NULL);
  status |= clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer);
  cl_command_buffer_khr commands = clCreateCommandBufferKHR(1, &queue, NULL, NULL);
  for (int i = 0; i < LAUNCHES; i++)
    status |= clCommandNDRangeKernelKHR(commands, NULL, NULL, kernel, 1, NULL, &items, NULL, 0, NULL, NULL, NULL);
  status |= clFinalizeCommandBufferKHR(commands);

  double flushed[2] = {0}, finished[2] = {0};
  for (int round = 0; round < 2 * ROUNDS; round++) {
    int replays = round % 2;
    double start = milliseconds();
    if (replays) status |= clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, NULL);
    for (int i = 0; i < LAUNCHES && !replays; i++)
      status |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    status |= clFlush(queue);
    keep_least(&flushed[replays], start);
    status |= clFinish(queue);
    keep_least(&finished[replays], start);
  }
  for (int replays = 0; replays < 2; replays++)
    printf("%s: flushed after %.3f ms, finished after %.3f ms\n", replays ? "replayed" : "enqueued", flushed[replays],
           finished[replays]);
  return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
