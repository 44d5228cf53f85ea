/* Moves the test of `do ... while (++i < limit)` to the loop's start, where counted.h looks for it. LLVM gives every
 * `for` this form.
 *
 *   loop L1 (%i = %first) {                           loop L1 (%i = %first, %left = its turns) {
 *     ...; %next = add %i, 1                            if (ult 0, %left) {} else { break L1 (%i) }
 *     if (slt %next, %n) {} else { break L1 (%next) }   ...; %next = add %i, 1
 *     continue L1 (%next) }                    =>       continue L1 (%next, add %left, -1) } */
#include "compiler/analysis/loops.h"
#include "compiler/analysis/ranges.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/shader.h"

static bool counts_at_end(const IrModule *module, const Loop *loop) {
  const LoopCounter *counter = &loop->counter;
  const LoopTest *test = counter->test;
  if (!counter->induction || !counter->tests_next || counter->may_wrap || counter->rest ||
      counter->order == COUNTER_DIFFERS || !test->is_last || !test->only_tests || !test->exit ||
      test->exit->op != IR_BREAK || test->exit->target != loop->construct)
    return false;
  /* The exit has to give values that the next turn would have too. */
  for (uint32_t i = 0; i < test->exit->operand_count; i++) {
    const IrValue *value = test->exit->operands[i];
    if (!is_loop_invariant(loop, value) && (value->op == IR_CARRIED || !loop_recurrence(loop, value))) return false;
  }
  /* An unsigned counter that starts by wrapping around could make 2^32 turns. */
  Range first = range_of_expression(module, counter->induction->first);
  return counter->is_signed || counter->stride > 1 || (counter->rises ? first.umax < UINT32_MAX : first.umin > 0);
}

static void move_test(IrFunction *function, const Loop *loop) {
  const LoopTest *test = loop->counter.test;
  IrValue *exit = test->exit, *branch = test->branch;
  for (uint32_t i = 0; i < exit->operand_count; i++)
    if (!is_loop_invariant(loop, exit->operands[i]))
      exit->operands[i] = loop_recurrence(loop, exit->operands[i])->value;
  IrBuilder b = ir_builder_before(function, loop->construct);
  IrValue *left = ir_add_carried(function, loop->construct, ir_binary_bits(&b, IR_ADD, loop_emit_trips(&b, loop), 1));
  left->name = "left";
  b = ir_builder_before(function, loop->latch);
  ir_add_operand(function, loop->latch, ir_binary_bits(&b, IR_ADD, left, UINT32_MAX));
  IrBody *body = branch->parent;
  ir_remove(branch);
  ir_insert(body, body->first, branch);
  b = ir_builder_before(function, branch);
  IrValue *zero = ir_i32(&b, 0);
  branch->operands[0] = test->leaves_if ? ir_binary(&b, IR_ULE, left, zero) : ir_binary(&b, IR_ULT, zero, left);
}

void move_end_tests(Shader *s, IrFunction *function) {
  Analyses analyses = analyses_of(function);
  const Loops *loops = require_loops(&analyses);
  bool changed = false;
  for (uint32_t i = 0; i < loops->all.count; i++) {
    if (!counts_at_end(s->module, loops->all.items[i])) continue;
    move_test(function, loops->all.items[i]);
    changed = true;
  }
  if (changed) opt_clean(function);
}
