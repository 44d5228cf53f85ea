/* Rewrites operations on vectors into forms that are cheaper there, though not as scalars. */
#include "compiler/analysis/ranges.h"
#include "compiler/wasm/tune/tune.h"

static bool fits_in_bits(const IrBuilder *b, const IrValue *value, uint32_t bits) {
  return range_fits_unsigned(range_of_expression(b->function->module, value), bits);
}

static IrType with_kind(const IrValue *value, IrKind kind) { return ir_type(kind, value->type.lanes); }

static IrValue *high_word(IrBuilder *b, IrValue *x) {
  return ir_convert(b, IR_NARROW, with_kind(x, IR_I32), ir_binary_bits(b, IR_USHR, x, 32));
}

/* Shifts after narrowing, when a vector holds twice the lanes. */
static IrValue *low_word(IrBuilder *b, IrValue *x) {
  if (ir_is_constant(x)) return ir_constant(b, with_kind(x, IR_I32), x->bits);
  if (x->op == IR_ZEXT && x->operands[0]->type.kind == IR_I32) return x->operands[0];
  if (x->op == IR_AND && ir_is_bits(x->operands[1], UINT32_MAX)) return low_word(b, x->operands[0]);
  uint64_t count = x->op == IR_USHR && ir_is_constant(x->operands[1]) ? x->operands[1]->bits % 64 : 0;
  if (count > 32) return ir_binary_bits(b, IR_USHR, high_word(b, x->operands[0]), count - 32);
  if (count && count < 32 && fits_in_bits(b, x->operands[0], 32))
    return ir_binary_bits(b, IR_USHR, low_word(b, x->operands[0]), count);
  return ir_convert(b, IR_NARROW, with_kind(x, IR_I32), x);
}

static IrValue *multiply_words(IrBuilder *b, IrValue *x, IrValue *y) {
  if (!fits_in_bits(b, x, 32) || !fits_in_bits(b, y, 32)) return NULL;
  IrValue *left = ir_convert(b, IR_ZEXT, x->type, low_word(b, x));
  return ir_binary(b, IR_MUL, left,
                   x == y              ? left
                   : ir_is_constant(y) ? y
                                       : ir_convert(b, IR_ZEXT, x->type, low_word(b, y)));
}

/* x86 compares signed lanes in one instruction, and unsigned ones in up to four. */
static IrValue *compare_unsigned(IrBuilder *b, const IrValue *value) {
  IrValue *x = value->operands[0];
  IrValue *y = value->operands[1];
  if (!ir_is_integer(x->type)) return NULL;
  uint32_t bits = ir_lane_bits(x->type) - 1;
  return fits_in_bits(b, x, bits) && fits_in_bits(b, y, bits)
             ? ir_binary(b, value->op == IR_ULT ? IR_SLT : IR_SLE, x, y)
             : NULL;
}

/* A true lane is -1. */
static IrValue *count_if(IrBuilder *b, const IrValue *select) {
  const IrValue *more = select->operands[1];
  IrValue *count = select->operands[2], *condition = select->operands[0];
  if (more->op != IR_ADD || more->operands[0] != count || !ir_is_bits(more->operands[1], 1) ||
      condition->type.lanes != count->type.lanes)
    return NULL;
  return ir_binary(b, IR_SUB, count, ir_convert(b, IR_SEXT, count->type, condition));
}

static bool is_truth(const IrValue *value) { return value->op == IR_ZEXT && value->operands[0]->type.kind == IR_BOOL; }

static IrValue *add_truth(IrBuilder *b, const IrValue *sum) {
  uint32_t side = is_truth(sum->operands[1]);
  if (!is_truth(sum->operands[side])) return NULL;
  return ir_binary(b, IR_SUB, sum->operands[!side],
                   ir_convert(b, IR_SEXT, sum->type, sum->operands[side]->operands[0]));
}

static IrValue *rewrite(IrBuilder *b, IrValue *value, void *state) {
  if (!ir_op_is_lanewise(value->op) || !becomes_vector(state, value)) return NULL;
  IrValue *x = value->operands[0];
  switch (value->op) {
  case IR_ADD: return add_truth(b, value);
  case IR_MUL: return value->type.kind == IR_I64 ? multiply_words(b, x, value->operands[1]) : NULL;
  case IR_NARROW: return value->type.kind == IR_I32 && x->op == IR_USHR ? low_word(b, x) : NULL;
  case IR_ULT:
  case IR_ULE: return compare_unsigned(b, value);
  case IR_SELECT: return count_if(b, value);
  default: return NULL;
  }
}

bool use_vector_idioms(const Divergence *divergence) {
  return ir_rewrite(divergence->function, rewrite, (void *)divergence);
}
