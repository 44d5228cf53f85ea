/* Runs a scenario again and again, and fails its first allocation, then its second, and so on until none is left.
 * Linked with --wrap for the allocator's functions. */
#include "host.h"

#include <emscripten/threading.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { ITEMS = 4096, GROUP = 64, PATIENCE = 2000 };

/* The allocation that takes it to 0 fails. */
static atomic_int countdown = -1;

static bool fails(void) { return atomic_fetch_sub(&countdown, 1) == 1; }

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t align, size_t size);
void *__wrap_malloc(size_t size) { return fails() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return fails() ? NULL : __real_calloc(count, size); }
void *__wrap_realloc(void *block, size_t size) { return fails() ? NULL : __real_realloc(block, size); }
void *__wrap_aligned_alloc(size_t align, size_t size) { return fails() ? NULL : __real_aligned_alloc(align, size); }
// NOLINTEND(bugprone-reserved-identifier)

static const char *source = "constant int steps[] = {1, 2, 3, 4};\n"
                            "kernel void reverse(global int *values, local int *tile) {\n"
                            "  size_t i = get_global_id(0), id = get_local_id(0);\n"
                            "  tile[id] = values[i];\n"
                            "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "  values[i] = abs(tile[get_local_size(0) - 1 - id]) + steps[i % 4];\n"
                            "}\n";

typedef struct Scenario {
  cl_context context;
  cl_command_queue queue;
  cl_program program;
  cl_kernel kernel;
  cl_mem buffer;
  cl_event launch;
} Scenario;

/* A failure must come as an error code. Whatever succeeds must be right. */
static cl_int play(Scenario *s, cl_device_id device) {
  static cl_int values[ITEMS];
  for (int i = 0; i < ITEMS; i++) values[i] = -i;
  cl_int status = CL_SUCCESS;
  s->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  if (!status) s->queue = clCreateCommandQueue(s->context, device, 0, &status);
  if (!status) s->program = clCreateProgramWithSource(s->context, 1, &source, NULL, &status);
  if (!status) status = clBuildProgram(s->program, 0, NULL, NULL, NULL, NULL);
  if (!status) s->kernel = clCreateKernel(s->program, "reverse", &status);
  if (!status) s->buffer = clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
  if (!status) status = clSetKernelArg(s->kernel, 0, sizeof(cl_mem), &s->buffer);
  if (!status) status = clSetKernelArg(s->kernel, 1, GROUP * sizeof(cl_int), NULL);
  if (!status)
    status = clEnqueueNDRangeKernel(s->queue, s->kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, 0, 0, &s->launch);
  if (!status) status = clEnqueueReadBuffer(s->queue, s->buffer, CL_TRUE, 0, sizeof values, values, 1, &s->launch, 0);
  for (int i = 0; i < ITEMS && !status; i++) EXPECT(values[i] == (i ^ (GROUP - 1)) + 1 + i % 4);
  return status;
}

static cl_int run(cl_device_id device) {
  Scenario s = {0};
  cl_int status = play(&s, device);
  if (s.queue) clFinish(s.queue);
  if (s.launch) OK(clReleaseEvent(s.launch));
  if (s.buffer) OK(clReleaseMemObject(s.buffer));
  if (s.kernel) OK(clReleaseKernel(s.kernel));
  if (s.program) OK(clReleaseProgram(s.program));
  if (s.queue) OK(clReleaseCommandQueue(s.queue));
  if (s.context) OK(clReleaseContext(s.context));
  return status;
}

int main(void) {
  cl_device_id device = open_host(0).device;
  /* The first runs start threads, which stay. */
  for (int i = 0; i < 8; i++) OK(run(device));
  emscripten_thread_sleep(300);
  size_t in_use = mallinfo().uordblks;
  int allocation = 0, failures = 0;
  for (bool reached = true; reached;) {
    countdown = ++allocation;
    cl_int status = run(device);
    reached = atomic_exchange(&countdown, -1) <= 0;
    if (status) (void)fprintf(stderr, "allocation %d: %d\n", allocation, status);
    EXPECT(status == CL_SUCCESS || status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ||
           status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT(reached || !status);
    failures += status != CL_SUCCESS;
  }
  OK(run(device));
  /* Other threads may still be freeing. */
  for (int i = 0; i < PATIENCE && mallinfo().uordblks > in_use; i++) emscripten_thread_sleep(1);
  printf("{\"allocations\":%d,\"failures\":%d,\"leaked\":%d}\n", allocation - 1, failures,
         (int)(mallinfo().uordblks - in_use));
  return 0;
}
