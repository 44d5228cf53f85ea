/* The scalar tests under which a guarded value is linear: see Guard. */
#include "compiler/wasm/select/emit.h"

static uint32_t span(const Emitter *e, Variation variation) { return (uint32_t)variation.stride * (e->width - 1); }

static Local last_lane(Emitter *e, const IrValue *value) {
  return code_add(e->code, scalar_of(e, value), span(e, shape(e, value)));
}

static bool reads_signs(IrOp op) {
  return op == IR_SLT || op == IR_SLE || op == IR_SMIN || op == IR_SMAX || op == IR_SSHR || op == IR_SDIV ||
         op == IR_SREM;
}

/* Whether all lanes compare alike with the other operand: the last value on its low side is in no lane but the highest.
 */
static Local check_side(Emitter *e, const IrValue *comparison, uint32_t strided) {
  const IrValue *lanes = comparison->operands[strided];
  Variation its = shape(e, lanes);
  bool is_strict = comparison->op == IR_ULT || comparison->op == IR_SLT;
  Local edge = code_add(e->code, scalar_of(e, comparison->operands[!strided]), is_strict != strided ? UINT32_MAX : 0);
  Local distance = code_int(e->code, I32_SUB, edge, its.stride > 0 ? scalar_of(e, lanes) : last_lane(e, lanes));
  return code_int(e->code, I32_LE_U, code_i32(e->code, its.stride > 0 ? span(e, its) : 0 - span(e, its)), distance);
}

/* Whether the first lane's remainder leaves room for the others', which saves dividing again. */
static Local check_remainder(Emitter *e, const IrValue *division) {
  Code *code = e->code;
  Local x = scalar_of(e, division->operands[0]);
  Local y = scalar_of(e, division->operands[1]);
  Local remainder = scalar_of(e, division);
  if (division->op == IR_UDIV || division->op == IR_SDIV)
    remainder = code_int(code, I32_SUB, x, code_int(code, I32_MUL, remainder, y));
  Local room = code_int(code, I32_SUB, y, remainder);
  Local fits = code_int(code, I32_LT_U, code_i32(code, span(e, shape(e, division->operands[0]))), room);
  if (!reads_signs(division->op)) return fits;
  return code_both(code, fits, code_int(code, I32_LE_S, code_i32(code, 0), code_int(code, I32_OR, x, y)));
}

static Local check_ends(Emitter *e, const IrValue *value) {
  Code *code = e->code;
  Local holds = 0;
  Local lasts[2];
  for (uint32_t i = 0; i < 2; i++) {
    const IrValue *operand = value->operands[i];
    Variation its = shape(e, operand);
    Local first = scalar_of(e, operand);
    lasts[i] = last_lane(e, operand);
    if (!its.stride || (stays_in_block(its, e->width) && its.kind == VARIATION_LINEAR)) continue;
    Opcode in_order = reads_signs(value->op) ? I32_LT_S : I32_LT_U;
    holds = code_both(code, holds,
                      its.stride > 0 ? code_int(code, in_order, first, lasts[i])
                                     : code_int(code, in_order, lasts[i], first));
  }

  uint32_t strided = !shape(e, value->operands[0]).stride;
  if (ir_ops[value->op].shape == IR_SHAPE_COMPARE && !shape(e, value->operands[!strided]).stride)
    return code_both(code, holds, check_side(e, value, strided));
  if (ir_op_is(value->op, IR_SLOW) && shape(e, value->operands[0]).stride > 0)
    return code_both(code, holds, check_remainder(e, value));
  return code_both(code, holds, code_int(code, I32_EQ, emit_scalar(e, value, lasts), last_lane(e, value)));
}

static Local check_missed(Emitter *e, const IrValue *strided, const IrValue *other) {
  Variation its = shape(e, strided);
  Local lowest = its.stride > 0 ? scalar_of(e, strided) : last_lane(e, strided);
  Local distance = code_int(e->code, I32_SUB, scalar_of(e, other), lowest);
  return code_int(e->code, I32_GT_U, distance, code_i32(e->code, its.stride > 0 ? span(e, its) : 0 - span(e, its)));
}

static Local check_bits(Emitter *e, const IrValue *strided, const IrValue *other, bool are_set) {
  Code *code = e->code;
  Variation its = shape(e, strided);
  uint32_t spanned = spanned_bits(its, e->width);
  uint32_t changing = spanned & UINT32_MAX << __builtin_ctz((uint32_t)its.stride);
  Local holds = 0;
  if (!ir_is_constant(other)) {
    Local bits = code_int(code, I32_AND, scalar_of(e, other), code_i32(code, changing));
    holds = code_int(code, I32_EQ, bits, code_i32(code, are_set ? changing : 0));
  }
  if (stays_in_block(its, e->width)) return holds;
  Local differences = code_int(code, I32_XOR, scalar_of(e, strided), last_lane(e, strided));
  return code_both(code, holds, code_int(code, I32_LE_U, differences, code_i32(code, spanned)));
}

static void check_lanes(Emitter *e, const IrValue *value) {
  Forms *forms = &e->forms[value->id];
  forms->scalar = code_extract(e->code, I32, forms->vector[0], 0);
  Parts line = line_vector(e, forms->scalar, shape(e, value));
  Local equal[MAX_PARTS];
  for (uint32_t i = 0; i < e->width / 4; i++) equal[i] = code_simd(e->code, I32X4_EQ, forms->vector[i], line[i]);
  forms->guard = all_lanes(e, equal);
}

static Local own_check(Emitter *e, const IrValue *value) {
  Guard check = shape(e, value).guard;
  if (check == GUARD_NOTHING) return 0;
  if (check == GUARD_ENDS) return check_ends(e, value);
  if (check == GUARD_PICKED) {
    Local condition = scalar_of(e, value->operands[0]);
    return shape(e, value->operands[1]).stride ? condition : code_int(e->code, I32_EQZ, condition, 0);
  }
  uint32_t strided = !shape(e, value->operands[0]).stride;
  if (check == GUARD_MISSED) return check_missed(e, value->operands[strided], value->operands[!strided]);
  return check_bits(e, value->operands[strided], value->operands[!strided], check == GUARD_BITS_SET);
}

void emit_guard(Emitter *e, const IrValue *value) {
  if (shape(e, value).guard == GUARD_LANES) {
    check_lanes(e, value);
    return;
  }
  Local guard = own_check(e, value);
  for (uint32_t i = 0; i < value->operand_count; i++)
    guard = code_both(e->code, guard, e->forms[value->operands[i]->id].guard);
  e->forms[value->id].guard = guard ? guard : code_i32(e->code, 1);
}

void emit_guarded_vector(Emitter *e, const IrValue *value) {
  Forms *forms = &e->forms[value->id];
  Local *parts = new_parts(e, e->width / 4);
  code_if(e->code, forms->guard, LIKELY);
  Parts line = line_vector(e, forms->scalar, shape(e, value));
  for (uint32_t i = 0; i < e->width / 4; i++) parts[i] = code_copy(e->code, line[i]);
  ColdPath cold = begin_cold_else(e);
  Parts computed = emit_simd(e, value);
  for (uint32_t i = 0; i < e->width / 4; i++) code_move(e->code, parts[i], computed[i]);
  end_cold_else(e, cold);
  forms->vector = parts;
}
