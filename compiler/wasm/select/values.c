/* The locals that hold values. */
#include "compiler/wasm/select/emitter.h"

ValueType value_type(IrType type) {
  return type.kind == IR_I64 ? I64 : type.kind == IR_F32 ? F32 : type.kind == IR_F64 ? F64 : I32;
}

Local *new_parts(const Emitter *e, uint32_t count) { return SCRATCH_ARRAY(e->unit->c, Local, count); }

Parts repeat_part(const Emitter *e, Local part, uint32_t count) {
  Local *parts = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++) parts[i] = part;
  return parts;
}

Local local_of(Emitter *e, const IrValue *value) {
  Local *scalar = &e->held[value->id].scalar;
  if (!*scalar && value->op == IR_CONSTANT) *scalar = code_constant(e->code, value_type(value->type), value->bits);
  if (!*scalar && value->op == IR_ADDRESS) *scalar = variable_address(e, value->variable);
  return *scalar;
}

Local v128_of(Emitter *e, const IrValue *vector, uint32_t part) {
  return ir_is_constant(vector) ? code_repeated(e->code, lane_size(vector->type), vector->bits)
                                : e->held[vector->id].parts[part];
}

Parts parts_of(Emitter *e, const IrValue *vector) {
  return ir_is_constant(vector) ? repeat_part(e, v128_of(e, vector, 0), part_count(vector->type))
                                : e->held[vector->id].parts;
}

Local extract_lane(Emitter *e, const IrValue *value, uint32_t lane) {
  if (value->type.lanes == 1 || ir_is_constant(value)) return local_of(e, value);
  if (value->op == IR_SPLAT) return local_of(e, value->operands[0]);
  const Held *held = &e->held[value->id];
  if (value->type.kind == IR_BOOL) {
    uint32_t byte = lane * held->mask_size;
    return code_int(e->code, I32_AND, code_extract(e->code, I32, 1, held->parts[byte / 16], byte % 16),
                    code_i32(e->code, 1));
  }
  uint32_t size = lane_size(value->type);
  return code_extract(e->code, value_type(value->type), size, held->parts[lane * size / 16], lane % (16 / size));
}

Local splat_of(Emitter *e, Local scalar, IrType type) {
  if (type.kind != IR_BOOL) return code_splat(e->code, lane_size(type), scalar);
  const LocalInfo *info = code_info(e->code, scalar);
  return info->is_constant ? code_repeated(e->code, 4, 0 - info->bits)
                           : code_splat(e->code, 4, code_int(e->code, I32_SUB, code_i32(e->code, 0), scalar));
}

bool set_cold(Emitter *e, bool is_cold) {
  bool was_cold = e->is_cold;
  e->is_cold = is_cold;
  e->code->hoists_constants = !is_cold && e->loop_depth;
  return was_cold;
}

static void survey_jump(Emitter *e, const IrValue *jump) {
  const IrConstruct *target = jump->target->construct;
  for (uint32_t i = 0; i < jump->operand_count; i++) {
    const IrValue *operand = jump->operands[i];
    Held *taker = &e->held[(jump->op == IR_BREAK ? target->results : target->carried).items[i]->id];
    if (e->held[operand->id].mask_size) taker->mask_size = e->held[operand->id].mask_size;
    taker->sums_products |= jump->op == IR_CONTINUE && operand->op == IR_MAD;
  }
}

void survey_uses(Emitter *e) {
  IR_WALK(value, e->function) {
    if (value->op == IR_BREAK || value->op == IR_CONTINUE) survey_jump(e, value);
    if (value->type.kind == IR_BOOL && value->type.lanes > 1)
      e->held[value->id].mask_size = (uint8_t)natural_mask_size(e, value);
    if (value->op == IR_OFFSET && ir_is_constant(value->operands[1])) {
      uint32_t back = 0 - (uint32_t)value->operands[1]->bits * value->immediate;
      Held *base = &e->held[value->operands[0]->id];
      if (back <= MAX_SETBACK && back > base->setback) base->setback = back;
    }
    /* Only vectors have a fused multiply-add. */
    bool splats = value->op == IR_SPLAT || (value->op == IR_MAD && e->is_relaxed) ||
                  (value->op == IR_VECTOR && common_scalar(value));
    for (uint32_t i = 0; i < value->operand_count; i++) {
      Held *operand = &e->held[value->operands[i]->id];
      operand->is_splatted |= splats;
      operand->is_used_alone |= !splats;
      operand->uses |= value->op == IR_SEXT ? USE_WITH_SIGN : value->op == IR_ZEXT ? USE_WITH_ZEROS : USE_AS_IT_IS;
    }
  }
}
