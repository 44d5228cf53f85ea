/* Conversions and casts. */
#include "compiler/spirv/reader.h"

typedef struct Conversion {
  IrOp op;
  bool from_signed, to_signed, saturates;
} Conversion;

static IrValue *convert_number(Reader *r, const Type *type, Conversion conversion, const Decorations *decorations) {
  IrValue *x = next_value(r);
  bool saturates = conversion.saturates || decorations->saturates;
  if (saturates || decorations->rounding) {
    Call call = {.name = arena_format(r->c, "convert_%s%s%s", number_type_name(r, type, conversion.to_signed),
                                      saturates ? "_sat" : "",
                                      decorations->rounding ? rounding_suffix(r, decorations->rounding - 1) : "")};
    add_number(r, &call, x, conversion.from_signed);
    return emit_call(r, &call);
  }
  if (conversion.op == IR_NARROW) return ir_resize(&r->b, x, type->ir.kind, conversion.from_signed);
  return ir_convert(&r->b, conversion.op, type->ir, x);
}

static IrValue *cast_bits(Reader *r, IrValue *x, IrType type) {
  IrBuilder *b = &r->b;
  if (x->type.kind == IR_POINTER && type.kind == IR_POINTER) return x;
  IrType stored = r->pointer_size == 8 ? IR_TYPE_I64 : IR_TYPE_I32;
  if (x->type.kind == IR_POINTER)
    x = ir_resize(b, ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, x), stored.kind, false);
  if (type.kind != IR_POINTER) return ir_convert(b, IR_BITCAST, type, x);
  return ir_convert(b, IR_INT_TO_POINTER, type, ir_resize(b, ir_convert(b, IR_BITCAST, stored, x), IR_I32, false));
}

static IrValue *points_into(Reader *r, IrValue *pointer, IrSpace space) {
  IrValue *generic = fitted(r, pointer, ir_pointer_type(IR_GENERIC));
  return ir_emit_immediate(&r->b, IR_IN_SPACE, IR_TYPE_BOOL, space, 1, &generic);
}

IrValue *to_space(Reader *r, IrValue *pointer, IrType type) {
  IrValue *fits = points_into(r, pointer, type.space);
  return ir_select(&r->b, fits, fitted(r, pointer, type), ir_constant(&r->b, type, 0));
}

IrValue *choose_by_space(Reader *r, IrValue *pointer, uint32_t if_local, uint32_t otherwise) {
  return ir_select(&r->b, points_into(r, pointer, IR_LOCAL), ir_i32(&r->b, if_local), ir_i32(&r->b, otherwise));
}

static IrValue *address_of(Reader *r, IrValue *pointer) {
  return ir_convert(&r->b, IR_POINTER_TO_INT, IR_TYPE_I32, pointer);
}

static IrValue *pointer_difference(Reader *r, const Type *type) {
  Operand first = next_operand(r);
  uint32_t size = pointee_of(r, first.type)->size;
  IrValue *end = address_of(r, first.value), *bytes = ir_binary(&r->b, IR_SUB, end, address_of(r, next_pointer(r)));
  return ir_resize(&r->b, ir_binary_bits(&r->b, IR_SDIV, bytes, size), type->ir.kind, true);
}

IrValue *emit_conversion(Reader *r, const Type *type, const Decorations *decorations) {
  IrBuilder *b = &r->b;
  Conversion conversion;
  switch (r->cursor.op) {
  case SpvOpConvertFToU: conversion = (Conversion){.op = IR_FTOU}; break;
  case SpvOpConvertFToS: conversion = (Conversion){IR_FTOS, .to_signed = true}; break;
  case SpvOpConvertSToF: conversion = (Conversion){IR_STOF, .from_signed = true}; break;
  case SpvOpConvertUToF: conversion = (Conversion){.op = IR_UTOF}; break;
  case SpvOpFConvert: conversion = (Conversion){.op = IR_FCONVERT}; break;
  case SpvOpUConvert: conversion = (Conversion){.op = IR_NARROW}; break;
  case SpvOpSConvert: conversion = (Conversion){IR_NARROW, .from_signed = true, .to_signed = true}; break;
  case SpvOpSatConvertSToU: conversion = (Conversion){IR_NARROW, .from_signed = true, .saturates = true}; break;
  case SpvOpSatConvertUToS: conversion = (Conversion){IR_NARROW, .to_signed = true, .saturates = true}; break;
  case SpvOpBitcast: return cast_bits(r, next_operand(r).value, type->ir);
  case SpvOpConvertPtrToU: return ir_resize(b, address_of(r, next_pointer(r)), type->ir.kind, false);
  case SpvOpConvertUToPtr:
    return ir_convert(b, IR_INT_TO_POINTER, type->ir, ir_resize(b, next_value(r), IR_I32, false));
  case SpvOpPtrCastToGeneric:
  case SpvOpGenericCastToPtr: return next_pointer(r);
  case SpvOpPtrDiff: return pointer_difference(r, type);
  case SpvOpGenericCastToPtrExplicit: return to_space(r, next_pointer(r), type->ir);
  case SpvOpGenericPtrMemSemantics:
    return choose_by_space(r, next_pointer(r), SpvMemorySemanticsWorkgroupMemoryMask,
                           SpvMemorySemanticsCrossWorkgroupMemoryMask);
  default: return NULL;
  }
  return convert_number(r, type, conversion, decorations);
}
