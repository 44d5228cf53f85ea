/* Mirrors WGSL's uniformity analysis on the code that the emitter will write. Its one surprise: after a statement
 * whose items may part, they count as together again only if nothing in it jumps further than to its end. */
#include "compiler/wgsl/barriers/barriers.h"
#include "compiler/wgsl/emit/control.h"

typedef struct Analysis {
  const Plan *plans;
  /* By id. */
  bool *varies;
  /* By a construct's id: only some of the items may take a jump to it or through it. */
  bool *is_split;
  bool changed, accepts;
} Analysis;

static void mark(Analysis *a, bool *fact, bool holds) {
  a->changed |= holds && !*fact;
  *fact |= holds;
}

static void hand_over(Analysis *a, const IrValue *from, const IrValueList *to, bool is_divergent) {
  bool *varies = a->varies;
  for (uint32_t i = 0; i < from->operand_count; i++)
    mark(a, &varies[to->items[i]->id], is_divergent || varies[from->operands[i]->id]);
}

static void visit_jump(Analysis *a, const IrValue *jump, bool is_divergent) {
  if (jump->op != IR_RETURN) {
    const IrConstruct *target = jump->target->construct;
    hand_over(a, jump, jump->op == IR_BREAK ? &target->results : &target->carried, is_divergent);
  }
  if (!is_divergent || falls_through(a->plans, jump)) return;
  for (const IrValue *owner = jump->parent->owner; owner; owner = owner->parent->owner) {
    mark(a, &a->is_split[owner->id], true);
    if (owner == jump->target) break;
  }
}

static void visit(Analysis *a, const IrBody *body, bool is_divergent) {
  bool *varies = a->varies;
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_JUMP)) {
      visit_jump(a, value, is_divergent);
    } else if (ir_op_is(value->op, IR_CONSTRUCT)) {
      const Plan *plan = &a->plans[value->id];
      bool parts = value->op == IR_IF ? varies[value->operands[0]->id] : value->op == IR_LOOP && a->is_split[value->id];
      /* One branch that parts the items makes the state of a whole state machine differ. */
      if (plan->flat_root) {
        mark(a, &a->is_split[plan->flat_root->id], parts);
        parts = a->is_split[plan->flat_root->id];
      }
      if (value->op == IR_LOOP) hand_over(a, value, &value->construct->carried, is_divergent);
      for (uint32_t i = 0; i < ir_body_count(value); i++) visit(a, ir_body(value, i), is_divergent || parts);
      is_divergent |= plan->escapes && (parts || a->is_split[value->id]);
    } else {
      bool any = false;
      for (uint32_t i = 0; i < value->operand_count; i++) any |= varies[value->operands[i]->id];
      mark(a, &varies[value->id], any);
      bool is_barrier = value->op == IR_BARRIER || (value->op == IR_CALL && value->callee->has_barrier);
      if (is_barrier && is_divergent) a->accepts = false;
    }
  }
}

bool *find_varying_calls(const Shader *s) {
  bool *varies = SCRATCH_ARRAY(s->c, bool, s->entry->value_count);
  bool *function_varies = SCRATCH_ARRAY(s->c, bool, s->module->functions.count);
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) {
    IR_WALK(value, functions[i]) {
      if (value->op != IR_CALL) continue;
      const Intrinsic *intrinsic = intrinsic_of(s, value);
      bool is_varying = intrinsic ? intrinsic->info->flags & INTRINSIC_VARIES : function_varies[value->callee->index];
      function_varies[functions[i]->index] |= is_varying;
      if (functions[i] == s->entry) varies[value->id] = is_varying;
    }
  }
  return varies;
}

bool accepts_barriers(const Shader *s) {
  Arena mark = scratch_begin(s->c);
  Analysis a = {.plans = plan_control(s->entry), .accepts = true};
  a.varies = find_varying_calls(s);
  a.is_split = SCRATCH_ARRAY(s->c, bool, s->entry->value_count);
  do {
    a.changed = false;
    visit(&a, &s->entry->body, false);
  } while (a.changed && a.accepts);
  scratch_end(s->c, mark);
  return a.accepts;
}
