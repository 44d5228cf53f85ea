#include "compiler/ir/ir.h"

#include <string.h>

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define OP(ENUM, name, operands, shape, properties) {#name, operands, IR_SHAPE_##shape, properties},
#include "compiler/ir/ops.h"
#undef OP
};

IrModule *ir_new_module(Compilation *c, const WclTarget *target) {
  IrModule *module = NEW(c, IrModule);
  module->c = c;
  module->target = *target;
  module->optimize = true;
  return module;
}

uint16_t ir_add_file(IrModule *module, const char *name) {
  for (uint32_t i = 0; i < module->files.count; i++)
    if (!strcmp(module->files.items[i], name)) return (uint16_t)i;
  if (module->files.count > UINT16_MAX) compilation_fail(module->c, "the program has more than 65536 source files");
  LIST_PUSH(module->c, module->files, arena_string(module->c, name, strlen(name)));
  return (uint16_t)(module->files.count - 1);
}

IrFunction *ir_new_function(IrModule *module, const char *name, IrType result) {
  IrFunction *function = NEW(module->c, IrFunction);
  *function = (IrFunction){.module = module, .name = name, .result = result, .index = module->functions.count};
  LIST_PUSH(module->c, module->functions, function);
  return function;
}

IrValue *ir_add_parameter(IrFunction *function, IrType type, const char *name) {
  IrValue *parameter = ir_new_value(function, IR_PARAMETER, type, 0);
  parameter->immediate = function->parameters.count;
  parameter->name = name;
  LIST_PUSH(function->module->c, function->parameters, parameter);
  return parameter;
}

static IrVariable *add_variable(Compilation *c, IrVariableList *list, IrVariable contents) {
  IrVariable *variable = NEW(c, IrVariable);
  *variable = contents;
  variable->index = list->count;
  LIST_PUSH(c, *list, variable);
  return variable;
}

IrVariable *ir_new_private(IrFunction *function, const char *name, uint32_t size, uint32_t align) {
  return add_variable(function->module->c, &function->variables,
                      (IrVariable){.name = name, .space = IR_PRIVATE, .size = size, .align = align});
}

IrVariable *ir_new_module_variable(IrModule *module, IrSpace space, const char *name, uint32_t size, uint32_t align) {
  return add_variable(module->c, &module->variables,
                      (IrVariable){.name = name, .space = space, .size = size, .align = align});
}

uint32_t ir_new_label(IrFunction *function) { return function->label_count++; }

static IrValue *add_construct_value(IrFunction *function, IrValue *construct, IrValueList *list, IrOp op, IrType type) {
  IrValue *value = ir_new_value(function, op, type, 0);
  value->target = construct;
  value->immediate = list->count;
  value->position = construct->position;
  LIST_PUSH(function->module->c, *list, value);
  return value;
}

IrValue *ir_add_result(IrFunction *function, IrValue *construct, IrType type) {
  return add_construct_value(function, construct, &construct->construct->results, IR_RESULT, type);
}

IrValue *ir_add_carried(IrFunction *function, IrValue *loop, IrValue *first) {
  ir_add_operand(function, loop, first);
  return add_construct_value(function, loop, &loop->construct->carried, IR_CARRIED, first->type);
}

void ir_add_operand(IrFunction *function, IrValue *value, IrValue *operand) {
  Compilation *c = function->module->c;
  value->operands =
      list_reserve(c, &c->arena, value->operands, value->operand_count, &value->operand_capacity, sizeof(IrValue *));
  value->operands[value->operand_count++] = operand;
}

IrValue *ir_new_value(IrFunction *function, IrOp op, IrType type, uint32_t operand_count) {
  Compilation *c = function->module->c;
  IrValue *value = arena_allocate(c, &c->arena, 1, sizeof(IrValue) + operand_count * sizeof(IrValue *));
  value->op = op;
  value->type = type;
  value->id = function->value_count++;
  value->operand_count = value->operand_capacity = operand_count;
  value->operands = (IrValue **)(value + 1);
  if (ir_op_is(op, IR_CONSTRUCT)) {
    value->construct = NEW(c, IrConstruct);
    value->construct->bodies[0].owner = value->construct->bodies[1].owner = value;
  }
  return value;
}

void ir_insert(IrBody *body, IrValue *before, IrValue *value) {
  value->parent = body;
  value->next = before;
  value->previous = before ? before->previous : body->last;
  *(value->previous ? &value->previous->next : &body->first) = value;
  *(before ? &before->previous : &body->last) = value;
}

void ir_remove(IrValue *value) {
  IrBody *body = value->parent;
  *(value->previous ? &value->previous->next : &body->first) = value->next;
  *(value->next ? &value->next->previous : &body->last) = value->previous;
  value->parent = NULL;
}

void ir_move_rest(IrValue *first, IrBody *body, IrValue *before) {
  while (first) {
    IrValue *next = first->next;
    ir_remove(first);
    ir_insert(body, before, first);
    first = next;
  }
}

void ir_replace(IrValue *old, IrValue *replacement) {
  if (old->parent) ir_remove(old);
  old->replacement = replacement;
  if (!replacement->name && !ir_op_is(replacement->op, IR_LEAF)) replacement->name = old->name;
}

IrValue *ir_resolve(IrValue *value) {
  IrValue *last = value;
  while (last->replacement) last = last->replacement;
  while (value != last) {
    IrValue *next = value->replacement;
    value->replacement = last;
    value = next;
  }
  return last;
}

void ir_resolve_operands(IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (value->operands[i]->replacement) value->operands[i] = ir_resolve(value->operands[i]);
}

void ir_check_depth(const IrFunction *function, uint32_t depth) {
  if (depth > IR_MAX_DEPTH)
    compilation_fail(function->module->c, "control flow in function '%s' nests more than %d deep", function->name,
                     IR_MAX_DEPTH);
}
