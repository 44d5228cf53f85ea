#include "compiler/wgsl/emit/control.h"

/* WGSL allows 127 levels, and an implementation may count a statement and its block as one each. */
enum { MAX_HEIGHT = 100, FLATTEN_FROM_DEPTH = 84, STATEMENT_LEVELS = 2, SWITCH_LEVELS = 3 };

static bool goes_to_same_place(const IrValue *a, const IrValue *b) {
  return a->op == b->op && a->target == b->target && !a->operand_count;
}

bool falls_through(const Plan *plans, const IrValue *jump) {
  if (jump->op == IR_RETURN && jump->operand_count) return false;
  for (const IrValue *owner = jump->parent->owner;; owner = owner->parent->owner) {
    if (!owner) return jump->op == IR_RETURN;
    if (owner->op == IR_LOOP) return jump->op == IR_CONTINUE && jump->target == owner;
    if (jump->op == IR_BREAK && jump->target == owner) return true;
    if (plans[owner->id].has_breaks && !goes_to_same_place(owner->next, jump)) return false;
  }
}

static IrValue *enclosing(const Plan *plans, const IrValue *place) {
  IrValue *owner = place->parent->owner;
  return owner && plans[owner->id].flat_root ? plans[owner->id].flat_root : owner;
}

IrValue *innermost_breakable(const Plan *plans, const IrValue *place) {
  IrValue *owner = enclosing(plans, place);
  while (owner && !plans[owner->id].is_breakable) owner = enclosing(plans, owner);
  return owner;
}

bool is_direct(const Plan *plans, const IrValue *place, const IrValue *jump) {
  const IrValue *owner = innermost_breakable(plans, place);
  /* `continue` passes through a switch. */
  while (jump->op == IR_CONTINUE && owner->op != IR_LOOP && !plans[owner->id].flat_root)
    owner = innermost_breakable(plans, owner);
  return owner == jump->target;
}

static uint32_t own_levels(const Plan *plans, const IrValue *construct) {
  if (construct->op == IR_LOOP) return STATEMENT_LEVELS;
  return (construct->op == IR_IF ? STATEMENT_LEVELS : 0) + (plans[construct->id].is_breakable ? SWITCH_LEVELS : 0);
}

static uint32_t measure(Plan *plans, const IrBody *body) {
  uint32_t height = 0;
  IR_EACH(value, body) {
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    Plan *plan = &plans[value->id];
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      uint32_t inner = measure(plans, ir_body(value, i));
      if (inner > plan->height) plan->height = inner;
    }
    plan->height += own_levels(plans, value);
    if (plan->height > height) height = plan->height;
  }
  return height;
}

static void flatten(Plan *plans, const IrBody *body, uint32_t depth, IrValue *root) {
  IR_EACH(value, body) {
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    Plan *plan = &plans[value->id];
    bool starts = !root && depth >= FLATTEN_FROM_DEPTH && depth + plan->height > MAX_HEIGHT;
    plan->flat_root = starts ? value : root;
    plan->is_breakable |= starts;
    for (uint32_t i = 0; i < ir_body_count(value); i++)
      flatten(plans, ir_body(value, i), depth + own_levels(plans, value), plan->flat_root);
  }
}

static void add_passing(Compilation *c, Plan *plan, IrValue *jump) {
  for (uint32_t i = 0; i < plan->passing.count; i++)
    if (plan->passing.items[i]->op == jump->op && plan->passing.items[i]->target == jump->target) return;
  SCRATCH_PUSH(c, plan->passing, jump);
}

static void route(Compilation *c, Plan *plans, IrValue *jump) {
  if (jump->target && plans[jump->target->id].flat_root) return;
  for (IrValue *owner = enclosing(plans, jump); owner != jump->target; owner = enclosing(plans, owner))
    plans[owner->id].escapes = true;
  for (const IrValue *place = jump; jump->target && !is_direct(plans, place, jump);) {
    place = innermost_breakable(plans, place);
    add_passing(c, &plans[place->id], jump);
    plans[jump->target->id].has_flag[jump->op == IR_CONTINUE] = true;
  }
}

Plan *plan_control(IrFunction *function) {
  Compilation *c = function->module->c;
  ir_renumber(function);
  Plan *plans = SCRATCH_ARRAY(c, Plan, function->value_count);
  IR_WALK(value, function) {
    if (value->op == IR_BREAK) plans[value->target->id].has_breaks = true;
    if (value->op == IR_LOOP) plans[value->id].is_breakable = true;
  }
  IR_WALK(value, function) {
    if (value->op == IR_BREAK && !falls_through(plans, value)) plans[value->target->id].is_breakable = true;
  }
  measure(plans, &function->body);
  flatten(plans, &function->body, 0, NULL);
  IR_WALK(value, function) {
    if (ir_op_is(value->op, IR_JUMP) && !falls_through(plans, value)) route(c, plans, value);
  }
  return plans;
}
