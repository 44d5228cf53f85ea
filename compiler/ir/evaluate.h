/* What the operations compute, on one lane. Shared by the folder and by the front end's constant expressions. */
#ifndef WCL_IR_EVALUATE_H
#define WCL_IR_EVALUATE_H

#include "compiler/ir/ir.h"

/* Evaluates a lanewise operation other than IR_SELECT on zero-extended bits. `from` is the operands' type. Returns
 * false where the result is unspecified or up to the device. */
bool ir_evaluate(IrOp op, IrType to, IrType from, const uint64_t *operands, uint64_t *result);

/* What an atomic does to the old value and its operand; IR_OP_COUNT if it does no arithmetic. */
IrOp ir_atomic_arithmetic(IrOp op);
/* The operand with which an associative integer operation gives the other. */
uint64_t ir_identity(IrOp op, IrType type);

static inline uint64_t ir_lane_mask(IrType type) { return UINT64_MAX >> (64 - ir_lane_bits(type)); }
static inline int64_t ir_signed_bits(IrType type, uint64_t bits) {
  uint64_t sign = 1ULL << (ir_lane_bits(type) - 1);
  return (int64_t)((bits ^ sign) - sign);
}
double ir_float_from_bits(IrType type, uint64_t bits);
uint64_t ir_float_to_bits(IrType type, double number);

#endif
