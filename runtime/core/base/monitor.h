/* One lock guards every object of the runtime. Nothing slow happens under it: callbacks, devices, the compiler and
 * large copies run with it released. Work that follows from a change is deferred as a call, which the same thread
 * runs before it leaves the runtime, so that no chain of commands or objects causes recursion. */
#ifndef WCL_CORE_BASE_MONITOR_H
#define WCL_CORE_BASE_MONITOR_H

#include <stdbool.h>
#include <stddef.h>

#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))

/* `run` is called with the lock held, and may release it for a while. */
typedef struct DeferredCall {
  void (*run)(struct DeferredCall *deferred);
  struct DeferredCall *next;
  bool is_deferred;
} DeferredCall;

void monitor_lock(void);
void monitor_unlock(void);
/* Runs this thread's deferred calls, unless one of them is the caller, and releases the lock. */
void monitor_leave(void);

/* Does nothing if the call is deferred already. */
void monitor_defer(DeferredCall *deferred, void (*run)(DeferredCall *));
/* The same for one that is not deferred yet, but it goes ahead of all others. */
void monitor_defer_first(DeferredCall *deferred, void (*run)(DeferredCall *));
void monitor_run_deferred(void);
/* Whether a deferred call of this thread, and so perhaps a user's callback, is the caller. */
bool monitor_in_deferred(void);

/* Releases the lock until monitor_wake, or a spurious wake-up. First it offers the thread to `help`, if that is
 * given, and does not sleep if there was work. */
void monitor_sleep(bool (*help)(void));
void monitor_wake(void);

#endif
