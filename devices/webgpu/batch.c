#include "devices/webgpu/batch.h"

#include "devices/launch.h"
#include "devices/webgpu/queue.h"
#include "devices/webgpu/shader.h"
#include "devices/webgpu/transfer.h"
#include "runtime/host.h"

#include <stdlib.h>

/* Closing a long batch lets the GPU start on it while the next is recorded. */
enum { MAX_COMMANDS = 1024, MAX_PENDING_BATCHES = 4 };

typedef struct Batch {
  GpuWaiter done;
  DeviceCommand *first, *last;
  uint32_t command_count, stamp_count, generation;
  /* The command that goes on in the next batch, what its slice was expected to take, and what that brings. */
  Work *sliced;
  float sliced_nanoseconds_per_item;
  Download sliced_download;
  float expected_nanoseconds;
  uint64_t opened;
  Staging stamps;
} Batch;

static struct {
  Batch *open;
  /* Of the batches that are closed and have not settled. */
  uint32_t pending;
  double expected_nanoseconds;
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

/* The GPU's clock has its own origin, so its times are placed within the span that the host saw. */
static void set_times(const Batch *batch, const Work *work, uint64_t start, uint64_t end) {
  DeviceCommand *command = work->command;
  if (!command->start_time) command->start_time = start;
  command->end_time = end;
  uint64_t origin = 0, stamps[2] = {0};
  if (!work->end_stamp || !wcl_gpu_read(batch->stamps.buffer, 0, &origin, sizeof origin) ||
      !wcl_gpu_read(batch->stamps.buffer, (work->end_stamp - 1) * sizeof *stamps, stamps, sizeof stamps))
    return;
  if (stamps[0] < origin || stamps[1] < stamps[0]) return;
  command->start_time = min_u64(start + (stamps[0] - origin), end);
  command->end_time = min_u64(start + (stamps[1] - origin), end);
}

static void end_download(const Download *download, Work *work, bool batch_succeeded) {
  if (!download->staging.buffer) return;
  batches.downloads--;
  if (work->outcome.status == DEVICE_OK) transfer_deliver(download, &work->outcome);
  pool_return(download->staging, batch_succeeded);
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
  bool succeeded = outcome.status == DEVICE_OK;
  uint64_t end = host_now(), start = max_u64(batch->opened, batches.last_end);
  float slowdown = (float)(end - start) / (batch->expected_nanoseconds + 1);
  batches.last_end = end;
  while (batch->first) {
    DeviceCommand *command = batch->first;
    Work *work = command->state;
    batch->first = command->next;
    outcome_merge(&work->outcome, &outcome);
    /* It may have been waiting for a command that has just failed. */
    if (command->cancelled) outcome_fail(&work->outcome, DEVICE_CANCELLED, "the command was cancelled");
    if (work->shader) shader_learn(work->shader, work->nanoseconds_per_item, slowdown);
    end_download(&work->download, work, succeeded);
    if (command->timed) set_times(batch, work, start, end);
    work_finish(work);
  }
  Work *sliced = batch->sliced;
  if (sliced) {
    outcome_merge(&sliced->outcome, &outcome);
    if (sliced->command->cancelled) outcome_fail(&sliced->outcome, DEVICE_CANCELLED, "the command was cancelled");
    if (sliced->shader) shader_learn(sliced->shader, batch->sliced_nanoseconds_per_item, slowdown);
    if (!sliced->command->start_time) sliced->command->start_time = start;
    end_download(&batch->sliced_download, sliced, succeeded);
  }
  pool_return(batch->stamps, succeeded);
  batches.expected_nanoseconds -= batch->expected_nanoseconds;
  if (!--batches.pending) pool_trim();
  outcome_clear(&outcome);
  free(batch);
  queue_resume();
}

bool batch_open(void) {
  if (batches.open) return true;
  batches.open = malloc(sizeof(Batch));
  if (!batches.open) return false;
  *batches.open = (Batch){.done = {on_done}, .generation = gpu.generation, .opened = host_now()};
  wcl_gpu_begin();
  return true;
}

void batch_time_pass(Work *work) {
  wcl_gpu_begin_timed_pass(pool_query_set(), batches.open->stamp_count);
  work->end_stamp = batches.open->stamp_count + 1;
  batches.open->stamp_count += 2;
}

static void note_download(const Download *download) {
  if (!download->staging.buffer) return;
  const DeviceLocation *to = &download->to;
  const uint8_t *start = to->host + to->offset, *end = start + location_extent(to, download->region);
  bool is_first = !batches.downloads++;
  if (is_first || start < batches.download_start) batches.download_start = start;
  if (is_first || end > batches.download_end) batches.download_end = end;
}

void batch_add(Work *work, float expected_nanoseconds) {
  Batch *batch = batches.open;
  DeviceCommand *command = work->command;
  command->next = NULL;
  *(batch->first ? &batch->last->next : &batch->first) = command;
  batch->last = command;
  batch->expected_nanoseconds += expected_nanoseconds;
  note_download(&work->download);
  if (++batch->command_count == MAX_COMMANDS || batch->stamp_count == POOL_TIMESTAMPS ||
      batch->expected_nanoseconds > (float)BATCH_TIME / 2)
    batch_close();
}

void batch_add_slice(Work *work, float expected_nanoseconds) {
  batches.open->sliced = work;
  batches.open->sliced_nanoseconds_per_item = work->nanoseconds_per_item;
  batches.open->sliced_download = work->download;
  note_download(&work->download);
  batches.open->expected_nanoseconds += expected_nanoseconds;
  batch_close();
}

void batch_close(void) {
  Batch *batch = batches.open;
  if (!batch) return;
  if (batch->stamp_count) batch->stamps = pool_stage_timestamps(batch->stamp_count);
  pool_flush();
  wcl_gpu_end(&batch->done);
  batches.open = NULL;
  batches.pending++;
  batches.expected_nanoseconds += batch->expected_nanoseconds;
}

bool batch_none_pending(void) { return !batches.open && !batches.pending; }

bool batch_enough_pending(void) {
  return batches.pending >= MAX_PENDING_BATCHES || (batches.pending > 1 && batches.expected_nanoseconds > BATCH_TIME);
}

bool batch_may_write_host(const uint8_t *start, size_t size) {
  return batches.downloads && start < batches.download_end && batches.download_start < start + size;
}
