/* Operations across the active lanes of a step, which by now is the sub-group. */
#include "compiler/kernel/sub_groups.h"

#include "compiler/ir/evaluate.h"
#include "compiler/wasm/vectorize/vectorizer.h"

enum { MAX_INDEX_DEPTH = 6 };

static IrValue *take_lanes(IrBuilder *b, IrValue *x, uint32_t first, uint32_t count) {
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t i = 0; i < count; i++) lanes[i] = ir_extract(b, x, first + i);
  return ir_vector(b, count, lanes);
}

/* By halves, as those of a wide vector are whole v128s. */
void vectorize_reduction(Vectorizer *v, const IrValue *reduction) {
  IrBuilder *b = &v->b;
  IrOp op = reduction_arithmetic(reduction);
  IrValue *x = vector_of(v, reduction->operands[0]);
  if (v->mask) x = ir_select(b, v->mask, x, reduction_identity(b, reduction, x->type));
  for (uint32_t half = v->width / 2; half; half /= 2) {
    IrValue *low = take_lanes(b, x, 0, half);
    x = ir_binary(b, op, low, take_lanes(b, x, half, half));
  }
  define(v, reduction, x);
}

void vectorize_ballot(Vectorizer *v, const IrValue *ballot) {
  IrValue *votes = among_active(v, ir_binary_bits(&v->b, IR_NE, vector_of(v, ballot->operands[0]), 0));
  define(v, ballot, ir_emit(&v->b, IR_MASK_BITS, IR_TYPE_I32, 1, &votes));
}

/* Whether the `wanted` low bits of an i32 are the same in that lane of every step. The other bits may come out wrong.
 */
static bool evaluate_in_lane(const Vectorizer *v, const IrValue *value, uint32_t lane, uint32_t wanted, uint32_t depth,
                             uint64_t *bits) {
  Variation its = variation(v, value);
  if (ir_is_constant(value) || (its.kind == VARIATION_LINEAR && !its.factor && its.zeros >= wanted)) {
    *bits = ir_is_constant(value) ? value->bits : lane * (uint32_t)its.stride;
    return true;
  }
  if (!depth || !ir_op_is_lanewise(value->op) || value->operand_count != 2) return false;
  IrOp op = value->op;
  const IrValue *second = value->operands[1];
  bool keeps_low_bits = op == IR_ADD || op == IR_SUB || op == IR_MUL || ir_ops[op].shape == IR_SHAPE_BITS;
  if (!keeps_low_bits) wanted = 32;
  while (op == IR_AND && ir_is_constant(second) && wanted && !(second->bits >> (wanted - 1) & 1)) wanted--;
  uint64_t operands[2];
  return evaluate_in_lane(v, value->operands[0], lane, wanted, depth - 1, &operands[0]) &&
         evaluate_in_lane(v, second, lane, wanted, depth - 1, &operands[1]) &&
         ir_evaluate(op, value->type, value->type, operands, bits);
}

/* NULL unless the pattern is fixed, as it is for a constant mask or distance. */
static IrValue *shuffle_in_registers(Vectorizer *v, IrValue *x, const IrValue *id) {
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t lane = 0; lane < v->width; lane++) {
    uint64_t source;
    if (!evaluate_in_lane(v, id, lane, (uint32_t)__builtin_ctz(v->width), MAX_INDEX_DEPTH, &source)) return NULL;
    lanes[lane] = ir_extract(&v->b, x, source & (v->width - 1));
  }
  return is_uniform(variation(v, id)) ? lanes[0] : ir_vector(&v->b, v->width, lanes);
}

static IrValue *shuffle_in_memory(Vectorizer *v, IrValue *x, const IrValue *id) {
  IrBuilder *b = &v->b;
  bool is_common = is_uniform(variation(v, id));
  IrValue *sources = ir_binary_bits(b, IR_AND, (is_common ? scalar_of : vector_of)(v, id), v->width - 1);
  IrValue *spare = state_address(v->unit, b, 0), *lanes[IR_MAX_LANES];
  ir_store(b, spare, x, 4);
  for (uint32_t lane = 0; lane < sources->type.lanes; lane++)
    lanes[lane] = ir_load(b, IR_TYPE_I32, ir_offset(b, spare, ir_extract(b, sources, lane), 4), 4);
  return ir_vector(b, sources->type.lanes, lanes);
}

void vectorize_shuffle(Vectorizer *v, const IrValue *shuffle) {
  IrValue *x = vector_of(v, shuffle->operands[0]);
  IrValue *result = shuffle_in_registers(v, x, shuffle->operands[1]);
  define(v, shuffle, result ? result : shuffle_in_memory(v, x, shuffle->operands[1]));
}
