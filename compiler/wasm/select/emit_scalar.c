/* Operations on one lane. None of them traps. */
#include "compiler/wasm/select/emit.h"

static const uint8_t OPCODES[IR_OP_COUNT] = {
    [IR_ADD] = I32_ADD,     [IR_SUB] = I32_SUB,      [IR_MUL] = I32_MUL,     [IR_UDIV] = I32_DIV_U,
    [IR_SDIV] = I32_DIV_S,  [IR_UREM] = I32_REM_U,   [IR_SREM] = I32_REM_S,  [IR_SHL] = I32_SHL,
    [IR_USHR] = I32_SHR_U,  [IR_SSHR] = I32_SHR_S,   [IR_ROTL] = I32_ROTL,   [IR_CLZ] = I32_CLZ,
    [IR_CTZ] = I32_CTZ,     [IR_AND] = I32_AND,      [IR_OR] = I32_OR,       [IR_POPCOUNT] = I32_POPCNT,
    [IR_XOR] = I32_XOR,     [IR_EQ] = I32_EQ,        [IR_NE] = I32_NE,       [IR_ULT] = I32_LT_U,
    [IR_ULE] = I32_LE_U,    [IR_SLT] = I32_LT_S,     [IR_SLE] = I32_LE_S,    [IR_FADD] = F32_ADD,
    [IR_FSUB] = F32_SUB,    [IR_FMUL] = F32_MUL,     [IR_FDIV] = F32_DIV,    [IR_FNEG] = F32_NEG,
    [IR_FABS] = F32_ABS,    [IR_SQRT] = F32_SQRT,    [IR_FLOOR] = F32_FLOOR, [IR_CEIL] = F32_CEIL,
    [IR_TRUNC] = F32_TRUNC, [IR_RINT] = F32_NEAREST, [IR_FEQ] = F32_EQ,      [IR_FNE] = F32_NE,
    [IR_FLT] = F32_LT,      [IR_FLE] = F32_LE,
};

/* An operation that is one instruction, whose 64-bit form lies at a fixed distance. */
static Local plain(Emitter *e, IrOp op, Local x, Local y) {
  ValueType type = code_info(e->code, x)->type;
  bool compares = ir_ops[op].shape == IR_SHAPE_COMPARE || ir_ops[op].shape == IR_SHAPE_FLOAT_COMPARE;
  uint32_t opcode = OPCODES[op];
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
    return has_clean_high_bits(from) ? x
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
  uint32_t opcode;
  switch (value->op) {
  case IR_ZEXT:
  case IR_SEXT: return extend(e, value, x);
  case IR_NARROW: opcode = I32_WRAP_I64; break;
  case IR_FTOU:
  case IR_FTOS: opcode = I32_TRUNC_SAT_F32_S + 4 * (to == I64) + 2 * (from == F64) + (value->op == IR_FTOU); break;
  case IR_FCONVERT: opcode = to == F32 ? F32_DEMOTE : F64_PROMOTE; break;
  case IR_BITCAST: opcode = I32_REINTERPRET + (I32 - to); break;
  default: opcode = (to == F32 ? F32_CONVERT_I32_S : F64_CONVERT_I32_S) + 2 * (from == I64) + (value->op == IR_UTOF);
  }
  return from == to ? x : code_apply(e->code, opcode, to, x, 0, 0);
}

/* These go through a vector, which has them without a branch, and rounds as the other work-items' do. */
static Local through_vector(Emitter *e, const IrValue *value, const Local *operands) {
  Local x = code_splat(e->code, operands[0]);
  Local y = code_splat(e->code, operands[1]);
  Local result = value->operand_count == 2 ? emit_float_extreme(e, value, x, y)
                                           : emit_multiply_add(e, value, x, y, code_splat(e->code, operands[2]));
  return code_unsplat(e->code, value_type(value->type), result);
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

static uint32_t query_offset(const IrValue *query) {
  uint32_t element = 4 * query->immediate;
  switch (query->op) {
  case IR_GLOBAL_SIZE: return offsetof(WasmLaunch, global_size) + element;
  case IR_GLOBAL_OFFSET: return offsetof(WasmLaunch, global_offset) + element;
  case IR_ENQUEUED_LOCAL_SIZE: return offsetof(WasmLaunch, local_size) + element;
  case IR_NUM_GROUPS: return offsetof(WasmLaunch, group_count) + element;
  default: return offsetof(WasmLaunch, dimensions);
  }
}

void emit_launch_value(Emitter *e, const IrValue *value) {
  Code *code = e->code;
  Forms *forms = &e->forms[value->id];
  if (ir_ops[value->op].shape == IR_SHAPE_QUERY) {
    forms->scalar = value->op == IR_LANE ? code_i32(code, 0) : launch_field(e, query_offset(value));
    return;
  }
  code->in_prologue = true;
  if (!e->arguments) e->arguments = launch_field(e, offsetof(WasmLaunch, arguments));
  code->in_prologue = false;
  if (value->op == IR_ARGUMENT_ADDRESS)
    forms->scalar = code_add(code, e->arguments, value->immediate);
  else
    load_uniform(e, value, e->arguments, value->immediate, 4);
  if (ir_same_type(value->type, ir_pointer_type(IR_LOCAL))) {
    forms->scalar = code_int(code, I32_ADD, forms->scalar, e->scratch);
    forms->vector = NULL;
  }
}
