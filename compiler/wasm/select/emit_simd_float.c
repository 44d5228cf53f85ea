/* Vector forms of floating-point operations and of conversions. */
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/select/emit.h"

#include <math.h>

/* For floats, then for doubles. */
static const uint16_t OPCODES[IR_OP_COUNT][2] = {
    [IR_FADD] = {F32X4_ADD, F64X2_ADD},
    [IR_FSUB] = {F32X4_SUB, F64X2_SUB},
    [IR_FMUL] = {F32X4_MUL, F64X2_MUL},
    [IR_FDIV] = {F32X4_DIV, F64X2_DIV},
    [IR_FNEG] = {F32X4_NEG, F64X2_NEG},
    [IR_FABS] = {F32X4_ABS, F64X2_ABS},
    [IR_SQRT] = {F32X4_SQRT, F64X2_SQRT},
    [IR_FLOOR] = {F32X4_FLOOR, F64X2_FLOOR},
    [IR_CEIL] = {F32X4_CEIL, F64X2_CEIL},
    [IR_TRUNC] = {F32X4_TRUNC, F64X2_TRUNC},
    [IR_RINT] = {F32X4_NEAREST, F64X2_NEAREST},
    [IR_FMIN] = {F32X4_PMIN, F64X2_PMIN},
    [IR_FMAX] = {F32X4_PMAX, F64X2_PMAX},
    [IR_FEQ] = {F32X4_EQ, F64X2_EQ},
    [IR_FNE] = {F32X4_NE, F64X2_NE},
    [IR_FLT] = {F32X4_LT, F64X2_LT},
    [IR_FLE] = {F32X4_LE, F64X2_LE},
    [IR_MAD] = {F32X4_MADD, F64X2_MADD},
};

static Opcode opcode_for(IrOp op, IrType type) { return OPCODES[op][type.kind == IR_F64]; }

static bool is_never_nan(const IrValue *value, uint32_t depth) {
  if (ir_is_constant(value)) return !isnan(ir_float_from_bits(value->type, value->bits));
  if (value->op == IR_UTOF || value->op == IR_STOF) return true;
  return depth && (value->op == IR_FMIN || value->op == IR_FMAX) &&
         (is_never_nan(value->operands[0], depth - 1) || is_never_nan(value->operands[1], depth - 1));
}

/* Wasm's pseudo-minimum and pseudo-maximum give their first operand if either is NaN. */
Local emit_float_extreme(Emitter *e, const IrValue *value, Local x, Local y) {
  Opcode opcode = opcode_for(value->op, value->type);
  if (is_never_nan(value->operands[1], 2)) return code_simd(e->code, opcode, y, x);
  Local result = code_simd(e->code, opcode, x, y);
  if (is_never_nan(value->operands[0], 2)) return result;
  return blend(e, code_simd(e->code, opcode_for(IR_FEQ, value->type), x, x), result, y);
}

Local emit_multiply_add(Emitter *e, const IrValue *value, Local x, Local y, Local z) {
  if (e->is_relaxed) return code_apply(e->code, opcode_for(IR_MAD, value->type), V128, x, y, z);
  if (value->op == IR_FMA) compilation_fail(e->unit->c, "internal: a fused multiply-add needs relaxed SIMD");
  Local product = code_simd(e->code, opcode_for(IR_FMUL, value->type), x, y);
  return code_simd(e->code, opcode_for(IR_FADD, value->type), product, z);
}

/* Takes the negations of its operands into the instructions, where it can. */
static Local multiply_add_part(Emitter *e, const IrValue *value, uint32_t part) {
  Local operands[3];
  bool negates_product = false;
  bool negates_addend = !e->is_relaxed && value->operands[2]->op == IR_FNEG;
  for (uint32_t i = 0; i < 3; i++) {
    const IrValue *operand = value->operands[i];
    bool is_negated = i == 2 ? negates_addend : operand->op == IR_FNEG && is_simd(e, operand) && !negates_addend;
    operands[i] = vector_of(e, is_negated ? operand->operands[0] : operand)[part];
    negates_product ^= is_negated && i < 2;
  }
  if (!negates_product && !negates_addend) return emit_multiply_add(e, value, operands[0], operands[1], operands[2]);
  if (e->is_relaxed)
    return code_apply(e->code, opcode_for(IR_MAD, value->type) + 1, V128, operands[0], operands[1], operands[2]);
  Local product = code_simd(e->code, opcode_for(IR_FMUL, value->type), operands[0], operands[1]);
  Opcode subtract = opcode_for(IR_FSUB, value->type);
  return negates_addend ? code_simd(e->code, subtract, product, operands[2])
                        : code_simd(e->code, subtract, operands[2], product);
}

Local emit_float_part(Emitter *e, const IrValue *value, uint32_t part) {
  IrType type = value->operands[0]->type;
  if (value->op == IR_MAD || value->op == IR_FMA) return multiply_add_part(e, value, part);
  Opcode opcode = opcode_for(value->op, type);
  if (!opcode) return 0;
  if (type.kind == IR_F64 && value->type.kind == IR_BOOL) return compare_wide(e, value, opcode, part, 0);
  Local x = vector_of(e, value->operands[0])[part];
  Local y = value->operand_count > 1 ? vector_of(e, value->operands[1])[part] : 0;
  if (value->op == IR_FMIN || value->op == IR_FMAX) return emit_float_extreme(e, value, x, y);
  return code_simd(e->code, opcode, x, y);
}

/* A swizzle does a shift by whole bytes along with the masking. */
static Local pick_low_bytes(Emitter *e, const IrValue *narrow, uint32_t part) {
  uint32_t size = ir_lane_bits(narrow->type) / 8;
  const IrValue *word = narrow->op == IR_NARROW ? narrow->operands[0] : narrow;
  if (word->op != IR_USHR || word->type.kind != IR_I32 ||
      !(ir_is_bits(word->operands[1], 8) || ir_is_bits(word->operands[1], 16)))
    return code_simd(e->code, V128_AND, vector_of(e, narrow)[part], code_repeated(e->code, 4, (1U << 8 * size) - 1));
  Wide picks;
  for (uint32_t i = 0; i < 16; i++) picks.bytes[i] = (uint8_t)(i % 4 < size ? i + word->operands[1]->bits / 8 : 0x80);
  return code_simd(e->code, I8X16_SWIZZLE, vector_of(e, word->operands[0])[part], code_wide_constant(e->code, picks));
}

static Local extend_narrow(Emitter *e, const IrValue *value, Local x, uint32_t part) {
  Code *code = e->code;
  const IrValue *from = value->operands[0];
  uint32_t bits = ir_lane_bits(from->type);
  if (value->op == IR_ZEXT && bits == 1) return code_simd(code, I32X4_SHR_U, x, code_i32(code, 31));
  if (value->op == IR_ZEXT) return has_clean_high_bits(from) ? x : pick_low_bytes(e, from, part);
  Local spare = code_i32(code, 32 - bits);
  return bits == 1 ? x : code_simd(code, I32X4_SHR_S, code_simd(code, I32X4_SHL, x, spare), spare);
}

static bool is_signed_source(const IrValue *value) {
  return value->op == IR_STOF || fits_in_bits(value->operands[0], 31);
}

static Local convert_words(Emitter *e, const IrValue *value, Local x, uint32_t part) {
  switch (value->op) {
  case IR_NARROW: return x;
  case IR_ZEXT:
  case IR_SEXT: return extend_narrow(e, value, x, part);
  case IR_FTOU: return code_simd(e->code, I32X4_TRUNC_F32_U, x, 0);
  case IR_FTOS: return code_simd(e->code, e->is_relaxed ? RELAXED_TRUNC_F32_S : I32X4_TRUNC_F32_S, x, 0);
  default: return code_simd(e->code, is_signed_source(value) ? F32X4_CONVERT_S : F32X4_CONVERT_U, x, 0);
  }
}

static Local widen(Emitter *e, const IrValue *value, Local x, uint32_t half) {
  Code *code = e->code;
  if (value->op == IR_ZEXT) return code_simd(code, I64X2_EXTEND_LOW_U + half, x, 0);
  if (value->op == IR_SEXT) return code_simd(code, I64X2_EXTEND_LOW_S + half, x, 0);
  if (value->type.kind == IR_I64) return 0;
  if (half) x = code_shuffle(code, x, x, 2, 3, 2, 3);
  if (value->op == IR_FCONVERT) return code_simd(code, F64X2_PROMOTE, x, 0);
  return code_simd(code, is_signed_source(value) ? F64X2_CONVERT_S : F64X2_CONVERT_U, x, 0);
}

/* A 64-bit integer below 2^52 is the mantissa of itself plus 2^52. */
static Local small_to_double(Emitter *e, Local x) {
  Local bias = code_repeated(e->code, 8, ir_float_to_bits(IR_TYPE_F64, 0x1p52));
  return code_simd(e->code, F64X2_SUB, code_simd(e->code, V128_OR, x, bias), bias);
}

/* Both halves convert exactly, so their sum is rounded once. */
static Local long_to_double(Emitter *e, const IrValue *value, Local x) {
  Code *code = e->code;
  if (fits_in_bits(value->operands[0], 52)) return small_to_double(e, x);
  bool is_signed = value->op == IR_STOF;
  uint64_t high_bias = ir_float_to_bits(IR_TYPE_F64, 0x1p84) | (is_signed ? 1U << 31 : 0);
  double both_biases = ir_float_from_bits(IR_TYPE_F64, high_bias) + 0x1p52;
  Local high =
      code_simd(code, V128_XOR, code_simd(code, I64X2_SHR_U, x, code_i32(code, 32)), code_repeated(code, 8, high_bias));
  Local low = code_shuffle(code, x, code_repeated(code, 8, ir_float_to_bits(IR_TYPE_F64, 0x1p52)), 0, 5, 2, 7);
  high = code_simd(code, F64X2_SUB, high, code_repeated(code, 8, ir_float_to_bits(IR_TYPE_F64, both_biases)));
  return code_simd(code, F64X2_ADD, high, low);
}

/* Makes a long that a double cannot hold into one that it can, and that rounds to the same float: the low 11 bits
 * become one bit above them. */
static Local round_to_odd(Emitter *e, const IrValue *value, Local x) {
  Code *code = e->code;
  Local low_bits = code_repeated(code, 8, 0x7ff);
  Local carry = code_simd(code, I64X2_ADD, code_simd(code, V128_AND, x, low_bits), low_bits);
  Local odd = code_simd(code, V128_ANDNOT, code_simd(code, V128_OR, x, carry), low_bits);
  Local above = value->op == IR_STOF ? code_simd(code, I64X2_ADD, x, code_repeated(code, 8, 1ULL << 52)) : x;
  above = code_simd(code, I64X2_SHR_U, above, code_i32(code, 53));
  return blend(e, code_simd(code, I64X2_EQ, above, code_repeated(code, 8, 0)), x, odd);
}

static Local narrow(Emitter *e, const IrValue *value, Local low, Local high) {
  Code *code = e->code;
  Opcode opcode = F32X4_DEMOTE;
  if (value->op == IR_NARROW) return code_shuffle(code, low, high, 0, 2, 4, 6);
  if (value->op == IR_FTOU) opcode = I32X4_TRUNC_F64_U;
  if (value->op == IR_FTOS) opcode = e->is_relaxed ? RELAXED_TRUNC_F64_S : I32X4_TRUNC_F64_S;
  if (value->op == IR_UTOF || value->op == IR_STOF) {
    if (fits_in_bits(value->operands[0], 31))
      return code_simd(code, F32X4_CONVERT_S, code_shuffle(code, low, high, 0, 2, 4, 6), 0);
    if (!fits_in_bits(value->operands[0], 53)) {
      low = round_to_odd(e, value, low);
      high = round_to_odd(e, value, high);
    }
    low = long_to_double(e, value, low);
    high = long_to_double(e, value, high);
  }
  return code_shuffle(code, code_simd(code, opcode, low, 0), code_simd(code, opcode, high, 0), 0, 1, 4, 5);
}

Local emit_conversion_part(Emitter *e, const IrValue *value, uint32_t part) {
  const IrValue *from = value->operands[0];
  bool takes_high = value->op == IR_NARROW && from->op == IR_USHR && ir_is_bits(from->operands[1], 32);
  Parts x = vector_of(e, takes_high ? from->operands[0] : from);
  bool to_wide = lane_size(value->type) == 8;
  if (lane_size(from->type) == 4)
    return to_wide ? widen(e, value, x[part / 2], part % 2) : convert_words(e, value, x[part], part);
  if (to_wide) return value->type.kind == IR_F64 ? long_to_double(e, value, x[part]) : 0;
  uint32_t low = 2 * part;
  Local high = x[low + 1 < part_count(e, from->type) ? low + 1 : low];
  return takes_high ? code_shuffle(e->code, x[low], high, 1, 3, 5, 7) : narrow(e, value, x[low], high);
}
