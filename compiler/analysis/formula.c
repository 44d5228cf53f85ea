#include "compiler/analysis/formula.h"

#include <string.h>

static Range query(IrOp op, uint32_t dimension, const LaunchFacts *facts) {
  uint32_t local = facts->local_size[dimension], global = facts->global_size ? facts->global_size[dimension] : 0;
  uint32_t groups = global && local ? (global - 1) / local + 1 : 0;
  uint32_t limit = facts->id_limit ? facts->id_limit : UINT32_MAX;
  Range any = range_arc(32, 0, op == IR_GLOBAL_ID || op == IR_GROUP_ID ? limit - 1 : limit);
  Range offset = facts->global_offset ? range_exactly(32, facts->global_offset[dimension]) : any;
  switch (op) {
  case IR_WORK_DIM: return range_between(32, 1, 3);
  case IR_LANE: return range_arc(32, 0, IR_MAX_LANES - 1);
  case IR_LOCAL_ID: return range_arc(32, 0, !local ? INT32_MAX : (global && global < local ? global : local) - 1);
  case IR_LOCAL_SIZE: return range_between(32, groups ? global - (groups - 1) * local : 1, local ? local : INT32_MAX);
  case IR_ENQUEUED_LOCAL_SIZE: return local ? range_exactly(32, local) : range_between(32, 1, INT32_MAX);
  case IR_GLOBAL_OFFSET: return offset;
  case IR_GLOBAL_ID: return global && facts->global_offset ? range_arc(32, offset.umin, global - 1) : any;
  case IR_GLOBAL_SIZE: return global ? range_exactly(32, global) : any;
  case IR_GROUP_ID: return groups ? range_arc(32, 0, groups - 1) : any;
  case IR_NUM_GROUPS: return groups ? range_exactly(32, groups) : any;
  default: return range_any(32);
  }
}

static Range input(const RangeStep *step, const LaunchFacts *facts) {
  if (step->op != IR_ARGUMENT) return query(step->op, (uint32_t)step->bits % 3, facts);
  if (!facts->arguments) return range_any(step->width);
  uint64_t bits = 0;
  memcpy(&bits, facts->arguments + step->bits, step->width / 8);
  return range_exactly(step->width, bits);
}

static Range spanned(Range low, Range high) {
  if (low.umax <= high.umin) return range_between(low.width, low.umin, high.umax);
  return low.smax <= high.smin ? range_between(low.width, (uint64_t)low.smin, (uint64_t)high.smax)
                               : range_any(low.width);
}

static Range trips(uint32_t width, Range counter, Range step) {
  if (step.smin <= 0 && step.smax >= 0) return range_any(width);
  uint64_t shortest = step.smin > 0 ? step.umin : -(uint64_t)step.smax;
  uint64_t longest = step.smin > 0 ? step.umax : -(uint64_t)step.smin;
  uint64_t span = (uint64_t)counter.smax - (uint64_t)counter.smin;
  if (counter.umax - counter.umin < span) span = counter.umax - counter.umin;
  /* A longer step could cross the gap and enter the range again. */
  return longest <= range_mask(counter) - span ? range_arc(width, 0, span / shortest) : range_any(width);
}

Range evaluate_range_step(const RangeStep *step, const Range *earlier, const LaunchFacts *facts) {
  const Range *x = &earlier[step->operands[0]], *y = &earlier[step->operands[1]];
  switch ((RangeRule)step->rule) {
  case RULE_ANY: break;
  case RULE_CONSTANT: return range_exactly(step->width, step->bits);
  case RULE_INPUT: return input(step, facts);
  case RULE_OPERATION: return range_operate(step->op, step->width, *x, *y);
  case RULE_JOIN: return range_join(*x, *y);
  case RULE_MEET: return range_meet(*x, *y);
  case RULE_ASSUME: return range_assume(*x, step->op, *y, step->bits & 1, step->bits & 2);
  case RULE_INDUCT: return range_induct(*x, *y, earlier[step->operands[2]], earlier[step->operands[3]]);
  case RULE_UP_TO: return range_arc(step->width, 0, x->umax);
  case RULE_IF_WITHIN: return y->umax <= x->umax ? *x : range_any(step->width);
  case RULE_SPANNED: return spanned(*x, *y);
  case RULE_TRIPS: return trips(step->width, *x, *y);
  }
  return range_any(step->width);
}
