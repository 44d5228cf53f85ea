/* Floating-point identities, and doubles that can be floats with the same result. The latter come from literals
 * without a suffix, and cost twice as much on the CPU and far more on the GPU. */
#include <math.h>

#include "compiler/opt/fold.h"

static double number_of(const IrValue *constant) { return ir_float_from_bits(constant->type, constant->bits); }

static bool is_number(const IrValue *value, double number) {
  return ir_is_bits(value, ir_float_to_bits(value->type, number));
}

static bool is_widened(const IrValue *value) {
  return value->op == IR_FCONVERT && value->type.kind == IR_F64 && value->operands[0]->type.kind == IR_F32;
}

static IrType float_like(const IrValue *value) { return ir_type(IR_F32, value->type.lanes); }

/* The float that a double equals, or NULL. */
static IrValue *as_float(IrBuilder *b, IrValue *value) {
  if (is_widened(value)) return value->operands[0];
  if (!ir_is_constant(value) || (double)(float)number_of(value) != number_of(value)) return NULL;
  return ir_float(b, float_like(value), number_of(value));
}

/* The same operation on floats, if every operand of type double is one. */
static IrValue *on_floats(IrBuilder *b, const IrValue *value) {
  IrValue *operands[2];
  for (uint32_t i = 0; i < value->operand_count; i++) {
    operands[i] = as_float(b, value->operands[i]);
    if (!operands[i]) return NULL;
  }
  IrType type = value->type.kind == IR_F64 ? float_like(value) : value->type;
  return folded(b, ir_emit(b, value->op, type, value->operand_count, operands));
}

/* For an operation whose result on floats is a float without any rounding. */
static IrValue *widen_afterwards(IrBuilder *b, const IrValue *value) {
  IrValue *narrow = value->type.kind == IR_F64 ? on_floats(b, value) : NULL;
  if (!narrow) return NULL;
  IrValue *wide = fold_convert(b, IR_FCONVERT, value->type, narrow);
  for (uint32_t i = 0; i < value->operand_count && wide->op == IR_FCONVERT; i++)
    wide->flags |= value->operands[i]->flags & IR_DOUBLE_LITERAL;
  return wide;
}

/* No float lies between the bound and its neighbour, so an inequality can take the neighbour instead. */
static IrValue *compare_as_floats(IrBuilder *b, const IrValue *value) {
  IrValue *exact = on_floats(b, value);
  uint32_t side = ir_is_constant(value->operands[1]);
  const IrValue *bound = value->operands[side];
  if (exact || !ir_is_constant(bound) || !is_widened(value->operands[!side])) return exact;
  double number = number_of(bound);
  if (value->op == IR_FEQ || value->op == IR_FNE) return ir_constant(b, value->type, value->op == IR_FNE);
  bool rounds_up = (value->op == IR_FLT) == side;
  float nearest = (float)number;
  if (rounds_up ? nearest < number : nearest > number) nearest = nextafterf(nearest, rounds_up ? INFINITY : -INFINITY);
  IrValue *operands[2];
  operands[side] = ir_float(b, float_like(bound), nearest);
  operands[!side] = value->operands[!side]->operands[0];
  return fold_binary(b, value->op, operands[0], operands[1]);
}

/* A double has more than twice a float's digits, so one operation rounds the same way through it as directly. */
static IrValue *narrow_result(IrBuilder *b, IrValue *x) {
  if (is_widened(x)) return x->operands[0];
  if (x->op == IR_SELECT) {
    IrValue *arms[2];
    for (uint32_t i = 0; i < 2; i++)
      if (!ir_is_constant(x->operands[i + 1]) && !is_widened(x->operands[i + 1])) return NULL;
    for (uint32_t i = 0; i < 2; i++) arms[i] = fold_convert(b, IR_FCONVERT, float_like(x), x->operands[i + 1]);
    return folded(b, ir_select(b, x->operands[0], arms[0], arms[1]));
  }
  bool rounds_correctly = x->op == IR_FADD || x->op == IR_FSUB || x->op == IR_FMUL ||
                          ((x->op == IR_FDIV || x->op == IR_SQRT) && fold_traits(b)->rounds_division);
  return rounds_correctly ? on_floats(b, x) : NULL;
}

static bool holds_half(const IrValue *value) {
  IrType half = ir_type(IR_F16, 1);
  if (ir_is_constant(value))
    return is_number(value, ir_float_from_bits(half, ir_float_to_bits(half, number_of(value))));
  return value->op == IR_FCONVERT && (value->operands[0]->type.kind == IR_F16 || holds_half(value->operands[0]));
}

/* Halves and doubles meet by way of floats where that rounds no differently, so that the rules above apply. */
static IrValue *fold_conversion(IrBuilder *b, const IrValue *value) {
  IrValue *x = value->operands[0];
  IrKind from = x->type.kind, to = value->type.kind;
  if (from == IR_F64 && to == IR_F32) return narrow_result(b, x);
  if (to == IR_F16 && x->op == IR_FCONVERT && x->operands[0]->type.kind < from)
    return fold_convert(b, IR_FCONVERT, value->type, x->operands[0]);
  IrValue *single = NULL;
  if (from == IR_F16 && to == IR_F64) single = fold_convert(b, IR_FCONVERT, float_like(x), x);
  if (from == IR_F64 && x->operand_count == 2 && holds_half(x->operands[0]) && holds_half(x->operands[1]))
    single = narrow_result(b, x);
  if (!single) return NULL;
  IrValue *converted = fold_convert(b, IR_FCONVERT, value->type, single);
  converted->flags |= value->flags;
  return converted;
}

static IrValue *divide_by_constant(IrBuilder *b, IrValue *x, const IrValue *y) {
  int exponent;
  double divisor = number_of(y);
  bool is_exact = fabs(frexp(divisor, &exponent)) == 0.5;
  bool may_round = b->function->module->fast_math && x->type.kind == IR_F32 && isnormal(divisor);
  int limit = x->type.kind == IR_F16 ? 14 : 120;
  if ((!is_exact && !may_round) || exponent < -limit || exponent > limit) return NULL;
  return fold_binary(b, IR_FMUL, x, ir_float(b, x->type, 1 / divisor));
}

static IrValue *fold_mad(IrBuilder *b, IrValue *x, IrValue *y, IrValue *z) {
  if (is_number(z, -0.0)) return fold_binary(b, IR_FMUL, x, y);
  bool is_free = is_number(x, 1) || is_number(y, 1) || (ir_is_constant(x) && ir_is_constant(y));
  return is_free ? fold_binary(b, IR_FADD, fold_binary(b, IR_FMUL, x, y), z) : NULL;
}

IrValue *fold_float(IrBuilder *b, IrValue *value) {
  IrValue *x = value->operands[0];
  IrValue *y = value->operands[value->operand_count > 1];
  switch (value->op) {
  case IR_FADD:
    if (is_number(y, -0.0)) return x;
    return y->op == IR_FNEG ? fold_binary(b, IR_FSUB, x, y->operands[0]) : NULL;
  case IR_FSUB:
    if (is_number(y, 0)) return x;
    return y->op == IR_FNEG ? fold_binary(b, IR_FADD, x, y->operands[0]) : NULL;
  case IR_FMUL: return is_number(y, 1) ? x : is_number(y, -1) ? fold_unary(b, IR_FNEG, x) : NULL;
  case IR_FDIV: return ir_is_constant(y) ? divide_by_constant(b, x, y) : NULL;
  case IR_MAD: return fold_mad(b, x, y, value->operands[2]);
  case IR_FNEG: return x->op == IR_FNEG ? x->operands[0] : widen_afterwards(b, value);
  case IR_FABS:
    if (x->op == IR_FNEG || x->op == IR_FABS) return fold_unary(b, IR_FABS, x->operands[0]);
    return widen_afterwards(b, value);
  case IR_FLOOR:
  case IR_CEIL:
  case IR_TRUNC:
  case IR_RINT:
  case IR_FMIN:
  case IR_FMAX: return widen_afterwards(b, value);
  case IR_FEQ:
  case IR_FNE:
  case IR_FLT:
  case IR_FLE: return x->type.kind == IR_F64 ? compare_as_floats(b, value) : NULL;
  case IR_FTOU:
  case IR_FTOS: return is_widened(x) ? on_floats(b, value) : NULL;
  case IR_FCONVERT: return fold_conversion(b, value);
  /* SSE and NEON convert signed integers in one instruction. */
  case IR_UTOF:
    return fold_traits(b)->prefers_signed_conversions && is_never_negative(b, x)
               ? fold_convert(b, IR_STOF, value->type, x)
               : NULL;
  default: return NULL;
  }
}
