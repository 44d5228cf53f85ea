/* A loop's trip count: from constants, by running its tests, or as code, from its counter. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/evaluate.h"

enum { MAX_EXPRESSION_DEPTH = 6, MAX_JOINED_TESTS = 3 };

typedef struct Known {
  uint64_t bits;
  bool is_known;
} Known;

static Known evaluate(const IrValue *value, const IrValue *loop, const Known *carried, uint32_t depth) {
  if (!value || value->type.lanes != 1) return (Known){0};
  if (ir_is_constant(value)) return (Known){value->bits, true};
  if (value->op == IR_CARRIED && value->target == loop) return carried[value->immediate];
  if (!depth || !ir_op_is_lanewise(value->op)) return (Known){0};
  uint64_t operands[3] = {0};
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Known operand = evaluate(value->operands[i], loop, carried, depth - 1);
    if (!operand.is_known) return operand;
    operands[i] = operand.bits;
  }
  if (value->op == IR_SELECT) return (Known){operands[operands[0] ? 1 : 2], true};
  Known result = {0};
  result.is_known = ir_evaluate(value->op, value->type, value->operands[0]->type, operands, &result.bits);
  return result;
}

typedef enum Verdict { CANNOT_TELL, NOT_YET, SURELY } Verdict;

/* A test joined by && to an unknown one still bounds the iterations. */
static Verdict judge(const IrValue *condition, bool truth, const IrValue *loop, const Known *carried, uint32_t depth) {
  if (depth && condition->op == (truth ? IR_OR : IR_AND)) {
    Verdict first = judge(condition->operands[0], truth, loop, carried, depth - 1);
    Verdict second = judge(condition->operands[1], truth, loop, carried, depth - 1);
    return first > second ? first : second;
  }
  Known known = evaluate(condition, loop, carried, MAX_EXPRESSION_DEPTH);
  return !known.is_known ? CANNOT_TELL : known.bits == truth ? SURELY : NOT_YET;
}

uint32_t loop_max_trips(Compilation *c, const Loop *loop, uint32_t limit) {
  uint32_t count = loop->construct->operand_count;
  Known *carried = SCRATCH_ARRAY(c, Known, count), *next = SCRATCH_ARRAY(c, Known, count);
  for (uint32_t i = 0; i < count; i++) carried[i] = evaluate(loop->recurrences[i].first, NULL, carried, 0);
  for (uint32_t trips = 1; trips <= limit; trips++) {
    /* The first iteration may set a flag that ends the second. */
    bool can_tell = trips == 1;
    for (uint32_t i = 0; i < loop->tests.count; i++) {
      const LoopTest *test = &loop->tests.items[i];
      Verdict leaves = judge(test->branch->operands[0], test->leaves_if, loop->construct, carried, MAX_JOINED_TESTS);
      if (leaves == SURELY) return trips;
      can_tell |= leaves == NOT_YET;
    }
    if (!can_tell) break;
    for (uint32_t i = 0; i < count; i++)
      next[i] = evaluate(loop->recurrences[i].next, loop->construct, carried, MAX_EXPRESSION_DEPTH);
    Known *spare = carried;
    carried = next;
    next = spare;
  }
  return 0;
}

static IrValue *as_integer(IrBuilder *b, IrValue *value) {
  value = ir_resolve(value);
  return value->type.kind == IR_POINTER ? ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, value) : value;
}

IrValue *loop_emit_trips(IrBuilder *b, const Loop *loop) {
  const LoopCounter *counter = &loop->counter;
  IrValue *start = as_integer(b, counter->induction->first), *limit = as_integer(b, counter->limit);
  if (counter->tests_next)
    start = ir_binary_bits(b, IR_ADD, start, counter->rises ? counter->stride : -counter->stride);
  IrValue *low = counter->rises ? start : limit, *high = counter->rises ? limit : start;
  if (counter->order == COUNTER_DIFFERS)
    return ir_binary_bits(b, IR_UDIV, ir_binary(b, IR_SUB, high, low), counter->stride);
  if (counter->stride == 1 && !counter->is_inclusive)
    return ir_binary(b, IR_SUB, ir_binary(b, counter->is_signed ? IR_SMAX : IR_UMAX, high, low), low);
  IrValue *distance = ir_binary_bits(b, IR_SUB, ir_binary(b, IR_SUB, high, low), !counter->is_inclusive);
  IrValue *trips = ir_binary_bits(b, IR_ADD, ir_binary_bits(b, IR_UDIV, distance, counter->stride), 1);
  IrOp holds = counter->is_signed ? (counter->is_inclusive ? IR_SLE : IR_SLT) : counter->is_inclusive ? IR_ULE : IR_ULT;
  return ir_select(b, ir_binary(b, holds, low, high), trips, ir_constant(b, trips->type, 0));
}
