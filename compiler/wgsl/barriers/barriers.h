/* WGSL takes a barrier only where it can prove that the whole group arrives. These passes on the entry find out
 * whether it can, and make it so. */
#ifndef WCL_WGSL_BARRIERS_H
#define WCL_WGSL_BARRIERS_H

#include "compiler/wgsl/shader.h"

/* uniformity.c: whether WGSL's analysis is sure to accept the entry. */
bool accepts_barriers(const Shader *s);
/* By id, in the scratch arena: the calls whose values WGSL takes to differ between items whatever their arguments. */
bool *find_varying_calls(const Shader *s);

/* lockstep.c: returns false, having changed nothing, if items might reach one barrier in different iterations. */
bool run_in_lockstep(Shader *s);
/* rounds.c: serves every placement. */
void run_in_rounds(Shader *s);

/* lower_barriers.c: whether the condition holds for any item of the group, which is also a barrier for local memory.
 * `ticket` is the address of a private counter that starts at 0. */
IrValue *vote(Shader *s, IrBuilder *b, IrValue *ticket, IrValue *condition);

#endif
