#include "compiler/wgsl/loops/counted.h"

enum { MAX_EXPRESSION_DEPTH = 4 };

static bool is_carried_by(const IrValue *value, const Loop *loop) {
  return value->op == IR_CARRIED && value->target == loop->construct;
}

/* Whether nothing that changes in the loop goes into the value, but for one carried value, which `counter` gets. */
static bool follows_one(IrValue *value, const Loop *loop, IrValue **counter, uint32_t depth) {
  if (is_carried_by(value, loop) && !*counter) *counter = value;
  if (value == *counter || is_loop_invariant(loop, value)) return true;
  if (!depth || !ir_op_is_lanewise(value->op)) return false;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!follows_one(value->operands[i], loop, counter, depth - 1)) return false;
  return true;
}

/* The `for` leaves by itself, so each result has to be in its variable already: it is known before the loop, or it
 * can share the variable of a carried value. */
static bool has_results_in_place(const Loop *loop, const IrValue *exit) {
  for (uint32_t i = 0; i < exit->operand_count; i++) {
    const IrValue *value = exit->operands[i];
    if (is_loop_invariant(loop, value)) continue;
    if (!is_carried_by(value, loop)) return false;
    for (uint32_t k = 0; k < i; k++)
      if (exit->operands[k] == value) return false;
  }
  return true;
}

static bool has_trips(const Loop *loop, const LoopCounter *counter) {
  if (!counter->stride || counter->tests_next || counter->order == COUNTER_DIFFERS) return false;
  /* A stride that divides 2^32 and steps over the limit does so for ever. C lets us assume that a loop ends, though
   * it might do so by another exit. */
  bool is_power_of_two = !(counter->stride & (counter->stride - 1));
  return !counter->may_wrap || (is_power_of_two && loop->exits.count == 1 && !counter->rest);
}

/* Where one word decides both its own next value and the only exit, the loop ends within 2^32 turns, or never. */
static bool is_capped(const Loop *loop, const LoopTest *test) {
  IrValue *counter = NULL;
  if (!follows_one(test->branch->operands[0], loop, &counter, MAX_EXPRESSION_DEPTH) || !counter) return false;
  IrValue *next = loop_recurrence(loop, counter)->next;
  return loop->exits.count == 1 && next && counter->type.lanes == 1 &&
         follows_one(next, loop, &counter, MAX_EXPRESSION_DEPTH);
}

Counting find_counting(const Loop *loop) {
  const LoopTest *test = loop->tests.items;
  if (!loop->tests.count || !test->is_first || !test->exit || test->exit->op != IR_BREAK ||
      test->exit->target != loop->construct || !has_results_in_place(loop, test->exit))
    return (Counting){0};
  if (loop->counter.test == test && has_trips(loop, &loop->counter)) return (Counting){test, &loop->counter};
  return (Counting){is_capped(loop, test) ? test : NULL, NULL};
}
