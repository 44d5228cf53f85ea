/* Finds divergence by walking the function until nothing changes. What a construct carries or gives only ever becomes
 * less regular, so the walk ends. */
#include "compiler/analysis/divergence.h"

typedef struct Analysis {
  Divergence divergence;
  /* By the id of a result or a carried value: whether lanes that arrive at different times may bring different ones. */
  bool *is_mixed;
  bool changed;
} Analysis;

static const Variation VARYING = {.kind = VARIATION_VARYING};

Variation join_variations(Variation a, Variation b) {
  if (!a.kind || !b.kind) return a.kind ? a : b;
  if (is_varying(a) || is_varying(b)) return VARYING;
  bool is_same_line = a.stride == b.stride && a.factor == b.factor;
  if (is_same_line && a.kind == VARIATION_LINEAR && b.kind == VARIATION_LINEAR)
    return (Variation){VARIATION_LINEAR, GUARD_NOTHING, a.zeros < b.zeros ? a.zeros : b.zeros, a.stride, a.factor};
  if (a.factor || b.factor || (!is_same_line && a.stride && b.stride)) return VARYING;
  return (Variation){VARIATION_GUARDED, GUARD_LANES, 0, a.stride ? a.stride : b.stride, NULL};
}

static void raise_flag(Analysis *a, bool *flag) {
  a->changed |= !*flag;
  *flag = true;
}

static void split_at(Analysis *a, Flow *flow, bool *flag, const IrValue *value) {
  raise_flag(a, flag);
  if (!flow->first_split || value->id < flow->first_split) flow->first_split = value->id;
}

/* With `is_blended`, lanes get their values at different times or from different places. */
static void hand_over(Analysis *a, const IrValue *to, const IrValue *operand, bool is_blended) {
  Variation old = variation_of(&a->divergence, to);
  Variation variation = variation_of(&a->divergence, operand);
  if (variation.factor && variation.factor->id > to->target->id) variation = VARYING;
  if (is_blended && !is_varying(variation))
    variation.kind = variation.stride || old.stride ? VARIATION_GUARDED : VARIATION_VARYING;
  variation = join_variations(old.kind ? old : variation, variation);
  if (variation.kind == VARIATION_GUARDED && !is_word(to->type)) variation = VARYING;
  a->changed |= variation.kind != old.kind || variation.stride != old.stride || variation.zeros != old.zeros;
  a->divergence.values[to->id] = variation;
}

static void analyze_jump(Analysis *a, const IrValue *jump) {
  const IrValue *target = jump->op == IR_RETURN ? NULL : jump->target;
  bool is_split = false;
  bool by_data = false;
  bool repeats = false;
  for (const IrValue *passed = jump->parent->owner; passed != target; passed = passed->parent->owner) {
    Flow *flow = &a->divergence.flows[passed->id];
    is_split |= flow->waits || flow->waits_to_continue;
    repeats |= passed->op == IR_LOOP;
    by_data |=
        passed->op == IR_IF ? is_varying(variation_of(&a->divergence, passed->operands[0])) : repeats && is_split;
    if (is_split) split_at(a, flow, &flow->loses, jump);
    if (is_split && by_data) raise_flag(a, &flow->loses_by_data);
  }
  if (!target) {
    if (is_split) split_at(a, &a->divergence.exit, &a->divergence.exit.loses, jump);
    return;
  }
  Flow *flow = &a->divergence.flows[target->id];
  bool breaks = jump->op == IR_BREAK;
  bool *waits = breaks ? &flow->waits : &flow->waits_to_continue;
  if (is_split || (breaks && flow->waits_to_continue)) split_at(a, flow, waits, jump);
  repeats |= breaks && target->op == IR_LOOP;
  const IrValueList *list = breaks ? &target->construct->results : &target->construct->carried;
  for (uint32_t i = 0; i < list->count; i++) {
    uint32_t id = list->items[i]->id;
    IrValue *operand = jump->operands[i];
    if (!a->divergence.sources[id]) a->divergence.sources[id] = operand;
    a->divergence.has_other_sources[id] |= a->divergence.sources[id] != operand;
    if (a->divergence.has_other_sources[id] || (repeats && operand->id > target->id)) raise_flag(a, &a->is_mixed[id]);
    hand_over(a, list->items[i], operand, *waits && a->is_mixed[id]);
  }
}

static void analyze_value(Analysis *a, const IrValue *value) {
  if (ir_op_is(value->op, IR_JUMP)) {
    analyze_jump(a, value);
  } else if (value->op == IR_LOOP) {
    for (uint32_t i = 0; i < value->operand_count; i++)
      hand_over(a, value->construct->carried.items[i], value->operands[i], false);
  } else if (value->op == IR_IF) {
    Flow *flow = &a->divergence.flows[value->id];
    if (!is_uniform(variation_of(&a->divergence, value->operands[0]))) split_at(a, flow, &flow->waits, value);
  } else {
    a->divergence.values[value->id] = derive_variation(&a->divergence, value);
  }
}

Divergence analyze_divergence(IrFunction *function, DivergenceScope scope, uint32_t width,
                              const Variation *parameters) {
  Compilation *c = function->module->c;
  ir_renumber(function);
  uint32_t count = function->value_count;
  Analysis a = {.divergence = {function,
                               scope,
                               width,
                               SCRATCH_ARRAY(c, Variation, count),
                               SCRATCH_ARRAY(c, Flow, count),
                               SCRATCH_ARRAY(c, IrValue *, count),
                               SCRATCH_ARRAY(c, bool, count),
                               {0}},
                .is_mixed = SCRATCH_ARRAY(c, bool, count),
                .changed = true};
  for (uint32_t i = 0; i < function->parameters.count; i++)
    a.divergence.values[i] = parameters ? parameters[i] : (Variation){.kind = VARIATION_LINEAR};
  for (uint32_t i = 0; i < function->leaves.count; i++) analyze_value(&a, function->leaves.items[i]);
  while (a.changed) {
    a.changed = false;
    IR_WALK(value, function) analyze_value(&a, value);
  }
  return a.divergence;
}

static bool splits_before(const Flow *flow, const IrValue *construct, const IrValue *barrier) {
  return flow->first_split && (flow->first_split < barrier->id || (construct && construct->op == IR_LOOP));
}

bool may_be_missed(const Divergence *in_group, const IrValue *value, const IrValue **loop) {
  bool splits = false;
  for (const IrValue *outer = value->parent->owner; outer; outer = outer->parent->owner) {
    splits |= splits_before(&in_group->flows[outer->id], outer, value);
    if (splits && outer->op == IR_LOOP) *loop = outer;
  }
  return splits || splits_before(&in_group->exit, NULL, value);
}
