#include "devices/wasm-threads/scheduler.h"

#include "devices/launch.h"
#include "runtime/host.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* In nanoseconds. */
enum {
  /* An engine switches to optimized code only between calls, so chunks are short. */
  CHUNK_TIME = 100000,
  /* Less work than this does not pay for another thread. */
  SHARE_TIME = 15000,
  /* Less work than this is quicker done at once than handed to another thread. */
  HANDOVER_TIME = 10000,
  /* After this long a thread looks at the queue again, for priorities and for a helper's own wait. */
  SLICE_TIME = 1000000,
  /* How long the main thread computes, where it has to, before the page gets a turn. */
  MAIN_THREAD_TIME = 8000000,
  /* How long a helper with nothing to do looks out for a completion, which is quicker than being woken by it. */
  WATCH_TIME = 60000
};

enum { CHUNK_GROWTH = 8, MAX_CHUNK = 1 << 24, RECRUITS_AT_ONCE = 3, KEPT_SCRATCH_BYTES = 1 << 20 };

static struct {
  HostLock lock;
  uint32_t workers;
  /* Jobs with unclaimed units, the most urgent first. */
  Job *first, *last;
  WorkerSlot slots[HOST_MAX_WORKERS], *free_slots;
  HostTask runners[HOST_MAX_WORKERS], *free_runners;
  /* Slots that are taken, and runners that have been posted and have not begun. */
  uint32_t busy_slots, posted;
  /* `changes` counts submissions and completions. */
  _Atomic uint32_t unfinished, changes;
} pool;

static _Thread_local WorkerSlot *own_slot;

bool job_fail(Job *job, DeviceStatus status, const char *format, ...) {
  DeviceStatus expected = DEVICE_OK;
  if (!atomic_compare_exchange_strong(&job->status, &expected, status)) return false;
  job->claimed = job->units;
  /* Stops the other threads' loops too. */
  job->command->cancelled = true;
  job->message = malloc(JOB_MESSAGE_SIZE);
  va_list arguments;
  va_start(arguments, format);
  if (job->message) (void)vsnprintf(job->message, JOB_MESSAGE_SIZE, format, arguments);
  va_end(arguments);
  return false;
}

const char *job_message(const Job *job) {
  return job->message ? job->message : "the command failed, and memory ran out";
}

bool job_is_short(const Job *job) {
  if (!job->prepared || job->is_unmeasured || job->units > MAX_CHUNK) return false;
  return job->units == 1 || (float)job->units * job->nanoseconds_per_unit < 2 * SHARE_TIME;
}

bool job_run_alone(Job *job, WorkerSlot *worker, uint64_t *now) {
  if ((job->kind->join && !job->kind->join(job, worker)) || !job->kind->run(job, worker, 0, (uint32_t)job->units))
    return false;
  uint64_t before = *now;
  *now = host_now();
  job->nanoseconds_per_unit = (float)(*now - before) / (float)job->units;
  return true;
}

void job_discard(Job *job) {
  if (!job) return;
  if (job->kind->end) job->kind->end(job);
  free(job->message);
  free(job);
}

/* Posts up to `count` runners. Takes the lock held, and releases it. */
static void unlock_and_recruit(uint32_t count) {
  HostTask *tasks = NULL;
  for (; count && pool.busy_slots + pool.posted < pool.workers; count--) {
    HostTask *task = pool.free_runners;
    pool.free_runners = task->next;
    task->next = tasks;
    tasks = task;
    pool.posted++;
  }
  host_unlock(&pool.lock);
  while (tasks) {
    HostTask *task = tasks;
    tasks = task->next;
    host_run_in_background(task);
  }
}

/* Waking a thread takes time, so for a short job each thread wakes only a few, and those wake the rest. */
static void share(Job *job, uint64_t remaining, float nanoseconds_per_unit) {
  float time_left = (float)remaining * nanoseconds_per_unit;
  uint64_t wanted = min_u64(min_u64(remaining, pool.workers), (uint64_t)(time_left / SHARE_TIME));
  uint32_t recruited = job->recruited;
  if (wanted <= recruited + 1) return;
  uint32_t count = (uint32_t)wanted - 1 - recruited;
  if (time_left < SLICE_TIME && count > RECRUITS_AT_ONCE) count = RECRUITS_AT_ONCE;
  if (!atomic_compare_exchange_strong(&job->recruited, &recruited, recruited + count)) return;
  host_lock(&pool.lock);
  unlock_and_recruit(count);
}

/* What a thread has learnt of a job, from one chunk to the next. */
typedef struct Pace {
  float nanoseconds_per_unit;
  uint64_t limit;
} Pace;

/* Even a measured time may be far too low for other arguments, so the first chunk is a small part of the whole. */
static Pace first_pace(const Job *job) {
  if (job->is_predictable && job_is_short(job)) return (Pace){job->nanoseconds_per_unit, job->units};
  return (Pace){job->nanoseconds_per_unit, job->is_unmeasured ? 1 : divide_up(job->units, 4ULL * pool.workers)};
}

/* Runs chunks until none is left or the slice is over, and returns how long they took. */
static uint64_t run_chunks(Job *job, Pace *pace) {
  uint64_t start = host_now(), now = start;
  for (uint64_t claimed = job->claimed; claimed < job->units; claimed = job->claimed) {
    if (job->command->cancelled) {
      job_fail(job, DEVICE_CANCELLED, "the command was cancelled");
      break;
    }
    uint64_t remaining = job->units - claimed;
    share(job, remaining, pace->nanoseconds_per_unit);
    /* Chunks shrink toward the end, so that all threads finish together. */
    uint64_t limit = job->recruited ? min_u64(pace->limit, divide_up(remaining, 2ULL * pool.workers)) : pace->limit;
    uint64_t count =
        min_u64(min_u64(limit, MAX_CHUNK), (uint64_t)(CHUNK_TIME / (pace->nanoseconds_per_unit + 0.01F)) + 1);
    uint64_t first = atomic_fetch_add(&job->claimed, count);
    if (first >= job->units) break;
    count = min_u64(count, job->units - first);
    if (!job->kind->run(job, own_slot, first, (uint32_t)count)) break;
    uint64_t before = now;
    now = host_now();
    *pace = (Pace){(float)(now - before) / (float)count, count * CHUNK_GROWTH};
    if (now - start >= SLICE_TIME) break;
  }
  return now - start;
}

static void finish(Job *job) {
  DeviceCommand *command = job->command;
  if (command->timed) command->end_time = host_now();
  job->nanoseconds_per_unit = (float)job->busy_nanoseconds / (float)job->units;
  if (job->kind->end) job->kind->end(job);
  command->finished(command, job->status, job->status == DEVICE_OK ? NULL : job_message(job));
  free(job->message);
  free(job);
  pool.unfinished--;
  pool.changes++;
}

static void enqueue(Job *job) {
  int priority = job->command->priority;
  Job **link = pool.first && pool.last->command->priority >= priority ? &pool.last->next : &pool.first;
  while (*link && (*link)->command->priority >= priority) link = &(*link)->next;
  job->next = *link;
  *link = job;
  if (!job->next) pool.last = job;
}

static void dequeue(const Job *job) {
  Job **link = &pool.first, *previous = NULL;
  for (; *link && *link != job; link = &(*link)->next) previous = *link;
  if (!*link) return;
  *link = job->next;
  if (pool.last == job) pool.last = previous;
}

static Job *next_job(bool may_prepare) {
  Job *job = pool.first;
  while (job && (job->claimed >= job->units || (!job->prepared && (job->participants || !may_prepare))))
    job = job->next;
  return job;
}

static void start(Job *job) {
  DeviceCommand *command = job->command;
  if (command->timed) command->start_time = host_now();
  if (command->started) command->started(command);
}

/* Works on the job for one slice. Takes the lock held, and returns with it held. */
static void take_part(Job *job) {
  bool prepared = job->prepared, starts = !job->started;
  job->participants++;
  job->started = true;
  Pace pace = first_pace(job);
  host_unlock(&pool.lock);
  if (!prepared) prepared = job->kind->prepare(job);
  if (starts) start(job);
  if (prepared && !job->prepared) {
    host_lock(&pool.lock);
    job->prepared = true;
    pace = first_pace(job);
    host_unlock(&pool.lock);
  }
  bool joined = prepared && (!job->kind->join || job->kind->join(job, own_slot));
  uint64_t busy = joined ? run_chunks(job, &pace) : 0;

  host_lock(&pool.lock);
  job->busy_nanoseconds += busy;
  if (busy) {
    job->nanoseconds_per_unit = pace.nanoseconds_per_unit;
    job->is_unmeasured = false;
  }
  job->participants--;
  if (job->claimed < job->units) return;
  dequeue(job);
  if (job->participants) return;
  host_unlock(&pool.lock);
  finish(job);
  host_lock(&pool.lock);
}

static void take_slot(void) {
  own_slot = pool.free_slots;
  pool.free_slots = own_slot->next;
  pool.busy_slots++;
}

static void leave_slot(void) {
  if (own_slot->scratch_size > KEPT_SCRATCH_BYTES) {
    free(own_slot->scratch);
    *own_slot = (WorkerSlot){0};
  }
  own_slot->next = pool.free_slots;
  pool.free_slots = own_slot;
  own_slot = NULL;
  pool.busy_slots--;
}

/* Runs jobs for about `time`, or for as long as there are any when it is 0. Takes the lock held, and releases it. */
static bool run_jobs(bool may_prepare, uint64_t time) {
  /* A callback that waits comes here with a slot. */
  bool needs_slot = !own_slot;
  Job *job = needs_slot && !pool.free_slots ? NULL : next_job(may_prepare);
  bool worked = job;
  if (job) {
    if (needs_slot) take_slot();
    uint64_t deadline = time ? host_now() + time : 0;
    do {
      take_part(job);
      job = next_job(may_prepare);
    } while (job && (!time || host_now() < deadline));
    if (needs_slot) leave_slot();
  }
  unlock_and_recruit(next_job(true) ? 1 : 0);
  return worked;
}

static void run_runner(HostTask *task) {
  host_lock(&pool.lock);
  task->next = pool.free_runners;
  pool.free_runners = task;
  pool.posted--;
  run_jobs(true, host_may_sleep() ? 0 : MAIN_THREAD_TIME);
}

bool scheduler_help(void) {
  uint32_t changes = pool.changes;
  if (!pool.unfinished) return false;
  host_lock(&pool.lock);
  if (run_jobs(!HOST_HAS_THREADS, SLICE_TIME)) return true;
  if (!host_may_sleep()) return false;
  uint64_t deadline = host_now() + WATCH_TIME;
  while (pool.changes == changes && host_now() < deadline) continue;
  return pool.changes != changes;
}

static bool suits_caller(const Job *job) {
  return job->command->caller_may_run && job->is_predictable && job_is_short(job) &&
         (float)job->units * job->nanoseconds_per_unit < HANDOVER_TIME && !own_slot && host_may_sleep();
}

/* Takes the lock held, and releases it. */
static void run_at_once(Job *job) {
  take_slot();
  host_unlock(&pool.lock);
  start(job);
  uint64_t began = host_now(), now = began;
  job_run_alone(job, own_slot, &now);
  job->busy_nanoseconds = now - began;
  host_lock(&pool.lock);
  leave_slot();
  unlock_and_recruit(next_job(true) ? 1 : 0);
  finish(job);
}

void scheduler_submit(Job *job) {
  pool.unfinished++;
  host_lock(&pool.lock);
  if (!pool.first && pool.free_slots && suits_caller(job)) {
    run_at_once(job);
    return;
  }
  /* A thread that submits from a completion, or is about to help, comes to the job next unless others are waiting. */
  bool is_taken = !pool.first && (own_slot || (job->command->caller_will_help && job->prepared));
  enqueue(job);
  unlock_and_recruit(is_taken ? 0 : 1);
  pool.changes++;
}

void scheduler_drop_cancelled(void) {
  for (;;) {
    host_lock(&pool.lock);
    Job *job = pool.first;
    while (job && (job->participants || !job->command->cancelled)) job = job->next;
    if (job) dequeue(job);
    host_unlock(&pool.lock);
    if (!job) return;
    job_fail(job, DEVICE_CANCELLED, "the command was cancelled");
    finish(job);
  }
}

void scheduler_set_workers(uint32_t count) {
  host_lock(&pool.lock);
  if (!pool.workers) {
    pool.workers = count;
    for (uint32_t i = 0; i < count; i++) {
      pool.slots[i].next = pool.free_slots;
      pool.free_slots = &pool.slots[i];
      pool.runners[i] = (HostTask){run_runner, pool.free_runners};
      pool.free_runners = &pool.runners[i];
    }
  }
  host_unlock(&pool.lock);
}

uint32_t scheduler_workers(void) { return pool.workers; }
