#include "compiler/analysis/range.h"

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t greatest(uint64_t a, uint64_t b) { return a > b ? a : b; }
static int64_t signed_least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t signed_greatest(int64_t a, int64_t b) { return a > b ? a : b; }
static uint64_t sign_bit(Range x) { return 1ULL << (x.width - 1); }
static int64_t as_signed(Range x, uint64_t bits) { return (int64_t)((bits ^ sign_bit(x)) - sign_bit(x)); }
static uint64_t as_unsigned(Range x, int64_t number) { return (uint64_t)number & range_mask(x); }
static uint64_t fill_down(uint64_t bits) { return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0; }
static uint64_t trailing_ones(uint64_t bits) { return bits & ~(bits + 1); }

Range range_any(uint32_t width) {
  uint64_t all = UINT64_MAX >> (64 - width);
  return (Range){0, all, -(int64_t)(all >> 1) - 1, (int64_t)(all >> 1), 0, 0, width};
}

/* Lets each of the three views learn from the others. If they contradict, which only code that never runs can bring
 * about, the answer is `otherwise`. */
static Range tighten(Range x, const Range *otherwise) {
  uint64_t all = range_mask(x), sign = sign_bit(x), multiple = trailing_ones(x.zeros);
  x.umin = greatest(x.umin, x.ones);
  x.umax = least(x.umax, all & ~x.zeros) & ~multiple;
  x.smin = signed_greatest(x.smin, as_signed(x, x.ones | (sign & ~x.zeros)));
  x.smax = signed_least(x.smax, as_signed(x, all & ~x.zeros & (~sign | x.ones)));
  if (multiple < all) x.smax = (int64_t)((uint64_t)x.smax & ~multiple);
  /* The members that are not negative, and those that are, are each one interval in both views. */
  uint64_t low = greatest(x.umin, (uint64_t)signed_greatest(x.smin, 0)), high = least(x.umax, (uint64_t)x.smax);
  uint64_t negative_low = greatest(x.umin, as_unsigned(x, x.smin));
  uint64_t negative_high = least(x.umax, as_unsigned(x, signed_least(x.smax, -1)));
  bool has_positive = x.smax >= 0 && low <= high, has_negative = x.smin < 0 && negative_low <= negative_high;
  if ((!has_positive && !has_negative) || x.zeros & x.ones) return otherwise ? *otherwise : range_any(x.width);
  x.umin = has_positive ? low : negative_low;
  x.umax = has_negative ? negative_high : high;
  x.smin = as_signed(x, has_negative ? negative_low : low);
  x.smax = as_signed(x, has_positive ? high : negative_high);
  uint64_t shared = all & ~fill_down(x.umin ^ x.umax);
  x.zeros |= shared & ~x.umin;
  x.ones |= shared & x.umin;
  return x;
}

static Range loose_arc(uint32_t width, uint64_t start, uint64_t span) {
  Range x = range_any(width);
  uint64_t all = x.umax;
  start &= all;
  if (span <= all - start) {
    x.umin = start;
    x.umax = start + span;
  }
  if (span <= all - (start ^ sign_bit(x))) {
    x.smin = as_signed(x, start);
    x.smax = as_signed(x, (start + span) & all);
  }
  return x;
}

Range range_arc(uint32_t width, uint64_t start, uint64_t span) {
  Range x = loose_arc(width, start, span);
  if (span) return tighten(x, NULL);
  x.ones = x.umin;
  x.zeros = range_mask(x) & ~x.umin;
  return x;
}

Range range_join(Range x, Range y) {
  return (Range){least(x.umin, y.umin),
                 greatest(x.umax, y.umax),
                 signed_least(x.smin, y.smin),
                 signed_greatest(x.smax, y.smax),
                 x.zeros & y.zeros,
                 x.ones & y.ones,
                 x.width};
}

static Range loose_meet(Range x, Range y) {
  return (Range){greatest(x.umin, y.umin),
                 least(x.umax, y.umax),
                 signed_greatest(x.smin, y.smin),
                 signed_least(x.smax, y.smax),
                 x.zeros | y.zeros,
                 x.ones | y.ones,
                 x.width};
}

Range range_meet(Range x, Range y) { return tighten(loose_meet(x, y), &x); }

typedef struct Arc {
  uint64_t start, span;
} Arc;

static Arc shortest_arc(Range x) {
  uint64_t signed_span = (uint64_t)x.smax - (uint64_t)x.smin;
  return signed_span < x.umax - x.umin ? (Arc){(uint64_t)x.smin, signed_span} : (Arc){x.umin, x.umax - x.umin};
}

static Range with_bits(Range x, uint64_t known, uint64_t bits) {
  x.zeros |= known & ~bits & range_mask(x);
  x.ones |= known & bits & range_mask(x);
  return x;
}

static uint64_t known_in_both(Range x, Range y) { return trailing_ones((x.zeros | x.ones) & (y.zeros | y.ones)); }

static Range add(Range x, Range y, bool subtracts) {
  Arc a = shortest_arc(x), b = shortest_arc(y);
  uint64_t span = a.span + b.span < a.span ? UINT64_MAX : a.span + b.span;
  Range sum = loose_arc(x.width, subtracts ? a.start - b.start - b.span : a.start + b.start, span);
  return with_bits(sum, known_in_both(x, y), subtracts ? x.ones - y.ones : x.ones + y.ones);
}

static Range multiply(Range x, Range y) {
  Range product = range_any(x.width);
  uint64_t top;
  if (!__builtin_mul_overflow(x.umax, y.umax, &top))
    product = loose_arc(x.width, x.umin * y.umin, top - x.umin * y.umin);
  int64_t low = INT64_MAX, high = INT64_MIN;
  bool overflows = false;
  for (uint32_t i = 0; i < 4; i++) {
    int64_t corner;
    overflows |= __builtin_mul_overflow(i & 1 ? x.smin : x.smax, i & 2 ? y.smin : y.smax, &corner);
    low = signed_least(low, corner);
    high = signed_greatest(high, corner);
  }
  if (!overflows) product = loose_meet(product, loose_arc(x.width, (uint64_t)low, (uint64_t)high - (uint64_t)low));
  uint32_t zeros = range_trailing_zeros(x) + range_trailing_zeros(y);
  product = with_bits(product, zeros < 64 ? (1ULL << zeros) - 1 : UINT64_MAX, 0);
  return with_bits(product, known_in_both(x, y), x.ones * y.ones);
}

static Range shift(IrOp op, Range x, Range count) {
  uint64_t last = x.width - 1, all = range_mask(x);
  bool is_constant = ((count.zeros | count.ones) & last) == last;
  uint64_t fewest = count.umax <= last ? count.umin : count.ones & last;
  uint64_t most = count.umax <= last ? count.umax : last & ~count.zeros;
  Range result = range_any(x.width);
  if (op == IR_SHL) {
    result = multiply(x, with_bits(range_between(x.width, 1ULL << fewest, 1ULL << most), (1ULL << fewest) - 1, 0));
    return is_constant ? with_bits(result, (x.zeros | x.ones) << most, x.ones << most) : result;
  }
  if (op == IR_USHR) {
    result.umin = x.umin >> most;
    result.umax = x.umax >> fewest;
  } else {
    result.smin = x.smin >> (x.smin < 0 ? fewest : most);
    result.smax = x.smax >> (x.smax < 0 ? most : fewest);
  }
  return is_constant ? with_bits(result, ((x.zeros | x.ones) & all) >> most, x.ones >> most) : result;
}

/* Nothing is known where the divisor may be zero. */
static Range divide(IrOp op, Range x, Range y) {
  Range result = range_any(x.width);
  if (op == IR_UDIV || op == IR_UREM ? !y.umin : y.smin <= 0) return result;
  if (op == IR_UDIV) {
    result.umin = x.umin / y.umax;
    result.umax = x.umax / y.umin;
  } else if (op == IR_SDIV) {
    result.smin = x.smin / (x.smin < 0 ? y.smin : y.smax);
    result.smax = x.smax / (x.smax < 0 ? y.smax : y.smin);
  } else if (x.umax < y.umin) {
    return x;
  } else if (op == IR_UREM) {
    result.umax = least(x.umax, y.umax - 1);
  } else {
    result.smin = signed_greatest(signed_least(x.smin, 0), 1 - y.smax);
    result.smax = signed_least(signed_greatest(x.smax, 0), y.smax - 1);
  }
  return result;
}

static Range compare(IrOp op, Range x, Range y) {
  bool differ =
      x.umax < y.umin || y.umax < x.umin || x.smax < y.smin || y.smax < x.smin || x.zeros & y.ones || x.ones & y.zeros;
  bool may_be_unequal = x.umin != y.umax || x.umax != y.umin;
  bool may_hold, may_fail;
  switch (op) {
  case IR_EQ: may_hold = !differ, may_fail = may_be_unequal; break;
  case IR_NE: may_hold = may_be_unequal, may_fail = !differ; break;
  case IR_ULT: may_hold = x.umin < y.umax, may_fail = x.umax >= y.umin; break;
  case IR_ULE: may_hold = x.umin <= y.umax, may_fail = x.umax > y.umin; break;
  case IR_SLT: may_hold = x.smin < y.smax, may_fail = x.smax >= y.smin; break;
  case IR_SLE: may_hold = x.smin <= y.smax, may_fail = x.smax > y.smin; break;
  default: may_hold = may_fail = true; break;
  }
  return may_hold == may_fail ? range_any(1) : range_exactly(1, may_hold);
}

static Range operate(IrOp op, uint32_t width, Range x, Range y) {
  Range any = range_any(width), either = range_join(x, y);
  uint64_t known = x.zeros | x.ones;
  switch (op) {
  case IR_ADD: return add(x, y, false);
  case IR_SUB: return add(x, y, true);
  case IR_MUL: return multiply(x, y);
  case IR_UMUL_HIGH:
    return width == 64 ? loose_arc(width, 0, least(x.umax, y.umax))
                       : range_between(width, x.umin * y.umin >> width, x.umax * y.umax >> width);
  case IR_UDIV:
  case IR_SDIV:
  case IR_UREM:
  case IR_SREM: return divide(op, x, y);
  case IR_UMIN: either.umax = least(x.umax, y.umax); return either;
  case IR_UMAX: either.umin = greatest(x.umin, y.umin); return either;
  case IR_SMIN: either.smax = signed_least(x.smax, y.smax); return either;
  case IR_SMAX: either.smin = signed_greatest(x.smin, y.smin); return either;
  case IR_SHL:
  case IR_USHR:
  case IR_SSHR: return shift(op, x, y);
  case IR_CLZ:
  case IR_CTZ:
  case IR_POPCOUNT: return loose_arc(width, 0, width);
  case IR_AND: any.umax = least(x.umax, y.umax); return with_bits(any, x.zeros | y.zeros | either.ones, either.ones);
  case IR_OR:
  case IR_XOR:
    if (x.umax <= any.umax - y.umax) any.umax = x.umax + y.umax;
    if (op == IR_XOR) return with_bits(any, known & (y.zeros | y.ones), x.ones ^ y.ones);
    any.umin = greatest(x.umin, y.umin);
    return with_bits(any, x.ones | y.ones | either.zeros, x.ones | y.ones);
  case IR_NOT: return (Range){any.umax - x.umax, any.umax - x.umin, ~x.smax, ~x.smin, x.ones, x.zeros, width};
  case IR_NARROW: return with_bits(loose_arc(width, shortest_arc(x).start, shortest_arc(x).span), known, x.ones);
  case IR_ZEXT: return with_bits(loose_arc(width, x.umin, x.umax - x.umin), known, x.ones);
  case IR_SEXT:
    return with_bits(loose_arc(width, (uint64_t)x.smin, (uint64_t)x.smax - (uint64_t)x.smin), known, x.ones);
  default: return ir_ops[op].shape == IR_SHAPE_COMPARE ? compare(op, x, y) : any;
  }
}

Range range_operate(IrOp op, uint32_t width, Range x, Range y) { return tighten(operate(op, width, x, y), NULL); }

Range range_assume(Range x, IrOp op, Range y, bool is_second, bool truth) {
  Range any = range_any(x.width), part = x;
  if (op == IR_EQ || op == IR_NE) {
    if (truth == (op == IR_EQ)) return range_meet(x, y);
    if (!range_is_constant(y) || range_is_constant(x)) return x;
    part.umin += x.umin == y.umin;
    part.umax -= x.umax == y.umin;
    part.smin += x.smin == y.smin;
    part.smax -= x.smax == y.smin;
    return tighten(part, &x);
  }
  bool is_strict = (op == IR_ULT || op == IR_SLT) == truth, is_below = is_second != truth;
  if (op == IR_ULT || op == IR_ULE) {
    if (is_below && y.umax) part.umax = least(x.umax, y.umax - is_strict);
    if (is_below && !y.umax) part.umax = 0;
    if (!is_below) part.umin = greatest(x.umin, y.umin + (is_strict && y.umin < any.umax));
  } else if (is_below) {
    part.smax = signed_least(x.smax, y.smax - (is_strict && y.smax > any.smin));
  } else {
    part.smin = signed_greatest(x.smin, y.smin + (is_strict && y.smin < any.smax));
  }
  return tighten(part, &x);
}

Range range_induct(Range first, Range known, Range stepped, Range step) {
  Range any = range_any(first.width), from = loose_meet(known, stepped), result = known;
  if (step.smin >= 0) {
    if (from.umax <= any.umax - step.umax) result.umin = first.umin;
    if (from.smax <= any.smax - step.smax) result.smin = first.smin;
  } else if (step.smax <= 0) {
    if (from.umin >= -(uint64_t)step.smin) result.umax = first.umax;
    if (from.smin >= any.smin - step.smin) result.smax = first.smax;
  }
  return tighten(with_bits(result, trailing_ones(step.zeros) & (first.zeros | first.ones), first.ones), NULL);
}
