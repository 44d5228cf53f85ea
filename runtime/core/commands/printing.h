/* The steps that a launch takes when its kernel calls printf. */
#ifndef WCL_CORE_COMMANDS_PRINTING_H
#define WCL_CORE_COMMANDS_PRINTING_H

#include "runtime/core/graph/command.h"

/* For a step. Returns true once the context's printf buffer is the command's, and empty. */
bool printing_take_turn(Command *command);
/* Whether a launch that trapped did so in a probe, whose record is still to be collected. */
bool printing_holds_fault(const Command *command);
/* The step after the kernel: fetches the records and prints them. */
void printing_collect(Command *command);
/* The command's clean-up. */
void printing_pass_turn(Command *command);

#endif
