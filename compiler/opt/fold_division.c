/* Division by a constant becomes shifts, or a multiplication after Granlund and Montgomery, "Division by Invariant
 * Integers using Multiplication" (1994). The latter is for 64 bits in WGSL, which has no such division. The wasm back
 * end wants to see the division itself, to follow an index such as `id / 100`. */
#include "compiler/opt/fold.h"

static uint32_t ceiling_log2(uint64_t number) { return number > 1 ? 64 - (uint32_t)__builtin_clzll(number - 1) : 0; }

/* floor(high * 2^width / divisor), for high < divisor. */
static uint64_t divide_shifted(uint64_t high, uint32_t width, uint64_t divisor) {
  uint64_t quotient = 0;
  for (uint32_t i = 0; i < width; i++) {
    bool fits = high >= divisor - high;
    high = fits ? high - (divisor - high) : high * 2;
    quotient = quotient * 2 + fits;
  }
  return quotient;
}

static IrValue *unsigned_quotient(IrBuilder *b, IrValue *x, uint64_t divisor) {
  uint32_t width = ir_lane_bits(x->type);
  uint32_t log = ceiling_log2(divisor);
  if (is_power_of_two(divisor)) return fold_with_bits(b, IR_USHR, x, log);
  if (is_never_negative(b, x)) {
    uint64_t factor = divide_shifted(1ULL << (log - 1), width, divisor) + 1;
    return fold_with_bits(b, IR_USHR, fold_with_bits(b, IR_UMUL_HIGH, x, factor), log - 1);
  }
  uint64_t factor = divide_shifted((2ULL << (log - 1)) - divisor, width, divisor) + 1;
  IrValue *high = fold_with_bits(b, IR_UMUL_HIGH, x, factor);
  IrValue *half_rest = fold_with_bits(b, IR_USHR, fold_binary(b, IR_SUB, x, high), 1);
  return fold_with_bits(b, IR_USHR, fold_binary(b, IR_ADD, high, half_rest), log - 1);
}

static IrValue *signed_quotient(IrBuilder *b, IrValue *x, uint64_t magnitude) {
  if (magnitude == 1) return x;
  uint32_t width = ir_lane_bits(x->type);
  uint32_t log = ceiling_log2(magnitude);
  IrValue *sign = fold_with_bits(b, IR_SSHR, x, width - 1);
  if (is_power_of_two(magnitude))
    return fold_with_bits(b, IR_SSHR, fold_binary(b, IR_ADD, x, fold_with_bits(b, IR_USHR, sign, width - log)), log);
  uint64_t factor = divide_shifted(1ULL << (log - 1), width, magnitude) + 1;
  IrValue *high = fold_binary(b, IR_ADD, x, fold_with_bits(b, IR_SMUL_HIGH, x, factor));
  return fold_binary(b, IR_SUB, fold_with_bits(b, IR_SSHR, high, log - 1), sign);
}

IrValue *fold_division(IrBuilder *b, IrValue *value) {
  IrValue *x = value->operands[0];
  IrValue *y = value->operands[1];
  bool is_signed = value->op == IR_SDIV || value->op == IR_SREM;
  bool is_remainder = value->op == IR_UREM || value->op == IR_SREM;
  if (is_signed && is_never_negative(b, x) && is_never_negative(b, y))
    return fold_binary(b, is_remainder ? IR_UREM : IR_UDIV, x, y);
  if (!is_signed && y->op == IR_SHL && ir_is_bits(y->operands[0], 1))
    return is_remainder ? fold_binary(b, IR_AND, x, fold_with_bits(b, IR_ADD, y, UINT64_MAX))
                        : fold_binary(b, IR_USHR, x, y->operands[1]);
  if (!ir_is_constant(y) || !y->bits) return NULL;
  if (!is_signed && fold_range(b, x).umax < y->bits) return is_remainder ? x : ir_constant(b, x->type, 0);
  if (value->op == IR_UREM && is_power_of_two(y->bits)) return fold_with_bits(b, IR_AND, x, y->bits - 1);
  bool is_negative = is_signed && ir_signed_bits(y->type, y->bits) < 0;
  uint64_t magnitude = is_negative ? -y->bits & ir_lane_mask(y->type) : y->bits;
  bool is_wanted = (fold_traits(b)->prefers_shifts && is_power_of_two(magnitude)) ||
                   (x->type.kind == IR_I64 && !fold_traits(b)->divides_64_bits);
  if (!is_wanted && magnitude != 1) return NULL;
  IrValue *quotient = is_signed ? signed_quotient(b, x, magnitude) : unsigned_quotient(b, x, magnitude);
  if (is_remainder) return fold_binary(b, IR_SUB, x, fold_with_bits(b, IR_MUL, quotient, magnitude));
  return is_negative ? fold_binary(b, IR_SUB, ir_constant(b, x->type, 0), quotient) : quotient;
}
