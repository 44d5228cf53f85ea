/* Checks the invariants that ir.h and ops.h state. */
#include "compiler/ir/print.h"

typedef struct Validator {
  IrFunction *function;
  const char *stage;
  /* By id: the value that may be used here, or the construct that may be jumped to. */
  const IrValue **visible;
} Validator;

static void require(const Validator *v, const IrValue *value, bool holds, const char *rule) {
  if (holds) return;
  Compilation *c = v->function->module->c;
  Buffer line = {.c = c};
  if (value) ir_print_instruction(&line, value);
  compilation_fail(c, "internal: after %s, %s:\n  %s\nin %s", v->stage, rule, buffer_string(&line),
                   ir_print_function(c, v->function));
}

void fail_at_operation(Compilation *c, const IrValue *value) {
  Buffer line = {.c = c};
  ir_print_instruction(&line, value);
  compilation_fail(c, "internal: the compiler has no way to handle this here:\n  %s", buffer_string(&line));
}

static bool is_number(IrType type) { return ir_is_integer(type) || ir_is_float(type); }

static bool operands_are(const IrValue *value, uint32_t first, IrType type) {
  for (uint32_t i = first; i < value->operand_count; i++)
    if (!ir_same_type(value->operands[i]->type, type)) return false;
  return true;
}

static bool operands_match(const IrValue *value, const IrValueList *list) {
  if (value->operand_count != list->count) return false;
  for (uint32_t i = 0; i < list->count; i++)
    if (!ir_same_type(value->operands[i]->type, list->items[i]->type)) return false;
  return true;
}

static bool conversion_fits(IrOp op, IrType to, IrType from) {
  if (to.lanes != from.lanes) return false;
  switch (op) {
  case IR_NARROW_USAT:
  case IR_NARROW_SSAT:
  case IR_NARROW: return ir_is_integer(to) && ir_is_integer(from) && to.kind < from.kind;
  case IR_ZEXT:
  case IR_SEXT: return ir_is_integer(to) && from.kind < to.kind;
  case IR_FTOU:
  case IR_FTOS: return ir_is_integer(to) && ir_is_float(from);
  case IR_FCONVERT: return ir_is_float(to) && ir_is_float(from) && to.kind != from.kind;
  case IR_UTOF:
  case IR_STOF: return ir_is_float(to) && ir_is_integer(from);
  default: return false;
  }
}

static bool atomic_fits(const IrValue *value) {
  IrType type = value->op == IR_ATOMIC_STORE ? value->operands[1]->type : value->type;
  return value->operands[0]->type.kind == IR_POINTER && operands_are(value, 1, type) &&
         (ir_same_type(type, IR_TYPE_I32) || ir_same_type(type, IR_TYPE_I64));
}

static bool is_mask(const Validator *v, const IrValue *value) {
  return ir_same_type(value->type, ir_type(IR_BOOL, v->function->width));
}

static bool has_an_element_a_lane(const Validator *v, IrType type) {
  return is_number(type) && type.lanes % v->function->width == 0;
}

static bool vector_op_fits(const Validator *v, const IrValue *value, IrType type, IrType first, IrType second) {
  bool takes_addresses = ir_same_type(first, ir_type(IR_I32, v->function->width));
  switch (value->op) {
  case IR_REDUCE: return ir_is_integer(type) && ir_same_type(type, first);
  case IR_DOT:
    return type.kind == IR_I32 && ir_same_type(type, first) && operands_are(value, 1, ir_type(IR_I16, type.lanes));
  case IR_SPLAT: return type.lanes > 1 && type.kind != IR_POINTER && ir_same_type(first, ir_lane_type(type));
  case IR_INTERLEAVE:
    return is_number(first) && operands_are(value, 0, first) &&
           ir_same_type(type, ir_type(first.kind, first.lanes * value->operand_count));
  case IR_DEINTERLEAVE:
    return is_number(type) && type.kind == first.kind && type.lanes > 1 && first.lanes % type.lanes == 0 &&
           value->immediate < first.lanes / type.lanes;
  case IR_ANY:
  case IR_ALL: return is_mask(v, value->operands[0]) && ir_same_type(type, IR_TYPE_BOOL);
  case IR_MASK_BITS: return is_mask(v, value->operands[0]) && ir_same_type(type, IR_TYPE_I32);
  case IR_STRIDED_LOAD:
    return first.kind == IR_POINTER && ir_same_type(second, IR_TYPE_I32) && has_an_element_a_lane(v, type);
  case IR_STRIDED_STORE:
    return first.kind == IR_POINTER && has_an_element_a_lane(v, second) &&
           ir_same_type(value->operands[2]->type, IR_TYPE_I32) && is_mask(v, value->operands[3]);
  case IR_GATHER: return takes_addresses && is_mask(v, value->operands[1]) && has_an_element_a_lane(v, type);
  case IR_SCATTER: return takes_addresses && has_an_element_a_lane(v, second) && is_mask(v, value->operands[2]);
  default: return false;
  }
}

static bool other_fits(const Validator *v, const IrValue *value, IrType type, IrType first, IrType second) {
  bool is_pointer = type.kind == IR_POINTER;
  bool takes_pointer = first.kind == IR_POINTER;
  bool is_aligned = value->align && !(value->align & (value->align - 1));
  switch (value->op) {
  case IR_ARGUMENT: return is_number(type) || is_pointer;
  case IR_ARGUMENT_ADDRESS: return ir_same_type(type, ir_pointer_type(IR_CONSTANT_SPACE));
  case IR_SELECT:
    return first.kind == IR_BOOL && (first.lanes == 1 || first.lanes == type.lanes) && operands_are(value, 1, type);
  case IR_BITCAST: return is_number(type) && is_number(first) && ir_size(type) == ir_size(first);
  case IR_UNPACK: return ir_same_type(first, IR_TYPE_F64) && ir_same_type(type, IR_TYPE_PARTS);
  case IR_PACK: return ir_same_type(first, IR_TYPE_PARTS) && ir_same_type(type, IR_TYPE_F64);
  case IR_VECTOR:
    return type.lanes > 1 && value->operand_count == type.lanes && operands_are(value, 0, ir_lane_type(type));
  case IR_EXTRACT: return first.lanes > 1 && value->immediate < first.lanes && ir_same_type(type, ir_lane_type(first));
  case IR_OFFSET: return is_pointer && ir_same_type(type, first) && ir_same_type(second, IR_TYPE_I32);
  case IR_POINTER_TO_INT: return takes_pointer && ir_same_type(type, IR_TYPE_I32);
  case IR_INT_TO_POINTER: return is_pointer && ir_same_type(first, IR_TYPE_I32);
  case IR_POINTER_CAST: return is_pointer && takes_pointer;
  case IR_IN_SPACE: return takes_pointer && ir_same_type(type, IR_TYPE_BOOL);
  case IR_LOAD: return takes_pointer && is_aligned && type.kind > IR_BOOL;
  case IR_STORE: return takes_pointer && is_aligned && second.kind > IR_BOOL;
  case IR_COPY: return takes_pointer && is_aligned && second.kind == IR_POINTER;
  case IR_ZERO: return takes_pointer && is_aligned;
  case IR_PROBE: return ir_same_type(first, IR_TYPE_BOOL) && operands_are(value, 1, IR_TYPE_I32);
  case IR_SUB_GROUP_BALLOT:
  case IR_SUB_GROUP_SHUFFLE: return ir_same_type(type, IR_TYPE_I32) && operands_are(value, 0, type);
  case IR_SUB_GROUP_REDUCE: return is_number(type) && type.lanes == 1 && ir_same_type(type, first);
  case IR_SUB_GROUP_BARRIER:
  case IR_COUNT:
  case IR_BARRIER:
  case IR_FENCE: return ir_same_type(first, IR_TYPE_I32);
  case IR_CALL: return ir_same_type(type, value->callee->result) && operands_match(value, &value->callee->parameters);
  case IR_POLL:
  case IR_TRAP:
  case IR_BLOCK: return true;
  case IR_IF: return ir_same_type(first, IR_TYPE_BOOL);
  case IR_LOOP: return operands_match(value, &value->construct->carried);
  case IR_BREAK: return operands_match(value, &value->target->construct->results);
  case IR_CONTINUE: return value->target->op == IR_LOOP && operands_match(value, &value->target->construct->carried);
  case IR_RETURN: return value->operand_count <= 1 && ir_same_type(first, v->function->result);
  default: return vector_op_fits(v, value, type, first, second);
  }
}

static bool types_fit(const Validator *v, const IrValue *value) {
  IrType type = value->type;
  IrType first = value->operand_count ? value->operands[0]->type : IR_TYPE_VOID;
  IrType second = value->operand_count > 1 ? value->operands[1]->type : IR_TYPE_VOID;
  bool compares = operands_are(value, 0, first) && ir_same_type(type, ir_type(IR_BOOL, first.lanes));
  switch (ir_ops[value->op].shape) {
  case IR_SHAPE_INTEGER: return ir_is_integer(type) && operands_are(value, 0, type);
  case IR_SHAPE_BITS: return (ir_is_integer(type) || type.kind == IR_BOOL) && operands_are(value, 0, type);
  case IR_SHAPE_FLOAT: return ir_is_float(type) && operands_are(value, 0, type);
  case IR_SHAPE_COMPARE:
    return compares && (ir_is_integer(first) || (first.kind == IR_POINTER && value->op <= IR_ULE) ||
                        (first.kind == IR_BOOL && value->op <= IR_NE));
  case IR_SHAPE_FLOAT_COMPARE: return compares && ir_is_float(first);
  case IR_SHAPE_CONVERT: return conversion_fits(value->op, type, first);
  case IR_SHAPE_QUERY: return ir_same_type(type, IR_TYPE_I32) && value->immediate < 3;
  case IR_SHAPE_ATOMIC: return atomic_fits(value);
  default: return other_fits(v, value, type, first, second);
  }
}

bool ir_types_fit(IrFunction *function, const IrValue *value) {
  return types_fit(&(Validator){.function = function}, value);
}

static bool is_visible(const Validator *v, const IrValue *value) {
  return value && value->id < v->function->value_count && v->visible[value->id] == value;
}

static void show(const Validator *v, const IrValue *value) {
  require(v, value, value->id < v->function->value_count && !v->visible[value->id], "an id is not unique");
  v->visible[value->id] = value;
}

static void show_list(const Validator *v, const IrValueList *list, const IrValue *construct) {
  for (uint32_t i = 0; i < list->count; i++) {
    const IrValue *value = list->items[i];
    if (construct) require(v, construct, value->target == construct && value->immediate == i, "a value is misnumbered");
    show(v, value);
  }
}

static void hide_list(const Validator *v, const IrValueList *list) {
  for (uint32_t i = 0; i < list->count; i++) v->visible[list->items[i]->id] = NULL;
}

static void validate_instruction(const Validator *v, const IrValue *value) {
  uint32_t expected = ir_ops[value->op].operand_count;
  require(v, value, ir_op_exists_at(value->op, v->function->stage), "the operation does not exist at this stage");
  require(v, value, expected == IR_MANY || expected == value->operand_count, "the number of operands is wrong");
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrValue *operand = value->operands[i];
    require(v, value, is_visible(v, operand) && !operand->replacement, "an operand is not visible here");
    require(v, value, operand->type.kind != IR_VOID, "an operand has no value");
    if (operand->op != IR_ADDRESS || operand->variable->space != IR_PRIVATE) continue;
    const IrVariableList *own = &v->function->variables;
    uint32_t index = operand->variable->index;
    require(v, value, index < own->count && own->items[index] == operand->variable, "a variable is not the function's");
  }
  if (value->op == IR_BREAK || value->op == IR_CONTINUE)
    require(v, value, is_visible(v, value->target) && ir_op_is(value->target->op, IR_CONSTRUCT),
            "the target does not enclose the jump");
  require(v, value, ir_op_is(value->op, IR_JUMP) == !value->next, "a jump must come last, and only last");
  require(v, value, types_fit(v, value), "the types do not fit the operation");
}

static void validate_body(const Validator *v, const IrBody *body) {
  require(v, body->owner, body->first != NULL, "a body is empty");
  IR_EACH(value, body) {
    require(v, value, value->parent == body && (value->next ? value->next->previous : body->last) == value,
            "the list is broken");
    validate_instruction(v, value);
    show(v, value);
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    show_list(v, &value->construct->carried, value);
    for (uint32_t i = 0; i < ir_body_count(value); i++) validate_body(v, ir_body(value, i));
    hide_list(v, &value->construct->carried);
    v->visible[value->id] = NULL;
    show_list(v, &value->construct->results, value);
  }
  IR_EACH(value, body) {
    v->visible[value->id] = NULL;
    if (ir_op_is(value->op, IR_CONSTRUCT)) hide_list(v, &value->construct->results);
  }
}

void ir_validate(IrFunction *function, const char *stage) {
  if (!function->body.first) return;
  Compilation *c = function->module->c;
  Arena mark = scratch_begin(c);
  Validator v = {function, stage, SCRATCH_ARRAY(c, const IrValue *, function->value_count)};
  show_list(&v, &function->parameters, NULL);
  show_list(&v, &function->leaves, NULL);
  validate_body(&v, &function->body);
  scratch_end(c, mark);
}
