/* The optimizer and the lowerings that both back ends use. A pass takes one valid function, leaves it valid with its
 * operands resolved, and returns whether it changed anything. */
#ifndef WCL_OPT_OPT_H
#define WCL_OPT_OPT_H

#include "compiler/ir/ir.h"

typedef bool IrPass(IrFunction *function);

/* Runs a pass, frees its scratch memory, and validates the function if the compilation asks for that. */
bool opt_run_named(IrFunction *function, IrPass *pass, const char *name);
#define OPT_RUN(function, pass) opt_run_named((function), (pass), #pass)

/* On a linked module, and on a module with one specialized kernel. Both drop the functions that no kernel calls. */
void opt_program(IrModule *module);
void opt_kernel(IrModule *module);

/* The whole pipeline on one function, whose callees have been through it. */
void opt_function(IrFunction *function);
/* The part of it that never makes a function larger. */
void opt_simplify(IrFunction *function);
/* Only the cheap passes, for use after a lowering: folding, control flow, value numbering and dead code. */
void opt_clean(IrFunction *function);

/* Inlines every call for which `wanted` says so, and those in the code that this brings in. */
bool opt_inline_where(IrFunction *function, bool (*wanted)(IrValue *call, void *state), void *state);

IrPass opt_promote_variables;
/* Only the variables that hold a pointer. */
IrPass opt_promote_pointers;
IrPass opt_forward_copies;
IrPass opt_fold;
IrPass opt_simplify_control;
IrPass opt_number_values;
IrPass opt_remove_dead_code;
IrPass opt_narrow_longs;
IrPass opt_canonicalize_loops;
IrPass opt_hoist_invariants;
IrPass opt_keep_memory_in_loops;
IrPass opt_unroll_loops;

/* Leaves vectors only in loads, stores, calls, parameters, returns and IR_ARGUMENT, reached through IR_VECTOR and
 * IR_EXTRACT. Bit casts that change the number of lanes become shifts. What is IR_WHOLE stays. */
IrPass lower_vectors;
/* Turns IR_COPY and IR_ZERO into loads and stores, in a loop when they are large. */
IrPass lower_copies;

#endif
