#include "compiler/ir/ir.h"

IrValue *ir_walk_next(const IrValue *value) {
  for (uint32_t i = 0; i < ir_body_count(value); i++)
    if (ir_body(value, i)->first) return ir_body(value, i)->first;
  while (!value->next) {
    const IrValue *owner = value->parent->owner;
    if (!owner) return NULL;
    if (owner->op == IR_IF && value->parent == ir_body(owner, 0) && ir_body(owner, 1)->first)
      return ir_body(owner, 1)->first;
    value = owner;
  }
  return value->next;
}

IrValue *ir_ancestor_in(const IrValue *value, const IrBody *body) {
  while (value && value->parent != body) value = value->parent->owner;
  return (IrValue *)value;
}

bool ir_is_inside(const IrValue *value, const IrValue *construct) {
  if (value->op == IR_CARRIED && value->target == construct) return true;
  if (value->op == IR_CARRIED || value->op == IR_RESULT) value = value->target;
  while (value && value->parent) {
    value = value->parent->owner;
    if (value == construct) return true;
  }
  return false;
}

void ir_resolve_all(IrFunction *function) { IR_WALK(value, function) ir_resolve_operands(value); }

static void number_list(const IrValueList *list, uint32_t *next) {
  for (uint32_t i = 0; i < list->count; i++) list->items[i]->id = (*next)++;
}

static void number_body(IrBody *body, uint32_t *next) {
  IR_EACH(value, body) {
    value->id = (*next)++;
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    number_list(&value->construct->carried, next);
    for (uint32_t i = 0; i < ir_body_count(value); i++) number_body(ir_body(value, i), next);
    number_list(&value->construct->results, next);
  }
}

void ir_renumber(IrFunction *function) {
  /* ir_constant and ir_address list a forgotten leaf again when it is next asked for. */
  for (uint32_t i = 0; i < function->leaves.count; i++) function->leaves.items[i]->id = IR_FORGOTTEN;
  function->leaves.count = 0;
  uint32_t next = 0;
  number_list(&function->parameters, &next);
  IR_WALK(value, function) {
    ir_resolve_operands(value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
      IrValue *operand = value->operands[i];
      if (operand->id != IR_FORGOTTEN) continue;
      operand->id = next++;
      LIST_PUSH(function->module->c, function->leaves, operand);
    }
  }
  number_body(&function->body, &next);
  function->value_count = next;
}

uint32_t *ir_count_uses(const IrFunction *function) {
  uint32_t *uses = SCRATCH_ARRAY(function->module->c, uint32_t, function->value_count);
  IR_WALK(value, function) {
    for (uint32_t i = 0; i < value->operand_count; i++) uses[value->operands[i]->id]++;
  }
  return uses;
}

typedef struct Visit {
  IrFunction *function;
  IrValue *next;
} Visit;

IrFunction **ir_reachable_from(IrModule *module, IrFunction *const *roots, uint32_t root_count, uint32_t *count) {
  Compilation *c = module->c;
  bool *seen = SCRATCH_ARRAY(c, bool, module->functions.count);
  LIST(IrFunction *) order = {0};
  LIST(Visit) path = {0};
  for (uint32_t i = 0; i < root_count; i++) {
    if (!seen[roots[i]->index]) SCRATCH_PUSH(c, path, (Visit){roots[i], roots[i]->body.first});
    seen[roots[i]->index] = true;
    while (path.count) {
      Visit *visit = &path.items[path.count - 1];
      IrValue *value = visit->next;
      if (!value) {
        SCRATCH_PUSH(c, order, visit->function);
        path.count--;
        continue;
      }
      visit->next = ir_walk_next(value);
      if (value->op != IR_CALL || seen[value->callee->index]) continue;
      seen[value->callee->index] = true;
      SCRATCH_PUSH(c, path, (Visit){value->callee, value->callee->body.first});
    }
  }
  *count = order.count;
  return order.items;
}

IrFunction **ir_reachable_functions(IrFunction *root, uint32_t *count) {
  return ir_reachable_from(root->module, &root, 1, count);
}

IrFunction **ir_reachable_from_kernels(IrModule *module, uint32_t *count) {
  LIST(IrFunction *) entries = {0};
  for (uint32_t i = 0; i < module->functions.count; i++)
    if (module->functions.items[i]->kernel) SCRATCH_PUSH(module->c, entries, module->functions.items[i]);
  return ir_reachable_from(module, entries.items, entries.count, count);
}

bool ir_reaches_op(IrFunction *function, IrOp op) {
  Compilation *c = function->module->c;
  Arena mark = scratch_begin(c);
  uint32_t count;
  IrFunction **functions = ir_reachable_functions(function, &count);
  bool found = false;
  for (uint32_t i = 0; i < count && !found; i++) IR_WALK(value, functions[i]) found |= value->op == op;
  scratch_end(c, mark);
  return found;
}
