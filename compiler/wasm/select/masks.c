/* Masks: their logic, their tests, and changes of the size of their lanes. */
#include "compiler/wasm/select/emitter.h"

uint32_t natural_mask_size(const Emitter *e, const IrValue *value) {
  if (common_scalar(value)) return 0;
  if (!ir_op_is_lanewise(value->op)) return 4;
  if (value->operands[0]->type.kind != IR_BOOL) return lane_size(value->operands[0]->type);
  /* The latest operand is the likeliest to come from the work at hand. */
  const IrValue *latest = NULL;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrValue *operand = value->operands[i];
    if (e->held[operand->id].mask_size && (!latest || operand->id > latest->id)) latest = operand;
  }
  return latest ? e->held[latest->id].mask_size : 0;
}

static Parts halve_lanes(Emitter *e, Parts parts, uint32_t lanes, uint32_t size) {
  uint32_t count = count_parts(lanes, size);
  Local *made = new_parts(e, (count + 1) / 2);
  for (uint32_t i = 0; i < count; i += 2) {
    Local high = parts[i + 1 < count ? i + 1 : i];
    made[i / 2] = size == 8 ? code_shuffle(e->code, parts[i], high, 0, 2, 4, 6)
                            : code_simd(e->code, size == 4 ? I16X8_NARROW_S : I8X16_NARROW_S, parts[i], high);
  }
  return made;
}

static Parts double_lanes(Emitter *e, Parts parts, uint32_t lanes, uint32_t size) {
  Local *made = new_parts(e, count_parts(lanes, 2 * size));
  for (uint32_t i = 0; i < count_parts(lanes, 2 * size); i++) made[i] = zip(e, parts[i / 2], parts[i / 2], size, i % 2);
  return made;
}

Parts mask_of(Emitter *e, const IrValue *mask, uint32_t lanes, uint32_t size) {
  if (mask->type.lanes == 1 || ir_is_constant(mask))
    return repeat_part(e, splat_of(e, local_of(e, mask), IR_TYPE_BOOL), count_parts(lanes, size));
  Parts parts = e->held[mask->id].parts;
  uint32_t now = e->held[mask->id].mask_size;
  if (!now) return repeat_part(e, parts[0], count_parts(lanes, size));
  for (; now > size; now /= 2) parts = halve_lanes(e, parts, lanes, now);
  for (; now < size; now *= 2) parts = double_lanes(e, parts, lanes, now);
  return parts;
}

static Local combine_masks(Emitter *e, const IrValue *value, uint32_t size, const Local *operands) {
  Code *code = e->code;
  switch (value->op) {
  case IR_SELECT: return blend(e, size, operands[0], operands[1], operands[2]);
  case IR_NE: return code_simd(code, V128_XOR, operands[0], operands[1]);
  case IR_EQ: return code_simd(code, V128_NOT, code_simd(code, V128_XOR, operands[0], operands[1]), 0);
  case IR_AND:
  case IR_OR:
  case IR_XOR:
  case IR_NOT: return code_simd(code, choice_for(selection_of(value->op, false), 4).opcode, operands[0], operands[1]);
  default: fail_at_operation(e->unit->c, value);
  }
}

void emit_mask_logic(Emitter *e, const IrValue *value) {
  Held *held = &e->held[value->id];
  uint32_t size = held->mask_size ? held->mask_size : 1;
  uint32_t count = count_parts(value->type.lanes, size);
  Parts masks[3];
  for (uint32_t k = 0; k < value->operand_count; k++)
    masks[k] = mask_of(e, value->operands[k], value->type.lanes, size);
  Local *parts = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++) {
    Local operands[3] = {0};
    for (uint32_t k = 0; k < value->operand_count; k++) operands[k] = masks[k][i];
    parts[i] = combine_masks(e, value, size, operands);
  }
  held->parts = parts;
}

static Local reduce_parts(Emitter *e, Opcode opcode, Parts parts, uint32_t count) {
  if (count == 1) return parts[0];
  Local low = reduce_parts(e, opcode, parts, count / 2);
  return code_simd(e->code, opcode, low, reduce_parts(e, opcode, parts + count / 2, count / 2));
}

Local test_mask(Emitter *e, IrOp op, const IrValue *mask) {
  Code *code = e->code;
  uint32_t lanes = mask->type.lanes;
  uint32_t size = e->held[mask->id].mask_size;
  if (op == IR_MASK_BITS || !size) size = lanes == 4 ? 4 : 1;
  Local all =
      reduce_parts(e, op == IR_ANY ? V128_OR : V128_AND, mask_of(e, mask, lanes, size), count_parts(lanes, size));
  Local bits = code_int(code, size < 4 ? I8X16_BITMASK : I32X4_BITMASK, all, 0);
  uint32_t full = size >= 4 ? 0xf : lanes * size < 16 ? (1U << lanes * size) - 1 : 0xffff;
  if (lanes * size < 16) bits = code_int(code, I32_AND, bits, code_i32(code, full));
  if (op == IR_MASK_BITS) return bits;
  return op == IR_ANY ? code_int(code, I32_NE, bits, code_i32(code, 0))
                      : code_int(code, I32_EQ, bits, code_i32(code, full));
}

Local blend(Emitter *e, uint32_t size, Local mask, Local if_on, Local if_off) {
  Local inverse = code_info(e->code, mask)->inverse;
  if (inverse) return blend(e, size, inverse, if_off, if_on);
  Opcode opcode = !e->is_relaxed ? V128_BITSELECT : size < 4 ? RELAXED_SELECT8 : RELAXED_SELECT32;
  return code_apply(e->code, opcode, V128, if_on, if_off, mask);
}
