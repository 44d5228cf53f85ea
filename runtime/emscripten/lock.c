#include "runtime/host.h"

#include <emscripten/threading.h>
#include <math.h>
#include <stdatomic.h>

enum { FREE, TAKEN, TAKEN_WITH_SLEEPERS };
/* A look takes the holder's cache line away, so the pauses between looks grow. Together they last some microseconds. */
enum { FIRST_PAUSE = 64, LAST_PAUSE = 8192 };

void host_lock(HostLock *lock) {
  for (uint32_t pause = FIRST_PAUSE; pause <= LAST_PAUSE; pause *= 2) {
    uint32_t expected = FREE;
    if (atomic_compare_exchange_strong(lock, &expected, TAKEN)) return;
    for (volatile uint32_t i = 0; i < pause; i++) continue;
  }
  /* Between its waits the main thread serves the system calls of other threads, of which one may hold the lock. */
  double milliseconds = emscripten_is_main_runtime_thread() ? 1 : INFINITY;
  while (atomic_exchange(lock, TAKEN_WITH_SLEEPERS) != FREE)
    emscripten_futex_wait(lock, TAKEN_WITH_SLEEPERS, milliseconds);
}

void host_unlock(HostLock *lock) {
  if (atomic_exchange(lock, FREE) == TAKEN_WITH_SLEEPERS) emscripten_futex_wake(lock, 1);
}
