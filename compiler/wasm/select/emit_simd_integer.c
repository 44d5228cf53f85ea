/* Vector forms of the operations on integers, booleans and pointers. */
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/select/emit.h"

/* For 32-bit lanes, then for 64-bit lanes. */
static const uint16_t OPCODES[IR_OP_COUNT][2] = {
    [IR_ADD] = {I32X4_ADD, I64X2_ADD},
    [IR_SUB] = {I32X4_SUB, I64X2_SUB},
    [IR_MUL] = {I32X4_MUL, I64X2_MUL},
    [IR_SHL] = {I32X4_SHL, I64X2_SHL},
    [IR_USHR] = {I32X4_SHR_U, I64X2_SHR_U},
    [IR_SSHR] = {I32X4_SHR_S, I64X2_SHR_S},
    [IR_AND] = {V128_AND, V128_AND},
    [IR_OR] = {V128_OR, V128_OR},
    [IR_XOR] = {V128_XOR, V128_XOR},
    [IR_NOT] = {V128_NOT, V128_NOT},
    [IR_EQ] = {I32X4_EQ, I64X2_EQ},
    [IR_NE] = {I32X4_NE, I64X2_NE},
    [IR_SLT] = {I32X4_LT_S, I64X2_LT_S},
    [IR_SLE] = {I32X4_LE_S, I64X2_LE_S},
    [IR_ULT] = {I32X4_LT_U, I64X2_LT_S},
    [IR_ULE] = {I32X4_LE_U, I64X2_LE_S},
    [IR_UMIN] = {I32X4_MIN_U},
    [IR_UMAX] = {I32X4_MAX_U},
    [IR_SMIN] = {I32X4_MIN_S},
    [IR_SMAX] = {I32X4_MAX_S},
};

static Local shift(Emitter *e, Opcode opcode, Local x, uint32_t count) {
  return count ? code_simd(e->code, opcode, x, code_i32(e->code, count)) : x;
}

static Local multiply_by(Emitter *e, Local x, uint64_t factor, bool is_wide) {
  Opcode shift_left = OPCODES[IR_SHL][is_wide];
  uint64_t low = factor & (0 - factor);
  bool adds = __builtin_popcountll(factor) <= 2;
  uint64_t high = adds ? factor - low : factor + low;
  /* Three instructions only beat a product of 64 bits. */
  if (!has_two_terms(factor) || (!is_wide && high && (low > 1 || high > UINT32_MAX)))
    return code_simd(e->code, OPCODES[IR_MUL][is_wide], x, code_repeated(e->code, is_wide ? 8 : 4, factor));
  Local low_term = shift(e, shift_left, x, (uint32_t)__builtin_ctzll(low));
  if (!high) return low_term;
  Local high_term = shift(e, shift_left, x, (uint32_t)__builtin_ctzll(high));
  return code_simd(e->code, OPCODES[adds ? IR_ADD : IR_SUB][is_wide], high_term, low_term);
}

static Local multiply_high(Emitter *e, bool is_signed, Local x, Local y) {
  Local low = code_simd(e->code, is_signed ? I64X2_EXTMUL_LOW_S : I64X2_EXTMUL_LOW_U, x, y);
  Local high = code_simd(e->code, is_signed ? I64X2_EXTMUL_HIGH_S : I64X2_EXTMUL_HIGH_U, x, y);
  return code_shuffle(e->code, low, high, 1, 3, 5, 7);
}

/* The product of two values that were extended from 32 bits is one instruction. */
static Local multiply_wide(Emitter *e, const IrValue *value, uint32_t part) {
  const IrValue *first = value->operands[0];
  if (first->op != IR_ZEXT && first->op != IR_SEXT) return 0;
  Local narrow[2];
  for (uint32_t i = 0; i < 2; i++) {
    const IrValue *operand = value->operands[i];
    if (ir_is_constant(operand) && operand->bits <= (first->op == IR_ZEXT ? UINT32_MAX : INT32_MAX))
      narrow[i] = code_repeated(e->code, 4, operand->bits);
    else if (operand->op == first->op && operand->operands[0]->type.kind == IR_I32)
      narrow[i] = vector_of(e, operand->operands[0])[part / 2];
    else
      return 0;
  }
  return code_simd(e->code, (first->op == IR_ZEXT ? I64X2_EXTMUL_LOW_U : I64X2_EXTMUL_LOW_S) + part % 2, narrow[0],
                   narrow[1]);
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

static Local divide(Emitter *e, const IrValue *value, Local x, Local y) {
  const IrValue *divisor = value->operands[1];
  bool is_signed = value->op == IR_SDIV || value->op == IR_SREM;
  Local quotient = ir_is_constant(divisor) && divisor->bits > 1 && divisor->bits <= INT32_MAX
                       ? divide_by(e, is_signed, x, (uint32_t)divisor->bits)
                       : divide_as_doubles(e, is_signed, x, y, common_second(e, value));
  if (value->op == IR_UDIV || value->op == IR_SDIV) return quotient;
  return code_simd(e->code, I32X4_SUB, x, code_simd(e->code, I32X4_MUL, quotient, y));
}

static Local rotate_bytes(Emitter *e, Local x, uint32_t size, uint32_t count) {
  if (count == 4) return code_shuffle(e->code, x, x, 1, 0, 3, 2);
  Wide picks;
  for (uint32_t i = 0; i < 16; i++) picks.bytes[i] = (uint8_t)(i - i % size + (i + size - count) % size);
  return code_simd(e->code, I8X16_SWIZZLE, x, code_wide_constant(e->code, picks));
}

static Local shift_alike(Emitter *e, const IrValue *value, Local x, const IrValue *count) {
  Code *code = e->code;
  uint32_t size = lane_size(value->type);
  bool is_wide = size == 8;
  Local by = ir_is_constant(count) ? code_i32(code, (uint32_t)count->bits) : scalar_of(e, count);
  if (code_info(code, by)->type == I64) by = code_int(code, I32_WRAP_I64, by, 0);
  if (value->op != IR_ROTL) return code_simd(code, OPCODES[value->op][is_wide], x, by);
  if (ir_is_constant(count) && count->bits % 8 == 0) return rotate_bytes(e, x, size, count->bits / 8 % size);
  Local back = ir_is_constant(count) ? code_i32(code, (0 - count->bits) % (8ULL * size))
                                     : code_int(code, I32_SUB, code_i32(code, 0), by);
  return code_simd(code, V128_OR, code_simd(code, OPCODES[IR_SHL][is_wide], x, by),
                   code_simd(code, OPCODES[IR_USHR][is_wide], x, back));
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
static Local shift_each(Emitter *e, IrOp op, Local x, Local count) {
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

static Local count_ones(Emitter *e, Local x, bool is_wide) {
  Code *code = e->code;
  x = code_simd(code, I32X4_ADD_PAIRS_U, code_simd(code, I16X8_ADD_PAIRS_U, code_simd(code, I8X16_POPCNT, x, 0), 0), 0);
  return is_wide ? shift(e, I64X2_SHR_U, code_simd(code, I64X2_ADD, x, shift(e, I64X2_SHL, x, 32)), 32) : x;
}

/* Reads the exponent of x as a float. Clearing the bit below the highest keeps that from rounding up. */
static Local count_leading_zeros(Emitter *e, Local x) {
  Code *code = e->code;
  Local sparse = code_simd(code, V128_ANDNOT, x, shift(e, I32X4_SHR_U, x, 1));
  Local exponent = shift(e, I32X4_SHR_U, code_simd(code, F32X4_CONVERT_S, sparse, 0), 23);
  Local zeros = code_simd(code, I32X4_SUB, code_repeated(code, 4, 158), exponent);
  zeros = code_simd(code, I32X4_MAX_S, zeros, code_repeated(code, 4, 0));
  return code_simd(code, I32X4_MIN_S, zeros, code_repeated(code, 4, 32));
}

static Local extreme_wide(Emitter *e, IrOp op, Local x, Local y) {
  Code *code = e->code;
  Local flip = op == IR_UMIN || op == IR_UMAX ? code_repeated(code, 8, 1ULL << 63) : 0;
  Local is_less = code_simd(code, I64X2_LT_S, flip ? code_simd(code, V128_XOR, x, flip) : x,
                            flip ? code_simd(code, V128_XOR, y, flip) : y);
  return op == IR_UMIN || op == IR_SMIN ? blend(e, is_less, x, y) : blend(e, is_less, y, x);
}

static Local offset_part(Emitter *e, const IrValue *value, Local pointer, uint32_t part) {
  Code *code = e->code;
  const IrValue *index = value->operands[1];
  Local bytes;
  if (ir_is_constant(index))
    bytes = code_repeated(code, 4, index->bits * value->immediate);
  else if (takes_scalar(e, value, 1))
    bytes = code_splat(code, code_int(code, I32_MUL, scalar_of(e, index), code_i32(code, value->immediate)));
  else
    bytes = multiply_by(e, vector_of(e, index)[part], value->immediate, false);
  return code_simd(code, I32X4_ADD, pointer, bytes);
}

Local emit_integer_part(Emitter *e, const IrValue *value, uint32_t part) {
  Code *code = e->code;
  IrOp op = value->op;
  bool is_wide = lane_size(value->operands[0]->type) == 8;
  if (is_wide && ir_ops[op].shape == IR_SHAPE_COMPARE)
    return compare_wide(e, value, OPCODES[op][1], part,
                        op == IR_ULT || op == IR_ULE ? code_repeated(code, 8, 1ULL << 63) : 0);
  Local x = vector_of(e, value->operands[0])[part];
  if (op == IR_OFFSET) return offset_part(e, value, x, part);
  if (op >= IR_SHL && op <= IR_ROTL && common_second(e, value))
    return shift_alike(e, value, x, common_second(e, value));
  Local y = value->operand_count > 1 ? vector_of(e, value->operands[1])[part] : 0;
  Local special = 0;
  switch (op) {
  case IR_MUL:
    if (is_wide) special = multiply_wide(e, value, part);
    if (!special && ir_is_constant(value->operands[1])) special = multiply_by(e, x, value->operands[1]->bits, is_wide);
    break;
  case IR_UMUL_HIGH:
  case IR_SMUL_HIGH: return multiply_high(e, op == IR_SMUL_HIGH, x, y);
  case IR_UDIV:
  case IR_SDIV:
  case IR_UREM:
  case IR_SREM: return is_wide ? 0 : divide(e, value, x, y);
  case IR_SHL:
  case IR_USHR:
  case IR_SSHR:
  case IR_ROTL: return is_wide ? 0 : shift_each(e, op, x, y);
  case IR_POPCOUNT: return count_ones(e, x, is_wide);
  case IR_CTZ: {
    Local below = code_simd(code, OPCODES[IR_ADD][is_wide], x, code_repeated(code, 8, UINT64_MAX));
    return count_ones(e, code_simd(code, V128_ANDNOT, below, x), is_wide);
  }
  case IR_CLZ: return is_wide ? 0 : count_leading_zeros(e, x);
  default: break;
  }
  if (special) return special;
  return OPCODES[op][is_wide] ? code_simd(code, OPCODES[op][is_wide], x, y) : extreme_wide(e, op, x, y);
}
