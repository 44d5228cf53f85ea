/* Runs each kernel of a program written with check.h on a native platform, and prints the lines whose checks held.
 * Usage: peer SOURCE_TEXT OPTIONS */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

enum { MOST_LINES = 4096, MOST_KERNELS = 64 };

int main(int count, char **words) {
  if (count != 3) return 2;
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&words[1], NULL, NULL);
  if (clBuildProgram(program, 1, &device, words[2], NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    (void)fprintf(stderr, "The build failed:\n%s", log);
    return 1;
  }

  static cl_int results[MOST_LINES];
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof results, results, NULL);
  cl_kernel kernels[MOST_KERNELS];
  cl_uint kernel_count = 0;
  clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &kernel_count);
  for (cl_uint i = 0; i < kernel_count; i++) {
    clSetKernelArg(kernels[i], 0, sizeof(cl_mem), (const void *)&buffer);
    clSetKernelArg(kernels[i], 1, sizeof(cl_int), &(cl_int){1});
    clEnqueueNDRangeKernel(queue, kernels[i], 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
  }
  if (clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL) != CL_SUCCESS) return 1;
  for (int line = 0; line < MOST_LINES; line++)
    if (results[line] == 1) printf("%d\n", line);
  return 0;
}
