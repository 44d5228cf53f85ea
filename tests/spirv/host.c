/* Takes two modules: one with a kernel and specialization constants, and one that it links with. Prints what the
 * kernel writes, as it is and specialized, and again from a binary of each. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) ((holds) ? (void)0 : (printf("failed at line %d\n", __LINE__), exit(1)))

enum { ROOM = 1 << 16 };

static cl_device_id device;
static cl_context context;

static cl_program open_module(const char *path) {
  static char bytes[ROOM], returned[ROOM];
  FILE *file = fopen(path, "rb");
  CHECK(file);
  size_t size = fread(bytes, 1, ROOM, file), returned_size = 0;
  CHECK(!fclose(file));
  cl_program program = clCreateProgramWithIL(context, bytes, size, NULL);
  CHECK(!clGetProgramInfo(program, CL_PROGRAM_IL, ROOM, returned, &returned_size));
  CHECK(returned_size == size && !memcmp(bytes, returned, size));
  return program;
}

static void run(cl_program program) {
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_uint words[8] = {0};
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  CHECK(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
  CHECK(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
  CHECK(!clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  printf("%u %u\n", words[0], words[1]);
}

static void link_and_run(const cl_program *parts) {
  for (int i = 0; i < 2; i++) CHECK(!clCompileProgram(parts[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL);
  run(linked);

  static unsigned char binary[ROOM];
  const unsigned char *start = binary;
  size_t size = 0;
  CHECK(!clGetProgramInfo(linked, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) && size <= ROOM);
  CHECK(!clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof start, &start, NULL));
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, &start, NULL, NULL);
  CHECK(!clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
  run(loaded);

  cl_int error = CL_SUCCESS;
  binary[size / 2] ^= 1;
  CHECK(!clCreateProgramWithBinary(context, 1, &device, &size, &start, NULL, &error) && error == CL_INVALID_BINARY);
}

int main(int count, char **words) {
  cl_platform_id platform = NULL;
  CHECK(count == 3 && !clGetPlatformIDs(1, &platform, NULL));
  CHECK(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program parts[] = {open_module(words[1]), open_module(words[2])};
  link_and_run(parts);

  CHECK(clSetProgramSpecializationConstant(parts[0], 9, 4, &(cl_uint){1}) == CL_INVALID_SPEC_ID);
  CHECK(clSetProgramSpecializationConstant(parts[0], 1, 8, &(cl_ulong){1}) == CL_INVALID_VALUE);
  CHECK(!clSetProgramSpecializationConstant(parts[0], 1, 4, &(cl_uint){100}));
  CHECK(!clSetProgramSpecializationConstant(parts[0], 2, 1, &(cl_uchar){0}));
  link_and_run(parts);
  return 0;
}
