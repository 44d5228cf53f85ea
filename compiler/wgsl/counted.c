/* Finds the loops that can be written as `for (var i = first; i < limit; i++)`. Those read best, and they run fastest:
 * to any loop that it cannot prove finite, Tint adds a 64-bit counter of its own. */
#include "compiler/wgsl/emit.h"

static bool is_invariant(const IrValue *value, const IrValue *loop) { return !ir_is_inside(value, loop); }

static bool is_carried_by(const IrValue *value, const IrValue *loop) {
  return value->op == IR_CARRIED && value->target == loop;
}

static bool always_steps(const IrValue *construct, const IrValue *counter) {
  for (uint32_t i = 0; i < ir_body_count(construct); i++) {
    IR_EACH(value, ir_body(construct, i)) {
      if (!always_steps(value, counter)) return false;
      if (value->op != IR_CONTINUE || value->target != counter->target) continue;
      const IrValue *next = value->operands[counter->immediate];
      if (next->op != IR_ADD || next->operands[0] != counter || !ir_is_bits(next->operands[1], 1)) return false;
    }
  }
  return true;
}

/* The `for` leaves by itself, so each result has to be in its variable already: it is known before the loop, or it
 * can share the variable of a carried value. */
static bool has_results_in_place(const IrValue *exit, const IrValue *counter) {
  for (uint32_t i = 0; i < exit->operand_count; i++) {
    const IrValue *value = exit->operands[i];
    if (value == counter || is_invariant(value, exit->target)) continue;
    if (!is_carried_by(value, exit->target)) return false;
    for (uint32_t k = 0; k < i; k++)
      if (exit->operands[k] == value) return false;
  }
  return true;
}

static bool counts(const IrValue *loop, IrValue *test, IrValue *comparison, IrValue *rest, Counting *counting) {
  bool stays_if_true = comparison->op == IR_ULT || comparison->op == IR_SLT;
  if (!stays_if_true && comparison->op != IR_ULE && comparison->op != IR_SLE) return false;
  if (rest && test->operands[0]->op != (stays_if_true ? IR_AND : IR_OR)) return false;
  *counting = (Counting){.test = test,
                         .exit = ir_body(test, stays_if_true)->first,
                         .rest = rest,
                         .counter = comparison->operands[!stays_if_true],
                         .limit = comparison->operands[stays_if_true],
                         .is_signed = comparison->op == IR_SLT || comparison->op == IR_SLE};
  return counting->exit->op == IR_BREAK && counting->exit->target == loop && is_carried_by(counting->counter, loop) &&
         is_invariant(counting->limit, loop) && always_steps(loop, counting->counter) &&
         has_results_in_place(counting->exit, counting->counter);
}

bool find_counting(const IrValue *loop, Counting *counting) {
  IrValue *test = ir_body(loop, 0)->first;
  while (ir_op_is(test->op, IR_PURE)) test = test->next;
  if (test->op != IR_IF) return false;
  IrValue *condition = test->operands[0], **parts = condition->operands;
  if (condition->op != IR_AND && condition->op != IR_OR) return counts(loop, test, condition, NULL, counting);
  return counts(loop, test, parts[0], parts[1], counting) || counts(loop, test, parts[1], parts[0], counting);
}
