#include "runtime/core/base/monitor.h"

#include "runtime/host.h"

#include <stdatomic.h>
#include <stdint.h>

static HostLock lock;
static _Atomic uint32_t wake_count, sleeper_count;

static _Thread_local DeferredCall *first_deferred, *last_deferred;
static _Thread_local uint32_t deferred_depth;

void monitor_lock(void) { host_lock(&lock); }

void monitor_unlock(void) { host_unlock(&lock); }

void monitor_leave(void) {
  if (!deferred_depth) monitor_run_deferred();
  monitor_unlock();
}

void monitor_defer(DeferredCall *deferred, void (*run)(DeferredCall *)) {
  if (deferred->is_deferred) return;
  *deferred = (DeferredCall){.run = run, .is_deferred = true};
  if (first_deferred)
    last_deferred->next = deferred;
  else
    first_deferred = deferred;
  last_deferred = deferred;
}

void monitor_defer_first(DeferredCall *deferred, void (*run)(DeferredCall *)) {
  *deferred = (DeferredCall){.run = run, .next = first_deferred, .is_deferred = true};
  if (!first_deferred) last_deferred = deferred;
  first_deferred = deferred;
}

void monitor_run_deferred(void) {
  deferred_depth++;
  while (first_deferred) {
    DeferredCall *deferred = first_deferred;
    first_deferred = deferred->next;
    deferred->is_deferred = false;
    deferred->run(deferred);
  }
  deferred_depth--;
}

bool monitor_in_deferred(void) { return deferred_depth > 0; }

void monitor_sleep(bool (*help)(void)) {
  uint32_t seen = wake_count;
  monitor_unlock();
  if (!(help && help()) && wake_count == seen) {
    sleeper_count++;
    host_sleep_on(&wake_count, seen);
    sleeper_count--;
  }
  monitor_lock();
}

void monitor_wake(void) {
  wake_count++;
  if (sleeper_count) host_wake_all(&wake_count);
}
