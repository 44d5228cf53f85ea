/* Pure operations that give vectors: each part is written as the table says. */
#include "compiler/wasm/select/emitter.h"

static Local lane_by_lane(Emitter *e, const IrValue *value, uint32_t part) {
  uint32_t size = lane_size(value->type);
  Local result = 0;
  for (uint32_t i = 0, lane = part * 16 / size; i < 16 / size && lane < value->type.lanes; i++, lane++) {
    Local operands[3];
    for (uint32_t k = 0; k < value->operand_count; k++) operands[k] = extract_lane(e, value->operands[k], lane);
    Local scalar = emit_scalar(e, value, operands);
    result = i ? code_replace(e->code, size, result, i, scalar) : code_splat(e->code, size, scalar);
  }
  return result;
}

/* `y < x ? y : x` is wasm's pseudo-minimum, and `x < y ? y : x` its pseudo-maximum. */
static Opcode pseudo_extreme(const IrValue *select) {
  const IrValue *test = select->operands[0];
  if (test->op != IR_FLT) return 0;
  for (uint32_t is_maximum = 0; is_maximum < 2; is_maximum++)
    if (test->operands[is_maximum] == select->operands[1] && test->operands[!is_maximum] == select->operands[2])
      return choice_for(selection_of(is_maximum ? IR_FMAX : IR_FMIN, false), lane_size(select->type)).opcode;
  return 0;
}

static Parts emit_select(Emitter *e, const IrValue *select) {
  uint32_t size = lane_size(select->type);
  Opcode extreme = pseudo_extreme(select);
  Parts mask = extreme ? NULL : mask_of(e, select->operands[0], select->type.lanes, size);
  Local *parts = new_parts(e, part_count(select->type));
  for (uint32_t i = 0; i < part_count(select->type); i++) {
    if (extreme)
      parts[i] = code_simd(e->code, extreme, v128_of(e, select->operands[2], i), v128_of(e, select->operands[1], i));
    else if (ir_is_bits(select->operands[2], 0))
      parts[i] = code_simd(e->code, V128_AND, v128_of(e, select->operands[1], i), mask[i]);
    else if (ir_is_bits(select->operands[1], 0))
      parts[i] = code_simd(e->code, V128_ANDNOT, v128_of(e, select->operands[2], i), mask[i]);
    else
      parts[i] = blend(e, size, mask[i], v128_of(e, select->operands[1], i), v128_of(e, select->operands[2], i));
  }
  return parts;
}

static Parts emit_lanewise(Emitter *e, const IrValue *value) {
  const Selection *selection = selection_for(value);
  Choice choice = choice_for(selection, widest_lane(value));
  if (!choice.cost) fail_at_operation(e->unit->c, value);
  if (choice.opcode != BY_LANE && ir_ops[value->op].shape == IR_SHAPE_CONVERT) return emit_vector_conversion(e, value);
  uint32_t count = count_parts(value->type.lanes, widest_lane(value));
  Local *parts = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++) {
    if (choice.opcode == BY_LANE)
      parts[i] = lane_by_lane(e, value, i);
    else if (selection->sequence)
      parts[i] = selection->sequence(e, value, i);
    if (parts[i]) continue;
    if (choice.opcode == BY_SEQUENCE) fail_at_operation(e->unit->c, value);
    Local x = v128_of(e, value->operands[0], i);
    parts[i] = code_simd(e->code, choice.opcode, x, value->operand_count > 1 ? v128_of(e, value->operands[1], i) : 0);
  }
  return parts;
}

/* Each part of the factors adds to the same part of the sums, which have more. */
static Parts emit_dot(Emitter *e, const IrValue *dot) {
  Local *parts = new_parts(e, part_count(dot->type));
  for (uint32_t i = 0; i < part_count(dot->type); i++) parts[i] = v128_of(e, dot->operands[0], i);
  if (dot->type.lanes < 8) fail_at_operation(e->unit->c, dot);
  for (uint32_t i = 0; i < part_count(dot->operands[1]->type); i++) {
    Local x = v128_of(e, dot->operands[1], i);
    parts[i] =
        code_simd(e->code, I32X4_ADD, parts[i], code_simd(e->code, I32X4_DOT, x, v128_of(e, dot->operands[2], i)));
  }
  return parts;
}

static Parts emit_parts(Emitter *e, const IrValue *value) {
  const IrValue *common = common_scalar(value);
  const IrValue *first = value->operands[0];
  if (common) return repeat_part(e, splat_of(e, local_of(e, common), common->type), count_parts(value->type.lanes, 8));
  switch (value->op) {
  case IR_VECTOR:
  case IR_INTERLEAVE:
  case IR_DEINTERLEAVE: return emit_shuffle(e, value);
  case IR_BITCAST:
    return first->type.lanes > 1 ? parts_of(e, first) : repeat_part(e, splat_of(e, local_of(e, first), first->type), 1);
  case IR_DOT: return emit_dot(e, value);
  case IR_SELECT: return emit_select(e, value);
  default:
    if (!ir_op_is_lanewise(value->op)) fail_at_operation(e->unit->c, value);
    return emit_lanewise(e, value);
  }
}

void emit_vector(Emitter *e, const IrValue *value) {
  Held *held = &e->held[value->id];
  bool is_mask = value->type.kind == IR_BOOL;
  if (is_mask) held->mask_size = (uint8_t)natural_mask_size(e, value);
  if (is_mask && ir_op_is_lanewise(value->op) && value->operands[0]->type.kind == IR_BOOL)
    emit_mask_logic(e, value);
  else
    held->parts = emit_parts(e, value);
}
