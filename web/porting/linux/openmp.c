/* OpenMP with teams of one thread: omp.h, and the calls that Clang makes of the directives. Clang still outlines each
 * region, so `private`, `reduction` and the like keep their meaning. What is not here fails to link. */
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "web/porting/include/omp.h"

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(bugprone-reserved-identifier)

static _Thread_local int level;

int omp_get_num_threads(void) { return 1; }
int omp_get_max_threads(void) { return 1; }
int omp_get_thread_limit(void) { return 1; }
int omp_get_num_procs(void) { return 1; }
int omp_get_thread_num(void) { return 0; }
int omp_in_parallel(void) { return 0; }
int omp_get_level(void) { return level; }
int omp_get_active_level(void) { return 0; }
int omp_get_max_active_levels(void) { return 0; }
int omp_get_dynamic(void) { return 0; }
int omp_get_nested(void) { return 0; }
int omp_get_num_devices(void) { return 0; }
void omp_set_num_threads(int count) {}
void omp_set_max_active_levels(int count) {}
void omp_set_dynamic(int is_allowed) {}
void omp_set_nested(int is_allowed) {}
void omp_set_schedule(omp_sched_t kind, int chunk_size) {}

void omp_get_schedule(omp_sched_t *kind, int *chunk_size) {
  *kind = omp_sched_static;
  *chunk_size = 0;
}

static double seconds_from(int (*ask)(clockid_t, struct timespec *)) {
  struct timespec time = {0};
  ask(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double omp_get_wtime(void) { return seconds_from(clock_gettime); }
double omp_get_wtick(void) { return seconds_from(clock_getres); }

/* The locks are real, since the program may have threads of its own. */
void omp_init_lock(omp_lock_t *lock) { pthread_mutex_init(lock, NULL); }
void omp_destroy_lock(omp_lock_t *lock) { pthread_mutex_destroy(lock); }
void omp_set_lock(omp_lock_t *lock) { pthread_mutex_lock(lock); }
void omp_unset_lock(omp_lock_t *lock) { pthread_mutex_unlock(lock); }
int omp_test_lock(omp_lock_t *lock) { return !pthread_mutex_trylock(lock); }

void omp_init_nest_lock(omp_nest_lock_t *lock) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(&lock->mutex, &attributes);
  lock->depth = 0;
}

void omp_destroy_nest_lock(omp_nest_lock_t *lock) { pthread_mutex_destroy(&lock->mutex); }

void omp_set_nest_lock(omp_nest_lock_t *lock) {
  pthread_mutex_lock(&lock->mutex);
  lock->depth++;
}

void omp_unset_nest_lock(omp_nest_lock_t *lock) {
  lock->depth--;
  pthread_mutex_unlock(&lock->mutex);
}

int omp_test_nest_lock(omp_nest_lock_t *lock) { return pthread_mutex_trylock(&lock->mutex) ? 0 : ++lock->depth; }

/* Nearly every call starts with the directive's place in the source and the thread's number. */
#define WHERE void *place, int32_t thread

/* A wasm call has to match its callee's signature, and a region has a parameter for each variable that it shares. So
 * there is a call for each number of them, which these macros spell as some eights and a rest. */
enum { MAX_SHARED = 63 };
#define REST_0(F, i)
#define REST_1(F, i) REST_0(F, i), F(i + 0)
#define REST_2(F, i) REST_1(F, i), F(i + 1)
#define REST_3(F, i) REST_2(F, i), F(i + 2)
#define REST_4(F, i) REST_3(F, i), F(i + 3)
#define REST_5(F, i) REST_4(F, i), F(i + 4)
#define REST_6(F, i) REST_5(F, i), F(i + 5)
#define REST_7(F, i) REST_6(F, i), F(i + 6)
#define REST_8(F, i) REST_7(F, i), F(i + 7)
#define EIGHTS_0(F)
#define EIGHTS_1(F) EIGHTS_0(F) REST_8(F, 0)
#define EIGHTS_2(F) EIGHTS_1(F) REST_8(F, 8)
#define EIGHTS_3(F) EIGHTS_2(F) REST_8(F, 16)
#define EIGHTS_4(F) EIGHTS_3(F) REST_8(F, 24)
#define EIGHTS_5(F) EIGHTS_4(F) REST_8(F, 32)
#define EIGHTS_6(F) EIGHTS_5(F) REST_8(F, 40)
#define EIGHTS_7(F) EIGHTS_6(F) REST_8(F, 48)
#define TYPE(i) void *
#define VALUE(i) shared[i]
#define CALL(eights, rest)                                                                \
  case 8 * eights + rest:                                                                 \
    ((void (*)(int32_t *, int32_t * EIGHTS_##eights(TYPE) REST_##rest(TYPE, 0)))          \
         region)(&thread, &thread EIGHTS_##eights(VALUE) REST_##rest(VALUE, 8 * eights)); \
    break;
#define CALLS(n) CALL(n, 0) CALL(n, 1) CALL(n, 2) CALL(n, 3) CALL(n, 4) CALL(n, 5) CALL(n, 6) CALL(n, 7)

static void run_region(void (*region)(void), int32_t count, void *const *shared) {
  int32_t thread = 0;
  switch (count) {
    CALLS(0);
    CALLS(1);
    CALLS(2);
    CALLS(3);
    CALLS(4);
    CALLS(5);
    CALLS(6);
    CALLS(7);
  default: (void)fprintf(stderr, "wasmcl: an OpenMP region may share %d variables at most\n", MAX_SHARED); abort();
  }
}

void __kmpc_fork_call(void *place, int32_t count, void (*region)(void), ...) {
  void *shared[MAX_SHARED];
  va_list arguments;
  va_start(arguments, region);
  for (int32_t i = 0; i < count && i < MAX_SHARED; i++) shared[i] = va_arg(arguments, void *);
  va_end(arguments);
  level++;
  run_region(region, count, shared);
  level--;
}

int32_t __kmpc_global_thread_num(void *place) { return 0; }
void __kmpc_push_num_threads(WHERE, int32_t count) {}
void __kmpc_push_proc_bind(WHERE, int32_t policy) {}
void __kmpc_serialized_parallel(WHERE) { level++; }
void __kmpc_end_serialized_parallel(WHERE) { level--; }
void __kmpc_barrier(WHERE) {}
void __kmpc_flush(void *place) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
int32_t __kmpc_master(WHERE) { return 1; }
void __kmpc_end_master(WHERE) {}
int32_t __kmpc_single(WHERE) { return 1; }
void __kmpc_end_single(WHERE) {}
void __kmpc_copyprivate(WHERE, size_t size, void *data, void *copy, int32_t is_source) {}
void __kmpc_ordered(WHERE) {}
void __kmpc_end_ordered(WHERE) {}

/* 1 has the thread add its part to the result itself. */
int32_t __kmpc_reduce(WHERE, int32_t count, size_t size, void *data, void *combine, void *lock) { return 1; }
int32_t __kmpc_reduce_nowait(WHERE, int32_t count, size_t size, void *data, void *combine, void *lock) { return 1; }
void __kmpc_end_reduce(WHERE, void *lock) {}
void __kmpc_end_reduce_nowait(WHERE, void *lock) {}

/* `name` is 32 bytes of zeros that belong to the section's name. */
void __kmpc_critical(WHERE, int32_t *name) {
  while (__atomic_exchange_n(name, 1, __ATOMIC_ACQUIRE)) sched_yield();
}

void __kmpc_end_critical(WHERE, int32_t *name) { __atomic_store_n(name, 0, __ATOMIC_RELEASE); }

/* The thread gets all iterations as one chunk, between two inclusive bounds. */
static _Thread_local struct {
  uint64_t lower, upper, step;
  bool is_due;
} chunk;

#define LOOPS(suffix, Counter, Step)                                                                                \
  void __kmpc_for_static_init_##suffix(WHERE, int32_t schedule, int32_t *is_last, Counter *lower, Counter *upper,   \
                                       Step *stride, Step step, Step chunk_size) {                                  \
    *is_last = 1;                                                                                                   \
    *stride = (Step)(*upper - *lower + 1);                                                                          \
  }                                                                                                                 \
  void __kmpc_dispatch_init_##suffix(WHERE, int32_t schedule, Counter lower, Counter upper, Step step,              \
                                     Step chunk_size) {                                                             \
    chunk.lower = (uint64_t)lower, chunk.upper = (uint64_t)upper, chunk.step = (uint64_t)step, chunk.is_due = true; \
  }                                                                                                                 \
  int32_t __kmpc_dispatch_next_##suffix(WHERE, int32_t *is_last, Counter *lower, Counter *upper, Step *step) {      \
    if (!chunk.is_due) return 0;                                                                                    \
    *lower = (Counter)chunk.lower, *upper = (Counter)chunk.upper, *step = (Step)chunk.step, chunk.is_due = false;   \
    return *is_last = 1;                                                                                            \
  }                                                                                                                 \
  void __kmpc_dispatch_fini_##suffix(WHERE) {}
LOOPS(4, int32_t, int32_t)
LOOPS(4u, uint32_t, int32_t)
LOOPS(8, int64_t, int64_t)
LOOPS(8u, uint64_t, int64_t)
void __kmpc_for_static_fini(WHERE) {}
void __kmpc_dispatch_deinit(WHERE) {}

/* A task runs as soon as it is made. Clang lays out its start, and puts its private variables behind that. */
typedef struct Task {
  void *shared;
  int32_t (*run)(int32_t thread, struct Task *task);
  int32_t part;
  int32_t (*destroy)(int32_t thread, struct Task *task);
} Task;

Task *__kmpc_omp_task_alloc(WHERE, int32_t flags, size_t size, size_t shared_size, int32_t (*run)(int32_t, Task *)) {
  size += -size % sizeof(void *);
  Task *task = calloc(1, size + shared_size);
  if (!task) abort();
  task->shared = (char *)task + size;
  task->run = run;
  return task;
}

void __kmpc_omp_task_begin_if0(WHERE, Task *task) {}

void __kmpc_omp_task_complete_if0(WHERE, Task *task) {
  if (task->destroy) task->destroy(thread, task);
  free(task);
}

/* An untied task hands itself in again at each point where it could move, to go on with its next part. */
int32_t __kmpc_omp_task(WHERE, Task *task) {
  bool is_first_part = !task->part;
  task->run(thread, task);
  if (is_first_part) __kmpc_omp_task_complete_if0(place, thread, task);
  return 0;
}

int32_t __kmpc_omp_task_with_deps(WHERE, Task *task, int32_t count, void *list, int32_t other_count, void *others) {
  return __kmpc_omp_task(place, thread, task);
}

int32_t __kmpc_omp_taskwait(WHERE) { return 0; }
int32_t __kmpc_omp_taskyield(WHERE, int32_t part) { return 0; }
void __kmpc_taskgroup(WHERE) {}
void __kmpc_end_taskgroup(WHERE) {}

// NOLINTEND(bugprone-reserved-identifier)
