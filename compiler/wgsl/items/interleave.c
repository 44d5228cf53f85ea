/* Runs several work-items side by side, an instruction of each in turn. Their loads are then in flight together, and
 * they share counters, barriers and whatever is the same for all. Where they may part ways, they go one by one.
 *
 *   if (%i < %n) {                       if (%i0 < %n & %i1 < %n) {} else { leave }
 *     %s = load %scale            =>     %s = load %scale; %x0 = load %a[%i0]; %x1 = load %a[%i1]
 *     %x = load %a[%i]                   if (%x0 < %s) { ... }
 *     if (%x < %s) { ... } }             if (%x1 < %s) { ... } */
#include "compiler/opt/cost.h"
#include "compiler/wgsl/items/items.h"

/* What a value follows from. Bits and remainders of an id are as good as data: they change from item to item. */
enum { FROM_ID = 1, FROM_DATA = 2 };

/* Of an arm, and of what comes next where it leaves for. */
static uint32_t weight_of(const IrBody *arm) {
  IrBody after = {.first = arm->last->op == IR_BREAK ? arm->last->target->next : NULL};
  return extent_of(arm).size + extent_of(&after).size;
}

static void find_edge_tests(Interleaving *plan) {
  uint8_t *sources = SCRATCH_ARRAY(plan->item->module->c, uint8_t, plan->item->value_count);
  for (uint32_t i = 0; i < ITEM_IDS; i++) sources[plan->item->parameters.items[i]->id] = FROM_ID;
  IR_WALK(value, plan->item) {
    IrOp op = value->op;
    bool has_effect = op == IR_CALL ? !value->callee->is_pure : ir_op_is(op, IR_WRITES);
    if (has_effect || op == IR_LOOP || plan->test_count == MAX_EDGE_TESTS) return;
    uint8_t from = op == IR_GLOBAL_ID || op == IR_LOCAL_ID ? FROM_ID : 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
      from |= value->operands[i]->op == IR_RESULT ? FROM_DATA : sources[value->operands[i]->id];
    bool takes_bits = ir_ops[op].shape == IR_SHAPE_BITS && value->type.kind != IR_BOOL;
    sources[value->id] = from && (takes_bits || op == IR_LOAD || op == IR_UREM || op == IR_SREM) ? FROM_DATA : from;
    if (op != IR_IF || from != FROM_ID) continue;
    IrValue *condition = value->operands[0];
    bool is_heavier = weight_of(ir_body(value, 0)) > weight_of(ir_body(value, 1));
    plan->tests[plan->test_count++] =
        (EdgeTest){value, condition, condition->op == IR_NE || (is_heavier && condition->op != IR_EQ)};
  }
}

static bool is_shared(const Interleaving *plan, const IrValue *construct) {
  return !plan->divergence.flows[construct->id].first_split;
}

void plan_interleaving(Interleaving *plan, bool has_barrier) {
  static const Variation ids[ITEM_IDS] = {{.kind = VARIATION_VARYING}, {.kind = VARIATION_VARYING}};
  if (!has_barrier) find_edge_tests(plan);
  IrBuilder b = ir_builder_at_end(plan->item, &plan->item->body);
  const EdgeTest *end = plan->tests + plan->test_count;
  for (const EdgeTest *test = plan->tests; test < end; test++) test->branch->operands[0] = ir_bool(&b, true);
  plan->divergence = analyze_divergence(plan->item, SCOPE_GROUP, MOST_ITEMS_PER_INVOCATION, ids);
  for (const EdgeTest *test = plan->tests; test < end; test++) test->branch->operands[0] = test->condition;
  plan->is_possible = !plan->divergence.exit.loses;
  plan->shares_loops = true;
  IR_WALK(value, plan->item) {
    if (value->op != IR_BARRIER && value->op != IR_LOOP) continue;
    for (const IrValue *outer = value->op == IR_LOOP ? value : value->parent->owner; outer;
         outer = outer->parent->owner)
      *(value->op == IR_LOOP ? &plan->shares_loops : &plan->is_possible) &= is_shared(plan, outer);
  }
}

static uint32_t copies_of(const Interleaving *plan, const IrValue *value) {
  return value->op == IR_BARRIER || is_uniform(variation_of(&plan->divergence, value)) ? 1 : plan->count;
}

/* Item `k` and those after it take `copy` for the original. */
static void record(const Interleaving *plan, uint32_t k, const IrValue *original, IrValue *copy) {
  copy->name = original->name;
  for (; k < plan->count; k++) plan->cloners[k].values[original->id] = copy;
}

static IrValue *shared_condition(const Interleaving *plan, IrBuilder *b, const IrValue *branch) {
  const EdgeTest *test = plan->tests;
  while (test < plan->tests + plan->test_count && test->branch != branch) test++;
  if (test == plan->tests + plan->test_count) return ir_cloned(plan->cloners, b, branch->operands[0]);
  IrValue *all = ir_bool(b, test->mostly_holds);
  for (uint32_t k = 0; k < plan->count; k++)
    all = ir_binary(b, test->mostly_holds ? IR_AND : IR_OR, all, ir_cloned(&plan->cloners[k], b, test->condition));
  IrValue *check = ir_begin_if(b, all);
  if (test->mostly_holds) ir_begin_else(b, check);
  ir_break(b, plan->block, 0, NULL);
  ir_end(b, check);
  return ir_bool(b, test->mostly_holds);
}

static void write_body(const Interleaving *plan, IrBuilder *b, const IrBody *body);

static void write_shared(const Interleaving *plan, IrBuilder *b, const IrValue *construct) {
  const IrConstruct *from = construct->construct;
  IrValue *condition = construct->op == IR_IF ? shared_condition(plan, b, construct) : NULL;
  IrValue *copy = ir_emit(b, construct->op, IR_TYPE_VOID, condition != NULL, &condition);
  copy->construct->unroll = from->unroll;
  record(plan, 0, construct, copy);
  for (uint32_t i = 0; i < from->carried.count; i++) {
    for (uint32_t k = 0; k < copies_of(plan, from->carried.items[i]); k++) {
      IrValue *first = ir_cloned(&plan->cloners[k], b, construct->operands[i]);
      record(plan, k, from->carried.items[i], ir_add_carried(b->function, copy, first));
    }
  }
  for (uint32_t i = 0; i < ir_body_count(construct); i++)
    write_body(plan, &(IrBuilder){b->function, ir_body(copy, i), NULL, b->position}, &from->bodies[i]);
  for (uint32_t i = 0; i < from->results.count; i++) {
    const IrValue *result = from->results.items[i];
    for (uint32_t k = 0; k < copies_of(plan, result); k++)
      record(plan, k, result, ir_add_result(b->function, copy, result->type));
  }
}

static void write_jump(const Interleaving *plan, IrBuilder *b, const IrValue *jump) {
  IrValue *copy = ir_clone(plan->cloners, b, jump);
  copy->operand_count = 0;
  for (uint32_t i = 0; i < jump->operand_count; i++) {
    const IrConstruct *target = jump->target->construct;
    const IrValue *receiver = (jump->op == IR_BREAK ? target->results : target->carried).items[i];
    for (uint32_t k = 0; k < copies_of(plan, receiver); k++)
      ir_add_operand(b->function, copy, ir_cloned(&plan->cloners[k], b, jump->operands[i]));
  }
}

static bool joins_items(const Interleaving *plan, const IrValue *value) {
  return ir_op_is(value->op, IR_CONSTRUCT) ? is_shared(plan, value)
                                           : ir_op_is(value->op, IR_JUMP) || value->op == IR_BARRIER;
}

/* Each item in turn runs from `first` up to `end`. */
static void write_run(const Interleaving *plan, IrBuilder *b, const IrValue *first, const IrValue *end) {
  for (uint32_t k = 0; k < plan->count; k++)
    for (const IrValue *value = first; value != end; value = value->next)
      if (ir_op_is(value->op, IR_CONSTRUCT) || k < copies_of(plan, value))
        record(plan, k, value, ir_clone(&plan->cloners[k], b, value));
}

static void write_body(const Interleaving *plan, IrBuilder *b, const IrBody *body) {
  for (const IrValue *value = body->first, *end; value; value = end) {
    end = value->next;
    if (!joins_items(plan, value))
      while (plan->is_narrow && !joins_items(plan, end)) end = end->next;
    if (ir_op_is(value->op, IR_JUMP))
      write_jump(plan, b, value);
    else if (ir_op_is(value->op, IR_CONSTRUCT) && is_shared(plan, value))
      write_shared(plan, b, value);
    else
      write_run(plan, b, value, end);
  }
}

void interleave(Interleaving *plan, IrBuilder *b, IrValue *ids[][ITEM_IDS]) {
  for (uint32_t k = 0; k < plan->count; k++) {
    ir_begin_cloning(&plan->cloners[k], b->function, plan->item);
    for (uint32_t i = 0; i < ITEM_IDS; i++) plan->cloners[k].values[plan->item->parameters.items[i]->id] = ids[k][i];
  }
  plan->block = ir_begin_block(b);
  write_body(plan, b, &plan->item->body);
  ir_end(b, plan->block);
}
