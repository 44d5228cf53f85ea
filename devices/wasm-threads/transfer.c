#include "devices/wasm-threads/transfer.h"

#include "devices/launch.h"
#include "devices/wasm-threads/scheduler.h"
#include "runtime/host.h"

#include <stdlib.h>
#include <string.h>

/* A transfer of one block or less is quicker done at once than handed to a worker. */
enum { BLOCK_BYTES = 1 << 16, BYTES_PER_NANOSECOND = 8 };

/* The units are the blocks of each row. */
typedef struct Transfer {
  Job job;
  DeviceLocation to, from;
  size_t region[3], block_bytes, blocks_per_row;
} Transfer;

static uint8_t *row_start(const DeviceLocation *place, size_t rows, size_t row) {
  return (place->memory ? place->memory->host : place->host) + row_offset(place, rows, row);
}

static void fill_bytes(uint8_t *to, size_t size, const DeviceFill *fill) {
  if (memcmp(fill->pattern, fill->pattern + 1, fill->pattern_size - 1) == 0) {
    memset(to, fill->pattern[0], size);
    return;
  }
  memcpy(to, fill->pattern, min_u64(fill->pattern_size, size));
  for (size_t done = fill->pattern_size; done < size; done *= 2) memcpy(to + done, to, min_u64(done, size - done));
}

static bool run_blocks(Job *job, WorkerSlot *worker, uint64_t first, uint32_t count) {
  (void)worker;
  const Transfer *t = (Transfer *)job;
  for (size_t unit = first; unit < first + count; unit++) {
    size_t row = unit / t->blocks_per_row, offset = unit % t->blocks_per_row * t->block_bytes;
    size_t size = min_u64(t->block_bytes, t->region[0] - offset);
    uint8_t *to = row_start(&t->to, t->region[1], row) + offset;
    if (job->command->kind == DEVICE_FILL)
      fill_bytes(to, size, &job->command->fill);
    else
      memmove(to, row_start(&t->from, t->region[1], row) + offset, size);
  }
  return true;
}

static const JobKind transfer_kind = {.run = run_blocks};

static Transfer plan_transfer(DeviceCommand *command) {
  Transfer t = {.job = {.kind = &transfer_kind, .command = command, .prepared = true}, .block_bytes = BLOCK_BYTES};
  bool is_fill = command->kind == DEVICE_FILL;
  t.to = is_fill ? command->fill.to : command->copy.to;
  memcpy(t.region, is_fill ? command->fill.region : command->copy.region, sizeof t.region);
  if (is_fill)
    t.block_bytes -= BLOCK_BYTES % command->fill.pattern_size;
  else
    t.from = command->copy.from;
  merge_rows(t.region, &t.to, is_fill ? NULL : &t.from);
  t.blocks_per_row = divide_up(t.region[0], t.block_bytes);
  t.job.units = (uint64_t)t.blocks_per_row * t.region[1] * t.region[2];
  t.job.nanoseconds_per_unit = (float)min_u64(t.region[0], BLOCK_BYTES) / BYTES_PER_NANOSECOND;
  return t;
}

Job *transfer_new_job(DeviceCommand *command) {
  Transfer *transfer = malloc(sizeof *transfer);
  if (transfer) *transfer = plan_transfer(command);
  return (Job *)transfer;
}

void transfer_submit(DeviceCommand *command) {
  Transfer plan = plan_transfer(command);
  Job *shared = plan.region[0] * plan.region[1] * plan.region[2] > BLOCK_BYTES ? transfer_new_job(command) : NULL;
  if (shared) {
    scheduler_submit(shared);
    return;
  }
  if (command->timed) command->start_time = host_now();
  if (command->started) command->started(command);
  run_blocks(&plan.job, NULL, 0, (uint32_t)plan.job.units);
  if (command->timed) command->end_time = host_now();
  command->finished(command, DEVICE_OK, NULL);
}
