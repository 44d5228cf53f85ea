/* Copies and fills on the GPU. WebGPU moves whole words between different buffers; a shader does the rest. */
#ifndef WCL_WEBGPU_TRANSFER_H
#define WCL_WEBGPU_TRANSFER_H

#include "devices/webgpu/work.h"

/* Whether the command reads bytes of the host that an earlier download has yet to bring. */
bool transfer_must_wait(const DeviceCommand *command);
/* Records the next slice of the transfer, or fails the work. */
void transfer_record(Work *work);
/* Ends a download whose batch is done. */
void transfer_deliver(const Download *download, GpuOutcome *outcome);

#endif
