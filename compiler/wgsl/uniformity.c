/* Mirrors WGSL's uniformity analysis on the code that the emitter will write. Its one surprise: after a statement
 * whose items may part, they count as together again only if nothing in it jumps further than to its end. */
#include "compiler/wgsl/control.h"

typedef struct Analysis {
  const Shader *s;
  Uniformity result;
  /* By index: the function's value may vary although its arguments do not. */
  bool *function_varies;
  /* By a construct's id: only some of the items may take a jump to it or through it. */
  bool *is_split;
  bool changed;
} Analysis;

static void mark(Analysis *a, bool *fact, bool holds) {
  a->changed |= holds && !*fact;
  *fact |= holds;
}

static bool is_source(const Analysis *a, const IrValue *value) {
  const Intrinsic *intrinsic = intrinsic_of(a->s, value);
  if (intrinsic) return intrinsic->flags & INTRINSIC_VARIES;
  return value->op == IR_CALL && a->function_varies[value->callee->index];
}

static void hand_over(Analysis *a, const IrValue *from, const IrValueList *to, bool is_divergent) {
  bool *varies = a->result.varies;
  for (uint32_t i = 0; i < from->operand_count; i++)
    mark(a, &varies[to->items[i]->id], is_divergent || varies[from->operands[i]->id]);
}

static void visit_jump(Analysis *a, const IrValue *jump, bool is_divergent) {
  if (jump->op != IR_RETURN) {
    const IrConstruct *target = jump->target->construct;
    hand_over(a, jump, jump->op == IR_BREAK ? &target->results : &target->carried, is_divergent);
  }
  if (!is_divergent || falls_through(a->result.shapes, jump)) return;
  for (const IrValue *owner = jump->parent->owner; owner; owner = owner->parent->owner) {
    mark(a, &a->is_split[owner->id], true);
    if (owner == jump->target) break;
  }
}

static void visit(Analysis *a, const IrBody *body, bool is_divergent) {
  bool *varies = a->result.varies;
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_JUMP)) {
      visit_jump(a, value, is_divergent);
    } else if (ir_op_is(value->op, IR_CONSTRUCT)) {
      const Shape *shape = &a->result.shapes[value->id];
      bool parts = shape->flat_root || (value->op == IR_IF && varies[value->operands[0]->id]) ||
                   (value->op == IR_LOOP && a->is_split[value->id]);
      if (value->op == IR_LOOP) hand_over(a, value, &value->construct->carried, is_divergent);
      for (uint32_t i = 0; i < ir_body_count(value); i++) visit(a, ir_body(value, i), is_divergent || parts);
      is_divergent |= shape->escapes && (parts || a->is_split[value->id]);
    } else {
      bool any = is_source(a, value);
      for (uint32_t i = 0; i < value->operand_count; i++) any |= varies[value->operands[i]->id];
      mark(a, &varies[value->id], any);
      bool is_barrier = value->op == IR_BARRIER || (value->op == IR_CALL && value->callee->has_barrier);
      if (is_barrier && is_divergent) a->result.accepts_barriers = false;
    }
  }
}

Uniformity analyze_uniformity(const Shader *s) {
  Compilation *c = s->c;
  Analysis a = {.s = s, .result = {.shapes = plan_control(s->entry), .accepts_barriers = true}};
  a.result.varies = SCRATCH_ARRAY(c, bool, s->entry->value_count);
  a.is_split = SCRATCH_ARRAY(c, bool, s->entry->value_count);
  a.function_varies = SCRATCH_ARRAY(c, bool, s->module->functions.count);
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) IR_WALK(value, functions[i]) {
      a.function_varies[functions[i]->index] |= is_source(&a, value);
    }
  do {
    a.changed = false;
    visit(&a, &s->entry->body, false);
  } while (a.changed);
  return a.result;
}
