/* Carries out the plan of narrowing.c. Each operation is narrowed by itself and extended again, and folding then
 * removes the conversions between neighbours. */
#include "compiler/analysis/ranges.h"
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/tune/tune.h"

typedef struct Narrower {
  const Narrowing *plans;
  /* Values from this id on are new. */
  uint32_t value_count;
} Narrower;

static IrValue *narrowed(IrBuilder *b, IrValue *x, IrKind kind) {
  x = ir_resolve(x);
  if (x->op == IR_VECTOR && common_scalar(x))
    return ir_splat(b, ir_resize(b, ir_resolve(x->operands[0]), kind, false), x->type.lanes);
  return x->type.kind == IR_BOOL ? x : ir_resize(b, x, kind, false);
}

static IrValue *extend_in_place(IrBuilder *b, const IrValue *extension, IrValue *x, uint32_t bits) {
  if (extension->op == IR_ZEXT) return ir_binary_bits(b, IR_AND, x, UINT64_MAX >> (64 - bits));
  uint32_t spare = ir_lane_bits(x->type) - bits;
  return ir_binary_bits(b, IR_SSHR, ir_binary_bits(b, IR_SHL, x, spare), spare);
}

static IrValue *compute(IrBuilder *b, const IrValue *value, const Narrowing *plan) {
  IrValue *x[3] = {0};
  uint32_t count = 0;
  for (; count < 3 && plan->operands[count]; count++) x[count] = narrowed(b, plan->operands[count], plan->kind);
  switch (plan->form) {
  case NARROW_IN_PLACE: return extend_in_place(b, value, x[0], ir_lane_bits(value->operands[0]->type));
  case NARROW_DISTANCE: {
    IrValue *greater = ir_binary(b, plan->op, x[0], x[1]);
    return ir_binary(b, IR_SUB, greater, ir_binary(b, plan->op == IR_SMAX ? IR_SMIN : IR_UMIN, x[0], x[1]));
  }
  case NARROW_ROUNDING_DOWN: {
    IrValue *excess = ir_binary_bits(b, IR_AND, ir_binary(b, IR_XOR, x[0], x[1]), 1);
    return ir_binary(b, IR_SUB, ir_binary(b, IR_UAVERAGE, x[0], x[1]), excess);
  }
  case NARROW_DIRECTLY: break;
  }
  bool keeps_type = value->op == IR_NARROW || value->type.kind == IR_BOOL;
  return ir_emit(b, plan->op, keeps_type ? value->type : x[count - 1]->type, count, x);
}

/* The results are replaced by narrow ones in the same places. */
static void narrow_results(const Narrower *n, IrFunction *function, IrValue *construct) {
  IrValueList *results = &construct->construct->results;
  IrBuilder b = ir_builder_before(function, construct->next);
  for (uint32_t i = 0; i < results->count; i++) {
    IrValue *wide = results->items[i];
    const Narrowing *plan = &n->plans[wide->id];
    if (!plan->kind) continue;
    IrValue *narrow = results->items[i] = ir_new_value(function, IR_RESULT, ir_type(plan->kind, wide->type.lanes), 0);
    narrow->target = construct;
    narrow->immediate = i;
    ir_replace(wide, ir_resize(&b, narrow, wide->type.kind, plan->is_signed));
  }
}

static IrValue *narrow_value(IrBuilder *b, IrValue *value, void *state) {
  const Narrower *n = state;
  if (ir_op_is(value->op, IR_CONSTRUCT)) narrow_results(n, b->function, value);
  for (uint32_t i = 0; value->op == IR_BREAK && i < value->operand_count; i++) {
    IrType type = value->target->construct->results.items[i]->type;
    if (type.kind != value->operands[i]->type.kind) value->operands[i] = narrowed(b, value->operands[i], type.kind);
  }
  if (value->id >= n->value_count || !n->plans[value->id].kind) return NULL;
  const Narrowing *plan = &n->plans[value->id];
  return ir_resize(b, compute(b, value, plan), value->type.kind, plan->is_signed);
}

bool narrow_lanes(const Divergence *divergence) {
  Analyses analyses = analyses_of(divergence->function);
  Narrower n = {plan_narrowing(divergence, &analyses), divergence->function->value_count};
  if (n.plans) ir_rewrite(divergence->function, narrow_value, &n);
  return n.plans;
}

typedef struct Divider {
  const Divergence *divergence;
  Ranges *ranges;
} Divider;

static bool is_division_by_constant(const Divergence *divergence, const IrValue *value) {
  return ir_op_is(value->op, IR_SLOW) && value->type.kind == IR_I32 && ir_is_constant(value->operands[1]) &&
         value->operands[1]->bits > 1 && value->operands[1]->bits <= UINT16_MAX && becomes_vector(divergence, value);
}

/* x * ceil(2^s / d) >> s is x / d while x times the factor's excess is below 2^s. The least s makes the least product.
 */
static IrValue *divide_by_product(IrBuilder *b, IrValue *value, void *state) {
  const Divider *d = state;
  if (!is_division_by_constant(d->divergence, value)) return NULL;
  IrValue *x = value->operands[0];
  uint64_t divisor = value->operands[1]->bits, most = range_at(d->ranges, x, value).umax;
  for (uint32_t shift = 1; shift < 32 && most <= INT32_MAX; shift++) {
    uint64_t factor = ((1ULL << shift) + divisor - 1) / divisor;
    if (most * (factor * divisor - (1ULL << shift)) >> shift || most * factor > UINT32_MAX) continue;
    IrValue *quotient = ir_binary_bits(b, IR_USHR, ir_binary_bits(b, IR_MUL, x, factor), shift);
    if (value->op == IR_UDIV || value->op == IR_SDIV) return quotient;
    return ir_binary(b, IR_SUB, x, ir_binary_bits(b, IR_MUL, quotient, divisor));
  }
  return NULL;
}

bool divide_small_numbers(const Divergence *divergence) {
  IR_WALK(value, divergence->function) {
    if (!is_division_by_constant(divergence, value)) continue;
    Analyses analyses = analyses_of(divergence->function);
    return ir_rewrite(divergence->function, divide_by_product, &(Divider){divergence, require_ranges(&analyses)});
  }
  return false;
}
