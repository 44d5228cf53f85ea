/* A program that knows nothing of wasmcl, for the environment variables. Usage: program ITEMS [BINARY].
 * It loads BINARY if that exists, and else saves it. Its buffer holds 64 items. It releases nothing. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void halve(global int *p) {\r\n"
                            "  size_t i = get_global_id(0);\r\n"
                            "  if (i % 2)\r\n"
                            "    p[i] = p[i] / 2 + 1;\r\n"
                            "}\r\n";
static unsigned char binary[1 << 16];

static cl_program load(cl_context context, cl_device_id device, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  size_t size = fread(binary, 1, sizeof binary, file);
  (void)fclose(file);
  return clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char *[]){binary}, NULL, NULL);
}

static void save(cl_program program, const char *path) {
  size_t size = 0;
  FILE *file = fopen(path, "wb");
  if (!file || clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || size > sizeof binary ||
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), (unsigned char *[]){binary}, NULL) ||
      fwrite(binary, 1, size, file) != size || fclose(file))
    abort();
}

int main(int argc, char **argv) {
  /* Room behind the buffer, so that an unchecked overrun harms nothing. */
  static cl_int values[256];
  cl_device_id device = NULL;
  if (argc < 2 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL)) return EXIT_FAILURE;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program loaded = argc > 2 ? load(context, device, argv[2]) : NULL;
  cl_program program = loaded ? loaded : clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL)) return EXIT_FAILURE;
  if (argc > 2 && !loaded) save(program, argv[2]);
  cl_kernel kernel = clCreateKernel(program, "halve", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 64 * sizeof *values, values, NULL);
  size_t items = strtoul(argv[1], NULL, 10);
  if (clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer) ||
      clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL))
    return EXIT_FAILURE;
  printf("%d\n", clFinish(queue));
  return EXIT_SUCCESS;
}
