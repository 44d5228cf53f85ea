#include "compiler/ir/evaluate.h"

#include <math.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_ONE = 1 << 10 };

static double half_from_bits(uint64_t bits) {
  int magnitude = (int)(bits % HALF_SIGN), field = magnitude < HALF_ONE ? 1 : magnitude / HALF_ONE;
  double number = magnitude < HALF_INFINITY    ? ldexp(magnitude - (field - 1) * HALF_ONE, field - 25)
                  : magnitude == HALF_INFINITY ? INFINITY
                                               : NAN;
  return bits & HALF_SIGN ? -number : number;
}

static uint64_t half_to_bits(double number) {
  uint64_t sign = signbit(number) ? HALF_SIGN : 0;
  if (!(fabs(number) < 0x1p16)) return sign | (isnan(number) ? HALF_NAN : HALF_INFINITY);
  int exponent;
  (void)frexp(fmax(fabs(number), 0x1p-14), &exponent);
  return sign | (uint64_t)((exponent + 13) * HALF_ONE + rint(ldexp(fabs(number), 11 - exponent)));
}

double ir_float_from_bits(IrType type, uint64_t bits) {
  if (type.kind == IR_F16) return half_from_bits(bits);
  double wide;
  float narrow;
  uint32_t low = (uint32_t)bits;
  memcpy(&wide, &bits, sizeof wide);
  memcpy(&narrow, &low, sizeof narrow);
  return type.kind == IR_F64 ? wide : narrow;
}

uint64_t ir_float_to_bits(IrType type, double number) {
  if (type.kind == IR_F16) return half_to_bits(number);
  uint64_t wide;
  uint32_t narrow;
  float rounded = (float)number;
  memcpy(&wide, &number, sizeof wide);
  memcpy(&narrow, &rounded, sizeof narrow);
  return type.kind == IR_F64 ? wide : narrow;
}

static uint64_t high_product(uint64_t x, uint64_t y) {
  uint64_t middle = (x >> 32) * (uint32_t)y + ((uint64_t)(uint32_t)x * (uint32_t)y >> 32);
  return (x >> 32) * (y >> 32) + (middle >> 32) + (((uint32_t)x * (y >> 32) + (uint32_t)middle) >> 32);
}

static uint64_t clamp_signed(IrType type, int64_t number) {
  int64_t most = (int64_t)(ir_lane_mask(type) >> 1);
  return (uint64_t)(number > most ? most : number < ~most ? ~most : number);
}

static bool evaluate_integer(IrOp op, IrType type, uint64_t x, uint64_t y, uint64_t *result) {
  uint32_t width = ir_lane_bits(type);
  int64_t signed_x = ir_signed_bits(type, x);
  int64_t signed_y = ir_signed_bits(type, y);
  uint32_t count = (uint32_t)y & (width - 1);
  bool overflows = signed_y == -1 && x == 1ULL << (width - 1);
  if ((op == IR_UDIV || op == IR_UREM) && !y) return false;
  if ((op == IR_SDIV || op == IR_SREM) && (!signed_y || overflows)) return false;
  switch (op) {
  case IR_ADD: *result = x + y; break;
  case IR_SUB: *result = x - y; break;
  case IR_MUL: *result = x * y; break;
  case IR_UMUL_HIGH: *result = width == 64 ? high_product(x, y) : x * y >> width; break;
  case IR_SMUL_HIGH:
    *result = width == 64 ? high_product(x, y) - (signed_x < 0 ? y : 0) - (signed_y < 0 ? x : 0)
                          : (uint64_t)(signed_x * signed_y) >> width;
    break;
  case IR_UDIV: *result = x / y; break;
  case IR_SDIV: *result = (uint64_t)(signed_x / signed_y); break;
  case IR_UREM: *result = x % y; break;
  case IR_SREM: *result = (uint64_t)(signed_x % signed_y); break;
  case IR_UMIN: *result = x < y ? x : y; break;
  case IR_UMAX: *result = x > y ? x : y; break;
  case IR_SMIN: *result = signed_x < signed_y ? x : y; break;
  case IR_SMAX: *result = signed_x > signed_y ? x : y; break;
  case IR_SHL: *result = x << count; break;
  case IR_USHR: *result = x >> count; break;
  case IR_SSHR: *result = (uint64_t)(signed_x >> count); break;
  case IR_ROTL: *result = count ? x << count | x >> (width - count) : x; break;
  case IR_CLZ: *result = x ? (uint32_t)__builtin_clzll(x) - (64 - width) : width; break;
  case IR_CTZ: *result = x ? (uint32_t)__builtin_ctzll(x) : width; break;
  case IR_POPCOUNT: *result = (uint64_t)__builtin_popcountll(x); break;
  case IR_UADD_SAT: *result = x > ir_lane_mask(type) - y ? UINT64_MAX : x + y; break;
  case IR_USUB_SAT: *result = x > y ? x - y : 0; break;
  case IR_SADD_SAT: *result = clamp_signed(type, (int64_t)((uint64_t)signed_x + (uint64_t)signed_y)); return width < 64;
  case IR_SSUB_SAT: *result = clamp_signed(type, (int64_t)((uint64_t)signed_x - (uint64_t)signed_y)); return width < 64;
  case IR_UAVERAGE: *result = (x | y) - ((x ^ y) >> 1); break;
  case IR_ABS: *result = signed_x < 0 ? 0 - x : x; break;
  case IR_AND: *result = x & y; break;
  case IR_OR: *result = x | y; break;
  case IR_XOR: *result = x ^ y; break;
  case IR_NOT: *result = ~x; break;
  case IR_EQ: *result = x == y; break;
  case IR_NE: *result = x != y; break;
  case IR_ULT: *result = x < y; break;
  case IR_ULE: *result = x <= y; break;
  case IR_SLT: *result = signed_x < signed_y; break;
  case IR_SLE: *result = signed_x <= signed_y; break;
  default: return false;
  }
  return true;
}

/* A double has more than twice a float's digits, so rounding a sum, product, quotient or root twice does no harm. */
static bool evaluate_float(IrOp op, IrType type, const uint64_t *operands, uint64_t *result) {
  double x = ir_float_from_bits(type, operands[0]);
  double y = ir_float_from_bits(type, operands[1]);
  double z = ir_float_from_bits(type, operands[2]);
  uint64_t sign = 1ULL << (ir_lane_bits(type) - 1);
  double number;
  switch (op) {
  case IR_FNEG: *result = operands[0] ^ sign; return true;
  case IR_FABS: *result = operands[0] & ~sign; return true;
  case IR_FEQ: *result = x == y; return true;
  case IR_FNE: *result = x != y; return true;
  case IR_FLT: *result = x < y; return true;
  case IR_FLE: *result = x <= y; return true;
  case IR_FADD: number = x + y; break;
  case IR_FSUB: number = x - y; break;
  case IR_FMUL: number = x * y; break;
  case IR_FDIV: number = x / y; break;
  case IR_SQRT: number = sqrt(x); break;
  case IR_FLOOR: number = floor(x); break;
  case IR_CEIL: number = ceil(x); break;
  case IR_TRUNC: number = trunc(x); break;
  case IR_RINT: number = rint(x); break;
  case IR_FMIN: number = y < x || isnan(x) ? y : x; break;
  case IR_FMAX: number = x < y || isnan(x) ? y : x; break;
  case IR_MAD: number = ir_float_from_bits(type, ir_float_to_bits(type, x * y)) + z; break;
  case IR_FMA: number = type.kind == IR_F64 ? fma(x, y, z) : fmaf((float)x, (float)y, (float)z); break;
  default: return false;
  }
  /* The sign of a new NaN differs between hosts, and the compiler's output must not. */
  *result = ir_float_to_bits(type, isnan(number) ? NAN : number);
  return true;
}

static bool evaluate_conversion(IrOp op, IrType to, IrType from, uint64_t bits, uint64_t *result) {
  double number = ir_float_from_bits(from, bits);
  double half_range = (double)(1ULL << (ir_lane_bits(to) - 1));
  int64_t integer = ir_signed_bits(from, bits);
  switch (op) {
  case IR_SEXT: *result = (uint64_t)integer; return true;
  case IR_UTOF: *result = ir_float_to_bits(to, to.kind == IR_F64 ? (double)bits : (float)bits); return true;
  case IR_STOF: *result = ir_float_to_bits(to, to.kind == IR_F64 ? (double)integer : (float)integer); return true;
  case IR_FCONVERT: *result = ir_float_to_bits(to, number); return true;
  case IR_FTOU:
    if (!(number > -1 && number < 2 * half_range)) return false;
    *result = (uint64_t)number;
    return true;
  case IR_FTOS:
    if (!(trunc(number) >= -half_range && number < half_range)) return false;
    *result = (uint64_t)(int64_t)number;
    return true;
  case IR_NARROW_SSAT: *result = clamp_signed(to, integer); return true;
  case IR_NARROW_USAT: *result = integer < 0 ? 0 : bits > ir_lane_mask(to) ? UINT64_MAX : bits; return true;
  case IR_NARROW:
  case IR_ZEXT: *result = bits; return true;
  default: return false;
  }
}

bool ir_evaluate(IrOp op, IrType to, IrType from, const uint64_t *operands, uint64_t *result) {
  if (!ir_op_is_lanewise(op) || op == IR_SELECT) return false;
  uint64_t padded[3] = {0};
  memcpy(padded, operands, ir_ops[op].operand_count * sizeof *operands);
  bool known = ir_ops[op].shape == IR_SHAPE_CONVERT ? evaluate_conversion(op, to, from, padded[0], result)
               : ir_is_float(from)                  ? evaluate_float(op, from, padded, result)
                                                    : evaluate_integer(op, from, padded[0], padded[1], result);
  if (known) *result &= ir_lane_mask(to);
  return known;
}

IrOp ir_atomic_arithmetic(IrOp op) {
  static const uint8_t from_add[] = {IR_ADD, IR_SUB, IR_AND, IR_OR, IR_XOR, IR_UMIN, IR_UMAX, IR_SMIN, IR_SMAX};
  return op >= IR_ATOMIC_ADD && op <= IR_ATOMIC_SMAX ? from_add[op - IR_ATOMIC_ADD] : IR_OP_COUNT;
}

uint64_t ir_identity(IrOp op, IrType type) {
  uint64_t ones = ir_lane_mask(type);
  if (op == IR_AND || op == IR_UMIN) return ones;
  return op == IR_SMIN ? ones >> 1 : op == IR_SMAX ? ones ^ ones >> 1 : op == IR_MUL;
}
