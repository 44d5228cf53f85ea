#include "compiler/analysis/ranges.h"
#include "compiler/wasm/select/emitter.h"

/* clang-format off */
#define NONE {0, 0}
#define SEQUENCE(cost) {BY_SEQUENCE, cost}
#define LANES(cost) {BY_LANE, cost}
#define INTEGERS(name) .vector = {{I8X16_##name, 1}, {I16X8_##name, 1}, {I32X4_##name, 1}, {I64X2_##name, 1}}
#define EXTREME(name) {{I8X16_##name, 1}, {I16X8_##name, 1}, {I32X4_##name, 1}, SEQUENCE(4)}, emit_long_extreme
#define UNSIGNED_TEST(name) {{I8X16_##name##_U, 2}, {I16X8_##name##_U, 2}, {I32X4_##name##_U, 2}, SEQUENCE(3)}
#define NARROW_ONLY(name) .vector = {{I8X16_##name, 1}, {I16X8_##name, 1}}
#define BITWISE(opcode) .vector = {{opcode, 1}, {opcode, 1}, {opcode, 1}, {opcode, 1}}
#define FLOATS(name, cost) .vector = {NONE, NONE, {F32X4_##name, cost}, {F64X2_##name, cost}}
#define WORDS(cost, longs) .vector = {NONE, NONE, SEQUENCE(cost), longs}
#define ALL_SIZES(cost) .vector = {SEQUENCE(cost), SEQUENCE(cost), SEQUENCE(cost), SEQUENCE(cost)}

static const Selection SELECTIONS[IR_OP_COUNT] = {
  [IR_ADD]         = {{I32_ADD, 1},     INTEGERS(ADD)},
  [IR_SUB]         = {{I32_SUB, 1},     INTEGERS(SUB)},
  [IR_MUL]         = {{I32_MUL, 1},     {NONE, {I16X8_MUL, 1}, {I32X4_MUL, 1}, {I64X2_MUL, 8}}, emit_product},
  [IR_UMUL_HIGH]   = {SEQUENCE(2),      {NONE, SEQUENCE(7), SEQUENCE(6), SEQUENCE(22)}, emit_high_product},
  [IR_SMUL_HIGH]   = {SEQUENCE(2),      {NONE, SEQUENCE(7), SEQUENCE(6), SEQUENCE(28)}, emit_high_product},
  [IR_UDIV]        = {{I32_DIV_U, 8},   WORDS(16, LANES(30)), emit_division},
  [IR_SDIV]        = {{I32_DIV_S, 8},   WORDS(16, LANES(30)), emit_division},
  [IR_UREM]        = {{I32_REM_U, 8},   WORDS(16, LANES(30)), emit_division},
  [IR_SREM]        = {{I32_REM_S, 8},   WORDS(16, LANES(30)), emit_division},
  [IR_UMIN]        = {SEQUENCE(1),      EXTREME(MIN_U)},
  [IR_UMAX]        = {SEQUENCE(1),      EXTREME(MAX_U)},
  [IR_SMIN]        = {SEQUENCE(1),      EXTREME(MIN_S)},
  [IR_SMAX]        = {SEQUENCE(1),      EXTREME(MAX_S)},
  [IR_SHL]         = {{I32_SHL, 1},     WORDS(6, SEQUENCE(7)), emit_shift_each},
  [IR_USHR]        = {{I32_SHR_U, 1},   WORDS(10, SEQUENCE(7)), emit_shift_each},
  [IR_SSHR]        = {{I32_SHR_S, 1},   WORDS(12, LANES(10)), emit_shift_each},
  [IR_ROTL]        = {{I32_ROTL, 1},    WORDS(10, LANES(10)), emit_shift_each},
  [IR_CLZ]         = {{I32_CLZ, 1},     WORDS(7, LANES(6)), emit_leading_zeros},
  [IR_CTZ]         = {{I32_CTZ, 1},     ALL_SIZES(10), emit_bit_count},
  [IR_POPCOUNT]    = {{I32_POPCNT, 1},  ALL_SIZES(8), emit_bit_count},
  [IR_UADD_SAT]    = {NONE,             NARROW_ONLY(ADD_SAT_U)},
  [IR_SADD_SAT]    = {NONE,             NARROW_ONLY(ADD_SAT_S)},
  [IR_USUB_SAT]    = {NONE,             NARROW_ONLY(SUB_SAT_U)},
  [IR_SSUB_SAT]    = {NONE,             NARROW_ONLY(SUB_SAT_S)},
  [IR_UAVERAGE]    = {NONE,             NARROW_ONLY(AVGR_U)},
  [IR_ABS]         = {NONE,             INTEGERS(ABS)},
  [IR_AND]         = {{I32_AND, 1},     BITWISE(V128_AND), emit_byte_field},
  [IR_OR]          = {{I32_OR, 1},      BITWISE(V128_OR)},
  [IR_XOR]         = {{I32_XOR, 1},     BITWISE(V128_XOR)},
  [IR_NOT]         = {SEQUENCE(1),      BITWISE(V128_NOT)},
  [IR_EQ]          = {{I32_EQ, 1},      INTEGERS(EQ)},
  [IR_NE]          = {{I32_NE, 1},      INTEGERS(NE)},
  [IR_SLT]         = {{I32_LT_S, 1},    INTEGERS(LT_S)},
  [IR_SLE]         = {{I32_LE_S, 1},    INTEGERS(LE_S)},
  [IR_ULT]         = {{I32_LT_U, 1},    UNSIGNED_TEST(LT), emit_long_unsigned_test},
  [IR_ULE]         = {{I32_LE_U, 1},    UNSIGNED_TEST(LE), emit_long_unsigned_test},
  [IR_SELECT]      = {SEQUENCE(2),      ALL_SIZES(2)},

  [IR_FADD]        = {{F32_ADD, 1},     FLOATS(ADD, 1)},
  [IR_FSUB]        = {{F32_SUB, 1},     FLOATS(SUB, 1)},
  [IR_FMUL]        = {{F32_MUL, 1},     FLOATS(MUL, 1)},
  [IR_FDIV]        = {{F32_DIV, 8},     FLOATS(DIV, 8)},
  [IR_FNEG]        = {{F32_NEG, 1},     FLOATS(NEG, 1)},
  [IR_FABS]        = {{F32_ABS, 1},     FLOATS(ABS, 1)},
  [IR_SQRT]        = {{F32_SQRT, 8},    FLOATS(SQRT, 8)},
  [IR_FLOOR]       = {{F32_FLOOR, 1},   FLOATS(FLOOR, 1)},
  [IR_CEIL]        = {{F32_CEIL, 1},    FLOATS(CEIL, 1)},
  [IR_TRUNC]       = {{F32_TRUNC, 1},   FLOATS(TRUNC, 1)},
  [IR_RINT]        = {{F32_NEAREST, 1}, FLOATS(NEAREST, 1)},
  [IR_FMIN]        = {SEQUENCE(1),      FLOATS(PMIN, 1), emit_float_extreme},
  [IR_FMAX]        = {SEQUENCE(1),      FLOATS(PMAX, 1), emit_float_extreme},
  [IR_MAD]         = {SEQUENCE(1),      FLOATS(MADD, 1), emit_multiply_add},
  [IR_FMA]         = {SEQUENCE(1),      FLOATS(MADD, 1), emit_multiply_add},
  [IR_FEQ]         = {{F32_EQ, 1},      FLOATS(EQ, 1)},
  [IR_FNE]         = {{F32_NE, 1},      FLOATS(NE, 1)},
  [IR_FLT]         = {{F32_LT, 1},      FLOATS(LT, 1)},
  [IR_FLE]         = {{F32_LE, 1},      FLOATS(LE, 1)},

  /* By the wider side. convert.c writes these. */
  [IR_NARROW]      = {SEQUENCE(1),      ALL_SIZES(1)},
  [IR_NARROW_USAT] = {NONE,             .vector = {NONE, SEQUENCE(1), SEQUENCE(1)}},
  [IR_NARROW_SSAT] = {NONE,             .vector = {NONE, SEQUENCE(1), SEQUENCE(1)}},
  [IR_ZEXT]        = {SEQUENCE(1),      ALL_SIZES(1)},
  [IR_SEXT]        = {SEQUENCE(1),      ALL_SIZES(1)},
  [IR_FTOU]        = {SEQUENCE(1),      WORDS(1, SEQUENCE(3))},
  [IR_FTOS]        = {SEQUENCE(1),      WORDS(1, SEQUENCE(3))},
  [IR_UTOF]        = {SEQUENCE(1),      WORDS(1, SEQUENCE(3))},
  [IR_STOF]        = {SEQUENCE(1),      WORDS(1, SEQUENCE(3))},
  [IR_FCONVERT]    = {SEQUENCE(1),      .vector = {NONE, NONE, NONE, SEQUENCE(1)}},
};

/* From IR_SHL on: wasm shifts all lanes alike. */
static const Selection COMMON_SHIFTS[] = {
  {{I32_SHL, 1},   {{I8X16_SHL, 2}, {I16X8_SHL, 1}, {I32X4_SHL, 1}, {I64X2_SHL, 1}}, emit_shift_alike},
  {{I32_SHR_U, 1}, {{I8X16_SHR_U, 2}, {I16X8_SHR_U, 1}, {I32X4_SHR_U, 1}, {I64X2_SHR_U, 1}}, emit_shift_alike},
  {{I32_SHR_S, 1}, {{I8X16_SHR_S, 5}, {I16X8_SHR_S, 1}, {I32X4_SHR_S, 1}, {I64X2_SHR_S, 4}}, emit_shift_alike},
  {{I32_ROTL, 1},  ALL_SIZES(3), emit_shift_alike},
};

static const Selection TO_LONG = {SEQUENCE(1), {NONE, NONE, NONE, LANES(6)}, NULL};
/* clang-format on */

/* Four products, which one unit takes in turn, and ten other instructions. */
enum { LONG_HIGH_PRODUCT_COST = 18 };

const Selection *selection_of(IrOp op, bool is_second_common) {
  return is_second_common && op >= IR_SHL && op <= IR_ROTL ? &COMMON_SHIFTS[op - IR_SHL] : &SELECTIONS[op];
}

uint32_t widest_lane(const IrValue *value) {
  uint32_t given = ir_lane_bits(value->type);
  uint32_t taken = ir_lane_bits(value->operands[value->operand_count - 1]->type);
  uint32_t bits = given > taken ? given : taken;
  return bits == 1 ? 4 : bits / 8;
}

const IrValue *common_scalar(const IrValue *vector) {
  if (vector->op == IR_SPLAT) return vector->operands[0];
  if (vector->op != IR_VECTOR) return ir_is_constant(vector) ? vector : NULL;
  for (uint32_t i = 1; i < vector->operand_count; i++)
    if (vector->operands[i] != vector->operands[0]) return NULL;
  return vector->operands[0];
}

static const Selection *selection_with(const IrValue *value, bool is_second_common) {
  bool truncates = value->op == IR_FTOU || value->op == IR_FTOS;
  return truncates && value->type.kind == IR_I64 ? &TO_LONG : selection_of(value->op, is_second_common);
}

const Selection *selection_for(const IrValue *value) {
  return selection_with(value, value->operand_count == 2 && common_scalar(value->operands[1]));
}

bool is_done_by_lane(const IrValue *value) {
  return choice_for(selection_for(value), widest_lane(value)).opcode == BY_LANE;
}

uint32_t scalar_cost(const IrValue *value) {
  return is_long_high_product(value) ? LONG_HIGH_PRODUCT_COST : SELECTIONS[value->op].scalar.cost;
}

bool fits_in_word(const IrValue *value) {
  static const IrModule unspecialized;
  return range_fits_unsigned(range_of_expression(&unspecialized, value), 32);
}

uint32_t vector_cost(const IrValue *value, uint32_t lane_size, bool is_second_common) {
  if (value->op == IR_MUL && lane_size == 8) {
    const IrValue *factor = value->operands[1];
    if (ir_is_constant(factor) && has_two_terms(factor->bits)) return 2;
    if (fits_in_word(value->operands[0]) && fits_in_word(factor)) return 3;
  }
  const Selection *selection = selection_with(value, is_second_common);
  for (uint32_t size = lane_size; size <= 8; size *= 2) {
    uint32_t cost = choice_for(selection, size).cost;
    /* Widening and narrowing again come to about one more for each v128. */
    if (cost) return (cost + (size > lane_size)) * size / lane_size;
  }
  return 0;
}
