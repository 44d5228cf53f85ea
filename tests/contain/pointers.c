/* Prints which stores through the host's own pointers arrive. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void follow(ulong address) { *(global int *)(size_t)address = 1; }\n"
                            "kernel void put(global int *out) { out[get_global_id(0)] = 1; }";
static cl_command_queue queue;

static void run(cl_kernel kernel, size_t items) {
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL) || clFinish(queue)) exit(1);
}

static void run_at(cl_kernel follow, const int *place) {
  cl_ulong address = (uintptr_t)place;
  clSetKernelArg(follow, 0, sizeof address, &address);
  run(follow, 1);
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL)) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, NULL, NULL, NULL)) return 1;
  cl_kernel follow = clCreateKernel(program, "follow", NULL), put = clCreateKernel(program, "put", NULL);

  int *allocations[20], arrived = 1;
  for (int i = 0; i < 20; i++) {
    allocations[i] = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 64 * sizeof(int), 0);
    allocations[i][63] = 0;
  }
  for (int i = 0; i < 20; i++) {
    run_at(follow, allocations[i] + 63);
    arrived &= allocations[i][63];
  }
  printf("allocation %d\n", arrived);
  /* Behind the spare bytes is the next block of the heap. */
  int heap_word = allocations[0][64 + 32];
  run_at(follow, allocations[0] + 64 + 32);
  printf("past it %d\n", allocations[0][64 + 32] != heap_word);

  static _Alignas(128) int own[64];
  run_at(follow, own);
  printf("unannounced %d\n", own[0]);
  clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool), &(cl_bool){CL_TRUE});
  run_at(follow, own);
  run_at(follow, NULL);
  printf("announced %d\n", own[0]);
  clSetKernelArgSVMPointer(put, 0, own + 1);
  run(put, 1);
  printf("argument %d\n", own[1]);

  cl_mem wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 32 * sizeof(int), own, NULL);
  clSetKernelArg(put, 0, sizeof(cl_mem), (void *)&wrapped);
  run(put, 64);
  printf("host buffer %d %d\n", own[31], own[32]);
  return 0;
}
