/* The times of commands on a profiling queue, from WebGPU's timestamps. */
#ifndef WCL_WEBGPU_TIMING_H
#define WCL_WEBGPU_TIMING_H

#include "devices/webgpu/work.h"

/* The span of a batch on the host's clock, and its timestamps, which are mapped. */
typedef struct BatchTimes {
  uint64_t opened, start, end;
  Staging stamps;
  uint32_t stamp_count;
} BatchTimes;

/* The GPU's clock has its own origin. This moves it just enough to place the batch within what the host saw. */
void timing_align_clocks(const BatchTimes *batch);
/* Extends the command's times over a slice that has ended. */
void timing_add_slice(const BatchTimes *batch, Work *work, const Slice *slice);

#endif
