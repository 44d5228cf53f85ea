#include "compiler/ir/clone.h"

#include <string.h>

const char *ir_clone_name(const IrCloner *cloner, Compilation *c, const char *name) {
  return name && cloner->copies_names ? arena_string(c, name, strlen(name)) : name;
}

static IrPosition clone_position(const IrCloner *cloner, IrPosition position) {
  if (position.line && cloner->files) position.file = cloner->files[position.file];
  return position;
}

IrValue *ir_cloned(const IrCloner *cloner, IrBuilder *b, IrValue *original) {
  if (cloner->values[original->id]) return cloner->values[original->id];
  if (original->op == IR_CONSTANT) return ir_constant(b, original->type, original->bits);
  if (original->op != IR_ADDRESS) return original;
  IrVariable *variable = original->variable;
  IrVariable **copies = variable->space == IR_PRIVATE ? cloner->privates : cloner->variables;
  return ir_address(b, copies && copies[variable->index] ? copies[variable->index] : variable);
}

static void record(const IrCloner *cloner, IrFunction *function, const IrValue *original, IrValue *copy) {
  copy->name = ir_clone_name(cloner, function->module->c, original->name);
  cloner->values[original->id] = copy;
}

static void clone_construct(const IrCloner *cloner, const IrBuilder *b, const IrValue *original, IrValue *copy) {
  const IrConstruct *from = original->construct;
  copy->construct->unroll = from->unroll;
  if (copy->op == IR_LOOP) copy->operand_count = 0;
  for (uint32_t i = 0; i < from->carried.count; i++)
    record(cloner, b->function, from->carried.items[i], ir_add_carried(b->function, copy, copy->operands[i]));
  for (uint32_t i = 0; i < ir_body_count(original); i++) {
    IrBuilder inside = {b->function, ir_body(copy, i), NULL, b->position};
    IR_EACH(value, &from->bodies[i]) ir_clone(cloner, &inside, value);
  }
  for (uint32_t i = 0; i < from->results.count; i++)
    record(cloner, b->function, from->results.items[i], ir_add_result(b->function, copy, from->results.items[i]->type));
}

IrValue *ir_clone(const IrCloner *cloner, IrBuilder *b, const IrValue *original) {
  IrValue *copy = ir_new_value(b->function, original->op, original->type, original->operand_count);
  for (uint32_t i = 0; i < original->operand_count; i++)
    copy->operands[i] = ir_cloned(cloner, b, original->operands[i]);
  copy->flags = original->flags;
  copy->position = original->position.line ? clone_position(cloner, original->position) : b->position;
  record(cloner, b->function, original, copy);
  ir_insert(b->body, b->before, copy);
  if (ir_op_is(original->op, IR_CONSTRUCT)) {
    clone_construct(cloner, b, original, copy);
  } else if (original->op == IR_CALL) {
    copy->callee = cloner->functions ? cloner->functions[original->callee->index] : original->callee;
  } else {
    copy->immediate = original->immediate;
    copy->align = original->align;
    if (original->op == IR_BREAK || original->op == IR_CONTINUE) copy->target = ir_cloned(cloner, b, original->target);
  }
  return copy;
}

void ir_begin_cloning(IrCloner *cloner, IrFunction *into, const IrFunction *from) {
  Compilation *c = into->module->c;
  cloner->values = SCRATCH_ARRAY(c, IrValue *, from->value_count);
  cloner->privates = SCRATCH_ARRAY(c, IrVariable *, from->variables.count);
  for (uint32_t i = 0; i < from->variables.count; i++) {
    const IrVariable *variable = from->variables.items[i];
    cloner->privates[i] =
        ir_new_private(into, ir_clone_name(cloner, c, variable->name), variable->size, variable->align);
  }
}

IrFunction *ir_clone_declaration(const IrCloner *cloner, IrModule *module, const IrFunction *from) {
  IrFunction *function = ir_new_function(module, ir_clone_name(cloner, module->c, from->name), from->result);
  function->linkage = from->linkage;
  function->is_library = from->is_library;
  function->position = clone_position(cloner, from->position);
  for (uint32_t i = 0; i < from->parameters.count; i++)
    ir_add_parameter(function, from->parameters.items[i]->type, NULL);
  return function;
}

void ir_clone_definition(IrCloner cloner, IrFunction *into, const IrFunction *from) {
  Arena mark = scratch_begin(into->module->c);
  into->linkage = from->linkage;
  into->inlining = from->inlining;
  into->position = clone_position(&cloner, from->position);
  into->has_barrier = from->has_barrier;
  into->is_pure = from->is_pure;
  into->body = (IrBody){0};
  ir_begin_cloning(&cloner, into, from);
  for (uint32_t i = 0; i < from->parameters.count; i++)
    record(&cloner, into, from->parameters.items[i], into->parameters.items[i]);
  IrBuilder b = ir_builder_at_end(into, &into->body);
  IR_EACH(value, &from->body) ir_clone(&cloner, &b, value);
  scratch_end(into->module->c, mark);
}
