#include "heap.h"

#include "../suite/check.h"

#include <errno.h>
#include <malloc.h>

static atomic_bool is_armed, fails_only_once;
static atomic_int countdown;

void heap_start_failing(int count, bool only_once) {
  countdown = count;
  fails_only_once = only_once;
  is_armed = true;
}

bool heap_stop_failing(void) {
  is_armed = false;
  return countdown < 0;
}

static bool fails(void) {
  if (!is_armed) return false;
  int left = countdown--;
  return fails_only_once ? left == 0 : left <= 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t align, size_t size);
int __real_posix_memalign(void **result, size_t align, size_t size);
void *__wrap_malloc(size_t size) { return fails() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return fails() ? NULL : __real_calloc(count, size); }
void *__wrap_realloc(void *old, size_t size) { return fails() ? NULL : __real_realloc(old, size); }
void *__wrap_aligned_alloc(size_t align, size_t size) { return fails() ? NULL : __real_aligned_alloc(align, size); }
int __wrap_posix_memalign(void **result, size_t align, size_t size) {
  return fails() ? ENOMEM : __real_posix_memalign(result, align, size);
}
// NOLINTEND(bugprone-reserved-identifier)

static void CL_CALLBACK meet_the_other(void *arguments) {
  atomic_int *arrived = *(atomic_int **)arguments;
  ++*arrived;
  await_count(arrived, 2);
}

/* A thread starts when it is first needed, and with one worker there are two. */
static void start_both_threads(void) {
  atomic_int count = 0, *arrived = &count;
  cl_device_id cpu = NULL;
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &cpu, NULL));
  cl_context own = MADE(clCreateContext(NULL, 1, &cpu, NULL, NULL, &error));
  cl_command_queue loose = MADE(clCreateCommandQueue(own, cpu, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error));
  for (int i = 0; i < 2; i++)
    OK(clEnqueueNativeKernel(loose, meet_the_other, (void *)&arrived, sizeof arrived, 0, NULL, NULL, NO_EVENTS));
  OK(clFinish(loose));
}

long heap_baseline(void) {
  start_both_threads();
  /* Emscripten allocates a queue for a thread's first call to the main thread, and keeps it. */
  puts("measuring the heap");
  sleep_milliseconds(50);
  return (long)mallinfo().uordblks;
}

/* Other threads free the last things a moment after the waiter has woken. */
long heap_excess(long limit) {
  for (int i = 0; i < 5000 && (long)mallinfo().uordblks > limit; i++) sleep_milliseconds(1);
  long excess = (long)mallinfo().uordblks - limit;
  return excess > 0 ? excess : 0;
}
