/* Gives every value a type that WGSL has. A pointer becomes an i32, an 8- or 16-bit integer a zero-extended i32, and
 * a 64-bit number two lanes of i32. Runs after lower_vectors and lower_soft. */
#include "compiler/wgsl/numbers/int64.h"
#include "compiler/wgsl/shader.h"

static IrType lowered_type(IrType type) {
  if (type.kind <= IR_BOOL || type.kind == IR_F32) return type;
  return ir_type(IR_I32, ir_lane_bits(type) == 64 ? 2U * type.lanes : type.lanes);
}

static IrValue *lane_of(IrBuilder *b, IrValue *vector, uint32_t lane) {
  if (ir_is_constant(vector)) return ir_constant(b, ir_lane_type(vector->type), vector->bits);
  return vector->op == IR_VECTOR ? vector->operands[lane] : ir_extract(b, vector, lane);
}

static Pair pair_at(IrBuilder *b, IrValue *vector, uint32_t lane) {
  IrValue *low = lane_of(b, vector, 2 * lane);
  return (Pair){low, lane_of(b, vector, 2 * lane + 1)};
}

static IrValue *pack(IrBuilder *b, Pair pair) { return ir_vector(b, 2, (IrValue *[]){pair.low, pair.high}); }

static IrValue *lower_constant(IrBuilder *b, const IrValue *constant) {
  IrType type = lowered_type(constant->type);
  if (ir_lane_bits(constant->type) != 64) return ir_constant(b, type, constant->bits);
  IrValue *words[IR_MAX_LANES];
  for (uint32_t i = 0; i < type.lanes; i++) words[i] = ir_i32(b, (uint32_t)(constant->bits >> i % 2 * 32));
  return ir_vector(b, type.lanes, words);
}

static IrValue *truncated(IrBuilder *b, IrValue *word, uint32_t bits) {
  return bits >= 32 ? word : ir_binary_bits(b, IR_AND, word, (1U << bits) - 1);
}

static IrValue *sign_extended(IrBuilder *b, IrValue *word, uint32_t bits) {
  return bits >= 32 ? word : ir_binary_bits(b, IR_SSHR, ir_binary_bits(b, IR_SHL, word, 32 - bits), 32 - bits);
}

static bool reads_sign(IrOp op) {
  return op == IR_SMUL_HIGH || op == IR_SDIV || op == IR_SREM || op == IR_SMIN || op == IR_SMAX || op == IR_SLT ||
         op == IR_SLE;
}

static IrValue *compute_small(IrBuilder *b, const IrValue *value, uint32_t bits) {
  IrOp op = value->op;
  IrValue *x = value->operands[0], *y = value->operands[value->operand_count - 1];
  if (reads_sign(op) || op == IR_SSHR) x = sign_extended(b, x, bits);
  if (reads_sign(op)) y = sign_extended(b, y, bits);
  if (op == IR_SHL || op == IR_USHR || op == IR_SSHR || op == IR_ROTL) y = ir_binary_bits(b, IR_AND, y, bits - 1);
  if (ir_ops[op].shape == IR_SHAPE_COMPARE) return ir_binary(b, op, x, y);
  switch (op) {
  case IR_UMUL_HIGH:
  case IR_SMUL_HIGH: return truncated(b, ir_binary_bits(b, IR_USHR, ir_binary(b, IR_MUL, x, y), bits), bits);
  case IR_ROTL:
    x = ir_binary(b, IR_SHL, x, y);
    return truncated(b, ir_binary(b, IR_OR, x, ir_binary_bits(b, IR_USHR, x, bits)), bits);
  case IR_CLZ: return ir_binary_bits(b, IR_SUB, ir_unary(b, op, x), 32 - bits);
  case IR_CTZ: return ir_unary(b, op, ir_binary_bits(b, IR_OR, x, 1U << bits));
  case IR_POPCOUNT: return ir_unary(b, op, x);
  case IR_NOT: return ir_binary_bits(b, IR_XOR, x, (1U << bits) - 1);
  case IR_AND:
  case IR_OR:
  case IR_XOR:
  case IR_USHR:
  case IR_UDIV:
  case IR_UREM:
  case IR_UMIN:
  case IR_UMAX: return ir_binary(b, op, x, y);
  case IR_ADD:
  case IR_SUB:
  case IR_MUL:
  case IR_SDIV:
  case IR_SREM:
  case IR_SMIN:
  case IR_SMAX:
  case IR_SHL:
  case IR_SSHR: return truncated(b, ir_binary(b, op, x, y), bits);
  default: refuse_operation(b->function, op);
  }
}

static IrValue *convert(IrBuilder *b, const IrValue *value, IrType from) {
  IrValue *x = value->operands[0];
  uint32_t bits = ir_lane_bits(value->type), from_bits = ir_lane_bits(from);
  bool is_signed = value->op == IR_SEXT || value->op == IR_STOF;
  if (from.kind == IR_BOOL)
    x = ir_convert(b, value->op, IR_TYPE_I32, x);
  else if (from_bits == 64)
    x = lane_of(b, x, 0);
  else if (is_signed)
    x = sign_extended(b, x, from_bits);
  if (ir_is_float(value->type)) return ir_convert(b, value->op, value->type, x);
  if (ir_is_float(from)) x = ir_convert(b, value->op, IR_TYPE_I32, x);
  if (bits == 64) return pack(b, (Pair){x, is_signed ? ir_binary_bits(b, IR_SSHR, x, 31) : ir_i32(b, 0)});
  return value->op == IR_ZEXT ? x : truncated(b, x, bits);
}

static IrValue *lower_wide(IrBuilder *b, const IrValue *value) {
  IrValue *const *x = value->operands;
  if (value->op == IR_EXTRACT) return pack(b, pair_at(b, x[0], value->immediate));
  if (value->op == IR_VECTOR) {
    IrValue *words[IR_MAX_LANES];
    for (uint32_t i = 0; i < 2 * value->operand_count; i++) words[i] = lane_of(b, x[i / 2], i % 2);
    return ir_vector(b, 2 * value->operand_count, words);
  }
  Pair first = pair_at(b, x[value->op == IR_SELECT], 0), last = pair_at(b, x[value->operand_count - 1], 0);
  if (value->op == IR_SELECT) return pack(b, pair_select(b, x[0], first, last));
  if (value->type.kind == IR_BOOL) return pair_compare(b, value->op, first, last);
  return pack(b, pair_compute(b, value->op, first, last));
}

static IrValue *lower_offset(IrBuilder *b, const IrValue *value) {
  return ir_binary(b, IR_ADD, value->operands[0], ir_binary_bits(b, IR_MUL, value->operands[1], value->immediate));
}

/* `state` has, by id, the type that each instruction's last operand had. */
static IrValue *lower_value(IrBuilder *b, IrValue *value, void *state) {
  IrType from = ((const IrType *)state)[value->id];
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (ir_is_constant(value->operands[i])) value->operands[i] = lower_constant(b, value->operands[i]);
  IrShape shape = ir_ops[value->op].shape;
  uint32_t bits = ir_lane_bits(from);
  switch (value->op) {
  case IR_OFFSET: return lower_offset(b, value);
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER:
  case IR_POINTER_CAST: return value->operands[0];
  case IR_BITCAST: return bits == 64 ? value->operands[0] : NULL;
  default: break;
  }
  if (shape == IR_SHAPE_CONVERT) return convert(b, value, from);
  if (bits == 64 && (ir_op_is_lanewise(value->op) || value->op == IR_VECTOR || value->op == IR_EXTRACT))
    return lower_wide(b, value);
  if ((bits == 8 || bits == 16) && shape < IR_SHAPE_CONVERT) return compute_small(b, value, bits);
  value->type = lowered_type(value->type);
  return value;
}

static void retype(const IrValueList *values) {
  for (uint32_t i = 0; i < values->count; i++) values->items[i]->type = lowered_type(values->items[i]->type);
}

void lower_widths(Shader *s, IrFunction *function) {
  ir_renumber(function);
  IrType *operand_types = SCRATCH_ARRAY(s->c, IrType, function->value_count);
  IR_WALK(value, function) {
    if (value->operand_count) operand_types[value->id] = value->operands[value->operand_count - 1]->type;
  }
  function->result = lowered_type(function->result);
  retype(&function->parameters);
  IR_WALK(value, function) {
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    retype(&value->construct->carried);
    retype(&value->construct->results);
  }
  ir_rewrite(function, lower_value, operand_types);
}
