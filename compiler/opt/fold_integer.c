/* Integer arithmetic, shifts and changes of width. */
#include "compiler/opt/fold.h"

/* (x op c) op d, for an associative operation. */
static IrValue *merge_constants(IrBuilder *b, IrOp op, IrValue *x, IrValue *constant) {
  if (!ir_is_constant(constant) || !has_constant(x, op)) return NULL;
  return fold_binary(b, op, x->operands[0], fold_binary(b, op, x->operands[1], constant));
}

/* Two shifts that bring in no common bits, joined by or, xor or add. */
static IrValue *as_rotation(IrBuilder *b, IrValue *x, IrValue *y) {
  IrValue *left = x->op == IR_SHL ? x : y;
  IrValue *right = x->op == IR_SHL ? y : x;
  if (!has_constant(left, IR_SHL) || !has_constant(right, IR_USHR) || left->operands[0] != right->operands[0])
    return NULL;
  if (left->operands[1]->bits + right->operands[1]->bits != ir_lane_bits(x->type)) return NULL;
  return fold_binary(b, IR_ROTL, left->operands[0], left->operands[1]);
}

/* Whether `count` is minus `other`, as a shift takes it. */
static bool is_opposite_count(const IrValue *count, const IrValue *other) {
  return count->op == IR_SUB && count->operands[1] == other && ir_is_constant(count->operands[0]) &&
         count->operands[0]->bits % ir_lane_bits(count->type) == 0;
}

/* x << n | x >> -n. Where n is 0 both shifts give x, so only an or will do. */
static IrValue *as_variable_rotation(IrBuilder *b, IrValue *x, IrValue *y) {
  IrValue *left = x->op == IR_SHL ? x : y;
  IrValue *right = x->op == IR_SHL ? y : x;
  if (left->op != IR_SHL || right->op != IR_USHR || left->operands[0] != right->operands[0]) return NULL;
  IrValue *count = left->operands[1];
  bool rotates = is_opposite_count(count, right->operands[1]) || is_opposite_count(right->operands[1], count);
  return rotates ? fold_binary(b, IR_ROTL, left->operands[0], count) : NULL;
}

static IrValue *fold_add(IrBuilder *b, IrValue *x, IrValue *y) {
  if (ir_is_bits(y, 0)) return x;
  if (x->op == IR_SUB && x->operands[1] == y) return x->operands[0];
  if (y->op == IR_SUB && y->operands[1] == x) return y->operands[0];
  if (y->op == IR_SUB && ir_is_bits(y->operands[0], 0)) return fold_binary(b, IR_SUB, x, y->operands[1]);
  if (ir_is_constant(y) && x->op == IR_SUB && ir_is_constant(x->operands[0]))
    return fold_binary(b, IR_SUB, fold_binary(b, IR_ADD, x->operands[0], y), x->operands[1]);
  IrValue *merged = merge_constants(b, IR_ADD, x, y);
  return merged ? merged : as_rotation(b, x, y);
}

static IrValue *fold_subtract(IrBuilder *b, IrValue *x, IrValue *y) {
  if (x == y) return ir_constant(b, x->type, 0);
  if (ir_is_constant(y)) return fold_with_bits(b, IR_ADD, x, -y->bits);
  for (uint32_t i = 0; i < 2 && x->op == IR_ADD; i++)
    if (x->operands[i] == y) return x->operands[!i];
  if (y->op == IR_SUB && y->operands[0] == x) return y->operands[1];
  if (ir_is_bits(x, 0) && is_extension(y) && y->operands[0]->type.kind == IR_BOOL)
    return fold_convert(b, y->op == IR_ZEXT ? IR_SEXT : IR_ZEXT, x->type, y->operands[0]);
  if (x->op != IR_POINTER_TO_INT || y->op != IR_POINTER_TO_INT) return NULL;
  const IrValue *moved = x->operands[0];
  if (moved->op != IR_OFFSET || moved->operands[0] != y->operands[0]) return NULL;
  return fold_with_bits(b, IR_MUL, moved->operands[1], moved->immediate);
}

static IrValue *fold_multiply(IrBuilder *b, IrValue *x, IrValue *y) {
  if (!ir_is_constant(y)) return NULL;
  if (y->bits <= 1) return y->bits ? x : y;
  if (y->bits == ir_lane_mask(y->type)) return fold_binary(b, IR_SUB, ir_constant(b, x->type, 0), x);
  if (has_constant(x, IR_SHL)) return fold_with_bits(b, IR_MUL, x->operands[0], y->bits << x->operands[1]->bits);
  /* Shaders keep a product of words, which reads better and costs the same. */
  if (is_power_of_two(y->bits) && (fold_traits(b)->prefers_shifts || y->type.kind == IR_I64))
    return fold_with_bits(b, IR_SHL, x, (uint64_t)__builtin_ctzll(y->bits));
  return merge_constants(b, IR_MUL, x, y);
}

static IrValue *fold_shift(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
  uint32_t width = ir_lane_bits(x->type);
  if (ir_is_bits(x, 0)) return x;
  if (has_constant(y, IR_AND) && (y->operands[1]->bits & (width - 1)) == width - 1)
    return fold_binary(b, op, x, y->operands[0]);
  if (op == IR_SSHR && is_never_negative(b, x)) return fold_binary(b, IR_USHR, x, y);
  if (!ir_is_constant(y)) return NULL;
  uint64_t count = y->bits;
  if (count >= width) return fold_with_bits(b, op, x, count & (width - 1));
  if (!count) return x;
  if (op == IR_USHR && !(fold_range(b, x).umax >> count)) return ir_constant(b, x->type, 0);
  if (op == IR_USHR && has_constant(x, IR_SHL) && x->operands[1] == y)
    return fold_with_bits(b, IR_AND, x->operands[0], ir_lane_mask(x->type) >> count);
  if (op == IR_SSHR && x->op == IR_SEXT && x->operands[0]->type.kind == IR_BOOL) return x;
  if (!has_constant(x, op)) return NULL;
  count += x->operands[1]->bits;
  if (count < width || op == IR_ROTL) return fold_with_bits(b, op, x->operands[0], count);
  return op == IR_SSHR ? fold_with_bits(b, op, x->operands[0], width - 1) : ir_constant(b, x->type, 0);
}

static IrValue *fold_extreme(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
  if (x == y) return x;
  if (!ir_is_constant(y)) return NULL;
  IrOp at_most = op == IR_UMIN || op == IR_UMAX ? IR_ULE : IR_SLE;
  bool is_minimum = op == IR_UMIN || op == IR_SMIN;
  Range range = fold_range(b, x), bound = fold_range(b, y);
  if (range_operate(at_most, 1, range, bound).ones) return is_minimum ? x : y;
  if (range_operate(at_most, 1, bound, range).ones) return is_minimum ? y : x;
  return merge_constants(b, op, x, y);
}

IrValue *fold_integer(IrBuilder *b, IrValue *value) {
  IrValue *x = value->operands[0];
  IrValue *y = value->operands[value->operand_count - 1];
  switch (value->op) {
  case IR_ADD: return fold_add(b, x, y);
  case IR_SUB: return fold_subtract(b, x, y);
  case IR_MUL: return fold_multiply(b, x, y);
  case IR_UDIV:
  case IR_SDIV:
  case IR_UREM:
  case IR_SREM: return fold_division(b, value);
  case IR_SHL:
  case IR_USHR:
  case IR_SSHR:
  case IR_ROTL: return fold_shift(b, value->op, x, y);
  case IR_UMIN:
  case IR_UMAX:
  case IR_SMIN:
  case IR_SMAX: return fold_extreme(b, value->op, x, y);
  default: return NULL;
  }
}

static bool is_extended_boolean(const IrValue *value) {
  return is_extension(value) && value->operands[0]->type.kind == IR_BOOL;
}

static IrValue *fold_not(IrBuilder *b, IrValue *x) {
  if (x->op == IR_SEXT && is_extended_boolean(x))
    return fold_convert(b, IR_SEXT, x->type, fold_unary(b, IR_NOT, x->operands[0]));
  switch (x->op) {
  case IR_NOT: return x->operands[0];
  case IR_EQ: return fold_binary(b, IR_NE, x->operands[0], x->operands[1]);
  case IR_NE: return fold_binary(b, IR_EQ, x->operands[0], x->operands[1]);
  case IR_FEQ: return fold_binary(b, IR_FNE, x->operands[0], x->operands[1]);
  case IR_FNE: return fold_binary(b, IR_FEQ, x->operands[0], x->operands[1]);
  case IR_ULT: return fold_binary(b, IR_ULE, x->operands[1], x->operands[0]);
  case IR_ULE: return fold_binary(b, IR_ULT, x->operands[1], x->operands[0]);
  case IR_SLT: return fold_binary(b, IR_SLE, x->operands[1], x->operands[0]);
  case IR_SLE: return fold_binary(b, IR_SLT, x->operands[1], x->operands[0]);
  default: return NULL;
  }
}

IrValue *fold_logic(IrBuilder *b, IrValue *value) {
  IrOp op = value->op;
  IrValue *x = value->operands[0];
  if (op == IR_NOT) return fold_not(b, x);
  if (op != IR_AND && op != IR_OR && op != IR_XOR) return NULL;
  IrValue *y = value->operands[1];
  if (x == y) return op == IR_XOR ? ir_constant(b, x->type, 0) : x;
  if (ir_is_bits(y, 0)) return op == IR_AND ? y : x;
  if (ir_is_bits(y, ir_lane_mask(y->type))) return op == IR_AND ? x : op == IR_OR ? y : fold_unary(b, IR_NOT, x);
  if (is_extended_boolean(x) && is_extended_boolean(y) && x->op == y->op)
    return fold_convert(b, x->op, x->type, fold_binary(b, op, x->operands[0], y->operands[0]));
  IrValue *rotation = op == IR_OR ? as_variable_rotation(b, x, y) : NULL;
  if (rotation) return rotation;
  if (!ir_is_constant(y)) return op == IR_AND ? NULL : as_rotation(b, x, y);
  if (op == IR_AND) {
    uint64_t possible = ir_lane_mask(x->type) & ~fold_range(b, x).zeros;
    if (!(possible & ~y->bits)) return x;
    if (!(possible & y->bits)) return ir_constant(b, x->type, 0);
  }
  if (y->bits == 1 && is_extended_boolean(x) && (op == IR_AND || (op == IR_XOR && x->op == IR_ZEXT)))
    return fold_convert(b, IR_ZEXT, x->type, op == IR_AND ? x->operands[0] : fold_unary(b, IR_NOT, x->operands[0]));
  return merge_constants(b, op, x, y);
}

/* Whether the low bits of the result need only the low bits of the operands. */
static bool keeps_low_bits(const IrValue *value, uint32_t width) {
  IrOp op = value->op;
  if (has_constant(value, IR_SHL)) return value->operands[1]->bits < width;
  return op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
}

static bool narrows_freely(const IrValue *value, uint32_t width, uint32_t depth) {
  if (ir_is_constant(value) || (is_extension(value) && ir_lane_bits(value->operands[0]->type) <= width)) return true;
  return depth && keeps_low_bits(value, width) && narrows_freely(value->operands[0], width, depth - 1) &&
         narrows_freely(value->operands[1], width, depth - 1);
}

/* Whether it is a sum or a product with a widened term, as an index of type long is. */
static bool has_widened_term(const IrValue *value, uint32_t depth) {
  if (is_extension(value)) return true;
  return depth && (value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL) &&
         (has_widened_term(value->operands[0], depth - 1) || has_widened_term(value->operands[1], depth - 1));
}

/* The 32-bit integer of which `value` is the extension by `op`, or NULL. */
static IrValue *unextended(IrBuilder *b, IrValue *value, IrOp op, IrType narrow) {
  if (value->op == op && ir_same_type(value->operands[0]->type, narrow)) return value->operands[0];
  if (!ir_is_constant(value)) return NULL;
  uint64_t low = value->bits & ir_lane_mask(narrow);
  return value->bits == (op == IR_ZEXT ? low : (uint64_t)ir_signed_bits(narrow, low)) ? ir_constant(b, narrow, low)
                                                                                      : NULL;
}

static IrValue *as_high_product(IrBuilder *b, IrType type, const IrValue *shift) {
  if ((shift->op != IR_USHR && shift->op != IR_SSHR) || !ir_is_bits(shift->operands[1], 32)) return NULL;
  const IrValue *product = shift->operands[0];
  if (type.kind != IR_I32 || product->op != IR_MUL || !is_extension(product->operands[0])) return NULL;
  IrOp extension = product->operands[0]->op;
  IrValue *x = unextended(b, product->operands[0], extension, type);
  IrValue *y = unextended(b, product->operands[1], extension, type);
  return x && y ? fold_binary(b, extension == IR_ZEXT ? IR_UMUL_HIGH : IR_SMUL_HIGH, x, y) : NULL;
}

IrValue *fold_resize(IrBuilder *b, IrValue *value) {
  IrValue *x = value->operands[0];
  IrType type = value->type;
  if (!is_extension(value) && value->op != IR_NARROW) return NULL;
  if (is_extension(value)) {
    if (x->op == value->op || x->op == IR_ZEXT) return fold_convert(b, x->op, type, x->operands[0]);
    if (x->op != IR_NARROW || !ir_same_type(x->operands[0]->type, type)) return NULL;
    Range wide = fold_range(b, x->operands[0]);
    uint32_t kept = ir_lane_bits(x->type);
    return (value->op == IR_SEXT ? range_fits_signed(wide, kept) : range_fits_unsigned(wide, kept)) ? x->operands[0]
                                                                                                    : NULL;
  }
  if (x->op == IR_NARROW || is_extension(x))
    return fold_convert(b, x->operands[0]->type.kind > type.kind ? IR_NARROW : x->op, type, x->operands[0]);
  /* Both targets do narrower arithmetic in 32 bits anyway. */
  if (type.kind != IR_I32) return NULL;
  if (!narrows_freely(x, 32, 5) && !has_widened_term(x, 4)) return as_high_product(b, type, x);
  IrValue *left = fold_convert(b, IR_NARROW, type, x->operands[0]);
  return fold_binary(b, x->op, left, fold_convert(b, IR_NARROW, type, x->operands[1]));
}
