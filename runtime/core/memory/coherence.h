/* Brings the bytes that a command uses to the side where it runs. Nothing moves unless it is out of date there. */
#ifndef WCL_CORE_MEMORY_COHERENCE_H
#define WCL_CORE_MEMORY_COHERENCE_H

#include "runtime/core/graph/command.h"

/* For a step. Returns true when all is up to date on `side`, and has then recorded the writes. */
bool coherence_gather(Command *command, const Access *accesses, uint32_t count, Side side);

/* The last step of a command that has written to imported memory on the GPU. */
void coherence_write_back(Command *command);

static inline bool command_gather(Command *command, Side side) {
  return coherence_gather(command, command->accesses, command->access_count, side);
}

#endif
