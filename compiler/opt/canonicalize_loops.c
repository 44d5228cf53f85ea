/* Gives each loop a latch: one `continue`, which ends its body. Several are funnelled through a block, and one that
 * sits in an `if` changes places with what follows the `if`:
 *
 *   loop L1 {                                     loop L1 {
 *     if L2 %c { a; continue L1 }                   if L2 %c { break L2 }
 *     else { break L2 }                    =>       else { b; break L1 }
 *     b; break L1                                   a; continue L1
 *   }                                             } */
#include "compiler/analysis/loops.h"
#include "compiler/opt/opt.h"

static void funnel_continues(IrFunction *function, const Loop *loop) {
  IrValue *first = ir_ancestor_in(loop->continues.items[0], ir_body(loop->construct, 0));
  IrBuilder b = ir_builder_before(function, first);
  IrValue *block = ir_begin_block(&b);
  ir_move_rest(first, b.body, NULL);
  ir_end(&b, block);
  IrValue *latch = ir_continue(&b, loop->construct, 0, NULL);
  b = ir_builder_before(function, latch);
  for (uint32_t i = 0; i < loop->construct->operand_count; i++) {
    const Recurrence *recurrence = &loop->recurrences[i];
    IrValue *result = ir_add_result(function, block, recurrence->value->type);
    const IrValue *next = recurrence->next;
    /* An induction variable is to stay one. */
    if (recurrence->step) result = ir_emit_immediate(&b, next->op, next->type, next->immediate, 2, next->operands);
    ir_add_operand(function, latch, result);
  }
  for (uint32_t i = 0; i < loop->continues.count; i++) {
    loop->continues.items[i]->op = IR_BREAK;
    loop->continues.items[i]->target = block;
  }
}

static bool is_only_break(const IrValue *jump, const IrValue *branch) {
  for (const IrValue *value = branch; value != branch->next; value = ir_walk_next(value))
    if ((value->op == IR_BREAK && value->target == branch) != (value == jump)) return false;
  return true;
}

/* Brings the only `continue` one level up. */
static bool lift_continue(IrFunction *function, const Loop *loop) {
  IrValue *jump = loop->continues.items[0], *branch = ir_ancestor_in(jump, ir_body(loop->construct, 0));
  if (branch->op != IR_IF) return false;
  uint32_t arm = !ir_ancestor_in(jump, ir_body(branch, 0));
  IrBody *going_on = ir_body(branch, arm), *leaving = ir_body(branch, !arm);
  IrValue *end = leaving->last;
  if (!is_only_break(end, branch)) return false;
  IrValueList *results = &branch->construct->results;
  for (uint32_t i = 0; i < results->count; i++) ir_replace(results->items[i], end->operands[i]);
  results->count = 0;
  ir_remove(end);
  ir_move_rest(branch->next, leaving, NULL);
  ir_move_rest(going_on->first, branch->parent, NULL);
  IrBuilder b = {function, going_on, NULL, branch->position};
  ir_break(&b, branch, 0, NULL);
  return true;
}

bool opt_canonicalize_loops(IrFunction *function) {
  enum { MAX_LIFTS = 8 };
  Analyses analyses = analyses_of(function);
  const Loops *loops = require_loops(&analyses);
  bool changed = false;
  /* Outer loops first: their jumps are still in program order, and an inner loop moves as a whole. */
  for (uint32_t i = 0; i < loops->all.count; i++) {
    const Loop *loop = loops->all.items[i];
    if (loop->continues.count > 1) funnel_continues(function, loop);
    changed |= loop->continues.count > 1;
    for (uint32_t lifts = 0; loop->continues.count == 1 && lifts < MAX_LIFTS && lift_continue(function, loop); lifts++)
      changed = true;
  }
  if (changed) ir_resolve_all(function);
  return changed;
}
