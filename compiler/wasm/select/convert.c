/* Conversions of vectors. The lanes change their size by halves and doubles. */
#include "compiler/analysis/ranges.h"
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/select/emitter.h"

static bool source_fits(const Emitter *e, const IrValue *conversion, uint32_t bits) {
  return range_fits_unsigned(range_of_expression(e->unit->module, conversion->operands[0]), bits);
}

static Parts extend(Emitter *e, Parts parts, uint32_t lanes, uint32_t from, uint32_t to, bool is_signed) {
  for (uint32_t size = 2 * from; size <= to; size *= 2) {
    Opcode low = size == 2 ? I16X8_EXTEND_LOW_S : size == 4 ? I32X4_EXTEND_LOW_S : I64X2_EXTEND_LOW_S;
    Local *made = new_parts(e, count_parts(lanes, size));
    for (uint32_t i = 0; i < count_parts(lanes, size); i++)
      made[i] = code_simd(e->code, low + (is_signed ? 0 : EXTEND_UNSIGNED) + i % 2, parts[i / 2], 0);
    parts = made;
  }
  return parts;
}

/* Joins each two parts into one. `opcode` narrows them, or is 0 for taking word `word` of each 64-bit lane. */
static Parts pack_pairs(Emitter *e, Parts parts, uint32_t count, Opcode opcode, uint32_t word) {
  Local *made = new_parts(e, (count + 1) / 2);
  for (uint32_t i = 0; i < count; i += 2) {
    Local high = parts[i + 1 < count ? i + 1 : i];
    made[i / 2] = opcode ? code_simd(e->code, opcode, parts[i], high)
                         : code_shuffle(e->code, parts[i], high, word, word + 2, word + 4, word + 6);
  }
  return made;
}

static Parts saturate(Emitter *e, Parts parts, uint32_t lanes, uint32_t from, uint32_t to, bool is_signed) {
  if (from == 4)
    parts = pack_pairs(e, parts, count_parts(lanes, 4), to == 2 && !is_signed ? I16X8_NARROW_U : I16X8_NARROW_S, 0);
  return to == 1 ? pack_pairs(e, parts, count_parts(lanes, 2), is_signed ? I8X16_NARROW_S : I8X16_NARROW_U, 0) : parts;
}

static Parts apply_to_parts(Emitter *e, Opcode opcode, Parts parts, uint32_t count, Local second) {
  Local *made = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++) made[i] = code_simd(e->code, opcode, parts[i], second);
  return made;
}

static Parts narrow(Emitter *e, const IrValue *value) {
  const IrValue *from = value->operands[0];
  uint32_t lanes = value->type.lanes, size = lane_size(from->type), to = lane_size(value->type);
  bool takes_high = size == 8 && from->op == IR_USHR && ir_is_bits(from->operands[1], 32);
  Parts parts = parts_of(e, takes_high ? from->operands[0] : from);
  if (size == 8) parts = pack_pairs(e, parts, count_parts(lanes, 8), 0, takes_high);
  if (size == 8) size = 4;
  if (size == to) return parts;
  if (!source_fits(e, value, 8 * to))
    parts =
        apply_to_parts(e, V128_AND, parts, count_parts(lanes, size), code_repeated(e->code, size, (1U << 8 * to) - 1));
  return saturate(e, parts, lanes, size, to, false);
}

static Parts extend_truths(Emitter *e, const IrValue *value) {
  uint32_t size = lane_size(value->type);
  Parts mask = mask_of(e, value->operands[0], value->type.lanes, size);
  if (value->op == IR_SEXT) return mask;
  return size == 1 ? apply_to_parts(e, I8X16_ABS, mask, part_count(value->type), 0)
                   : apply_to_parts(e, choice_for(selection_of(IR_USHR, true), size).opcode, mask,
                                    part_count(value->type), code_i32(e->code, 8 * size - 1));
}

Local truncate_to_words(Emitter *e, IrOp op, uint32_t size, Local x) {
  Opcode for_floats = op == IR_FTOU ? I32X4_TRUNC_F32_U : e->is_relaxed ? RELAXED_TRUNC_F32_S : I32X4_TRUNC_F32_S;
  Opcode for_doubles = op == IR_FTOU ? I32X4_TRUNC_F64_U : e->is_relaxed ? RELAXED_TRUNC_F64_S : I32X4_TRUNC_F64_S;
  return code_simd(e->code, size == 4 ? for_floats : for_doubles, x, 0);
}

static Local repeated_double(Emitter *e, double number) {
  return code_repeated(e->code, 8, ir_float_to_bits(IR_TYPE_F64, number));
}

/* A 64-bit integer below 2^52 is the mantissa of itself plus 2^52. A larger one's halves convert exactly that way, so
 * their sum is rounded once. */
static Local long_to_double(Emitter *e, const IrValue *value, Local x) {
  Code *code = e->code;
  Local bias = repeated_double(e, 0x1p52);
  if (source_fits(e, value, 52)) return code_simd(code, F64X2_SUB, code_simd(code, V128_OR, x, bias), bias);
  uint64_t high_bias = ir_float_to_bits(IR_TYPE_F64, 0x1p84) | (value->op == IR_STOF ? 1U << 31 : 0);
  Local high =
      code_simd(code, V128_XOR, code_simd(code, I64X2_SHR_U, x, code_i32(code, 32)), code_repeated(code, 8, high_bias));
  high = code_simd(code, F64X2_SUB, high, repeated_double(e, ir_float_from_bits(IR_TYPE_F64, high_bias) + 0x1p52));
  return code_simd(code, F64X2_ADD, high, code_shuffle(code, x, bias, 0, 5, 2, 7));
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
  return blend(e, 8, code_simd(code, I64X2_EQ, above, code_repeated(code, 8, 0)), x, odd);
}

/* Two lanes of 64 bits become the low two of 32. */
static Local halve_float(Emitter *e, const IrValue *value, Local x) {
  if (ir_is_integer(value->type)) return truncate_to_words(e, value->op, 8, x);
  if (value->op != IR_FCONVERT) x = long_to_double(e, value, source_fits(e, value, 53) ? x : round_to_odd(e, value, x));
  return code_simd(e->code, F32X4_DEMOTE, x, 0);
}

static Local convert_float_part(Emitter *e, const IrValue *value, Parts parts, uint32_t part) {
  Code *code = e->code;
  IrType from = value->operands[0]->type;
  bool is_signed = value->op == IR_STOF || (value->op == IR_UTOF && source_fits(e, value, 31));
  if (lane_size(from) == 8 && lane_size(value->type) == 8) return long_to_double(e, value, parts[part]);
  if (lane_size(value->type) == 8) {
    Local x = part % 2 ? code_shuffle(code, parts[part / 2], parts[part / 2], 2, 3, 2, 3) : parts[part / 2];
    return code_simd(code,
                     value->op == IR_FCONVERT ? F64X2_PROMOTE
                     : is_signed              ? F64X2_CONVERT_S
                                              : F64X2_CONVERT_U,
                     x, 0);
  }
  if (lane_size(from) == 4)
    return ir_is_float(from) ? truncate_to_words(e, value->op, 4, parts[part])
                             : code_simd(code, is_signed ? F32X4_CONVERT_S : F32X4_CONVERT_U, parts[part], 0);
  Local low = halve_float(e, value, parts[2 * part]);
  return 2 * part + 1 < part_count(from)
             ? code_shuffle(code, low, halve_float(e, value, parts[2 * part + 1]), 0, 1, 4, 5)
             : low;
}

Parts emit_vector_conversion(Emitter *e, const IrValue *value) {
  const IrValue *from = value->operands[0];
  if (from->type.kind == IR_BOOL) return extend_truths(e, value);
  if (value->op == IR_NARROW) return narrow(e, value);
  uint32_t lanes = value->type.lanes, size = lane_size(from->type), to = lane_size(value->type);
  Parts parts = parts_of(e, from);
  if (e->held[from->id].is_loaded_wide) size = 2;
  if (value->op == IR_ZEXT || value->op == IR_SEXT) return extend(e, parts, lanes, size, to, value->op == IR_SEXT);
  if (value->op == IR_NARROW_USAT || value->op == IR_NARROW_SSAT)
    return saturate(e, parts, lanes, size, to, value->op == IR_NARROW_SSAT);
  if ((!ir_is_float(from->type) && !ir_is_float(value->type)) || size < 4 || to < 4)
    fail_at_operation(e->unit->c, value);
  Local *made = new_parts(e, part_count(value->type));
  for (uint32_t i = 0; i < part_count(value->type); i++) made[i] = convert_float_part(e, value, parts, i);
  return made;
}
