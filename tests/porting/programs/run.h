/* The least OpenCL that a test program needs. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

/* Builds the source on the first device, and prints what its kernel `answer` writes, or else the build log. */
static inline void print_answer(const char *source, const char *options) {
  cl_device_id device = NULL;
  cl_device_type type = 0;
  cl_uint count = 0;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, &count);
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 0, NULL, options, NULL, NULL) != CL_SUCCESS) {
    char log[1024] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("log: %s\n", log);
    return;
  }
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "answer", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_int), NULL, NULL);
  size_t one = 1;
  cl_int answer = 0;
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof answer, &answer, 0, NULL, NULL);
  printf("%d on the %s, 1 of %u\n", answer, type & CL_DEVICE_TYPE_GPU ? "gpu" : "cpu", count);
}
