/* Drivers unroll only loops whose counts they know, and so leave a short body waiting for each load in turn. Here most
 * turns of such a loop are done several at once, ahead of it. That also shows which part of a word each byte is.
 *
 *   loop L1 (%i = 0) {                      %done = loop L2 (%i = 0, %left = its turns / 4) {
 *     if (slt %i, %n) {} else { break L1 }    if (ult 0, %left) {} else { break L2 (%i) }
 *     work(%i)                         =>     work(%i); ...; work(%i + 3); continue L2 (%i + 4, %left - 1) }
 *     continue L1 (add %i, 1) }             loop L1 (%i = %done) { as before } */
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/clone.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/shader.h"

enum { WORD_COPIES = 8, LOOP_BUDGET = 400, SHADER_BUDGET = 1200 };

/* Below 2 where the loop is to stay. */
static uint32_t choose_copies(const Shader *s, const Loop *loop, uint32_t *budget) {
  const LoopCounter *counter = &loop->counter;
  if (!counter->induction || !counter->stride || counter->rest || !counter->test->only_tests || !loop->latch ||
      !is_word(counter->limit->type) || loop->exits.count != 1 || loop->holds_loop ||
      loop->construct->construct->unroll == 1)
    return 0;
  uint32_t cost = 0,
           copies = ir_is_constant(counter->limit) && ir_is_constant(counter->induction->first) ? 0 : WORD_COPIES;
  for (const IrValue *value = ir_walk_next(loop->construct); value != loop->latch; value = ir_walk_next(value)) {
    if (ir_op_is(value->op, IR_CONVERGENT)) return 0;
    cost += cost_to_compile(s->module, value);
    bool is_narrow = value->op == IR_LOAD && ir_size(value->type) < 4;
    if (is_narrow && copies < WIDEST_ELEMENT / ir_size(value->type)) copies = WIDEST_ELEMENT / ir_size(value->type);
  }
  while (copies * cost > LOOP_BUDGET || copies * cost > *budget) copies /= 2;
  *budget -= copies * cost;
  return copies;
}

static void run_ahead(IrFunction *function, const IrCloner *cloner, const Loop *loop, uint32_t copies) {
  IrValue *rest = loop->construct;
  uint32_t count = rest->operand_count;
  IrBuilder b = ir_builder_before(function, rest);
  IrValue *turns = ir_binary_bits(&b, IR_UDIV, loop_emit_trips(&b, loop), copies), *ahead = ir_begin_loop(&b);
  IrValue **values = SCRATCH_ARRAY(function->module->c, IrValue *, count + 1);
  for (uint32_t i = 0; i <= count; i++)
    values[i] = ir_add_carried(function, ahead, i < count ? rest->operands[i] : turns);
  IrValue *test = ir_begin_if(&b, ir_binary(&b, IR_ULT, ir_i32(&b, 0), values[count]));
  ir_begin_else(&b, test);
  ir_break(&b, ahead, count, values);
  ir_end(&b, test);
  while (copies--) {
    for (uint32_t i = 0; i < count; i++) cloner->values[rest->construct->carried.items[i]->id] = values[i];
    for (const IrValue *value = ir_body(rest, 0)->first; value->next; value = value->next)
      if (value != loop->counter.test->branch) ir_clone(cloner, &b, value);
    for (uint32_t i = 0; i < count; i++) values[i] = ir_cloned(cloner, &b, loop->latch->operands[i]);
  }
  values[count] = ir_binary_bits(&b, IR_ADD, values[count], UINT32_MAX);
  ir_continue(&b, ahead, count + 1, values);
  ir_end(&b, ahead);
  for (uint32_t i = 0; i < count; i++) rest->operands[i] = ir_add_result(function, ahead, values[i]->type);
}

void unroll_counted_loops(Shader *s) {
  if (s->launch->scale < WGSL_MEDIUM || s->launch->kernel->uses_sub_groups) return;
  Analyses analyses = analyses_of(s->entry);
  const Loops *loops = require_loops(&analyses);
  IrCloner cloner = {.values = SCRATCH_ARRAY(s->c, IrValue *, s->entry->value_count)};
  uint32_t budget = SHADER_BUDGET;
  for (uint32_t i = 0; i < loops->all.count; i++) {
    uint32_t copies = choose_copies(s, loops->all.items[i], &budget);
    if (copies > 1) run_ahead(s->entry, &cloner, loops->all.items[i], copies);
  }
  if (budget < SHADER_BUDGET) opt_clean(s->entry);
}
