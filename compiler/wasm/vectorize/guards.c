/* The scalar tests under which a guarded value is linear: see Guard. */
#include "compiler/wasm/vectorize/vectorizer.h"

IrValue *both(Vectorizer *v, IrValue *x, IrValue *y) {
  return !x || x == y ? y : !y ? x : ir_binary(&v->b, IR_AND, x, y);
}

/* From the first lane to the last. */
static uint32_t span(const Vectorizer *v, Variation line) { return (uint32_t)line.stride * (v->width - 1); }

static IrValue *spread_of(Vectorizer *v, Variation line) {
  return ir_i32(&v->b, line.stride > 0 ? span(v, line) : 0 - span(v, line));
}

static IrValue *first_lane(Vectorizer *v, const IrValue *value) {
  return ir_convert(&v->b, IR_POINTER_TO_INT, IR_TYPE_I32, scalar_of(v, value));
}

static IrValue *last_lane(Vectorizer *v, const IrValue *value) {
  uint32_t distance = span(v, variation(v, value));
  return distance ? ir_binary_bits(&v->b, IR_ADD, first_lane(v, value), distance) : first_lane(v, value);
}

static IrValue *lowest_lane(Vectorizer *v, const IrValue *value) {
  return variation(v, value).stride > 0 ? first_lane(v, value) : last_lane(v, value);
}

static bool reads_signs(IrOp op) {
  return op == IR_SLT || op == IR_SLE || op == IR_SMIN || op == IR_SMAX || op == IR_SSHR || op == IR_SDIV ||
         op == IR_SREM;
}

/* Whether all lanes compare alike with the other operand: the last value on its low side is in no lane but the highest.
 */
static IrValue *test_side(Vectorizer *v, const IrValue *comparison, uint32_t strided) {
  IrBuilder *b = &v->b;
  const IrValue *lanes = comparison->operands[strided];
  bool is_strict = comparison->op == IR_ULT || comparison->op == IR_SLT;
  IrValue *edge = first_lane(v, comparison->operands[!strided]);
  if (is_strict != strided) edge = ir_binary_bits(b, IR_ADD, edge, UINT32_MAX);
  IrValue *distance = ir_binary(b, IR_SUB, edge, lowest_lane(v, lanes));
  return ir_binary(b, IR_ULE, spread_of(v, variation(v, lanes)), distance);
}

/* Whether the first lane's remainder leaves room for the others', which saves dividing again. */
static IrValue *test_remainder(Vectorizer *v, const IrValue *division) {
  IrBuilder *b = &v->b;
  IrValue *x = scalar_of(v, division->operands[0]);
  IrValue *y = scalar_of(v, division->operands[1]);
  IrValue *remainder = scalar_of(v, division);
  if (division->op == IR_UDIV || division->op == IR_SDIV)
    remainder = ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, remainder, y));
  IrValue *room = ir_binary(b, IR_SUB, y, remainder);
  IrValue *fits = ir_binary(b, IR_ULT, spread_of(v, variation(v, division->operands[0])), room);
  return reads_signs(division->op) ? both(v, fits, ir_binary(b, IR_SLE, ir_i32(b, 0), ir_binary(b, IR_OR, x, y)))
                                   : fits;
}

static IrValue *test_no_wrap(Vectorizer *v, const IrValue *operand, bool is_signed) {
  Variation line = variation(v, operand);
  if (!line.stride || (stays_in_block(line, v->width) && line.kind == VARIATION_LINEAR)) return NULL;
  IrValue *ends[] = {first_lane(v, operand), last_lane(v, operand)};
  return ir_binary(&v->b, is_signed ? IR_SLT : IR_ULT, ends[line.stride < 0], ends[line.stride > 0]);
}

/* A rising index that a minimum or a maximum leaves alone is its own scalar. One comparison shows that, against a bound
 * that is worked out where the limit is, and so outside the loop over steps. */
static IrValue *test_unclamped(Vectorizer *v, const IrValue *clamp, uint32_t strided) {
  IrBuilder outside = builder_at_definition(v, clamp->operands[!strided]);
  IrValue *x = v->forms[clamp->id].scalar = scalar_of(v, clamp->operands[strided]);
  IrValue *limit = scalar_of(v, clamp->operands[!strided]);
  bool is_signed = reads_signs(clamp->op);
  uint32_t lowest = is_signed ? 1U << 31 : 0, reach = span(v, variation(v, clamp)) - 1;
  if (clamp->op == IR_UMIN || clamp->op == IR_SMIN) {
    IrValue *end = ir_binary_bits(&outside, is_signed ? IR_SMAX : IR_UMAX, limit, lowest + reach);
    return ir_binary(&v->b, is_signed ? IR_SLT : IR_ULT, x, ir_binary_bits(&outside, IR_SUB, end, reach));
  }
  IrValue *end = ir_i32(&outside, lowest - 1 - reach);
  IrValue *room = ir_binary(&outside, IR_SUB, end, ir_binary(&outside, is_signed ? IR_SMIN : IR_UMIN, limit, end));
  return ir_binary(&v->b, IR_ULT, ir_binary(&v->b, IR_SUB, x, limit), room);
}

static IrValue *test_ends(Vectorizer *v, const IrValue *value) {
  IrValue *const *operands = value->operands;
  uint32_t strided = !variation(v, operands[0]).stride;
  bool clamps = value->op >= IR_UMIN && value->op <= IR_SMAX;
  if (clamps && variation(v, operands[strided]).stride > 0 && !variation(v, operands[!strided]).stride)
    return test_unclamped(v, value, strided);
  IrValue *holds = test_no_wrap(v, operands[0], reads_signs(value->op));
  holds = both(v, holds, test_no_wrap(v, operands[1], reads_signs(value->op)));
  bool compares = ir_ops[value->op].shape == IR_SHAPE_COMPARE;
  if (compares && !variation(v, operands[!strided]).stride) return both(v, holds, test_side(v, value, strided));
  if (ir_op_is(value->op, IR_SLOW) && variation(v, operands[0]).stride > 0)
    return both(v, holds, test_remainder(v, value));
  IrValue *x = last_lane(v, operands[0]);
  IrValue *computed = ir_binary(&v->b, value->op, x, last_lane(v, operands[1]));
  return both(v, holds, ir_binary(&v->b, IR_EQ, computed, compares ? scalar_of(v, value) : last_lane(v, value)));
}

static IrValue *test_missed(Vectorizer *v, const IrValue *strided, const IrValue *other) {
  IrValue *lowest = lowest_lane(v, strided);
  IrValue *distance = ir_binary(&v->b, IR_SUB, first_lane(v, other), lowest);
  return ir_binary(&v->b, IR_ULT, spread_of(v, variation(v, strided)), distance);
}

static IrValue *test_bits(Vectorizer *v, const IrValue *strided, const IrValue *other, bool are_set) {
  IrBuilder *b = &v->b;
  Variation line = variation(v, strided);
  uint32_t spanned = spanned_bits(line, v->width);
  uint32_t changing = spanned & UINT32_MAX << __builtin_ctz((uint32_t)line.stride);
  IrValue *holds = NULL;
  if (!ir_is_constant(other))
    holds = ir_binary_bits(b, IR_EQ, ir_binary_bits(b, IR_AND, scalar_of(v, other), changing), are_set ? changing : 0);
  if (stays_in_block(line, v->width)) return holds;
  IrValue *differences = ir_binary(b, IR_XOR, scalar_of(v, strided), last_lane(v, strided));
  return both(v, holds, ir_binary_bits(b, IR_ULE, differences, spanned));
}

static IrValue *test_each_lane(Vectorizer *v, const IrValue *value) {
  Forms *forms = &v->forms[value->id];
  forms->scalar = ir_convert(&v->b, IR_INT_TO_POINTER, value->type, ir_extract(&v->b, forms->vector, 0));
  IrValue *line = line_vector(v, forms->scalar, variation(v, value));
  return test_lanes(v, IR_ALL, ir_binary(&v->b, IR_EQ, forms->vector, line));
}

static IrValue *own_test(Vectorizer *v, const IrValue *value) {
  IrValue *const *operands = value->operands;
  Guard guard = variation(v, value).guard;
  switch (guard) {
  case GUARD_NOTHING: return NULL;
  case GUARD_LANES: return test_each_lane(v, value);
  case GUARD_ENDS: return test_ends(v, value);
  case GUARD_PICKED:
    return variation(v, operands[1]).stride ? scalar_of(v, operands[0])
                                            : ir_unary(&v->b, IR_NOT, scalar_of(v, operands[0]));
  case GUARD_MISSED:
  case GUARD_BITS_SET:
  case GUARD_BITS_CLEAR: break;
  }
  uint32_t strided = !variation(v, operands[0]).stride;
  return guard == GUARD_MISSED ? test_missed(v, operands[strided], operands[!strided])
                               : test_bits(v, operands[strided], operands[!strided], guard == GUARD_BITS_SET);
}

void make_guard(Vectorizer *v, const IrValue *value) {
  IrValue *guard = own_test(v, value);
  for (uint32_t i = 0; !is_widened(v, value) && i < value->operand_count; i++)
    guard = both(v, guard, v->forms[value->operands[i]->id].guard);
  v->forms[value->id].guard = guard ? guard : ir_bool(&v->b, true);
}
