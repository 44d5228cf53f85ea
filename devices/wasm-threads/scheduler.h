/* Shares commands out among threads. A command becomes a job of like units (work-groups, or blocks of bytes), and each
 * thread that takes part claims chunks of them from a counter. */
#ifndef WCL_WASM_THREADS_SCHEDULER_H
#define WCL_WASM_THREADS_SCHEDULER_H

#include "runtime/device.h"

enum { JOB_MESSAGE_SIZE = 400 };

/* The right to compute. There are as many as workers, and a thread holds one while it runs jobs. */
typedef struct WorkerSlot {
  /* From malloc. The scheduler frees it when it is large and the slot falls idle. */
  void *scratch;
  size_t scratch_size;
  struct WorkerSlot *next;
} WorkerSlot;

typedef struct Job Job;

/* Operations that return false have called job_fail. Only `run` is required. */
typedef struct JobKind {
  /* For a job that is submitted unprepared: runs once, on a stack that is large enough for the compiler. */
  bool (*prepare)(Job *job);
  /* For a job that is kept from one replay to the next: runs when it has been given another command. */
  void (*rebind)(Job *job);
  /* Runs each time a thread turns to the job. */
  bool (*join)(Job *job, WorkerSlot *worker);
  bool (*run)(Job *job, WorkerSlot *worker, uint64_t first, uint32_t count);
  /* Runs before the command is reported finished. */
  void (*end)(Job *job);
} JobKind;

/* The start of a zeroed block from malloc, which the scheduler frees. */
struct Job {
  const JobKind *kind;
  DeviceCommand *command;
  uint64_t units;
  /* A guess at first; for `end`, what was measured. */
  float nanoseconds_per_unit;
  /* Nothing like it has run yet, so the guess may be far off. */
  bool is_unmeasured;
  /* A measurement holds, roughly, whatever the data. */
  bool is_predictable;
  bool prepared;
  /* It holds what may be out of date by the next replay. */
  bool is_single_use;

  /* The scheduler's own. */
  bool started;
  _Atomic uint64_t claimed;
  _Atomic uint32_t recruited;
  _Atomic DeviceStatus status;
  uint32_t participants;
  uint64_t busy_nanoseconds;
  char *message;
  Job *next;
};

/* Later calls change nothing. */
void scheduler_set_workers(uint32_t count);
uint32_t scheduler_workers(void);
void scheduler_submit(Job *job);
bool scheduler_help(void);
void scheduler_drop_cancelled(void);

/* These three are for jobs that have not been submitted. A short one is known not to be worth a second thread. */
bool job_is_short(const Job *job);
/* Runs all of a short job on this thread, and leaves it fit to run again. Advances `now`, which is from host_now. */
bool job_run_alone(Job *job, WorkerSlot *worker, uint64_t *now);
/* Accepts NULL. */
void job_discard(Job *job);

/* Of a job that has failed. */
const char *job_message(const Job *job);
/* Stops the job, keeping the first failure's sentence. Returns false. */
bool job_fail(Job *job, DeviceStatus status, const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif
