/* One thread runs a stretch of short commands, each from the job that it kept the last time, with no trip through the
 * scheduler. A long command, or one that is not measured yet, ends the stretch and is shared out as usual.
 *
 * The sequence's own DeviceCommand takes on the work of each command in turn, so that kernels poll its `cancelled`. */
#include "devices/wasm-threads/sequence.h"

#include "devices/launch.h"
#include "devices/wasm-threads/kernel.h"
#include "devices/wasm-threads/transfer.h"
#include "runtime/host.h"

#include <stdlib.h>

/* In nanoseconds. After a stretch the scheduler may turn to something more urgent. */
enum { STRETCH_TIME = 1000000 };

/* DeviceCommand.state, while the sequence runs. */
typedef struct Progress {
  DeviceSequence rest;
  /* The job that ended the latest stretch, or NULL. */
  Job *shared;
  uint64_t start_time;
  void (*finished)(DeviceCommand *command, DeviceStatus status, const char *message);
} Progress;

/* Another replay may be using the kept job, and then this one makes its own. */
static Job *swap_kept_job(DeviceCommand *recorded, Job *job) {
  return __atomic_exchange_n(&recorded->state, job, __ATOMIC_SEQ_CST);
}

static Job *next_job(DeviceCommand *command, DeviceCommand *recorded) {
  take_work(command, recorded);
  Job *job = swap_kept_job(recorded, NULL);
  if (!job) return command->kind == DEVICE_LAUNCH ? kernel_new_job(command) : transfer_new_job(command);
  job->command = command;
  if (job->kind->rebind) job->kind->rebind(job);
  return job;
}

static bool run_stretch(Job *stretch, WorkerSlot *worker, uint64_t first, uint32_t count) {
  (void)first, (void)count;
  DeviceCommand *command = stretch->command;
  Progress *progress = command->state;
  uint64_t now = host_now(), deadline = now + STRETCH_TIME;
  while (progress->rest.count && now < deadline && !command->cancelled) {
    DeviceCommand *recorded = *progress->rest.commands++;
    progress->rest.count--;
    Job *job = next_job(command, recorded);
    if (!job) return job_fail(stretch, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while replaying a command");
    if (!job_is_short(job)) {
      progress->shared = job;
      break;
    }
    if (!job_run_alone(job, worker, &now)) {
      job_fail(stretch, job->status, "%s", job_message(job));
      job_discard(job);
      return false;
    }
    job_discard(job->is_single_use ? job : swap_kept_job(recorded, job));
  }
  return true;
}

static void end_sequence(DeviceCommand *command, DeviceStatus status, const char *message) {
  Progress progress = *(Progress *)command->state;
  job_discard(progress.shared);
  free(command->state);
  command->kind = DEVICE_SEQUENCE;
  command->start_time = progress.start_time;
  command->finished = progress.finished;
  command->finished(command, status, message);
}

static void submit_next(DeviceCommand *command) {
  static const JobKind stretch_kind = {.run = run_stretch};
  Progress *progress = command->state;
  Job *job = progress->shared ? progress->shared : calloc(1, sizeof *job);
  if (!job) {
    end_sequence(command, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while replaying a command");
    return;
  }
  if (!progress->shared) *job = (Job){.kind = &stretch_kind, .command = command, .units = 1, .prepared = true};
  progress->shared = NULL;
  scheduler_submit(job);
}

static void on_part_finished(DeviceCommand *command, DeviceStatus status, const char *message) {
  Progress *progress = command->state;
  if (!progress->start_time) progress->start_time = command->start_time;
  command->started = NULL;
  if (status == DEVICE_OK && (progress->shared || progress->rest.count))
    submit_next(command);
  else
    end_sequence(command, status, message);
}

void sequence_submit(DeviceCommand *command) {
  Progress *progress = command->state = malloc(sizeof *progress);
  if (!progress) {
    command->finished(command, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while replaying a command");
    return;
  }
  *progress = (Progress){.rest = command->sequence, .finished = command->finished};
  command->finished = on_part_finished;
  submit_next(command);
}

void sequence_release_recorded(DeviceCommand *recorded) { job_discard(swap_kept_job(recorded, NULL)); }
