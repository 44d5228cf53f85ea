/* The sequences for integer operations on vectors. */
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/select/emitter.h"

static Opcode opcode_for(IrOp op, uint32_t size) { return choice_for(selection_of(op, true), size).opcode; }

static Local shift(Emitter *e, Opcode opcode, Local x, uint32_t count) {
  return count ? code_simd(e->code, opcode, x, code_i32(e->code, count)) : x;
}

static Local multiply_by_shifts(Emitter *e, Local x, uint64_t factor, uint32_t size) {
  uint64_t low = factor & (0 - factor);
  bool adds = __builtin_popcountll(factor) <= 2;
  uint64_t high = adds ? factor - low : factor + low;
  /* Three instructions only beat a product of 64 bits, and two one of 32. */
  if (!has_two_terms(factor) || (high && (size < 4 || (size == 4 && (low > 1 || high > UINT32_MAX))))) return 0;
  Local low_term = shift(e, opcode_for(IR_SHL, size), x, (uint32_t)__builtin_ctzll(low));
  if (!high) return low_term;
  Local high_term = shift(e, opcode_for(IR_SHL, size), x, (uint32_t)__builtin_ctzll(high));
  return code_simd(e->code, opcode_for(adds ? IR_ADD : IR_SUB, size), high_term, low_term);
}

/* Of the low or the high half of lanes of `size` bytes, which is 2 or 4. */
static Local widening_product(Emitter *e, uint32_t size, bool is_signed, uint32_t half, Local x, Local y) {
  Opcode low = size == 2 ? I32X4_EXTMUL_LOW_S : I64X2_EXTMUL_LOW_S;
  return code_simd(e->code, low + (is_signed ? 0 : EXTEND_UNSIGNED) + half, x, y);
}

/* The v128 of half-size lanes from which `extension` makes this part of the operand, or 0. */
static Local unextended_part(Emitter *e, const IrValue *operand, IrOp extension, uint32_t part) {
  uint32_t half_size = lane_size(operand->type) / 2;
  if (ir_is_constant(operand))
    return operand->bits >> (8 * half_size - (extension == IR_SEXT)) ? 0
                                                                     : code_repeated(e->code, half_size, operand->bits);
  const IrValue *extended = common_scalar(operand) ? common_scalar(operand) : operand;
  if (extended->op != extension || lane_size(extended->operands[0]->type) != half_size) return 0;
  return extended == operand ? v128_of(e, operand->operands[0], part / 2)
                             : code_splat(e->code, half_size, local_of(e, extended->operands[0]));
}

/* The low words of the four 64-bit lanes around `part`. The shuffle does the work of a mask or a shift by 32. */
static Local packed_words(Emitter *e, const IrValue *operand, uint32_t part) {
  Local unextended = unextended_part(e, operand, IR_ZEXT, part);
  if (unextended) return unextended;
  uint32_t high = operand->op == IR_USHR && ir_is_bits(operand->operands[1], 32);
  if (high || (operand->op == IR_AND && ir_is_bits(operand->operands[1], UINT32_MAX))) operand = operand->operands[0];
  Local first = v128_of(e, operand, part & ~1U);
  Local second = operand->type.lanes > 2 ? v128_of(e, operand, part | 1) : first;
  return code_shuffle(e->code, first, second, high, high + 2, high + 4, high + 6);
}

Local emit_product(Emitter *e, const IrValue *value, uint32_t part) {
  uint32_t size = lane_size(value->type);
  IrOp extension = value->operands[common_scalar(value->operands[0]) != NULL]->op;
  if (size > 2 && (extension == IR_ZEXT || extension == IR_SEXT)) {
    Local x = unextended_part(e, value->operands[0], extension, part);
    Local y = x ? unextended_part(e, value->operands[1], extension, part) : 0;
    if (y) return widening_product(e, size / 2, extension == IR_SEXT, part % 2, x, y);
  }
  const IrValue *x = value->operands[0], *y = value->operands[1];
  Local shifted = ir_is_constant(y) ? multiply_by_shifts(e, v128_of(e, x, part), y->bits, size) : 0;
  if (shifted || size < 8 || !fits_in_word(x) || !fits_in_word(y)) return shifted;
  Local left = packed_words(e, x, part);
  return widening_product(e, 4, false, part % 2, left, packed_words(e, y, part));
}

static Local multiply_high(Emitter *e, bool is_signed, Local x, Local y) {
  Local low = widening_product(e, 4, is_signed, 0, x, y);
  return code_shuffle(e->code, low, widening_product(e, 4, is_signed, 1, x, y), 1, 3, 5, 7);
}

Local emit_high_product(Emitter *e, const IrValue *value, uint32_t part) {
  if (is_long_high_product(value)) return 0;
  bool is_signed = value->op == IR_SMUL_HIGH;
  Local x = v128_of(e, value->operands[0], part);
  Local y = v128_of(e, value->operands[1], part);
  if (lane_size(value->type) == 4) return multiply_high(e, is_signed, x, y);
  Local low = shift(e, I32X4_SHR_S, widening_product(e, 2, is_signed, 0, x, y), 16);
  return code_simd(e->code, I16X8_NARROW_S, low, shift(e, I32X4_SHR_S, widening_product(e, 2, is_signed, 1, x, y), 16));
}

/* A multiplication by the reciprocal, rounded up (Granlund and Montgomery, 1994). `divisor` is from 2 to 2^31 - 1. */
static Local divide_by(Emitter *e, bool is_signed, Local x, uint32_t divisor) {
  Code *code = e->code;
  uint32_t bits = 32 - (uint32_t)__builtin_clz(divisor - 1);
  if (is_signed) {
    Local high = multiply_high(e, true, x, code_repeated(code, 4, (1ULL << (31 + bits)) / divisor + 1));
    Local rounded_down = shift(e, I32X4_SHR_S, code_simd(code, I32X4_ADD, high, x), bits - 1);
    return code_simd(code, I32X4_SUB, rounded_down, shift(e, I32X4_SHR_S, x, 31));
  }
  Local high = multiply_high(e, false, x, code_repeated(code, 4, (((1ULL << bits) - divisor) << 32) / divisor + 1));
  Local half_gap = shift(e, I32X4_SHR_U, code_simd(code, I32X4_SUB, x, high), 1);
  return shift(e, I32X4_SHR_U, code_simd(code, I32X4_ADD, half_gap, high), bits - 1);
}

static Local half_as_doubles(Emitter *e, bool is_signed, Local x, uint32_t half) {
  Code *code = e->code;
  if (is_signed) return code_simd(code, F64X2_CONVERT_S, half ? code_shuffle(code, x, x, 2, 3, 2, 3) : x, 0);
  uint64_t bias = ir_float_to_bits(IR_TYPE_F64, 0x1p52);
  Local biased =
      code_shuffle(code, x, code_repeated(code, 4, bias >> 32), 2 * half, 2 * half + 4, 2 * half + 1, 2 * half + 5);
  return code_simd(code, F64X2_SUB, biased, code_repeated(code, 8, bias));
}

static Local repeated_double(Emitter *e, double number) {
  return code_repeated(e->code, 8, ir_float_to_bits(IR_TYPE_F64, number));
}

/* A quotient of 32-bit integers, rounded to a double, is still on the same side of every integer. So is a product with
 * a reciprocal that is too large by more than it was rounded; engines compute that once for all parts. */
static Local divide_as_doubles(Emitter *e, bool is_signed, Local x, Local y, bool is_one_divisor) {
  Code *code = e->code;
  Local reciprocal =
      is_one_divisor ? code_simd(code, F64X2_DIV, repeated_double(e, 1 + 0x1p-40), half_as_doubles(e, is_signed, y, 0))
                     : 0;
  Local halves[2];
  for (uint32_t i = 0; i < 2; i++) {
    Local dividend = half_as_doubles(e, is_signed, x, i);
    Local quotient = reciprocal ? code_simd(code, F64X2_MUL, dividend, reciprocal)
                                : code_simd(code, F64X2_DIV, dividend, half_as_doubles(e, is_signed, y, i));
    /* The sum's low word is the integer. Wasm's own conversion spends several instructions on saturating. */
    halves[i] = code_simd(code, F64X2_ADD, code_simd(code, F64X2_TRUNC, quotient, 0), repeated_double(e, 0x1.8p52));
  }
  return code_shuffle(code, halves[0], halves[1], 0, 2, 4, 6);
}

Local emit_division(Emitter *e, const IrValue *value, uint32_t part) {
  const IrValue *divisor = value->operands[1];
  bool is_signed = value->op == IR_SDIV || value->op == IR_SREM;
  Local x = v128_of(e, value->operands[0], part);
  Local quotient = ir_is_constant(divisor) && divisor->bits > 1 && divisor->bits <= INT32_MAX
                       ? divide_by(e, is_signed, x, (uint32_t)divisor->bits)
                       : divide_as_doubles(e, is_signed, x, v128_of(e, divisor, part), common_scalar(divisor));
  if (value->op == IR_UDIV || value->op == IR_SDIV) return quotient;
  return code_simd(e->code, I32X4_SUB, x, code_simd(e->code, I32X4_MUL, quotient, v128_of(e, divisor, part)));
}

static Local rotate_bytes(Emitter *e, Local x, uint32_t size, uint32_t count) {
  BytePick picks[16];
  for (uint32_t i = 0; i < 16; i++) picks[i] = (BytePick){x, (uint8_t)(i - i % size + (i + size - count) % size)};
  return shuffle_bytes(e, picks);
}

static Local shift_count(Emitter *e, Local count) {
  const LocalInfo *info = code_info(e->code, count);
  return info->is_constant   ? code_i32(e->code, (uint32_t)info->bits)
         : info->type == I64 ? code_int(e->code, I32_WRAP_I64, count, 0)
                             : count;
}

Local emit_shift_alike(Emitter *e, const IrValue *value, uint32_t part) {
  Code *code = e->code;
  uint32_t size = lane_size(value->type);
  const IrValue *count = common_scalar(value->operands[1]);
  Local x = v128_of(e, value->operands[0], part);
  Local by = shift_count(e, local_of(e, count));
  if (value->op != IR_ROTL) return code_simd(code, opcode_for(value->op, size), x, by);
  if (ir_is_constant(count) && count->bits % 8 == 0) return rotate_bytes(e, x, size, count->bits / 8 % size);
  Local back = ir_is_constant(count) ? code_i32(code, (0 - count->bits) % (8ULL * size))
                                     : code_int(code, I32_SUB, code_i32(code, 0), by);
  Local left = code_simd(code, opcode_for(IR_SHL, size), x, by);
  return code_simd(code, V128_OR, left, code_simd(code, opcode_for(IR_USHR, size), x, back));
}

/* 2^count: byte n of each lane looks up bit (count - 8n) in a table, where an index out of range gives 0. */
static Local power_of_two(Emitter *e, Local count) {
  Code *code = e->code;
  count = code_simd(code, V128_AND, count, code_repeated(code, 4, 31));
  count = code_simd(code, I8X16_SWIZZLE, count,
                    code_wide_constant(code, (Wide){.words = {0, 0x04040404, 0x08080808, 0x0c0c0c0c}}));
  Local indices = code_simd(code, I8X16_SUB, count, code_repeated(code, 4, 0x18100800));
  return code_simd(code, I8X16_SWIZZLE, code_wide_constant(code, (Wide){.halves = {0x8040201008040201, 0}}), indices);
}

/* Wasm shifts all lanes alike, so these multiply: the low half of x * 2^n is x << n, the high half x >> (32 - n). */
static Local shift_words(Emitter *e, IrOp op, Local x, Local count) {
  Code *code = e->code;
  if (op == IR_SHL) return code_simd(code, I32X4_MUL, x, power_of_two(e, count));
  Local sign = op == IR_SSHR ? shift(e, I32X4_SHR_S, x, 31) : 0;
  if (sign) x = code_simd(code, V128_XOR, x, sign);
  Local power = power_of_two(e, op == IR_ROTL ? count : code_simd(code, V128_NOT, count, 0));
  Local low = code_simd(code, I64X2_EXTMUL_LOW_U, x, power);
  Local high = code_simd(code, I64X2_EXTMUL_HIGH_U, x, power);
  if (op == IR_ROTL)
    return code_simd(code, V128_OR, code_shuffle(code, low, high, 0, 2, 4, 6),
                     code_shuffle(code, low, high, 1, 3, 5, 7));
  Local shifted = code_shuffle(code, shift(e, I64X2_SHR_U, low, 31), shift(e, I64X2_SHR_U, high, 31), 0, 2, 4, 6);
  return sign ? code_simd(code, V128_XOR, shifted, sign) : shifted;
}

Local emit_shift_each(Emitter *e, const IrValue *value, uint32_t part) {
  Local x = v128_of(e, value->operands[0], part);
  Local counts = v128_of(e, value->operands[1], part);
  if (lane_size(value->type) == 4) return shift_words(e, value->op, x, counts);
  Local low = code_simd(e->code, opcode_for(value->op, 8), x, code_extract(e->code, I32, 4, counts, 0));
  Local high = code_simd(e->code, opcode_for(value->op, 8), x, code_extract(e->code, I32, 4, counts, 2));
  return code_shuffle(e->code, low, high, 0, 1, 6, 7);
}

Local emit_bit_count(Emitter *e, const IrValue *value, uint32_t part) {
  Code *code = e->code;
  uint32_t size = lane_size(value->type);
  Local x = v128_of(e, value->operands[0], part);
  if (value->op == IR_CTZ)
    x = code_simd(code, V128_ANDNOT, code_simd(code, opcode_for(IR_ADD, size), x, code_repeated(code, 8, UINT64_MAX)),
                  x);
  x = code_simd(code, I8X16_POPCNT, x, 0);
  if (size > 1) x = code_simd(code, I16X8_ADD_PAIRS_U, x, 0);
  if (size > 2) x = code_simd(code, I32X4_ADD_PAIRS_U, x, 0);
  return size > 4 ? shift(e, I64X2_SHR_U, code_simd(code, I64X2_ADD, x, shift(e, I64X2_SHL, x, 32)), 32) : x;
}

/* Reads the exponent of x as a float. Clearing the bit below the highest keeps that from rounding up. */
Local emit_leading_zeros(Emitter *e, const IrValue *value, uint32_t part) {
  Code *code = e->code;
  Local x = v128_of(e, value->operands[0], part);
  Local sparse = code_simd(code, V128_ANDNOT, x, shift(e, I32X4_SHR_U, x, 1));
  Local exponent = shift(e, I32X4_SHR_U, code_simd(code, F32X4_CONVERT_S, sparse, 0), 23);
  Local zeros = code_simd(code, I32X4_SUB, code_repeated(code, 4, 158), exponent);
  zeros = code_simd(code, I32X4_MAX_S, zeros, code_repeated(code, 4, 0));
  return code_simd(code, I32X4_MIN_S, zeros, code_repeated(code, 4, 32));
}

/* Wasm compares 64-bit lanes only as signed. */
static Local compare_longs(Emitter *e, const IrValue *value, uint32_t part, Opcode opcode, bool is_signed) {
  Local operands[2];
  for (uint32_t i = 0; i < 2; i++) {
    operands[i] = v128_of(e, value->operands[i], part);
    if (!is_signed) operands[i] = code_simd(e->code, V128_XOR, operands[i], code_repeated(e->code, 8, 1ULL << 63));
  }
  return code_simd(e->code, opcode, operands[0], operands[1]);
}

Local emit_long_unsigned_test(Emitter *e, const IrValue *value, uint32_t part) {
  if (lane_size(value->operands[0]->type) < 8) return 0;
  return compare_longs(e, value, part, value->op == IR_ULT ? I64X2_LT_S : I64X2_LE_S, false);
}

Local emit_long_extreme(Emitter *e, const IrValue *value, uint32_t part) {
  if (lane_size(value->type) < 8) return 0;
  Local is_less = compare_longs(e, value, part, I64X2_LT_S, value->op == IR_SMIN || value->op == IR_SMAX);
  uint32_t lesser = value->op == IR_UMAX || value->op == IR_SMAX;
  Local if_less = v128_of(e, value->operands[lesser], part);
  return blend(e, 8, is_less, if_less, v128_of(e, value->operands[!lesser], part));
}

/* In `(x >> 8) & 0xff`, a swizzle does the shift along with the masking. */
Local emit_byte_field(Emitter *e, const IrValue *value, uint32_t part) {
  const IrValue *shifted = value->operands[0];
  if (value->type.kind != IR_I32 || shifted->op != IR_USHR || !ir_is_bits(value->operands[1], 0xff) ||
      !(ir_is_bits(shifted->operands[1], 8) || ir_is_bits(shifted->operands[1], 16)))
    return 0;
  Wide picks;
  for (uint32_t i = 0; i < 4; i++) picks.words[i] = 0x80808000 | (4 * i + (uint32_t)shifted->operands[1]->bits / 8);
  Local x = v128_of(e, shifted->operands[0], part);
  return code_simd(e->code, I8X16_SWIZZLE, x, code_wide_constant(e->code, picks));
}
