#include "runtime/core/monitor.h"

#include <emscripten/threading.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint32_t wake_count, sleeper_count;

static _Thread_local Job *first_job, *last_job;
static _Thread_local uint32_t job_depth;

void monitor_lock(void) { pthread_mutex_lock(&lock); }

void monitor_unlock(void) { pthread_mutex_unlock(&lock); }

void monitor_leave(void) {
  if (!job_depth) monitor_run_jobs();
  monitor_unlock();
}

void monitor_defer(Job *job, void (*run)(Job *)) {
  if (job->is_deferred) return;
  *job = (Job){.run = run, .is_deferred = true};
  if (first_job)
    last_job->next = job;
  else
    first_job = job;
  last_job = job;
}

void monitor_defer_first(Job *job, void (*run)(Job *)) {
  *job = (Job){.run = run, .next = first_job, .is_deferred = true};
  if (!first_job) last_job = job;
  first_job = job;
}

void monitor_run_jobs(void) {
  job_depth++;
  while (first_job) {
    Job *job = first_job;
    first_job = job->next;
    job->is_deferred = false;
    job->run(job);
  }
  job_depth--;
}

bool monitor_in_job(void) { return job_depth > 0; }

void monitor_sleep(bool (*help)(void)) {
  uint32_t seen = wake_count;
  monitor_unlock();
  if (!(help && help()) && wake_count == seen) {
    sleeper_count++;
    emscripten_futex_wait(&wake_count, seen, INFINITY);
    sleeper_count--;
  }
  monitor_lock();
}

void monitor_wake(void) {
  wake_count++;
  if (sleeper_count) emscripten_futex_wake(&wake_count, INT_MAX);
}
