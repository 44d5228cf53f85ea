/* Rewrites the operations that wasm has no form of.
 *
 * The emitter keeps an i8 or i16 in 32 bits and lets the high bits be anything, so whatever reads them is done as an
 * i32 operation on extended operands. */
#include "compiler/wasm/unit.h"

static bool is_narrow(IrType type) { return type.kind == IR_I8 || type.kind == IR_I16; }

static bool is_signed(IrOp op) {
  return op == IR_SMUL_HIGH || op == IR_SDIV || op == IR_SREM || op == IR_SMIN || op == IR_SMAX || op == IR_SSHR ||
         op == IR_SLT || op == IR_SLE || op == IR_STOF || op == IR_SEXT;
}

static IrValue *widened(IrBuilder *b, IrValue *x, IrOp op) { return ir_resize(b, x, IR_I32, is_signed(op)); }

static IrValue *widen_arithmetic(IrBuilder *b, const IrValue *value) {
  IrOp op = value->op;
  uint32_t bits = ir_lane_bits(value->operands[0]->type);
  IrValue *x = widened(b, value->operands[0], op);
  IrValue *y = value->operand_count > 1 ? widened(b, value->operands[1], op) : NULL;
  switch (op) {
  case IR_UMUL_HIGH:
  case IR_SMUL_HIGH: return ir_binary_bits(b, IR_USHR, ir_binary(b, IR_MUL, x, y), bits);
  case IR_SHL:
  case IR_USHR:
  case IR_SSHR: return ir_binary(b, op, x, ir_binary_bits(b, IR_AND, y, bits - 1));
  case IR_ROTL:
    x = ir_binary(b, IR_SHL, x, ir_binary_bits(b, IR_AND, y, bits - 1));
    return ir_binary(b, IR_OR, x, ir_binary_bits(b, IR_USHR, x, bits));
  case IR_CLZ: return ir_binary_bits(b, IR_SUB, ir_unary(b, op, x), 32 - bits);
  case IR_CTZ: return ir_unary(b, op, ir_binary_bits(b, IR_OR, x, 1U << bits));
  default: return y ? ir_binary(b, op, x, y) : ir_unary(b, op, x);
  }
}

static IrValue *low_half(IrBuilder *b, IrValue *x) { return ir_binary_bits(b, IR_AND, x, UINT32_MAX); }
static IrValue *high_half(IrBuilder *b, IrValue *x) { return ir_binary_bits(b, IR_USHR, x, 32); }

static IrValue *multiply_high64(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
  IrValue *x0 = low_half(b, x);
  IrValue *x1 = high_half(b, x);
  IrValue *y0 = low_half(b, y);
  IrValue *y1 = high_half(b, y);
  IrValue *first = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x1, y0), high_half(b, ir_binary(b, IR_MUL, x0, y0)));
  IrValue *second = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x0, y1), low_half(b, first));
  IrValue *carries = ir_binary(b, IR_ADD, high_half(b, first), high_half(b, second));
  IrValue *high = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x1, y1), carries);
  if (op == IR_UMUL_HIGH) return high;
  high = ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, ir_binary_bits(b, IR_SSHR, x, 63), y));
  return ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, ir_binary_bits(b, IR_SSHR, y, 63), x));
}

/* A bit cast that regroups narrow lanes, or that joins lanes into a scalar or splits one. */
static IrValue *regroup(IrBuilder *b, IrValue *x, IrType type) {
  uint32_t from_bits = ir_lane_bits(x->type);
  uint32_t to_bits = ir_lane_bits(type);
  IrKind from = IR_I8 + (IrKind)__builtin_ctz(from_bits / 8);
  IrKind to = IR_I8 + (IrKind)__builtin_ctz(to_bits / 8);
  x = ir_convert(b, IR_BITCAST, ir_type(from, x->type.lanes), x);
  IrValue *lanes[IR_MAX_LANES] = {0};
  for (uint32_t bit = 0; bit < 8 * ir_size(type); bit += from_bits < to_bits ? from_bits : to_bits) {
    IrValue *part = ir_extract(b, x, bit / from_bits);
    if (bit % from_bits)
      part = ir_binary_bits(b, IR_USHR, from < IR_I32 ? widened(b, part, IR_ZEXT) : part, bit % from_bits);
    part = ir_resize(b, part, to, false);
    IrValue **lane = &lanes[bit / to_bits];
    *lane = *lane ? ir_binary(b, IR_OR, *lane, ir_binary_bits(b, IR_MUL, part, 1ULL << bit % to_bits)) : part;
  }
  return ir_convert(b, IR_BITCAST, type, ir_vector(b, type.lanes, lanes));
}

static IrValue *legalize_conversion(IrBuilder *b, IrValue *value) {
  IrValue *x = value->operands[0];
  IrType word = ir_type(IR_I32, value->type.lanes);
  if (value->op == IR_FTOU || value->op == IR_FTOS)
    return is_narrow(value->type) ? ir_convert(b, IR_NARROW, value->type, ir_convert(b, IR_FTOS, word, x)) : NULL;
  if (x->type.kind >= IR_I32 || value->type.kind <= IR_I32) return NULL;
  value->operands[0] = widened(b, x, value->op);
  if (value->op == IR_UTOF) value->op = IR_STOF;
  return value;
}

static IrValue *legalize_value(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  IrType first = value->operand_count ? value->operands[0]->type : IR_TYPE_VOID;
  IrOp op = value->op;
  if (op == IR_BITCAST && first.lanes != value->type.lanes) {
    bool keeps_registers = !is_narrow(first) && !is_narrow(value->type) && first.lanes > 1 && value->type.lanes > 1;
    return keeps_registers ? NULL : regroup(b, value->operands[0], value->type);
  }
  if ((op == IR_UMUL_HIGH || op == IR_SMUL_HIGH) && first.kind == IR_I64)
    return multiply_high64(b, op, value->operands[0], value->operands[1]);
  IrShape shape = ir_ops[op].shape;
  if (shape == IR_SHAPE_CONVERT) return legalize_conversion(b, value);
  if (!is_narrow(first) || op == IR_ADD || op == IR_SUB || op == IR_MUL) return NULL;
  if (shape == IR_SHAPE_COMPARE) return widen_arithmetic(b, value);
  return shape == IR_SHAPE_INTEGER ? ir_convert(b, IR_NARROW, first, widen_arithmetic(b, value)) : NULL;
}

void legalize(IrFunction *function) { ir_rewrite(function, legalize_value, NULL); }

void join_returns(IrFunction *function) {
  bool is_joined = true;
  IR_WALK(value, function) is_joined &= value->op != IR_RETURN || value == function->body.last;
  if (is_joined) return;
  IrValue *block = ir_new_value(function, IR_BLOCK, IR_TYPE_VOID, 0);
  ir_move_rest(function->body.first, ir_body(block, 0), NULL);
  ir_insert(&function->body, NULL, block);
  IR_WALK(value, function) {
    if (value->op != IR_RETURN) continue;
    value->op = IR_BREAK;
    value->target = block;
  }
  IrBuilder b = ir_builder_at_end(function, &function->body);
  ir_return(&b, function->result.kind ? ir_add_result(function, block, function->result) : NULL);
}
