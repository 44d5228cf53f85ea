/* Threads and time, the same way in the threaded and the unthreaded build. The main thread is the one that loaded
 * the module: it owns the GPUDevice, and it never sleeps. */
#ifndef WCL_RUNTIME_HOST_H
#define WCL_RUNTIME_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* Embed one in what it works on; posting it allocates nothing. It may be posted again once `run` has begun. */
typedef struct HostTask {
  void (*run)(struct HostTask *task);
  struct HostTask *next;
} HostTask;

/* Runs the task later, on a thread with a stack that is large enough for the compiler. Without threads it runs from
 * the event loop. Tasks start in the order of their posting. */
void host_run_in_background(HostTask *task);
/* Runs the task later, from the main thread's event loop, in the order of posting. */
void host_run_on_main(HostTask *task);

/* False on the main thread, and so always without threads. */
bool host_may_sleep(void);
/* Nanoseconds on one clock for all threads. */
uint64_t host_now(void);

#endif
