/* Rewrites the operations that the table has no way to do. An i8 or i16 is extended, worked on as a wider integer, and
 * narrowed again. For a scalar that is needed wherever the high bits of its i32 would show. */
#include "compiler/analysis/ranges.h"
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/unit.h"

static bool is_narrow(IrType type) { return type.kind == IR_I8 || type.kind == IR_I16; }

static bool is_signed(IrOp op) {
  return op == IR_SMUL_HIGH || op == IR_SDIV || op == IR_SREM || op == IR_SMIN || op == IR_SMAX || op == IR_SSHR ||
         op == IR_SLT || op == IR_SLE || op == IR_STOF || op == IR_SEXT;
}

static IrValue *widened(IrBuilder *b, IrValue *x, IrOp op) {
  bool is_byte_product = (op == IR_MUL || op == IR_UMUL_HIGH || op == IR_SMUL_HIGH) && x->type.kind == IR_I8;
  return ir_resize(b, x, is_byte_product && x->type.lanes > 1 ? IR_I16 : IR_I32, is_signed(op));
}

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

/* Lanes that are packed only to be extended again stay where they are. */
static IrValue *extend_unpacked(IrBuilder *b, const IrValue *extension, const IrValue *packed) {
  if (packed->op != IR_NARROW && packed->op != IR_NARROW_USAT) return NULL;
  IrValue *x = packed->operands[0];
  if (!ir_same_type(x->type, extension->type) || x->type.lanes == 1 || !is_narrow(packed->type)) return NULL;
  uint32_t bits = ir_lane_bits(packed->type), spare = ir_lane_bits(x->type) - bits;
  bool fits = range_fits_unsigned(range_of_expression(b->function->module, x), bits);
  if (packed->op == IR_NARROW_USAT && !fits) return NULL;
  if (extension->op == IR_SEXT) return ir_binary_bits(b, IR_SSHR, ir_binary_bits(b, IR_SHL, x, spare), spare);
  return fits ? x : ir_binary_bits(b, IR_AND, x, (1U << bits) - 1);
}

static IrValue *legalize_conversion(IrBuilder *b, IrValue *value) {
  IrValue *x = value->operands[0];
  IrValue *unpacked = value->op == IR_ZEXT || value->op == IR_SEXT ? extend_unpacked(b, value, x) : NULL;
  if (unpacked) return unpacked;
  IrType word = ir_type(IR_I32, value->type.lanes);
  if (value->op == IR_FTOU || value->op == IR_FTOS)
    return is_narrow(value->type) ? ir_convert(b, IR_NARROW, value->type, ir_convert(b, IR_FTOS, word, x)) : NULL;
  if (x->type.kind >= IR_I32 || value->type.kind <= IR_I32 || (x->type.lanes > 1 && ir_is_integer(value->type)))
    return NULL;
  value->operands[0] = widened(b, x, value->op);
  if (value->op == IR_UTOF) value->op = IR_STOF;
  return value;
}

static IrValue *take_every_other(IrBuilder *b, IrValue *x, uint32_t first) {
  IrType type = ir_type(x->type.kind, x->type.lanes / 2);
  if (!is_narrow(type)) return ir_emit_immediate(b, IR_DEINTERLEAVE, type, first, 1, &x);
  IrValue *pairs = ir_convert(b, IR_BITCAST, ir_type(type.kind + 1, type.lanes), x);
  return ir_convert(b, IR_NARROW, type, first ? ir_binary_bits(b, IR_USHR, pairs, ir_lane_bits(type)) : pairs);
}

static IrValue *interleave_pair(IrBuilder *b, IrValue *x, IrValue *y) {
  return ir_emit(b, IR_INTERLEAVE, ir_type(x->type.kind, 2 * x->type.lanes), 2, (IrValue *[]){x, y});
}

/* Four ways are two rounds of two, of which the first serves two components. */
static IrValue *legalize_shuffle(IrBuilder *b, const IrValue *value) {
  IrValue *const *x = value->operands;
  if (value->op == IR_INTERLEAVE) {
    if (value->operand_count != 4) return NULL;
    IrValue *even = interleave_pair(b, x[0], x[2]);
    return interleave_pair(b, even, interleave_pair(b, x[1], x[3]));
  }
  if (x[0]->type.lanes != 4 * value->type.lanes) return NULL;
  return take_every_other(b, take_every_other(b, x[0], value->immediate % 2), value->immediate / 2);
}

static bool is_legal(const IrValue *value) {
  if (value->type.lanes > 1) return choice_for(selection_for(value), widest_lane(value)).cost;
  return value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL || ir_ops[value->op].shape == IR_SHAPE_BITS;
}

static IrValue *legalize_value(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->op == IR_INTERLEAVE || value->op == IR_DEINTERLEAVE) return legalize_shuffle(b, value);
  if (!ir_op_is_lanewise(value->op) || value->op == IR_SELECT) return NULL;
  if (ir_ops[value->op].shape == IR_SHAPE_CONVERT) return legalize_conversion(b, value);
  IrType type = value->operands[0]->type;
  if (!is_narrow(type) || is_legal(value)) return NULL;
  return ir_convert(b, IR_NARROW, value->type, widen_arithmetic(b, value));
}

bool legalize(IrFunction *function) { return ir_rewrite(function, legalize_value, NULL); }
