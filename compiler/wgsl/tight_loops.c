/* A loop that counted.c cannot count gets Tint's 64-bit counter, which costs as much as a short body does. So such a
 * body is repeated, exits and all, and the counter is paid for once in several turns. */
#include "compiler/ir/clone.h"
#include "compiler/wgsl/emit.h"

enum { TIGHT_INSTRUCTIONS = 28, COPIES = 4 };

static bool is_tight(const Shader *s, const IrValue *loop) {
  const IrValue *last = ir_body(loop, 0)->last;
  if (loop->construct->unroll == 1 || last->op != IR_CONTINUE || last->target != loop) return false;
  uint32_t size = 0;
  for (const IrValue *value = ir_walk_next(loop); value != last; value = ir_walk_next(value)) {
    const Intrinsic *intrinsic = intrinsic_of(s, value);
    bool is_slow = intrinsic ? intrinsic->flags & INTRINSIC_UNTYPED
                             : value->op == IR_CALL || value->op == IR_LOOP || value->op == IR_BARRIER;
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

void repeat_tight_loops(Shader *s) {
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) {
    Arena mark = scratch_begin(s->c);
    ir_renumber(functions[i]);
    IrCloner cloner = {.values = SCRATCH_ARRAY(s->c, IrValue *, functions[i]->value_count)};
    Counting counting;
    IR_WALK(value, functions[i]) {
      if (value->op == IR_LOOP && is_tight(s, value) && !find_counting(value, &counting))
        repeat_body(functions[i], &cloner, value);
    }
    scratch_end(s->c, mark);
  }
}
