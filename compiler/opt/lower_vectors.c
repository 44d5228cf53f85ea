#include "compiler/ir/builder.h"
#include "compiler/opt/opt.h"

static IrValue *lane_of(IrBuilder *b, IrValue *value, uint32_t lane) {
  if (value->op == IR_VECTOR) return value->operands[lane];
  return ir_is_constant(value) ? ir_constant(b, ir_lane_type(value->type), value->bits) : ir_extract(b, value, lane);
}

static IrValue *split_lanewise(IrBuilder *b, const IrValue *value) {
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t i = 0; i < value->type.lanes; i++) {
    IrValue *operands[3];
    for (uint32_t k = 0; k < value->operand_count; k++) operands[k] = lane_of(b, value->operands[k], i);
    lanes[i] = ir_emit(b, value->op, ir_lane_type(value->type), value->operand_count, operands);
    lanes[i]->flags = value->flags;
    lanes[i]->name = value->name;
  }
  return ir_vector(b, value->type.lanes, lanes);
}

static IrType integer_like(IrType type) {
  return ir_type(type.kind == IR_F32 ? IR_I32 : type.kind == IR_F64 ? IR_I64 : type.kind, 1);
}

static IrValue *lane_bits(IrBuilder *b, IrValue *vector, uint32_t lane) {
  return ir_convert(b, IR_BITCAST, integer_like(vector->type), lane_of(b, vector, lane));
}

static IrValue *regroup_bits(IrBuilder *b, IrType to, IrValue *from) {
  uint32_t width = ir_lane_bits(to);
  uint32_t from_width = ir_lane_bits(from->type);
  IrType integer = integer_like(to);
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t i = 0; i < to.lanes; i++) {
    uint32_t first = i * width / from_width;
    IrValue *bits = lane_bits(b, from, first);
    if (i * width % from_width) bits = ir_binary_bits(b, IR_USHR, bits, i * width % from_width);
    bits = ir_resize(b, bits, integer.kind, false);
    for (uint32_t k = 1; k < width / from_width; k++) {
      IrValue *part = ir_resize(b, lane_bits(b, from, first + k), integer.kind, false);
      bits = ir_binary(b, IR_OR, bits, ir_binary_bits(b, IR_SHL, part, (uint64_t)k * from_width));
    }
    lanes[i] = ir_convert(b, IR_BITCAST, ir_lane_type(to), bits);
  }
  return ir_vector(b, to.lanes, lanes);
}

static bool has_vector(IrValue *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (values[i]->type.lanes > 1) return true;
  return false;
}

static bool split_operands(IrBuilder *b, IrValue *value) {
  IrValue **operands = value->operands;
  uint32_t count = value->operand_count;
  if (!has_vector(operands, count)) return false;
  value->operand_count = value->operand_capacity = 0;
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t lane = 0; lane < operands[i]->type.lanes; lane++)
      ir_add_operand(b->function, value, lane_of(b, operands[i], lane));
  return true;
}

/* Splits results or carried values, and gathers each vector again before `first_user`. */
static bool split_list(IrFunction *function, IrValueList *list, IrValue *first_user) {
  IrValueList old = *list;
  if (!has_vector(old.items, old.count)) return false;
  IrBuilder b = ir_builder_before(function, first_user);
  *list = (IrValueList){0};
  for (uint32_t i = 0; i < old.count; i++) {
    IrValue *whole = old.items[i];
    IrValue *lanes[IR_MAX_LANES];
    for (uint32_t k = 0; k < whole->type.lanes; k++) {
      lanes[k] = ir_new_value(function, whole->op, ir_lane_type(whole->type), 0);
      lanes[k]->target = whole->target;
      lanes[k]->immediate = list->count;
      lanes[k]->position = whole->position;
      lanes[k]->name = whole->name;
      LIST_PUSH(function->module->c, *list, lanes[k]);
    }
    if (!whole->replacement) ir_replace(whole, ir_vector(&b, whole->type.lanes, lanes));
  }
  return true;
}

static IrValue *split(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->flags & IR_WHOLE) return NULL;
  if (value->op == IR_BREAK || value->op == IR_CONTINUE) return split_operands(b, value) ? value : NULL;
  if (ir_op_is(value->op, IR_CONSTRUCT)) {
    bool changed = split_operands(b, value);
    changed |= split_list(b->function, &value->construct->carried, ir_body(value, 0)->first);
    changed |= split_list(b->function, &value->construct->results, value->next);
    return changed ? value : NULL;
  }
  IrValue *first = value->operand_count ? value->operands[0] : value;
  if (value->op == IR_EXTRACT && (first->op == IR_VECTOR || ir_is_constant(first)))
    return lane_of(b, first, value->immediate);
  if (value->op == IR_BITCAST && first->type.lanes != value->type.lanes) return regroup_bits(b, value->type, first);
  return value->type.lanes > 1 && (value->op == IR_BITCAST || ir_op_is_lanewise(value->op)) ? split_lanewise(b, value)
                                                                                            : NULL;
}

bool lower_vectors(IrFunction *function) {
  if (!ir_rewrite(function, split, NULL)) return false;
  opt_remove_dead_code(function);
  return true;
}
