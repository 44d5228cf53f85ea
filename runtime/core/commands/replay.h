/* The command that runs a command buffer. */
#ifndef WCL_CORE_COMMANDS_REPLAY_H
#define WCL_CORE_COMMANDS_REPLAY_H

#include "runtime/core/commands/command_buffer.h"

cl_int enqueue_replay(const Request *request, CommandBuffer *buffer);

#endif
