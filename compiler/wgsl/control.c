#include "compiler/wgsl/control.h"

/* WGSL allows 127 levels, and an implementation may count a statement and its block as one each. */
enum { MAX_HEIGHT = 100, FLATTEN_FROM_DEPTH = 84, STATEMENT_LEVELS = 2, SWITCH_LEVELS = 3 };

static bool goes_to_same_place(const IrValue *a, const IrValue *b) {
  return a->op == b->op && a->target == b->target && !a->operand_count;
}

bool falls_through(const Shape *shapes, const IrValue *jump) {
  if (jump->op == IR_RETURN && jump->operand_count) return false;
  for (const IrValue *owner = jump->parent->owner;; owner = owner->parent->owner) {
    if (!owner) return jump->op == IR_RETURN;
    if (owner->op == IR_LOOP) return jump->op == IR_CONTINUE && jump->target == owner;
    if (jump->op == IR_BREAK && jump->target == owner) return true;
    if (shapes[owner->id].has_breaks && !goes_to_same_place(owner->next, jump)) return false;
  }
}

static IrValue *enclosing(const Shape *shapes, const IrValue *place) {
  IrValue *owner = place->parent->owner;
  return owner && shapes[owner->id].flat_root ? shapes[owner->id].flat_root : owner;
}

IrValue *innermost_breakable(const Shape *shapes, const IrValue *place) {
  IrValue *owner = enclosing(shapes, place);
  while (owner && !shapes[owner->id].is_breakable) owner = enclosing(shapes, owner);
  return owner;
}

bool is_direct(const Shape *shapes, const IrValue *place, const IrValue *jump) {
  const IrValue *owner = innermost_breakable(shapes, place);
  /* `continue` passes through a switch. */
  while (jump->op == IR_CONTINUE && owner->op != IR_LOOP && !shapes[owner->id].flat_root)
    owner = innermost_breakable(shapes, owner);
  return owner == jump->target;
}

static uint32_t own_levels(const Shape *shapes, const IrValue *construct) {
  if (construct->op == IR_LOOP) return STATEMENT_LEVELS;
  return (construct->op == IR_IF ? STATEMENT_LEVELS : 0) + (shapes[construct->id].is_breakable ? SWITCH_LEVELS : 0);
}

static uint32_t measure(Shape *shapes, const IrBody *body) {
  uint32_t height = 0;
  IR_EACH(value, body) {
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    Shape *shape = &shapes[value->id];
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      uint32_t inner = measure(shapes, ir_body(value, i));
      if (inner > shape->height) shape->height = inner;
    }
    shape->height += own_levels(shapes, value);
    if (shape->height > height) height = shape->height;
  }
  return height;
}

static void flatten(Shape *shapes, const IrBody *body, uint32_t depth, IrValue *root) {
  IR_EACH(value, body) {
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    Shape *shape = &shapes[value->id];
    bool starts = !root && depth >= FLATTEN_FROM_DEPTH && depth + shape->height > MAX_HEIGHT;
    shape->flat_root = starts ? value : root;
    shape->is_breakable |= starts;
    for (uint32_t i = 0; i < ir_body_count(value); i++)
      flatten(shapes, ir_body(value, i), depth + own_levels(shapes, value), shape->flat_root);
  }
}

static void add_passing(Compilation *c, Shape *shape, IrValue *jump) {
  for (uint32_t i = 0; i < shape->passing.count; i++)
    if (shape->passing.items[i]->op == jump->op && shape->passing.items[i]->target == jump->target) return;
  SCRATCH_PUSH(c, shape->passing, jump);
}

static void route(Compilation *c, Shape *shapes, IrValue *jump) {
  if (jump->target && shapes[jump->target->id].flat_root) return;
  for (IrValue *owner = enclosing(shapes, jump); owner != jump->target; owner = enclosing(shapes, owner))
    shapes[owner->id].escapes = true;
  for (const IrValue *place = jump; jump->target && !is_direct(shapes, place, jump);) {
    place = innermost_breakable(shapes, place);
    add_passing(c, &shapes[place->id], jump);
    shapes[jump->target->id].has_flag[jump->op == IR_CONTINUE] = true;
  }
}

Shape *plan_control(IrFunction *function) {
  Compilation *c = function->module->c;
  ir_renumber(function);
  Shape *shapes = SCRATCH_ARRAY(c, Shape, function->value_count);
  IR_WALK(value, function) {
    if (value->op == IR_BREAK) shapes[value->target->id].has_breaks = true;
    if (value->op == IR_LOOP) shapes[value->id].is_breakable = true;
  }
  IR_WALK(value, function) {
    if (value->op == IR_BREAK && !falls_through(shapes, value)) shapes[value->target->id].is_breakable = true;
  }
  measure(shapes, &function->body);
  flatten(shapes, &function->body, 0, NULL);
  IR_WALK(value, function) {
    if (ir_op_is(value->op, IR_JUMP) && !falls_through(shapes, value)) route(c, shapes, value);
  }
  return shapes;
}
