/* The sequences for floating-point operations on vectors. */
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/select/emitter.h"

#include <math.h>

static Opcode opcode_for(IrOp op, IrType type) { return choice_for(selection_of(op, false), lane_size(type)).opcode; }

static bool is_never_nan(const IrValue *value, uint32_t depth) {
  if (ir_is_constant(value)) return !isnan(ir_float_from_bits(value->type, value->bits));
  if (value->op == IR_UTOF || value->op == IR_STOF) return true;
  if (value->op == IR_SPLAT) return is_never_nan(value->operands[0], depth);
  return depth && (value->op == IR_FMIN || value->op == IR_FMAX) &&
         (is_never_nan(value->operands[0], depth - 1) || is_never_nan(value->operands[1], depth - 1));
}

/* Wasm's pseudo-minimum and pseudo-maximum give their first operand if either is NaN. */
Local float_extreme(Emitter *e, const IrValue *value, Local x, Local y) {
  Opcode opcode = opcode_for(value->op, value->type);
  if (is_never_nan(value->operands[1], 2)) return code_simd(e->code, opcode, y, x);
  Local result = code_simd(e->code, opcode, x, y);
  if (is_never_nan(value->operands[0], 2)) return result;
  return blend(e, 4, code_simd(e->code, opcode_for(IR_FEQ, value->type), x, x), result, y);
}

Local emit_float_extreme(Emitter *e, const IrValue *value, uint32_t part) {
  Local x = v128_of(e, value->operands[0], part);
  return float_extreme(e, value, x, v128_of(e, value->operands[1], part));
}

Local multiply_add(Emitter *e, const IrValue *value, Local x, Local y, Local z) {
  if (e->is_relaxed) return code_apply(e->code, opcode_for(IR_MAD, value->type), V128, x, y, z);
  if (value->op == IR_FMA) compilation_fail(e->unit->c, "internal: a fused multiply-add needs relaxed SIMD");
  Local product = code_simd(e->code, opcode_for(IR_FMUL, value->type), x, y);
  return code_simd(e->code, opcode_for(IR_FADD, value->type), product, z);
}

/* Takes the negations of its operands into the instructions, where it can. */
Local emit_multiply_add(Emitter *e, const IrValue *value, uint32_t part) {
  Local operands[3];
  bool negates_product = false;
  bool negates_addend = !e->is_relaxed && value->operands[2]->op == IR_FNEG;
  for (uint32_t i = 0; i < 3; i++) {
    const IrValue *operand = value->operands[i];
    bool is_negated = i == 2 ? negates_addend : operand->op == IR_FNEG && !negates_addend;
    operands[i] = v128_of(e, is_negated ? operand->operands[0] : operand, part);
    negates_product ^= is_negated && i < 2;
  }
  if (!negates_product && !negates_addend) return multiply_add(e, value, operands[0], operands[1], operands[2]);
  if (e->is_relaxed)
    return code_apply(e->code, value->type.kind == IR_F32 ? F32X4_NMADD : F64X2_NMADD, V128, operands[0], operands[1],
                      operands[2]);
  Local product = code_simd(e->code, opcode_for(IR_FMUL, value->type), operands[0], operands[1]);
  Opcode subtract = opcode_for(IR_FSUB, value->type);
  return negates_addend ? code_simd(e->code, subtract, product, operands[2])
                        : code_simd(e->code, subtract, operands[2], product);
}
