/* Takes the guards out of the loop over a row's steps. A comparison of the id keeps its answer for a run of steps,
 * whose length is worked out where the run starts. Runs in which every guard holds get a copy of the loop without rare
 * arms.
 *
 *   loop (%i = 0) {                            loop (%start = 0) {
 *     if (%i + 15 < %n) likely { A }             %end = min (%extent, where "%i + 15 < %n" changes)
 *     else { B }                         =>      %next = if (%start + 15 < %n) likely { loop (%i = %start to %end) { A
 * } } if (not (%i + 16 < %extent)) break                 else { the old loop, from %start to %end } continue (%i + 16)
 * if (not (%next < %extent)) break }                                            continue (%next)
 *                                              } */
#include "compiler/analysis/loops.h"
#include "compiler/ir/clone.h"
#include "compiler/wasm/unit.h"

/* A guard is worth a copy of this many instructions, of which those in inner loops count several times. */
enum { SIZE_FOR_EACH_GUARD = 48, MAX_SIZE = 600, INNER_WEIGHT = 8, MIN_STEPS = 8, MAX_DEPTH = 32 };
enum { LONGEST_RUN = 1 << 30 };

/* Within a run the value is its first plus `slope` times what the counter has gained, wrapping. */
typedef struct Trend {
  /* The longest chain of instructions that it takes, or 0 if it has no such form. */
  uint32_t depth;
  int32_t slope;
} Trend;

typedef struct Splitter {
  const Loop *loop;
  /* By id. */
  Trend *trends;
  /* The branches outside rare arms. */
  IrValueList branches;
  uint32_t size, weighted_size, guards;
  /* Where a run starts, and the values there. */
  IrBuilder start;
  IrCloner firsts;
  /* How far the counter may go within the run, and whether all guards hold. */
  IrValue *room, *holds;
  /* The `if` that works these out where enough steps are left, and the jumps that end its arms. */
  IrValue *measuring, *measured, *unmeasured;
} Splitter;

static Trend trend_of(const Splitter *s, const IrValue *value) {
  return is_loop_invariant(s->loop, value) ? (Trend){1, 0} : s->trends[value->id];
}

static bool is_steady(const Splitter *s, const IrValue *value) {
  return trend_of(s, value).depth && !trend_of(s, value).slope;
}

static Trend derive_trend(const Splitter *s, const IrValue *value) {
  if (!ir_op_is(value->op, IR_PURE) || ir_op_is(value->op, IR_SLOW) || value->type.lanes != 1) return (Trend){0};
  uint32_t depth = 1, slopes[2] = {0};
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Trend its = trend_of(s, value->operands[i]);
    if (!its.depth || its.depth == MAX_DEPTH || (its.slope && i > 1)) return (Trend){0};
    if (its.slope) slopes[i] = (uint32_t)its.slope;
    if (its.depth >= depth) depth = its.depth + 1;
  }
  uint32_t x = slopes[0], y = slopes[1];
  if (!x && !y) return (Trend){depth, 0};
  if (ir_ops[value->op].shape == IR_SHAPE_COMPARE) return (Trend){!x || !y || x == y ? depth : 0, 0};
  const IrValue *last = value->operands[value->operand_count - 1];
  switch (value->op) {
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER:
  case IR_ADD: x += y; break;
  case IR_SUB: x -= y; break;
  case IR_OFFSET: x += y * value->immediate; break;
  case IR_MUL:
  case IR_SHL:
    if (!ir_is_constant(last)) return (Trend){0};
    x *= value->op == IR_MUL ? (uint32_t)last->bits : 1U << last->bits % 32;
    break;
  default: return (Trend){0};
  }
  return (Trend){depth, (int32_t)x};
}

static bool is_likely(const IrValue *branch) { return branch->flags & IR_LIKELY; }

static void survey(Splitter *s, const IrBody *body, uint32_t weight) {
  IR_EACH(value, body) {
    s->trends[value->id] = derive_trend(s, value);
    s->size++;
    s->weighted_size += weight;
    if (value->op == IR_IF) SCRATCH_PUSH(s->start.function->module->c, s->branches, value);
    bool is_guard = value->op == IR_IF && is_likely(value);
    if (is_guard && is_steady(s, value->operands[0]) && !ir_is_constant(value->operands[0])) s->guards += weight;
    for (uint32_t i = 0; i + is_guard < ir_body_count(value); i++)
      survey(s, ir_body(value, i), value->op == IR_LOOP ? INNER_WEIGHT : weight);
  }
}

/* Ends the run before `x`, which moves by `slope`, passes between `edge` - 1 and `edge`. */
static void stop_before(Splitter *s, IrValue *x, int32_t slope, IrValue *edge) {
  IrBuilder *b = &s->start;
  IrValue *room = ir_binary(b, IR_SUB, x, edge);
  if (slope > 0) room = ir_unary(b, IR_NOT, room);
  room = ir_binary_bits(b, IR_UDIV, room, slope > 0 ? (uint32_t)slope : 0U - (uint32_t)slope);
  s->room = ir_binary(b, IR_UMIN, s->room, room);
}

static void keep_answer(Splitter *s, const IrValue *comparison, const IrValue *first) {
  IrBuilder *b = &s->start;
  IrOp op = comparison->op;
  bool is_ordered = op != IR_EQ && op != IR_NE;
  for (uint32_t i = 0; i < 2; i++) {
    int32_t slope = trend_of(s, comparison->operands[i]).slope;
    if (!slope) continue;
    IrValue *x = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, first->operands[i]);
    IrValue *other = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, first->operands[!i]);
    if (is_ordered) stop_before(s, x, slope, ir_i32(b, op == IR_SLT || op == IR_SLE ? 1U << 31 : 0));
    if (!is_steady(s, comparison->operands[!i])) continue;
    bool turns_at_other = (op == IR_ULT || op == IR_SLT) != i;
    if (!is_ordered || turns_at_other) stop_before(s, x, slope, other);
    if (!is_ordered || !turns_at_other) stop_before(s, x, slope, ir_binary_bits(b, IR_ADD, other, 1));
  }
}

static IrValue *at_start(Splitter *s, IrValue *value) {
  if (is_loop_invariant(s->loop, value)) return value;
  if (s->firsts.values[value->id]) return s->firsts.values[value->id];
  for (uint32_t i = 0; i < value->operand_count; i++) at_start(s, value->operands[i]);
  IrValue *first = ir_clone(&s->firsts, &s->start, value);
  if (ir_ops[value->op].shape == IR_SHAPE_COMPARE) keep_answer(s, value, first);
  return first;
}

static IrValue *hand_out(const Splitter *s, IrValue *measured, IrValue *otherwise) {
  ir_add_operand(s->start.function, s->measured, measured);
  ir_add_operand(s->start.function, s->unmeasured, otherwise);
  return ir_add_result(s->start.function, s->measuring, measured->type);
}

static bool is_dropped(const Splitter *s, const IrValue *branch) {
  return is_likely(branch) && is_steady(s, branch->operands[0]);
}

static IrValue *copy_interior(Splitter *s, IrBuilder *b, const IrCloner *cloner) {
  IrValue **rare = SCRATCH_ARRAY(b->function->module->c, IrValue *, s->branches.count);
  for (uint32_t i = 0; i < s->branches.count; i++) {
    IrBody *arm = ir_body(s->branches.items[i], 1);
    rare[i] = arm->first;
    if (is_dropped(s, s->branches.items[i])) arm->first = NULL;
  }
  IrValue *copy = ir_clone(cloner, b, s->loop->construct);
  for (uint32_t i = 0; i < s->branches.count; i++) {
    IrValue *branch = s->branches.items[i], *its_copy = cloner->values[branch->id];
    ir_body(branch, 1)->first = rare[i];
    if (branch == s->loop->counter.test->branch || !is_steady(s, branch->operands[0])) continue;
    IrValue *answer = at_start(s, branch->operands[0]);
    its_copy->operands[0] = is_likely(branch) ? ir_bool(b, true) : hand_out(s, answer, ir_bool(b, false));
    if (!is_likely(branch)) continue;
    s->holds = ir_binary(&s->start, IR_AND, s->holds, answer);
    IrBuilder arm = ir_builder_at_end(b->function, ir_body(its_copy, 1));
    ir_emit(&arm, IR_TRAP, IR_TYPE_VOID, 0, NULL);
  }
  return copy;
}

static void split(Splitter *s) {
  const LoopCounter *counter = &s->loop->counter;
  IrFunction *function = s->start.function;
  IrValue *old = s->loop->construct, *extent = counter->limit;
  s->firsts.values = SCRATCH_ARRAY(function->module->c, IrValue *, function->value_count);
  IrBuilder b = ir_builder_before(function, old);
  IrValue *runs = ir_begin_loop(&b);
  old->operands[0] = s->firsts.values[counter->induction->value->id] = ir_add_carried(function, runs, old->operands[0]);
  ir_add_operand(function, counter->test->exit, counter->induction->next);
  IrValue *left = ir_binary(&b, IR_SUB, extent, old->operands[0]);
  s->measuring = ir_begin_if(&b, ir_binary(&b, IR_ULE, ir_i32(&b, MIN_STEPS * function->width), left));
  ir_end(&b, s->measuring);
  s->measured = ir_body(s->measuring, 0)->last;
  s->unmeasured = ir_body(s->measuring, 1)->last;
  s->start = ir_builder_before(function, s->measured);
  IrValue *choice = ir_begin_if(&b, s->holds);

  IrCloner cloner = {.values = SCRATCH_ARRAY(function->module->c, IrValue *, function->value_count)};
  IrValue *next = ir_add_result(function, copy_interior(s, &b, &cloner), IR_TYPE_I32);
  ir_break(&b, choice, 1, &next);
  ir_begin_else(&b, choice);
  ir_remove(old);
  ir_insert(b.body, NULL, old);
  next = ir_add_result(function, old, IR_TYPE_I32);
  ir_break(&b, choice, 1, &next);
  ir_end(&b, choice);
  choice->operands[0] = hand_out(s, s->holds, ir_bool(&b, false));
  choice->flags |= IR_LIKELY;

  /* If the sum wraps, the run only ends sooner. */
  IrValue *end = ir_binary(&s->start, IR_ADD, old->operands[0], ir_binary_bits(&s->start, IR_ADD, s->room, 1));
  end = hand_out(s, ir_binary(&s->start, IR_UMIN, end, extent), extent);
  counter->comparison->operands[1] = cloner.values[counter->comparison->id]->operands[1] = end;
  next = ir_add_result(function, choice, IR_TYPE_I32);
  IrValue *more = ir_begin_if(&b, ir_binary(&b, IR_ULT, next, extent));
  ir_begin_else(&b, more);
  ir_break(&b, runs, 0, NULL);
  ir_end(&b, more);
  ir_continue(&b, runs, 1, &next);
  ir_end(&b, runs);
}

/* The form that groups/steps.c gives it, in which nothing else looks at the counter's comparison. */
static bool is_over_steps(const IrFunction *function, const Loop *loop, const uint32_t *uses) {
  const LoopCounter *counter = &loop->counter;
  const IrValue *construct = loop->construct;
  if (!(construct->flags & IR_BOUNDED) || construct->operand_count != 1 || construct->construct->results.count ||
      !counter->induction || !ir_is_bits(construct->operands[0], 0) || counter->stride != function->width)
    return false;
  for (uint32_t i = 0; i < loop->exits.count; i++)
    if (loop->exits.items[i] != counter->test->exit && loop->exits.items[i]->op != IR_TRAP) return false;
  if (ir_is_constant(counter->limit) && counter->limit->bits < (uint64_t)MIN_STEPS * function->width) return false;
  return loop->latch && counter->test->is_last && counter->test->only_tests && !counter->test->leaves_if &&
         counter->test->exit->target == construct && counter->test->branch->operands[0] == counter->comparison &&
         counter->comparison->op == IR_ULT && counter->comparison->operands[0] == counter->induction->next &&
         is_word(counter->limit->type) && uses[counter->comparison->id] == 1;
}

bool split_off_interior(IrFunction *function) {
  Analyses analyses = analyses_of(function);
  const Loops *loops = require_loops(&analyses);
  const uint32_t *uses = ir_count_uses(function);
  for (uint32_t i = 0; i < loops->all.count; i++) {
    Splitter s = {.loop = loops->all.items[i], .start.function = function};
    if (!is_over_steps(function, s.loop, uses)) continue;
    s.trends = SCRATCH_ARRAY(function->module->c, Trend, function->value_count);
    s.trends[s.loop->counter.induction->value->id] = (Trend){1, 1};
    survey(&s, ir_body(s.loop->construct, 0), 1);
    if (s.size > MAX_SIZE || s.weighted_size > SIZE_FOR_EACH_GUARD * s.guards) return false;
    s.room = ir_i32(&s.start, LONGEST_RUN);
    s.holds = ir_bool(&s.start, true);
    split(&s);
    return true;
  }
  return false;
}
