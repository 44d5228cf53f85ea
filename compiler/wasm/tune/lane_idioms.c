/* Rewrites varying operations into forms that are cheaper in 128-bit vectors, though not as scalars. */
#include "compiler/wasm/unit.h"

enum { MAX_BITS_DEPTH = 5 };

static uint32_t most_bits(const IrValue *value, uint32_t depth) {
  uint32_t all = ir_lane_bits(value->type);
  if (ir_is_constant(value)) return value->bits ? 64 - (uint32_t)__builtin_clzll(value->bits) : 0;
  if (depth == MAX_BITS_DEPTH || !value->operand_count || !ir_op_is(value->op, IR_PURE)) return all;
  uint32_t x = most_bits(value->operands[0], depth + 1);
  uint32_t y = value->operand_count == 2 ? most_bits(value->operands[1], depth + 1) : all;
  uint32_t larger = x > y ? x : y;
  switch (value->op) {
  case IR_ZEXT: return x;
  case IR_NARROW: return x < all ? x : all;
  case IR_AND:
  case IR_UMIN: return x < y ? x : y;
  case IR_OR:
  case IR_XOR: return larger;
  case IR_ADD: return larger < all ? larger + 1 : all;
  case IR_MUL: return x + y < all ? x + y : all;
  case IR_USHR: {
    uint32_t count = ir_is_constant(value->operands[1]) ? value->operands[1]->bits % all : 0;
    return x > count ? x - count : 0;
  }
  default: return all;
  }
}

bool fits_in_bits(const IrValue *value, uint32_t bits) { return most_bits(value, 0) <= bits; }

static IrValue *high_word(IrBuilder *b, IrValue *x) {
  return ir_convert(b, IR_NARROW, IR_TYPE_I32, ir_binary_bits(b, IR_USHR, x, 32));
}

/* Shifts after narrowing, when a vector holds twice the lanes. */
static IrValue *low_word(IrBuilder *b, IrValue *x) {
  if (ir_is_constant(x)) return ir_i32(b, (uint32_t)x->bits);
  if (x->op == IR_ZEXT && x->operands[0]->type.kind == IR_I32) return x->operands[0];
  if (x->op == IR_AND && ir_is_bits(x->operands[1], UINT32_MAX)) return low_word(b, x->operands[0]);
  uint64_t count = x->op == IR_USHR && ir_is_constant(x->operands[1]) ? x->operands[1]->bits % 64 : 0;
  if (count > 32) return ir_binary_bits(b, IR_USHR, high_word(b, x->operands[0]), count - 32);
  if (count && count < 32 && fits_in_bits(x->operands[0], 32))
    return ir_binary_bits(b, IR_USHR, low_word(b, x->operands[0]), count);
  return ir_convert(b, IR_NARROW, IR_TYPE_I32, x);
}

static IrValue *multiply_words(IrBuilder *b, IrValue *x, IrValue *y) {
  if (!fits_in_bits(x, 32) || !fits_in_bits(y, 32)) return NULL;
  IrValue *left = ir_convert(b, IR_ZEXT, IR_TYPE_I64, low_word(b, x));
  return ir_binary(b, IR_MUL, left,
                   x == y              ? left
                   : ir_is_constant(y) ? y
                                       : ir_convert(b, IR_ZEXT, IR_TYPE_I64, low_word(b, y)));
}

/* x86 compares signed lanes in one instruction, and unsigned ones in up to four. */
static IrValue *compare_unsigned(IrBuilder *b, const IrValue *value) {
  IrValue *x = value->operands[0];
  IrValue *y = value->operands[1];
  if (!ir_is_integer(x->type)) return NULL;
  if (value->op == IR_ULT && x->type.kind == IR_I64 && ir_is_constant(y) && !(uint32_t)y->bits && y->bits) {
    IrOp op = fits_in_bits(x, 63) && fits_in_bits(y, 63) ? IR_SLT : IR_ULT;
    return ir_binary_bits(b, op, high_word(b, x), y->bits >> 32);
  }
  uint32_t bits = ir_lane_bits(x->type) - 1;
  return fits_in_bits(x, bits) && fits_in_bits(y, bits) ? ir_binary(b, value->op == IR_ULT ? IR_SLT : IR_SLE, x, y)
                                                        : NULL;
}

/* A true lane is -1. */
static IrValue *count_if(IrBuilder *b, const IrValue *select) {
  const IrValue *more = select->operands[1];
  IrValue *count = select->operands[2];
  if (select->type.kind != IR_I32 || more->op != IR_ADD || more->operands[0] != count ||
      !ir_is_bits(more->operands[1], 1))
    return NULL;
  return ir_binary(b, IR_SUB, count, ir_convert(b, IR_SEXT, IR_TYPE_I32, select->operands[0]));
}

static bool is_truth(const IrValue *value) { return value->op == IR_ZEXT && value->operands[0]->type.kind == IR_BOOL; }

static IrValue *rewrite(IrBuilder *b, IrValue *value, void *state) {
  if (value->type.lanes != 1 || !is_varying(variation_of(state, value))) return NULL;
  IrValue *x = value->operand_count ? value->operands[0] : NULL;
  switch (value->op) {
  case IR_MUL: return value->type.kind == IR_I64 ? multiply_words(b, x, value->operands[1]) : NULL;
  case IR_NARROW: return value->type.kind == IR_I32 && x->op == IR_USHR ? low_word(b, x) : NULL;
  case IR_ULT:
  case IR_ULE: return compare_unsigned(b, value);
  case IR_EQ:
  case IR_NE:
    return is_truth(x) && is_truth(value->operands[1])
               ? ir_binary(b, value->op, x->operands[0], value->operands[1]->operands[0])
               : NULL;
  case IR_SELECT: return count_if(b, value);
  default: return NULL;
  }
}

void use_lane_idioms(Divergence *divergence) { ir_rewrite(divergence->function, rewrite, divergence); }
