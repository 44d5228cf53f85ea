/* Evaluates constants and applies local rules, none of which changes a result. What a rule leaves unused stays for
 * opt_remove_dead_code. */
#include "compiler/opt/fold.h"

#include "compiler/opt/opt.h"

static bool constant_lanes(const IrValue *value, uint64_t *lanes) {
  if (value->type.lanes > IR_MAX_LANES) return false;
  if (value->op != IR_CONSTANT && value->op != IR_VECTOR) return false;
  for (uint32_t i = 0; i < value->type.lanes; i++) {
    const IrValue *lane = value->op == IR_VECTOR ? value->operands[i] : value;
    if (!ir_is_constant(lane)) return false;
    lanes[i] = lane->bits;
  }
  return true;
}

static IrValue *from_lanes(IrBuilder *b, IrType type, const uint64_t *bits) {
  if (type.lanes == 1) return ir_constant(b, type, bits[0]);
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t i = 0; i < type.lanes; i++) lanes[i] = ir_constant(b, ir_lane_type(type), bits[i]);
  return folded(b, ir_vector(b, type.lanes, lanes));
}

IrValue *fold_from_bytes(IrBuilder *b, IrType type, const uint8_t *bytes) {
  uint64_t lanes[IR_MAX_LANES] = {0};
  uint32_t width = ir_lane_bits(type) / 8;
  for (uint32_t i = 0; i < ir_size(type); i++) lanes[i / width] |= (uint64_t)bytes[i] << i % width * 8;
  return from_lanes(b, type, lanes);
}

static IrValue *evaluate(IrBuilder *b, const IrValue *value) {
  uint64_t operands[3][IR_MAX_LANES];
  uint64_t results[IR_MAX_LANES];
  for (uint32_t k = 0; k < value->operand_count; k++)
    if (!constant_lanes(value->operands[k], operands[k])) return NULL;
  for (uint32_t i = 0; i < value->type.lanes; i++) {
    uint64_t lane[3] = {0};
    for (uint32_t k = 0; k < value->operand_count; k++) lane[k] = operands[k][i];
    if (!ir_evaluate(value->op, value->type, value->operands[0]->type, lane, &results[i])) return NULL;
  }
  return from_lanes(b, value->type, results);
}

static IrValue *fold_bitcast(IrBuilder *b, const IrValue *value) {
  IrValue *x = value->operands[0];
  if (ir_same_type(x->type, value->type)) return x;
  if (x->op == IR_BITCAST) return fold_convert(b, IR_BITCAST, value->type, x->operands[0]);
  uint64_t lanes[IR_MAX_LANES] = {0};
  if (!constant_lanes(x, lanes)) return NULL;
  uint8_t bytes[IR_MAX_LANES * 8] = {0};
  uint32_t width = ir_lane_bits(x->type) / 8;
  for (uint32_t i = 0; i < ir_size(x->type); i++) bytes[i] = (uint8_t)(lanes[i / width] >> i % width * 8);
  return fold_from_bytes(b, value->type, bytes);
}

static IrValue *fold_vector(IrBuilder *b, const IrValue *value) {
  IrValue *first = value->operands[0];
  bool is_splat = ir_is_constant(first);
  bool is_rebuilt = first->op == IR_EXTRACT && first->operands[0]->type.lanes == value->type.lanes;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrValue *lane = value->operands[i];
    is_splat &= lane == first;
    is_rebuilt =
        is_rebuilt && lane->op == IR_EXTRACT && lane->immediate == i && lane->operands[0] == first->operands[0];
  }
  return is_splat ? ir_constant(b, value->type, first->bits) : is_rebuilt ? first->operands[0] : NULL;
}

static IrValue *fold_extract(IrBuilder *b, const IrValue *value) {
  const IrValue *vector = value->operands[0];
  if (ir_is_constant(vector)) return ir_constant(b, value->type, vector->bits);
  if (vector->op == IR_SPLAT) return vector->operands[0];
  return vector->op == IR_VECTOR ? vector->operands[value->immediate] : NULL;
}

static IrValue *fold_unpack(IrBuilder *b, const IrValue *number) {
  if (!ir_is_constant(number)) return NULL;
  uint32_t exponent = number->bits >> 52 & 0x7ff, sign = number->bits >> 63 ? UINT32_MAX : 1;
  if (exponent == 0 || exponent == 0x7ff) return NULL;
  uint32_t low = number->bits << 3 & 0xfffffff, high = (number->bits >> 25 & 0x7ffffff) | 1 << 27;
  return ir_vector(b, 3, (IrValue *[]){ir_i32(b, low * sign), ir_i32(b, high * sign), ir_i32(b, exponent)});
}

static IrValue *apply_rules(IrBuilder *b, IrValue *value) {
  if (value->op == IR_SELECT) return fold_select(b, value);
  if (value->op == IR_BITCAST) return fold_bitcast(b, value);
  if (value->op == IR_VECTOR) return fold_vector(b, value);
  if (value->op == IR_SPLAT)
    return ir_is_constant(value->operands[0]) ? ir_constant(b, value->type, value->operands[0]->bits) : NULL;
  if (value->op == IR_EXTRACT) return fold_extract(b, value);
  if (value->op == IR_UNPACK) return fold_unpack(b, value->operands[0]);
  if (ir_op_is(value->op, IR_READS) || ir_op_is(value->op, IR_WRITES)) return fold_access(b, value);
  if (!ir_op_is_lanewise(value->op)) return fold_pointer(b, value);
  IrValue *constant = evaluate(b, value);
  if (constant || !ir_op_exists_at(value->op, IR_STAGE_ITEM)) return constant;
  IrValue *first = value->operands[0];
  if (ir_op_is(value->op, IR_COMMUTES) && ir_is_constant(first) && !ir_is_constant(value->operands[1])) {
    value->operands[0] = value->operands[1];
    value->operands[1] = first;
    return value;
  }
  if (ir_is_float(first->type) || ir_is_float(value->type)) return fold_float(b, value);
  switch (ir_ops[value->op].shape) {
  case IR_SHAPE_INTEGER: return fold_integer(b, value);
  case IR_SHAPE_BITS: return fold_logic(b, value);
  case IR_SHAPE_COMPARE: return fold_comparison(b, value);
  case IR_SHAPE_CONVERT: return fold_resize(b, value);
  default: return NULL;
  }
}

static IrValue *fold_instruction(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  IrValue *result = apply_rules(b, value);
  while (result == value) {
    result = apply_rules(b, value);
    if (!result) return value;
  }
  return result;
}

IrValue *folded(IrBuilder *b, IrValue *value) {
  IrBuilder before = {b->function, value->parent, value, b->position};
  IrValue *result = fold_instruction(&before, value, NULL);
  if (!result || result == value) return value;
  ir_remove(value);
  return result;
}

bool opt_fold(IrFunction *function) { return ir_rewrite(function, fold_instruction, NULL); }
