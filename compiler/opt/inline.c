#include "compiler/ir/clone.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"

enum { MAX_VALUES = 3000000 };

static void inline_call(IrFunction *function, IrValue *call) {
  Compilation *c = function->module->c;
  const IrFunction *callee = call->callee;
  if (function->value_count > MAX_VALUES)
    compilation_fail(c, "function '%s' grows past %d instructions with the calls that have to be inlined",
                     function->name, MAX_VALUES);
  bool returns_early = false;
  IR_WALK(value, callee) returns_early |= value->op == IR_RETURN && value != callee->body.last;
  ir_check_depth(function, nesting_of(call) + returns_early + extent_of(&callee->body).depth);

  Arena mark = scratch_begin(c);
  IrCloner cloner = {0};
  ir_begin_cloning(&cloner, function, callee);
  for (uint32_t i = 0; i < call->operand_count; i++) cloner.values[callee->parameters.items[i]->id] = call->operands[i];
  IrBuilder b = ir_builder_before(function, call);
  IrValue *block = returns_early ? ir_begin_block(&b) : NULL;
  IrValue *last = NULL;
  IR_EACH(value, &callee->body) last = ir_clone(&cloner, &b, value);
  scratch_end(c, mark);

  IrValue *result = NULL;
  if (block) {
    for (IrValue *value = block; value != call; value = ir_walk_next(value)) {
      if (value->op != IR_RETURN) continue;
      value->op = IR_BREAK;
      value->target = block;
    }
    if (call->type.kind != IR_VOID) result = ir_add_result(function, block, call->type);
  } else if (last) {
    if (last->operand_count) result = last->operands[0];
    ir_remove(last);
  }
  if (result)
    ir_replace(call, result);
  else
    ir_remove(call);
}

bool opt_inline_where(IrFunction *function, bool (*wanted)(IrValue *call, void *state), void *state) {
  bool changed = false;
  for (IrValue *value = function->body.first; value;) {
    ir_resolve_operands(value);
    if (value->op != IR_CALL || !value->callee->body.first || !wanted(value, state)) {
      value = ir_walk_next(value);
      continue;
    }
    IrBody *body = value->parent;
    const IrValue *previous = value->previous;
    inline_call(function, value);
    value = previous ? previous->next : body->first;
    changed = true;
  }
  if (function->module->c->validate) ir_validate(function, "inlining");
  return changed;
}
