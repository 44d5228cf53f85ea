/* The rules of opt_fold, by kind of operation. Each has an IrRewriter's contract, and may assume that the operands are
 * folded, are not all constants, and have any constant of a commuting operation second. */
#ifndef WCL_OPT_FOLD_H
#define WCL_OPT_FOLD_H

#include "compiler/analysis/ranges.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/evaluate.h"
#include "compiler/ir/traits.h"

IrValue *fold_integer(IrBuilder *b, IrValue *value);
IrValue *fold_division(IrBuilder *b, IrValue *value);
IrValue *fold_logic(IrBuilder *b, IrValue *value);
IrValue *fold_comparison(IrBuilder *b, IrValue *value);
IrValue *fold_select(IrBuilder *b, IrValue *value);
IrValue *fold_resize(IrBuilder *b, IrValue *value);
IrValue *fold_float(IrBuilder *b, IrValue *value);
IrValue *fold_pointer(IrBuilder *b, IrValue *value);
IrValue *fold_access(IrBuilder *b, IrValue *value);

/* Folds an instruction that a rule has just emitted. */
IrValue *folded(IrBuilder *b, IrValue *value);

static inline IrValue *fold_unary(IrBuilder *b, IrOp op, IrValue *x) { return folded(b, ir_unary(b, op, x)); }
static inline IrValue *fold_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
  return folded(b, ir_binary(b, op, x, y));
}
static inline IrValue *fold_with_bits(IrBuilder *b, IrOp op, IrValue *x, uint64_t bits) {
  return folded(b, ir_binary_bits(b, op, x, bits));
}
static inline IrValue *fold_convert(IrBuilder *b, IrOp op, IrType type, IrValue *x) {
  return ir_same_type(type, x->type) ? x : folded(b, ir_convert(b, op, type, x));
}

/* Whether the value is `op` with a constant second operand. */
static inline bool has_constant(const IrValue *value, IrOp op) {
  return value->op == op && ir_is_constant(value->operands[1]);
}
static inline bool is_extension(const IrValue *value) { return value->op == IR_ZEXT || value->op == IR_SEXT; }
static inline bool is_power_of_two(uint64_t bits) { return bits && !(bits & (bits - 1)); }
static inline const TargetTraits *fold_traits(const IrBuilder *b) { return traits_of(b->function->module); }

static inline Range fold_range(const IrBuilder *b, const IrValue *value) {
  return range_of_expression(b->function->module, value);
}
static inline bool is_never_negative(const IrBuilder *b, const IrValue *value) {
  return fold_range(b, value).smin >= 0;
}

/* A constant of any type from its little-endian bytes. */
IrValue *fold_from_bytes(IrBuilder *b, IrType type, const uint8_t *bytes);

#endif
