/* The command that runs a kernel. */
#ifndef WCL_CORE_COMMANDS_LAUNCH_H
#define WCL_CORE_COMMANDS_LAUNCH_H

#include "runtime/core/graph/command.h"
#include "runtime/core/program/kernel.h"

/* Captures the kernel's arguments, which have been checked. `range` has only its sizes and offsets filled in. */
cl_int enqueue_launch(const Request *request, const Kernel *kernel, const DeviceLaunch *range);

#endif
