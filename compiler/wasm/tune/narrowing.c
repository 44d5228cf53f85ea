/* Finds the integer operations that give the same on narrower lanes, of which a v128 holds more, whatever C's
 * promotions say. That is so where the numbers fit, or where only low bits of the result are used.
 *
 *   %sum = add (zext %a), (zext %b)
 *   %out: i8 = narrow (smin %sum, 255)      =>      %out: i8 = uadd_sat %a, %b
 *
 * It starts from values that are narrow already, and goes on only while all operands are, so no lanes are packed for
 * its sake. narrow.c carries the plan out. */
#include "compiler/analysis/ranges.h"
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/tune/tune.h"

typedef struct Planner {
  const Divergence *divergence;
  Ranges *ranges;
  /* By id. */
  Narrowing *plans;
  /* By id: how many of its low bits anything depends on. */
  uint8_t *demanded;
  /* By a construct's id: its first break; and by a break's, the next. */
  IrValue **breaks;
} Planner;

static uint32_t bits_of(IrKind kind) { return ir_lane_bits(ir_type(kind, 1)); }
static bool is_extension(const IrValue *value) { return value->op == IR_ZEXT || value->op == IR_SEXT; }
static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static bool fits(const Planner *p, const IrValue *value, IrKind kind, bool is_signed) {
  Range range = range_of(p->ranges, value);
  return is_signed ? range_fits_signed(range, bits_of(kind)) : range_fits_unsigned(range, bits_of(kind));
}

static bool fits_either_way(const Planner *p, const IrValue *value, IrKind kind) {
  return fits(p, value, kind, false) || fits(p, value, kind, true);
}

/* How many low bits of operand `index` the user needs. */
static uint32_t demand_on(const Planner *p, const IrValue *user, uint32_t index) {
  uint32_t wanted = p->demanded[user->id], all = ir_lane_bits(user->operands[index]->type);
  const IrValue *second = user->operands[user->operand_count - 1];
  switch (user->op) {
  case IR_BREAK: return p->demanded[user->target->construct->results.items[index]->id];
  case IR_AND: return ir_is_constant(second) ? least(wanted, 64 - (uint32_t)__builtin_clzll(second->bits | 1)) : wanted;
  case IR_ADD:
  case IR_SUB:
  case IR_MUL:
  case IR_OR:
  case IR_XOR:
  case IR_NOT:
  case IR_ZEXT:
  case IR_SEXT:
  case IR_SELECT: return least(wanted, all);
  case IR_SHL: return index ? all : wanted;
  case IR_USHR:
  case IR_SSHR: return ir_is_constant(second) && !index ? least(wanted + second->bits % all, all) : all;
  /* An operand that fits is packed with saturation, which reads all of it. */
  case IR_NARROW: return fits_either_way(p, user->operands[0], user->type.kind) ? all : wanted;
  default: return all;
  }
}

static void find_demands(Planner *p) {
  IrValueList order = {0};
  IR_WALK(value, p->divergence->function) SCRATCH_PUSH(p->divergence->function->module->c, order, value);
  while (order.count) {
    IrValue *user = order.items[--order.count];
    for (uint32_t i = 0; i < user->operand_count; i++) {
      uint8_t *demanded = &p->demanded[user->operands[i]->id];
      uint32_t wanted = ir_is_integer(user->operands[i]->type) ? demand_on(p, user, i) : 0;
      if (wanted > *demanded) *demanded = (uint8_t)wanted;
    }
    if (user->op != IR_BREAK) continue;
    p->breaks[user->id] = p->breaks[user->target->id];
    p->breaks[user->target->id] = user;
  }
}

static bool is_common(const Planner *p, const IrValue *value) {
  return value->type.lanes > 1 ? common_scalar(value) != NULL : is_uniform(variation_of(p->divergence, value));
}

/* The narrowest kind in which a value is to be had without packing lanes; IR_BOOL if it comes in any kind. */
static IrKind available_kind(const Planner *p, const IrValue *value) {
  if (p->plans[value->id].kind && value->op != IR_NARROW) return p->plans[value->id].kind;
  if (is_common(p, value)) return IR_BOOL;
  if (!is_extension(value)) return value->type.kind;
  return available_kind(p, value->operands[0]);
}

/* Whether an extension would only unpack again what a narrowing has just packed. */
static bool is_round_trip(const Planner *p, const IrValue *extension) {
  const IrValue *source = extension->operands[0];
  return source->op == IR_NARROW && source->operands[0]->type.kind == extension->type.kind &&
         available_kind(p, source->operands[0]) == extension->type.kind;
}

static bool are_available(const Planner *p, IrValue *const *values, uint32_t count, IrKind kind) {
  IrKind widest = IR_VOID;
  for (uint32_t i = 0; i < count; i++)
    if (available_kind(p, values[i]) > widest) widest = available_kind(p, values[i]);
  return widest > IR_BOOL && widest <= kind;
}

static bool are_narrow(const Planner *p, IrValue *const *pair, IrKind kind, bool is_signed) {
  return fits(p, pair[0], kind, is_signed) && fits(p, pair[1], kind, is_signed) && are_available(p, pair, 2, kind);
}

static bool is_negation_of(const IrValue *negation, const IrValue *x) {
  return negation->op == IR_SUB && ir_is_bits(negation->operands[0], 0) && negation->operands[1] == x;
}

/* The x of `max(x, -x)` or of `x < 0 ? -x : x`, or NULL. */
static IrValue *absolute_of(const IrValue *value) {
  IrValue *const *x = value->operands;
  if (value->op == IR_SMAX) return is_negation_of(x[1], x[0]) ? x[0] : is_negation_of(x[0], x[1]) ? x[1] : NULL;
  if (value->op != IR_SELECT || (x[0]->op != IR_SLT && x[0]->op != IR_SLE)) return NULL;
  uint32_t negated = ir_is_bits(x[0]->operands[1], 0) ? 1 : 2;
  IrValue *tested = x[0]->operands[negated - 1];
  bool matches = ir_is_bits(x[0]->operands[2 - negated], 0) && x[3 - negated] == tested;
  return matches && is_negation_of(x[negated], tested) ? tested : NULL;
}

/* What is left of a value that fits in `kind`, without the minima and maxima that saturation does anyway. */
static IrValue *unclamped(const Planner *p, IrValue *value, IrKind kind, bool is_signed) {
  uint64_t ones = ir_lane_mask(ir_type(kind, 1)), most = ones >> is_signed;
  uint64_t fewest = is_signed ? ~most & ir_lane_mask(value->type) : 0;
  for (;; value = value->operands[0]) {
    bool is_minimum =
        value->op == IR_SMIN || (value->op == IR_UMIN && range_of(p->ranges, value->operands[0]).smin >= 0);
    if (!(is_minimum && ir_is_bits(value->operands[1], most)) &&
        !(value->op == IR_SMAX && ir_is_bits(value->operands[1], fewest)))
      return value;
  }
}

static Narrowing planned(IrKind kind, bool is_signed, IrOp op, IrValue *x, IrValue *y) {
  return (Narrowing){(uint8_t)kind, is_signed, NARROW_DIRECTLY, op, {x, y}};
}

static Narrowing as_saturation(const Planner *p, IrValue *clamp, IrKind kind) {
  for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
    const IrValue *sum = fits(p, clamp, kind, is_signed) ? unclamped(p, clamp, kind, is_signed) : clamp;
    if (sum == clamp || (sum->op != IR_ADD && sum->op != IR_SUB)) continue;
    IrOp op = sum->op == IR_ADD ? (is_signed ? IR_SADD_SAT : IR_UADD_SAT) : is_signed ? IR_SSUB_SAT : IR_USUB_SAT;
    if (are_narrow(p, sum->operands, kind, is_signed))
      return planned(kind, is_signed, op, sum->operands[0], sum->operands[1]);
  }
  return (Narrowing){0};
}

/* (x + y + 1) >> 1, with or without the 1. */
static Narrowing as_average(const Planner *p, const IrValue *shift, IrKind kind) {
  IrValue *sum = shift->operands[0];
  if (!ir_is_bits(shift->operands[1], 1) || sum->op != IR_ADD) return (Narrowing){0};
  bool rounds_up = ir_is_bits(sum->operands[1], 1) && sum->operands[0]->op == IR_ADD;
  IrValue *const *terms = rounds_up ? sum->operands[0]->operands : sum->operands;
  if (!are_narrow(p, terms, kind, false)) return (Narrowing){0};
  return (Narrowing){
      (uint8_t)kind, false, rounds_up ? NARROW_DIRECTLY : NARROW_ROUNDING_DOWN, IR_UAVERAGE, {terms[0], terms[1]}};
}

static Narrowing as_absolute(const Planner *p, IrValue *x, IrKind kind) {
  for (uint32_t is_signed = 0; x->op == IR_SUB && is_signed < 2; is_signed++)
    if (are_narrow(p, x->operands, kind, is_signed))
      return (Narrowing){
          (uint8_t)kind, false, NARROW_DISTANCE, is_signed ? IR_SMAX : IR_UMAX, {x->operands[0], x->operands[1]}};
  return fits(p, x, kind, true) && are_available(p, &x, 1, kind) ? planned(kind, false, IR_ABS, x, NULL)
                                                                 : (Narrowing){0};
}

static Narrowing as_shift(const Planner *p, const IrValue *shift, IrKind kind, bool keeps_result) {
  IrValue *x = shift->operands[0], *count = shift->operands[1];
  uint64_t most = range_of(p->ranges, count).umax;
  if (!is_common(p, count) || most >= bits_of(kind) || !are_available(p, &x, 1, kind)) return (Narrowing){0};
  if (shift->op == IR_SHL)
    return keeps_result ? planned(kind, !fits(p, shift, kind, false), IR_SHL, x, count) : (Narrowing){0};
  if (fits(p, x, kind, false)) return planned(kind, false, IR_USHR, x, count);
  if (shift->op == IR_SSHR && fits(p, x, kind, true)) return planned(kind, true, IR_SSHR, x, count);
  return p->demanded[shift->id] + most <= bits_of(kind) ? planned(kind, false, IR_USHR, x, count) : (Narrowing){0};
}

/* Extension keeps the order of numbers: with zeros in either sense, and with the sign in each sense by itself. */
static Narrowing as_ordering(const Planner *p, const IrValue *value, IrKind kind) {
  IrValue *const *x = value->operands;
  IrOp op = value->op;
  if (are_narrow(p, x, kind, true)) return planned(kind, true, op, x[0], x[1]);
  op = op == IR_SLT ? IR_ULT : op == IR_SLE ? IR_ULE : op == IR_SMIN ? IR_UMIN : op == IR_SMAX ? IR_UMAX : op;
  return are_narrow(p, x, kind, false) ? planned(kind, false, op, x[0], x[1]) : (Narrowing){0};
}

static const IrValue *loop_around(const IrValue *value) {
  do value = value->parent ? value->parent->owner : NULL;
  while (value && value->op != IR_LOOP);
  return value;
}

/* Four work-items' words are one v128. Where a loop has them at no cost, a narrow mask would only have to be widened.
 */
static bool is_best_wide(const Planner *p, const IrValue *comparison) {
  bool is_best = p->divergence->function->width == 4;
  for (uint32_t i = 0; is_best && i < 2; i++) {
    const IrValue *x = comparison->operands[i];
    is_best = ir_same_type(x->type, IR_TYPE_I32) && (is_common(p, x) || loop_around(x) != loop_around(comparison));
  }
  return is_best;
}

static Narrowing as_result(const Planner *p, const IrValue *result, IrKind kind) {
  IrValueList brought = {0};
  for (const IrValue *jump = p->breaks[result->target->id]; jump; jump = p->breaks[jump->id])
    SCRATCH_PUSH(p->divergence->function->module->c, brought, jump->operands[result->immediate]);
  return are_available(p, brought.items, brought.count, kind)
             ? planned(kind, !fits(p, result, kind, false), IR_RESULT, NULL, NULL)
             : (Narrowing){0};
}

static Narrowing plan_in(const Planner *p, IrValue *value, IrKind kind) {
  IrValue *const *x = value->operands;
  Narrowing none = {0}, plan = none;
  if (ir_ops[value->op].shape == IR_SHAPE_COMPARE) return is_best_wide(p, value) ? none : as_ordering(p, value, kind);
  if (absolute_of(value)) return as_absolute(p, absolute_of(value), kind);
  bool keeps_result = p->demanded[value->id] <= bits_of(kind) || fits_either_way(p, value, kind);
  bool is_signed = !fits(p, value, kind, false);
  switch (value->op) {
  case IR_RESULT: return keeps_result ? as_result(p, value, kind) : none;
  case IR_SELECT:
    return keeps_result && are_available(p, x + 1, 2, kind)
               ? (Narrowing){(uint8_t)kind, is_signed, NARROW_DIRECTLY, IR_SELECT, {x[0], x[1], x[2]}}
               : none;
  case IR_MUL: keeps_result &= kind > IR_I8; /* fall through */
  case IR_ADD:
  case IR_SUB:
  case IR_AND:
  case IR_OR:
  case IR_XOR:
  case IR_NOT:
    return keeps_result && are_available(p, x, value->operand_count, kind)
               ? planned(kind, is_signed, value->op, x[0], value->operand_count > 1 ? x[1] : NULL)
               : none;
  case IR_USHR:
  case IR_SSHR: plan = kind < IR_I32 ? as_average(p, value, kind) : none; /* fall through */
  case IR_SHL: return plan.kind ? plan : as_shift(p, value, kind, keeps_result);
  case IR_UMIN:
  case IR_UMAX:
  case IR_SMIN:
  case IR_SMAX:
    plan = kind < IR_I32 ? as_saturation(p, value, kind) : none;
    return plan.kind ? plan : as_ordering(p, value, kind);
  default: return none;
  }
}

/* Packing with saturation saves the masking, and a clamp. `kind` is the operand's here. */
static Narrowing plan_packing(const Planner *p, const IrValue *narrow) {
  IrKind to = narrow->type.kind;
  IrValue *x = narrow->operands[0];
  if (x->type.kind > IR_I32 || available_kind(p, x) <= to || !fits_either_way(p, x, to)) return (Narrowing){0};
  bool is_signed = !fits(p, x, to, false);
  IrValue *bare = unclamped(p, x, to, is_signed);
  IrKind from = available_kind(p, bare) == IR_I16 && to == IR_I8 && fits(p, bare, IR_I16, true) ? IR_I16 : x->type.kind;
  return planned(from, is_signed, is_signed ? IR_NARROW_SSAT : IR_NARROW_USAT, bare, NULL);
}

static void plan_value(Planner *p, IrValue *value) {
  IrType type = ir_ops[value->op].shape == IR_SHAPE_COMPARE ? value->operands[0]->type : value->type;
  if (!ir_is_integer(type) || !becomes_vector(p->divergence, value)) return;
  Narrowing *plan = &p->plans[value->id];
  if (value->op == IR_NARROW) *plan = plan_packing(p, value);
  if (is_extension(value) && is_round_trip(p, value))
    *plan = (Narrowing){type.kind, false, NARROW_IN_PLACE, value->op, {value->operands[0]->operands[0]}};
  for (IrKind kind = IR_I8; kind < type.kind && !plan->kind; kind++) *plan = plan_in(p, value, kind);
  if (!plan->kind && absolute_of(value)) *plan = planned(type.kind, false, IR_ABS, absolute_of(value), NULL);
}

static bool has_narrow_vectors(const Divergence *divergence) {
  IR_WALK(value, divergence->function) {
    bool resizes = value->op == IR_NARROW || (is_extension(value) && value->operands[0]->type.kind != IR_BOOL);
    if (resizes && becomes_vector(divergence, value)) return true;
  }
  return false;
}

Narrowing *plan_narrowing(const Divergence *divergence, Analyses *analyses) {
  if (!has_narrow_vectors(divergence)) return NULL;
  IrFunction *function = divergence->function;
  Compilation *c = function->module->c;
  Planner p = {divergence, require_ranges(analyses), SCRATCH_ARRAY(c, Narrowing, function->value_count),
               SCRATCH_ARRAY(c, uint8_t, function->value_count), SCRATCH_ARRAY(c, IrValue *, function->value_count)};
  find_demands(&p);
  IR_WALK(value, function) {
    const IrValue *ended = value->previous && ir_op_is(value->previous->op, IR_CONSTRUCT) ? value->previous : NULL;
    for (uint32_t i = 0; ended && i < ended->construct->results.count; i++)
      plan_value(&p, ended->construct->results.items[i]);
    if (ir_op_is_lanewise(value->op)) plan_value(&p, value);
  }
  return p.plans;
}
