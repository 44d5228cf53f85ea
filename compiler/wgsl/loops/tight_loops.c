/* A loop that counted.h cannot count gets Tint's 64-bit counter, which costs as much as a short body does. So such a
 * body is repeated, exits and all, and the counter is paid for once in several turns.
 *
 *   loop L1 (%x = %first) {                loop L1 (%x = %first) {
 *     if (done %x) { break L1 }      =>      if (done %x) { break L1 }; %y = step %x
 *     continue L1 (step %x) }                if (done %y) { break L1 }; ...; continue L1 (step %w) } */
#include "compiler/ir/clone.h"
#include "compiler/wgsl/loops/counted.h"
#include "compiler/wgsl/shader.h"

enum { TIGHT_INSTRUCTIONS = 28, COPIES = 4 };

static bool is_tight(const Shader *s, const Loop *loop) {
  if (loop->construct->construct->unroll == 1 || !loop->latch || loop->holds_loop) return false;
  uint32_t size = 0;
  for (const IrValue *value = ir_walk_next(loop->construct); value != loop->latch; value = ir_walk_next(value)) {
    const Intrinsic *intrinsic = intrinsic_of(s, value);
    bool is_slow =
        intrinsic ? intrinsic->kind == INTRINSIC_COMPARE_EXCHANGE : value->op == IR_CALL || value->op == IR_BARRIER;
    if (is_slow || ++size > TIGHT_INSTRUCTIONS) return false;
  }
  return size != 0;
}

static void repeat_body(IrFunction *function, const IrCloner *cloner, const IrValue *loop) {
  const IrValueList *carried = &loop->construct->carried;
  IrValue *jump = ir_body(loop, 0)->last;
  const IrValue *end = jump->previous;
  IrValue **next = SCRATCH_ARRAY(function->module->c, IrValue *, carried->count);
  for (uint32_t i = 0; i < carried->count; i++) next[i] = jump->operands[i];
  IrBuilder b = ir_builder_before(function, jump);
  for (uint32_t copy = 1; copy < COPIES; copy++) {
    for (uint32_t i = 0; i < carried->count; i++) cloner->values[carried->items[i]->id] = jump->operands[i];
    for (const IrValue *value = ir_body(loop, 0)->first; value->previous != end; value = value->next)
      ir_clone(cloner, &b, value);
    for (uint32_t i = 0; i < carried->count; i++) jump->operands[i] = ir_cloned(cloner, &b, next[i]);
  }
}

void repeat_tight_loops(Shader *s, IrFunction *function) {
  Analyses analyses = analyses_of(function);
  const Loops *loops = require_loops(&analyses);
  IrCloner cloner = {.values = SCRATCH_ARRAY(s->c, IrValue *, function->value_count)};
  for (uint32_t i = 0; i < loops->all.count; i++) {
    const Loop *loop = loops->all.items[i];
    if (is_tight(s, loop) && !find_counting(loop).test) repeat_body(function, &cloner, loop->construct);
  }
}
