/* The vector forms of pure operations: selects, and the making and taking apart of vectors. */
#include "compiler/wasm/select/emit.h"

/* The scalar that every lane of a value holds, if there is one. */
static const IrValue *common_scalar(const Emitter *e, const IrValue *value) {
  if (value->op == IR_VECTOR && e->width == 1) {
    for (uint32_t i = 1; i < value->operand_count; i++)
      if (value->operands[i] != value->operands[0]) return NULL;
    return value->operands[0];
  }
  return ir_is_constant(value) || (value->type.lanes == 1 && is_uniform(shape(e, value))) ? value : NULL;
}

const IrValue *common_second(const Emitter *e, const IrValue *value) { return common_scalar(e, value->operands[1]); }

bool takes_scalar(const Emitter *e, const IrValue *value, uint32_t index) {
  if (e->width == 1) return value->operands[index]->type.lanes == 1;
  bool shifts = value->op >= IR_SHL && value->op <= IR_ROTL;
  return index == 1 && (shifts || value->op == IR_OFFSET) && common_scalar(e, value->operands[1]);
}

static Local lane_by_lane(Emitter *e, const IrValue *value, uint32_t part) {
  uint32_t per_part = 16 / lane_size(value->type);
  Local result = 0;
  add_note(e, value, NOTE_BY_LANE);
  for (uint32_t i = 0; i < per_part && part * per_part + i < lane_count(e, value->type); i++) {
    Local operands[3];
    for (uint32_t j = 0; j < value->operand_count; j++)
      operands[j] = lane_of(e, value->operands[j], part * per_part + i);
    Local scalar = emit_scalar(e, value, operands);
    result = i ? code_replace(e->code, result, i, scalar) : code_splat(e->code, scalar);
  }
  return result;
}

/* `y < x ? y : x` is wasm's pseudo-minimum, and `x < y ? y : x` its pseudo-maximum. */
static Opcode pseudo_extreme(const IrValue *select) {
  const IrValue *test = select->operands[0];
  if (test->op != IR_FLT) return 0;
  bool is_double = select->type.kind == IR_F64;
  if (test->operands[0] == select->operands[1] && test->operands[1] == select->operands[2])
    return is_double ? F64X2_PMIN : F32X4_PMIN;
  if (test->operands[0] == select->operands[2] && test->operands[1] == select->operands[1])
    return is_double ? F64X2_PMAX : F32X4_PMAX;
  return 0;
}

static Local select_part(Emitter *e, const IrValue *value, uint32_t part) {
  const IrValue *condition = value->operands[0];
  Local if_true = vector_of(e, value->operands[1])[part];
  Local if_false = vector_of(e, value->operands[2])[part];
  if (pseudo_extreme(value)) return code_simd(e->code, pseudo_extreme(value), if_false, if_true);
  Parts truths = vector_of(e, condition);
  Local mask = common_scalar(e, condition)
                   ? truths[0]
                   : mask_part(e, truths, lane_size(value->type), part % part_count(e, value->type));
  if (ir_is_bits(value->operands[2], 0)) return code_simd(e->code, V128_AND, if_true, mask);
  if (ir_is_bits(value->operands[1], 0)) return code_simd(e->code, V128_ANDNOT, if_false, mask);
  return blend(e, mask, if_true, if_false);
}

/* Of the kernel's own vector: a shuffle, if its lanes come from two parts of others. */
static Local swizzled_part(Emitter *e, IrValue *const *lanes, uint32_t count, uint32_t size) {
  Local sources[2] = {0};
  uint32_t picks[4] = {0, 1, 2, 3};
  for (uint32_t i = 0; i < count; i++) {
    if (lanes[i]->op != IR_EXTRACT) return 0;
    uint32_t word = lanes[i]->immediate * size / 4;
    Local source = vector_of(e, lanes[i]->operands[0])[word / 4];
    uint32_t side = sources[0] && sources[0] != source;
    if (sources[side] && sources[side] != source) return 0;
    sources[side] = source;
    for (uint32_t j = 0; j < size / 4; j++) picks[i * size / 4 + j] = 4 * side + word % 4 + j;
  }
  return code_shuffle(e->code, sources[0], sources[1] ? sources[1] : sources[0], picks[0], picks[1], picks[2],
                      picks[3]);
}

static Local built_part(Emitter *e, const IrValue *vector, uint32_t part) {
  uint32_t size = lane_size(vector->type);
  IrValue *const *lanes = vector->operands + part * 16 / size;
  uint32_t count = vector->operand_count - part * 16 / size;
  if (count > 16 / size) count = 16 / size;
  Local result = swizzled_part(e, lanes, count, size);
  if (result) return result;
  Wide constants = {0};
  bool has_constants = false;
  for (uint32_t i = 0; i < count && vector->type.kind != IR_BOOL; i++) {
    if (!ir_is_constant(lanes[i])) continue;
    has_constants = true;
    constants.halves[i * size / 8] |= lanes[i]->bits << (8 * i * size % 64);
  }
  result = has_constants ? code_wide_constant(e->code, constants) : vector_of(e, lanes[0])[0];
  for (uint32_t i = 0; i < count; i++) {
    if (has_constants ? ir_is_constant(lanes[i]) : lanes[i] == lanes[0]) continue;
    Local scalar = scalar_of(e, lanes[i]);
    if (vector->type.kind == IR_BOOL) scalar = code_int(e->code, I32_SUB, code_i32(e->code, 0), scalar);
    result = code_replace(e->code, result, i, scalar);
  }
  return result;
}

static Local emit_part(Emitter *e, const IrValue *value, uint32_t part) {
  uint32_t count = part_count(e, value->type);
  Local result;
  switch (value->op) {
  case IR_SELECT: return select_part(e, value, part);
  case IR_VECTOR:
    return e->width > 1 ? vector_of(e, value->operands[part / count])[part % count] : built_part(e, value, part);
  case IR_EXTRACT: return vector_of(e, value->operands[0])[value->immediate * count + part];
  case IR_BITCAST:
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER:
  case IR_POINTER_CAST: return vector_of(e, value->operands[0])[part];
  default: break;
  }
  if (ir_ops[value->op].shape == IR_SHAPE_CONVERT)
    result = emit_conversion_part(e, value, part);
  else if (ir_is_float(value->operands[0]->type))
    result = emit_float_part(e, value, part);
  else
    result = emit_integer_part(e, value, part);
  return result ? result : lane_by_lane(e, value, part);
}

Parts emit_simd(Emitter *e, const IrValue *value) {
  Local *parts = new_parts(e, total_parts(e, value->type));
  for (uint32_t i = 0; i < total_parts(e, value->type); i++) parts[i] = emit_part(e, value, i);
  return parts;
}

Local compare_wide(Emitter *e, const IrValue *comparison, Opcode opcode, uint32_t part, Local flip) {
  Local halves[2];
  for (uint32_t i = 0; i < 2; i++) {
    if (2 * part + i == part_count(e, comparison->operands[0]->type)) {
      halves[1] = halves[0];
      break;
    }
    Local x = vector_of(e, comparison->operands[0])[2 * part + i];
    Local y = vector_of(e, comparison->operands[1])[2 * part + i];
    if (flip) x = code_simd(e->code, V128_XOR, x, flip);
    if (flip) y = code_simd(e->code, V128_XOR, y, flip);
    halves[i] = code_simd(e->code, opcode, x, y);
  }
  return code_shuffle(e->code, halves[0], halves[1], 0, 2, 4, 6);
}
