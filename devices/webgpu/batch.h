/* Commands that reach the GPU together, and whose end WebGPU reports together. */
#ifndef WCL_WEBGPU_BATCH_H
#define WCL_WEBGPU_BATCH_H

#include "devices/webgpu/work.h"

/* Opens a batch to record into, unless one is open. False when memory runs out. */
bool batch_open(void);
/* Each extends the timestamps of the work's slice: over the next dispatches, up to wcl_gpu_end_pass, or to this point.
 */
void batch_time_pass(Work *work);
void batch_time_point(Work *work);
/* A slice of the work has been recorded. If it `is_last`, the work finishes with this batch. With `then_waits`, nothing
 * more is recorded until the batch has ended. */
void batch_add(Work *work, bool is_last, bool then_waits);
void batch_close(void);

bool batch_none_pending(void);
/* Whether the GPU has enough to go on with, so that further commands had better stay where they can be cancelled. */
bool batch_enough_pending(void);
/* Whether an unfinished download may write to these bytes of the host. */
bool batch_may_write_host(const uint8_t *start, size_t size);

/* Reports the command's end, and frees the work. */
void work_finish(Work *work);

#endif
