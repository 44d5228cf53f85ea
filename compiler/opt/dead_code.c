/* Removes what no effect depends on: instructions, constructs, their results and carried values, and variables.
 * Loops always stay, since one that never ends is an effect too. */
#include "compiler/opt/opt.h"

typedef struct Marker {
  Compilation *c;
  bool *live;
  /* By id: a construct's first jump, and a jump's next one to the same target. */
  IrValue **jumps;
  IrValueList work;
} Marker;

static void mark(Marker *m, IrValue *value) {
  if (m->live[value->id]) return;
  m->live[value->id] = true;
  if (!ir_op_is(value->op, IR_LEAF)) SCRATCH_PUSH(m->c, m->work, value);
}

static bool has_effect(const IrValue *value) {
  if (value->op == IR_CALL) return !value->callee->is_pure;
  return ir_op_is(value->op, IR_WRITES) || value->op == IR_LOOP || ir_op_is(value->op, IR_EXITS) ||
         (value->flags & IR_VOLATILE);
}

static void mark_needs(Marker *m, IrValue *value) {
  if (value->op == IR_RESULT || value->op == IR_CARRIED) {
    IrOp giver = value->op == IR_RESULT ? IR_BREAK : IR_CONTINUE;
    mark(m, value->target);
    if (value->op == IR_CARRIED) mark(m, value->target->operands[value->immediate]);
    for (IrValue *jump = m->jumps[value->target->id]; jump; jump = m->jumps[jump->id])
      if (jump->op == giver) mark(m, jump->operands[value->immediate]);
    return;
  }
  if (value->parent->owner) mark(m, value->parent->owner);
  if (ir_op_is(value->op, IR_CONSTRUCT))
    for (IrValue *jump = m->jumps[value->id]; jump; jump = m->jumps[jump->id]) mark(m, jump);
  if (value->op == IR_LOOP || value->op == IR_BREAK || value->op == IR_CONTINUE) return;
  for (uint32_t i = 0; i < value->operand_count; i++) mark(m, value->operands[i]);
}

static void keep_live_operands(IrValue *giver, const IrValueList *takers, const bool *live) {
  giver->operand_count = 0;
  for (uint32_t i = 0; i < takers->count; i++)
    if (live[takers->items[i]->id]) giver->operands[giver->operand_count++] = giver->operands[i];
}

static bool keep_live_values(IrValueList *list, const bool *live) {
  uint32_t count = list->count;
  list->count = 0;
  for (uint32_t i = 0; i < count; i++) {
    IrValue *value = list->items[i];
    if (!live[value->id]) continue;
    value->immediate = list->count;
    list->items[list->count++] = value;
  }
  return list->count != count;
}

static bool sweep(IrBody *body, const bool *live) {
  bool changed = false;
  IR_EACH(value, body) {
    if (!live[value->id]) {
      ir_remove(value);
      changed = true;
    } else if (value->op == IR_BREAK || value->op == IR_CONTINUE) {
      const IrConstruct *target = value->target->construct;
      keep_live_operands(value, value->op == IR_BREAK ? &target->results : &target->carried, live);
    } else if (ir_op_is(value->op, IR_CONSTRUCT)) {
      if (value->op == IR_LOOP) keep_live_operands(value, &value->construct->carried, live);
      for (uint32_t i = 0; i < ir_body_count(value); i++) changed |= sweep(ir_body(value, i), live);
      changed |= keep_live_values(&value->construct->carried, live);
      changed |= keep_live_values(&value->construct->results, live);
    }
  }
  return changed;
}

static void drop_unused_variables(IrFunction *function) {
  IrVariableList *variables = &function->variables;
  uint32_t count = variables->count;
  bool *used = SCRATCH_ARRAY(function->module->c, bool, count);
  for (uint32_t i = 0; i < function->leaves.count; i++) {
    const IrValue *leaf = function->leaves.items[i];
    if (leaf->op == IR_ADDRESS && leaf->variable->space == IR_PRIVATE) used[leaf->variable->index] = true;
  }
  variables->count = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (!used[i]) continue;
    variables->items[i]->index = variables->count;
    variables->items[variables->count++] = variables->items[i];
  }
}

bool opt_remove_dead_code(IrFunction *function) {
  Compilation *c = function->module->c;
  Marker m = {
      c, SCRATCH_ARRAY(c, bool, function->value_count), SCRATCH_ARRAY(c, IrValue *, function->value_count), {0}};
  IR_WALK(value, function) {
    ir_resolve_operands(value);
    if (has_effect(value)) mark(&m, value);
    if (value->op != IR_BREAK && value->op != IR_CONTINUE) continue;
    m.jumps[value->id] = m.jumps[value->target->id];
    m.jumps[value->target->id] = value;
  }
  while (m.work.count) mark_needs(&m, m.work.items[--m.work.count]);
  bool changed = sweep(&function->body, m.live);
  ir_renumber(function);
  drop_unused_variables(function);
  return changed;
}
