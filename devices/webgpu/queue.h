/* The commands that have not been recorded yet, in the order of their submission. */
#ifndef WCL_WEBGPU_QUEUE_H
#define WCL_WEBGPU_QUEUE_H

#include "devices/webgpu/work.h"

/* For any thread. */
void queue_submit(DeviceCommand *command);
/* Puts the command at the end of the queue. `work` is NULL when memory has run out. */
void queue_take_in(DeviceCommand *command, Work *work, const _Atomic uint32_t *cancelled);
/* Something has settled: records as many commands as can be. */
void queue_resume(void);
/* DeviceDriver.help. It runs nothing, and only puts off the caller's sleep while the commands may be about to end. */
bool queue_await(void);
/* After a batch. If that ended a thread's wait, this looks out for its next command for a moment. */
void queue_linger(void);

#endif
