/* Commands that reach the GPU together, and whose end WebGPU reports together. */
#ifndef WCL_WEBGPU_BATCH_H
#define WCL_WEBGPU_BATCH_H

#include "devices/webgpu/work.h"

/* How long a batch should keep the GPU, in nanoseconds: far below a watchdog's patience, and far above the cost of
 * one more batch. */
enum { BATCH_TIME = 100000000 };

/* Opens a batch to record into, unless one is open. False when memory runs out. */
bool batch_open(void);
/* Puts the next dispatches, up to wcl_gpu_end_pass, between two timestamps. */
void batch_time_pass(Work *work);
/* The work's last part has been recorded: it finishes with this batch. */
void batch_add(Work *work, float expected_nanoseconds);
/* A slice of the work has been recorded, and more will follow. Closes the batch. */
void batch_add_slice(Work *work, float expected_nanoseconds);
void batch_close(void);

bool batch_none_pending(void);
/* Whether the GPU has enough to go on with, so that further commands had better stay where they can be cancelled. */
bool batch_enough_pending(void);
/* Whether an unfinished download may write to these bytes of the host. */
bool batch_may_write_host(const uint8_t *start, size_t size);

/* Reports the command's end, and frees the work. */
void work_finish(Work *work);

#endif
