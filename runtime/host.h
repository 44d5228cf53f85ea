/* Threads, time and memory, the same way in the threaded and the unthreaded build: all that the runtime and the
 * devices ask of Emscripten. The main thread is the one that loaded the module: it owns the GPUDevice, and it never
 * sleeps. */
#ifndef WCL_RUNTIME_HOST_H
#define WCL_RUNTIME_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN_PTHREADS__
enum { HOST_HAS_THREADS = true };
#else
enum { HOST_HAS_THREADS = false };
#endif

/* A mutex for short stretches, which is free when it is zero. Sleeping and waking take longer than such a stretch, so a
 * thread that finds it taken tries again for a while. */
typedef _Atomic uint32_t HostLock;
void host_lock(HostLock *lock);
void host_unlock(HostLock *lock);

/* Embed one in what it works on; posting it allocates nothing. It may be posted again once `run` has begun. */
typedef struct HostTask {
  void (*run)(struct HostTask *task);
  struct HostTask *next;
} HostTask;

/* Runs the task later, on a thread with a stack that is large enough for the compiler. Without threads it runs from
 * the event loop. Tasks start in the order of their posting, and may run side by side. Node stays alive until every
 * posted task has returned. */
void host_run_in_background(HostTask *task);
/* Runs the task later, from the main thread's event loop, in the order of posting. */
void host_run_on_main(HostTask *task);

/* Starts a background thread now, if there is none, so that the first task need not wait for one. */
void host_warm_up(void);

enum { HOST_MAX_WORKERS = 128 };
/* How many threads may compute at once: WASMCL_WORKERS, or the machine's count. 1 without threads, and 0 when the
 * variable holds no number from 1 to HOST_MAX_WORKERS. */
uint32_t host_worker_count(void);
/* The whole number in an environment variable: `fallback` when it is unset or empty, and -1 when it is no number. */
int32_t host_setting(const char *name, int32_t fallback);

/* A host program without threads has a worker to itself, so it may sleep: it then runs the pending tasks, and visits
 * the event loop when there are none. `visit` returns after `resume`, after that time, or sooner. */
typedef struct HostEventLoop {
  void (*visit)(double milliseconds);
  void (*resume)(void);
} HostEventLoop;
void wcl_host_allow_waiting(const HostEventLoop *event_loop);
/* In such a program, runs all pending tasks, and goes on doing so for this long. Elsewhere it does nothing. Call it
 * where a program may be polling, with no lock held. */
void wcl_host_work_for(double milliseconds);

/* False on the main thread, but for such a program's own code. */
bool host_may_sleep(void);
/* Sleeps unless the word differs from `expected`, until host_wake_all or a spurious wake-up. */
void host_sleep_on(_Atomic uint32_t *word, uint32_t expected);
void host_wake_all(_Atomic uint32_t *word);

/* In bytes: what is left of the calling thread's stack, and the size to which the module's memory may grow. */
size_t host_stack_left(void);
uint64_t host_memory_limit(void);

/* Nanoseconds on one clock for all threads. */
uint64_t host_now(void);
/* Its step, which browsers coarsen. The first call takes a few steps to measure it. */
uint32_t host_timer_resolution(void);

#endif
