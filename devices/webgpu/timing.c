#include "devices/webgpu/timing.h"

/* From the GPU's clock to the host's, modulo 2^64. */
static uint64_t clock_offset;

/* 0 when the batch has failed. */
static uint64_t read_stamp(const BatchTimes *batch, uint32_t index) {
  uint64_t stamp = 0;
  wcl_gpu_read(batch->stamps.buffer, index * sizeof stamp, &stamp, sizeof stamp);
  return stamp;
}

void timing_align_clocks(const BatchTimes *batch) {
  if (!batch->stamp_count) return;
  uint64_t first = read_stamp(batch, 0), last = read_stamp(batch, batch->stamp_count - 1);
  if (first + clock_offset < batch->opened || first + clock_offset > batch->end) clock_offset = batch->opened - first;
  if (last + clock_offset > batch->end) clock_offset = batch->end - last;
}

void timing_add_slice(const BatchTimes *batch, Work *work, const Slice *slice) {
  DeviceCommand *command = work->command;
  if (!command->start_time) command->start_time = batch->start;
  command->end_time = batch->end;
  if (!slice->last_stamp) return;
  if (!work->first_stamp) work->first_stamp = read_stamp(batch, slice->first_stamp);
  uint64_t last = read_stamp(batch, slice->last_stamp);
  /* A GPU may reset its clock. */
  if (!work->first_stamp || last < work->first_stamp) return;
  command->start_time = work->first_stamp + clock_offset;
  command->end_time = last + clock_offset;
}
