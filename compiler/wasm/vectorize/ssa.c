#include "compiler/wasm/vectorize/ssa.h"

static Compilation *compilation(const Ssa *ssa) { return ssa->b->function->module->c; }

SsaVariable ssa_declare(Ssa *ssa, IrValue *value) {
  SCRATCH_PUSH(compilation(ssa), ssa->variables, (SsaSlot){.value = value});
  return ssa->variables.count - 1;
}

void ssa_set(Ssa *ssa, SsaVariable variable, IrValue *value) {
  SCRATCH_PUSH(compilation(ssa), ssa->undo, (SsaAssignment){variable, ssa_get(ssa, variable)});
  ssa->variables.items[variable].value = value;
}

static void roll_back(Ssa *ssa, const SsaScope *scope) {
  while (ssa->undo.count > scope->undo_count) {
    SsaAssignment old = ssa->undo.items[--ssa->undo.count];
    if (old.variable < scope->variable_count) ssa->variables.items[old.variable].value = old.value;
  }
}

SsaScope ssa_open(Ssa *ssa, IrValue *construct) {
  uint32_t count = ssa->variables.count;
  return (SsaScope){construct, count, ssa->undo.count, .first_carried = count};
}

void ssa_carry(Ssa *ssa, SsaScope *loop, SsaVariable first) {
  loop->first_carried = first;
  loop->is_changed_by_loop = SCRATCH_ARRAY(compilation(ssa), bool, loop->variable_count - first);
  for (SsaVariable i = first; i < loop->variable_count; i++)
    ssa_set(ssa, i, ir_add_carried(ssa->b->function, loop->construct, ssa_get(ssa, i)));
}

static void fall_through(Ssa *ssa, SsaScope *scope) {
  if (!ir_after_jump(ssa->b)) ssa_break(ssa, scope, 0, NULL);
  roll_back(ssa, scope);
}

void ssa_begin_else(Ssa *ssa, SsaScope *branch) {
  fall_through(ssa, branch);
  ir_begin_else(ssa->b, branch->construct);
}

void ssa_break(Ssa *ssa, SsaScope *scope, uint32_t count, IrValue *const *operands) {
  SsaEdge edge = {.jump = ir_break(ssa->b, scope->construct, count, operands)};
  ssa->visits++;
  for (uint32_t i = scope->undo_count; i < ssa->undo.count; i++) {
    SsaVariable variable = ssa->undo.items[i].variable;
    SsaSlot *slot = &ssa->variables.items[variable];
    if (variable >= scope->variable_count || slot->visit == ssa->visits) continue;
    slot->visit = ssa->visits;
    SCRATCH_PUSH(compilation(ssa), edge.changes, (SsaAssignment){variable, slot->value});
  }
  SCRATCH_PUSH(compilation(ssa), scope->breaks, edge);
}

void ssa_continue(Ssa *ssa, SsaScope *loop, uint32_t count, IrValue *const *operands) {
  IrValue *jump = ir_continue(ssa->b, loop->construct, count, operands);
  for (SsaVariable i = loop->first_carried; i < loop->variable_count; i++) {
    IrValue *carried = loop->construct->construct->carried.items[jump->operand_count];
    loop->is_changed_by_loop[i - loop->first_carried] |= ir_resolve(ssa_get(ssa, i)) != carried;
    ir_add_operand(ssa->b->function, jump, ssa_get(ssa, i));
  }
}

static void drop_unchanged_carried(const SsaScope *loop) {
  const IrValueList *carried = &loop->construct->construct->carried;
  uint32_t count = loop->variable_count - loop->first_carried;
  for (uint32_t i = 0, at = carried->count - count; i < count; i++, at++)
    if (!loop->is_changed_by_loop[i]) ir_replace(carried->items[at], ir_resolve(loop->construct->operands[at]));
}

/* Gives each variable that some break changes, with its value from before the construct. */
static SsaAssignments changed_variables(Ssa *ssa, const SsaScope *scope) {
  SsaAssignments changed = {0};
  ssa->visits++;
  for (uint32_t i = 0; i < scope->breaks.count; i++) {
    const SsaAssignments *changes = &scope->breaks.items[i].changes;
    for (uint32_t k = 0; k < changes->count; k++) {
      SsaSlot *slot = &ssa->variables.items[changes->items[k].variable];
      if (slot->visit == ssa->visits || ir_resolve(changes->items[k].value) == ir_resolve(slot->value)) continue;
      *slot = (SsaSlot){slot->value, ssa->visits, changed.count};
      SCRATCH_PUSH(compilation(ssa), changed, (SsaAssignment){changes->items[k].variable, slot->value});
    }
  }
  return changed;
}

void ssa_close(Ssa *ssa, SsaScope *scope) {
  IrFunction *function = ssa->b->function;
  fall_through(ssa, scope);
  if (scope->construct->op == IR_IF && !ir_body(scope->construct, 1)->first) {
    ir_begin_else(ssa->b, scope->construct);
    ssa_break(ssa, scope, 0, NULL);
  }
  ir_end(ssa->b, scope->construct);
  drop_unchanged_carried(scope);
  if (!scope->breaks.count) return;

  const IrValue *first_break = scope->breaks.items[0].jump;
  uint32_t own_count = first_break->operand_count;
  for (uint32_t i = 0; i < own_count; i++) ir_add_result(function, scope->construct, first_break->operands[i]->type);
  SsaAssignments changed = changed_variables(ssa, scope);
  for (uint32_t i = 0; i < scope->breaks.count; i++) {
    const SsaEdge *edge = &scope->breaks.items[i];
    for (uint32_t k = 0; k < changed.count; k++) ir_add_operand(function, edge->jump, changed.items[k].value);
    for (uint32_t k = 0; k < edge->changes.count; k++) {
      const SsaSlot *slot = &ssa->variables.items[edge->changes.items[k].variable];
      if (slot->visit == ssa->visits) edge->jump->operands[own_count + slot->place] = edge->changes.items[k].value;
    }
  }
  for (uint32_t k = 0; k < changed.count; k++)
    ssa_set(ssa, changed.items[k].variable, ir_add_result(function, scope->construct, changed.items[k].value->type));
}
