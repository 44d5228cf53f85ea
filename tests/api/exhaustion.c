/* A program of its own, linked with --wrap for the allocators. "flat": memory does not grow over many rounds.
 * "failing": each allocation of a scenario fails in turn, and nothing aborts, hangs, leaks or gives a wrong result. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <malloc.h>

enum { COUNT = 64, ROUNDS = 100000, WARM_UP = 3000 };

/* The allocation that fails when this reaches 0. */
static atomic_int countdown = -1;

static bool fails_now(void) { return countdown >= 0 && countdown-- == 0; }

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
int __real_posix_memalign(void **result, size_t alignment, size_t size);
void *__wrap_malloc(size_t size) { return fails_now() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return fails_now() ? NULL : __real_calloc(count, size); }
void *__wrap_realloc(void *old, size_t size) { return fails_now() ? NULL : __real_realloc(old, size); }
void *__wrap_aligned_alloc(size_t alignment, size_t size) { return fails_now() ? NULL : __real_aligned_alloc(alignment, size); }
int __wrap_posix_memalign(void **result, size_t alignment, size_t size) {
  return fails_now() ? ENOMEM : __real_posix_memalign(result, alignment, size);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

static cl_device_id devices[2];
static cl_uint device_count;
static atomic_int callbacks_due;

static const char *source = "constant int steps[] = {1, 2};"
                            "kernel void k(global int *p, int n) { p[get_global_id(0)] += steps[n]; }";

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *user_data) {
  (void)event, (void)status, (void)user_data;
  callbacks_due--;
}

/* Creates, runs and releases all but the context and the program. Ends the process on a wrong result. */
static cl_int run_round(cl_context context, cl_program program, bool uses_both) {
  cl_int status = CL_SUCCESS, values[COUNT] = {[COUNT - 1] = 40};
  cl_command_queue queues[2] = {NULL};
  cl_mem parent = NULL, child = NULL;
  cl_event gate = NULL, ran = NULL;
  cl_kernel kernel = clCreateKernel(program, "k", &status);
  const size_t half = COUNT / 2;
  for (cl_uint i = 0; i < 2 && !status; i++)
    queues[i] = clCreateCommandQueueWithProperties(context, devices[uses_both ? i % device_count : 0], NULL, &status);
  if (!status) parent = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
  if (!status)
    child = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4 * half, 4 * half}, &status);
  if (!status) gate = clCreateUserEvent(context, &status);
  if (!status) status = clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&child);
  if (!status) status = clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1});
  if (!status) status = clEnqueueNDRangeKernel(queues[1], kernel, 1, NULL, &half, NULL, 1, &gate, &ran);
  if (!status) status = clSetEventCallback(ran, CL_COMPLETE, on_complete, NULL);
  if (!status) callbacks_due++;
  if (gate) clSetUserEventStatus(gate, CL_COMPLETE);
  cl_int *mapped = status ? NULL : clEnqueueMapBuffer(queues[0], parent, CL_TRUE, CL_MAP_READ, 0, sizeof values, 1, &ran, NULL, &status);
  if (mapped && mapped[COUNT - 1] != 42) abort();
  if (mapped) status = clEnqueueUnmapMemObject(queues[0], parent, mapped, 0, NULL, NULL);
  for (int i = 0; i < 2; i++) {
    clFinish(queues[i]);
    clReleaseCommandQueue(queues[i]);
  }
  if (callbacks_due) abort();
  clReleaseEvent(gate);
  clReleaseEvent(ran);
  clReleaseMemObject(child);
  clReleaseMemObject(parent);
  clReleaseKernel(kernel);
  return status;
}

static cl_int with_program(cl_int (*use)(cl_context, cl_program)) {
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(NULL, device_count, devices, NULL, NULL, &status);
  cl_program program = status ? NULL : clCreateProgramWithSource(context, 1, &source, NULL, &status);
  if (!status) status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  if (!status) status = use(context, program);
  clReleaseProgram(program);
  clReleaseContext(context);
  return status;
}

/* Other threads free the last things a moment after the waiter has woken. */
static long settled_heap_use(void) {
  usleep(50000);
  return (long)mallinfo().uordblks;
}

static cl_int run_once(cl_context context, cl_program program) { return run_round(context, program, true); }

static cl_int run_many(cl_context context, cl_program program) {
  cl_int status = CL_SUCCESS;
  long before = 0;
  for (int round = -WARM_UP; round < ROUNDS && !status; round++) {
    if (round == 0) before = settled_heap_use();
    status = round % 1000 ? run_round(context, program, round % 100 == 1) : with_program(run_once);
  }
  printf("{\"status\": %d, \"growth\": %ld}\n", status, settled_heap_use() - before);
  return status;
}

static int fail_each_allocation(void) {
  for (int i = 0; i < 3; i++)
    if (with_program(run_once)) return EXIT_FAILURE;
  long before = settled_heap_use();
  int tried = 0, refused = 0;
  for (bool reached = true; reached; tried++) {
    countdown = tried;
    cl_int status = with_program(run_once);
    reached = atomic_exchange(&countdown, -1) < 0;
    refused += status != CL_SUCCESS;
    bool is_apt = status == CL_OUT_OF_HOST_MEMORY || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                  status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (status == CL_SUCCESS || (reached && is_apt)) continue;
    (void)fprintf(stderr, "the failure of allocation %d gave %d\n", tried, status);
    return EXIT_FAILURE;
  }
  printf("{\"tried\": %d, \"refused\": %d, \"growth\": %ld}\n", tried, refused, settled_heap_use() - before);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc < 2 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 2, devices, &device_count)) return EXIT_FAILURE;
  if (strcmp(argv[1], "flat") == 0) return with_program(run_many) ? EXIT_FAILURE : EXIT_SUCCESS;
  return fail_each_allocation();
}
