/* Operands and results of instructions. */
#include "compiler/spirv/reader.h"

Operand operand_of(Reader *r, Entry *entry) {
  if (entry->kind == ENTRY_CONSTANT) return (Operand){entry->type, constant_value(r, entry)};
  if (entry->kind == ENTRY_BUILT_IN) return (Operand){entry->type, built_in_variable(r, entry)};
  if (entry->kind != ENTRY_VALUE || entry->function != r->b.function || entry->type->kind == TYPE_VOID)
    refuse(r, "the module is malformed: %%%u is not a value here", entry->id);
  return (Operand){entry->type, entry->value};
}

Operand next_operand(Reader *r) { return operand_of(r, next_entry(r)); }

IrValue *next_value(Reader *r) { return next_operand(r).value; }

IrValue *next_pointer(Reader *r) {
  Operand operand = next_operand(r);
  require(r, operand.type->kind == TYPE_POINTER, "an operand is not a pointer");
  return operand.value;
}

IrValue *next_index(Reader *r) {
  IrValue *value = next_value(r);
  require(r, ir_is_integer(value->type) && value->type.lanes == 1, "an operand is not an integer");
  return ir_resize(&r->b, value, IR_I32, true);
}

IrValue *fitted(Reader *r, IrValue *value, IrType type) {
  if (value->type.kind == IR_POINTER && type.kind == IR_POINTER) return ir_convert(&r->b, IR_POINTER_CAST, type, value);
  require(r, ir_same_type(value->type, type), "a value has the wrong type");
  return value;
}

IrValue *fitted_size(Reader *r, IrValue *value, IrType type) {
  bool are_integers = ir_is_integer(value->type) && ir_is_integer(type);
  return fitted(r, are_integers ? ir_resize(&r->b, value, type.kind, false) : value, type);
}

IrValue *new_temporary(Reader *r, const Type *type) {
  return ir_address(&r->b, ir_new_private(r->b.function, NULL, type->size ? type->size : 1, type->align));
}

/* A boolean is stored as a byte. */
IrValue *load_value(Reader *r, const Type *type, IrValue *pointer, uint32_t align) {
  if (is_aggregate(type)) {
    IrValue *copy = new_temporary(r, type);
    store_value(r, copy, (Operand){type, pointer}, align);
    return copy;
  }
  if (type->ir.kind != IR_BOOL) return ir_load(&r->b, type->ir, pointer, align);
  return ir_binary_bits(&r->b, IR_NE, ir_load(&r->b, ir_type(IR_I8, type->ir.lanes), pointer, align), 0);
}

void store_value(Reader *r, IrValue *pointer, Operand operand, uint32_t align) {
  const Type *type = operand.type;
  if (!is_aggregate(type))
    ir_store(&r->b, pointer, type->ir.kind == IR_BOOL ? ir_resize(&r->b, operand.value, IR_I8, false) : operand.value,
             align);
  else if (type->size)
    ir_copy(&r->b, pointer, operand.value, type->size, align < type->align ? align : type->align);
  if (type->kind == TYPE_POINTER && type->size == 8)
    ir_store(&r->b, ir_offset_bytes(&r->b, pointer, 4), ir_i32(&r->b, 0), align < 4 ? align : 4);
}

static IrValue *dispatch(Reader *r, const Type *type, Entry *result) {
  switch (r->cursor.op) {
  case SpvOpFunctionCall: return emit_function_call(r, type);
  case SpvOpFunctionPointerCallINTEL: return emit_indirect_call(r, type);
  case SpvOpExtInst: return emit_extended(r, type);
  case SpvOpCopyObject:
  case SpvOpCopyLogical:
  case SpvOpExpectKHR: return next_operand(r).value;
  default: break;
  }
  IrValue *value = emit_image_value(r, type, result);
  if (value) return value;
  require(r, type->align, "a result has no size");
  if (r->cursor.op == SpvOpPhi) return emit_phi(r, type, result);
  if (r->cursor.op == SpvOpUndef) return constant_value(r, &(Entry){.type = type});
  if ((value = emit_memory_value(r, type, result)) || (value = emit_composite(r, type)) ||
      (value = emit_conversion(r, type, &result->decorations)) || (value = emit_arithmetic(r, type)) ||
      (value = emit_synchronizing_value(r, type)))
    return value;
  refuse(r, "the instruction is not supported");
}

IrValue *emit_value(Reader *r, const Type *type, Entry *result) {
  require(r, type->kind < TYPE_FUNCTION, "a result has a type without values");
  IrValue *value = dispatch(r, type, result);
  if (type->kind == TYPE_VOID || (is_aggregate(type) && value->type.kind == IR_POINTER)) return value;
  return fitted(r, value, type->ir);
}

void check_emitted(const Reader *r, const IrValue *last) {
  for (const IrValue *value = last ? last->next : r->b.function->body.first; value; value = ir_walk_next(value))
    require(r, value->op >= IR_LABEL || ir_types_fit(r->b.function, value), "the operands' types do not fit");
}
