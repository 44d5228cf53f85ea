/* Comparisons of integers, booleans and pointers, and selects. */
#include "compiler/opt/fold.h"

static IrValue *truth(IrBuilder *b, const IrValue *comparison, bool holds) {
  return ir_constant(b, comparison->type, holds);
}

/* For comparing a constant with a value that is one of two constants, as a condition says. */
static IrValue *compare_cases(IrBuilder *b, const IrValue *comparison, uint32_t side) {
  const IrValue *x = comparison->operands[side];
  uint64_t cases[2] = {0, x->op == IR_SEXT ? ir_lane_mask(x->type) : 1};
  if (x->op == IR_SELECT && ir_is_constant(x->operands[1]) && ir_is_constant(x->operands[2])) {
    cases[0] = x->operands[2]->bits;
    cases[1] = x->operands[1]->bits;
  } else if (!is_extension(x)) {
    return NULL;
  }
  IrValue *condition = x->operands[0];
  if (!ir_same_type(condition->type, comparison->type) || !ir_is_constant(comparison->operands[!side])) return NULL;
  uint64_t holds[2] = {0};
  for (uint32_t i = 0; i < 2; i++) {
    uint64_t operands[2];
    operands[side] = cases[i];
    operands[!side] = comparison->operands[!side]->bits;
    ir_evaluate(comparison->op, comparison->type, x->type, operands, &holds[i]);
  }
  return holds[0] == holds[1] ? truth(b, comparison, holds[0])
         : holds[1]           ? condition
                              : fold_unary(b, IR_NOT, condition);
}

static IrValue *compare_bounds(IrBuilder *b, const IrValue *comparison) {
  const IrValue *x = comparison->operands[0];
  const IrValue *y = comparison->operands[1];
  if (!ir_is_constant(x) && !ir_is_constant(y)) return NULL;
  Range outcome = range_operate(comparison->op, 1, fold_range(b, x), fold_range(b, y));
  return range_is_constant(outcome) ? truth(b, comparison, outcome.ones) : NULL;
}

static IrValue *low_word(IrBuilder *b, IrValue *x, IrOp extension) {
  IrType word = ir_type(IR_I32, x->type.lanes);
  bool fits = x->op == extension;
  if (ir_is_constant(x)) fits = x->bits + (extension == IR_SEXT ? 1ULL << 31 : 0) <= UINT32_MAX;
  return fits ? fold_convert(b, IR_NARROW, word, x) : NULL;
}

static IrValue *compare_in_32_bits(IrBuilder *b, const IrValue *comparison) {
  IrOp extension = comparison->operands[ir_is_constant(comparison->operands[0])]->op;
  if (extension != IR_ZEXT && extension != IR_SEXT) return NULL;
  IrValue *x = low_word(b, comparison->operands[0], extension);
  IrValue *y = x ? low_word(b, comparison->operands[1], extension) : NULL;
  IrOp op = comparison->op;
  if (extension == IR_ZEXT) op = op == IR_SLT ? IR_ULT : op == IR_SLE ? IR_ULE : op;
  return y ? fold_binary(b, op, x, y) : NULL;
}

IrValue *fold_comparison(IrBuilder *b, IrValue *value) {
  IrOp op = value->op;
  IrValue *x = value->operands[0];
  IrValue *y = value->operands[1];
  bool is_equality = op == IR_EQ || op == IR_NE;
  if (x == y) return truth(b, value, op == IR_EQ || op == IR_ULE || op == IR_SLE);
  if (x->type.kind == IR_BOOL)
    return !ir_is_constant(y) ? NULL : (op == IR_EQ) == y->bits ? x : fold_unary(b, IR_NOT, x);
  if (x->type.kind == IR_POINTER) {
    const IrValue *object = x->op == IR_POINTER_CAST ? x->operands[0] : x;
    return is_equality && object->op == IR_ADDRESS && ir_is_bits(y, 0) ? truth(b, value, op == IR_NE) : NULL;
  }
  IrValue *result = compare_cases(b, value, ir_is_constant(x));
  if (!result) result = compare_bounds(b, value);
  if (!result && x->type.kind == IR_I64) result = compare_in_32_bits(b, value);
  if (!result && is_equality && ir_is_constant(y) && has_constant(x, IR_ADD))
    result = fold_with_bits(b, op, x->operands[0], y->bits - x->operands[1]->bits);
  return result;
}

static IrValue *as_extreme(IrBuilder *b, const IrValue *condition, IrValue *x, IrValue *y) {
  bool is_signed = condition->op == IR_SLT || condition->op == IR_SLE;
  if (!is_signed && condition->op != IR_ULT && condition->op != IR_ULE) return NULL;
  if (condition->operands[0] == x && condition->operands[1] == y)
    return fold_binary(b, is_signed ? IR_SMIN : IR_UMIN, x, y);
  if (condition->operands[0] == y && condition->operands[1] == x)
    return fold_binary(b, is_signed ? IR_SMAX : IR_UMAX, x, y);
  return NULL;
}

static IrValue *select_booleans(IrBuilder *b, IrValue *condition, IrValue *x, IrValue *y) {
  if (ir_is_bits(y, 0) || y == condition) return fold_binary(b, IR_AND, condition, x);
  if (ir_is_bits(x, 1) || x == condition) return fold_binary(b, IR_OR, condition, y);
  if (ir_is_bits(x, 0)) return fold_binary(b, IR_AND, fold_unary(b, IR_NOT, condition), y);
  return ir_is_bits(y, 1) ? fold_binary(b, IR_OR, fold_unary(b, IR_NOT, condition), x) : NULL;
}

/* The boolean that a value of 0 or 1 stands for, or NULL. */
static IrValue *as_boolean(IrBuilder *b, IrValue *value) {
  if (value->op == IR_ZEXT && value->operands[0]->type.kind == IR_BOOL) return value->operands[0];
  return ir_is_constant(value) && value->bits <= 1 ? ir_constant(b, ir_type(IR_BOOL, value->type.lanes), value->bits)
                                                   : NULL;
}

IrValue *fold_select(IrBuilder *b, IrValue *value) {
  IrValue **operands = value->operands;
  IrValue *condition = operands[0];
  IrValue *x = operands[1];
  IrValue *y = operands[2];
  if (ir_is_constant(condition) || x == y) return ir_is_bits(condition, 0) ? y : x;
  if (condition->op == IR_NOT) return folded(b, ir_select(b, condition->operands[0], y, x));
  for (uint32_t i = 1; i <= 2; i++) {
    if (operands[i]->op != IR_SELECT || operands[i]->operands[0] != condition) continue;
    operands[i] = operands[i]->operands[i];
    return value;
  }
  if (x->op == IR_SELECT && x->operands[2] == y && ir_same_type(x->operands[0]->type, condition->type))
    return folded(b, ir_select(b, fold_binary(b, IR_AND, condition, x->operands[0]), x->operands[1], y));
  if (x->op == IR_POINTER_CAST && y->op == IR_POINTER_CAST && ir_same_type(x->operands[0]->type, y->operands[0]->type))
    return fold_convert(b, IR_POINTER_CAST, x->type,
                        folded(b, ir_select(b, condition, x->operands[0], y->operands[0])));
  if (condition->type.lanes != x->type.lanes) return NULL;
  if (x->type.kind == IR_BOOL) return select_booleans(b, condition, x, y);
  if (!ir_is_integer(x->type)) return NULL;
  if (ir_is_bits(x, ir_lane_mask(x->type)) && ir_is_bits(y, 0)) return fold_convert(b, IR_SEXT, x->type, condition);
  IrValue *x_holds = as_boolean(b, x);
  IrValue *y_holds = as_boolean(b, y);
  if (x_holds && y_holds)
    return fold_convert(b, IR_ZEXT, x->type, folded(b, ir_select(b, condition, x_holds, y_holds)));
  return as_extreme(b, condition, x, y);
}
