/* How a function's constructs map to WGSL's statements, where `break` and `continue` reach only the innermost one.
 * The emitter follows this plan, and the uniformity analysis reads from it what WGSL's own analysis will see. */
#ifndef WCL_WGSL_CONTROL_H
#define WCL_WGSL_CONTROL_H

#include "compiler/wgsl/shader.h"

typedef struct Plan {
  /* Some IR_BREAK targets it, so what follows it can be reached. */
  bool has_breaks;
  /* A WGSL `break` ends it: it is a loop, is flat, or is wrapped in a `switch`. */
  bool is_breakable;
  /* A WGSL statement in it jumps further than to its end. */
  bool escapes;
  /* The levels of WGSL statements that it nests. */
  uint32_t height;
  /* Nesting beyond WGSL's limit is written as one state machine. This is that construct, for itself and those in it. */
  IrValue *flat_root;
  /* Jumps that leave it by setting a flag and breaking, one for each kind and target. */
  IrValueList passing;
  /* Whether an IR_BREAK, and an IR_CONTINUE, come to it that way. */
  bool has_flag[2];
} Plan;

/* By id, in the scratch arena. Renumbers the function. */
Plan *plan_control(IrFunction *function);
/* Whether running off the end of its body takes control where the jump goes. */
bool falls_through(const Plan *plans, const IrValue *jump);
/* The construct that a WGSL `break` at `place` would end. */
IrValue *innermost_breakable(const Plan *plans, const IrValue *place);
/* Whether one WGSL statement at `place` can make the jump. */
bool is_direct(const Plan *plans, const IrValue *place, const IrValue *jump);

#endif
