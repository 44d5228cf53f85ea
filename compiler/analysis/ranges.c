/* One forward walk gives each value a step of the formula. Nothing is iterated: a carried value's range comes from
 * looking at what the loop hands it next, under the conditions that hold there. */
#include "compiler/analysis/ranges.h"

#include "compiler/analysis/addresses.h"
#include "compiler/analysis/loops.h"

enum {
  EXPRESSION_DEPTH = 4,
  /* Bounds on how far a question looks back for values that conditions say more of. */
  QUERY_DEPTH = 7,
  QUERY_VISITS = 160,
  MAX_FACTS_ON_A_VALUE = 24,
  MAX_JOINED_CONDITIONS = 5,
  MAX_UNDONE_OPERATIONS = 3,
  MAX_FOLLOWED_CONTINUES = 4
};

/* The comparison has come out as `truth` for the instructions with ids from `first` to `last`. Its operand number
 * `side` is the value that the fact is listed under, or is made from it by operations that can be undone. */
typedef struct Fact {
  const IrValue *comparison;
  uint32_t first, last, side, count;
  bool truth;
  struct Fact *next;
} Fact;

struct Ranges {
  IrFunction *function;
  const Loops *loops;
  uint32_t value_count;
  /* By id. Step 0 stands for none yet. A value is `conditional` if it or what it is computed from has facts. */
  uint32_t *steps_by_id;
  Fact **facts;
  bool *is_conditional;
  LIST(RangeStep) steps;
  LIST(Range) results;
  /* By width. */
  uint32_t any[65];
  uint32_t visits_left;
};

static uint32_t width_of(const IrValue *value) { return value->type.kind == IR_VOID ? 1 : ir_lane_bits(value->type); }
static bool is_tracked(const IrValue *value) {
  return value->type.kind == IR_BOOL || value->type.kind == IR_POINTER || ir_is_integer(value->type);
}

/* Whether range_operate applies. */
static bool is_arithmetic(const IrValue *value) {
  if (!ir_op_is_lanewise(value->op) || value->op == IR_SELECT || !is_tracked(value)) return false;
  return value->operands[0]->type.kind == IR_BOOL || ir_is_integer(value->operands[0]->type);
}

/* The first of the operands that the value, or each lane, is one of; or their count, if it is not like that. */
static uint32_t first_choice(const IrValue *value) {
  switch (value->op) {
  case IR_SELECT: return 1;
  case IR_VECTOR:
  case IR_EXTRACT:
  case IR_SPLAT:
  case IR_INTERLEAVE:
  case IR_DEINTERLEAVE:
  case IR_POINTER_CAST: return 0;
  default: return value->operand_count;
  }
}

static bool is_derived(const IrValue *value) {
  return is_arithmetic(value) || value->op == IR_OFFSET || first_choice(value) < value->operand_count;
}

static RangeStep step_without_operands(const IrValue *value) {
  RangeStep step = {.rule = RULE_ANY, .op = (uint8_t)value->op, .width = (uint8_t)width_of(value)};
  bool is_pointer = value->type.kind == IR_POINTER;
  if (is_pointer ? value->op == IR_ADDRESS || value->op == IR_ARGUMENT : ir_is_constant(value)) {
    step.rule = RULE_CONSTANT;
    step.bits = is_pointer ? 0 : value->bits;
  } else if (value->type.lanes == 1 && (ir_ops[value->op].shape == IR_SHAPE_QUERY || value->op == IR_ARGUMENT)) {
    step.rule = RULE_INPUT;
    step.bits = value->immediate;
  }
  return step;
}

static Range expression_range(const IrModule *module, const IrValue *value, uint32_t depth) {
  if (!is_tracked(value)) return range_any(width_of(value));
  if (!depth || !is_derived(value) || value->op == IR_OFFSET) {
    RangeStep step = step_without_operands(value);
    static const Range none;
    return evaluate_range_step(&step, &none,
                               &(LaunchFacts){.local_size = module->local_size, .id_limit = module->id_limit});
  }
  uint32_t first = is_arithmetic(value) ? 0 : first_choice(value);
  Range x = expression_range(module, value->operands[first], depth - 1);
  if (is_arithmetic(value))
    return range_operate(value->op, width_of(value), x,
                         value->operand_count > 1 ? expression_range(module, value->operands[1], depth - 1) : x);
  for (uint32_t i = first + 1; i < value->operand_count; i++)
    if (value->operands[i] != value->operands[i - 1])
      x = range_join(x, expression_range(module, value->operands[i], value->op == IR_VECTOR ? depth / 2 : depth - 1));
  return x;
}

Range range_of_expression(const IrModule *module, const IrValue *value) {
  return expression_range(module, value, EXPRESSION_DEPTH);
}

static uint32_t add_step(Ranges *r, RangeStep step) {
  if (step.rule == RULE_ANY && r->any[step.width]) return r->any[step.width];
  const IrModule *module = r->function->module;
  Range result =
      r->steps.count
          ? evaluate_range_step(&step, r->results.items,
                                &(LaunchFacts){.local_size = module->local_size, .id_limit = module->id_limit})
          : range_any(step.width);
  if (step.rule == RULE_ANY) r->any[step.width] = r->steps.count;
  SCRATCH_PUSH(module->c, r->steps, step);
  SCRATCH_PUSH(module->c, r->results, result);
  return r->steps.count - 1;
}

static uint32_t constant(Ranges *r, uint32_t width, uint64_t bits) {
  return add_step(r, (RangeStep){.rule = RULE_CONSTANT, .width = (uint8_t)width, .bits = bits});
}

static uint32_t operation(Ranges *r, IrOp op, uint32_t width, uint32_t x, uint32_t y) {
  return add_step(r, (RangeStep){RULE_OPERATION, (uint8_t)op, (uint8_t)width, {x, y}, 0});
}

/* The result is as wide as `x`. */
static uint32_t combine(Ranges *r, RangeRule rule, uint32_t x, uint32_t y) {
  return add_step(r, (RangeStep){(uint8_t)rule, 0, r->steps.items[x].width, {x, y}, 0});
}

static uint32_t join(Ranges *r, uint32_t x, uint32_t y) { return !x || x == y ? y : combine(r, RULE_JOIN, x, y); }

static uint32_t scaled(Ranges *r, uint32_t x, int64_t scale) {
  uint32_t width = r->steps.items[x].width;
  return scale == 1 ? x : operation(r, IR_MUL, width, x, constant(r, width, (uint64_t)scale));
}

static uint32_t step_at(Ranges *r, const IrValue *value, uint32_t place, uint32_t depth);

/* The terms of `2 * i - (i & m)`, as butterflies index, do not vary apart. It is 2 * (i & ~m) + (i & m). Gives 0 for
 * any other value. */
static uint32_t split_by_mask(Ranges *r, const IrValue *value, uint32_t place, uint32_t depth) {
  if (value->op != IR_SUB || !ir_same_type(value->type, IR_TYPE_I32) || value->operands[1]->op != IR_AND) return 0;
  const IrValue *masked = value->operands[1];
  Address whole = index_terms(value->operands[0], EXPRESSION_DEPTH);
  uint32_t side = whole.terms[0].value == masked->operands[1];
  if (whole.term_count != 1 || whole.terms[0].value != masked->operands[side]) return 0;
  uint32_t x = step_at(r, masked->operands[side], place, depth),
           mask = step_at(r, masked->operands[!side], place, depth);
  uint32_t high = scaled(r, operation(r, IR_AND, 32, x, operation(r, IR_NOT, 32, mask, mask)), whole.terms[0].scale);
  uint32_t low = scaled(r, operation(r, IR_AND, 32, x, mask), whole.terms[0].scale - 1);
  return operation(r, IR_ADD, 32, operation(r, IR_ADD, 32, high, low), constant(r, 32, whole.constant));
}

static uint32_t derive(Ranges *r, const IrValue *value, uint32_t place, uint32_t depth) {
  if (value->op == IR_OFFSET || is_arithmetic(value)) {
    uint32_t x = step_at(r, value->operands[0], place, depth);
    uint32_t y = value->operand_count > 1 ? step_at(r, value->operands[1], place, depth) : x;
    if (value->op == IR_OFFSET) return operation(r, IR_ADD, 32, x, scaled(r, y, value->immediate));
    uint32_t step = operation(r, value->op, width_of(value), x, y), split = split_by_mask(r, value, place, depth);
    return split ? combine(r, RULE_MEET, step, split) : step;
  }
  if (value->op == IR_EXTRACT && value->operands[0]->op == IR_VECTOR)
    return step_at(r, value->operands[0]->operands[value->immediate], place, depth);
  if (value->op == IR_EXTRACT && value->operands[0]->op == IR_ARGUMENT && value->type.lanes == 1) {
    uint32_t offset = value->operands[0]->immediate + value->immediate * ir_size(value->type);
    return add_step(r, (RangeStep){RULE_INPUT, IR_ARGUMENT, (uint8_t)width_of(value), {0}, offset});
  }
  uint32_t step = 0;
  for (uint32_t i = first_choice(value); i < value->operand_count; i++)
    step = join(r, step, step_at(r, value->operands[i], place, depth));
  return step;
}

static bool can_be_undone(const IrValue *value) {
  return value->op == IR_ZEXT || value->op == IR_SEXT || (value->op == IR_ADD && ir_is_constant(value->operands[1]));
}

/* Goes from `value`, whose range is `step`, up to the comparison's operand, and comes back with what that implies. */
static uint32_t apply_fact(Ranges *r, const Fact *fact, const IrValue *value, uint32_t step, uint32_t other) {
  const IrValue *user = fact->comparison->operands[fact->side];
  if (user == value)
    return add_step(r, (RangeStep){RULE_ASSUME,
                                   (uint8_t)fact->comparison->op,
                                   (uint8_t)width_of(value),
                                   {step, other},
                                   fact->side | (uint32_t)fact->truth << 1});
  while (can_be_undone(user) && user->operands[0] != value) user = user->operands[0];
  if (!can_be_undone(user)) return step;
  uint32_t added = user->op == IR_ADD ? step_at(r, user->operands[1], 0, 0) : step;
  uint32_t above = apply_fact(r, fact, user, operation(r, user->op, width_of(user), step, added), other);
  return combine(r, RULE_MEET, step,
                 operation(r, user->op == IR_ADD ? IR_SUB : IR_NARROW, width_of(value), above, added));
}

/* `place` is an instruction's id. Operands are looked at anew, down to `depth`, where that may tell more. */
static uint32_t step_at(Ranges *r, const IrValue *value, uint32_t place, uint32_t depth) {
  bool is_old = value->id < r->value_count;
  uint32_t step = is_old ? r->steps_by_id[value->id] : 0;
  if (step && !r->is_conditional[value->id]) return step;
  if (!r->visits_left) depth = 0;
  r->visits_left -= r->visits_left > 0;
  if (depth && is_tracked(value) && is_derived(value))
    step = derive(r, value, place, depth - 1);
  else if (!step)
    step = add_step(r, step_without_operands(value));
  for (const Fact *fact = is_old ? r->facts[value->id] : NULL; fact; fact = fact->next) {
    if (place < fact->first || place > fact->last) continue;
    /* Place 0 is under no condition, which ends the recursion. */
    const IrValue *other = fact->comparison->operands[!fact->side];
    step = apply_fact(r, fact, value, step, step_at(r, other, depth ? place : 0, depth / 2));
  }
  return step;
}

static uint32_t ask(Ranges *r, const IrValue *value, const IrValue *user, uint32_t depth) {
  r->visits_left = QUERY_VISITS;
  return step_at(r, value, user && user->id < r->value_count ? user->id : 0, depth);
}

static void add_facts(Ranges *r, const IrValue *condition, Fact fact, uint32_t depth) {
  if (depth && (condition->op == IR_NOT || condition->op == (fact.truth ? IR_AND : IR_OR))) {
    fact.truth ^= condition->op == IR_NOT;
    for (uint32_t i = 0; i < condition->operand_count; i++) add_facts(r, condition->operands[i], fact, depth - 1);
  }
  if (ir_ops[condition->op].shape != IR_SHAPE_COMPARE || !ir_is_integer(condition->operands[0]->type)) return;
  fact.comparison = condition;
  for (fact.side = 0; fact.side < 2; fact.side++) {
    const IrValue *value = condition->operands[fact.side];
    for (uint32_t i = 0; i <= MAX_UNDONE_OPERATIONS && !ir_is_constant(value); i++, value = value->operands[0]) {
      Fact **list = &r->facts[value->id];
      fact.next = *list;
      fact.count = *list ? (*list)->count + 1 : 1;
      if (fact.count <= MAX_FACTS_ON_A_VALUE) {
        *list = SCRATCH_ARRAY(r->function->module->c, Fact, 1);
        **list = fact;
      }
      r->is_conditional[value->id] = true;
      if (!can_be_undone(value)) break;
    }
  }
}

static void find_facts(Ranges *r) {
  /* By the id of an `if`: a bit for each arm from which control gets behind it. */
  uint8_t *ending_arms = SCRATCH_ARRAY(r->function->module->c, uint8_t, r->value_count);
  IR_WALK(value, r->function) {
    if (value->op == IR_BREAK && value->target->op == IR_IF)
      ending_arms[value->target->id] |= value->id < ir_body(value->target, 1)->first->id ? 1 : 2;
  }
  IR_WALK(value, r->function) {
    for (uint32_t arm = 0; value->op == IR_IF && arm < 2; arm++) {
      const IrBody *body = ir_body(value, arm);
      Fact fact = {.first = body->first->id, .last = body->last->id, .truth = !arm};
      if (body->first != body->last || body->last->operand_count)
        add_facts(r, value->operands[0], fact, MAX_JOINED_CONDITIONS);
      fact.first = value->next->id;
      fact.last = value->parent->last->id;
      if (ending_arms[value->id] == 1 << arm) add_facts(r, value->operands[0], fact, MAX_JOINED_CONDITIONS);
    }
  }
}

/* Of `value` at the loop's `continue`s, or where that is NULL, of what they hand to the recurrence. */
static uint32_t at_continues(Ranges *r, const Loop *loop, const Recurrence *recurrence, const IrValue *value) {
  uint32_t step = 0;
  for (uint32_t i = 0; i < loop->continues.count; i++) {
    const IrValue *jump = loop->continues.items[i];
    step = join(r, step, ask(r, value ? value : jump->operands[recurrence->value->immediate], jump, QUERY_DEPTH));
  }
  return step;
}

static uint32_t increment_of(Ranges *r, const Loop *loop, const Recurrence *induction) {
  return scaled(r, ask(r, induction->step, loop->construct, QUERY_DEPTH), induction->scale);
}

/* A counter that goes by ones cannot pass a limit that ends the loop. */
static uint32_t until_equal(Ranges *r, const Loop *loop, uint32_t first, uint32_t increment) {
  const LoopCounter *counter = &loop->counter;
  uint32_t last = ask(r, counter->limit, loop->construct, QUERY_DEPTH);
  if (counter->tests_next) last = operation(r, IR_SUB, width_of(counter->limit), last, increment);
  return combine(r, RULE_SPANNED, counter->rises ? first : last, counter->rises ? last : first);
}

static uint32_t bound_recurrence(Ranges *r, const Loop *loop, const Recurrence *recurrence) {
  const IrValue *value = recurrence->value;
  uint32_t first = ask(r, recurrence->first, loop->construct, QUERY_DEPTH);
  uint32_t known = join(r, at_continues(r, loop, recurrence, NULL), first);
  if (!recurrence->step) {
    /* As in `n >>= 1`. */
    uint32_t guess = r->steps_by_id[value->id] = combine(r, RULE_UP_TO, first, 0);
    return combine(r, RULE_MEET, known, combine(r, RULE_IF_WITHIN, guess, at_continues(r, loop, recurrence, NULL)));
  }
  uint32_t stepped = at_continues(r, loop, recurrence, value), increment = increment_of(r, loop, recurrence);
  known = add_step(r, (RangeStep){RULE_INDUCT, 0, (uint8_t)width_of(value), {first, known, stepped, increment}, 0});
  const LoopCounter *counter = &loop->counter;
  if (counter->induction == recurrence && counter->order == COUNTER_DIFFERS && counter->stride == 1 &&
      value->type.kind != IR_POINTER)
    known = combine(r, RULE_MEET, known, until_equal(r, loop, first, increment));
  return known;
}

/* Another induction variable takes as many steps as the counter. */
static uint32_t follow_counter(Ranges *r, const Loop *loop, const Recurrence *induction) {
  const Recurrence *counter = loop->counter.induction;
  uint32_t width = width_of(induction->value), increment = increment_of(r, loop, counter);
  uint32_t trips =
      add_step(r, (RangeStep){RULE_TRIPS, 0, (uint8_t)width, {r->steps_by_id[counter->value->id], increment}, 0});
  uint32_t moved = operation(r, IR_MUL, width, trips, increment_of(r, loop, induction));
  return operation(r, IR_ADD, width, ask(r, induction->first, loop->construct, QUERY_DEPTH), moved);
}

static void bound_carried_values(Ranges *r, const Loop *loop) {
  if (!loop->continues.count || loop->continues.count > MAX_FOLLOWED_CONTINUES) return;
  const Recurrence *counter = loop->counter.induction;
  if (counter) r->steps_by_id[counter->value->id] = bound_recurrence(r, loop, counter);
  for (uint32_t i = 0; i < loop->construct->operand_count; i++) {
    const Recurrence *recurrence = &loop->recurrences[i];
    if (recurrence == counter || !is_tracked(recurrence->value)) continue;
    uint32_t step = bound_recurrence(r, loop, recurrence);
    if (counter && recurrence->step) step = combine(r, RULE_MEET, step, follow_counter(r, loop, recurrence));
    r->steps_by_id[recurrence->value->id] = step;
  }
}

static void visit(Ranges *r, const IrValue *value) {
  if (value->op == IR_LOOP) bound_carried_values(r, loop_of(r->loops, value));
  for (uint32_t i = 0; value->op == IR_BREAK && i < value->operand_count; i++) {
    uint32_t *result = &r->steps_by_id[value->target->construct->results.items[i]->id];
    if (is_tracked(value->operands[i])) *result = join(r, *result, ask(r, value->operands[i], value, 0));
  }
  if (!is_tracked(value)) return;
  bool derives = is_derived(value);
  r->steps_by_id[value->id] = derives ? derive(r, value, value->id, 0) : add_step(r, step_without_operands(value));
  for (uint32_t i = 0; derives && i < value->operand_count; i++)
    r->is_conditional[value->id] |= r->is_conditional[value->operands[i]->id];
}

Ranges *require_ranges(Analyses *analyses) {
  if (analyses->ranges) return analyses->ranges;
  IrFunction *function = analyses->function;
  Compilation *c = function->module->c;
  Ranges *r = SCRATCH_ARRAY(c, Ranges, 1);
  r->function = function;
  r->loops = require_loops(analyses);
  r->value_count = function->value_count;
  r->steps_by_id = SCRATCH_ARRAY(c, uint32_t, r->value_count);
  r->facts = SCRATCH_ARRAY(c, Fact *, r->value_count);
  r->is_conditional = SCRATCH_ARRAY(c, bool, r->value_count);
  add_step(r, (RangeStep){.rule = RULE_ANY, .width = 1});
  for (uint32_t i = 0; i < function->leaves.count; i++) visit(r, function->leaves.items[i]);
  find_facts(r);
  IR_WALK(value, function) visit(r, value);
  return analyses->ranges = r;
}

uint32_t range_step_at(Ranges *ranges, const IrValue *value, const IrValue *user) {
  return ask(ranges, value, user, QUERY_DEPTH);
}

const RangeStep *range_steps(const Ranges *ranges, uint32_t *count) {
  *count = ranges->steps.count;
  return ranges->steps.items;
}

Range range_of_step(const Ranges *ranges, uint32_t step) { return ranges->results.items[step]; }

Range range_at(Ranges *ranges, const IrValue *value, const IrValue *user) {
  return range_of_step(ranges, range_step_at(ranges, value, user));
}

Range range_of(Ranges *ranges, const IrValue *value) {
  uint32_t step = value->id < ranges->value_count ? ranges->steps_by_id[value->id] : 0;
  return step ? ranges->results.items[step] : range_at(ranges, value, NULL);
}
