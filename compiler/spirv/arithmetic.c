/* Arithmetic, bits, comparisons and tests. */
#include "compiler/spirv/reader.h"

typedef enum Form { PLAIN = 1, SWAPPED = 2, NEGATED = 4 } Form;

typedef struct Translation {
  uint16_t from;
  uint8_t op, form;
} Translation;

#define AS(Spirv, OP, form) \
  { SpvOp##Spirv, IR_##OP, form }
/* Instructions that are one operation of the IR. An unordered comparison is the opposite of an ordered one. */
static const Translation translations[] = {AS(FNegate, FNEG, PLAIN),
                                           AS(IAdd, ADD, PLAIN),
                                           AS(FAdd, FADD, PLAIN),
                                           AS(ISub, SUB, PLAIN),
                                           AS(FSub, FSUB, PLAIN),
                                           AS(IMul, MUL, PLAIN),
                                           AS(FMul, FMUL, PLAIN),
                                           AS(UDiv, UDIV, PLAIN),
                                           AS(SDiv, SDIV, PLAIN),
                                           AS(FDiv, FDIV, PLAIN),
                                           AS(UMod, UREM, PLAIN),
                                           AS(SRem, SREM, PLAIN),
                                           AS(LogicalEqual, EQ, PLAIN),
                                           AS(LogicalNotEqual, NE, PLAIN),
                                           AS(LogicalOr, OR, PLAIN),
                                           AS(LogicalAnd, AND, PLAIN),
                                           AS(LogicalNot, NOT, PLAIN),
                                           AS(IEqual, EQ, PLAIN),
                                           AS(INotEqual, NE, PLAIN),
                                           AS(UGreaterThan, ULT, SWAPPED),
                                           AS(SGreaterThan, SLT, SWAPPED),
                                           AS(UGreaterThanEqual, ULE, SWAPPED),
                                           AS(SGreaterThanEqual, SLE, SWAPPED),
                                           AS(ULessThan, ULT, PLAIN),
                                           AS(SLessThan, SLT, PLAIN),
                                           AS(ULessThanEqual, ULE, PLAIN),
                                           AS(SLessThanEqual, SLE, PLAIN),
                                           AS(FOrdEqual, FEQ, PLAIN),
                                           AS(FUnordNotEqual, FNE, PLAIN),
                                           AS(FOrdLessThan, FLT, PLAIN),
                                           AS(FUnordLessThan, FLE, SWAPPED | NEGATED),
                                           AS(FOrdGreaterThan, FLT, SWAPPED),
                                           AS(FUnordGreaterThan, FLE, NEGATED),
                                           AS(FOrdLessThanEqual, FLE, PLAIN),
                                           AS(FUnordLessThanEqual, FLT, SWAPPED | NEGATED),
                                           AS(FOrdGreaterThanEqual, FLE, SWAPPED),
                                           AS(FUnordGreaterThanEqual, FLT, NEGATED),
                                           AS(ShiftRightLogical, USHR, PLAIN),
                                           AS(ShiftRightArithmetic, SSHR, PLAIN),
                                           AS(ShiftLeftLogical, SHL, PLAIN),
                                           AS(BitwiseOr, OR, PLAIN),
                                           AS(BitwiseXor, XOR, PLAIN),
                                           AS(BitwiseAnd, AND, PLAIN),
                                           AS(Not, NOT, PLAIN),
                                           AS(PtrEqual, EQ, PLAIN),
                                           AS(PtrNotEqual, NE, PLAIN)};
#undef AS

static IrValue *negated_if(IrBuilder *b, bool negates, IrValue *truth) {
  return negates ? ir_unary(b, IR_NOT, truth) : truth;
}

static IrValue *translate(Reader *r, Translation translation) {
  IrOp op = translation.op;
  IrValue *x = next_value(r);
  if (ir_ops[op].operand_count == 1) return ir_unary(&r->b, op, x);
  IrValue *y = next_value(r);
  bool shifts = op == IR_SHL || op == IR_USHR || op == IR_SSHR;
  y = fitted(r, shifts ? ir_resize(&r->b, y, x->type.kind, false) : y, x->type);
  bool swaps = translation.form & SWAPPED;
  return negated_if(&r->b, translation.form & NEGATED, ir_binary(&r->b, op, swaps ? y : x, swaps ? x : y));
}

static IrValue *next_float(Reader *r) {
  IrValue *value = next_value(r);
  require(r, ir_is_float(value->type), "an operand is not a floating-point number");
  return value;
}

static IrValue *call_with(Reader *r, const char *name, IrValue *x, IrValue *y) {
  Call call = {.name = name};
  add_number(r, &call, x, true);
  if (y) add_number(r, &call, y, true);
  return emit_call(r, &call);
}

/* The library's tests give integers. */
static IrValue *test_floats(Reader *r, const char *name, bool takes_two, bool negates) {
  IrValue *x = next_float(r);
  return ir_binary_bits(&r->b, negates ? IR_EQ : IR_NE, call_with(r, name, x, takes_two ? next_float(r) : NULL), 0);
}

/* The remainder that has the divisor's sign. */
static IrValue *modulo(Reader *r, bool of_floats) {
  IrBuilder *b = &r->b;
  IrValue *x = next_value(r), *y = next_value(r), *zero = ir_constant(b, y->type, 0);
  IrValue *rest = of_floats ? call_with(r, "fmod", x, y) : ir_binary(b, IR_SREM, x, y);
  IrOp less = of_floats ? IR_FLT : IR_SLT;
  IrValue *is_below = ir_binary(b, less, rest, zero), *is_above = ir_binary(b, less, zero, rest);
  IrValue *differs = ir_select(b, ir_binary(b, less, y, zero), is_above, is_below);
  return ir_select(b, differs, ir_binary(b, of_floats ? IR_FADD : IR_ADD, rest, y), rest);
}

static IrValue *reduce(IrBuilder *b, IrOp op, IrValue *vector) {
  IrValue *total = ir_extract(b, vector, 0);
  for (uint32_t i = 1; i < vector->type.lanes; i++) total = ir_binary(b, op, total, ir_extract(b, vector, i));
  return total;
}

/* The instructions that give a struct of a low and a high part. */
static IrValue *wide_result(Reader *r, const Type *type) {
  IrBuilder *b = &r->b;
  SpvOp op = r->cursor.op;
  IrValue *x = next_value(r), *y = next_value(r), *parts[2];
  parts[0] = ir_binary(b, op == SpvOpIAddCarry ? IR_ADD : op == SpvOpISubBorrow ? IR_SUB : IR_MUL, x, y);
  if (op == SpvOpIAddCarry)
    parts[1] = ir_resize(b, ir_binary(b, IR_ULT, parts[0], x), x->type.kind, false);
  else if (op == SpvOpISubBorrow)
    parts[1] = ir_resize(b, ir_binary(b, IR_ULT, x, y), x->type.kind, false);
  else
    parts[1] = ir_binary(b, op == SpvOpUMulExtended ? IR_UMUL_HIGH : IR_SMUL_HIGH, x, y);
  IrValue *result = new_temporary(r, type);
  for (uint32_t i = 0; i < 2; i++) {
    uint32_t offset = 0;
    const Type *part = part_of(r, type, i, &offset);
    ir_store(b, ir_offset_bytes(b, result, offset), fitted(r, parts[i], part->ir),
             part->align < type->align ? part->align : type->align);
  }
  return result;
}

static IrValue *choose(Reader *r, const Type *type) {
  IrValue *condition = next_value(r), *if_true = next_operand(r).value, *if_false = next_operand(r).value;
  if (!is_aggregate(type))
    return ir_select(&r->b, condition, fitted(r, if_true, type->ir), fitted(r, if_false, type->ir));
  IrValue *result = new_temporary(r, type), *branch = ir_begin_if(&r->b, condition);
  store_value(r, result, (Operand){type, if_true}, type->align);
  ir_begin_else(&r->b, branch);
  store_value(r, result, (Operand){type, if_false}, type->align);
  ir_end(&r->b, branch);
  return result;
}

/* A scalar holds four bytes. */
static IrValue *next_factors(Reader *r, IrKind kind, bool is_signed) {
  IrValue *x = next_value(r);
  require(r, ir_is_integer(x->type), "an operand is not an integer");
  if (x->type.lanes == 1) x = ir_convert(&r->b, IR_BITCAST, ir_type(IR_I8, 4), x);
  return ir_resize(&r->b, x, kind, is_signed);
}

static IrValue *integer_dot(Reader *r, IrKind kind) {
  SpvOp op = r->cursor.op;
  bool is_signed = op != SpvOpUDot && op != SpvOpUDotAccSat;
  IrValue *x = next_factors(r, kind, is_signed);
  IrValue *y = next_factors(r, kind, op == SpvOpSDot || op == SpvOpSDotAccSat);
  IrValue *sum = reduce(&r->b, IR_ADD, ir_binary(&r->b, IR_MUL, x, y));
  if (op < SpvOpSDotAccSat) return sum;
  Call call = {.name = "add_sat"};
  add_number(r, &call, sum, is_signed);
  add_number(r, &call, next_value(r), is_signed);
  return emit_call(r, &call);
}

/* The offset and the count may be integers of any width. */
static IrValue *on_bit_field(Reader *r, const char *name, uint32_t value_count) {
  Call call = {.name = name};
  while (value_count--) add_number(r, &call, next_value(r), false);
  while (has_more(r)) add_number(r, &call, next_index(r), false);
  return emit_call(r, &call);
}

IrValue *emit_arithmetic(Reader *r, const Type *type) {
  IrBuilder *b = &r->b;
  SpvOp op = r->cursor.op;
  for (uint32_t i = 0; i < COUNT_OF(translations); i++)
    if (translations[i].from == op) return translate(r, translations[i]);
  IrValue *x = NULL;
  switch (op) {
  case SpvOpSNegate: return ir_binary(b, IR_SUB, ir_constant(b, type->ir, 0), next_value(r));
  case SpvOpBitCount: return ir_resize(b, ir_unary(b, IR_POPCOUNT, next_value(r)), type->ir.kind, false);
  case SpvOpBitFieldInsert: return on_bit_field(r, "bitfield_insert", 2);
  case SpvOpBitFieldSExtract: return on_bit_field(r, "bitfield_extract_signed", 1);
  case SpvOpBitFieldUExtract: return on_bit_field(r, "bitfield_extract_unsigned", 1);
  case SpvOpBitReverse: return on_bit_field(r, "bit_reverse", 1);
  case SpvOpSDot:
  case SpvOpUDot:
  case SpvOpSUDot:
  case SpvOpSDotAccSat:
  case SpvOpUDotAccSat:
  case SpvOpSUDotAccSat: return integer_dot(r, type->ir.kind);
  case SpvOpSMod:
  case SpvOpFMod: return modulo(r, op == SpvOpFMod);
  case SpvOpFRem: x = next_float(r); return call_with(r, "fmod", x, next_float(r));
  case SpvOpVectorTimesScalar:
    x = next_float(r);
    return ir_binary(b, IR_FMUL, x, ir_splat(b, next_float(r), x->type.lanes));
  case SpvOpDot:
    x = next_float(r);
    return x->type.lanes <= 4 ? call_with(r, "dot", x, next_float(r))
                              : reduce(b, IR_FADD, ir_binary(b, IR_FMUL, x, next_float(r)));
  case SpvOpAny:
  case SpvOpAll: return reduce(b, op == SpvOpAny ? IR_OR : IR_AND, next_value(r));
  case SpvOpIAddCarry:
  case SpvOpISubBorrow:
  case SpvOpUMulExtended:
  case SpvOpSMulExtended: return wide_result(r, type);
  case SpvOpSelect: return choose(r, type);
  case SpvOpIsNan: return test_floats(r, "isnan", false, false);
  case SpvOpIsInf: return test_floats(r, "isinf", false, false);
  case SpvOpIsFinite: return test_floats(r, "isfinite", false, false);
  case SpvOpIsNormal: return test_floats(r, "isnormal", false, false);
  case SpvOpSignBitSet: return test_floats(r, "signbit", false, false);
  case SpvOpOrdered:
  case SpvOpUnordered: return test_floats(r, "isordered", true, op == SpvOpUnordered);
  case SpvOpLessOrGreater:
  case SpvOpFOrdNotEqual:
  case SpvOpFUnordEqual: return test_floats(r, "islessgreater", true, op == SpvOpFUnordEqual);
  default: return NULL;
  }
}
