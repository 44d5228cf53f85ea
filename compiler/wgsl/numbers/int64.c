#include "compiler/wgsl/numbers/int64.h"

#include "compiler/wgsl/shader.h"

static IrValue *add(IrBuilder *b, IrValue *x, IrValue *y) { return ir_binary(b, IR_ADD, x, y); }

static IrValue *is_below(IrBuilder *b, IrValue *x, IrValue *y) {
  return ir_resize(b, ir_binary(b, IR_ULT, x, y), IR_I32, false);
}

static Pair from_word(IrBuilder *b, IrValue *word) { return (Pair){word, ir_i32(b, 0)}; }

static Pair each_word(IrBuilder *b, IrOp op, Pair x, Pair y) {
  IrValue *low = ir_binary(b, op, x.low, y.low);
  return (Pair){low, ir_binary(b, op, x.high, y.high)};
}

Pair pair_select(IrBuilder *b, IrValue *condition, Pair if_true, Pair if_false) {
  IrValue *low = ir_select(b, condition, if_true.low, if_false.low);
  return (Pair){low, ir_select(b, condition, if_true.high, if_false.high)};
}

static Pair add_pairs(IrBuilder *b, Pair x, Pair y) {
  Pair sum = each_word(b, IR_ADD, x, y);
  if (ir_is_bits(x.low, 0) || ir_is_bits(y.low, 0)) return sum;
  return (Pair){sum.low, add(b, sum.high, is_below(b, sum.low, x.low))};
}

static Pair subtract_pairs(IrBuilder *b, Pair x, Pair y) {
  Pair difference = each_word(b, IR_SUB, x, y);
  return (Pair){difference.low, ir_binary(b, IR_SUB, difference.high, is_below(b, x.low, y.low))};
}

static Pair multiply_words(IrBuilder *b, IrValue *x, IrValue *y) {
  if (ir_is_bits(x, 0) || ir_is_bits(y, 0)) return from_word(b, ir_i32(b, 0));
  IrValue *low = ir_binary(b, IR_MUL, x, y);
  return (Pair){low, ir_binary(b, IR_UMUL_HIGH, x, y)};
}

static Pair multiply_pairs(IrBuilder *b, Pair x, Pair y) {
  Pair product = multiply_words(b, x.low, y.low), cross = each_word(b, IR_MUL, x, (Pair){y.high, y.low});
  return (Pair){product.low, add(b, product.high, add(b, cross.low, cross.high))};
}

/* No sum here overflows: a product of two words leaves room for two more words. */
static Pair multiply_high(IrBuilder *b, Pair x, Pair y) {
  Pair carry = from_word(b, multiply_words(b, x.low, y.low).high);
  Pair first = add_pairs(b, multiply_words(b, x.high, y.low), carry);
  Pair second = add_pairs(b, multiply_words(b, x.low, y.high), from_word(b, first.low));
  Pair top = add_pairs(b, multiply_words(b, x.high, y.high), from_word(b, first.high));
  return add_pairs(b, top, from_word(b, second.high));
}

static Pair if_negative(IrBuilder *b, Pair tested, Pair value) {
  IrValue *mask = ir_binary_bits(b, IR_SSHR, tested.high, 31);
  return each_word(b, IR_AND, value, (Pair){mask, mask});
}

/* `main` shifted by `count` modulo 32, filled up with the bits of its neighbour `other`. */
static IrValue *funnel(IrBuilder *b, IrOp op, IrValue *main, IrValue *other, IrValue *count) {
  IrOp opposite = op == IR_SHL ? IR_USHR : IR_SHL;
  IrValue *shifted = ir_binary(b, op, main, count);
  if (ir_is_constant(count))
    return count->bits & 31 ? ir_binary(b, IR_OR, shifted, ir_binary_bits(b, opposite, other, -count->bits & 31))
                            : main;
  /* In two steps, since a shift by 32 would be one by 0. */
  other = ir_binary_bits(b, opposite, other, 1);
  return ir_binary(b, IR_OR, shifted, ir_binary(b, opposite, other, ir_unary(b, IR_NOT, count)));
}

static Pair shift_pair(IrBuilder *b, IrOp op, Pair x, IrValue *count) {
  Pair near, far;
  if (op == IR_SHL || op == IR_ROTL) {
    near.low = op == IR_SHL ? ir_binary(b, IR_SHL, x.low, count) : funnel(b, IR_SHL, x.low, x.high, count);
    near.high = funnel(b, IR_SHL, x.high, x.low, count);
    far = (Pair){op == IR_SHL ? ir_i32(b, 0) : near.high, near.low};
  } else {
    near.low = funnel(b, IR_USHR, x.low, x.high, count);
    near.high = ir_binary(b, op, x.high, count);
    far = (Pair){near.high, op == IR_USHR ? ir_i32(b, 0) : ir_binary_bits(b, IR_SSHR, x.high, 31)};
  }
  if (ir_is_constant(count)) return count->bits & 32 ? far : near;
  return pair_select(b, ir_binary_bits(b, IR_NE, ir_binary_bits(b, IR_AND, count, 32), 0), far, near);
}

static Pair count_zeros(IrBuilder *b, IrOp op, IrValue *first, IrValue *second) {
  IrValue *is_empty = ir_binary_bits(b, IR_EQ, first, 0);
  IrValue *zeros = ir_unary(b, op, ir_select(b, is_empty, second, first));
  return from_word(b, add(b, zeros, ir_select(b, is_empty, ir_i32(b, 32), ir_i32(b, 0))));
}

IrValue *pair_compare(IrBuilder *b, IrOp op, Pair x, Pair y) {
  if (op == IR_EQ || op == IR_NE) {
    Pair each = each_word(b, op, x, y);
    return ir_binary(b, op == IR_EQ ? IR_AND : IR_OR, each.low, each.high);
  }
  IrValue *by_low = ir_binary(b, op == IR_ULT || op == IR_SLT ? IR_ULT : IR_ULE, x.low, y.low);
  IrValue *by_high = ir_binary(b, op == IR_ULT || op == IR_ULE ? IR_ULT : IR_SLT, x.high, y.high);
  return ir_binary(b, IR_OR, by_high, ir_binary(b, IR_AND, ir_binary(b, IR_EQ, x.high, y.high), by_low));
}

Pair pair_compute(IrBuilder *b, IrOp op, Pair x, Pair y) {
  switch (op) {
  case IR_ADD: return add_pairs(b, x, y);
  case IR_SUB: return subtract_pairs(b, x, y);
  case IR_MUL: return multiply_pairs(b, x, y);
  case IR_UMUL_HIGH: return multiply_high(b, x, y);
  case IR_SMUL_HIGH: {
    Pair high = multiply_high(b, x, y);
    high = subtract_pairs(b, high, if_negative(b, x, y));
    return subtract_pairs(b, high, if_negative(b, y, x));
  }
  case IR_UMIN: return pair_select(b, pair_compare(b, IR_ULT, x, y), x, y);
  case IR_UMAX: return pair_select(b, pair_compare(b, IR_ULT, x, y), y, x);
  case IR_SMIN: return pair_select(b, pair_compare(b, IR_SLT, x, y), x, y);
  case IR_SMAX: return pair_select(b, pair_compare(b, IR_SLT, x, y), y, x);
  case IR_SHL:
  case IR_USHR:
  case IR_SSHR:
  case IR_ROTL: return shift_pair(b, op, x, y.low);
  case IR_CLZ: return count_zeros(b, op, x.high, x.low);
  case IR_CTZ: return count_zeros(b, op, x.low, x.high);
  case IR_POPCOUNT: {
    IrValue *low = ir_unary(b, op, x.low);
    return from_word(b, add(b, low, ir_unary(b, op, x.high)));
  }
  case IR_NOT: return each_word(b, IR_XOR, x, (Pair){ir_i32(b, UINT32_MAX), ir_i32(b, UINT32_MAX)});
  case IR_AND:
  case IR_OR:
  case IR_XOR: return each_word(b, op, x, y);
  default: refuse_operation(b->function, op);
  }
}
