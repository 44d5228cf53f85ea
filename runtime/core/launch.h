/* The command that runs a kernel. */
#ifndef WCL_CORE_LAUNCH_H
#define WCL_CORE_LAUNCH_H

#include "runtime/core/command.h"
#include "runtime/core/kernel.h"

/* Captures the kernel's arguments, which have been checked. `range` has only its sizes and offsets filled in. */
cl_int enqueue_launch(const Request *request, const Kernel *kernel, const DeviceLaunch *range);

#endif
