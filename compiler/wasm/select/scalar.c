/* Operations on one lane. None of them traps. */
#include "compiler/wasm/select/emitter.h"

/* An operation that is one instruction, whose 64-bit form lies at a fixed distance. */
static Local plain(Emitter *e, IrOp op, Local x, Local y) {
  ValueType type = code_info(e->code, x)->type;
  bool compares = ir_ops[op].shape == IR_SHAPE_COMPARE || ir_ops[op].shape == IR_SHAPE_FLOAT_COMPARE;
  uint32_t opcode = selection_of(op, false)->scalar.opcode;
  if (!opcode) compilation_fail(e->unit->c, "internal: the wasm back end has no '%s'", ir_ops[op].name);
  if (type == I64) opcode += compares ? I64_EQZ - I32_EQZ : I64_CLZ - I32_CLZ;
  if (type == F64) opcode += compares ? F64_EQ - F32_EQ : F64_ABS - F32_ABS;
  return code_apply(e->code, opcode, compares ? I32 : type, x, y, 0);
}

static Local choose(Emitter *e, Local condition, Local if_true, Local if_false) {
  return code_apply(e->code, SELECT, code_info(e->code, if_true)->type, if_true, if_false, condition);
}

/* Where wasm would trap, divides by 1. */
static Local divide(Emitter *e, IrOp op, Local x, Local y) {
  Code *code = e->code;
  LocalInfo divisor = *code_info(code, y);
  ValueType type = divisor.type;
  uint64_t ones = type == I64 ? UINT64_MAX : UINT32_MAX;
  if (divisor.is_constant && divisor.bits && divisor.bits != ones) return plain(e, op, x, y);
  Local traps = plain(e, IR_EQ, y, code_constant(code, type, 0));
  if (op == IR_SDIV) {
    Local overflows = code_both(code, plain(e, IR_EQ, y, code_constant(code, type, ones)),
                                plain(e, IR_EQ, x, code_constant(code, type, ones / 2 + 1)));
    traps = code_int(code, I32_OR, traps, overflows);
  }
  return plain(e, op, x, choose(e, traps, code_constant(code, type, 1), y));
}

static Local multiply_high(Emitter *e, Opcode extend, Local x, Local y) {
  Code *code = e->code;
  Local product = plain(e, IR_MUL, code_apply(code, extend, I64, x, 0, 0), code_apply(code, extend, I64, y, 0, 0));
  return code_int(code, I32_WRAP_I64, plain(e, IR_USHR, product, code_constant(code, I64, 32)), 0);
}

Local emit_integer(Emitter *e, IrOp op, Local x, Local y) {
  switch (op) {
  case IR_UMUL_HIGH: return multiply_high(e, I64_EXTEND_U, x, y);
  case IR_SMUL_HIGH: return multiply_high(e, I64_EXTEND_S, x, y);
  case IR_UDIV:
  case IR_SDIV:
  case IR_UREM:
  case IR_SREM: return divide(e, op, x, y);
  case IR_UMIN: return choose(e, plain(e, IR_ULT, x, y), x, y);
  case IR_UMAX: return choose(e, plain(e, IR_ULT, x, y), y, x);
  case IR_SMIN: return choose(e, plain(e, IR_SLT, x, y), x, y);
  case IR_SMAX: return choose(e, plain(e, IR_SLT, x, y), y, x);
  default: return plain(e, op, x, y);
  }
}

static Local extend(Emitter *e, const IrValue *value, Local x) {
  Code *code = e->code;
  const IrValue *from = value->operands[0];
  bool is_signed = value->op == IR_SEXT;
  switch (from->type.kind) {
  case IR_BOOL: return is_signed ? code_int(code, I32_SUB, code_i32(code, 0), x) : x;
  case IR_I32: return code_apply(code, is_signed ? I64_EXTEND_S : I64_EXTEND_U, I64, x, 0, 0);
  default:
    if (is_signed) return code_int(code, from->type.kind == IR_I8 ? I32_EXTEND8_S : I32_EXTEND16_S, x, 0);
    return from->op == IR_LOAD && !e->held[from->id].is_splatted
               ? x
               : code_int(code, I32_AND, x, code_i32(code, (1U << ir_lane_bits(from->type)) - 1));
  }
}

/* Engines branch on the top bit, which is as likely set as not in a random number. Halving keeps the lowest bit, so
 * that the result rounds alike. */
static Local unsigned_long_to_float(Emitter *e, Local x, ValueType to) {
  Code *code = e->code;
  Opcode from_int = to == F32 ? F32_CONVERT_I32_S : F64_CONVERT_I32_S;
  Local top = plain(e, IR_USHR, x, code_constant(code, I64, 63));
  Local small = plain(e, IR_OR, plain(e, IR_USHR, x, top), plain(e, IR_AND, x, top));
  Local factor = code_add(code, code_int(code, I32_WRAP_I64, top, 0), 1);
  return plain(e, IR_FMUL, code_apply(code, from_int + 2, to, small, 0, 0),
               code_apply(code, from_int, to, factor, 0, 0));
}

static Local convert(Emitter *e, const IrValue *value, Local x) {
  ValueType from = value_type(value->operands[0]->type);
  ValueType to = value_type(value->type);
  if (value->op == IR_UTOF && from == I64) return unsigned_long_to_float(e, x, to);
  /* Out of range, a relaxed conversion gives what the engine likes, and that has to be the same at every width. */
  if (value->op == IR_FTOS && to == I32 && e->is_relaxed) {
    uint32_t size = from == F32 ? 4 : 8;
    return code_extract(e->code, I32, 4, truncate_to_words(e, IR_FTOS, size, code_splat(e->code, size, x)), 0);
  }
  uint32_t opcode;
  switch (value->op) {
  case IR_ZEXT:
  case IR_SEXT: return extend(e, value, x);
  case IR_NARROW: opcode = I32_WRAP_I64; break;
  case IR_FTOU:
  case IR_FTOS: opcode = I32_TRUNC_SAT_F32_S + 4 * (to == I64) + 2 * (from == F64) + (value->op == IR_FTOU); break;
  case IR_FCONVERT: opcode = to == F32 ? F32_DEMOTE : F64_PROMOTE; break;
  case IR_BITCAST: opcode = I32_REINTERPRET + (I32 - to); break;
  case IR_UTOF:
  case IR_STOF:
    opcode = (to == F32 ? F32_CONVERT_I32_S : F64_CONVERT_I32_S) + 2 * (from == I64) + (value->op == IR_UTOF);
    break;
  default: fail_at_operation(e->unit->c, value);
  }
  return from == to ? x : code_apply(e->code, opcode, to, x, 0, 0);
}

/* These go through a vector, which has them without a branch, and rounds as the other work-items' do. */
static Local through_vector(Emitter *e, const IrValue *value, const Local *operands) {
  Local x = splat_of(e, operands[0], value->type);
  Local y = splat_of(e, operands[1], value->type);
  Local result = value->operand_count == 2 ? float_extreme(e, value, x, y)
                                           : multiply_add(e, value, x, y, splat_of(e, operands[2], value->type));
  return code_unsplat(e->code, value_type(value->type), lane_size(value->type), result);
}

Local emit_scalar(Emitter *e, const IrValue *value, const Local *operands) {
  Code *code = e->code;
  Local x = operands[0];
  Local y = value->operand_count > 1 ? operands[1] : 0;
  if (ir_ops[value->op].shape == IR_SHAPE_CONVERT || value->op == IR_BITCAST) return convert(e, value, x);
  switch (value->op) {
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER:
  case IR_POINTER_CAST: return x;
  case IR_OFFSET:
    if (code_info(code, y)->is_constant)
      return code_add(code, x, (uint32_t)code_info(code, y)->bits * value->immediate);
    return plain(e, IR_ADD, x, value->immediate == 1 ? y : plain(e, IR_MUL, y, code_i32(code, value->immediate)));
  case IR_SELECT: return choose(e, x, y, operands[2]);
  case IR_NOT:
    if (value->type.kind == IR_BOOL) return code_int(code, I32_EQZ, x, 0);
    return plain(e, IR_XOR, x, code_constant(code, value_type(value->type), UINT64_MAX));
  case IR_MAD:
    return e->is_relaxed ? through_vector(e, value, operands) : plain(e, IR_FADD, plain(e, IR_FMUL, x, y), operands[2]);
  case IR_FMA:
  case IR_FMIN:
  case IR_FMAX: return through_vector(e, value, operands);
  default: return emit_integer(e, value->op, x, y);
  }
}
