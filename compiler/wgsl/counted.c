/* Finds the loops that can be written as a `for` that steps by one towards a constant. To any other loop Tint adds a
 * 64-bit counter of its own, after which drivers do not unroll it: tight loops then run at half their speed. */
#include "compiler/wgsl/emit.h"

enum { MAX_EXPRESSION_DEPTH = 4 };

static bool is_invariant(const IrValue *value, const IrValue *loop) { return !ir_is_inside(value, loop); }

static bool is_carried_by(const IrValue *value, const IrValue *loop) {
  return value->op == IR_CARRIED && value->target == loop;
}

typedef struct Jumps {
  uint32_t exits;
  /* What every `continue` hands to the counter; NULL if they differ. */
  IrValue *next;
  bool continues;
} Jumps;

static bool is_same_step(const IrValue *a, const IrValue *b) {
  return a == b ||
         (a->op == IR_ADD && b->op == IR_ADD && a->operands[0] == b->operands[0] && a->operands[1] == b->operands[1]);
}

static void survey(const IrValue *construct, const IrValue *counter, Jumps *jumps) {
  const IrValue *loop = counter->target;
  for (uint32_t i = 0; i < ir_body_count(construct); i++) {
    IR_EACH(value, ir_body(construct, i)) survey(value, counter, jumps);
    const IrValue *jump = ir_body(construct, i)->last;
    if (jump->op == IR_CONTINUE && jump->target == loop) {
      IrValue *next = jump->operands[counter->immediate];
      jumps->next = !jumps->continues || (jumps->next && is_same_step(jumps->next, next)) ? next : NULL;
      jumps->continues = true;
    } else {
      /* Ids are in program order. */
      jumps->exits += !jump->target || jump->target->id <= loop->id;
    }
  }
}

/* Whether nothing that changes in the loop goes into the value, but for one carried value, which `counter` gets. */
static bool follows_one(IrValue *const *values, uint32_t count, const IrValue *loop, IrValue **counter,
                        uint32_t depth) {
  for (uint32_t i = 0; i < count; i++) {
    IrValue *value = values[i];
    if (is_carried_by(value, loop) && !*counter) *counter = value;
    if (value == *counter || is_invariant(value, loop)) continue;
    if (!depth || !ir_op_is_lanewise(value->op)) return false;
    if (!follows_one(value->operands, value->operand_count, loop, counter, depth - 1)) return false;
  }
  return true;
}

/* The `for` leaves by itself, so each result has to be in its variable already: it is known before the loop, or it
 * can share the variable of a carried value. */
static bool has_results_in_place(const IrValue *exit) {
  for (uint32_t i = 0; i < exit->operand_count; i++) {
    const IrValue *value = exit->operands[i];
    if (is_invariant(value, exit->target)) continue;
    if (!is_carried_by(value, exit->target)) return false;
    for (uint32_t k = 0; k < i; k++)
      if (exit->operands[k] == value) return false;
  }
  return true;
}

static bool leaves_on(const IrValue *loop, IrValue *test, bool truth, Counting *counting) {
  IrValue *exit = ir_body(test, !truth)->first;
  *counting = (Counting){.test = test, .exit = exit};
  return exit->op == IR_BREAK && exit->target == loop && has_results_in_place(exit);
}

static bool is_extreme(const IrValue *limit, bool is_signed, bool rises) {
  uint32_t lowest = is_signed ? 1U << 31 : 0;
  return !ir_is_constant(limit) || limit->bits == lowest - rises;
}

/* The loop goes on while `comparison`, one of the four orders, is not `leaves_if`. */
static bool has_trips(const IrValue *loop, const IrValue *comparison, bool leaves_if, Counting *c) {
  if (comparison->op < IR_ULT || comparison->op > IR_SLE) return false;
  IrValue *low = comparison->operands[leaves_if], *high = comparison->operands[!leaves_if];
  c->rises = is_carried_by(low, loop);
  c->counter = c->rises ? low : high;
  c->limit = c->rises ? high : low;
  c->is_signed = comparison->op == IR_SLT || comparison->op == IR_SLE;
  c->is_inclusive = (comparison->op == IR_ULE || comparison->op == IR_SLE) != leaves_if;
  if (!is_carried_by(c->counter, loop) || !is_invariant(c->limit, loop)) return false;
  Jumps jumps = {0};
  survey(loop, c->counter, &jumps);
  const IrValue *next = jumps.next;
  if (!next || next->op != IR_ADD || next->operands[0] != c->counter || !ir_is_constant(next->operands[1]))
    return false;
  uint32_t step = c->rises ? (uint32_t)next->operands[1]->bits : -(uint32_t)next->operands[1]->bits;
  if (!step || step & (step - 1)) return false;
  c->step = step;
  /* Such a counter that wraps around misses the limit for ever. C lets us assume that a loop ends, though it might
   * do so by another exit. */
  bool may_wrap = step > 1 || (c->is_inclusive && is_extreme(c->limit, c->is_signed, c->rises));
  return !may_wrap || (jumps.exits == 1 && !c->rest);
}

static bool counts(const IrValue *loop, IrValue *test, bool leaves_if, Counting *counting) {
  if (!leaves_on(loop, test, leaves_if, counting)) return false;
  IrValue *condition = test->operands[0];
  if (condition->op != (leaves_if ? IR_OR : IR_AND)) return has_trips(loop, condition, leaves_if, counting);
  for (uint32_t i = 0; i < 2; i++) {
    counting->rest = condition->operands[!i];
    if (has_trips(loop, condition->operands[i], leaves_if, counting)) return true;
  }
  return false;
}

/* Where one word decides both its own next value and the only exit, the loop ends within 2^32 turns, or never. */
static bool is_capped(const IrValue *loop, IrValue *test, bool leaves_if, Counting *counting) {
  IrValue *counter = NULL;
  if (!leaves_on(loop, test, leaves_if, counting)) return false;
  if (!follows_one(test->operands, 1, loop, &counter, MAX_EXPRESSION_DEPTH) || !counter) return false;
  Jumps jumps = {0};
  survey(loop, counter, &jumps);
  return jumps.exits == 1 && jumps.next && counter->type.lanes == 1 &&
         follows_one(&jumps.next, 1, loop, &counter, MAX_EXPRESSION_DEPTH);
}

bool find_counting(const IrValue *loop, Counting *counting) {
  IrValue *test = ir_body(loop, 0)->first;
  while (ir_op_is(test->op, IR_PURE)) test = test->next;
  if (test->op != IR_IF) return false;
  return counts(loop, test, false, counting) || counts(loop, test, true, counting) ||
         is_capped(loop, test, false, counting) || is_capped(loop, test, true, counting);
}
