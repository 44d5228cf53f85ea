#include "devices/webgpu/batch.h"

#include "devices/launch.h"
#include "devices/webgpu/queue.h"
#include "devices/webgpu/shader.h"
#include "devices/webgpu/timing.h"
#include "devices/webgpu/transfer.h"
#include "runtime/host.h"

#include <math.h>
#include <stdlib.h>

/* Closing a long batch lets the GPU start on it while the next is recorded. */
enum { MAX_COMMANDS = 1024, MAX_PENDING_BATCHES = 4, STAMPS_OF_A_SLICE = 4 };

typedef struct Batch {
  GpuWaiter done;
  DeviceCommand *first, *last;
  uint32_t command_count, generation;
  /* The batches that were pending when it was closed. */
  uint32_t ahead;
  /* The command that goes on in the next batch, and its part of this one. */
  Work *sliced;
  Slice slice;
  double expected_time;
  BatchTimes times;
} Batch;

static struct {
  Batch *open;
  /* Of the batches that are closed and have not settled. */
  uint32_t pending;
  double expected_time;
  /* Nothing is recorded until they all have. */
  bool is_draining;
  uint64_t last_end;
  /* A range of the host's memory that holds the places of all unfinished downloads. */
  uint32_t downloads;
  const uint8_t *download_start, *download_end;
} batches;

void work_finish(Work *work) {
  DeviceCommand *command = work->command;
  GpuOutcome outcome = work->outcome;
  if (work->shader) code_release(&work->shader->cached);
  free(work);
  command->finished(command, outcome.status, outcome_message(&outcome));
  outcome_clear(&outcome);
}

/* When the event loop is late it reports several batches at once, and the later ones would seem to take no time. */
static double time_taken(const Batch *batch) {
  /* A coarse clock may not have moved at all. */
  const uint64_t least = 100000;
  const BatchTimes *times = &batch->times;
  return fmax((double)max_u64(times->end - times->start, least),
              (double)(times->end - times->opened) / (batch->ahead + 1));
}

static void end_slice(const Batch *batch, Work *work, const Slice *slice, const GpuOutcome *outcome) {
  outcome_merge(&work->outcome, outcome);
  /* It may have been waiting for a command that has just failed. */
  if (*work->cancelled) outcome_fail(&work->outcome, DEVICE_CANCELLED, "the command was cancelled");
  if (work->shader && outcome->status == DEVICE_OK) {
    double time = time_taken(batch);
    pace_learn(&work->shader->pace, slice->cost, slice->items, time, time / batch->expected_time);
  }
  if (work->command->timed) timing_add_slice(&batch->times, work, slice);
  if (!slice->download.staging.buffer) return;
  batches.downloads--;
  if (work->outcome.status == DEVICE_OK) transfer_deliver(&slice->download, &work->outcome);
  pool_return(slice->download.staging, outcome->status == DEVICE_OK);
  if (work->command->timed) work->command->end_time = host_now();
}

static void on_done(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  Batch *batch = (Batch *)waiter;
  GpuOutcome outcome = {0};
  outcome_merge(&outcome, &gpu.loss);
  if (batch->generation != gpu.generation) outcome_fail(&outcome, DEVICE_LOST, "the GPU device was lost");
  if (status != DEVICE_OK) {
    outcome_fail(&outcome, status, "WebGPU reported an error: %s", message);
    pool_discard();
  }
  batch->times.start = max_u64(batch->times.opened, batches.last_end);
  batch->times.end = batches.last_end = host_now();
  timing_align_clocks(&batch->times);
  while (batch->first) {
    Work *work = batch->first->state;
    batch->first = batch->first->next;
    end_slice(batch, work, &work->slice, &outcome);
    work_finish(work);
  }
  if (batch->sliced) end_slice(batch, batch->sliced, &batch->slice, &outcome);
  pool_return(batch->times.stamps, outcome.status == DEVICE_OK);
  batches.expected_time -= batch->expected_time;
  if (!--batches.pending) {
    batches.is_draining = false;
    pool_trim();
  }
  outcome_clear(&outcome);
  free(batch);
  queue_resume();
  queue_linger();
}

bool batch_open(void) {
  if (batches.open) return true;
  batches.open = malloc(sizeof(Batch));
  if (!batches.open) return false;
  *batches.open = (Batch){.done = {on_done}, .generation = gpu.generation, .times.opened = host_now()};
  wcl_gpu_begin();
  return true;
}

void batch_time_pass(Work *work) {
  uint32_t *count = &batches.open->times.stamp_count;
  wcl_gpu_begin_timed_pass(pool_query_set(), *count);
  if (!work->slice.last_stamp) work->slice.first_stamp = *count;
  work->slice.last_stamp = *count + 1;
  *count += 2;
}

void batch_time_point(Work *work) {
  batch_time_pass(work);
  wcl_gpu_end_pass();
}

static void note_download(const Download *download) {
  if (!download->staging.buffer) return;
  const DeviceLocation *to = &download->to;
  const uint8_t *start = to->host + to->offset, *end = start + location_extent(to, download->region);
  bool is_first = !batches.downloads++;
  if (is_first || start < batches.download_start) batches.download_start = start;
  if (is_first || end > batches.download_end) batches.download_end = end;
}

void batch_add(Work *work, bool is_last, bool then_waits) {
  Batch *batch = batches.open;
  DeviceCommand *command = work->command;
  if (is_last) {
    command->next = NULL;
    *(batch->first ? &batch->last->next : &batch->first) = command;
    batch->last = command;
  } else {
    batch->sliced = work;
    batch->slice = work->slice;
  }
  batch->expected_time += work->slice.expected_time;
  note_download(&work->slice.download);
  batches.is_draining |= then_waits;
  if (!is_last || then_waits || ++batch->command_count == MAX_COMMANDS ||
      batch->times.stamp_count + STAMPS_OF_A_SLICE > POOL_TIMESTAMPS || 2 * batch->expected_time > BATCH_TIME)
    batch_close();
}

void batch_close(void) {
  Batch *batch = batches.open;
  if (!batch) return;
  if (batch->times.stamp_count) batch->times.stamps = pool_stage_timestamps(batch->times.stamp_count);
  pool_flush();
  wcl_gpu_end(&batch->done);
  batches.open = NULL;
  batch->ahead = batches.pending++;
  batches.expected_time += batch->expected_time;
}

bool batch_none_pending(void) { return !batches.open && !batches.pending; }

bool batch_enough_pending(void) {
  return batches.is_draining || batches.pending >= MAX_PENDING_BATCHES ||
         (batches.pending > 1 && batches.expected_time > BATCH_TIME);
}

bool batch_may_write_host(const uint8_t *start, size_t size) {
  return batches.downloads && start < batches.download_end && batches.download_start < start + size;
}
