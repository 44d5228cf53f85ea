/* Counts a loop's iterations by running its exit test on constants. */
#include "compiler/ir/builder.h"
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/unit.h"

enum { MAX_EXPRESSION_DEPTH = 3 };

typedef struct Counter {
  const IrValue *loop, *carried;
  uint64_t bits;
} Counter;

/* Takes the first carried value that it meets, if that starts as a constant, for the counter. */
static bool evaluate(Counter *counter, const IrValue *value, uint32_t depth, uint64_t *bits) {
  if (value->type.lanes != 1) return false;
  if (!counter->carried && value->op == IR_CARRIED && value->target == counter->loop) {
    const IrValue *first = counter->loop->operands[value->immediate];
    if (ir_is_constant(first)) *counter = (Counter){counter->loop, value, first->bits};
  }
  if (ir_is_constant(value) || value == counter->carried) {
    *bits = ir_is_constant(value) ? value->bits : counter->bits;
    return true;
  }
  if (depth == MAX_EXPRESSION_DEPTH || !ir_op_is_lanewise(value->op) || value->op == IR_SELECT) return false;
  uint64_t operands[3];
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!evaluate(counter, value->operands[i], depth + 1, &operands[i])) return false;
  return ir_evaluate(value->op, value->type, value->operands[0]->type, operands, bits);
}

static const IrValue *only_continue(const IrValue *loop) {
  const IrValue *found = NULL;
  for (const IrValue *value = loop; value && value != loop->next; value = ir_walk_next(value)) {
    if (value->op != IR_CONTINUE || value->target != loop) continue;
    if (found) return NULL;
    found = value;
  }
  return found;
}

static bool leaves_at_once(const IrBody *body, const IrValue *loop) {
  const IrValue *jump = body->first;
  while (ir_op_is(jump->op, IR_PURE)) jump = jump->next;
  if (jump->op == IR_RETURN) return true;
  if (jump->op == IR_BREAK && jump->target == loop) return true;
  return ir_op_is(jump->op, IR_JUMP) && jump->target != loop && !ir_is_inside(jump->target, loop);
}

static uint32_t run_test(const IrValue *loop, const IrValue *test, const IrValue *again, uint32_t limit) {
  Counter counter = {.loop = loop};
  bool leaves[2] = {leaves_at_once(ir_body(test, 1), loop), leaves_at_once(ir_body(test, 0), loop)};
  for (uint32_t trips = 1; trips <= limit && (leaves[0] || leaves[1]); trips++) {
    uint64_t holds;
    uint64_t next;
    if (!evaluate(&counter, test->operands[0], 0, &holds) || !counter.carried) return 0;
    if (leaves[holds & 1]) return trips;
    if (!evaluate(&counter, again->operands[counter.carried->immediate], 0, &next)) return 0;
    counter.bits = next;
  }
  return 0;
}

uint32_t count_trips(const IrValue *loop, uint32_t limit) {
  const IrValue *again = only_continue(loop);
  if (!again) return 0;
  const IrValue *last = ir_ancestor_in(again, ir_body(loop, 0));
  for (const IrValue *test = ir_body(loop, 0)->first; test != last->next; test = test->next) {
    uint32_t trips = test->op == IR_IF ? run_test(loop, test, again, limit) : 0;
    if (trips) return trips;
  }
  return 0;
}

static const IrValue *without_constant(const IrValue *value, uint32_t *constant) {
  if (value->op != IR_ADD || !ir_is_constant(value->operands[1])) return value;
  *constant = (uint32_t)value->operands[1]->bits;
  return value->operands[0];
}

Counted find_counted(const Divergence *divergence, const IrValue *result) {
  const IrValue *loop = result->target;
  const IrValue *brought = divergence->sources[result->id];
  Counted counted = {0};
  if (!brought || !ir_same_type(result->type, IR_TYPE_I32) || !is_varying(variation_of(divergence, result)))
    return counted;
  const IrValue *counter = without_constant(brought, &counted.offset);
  if (counter->op != IR_CARRIED || counter->target != loop || !is_uniform(variation_of(divergence, counter)))
    return counted;
  const IrValue *next = divergence->sources[counter->id];
  uint32_t increment = 0;
  if (!next || divergence->has_other_sources[result->id] || divergence->has_other_sources[counter->id]) return counted;
  if (without_constant(next, &increment) == counter) counted.increment = increment;
  counted.first = loop->operands[counter->immediate];
  return counted;
}
