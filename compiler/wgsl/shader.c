#include "compiler/wgsl/shader.h"

#include "compiler/opt/cost.h"

IrFunction **defined_functions(const Shader *s, uint32_t *count) {
  Arena mark = scratch_begin(s->c);
  uint32_t reached;
  IrFunction **all = ir_reachable_functions(s->entry, &reached), **defined = NEW_ARRAY(s->c, IrFunction *, reached);
  *count = 0;
  for (uint32_t i = 0; i < reached; i++)
    if (all[i]->body.first) defined[(*count)++] = all[i];
  scratch_end(s->c, mark);
  return defined;
}

Array *new_array(Shader *s, ArrayKind kind, const char *name) {
  Array *array = NEW(s->c, Array);
  *array = (Array){.kind = kind, .index = s->arrays.count, .allowed_width = WIDEST_ELEMENT};
  array->name = kind == ARRAY_UNIFORM ? name : claim_name(s, &s->names, name ? name : "memory");
  LIST_PUSH(s->c, s->arrays, array);
  return array;
}

bool has_signed_atomics(const Array *array) { return array->has_signed_order && !array->has_unsigned_order; }

IrType element_type(const Array *array) {
  if (array->kind == ARRAY_UNIFORM) return ir_type(IR_I32, WIDEST_ELEMENT / 4);
  uint32_t width = array->wanted_width < array->allowed_width ? array->wanted_width : array->allowed_width;
  return ir_type(array->has_integers ? IR_I32 : IR_F32, array->is_atomic || width < 4 ? 1 : width / 4);
}

void refuse_operation(const IrFunction *function, IrOp op) {
  compilation_fail(function->module->c, "internal: WGSL has no form for this %s, in function '%s'", ir_ops[op].name,
                   function->name);
}

uint32_t loops_around(const IrValue *value) {
  uint32_t count = 0;
  for (value = value->parent->owner; value; value = value->parent->owner) count += value->op == IR_LOOP;
  return count;
}

uint32_t cost_to_compile(const IrModule *module, const IrValue *value) {
  enum { SOFT = 500 };
  if (computes_soft_doubles(module, value) || (value->type.kind == IR_I64 && ir_op_is(value->op, IR_SLOW))) return SOFT;
  if (value->op != IR_CALL) return cost_to_run(module, value);
  uint32_t cost = 1;
  for (const IrValue *inner = value->callee->body.first; inner && cost < SOFT; inner = ir_walk_next(inner))
    cost += cost_to_compile(module, inner);
  return cost;
}
