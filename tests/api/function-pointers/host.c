/* Links the SPIR-V modules that it is given, passes the kernel the address of `negate`, and prints what it writes. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_wasmcl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(holds) ((holds) ? (void)0 : (printf("failed at line %d\n", __LINE__), exit(1)))

enum { ITEMS = 6, RESULTS = 4, MODULES = 2 };

static cl_program compile_module(cl_context context, const char *path) {
  static char bytes[1 << 16];
  FILE *file = fopen(path, "rb");
  CHECK(file);
  cl_program program = clCreateProgramWithIL(context, bytes, fread(bytes, 1, sizeof bytes, file), NULL);
  CHECK(!fclose(file) && !clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  return program;
}

int main(int count, char **words) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  CHECK(count == 1 + MODULES && !clGetPlatformIDs(1, &platform, NULL));
  CHECK(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program parts[] = {compile_module(context, words[1]), compile_module(context, words[2])};
  cl_program program = clLinkProgram(context, 0, NULL, NULL, MODULES, parts, NULL, NULL, NULL);

  __typeof__(&clGetDeviceFunctionPointerINTEL) find =
      clGetExtensionFunctionAddressForPlatform(platform, "clGetDeviceFunctionPointerINTEL");
  cl_ulong address = 0;
  CHECK(find(device, program, "nothing", &address) == CL_INVALID_ARG_VALUE);
  CHECK(!find(device, program, "negate", &address));

  cl_int results[ITEMS * RESULTS];
  cl_mem out = clCreateBuffer(context, 0, sizeof results, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  CHECK(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &out) && !clSetKernelArg(kernel, 1, sizeof address, &address));
  CHECK(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
  CHECK(!clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
  for (int i = 0; i < ITEMS * RESULTS; i++) printf("%d ", results[i]);
  return 0;
}
