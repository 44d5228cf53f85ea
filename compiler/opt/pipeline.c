/* The order of the passes on one function. Every repetition is bounded, so that time stays linear in its size. */
#include "compiler/analysis/addresses.h"
#include "compiler/ir/traits.h"
#include "compiler/opt/opt.h"

enum { MAX_CLEANINGS = 8, MAX_PROMOTIONS = 6, MAX_UNROLLINGS = 6, MAX_KEEPINGS = 3 };

bool opt_run_named(IrFunction *function, IrPass *pass, const char *name) {
  Compilation *c = function->module->c;
  Arena mark = scratch_begin(c);
  bool changed = pass(function);
  scratch_end(c, mark);
  if (c->validate) ir_validate(function, name);
  return changed;
}

void opt_clean(IrFunction *function) {
  OPT_RUN(function, opt_remove_dead_code);
  bool changed = true;
  for (uint32_t round = 0; changed && round < MAX_CLEANINGS; round++) {
    bool folded = OPT_RUN(function, opt_fold);
    changed = OPT_RUN(function, opt_number_values);
    changed |= OPT_RUN(function, opt_simplify_control);
    if (folded || changed) changed |= OPT_RUN(function, opt_remove_dead_code) && !round;
  }
}

static bool keeps_to_itself(IrValue *value, uint32_t operand) {
  const IrValue *base = pointer_base(value->operands[operand]);
  bool reads = value->op == IR_LOAD || operand == 1;
  return (base->op == IR_ADDRESS && base->type.space == IR_PRIVATE) || (reads && base->type.space == IR_CONSTANT_SPACE);
}

static void summarize(IrFunction *function) {
  function->has_barrier = false;
  function->is_pure = true;
  IR_WALK(value, function) {
    function->has_barrier |=
        value->op == IR_CALL ? value->callee->has_barrier : ir_op_is(value->op, IR_SYNCHRONIZES | IR_CONVERGENT);
    if (value->op == IR_CALL)
      function->is_pure &= value->callee->is_pure;
    else if (value->op == IR_LOOP || ir_op_is(value->op, IR_SYNCHRONIZES))
      function->is_pure = false;
    else if (ir_op_is(value->op, IR_READS) || ir_op_is(value->op, IR_WRITES))
      function->is_pure &= keeps_to_itself(value, 0) && (value->op != IR_COPY || keeps_to_itself(value, 1));
  }
}

static bool leave_memory(IrFunction *function) {
  bool forwarded = OPT_RUN(function, opt_forward_copies);
  return OPT_RUN(function, opt_promote_variables) || forwarded;
}

void opt_simplify(IrFunction *function) {
  /* WGSL has few ways to address memory, so a shader needs its variables promoted even to be debugged. */
  if (function->module->optimize || !traits_of(function->module)->has_flat_addresses) {
    leave_memory(function);
    opt_clean(function);
    for (uint32_t round = 1; round < MAX_PROMOTIONS && leave_memory(function); round++) opt_clean(function);
  } else {
    /* Stores are kept inside the object that their pointer came from, and memory would hide which that is. */
    OPT_RUN(function, opt_remove_dead_code);
    for (uint32_t round = 0; round < MAX_PROMOTIONS && OPT_RUN(function, opt_promote_pointers); round++)
      OPT_RUN(function, opt_remove_dead_code);
  }
  summarize(function);
}

static bool has_loop(const IrFunction *function) {
  IR_WALK(value, function) {
    if (value->op == IR_LOOP) return true;
  }
  return false;
}

/* Returns whether anything was hoisted. */
static bool unroll_and_hoist(IrFunction *function) {
  for (uint32_t round = 0; round < MAX_UNROLLINGS && OPT_RUN(function, opt_unroll_loops); round++)
    opt_simplify(function);
  if (!OPT_RUN(function, opt_hoist_invariants)) return false;
  opt_clean(function);
  return true;
}

void opt_function(IrFunction *function) {
  opt_simplify(function);
  if (!function->module->optimize) return;
  if (OPT_RUN(function, opt_narrow_longs)) opt_clean(function);
  if (!has_loop(function)) return;
  if (OPT_RUN(function, opt_canonicalize_loops)) opt_clean(function);
  /* Hoisting takes the end of a window out of its loop. */
  if (unroll_and_hoist(function)) unroll_and_hoist(function);
  for (uint32_t round = 0; round < MAX_KEEPINGS && OPT_RUN(function, opt_keep_memory_in_loops); round++) {
    opt_simplify(function);
    if (OPT_RUN(function, opt_hoist_invariants)) opt_clean(function);
  }
}
