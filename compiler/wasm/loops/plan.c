/* Weighs each loop that could run in lanes. An inner loop is preferred to the one around it. */
#include "compiler/wasm/loops/plan.h"

#include "compiler/analysis/addresses.h"
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/unit.h"

enum { MAX_LOOP_SIZE = 1500, ASSUMED_TRIPS = 128, MAX_COUNTED_TRIPS = 256, ASSUMED_INNER_TRIPS = 8 };
/* In instructions: what it takes to start and to end a loop in lanes, to gather four elements, and to branch. */
enum { SET_UP_COST = 25, GATHER_COST = 10, BRANCH_COST = 4 };
static const float WORTHWHILE_RATIO = 0.7F;

typedef enum Progress { STAYS, ADVANCES, VARIES } Progress;

typedef struct Weigher {
  const Loop *loop;
  /* By id, from the loop's on. */
  uint8_t *progress;
  /* Of an iteration as it is; and for four in lanes, of what is done once and of what is done in vectors. */
  float alone, shared, across;
  uint32_t narrowest, widest;
} Weigher;

static Progress progress_of(const Weigher *w, const IrValue *value) {
  uint32_t first = w->loop->construct->id;
  if (value->id <= first) return STAYS;
  bool is_own = value->op == IR_CARRIED && value->target == w->loop->construct;
  return is_own ? (w->loop->recurrences[value->immediate].step ? ADVANCES : VARIES) : w->progress[value->id - first];
}

static float access_cost(Weigher *w, const IrValue *access) {
  uint32_t size = ir_size(accessed_type(access));
  int32_t stride;
  if (size < w->narrowest) w->narrowest = size;
  if (progress_of(w, access->operands[0]) == VARIES) return GATHER_COST;
  /* Terms from inner loops are the same in every lane. */
  Address sum = address_terms(access->operands[0], TERMS_OF_INTEGERS);
  stride = 0;
  for (uint32_t i = 0; i <= sum.term_count; i++) {
    AddressTerm term = i < sum.term_count ? sum.terms[i] : (AddressTerm){sum.base, 1};
    if (!term.value || progress_of(w, term.value) == STAYS) continue;
    const Recurrence *induction = loop_recurrence(w->loop, term.value);
    if (!induction || !ir_is_constant(induction->step)) return GATHER_COST;
    stride += (int32_t)(term.scale * (uint32_t)induction->step->bits * (uint32_t)induction->scale);
  }
  return stride == (int32_t)size ? (float)size / 4 : is_dense(stride, size) ? 3 : GATHER_COST;
}

static void hand_over(const Weigher *w, const IrValue *giver, const IrValueList *takers) {
  for (uint32_t i = 0; i < takers->count; i++)
    if (progress_of(w, giver->operands[i]) != STAYS)
      w->progress[takers->items[i]->id - w->loop->construct->id] = VARIES;
}

static void weigh(Weigher *w, const IrValue *value, float weight) {
  Progress most = STAYS;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (progress_of(w, value->operands[i]) > most) most = progress_of(w, value->operands[i]);
  bool is_linear = value->op == IR_OFFSET || value->op == IR_POINTER_TO_INT || value->op == IR_INT_TO_POINTER ||
                   (value->type.kind == IR_I32 &&
                    (value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL || value->op == IR_SHL));
  if (most == ADVANCES && !is_linear && value != w->loop->counter.comparison) most = VARIES;
  if (value == w->loop->counter.comparison) most = STAYS;
  w->progress[value->id - w->loop->construct->id] = most;
  bool is_lanewise = ir_op_is_lanewise(value->op);
  float alone = weight * (float)(is_lanewise ? scalar_cost(value) : 1);
  w->alone += alone;
  if (most != VARIES) {
    w->shared += 4 * alone;
  } else if (is_lanewise) {
    uint32_t size = widest_lane(value);
    bool is_second_common = value->operand_count == 2 && progress_of(w, value->operands[1]) == STAYS;
    w->across += weight * (float)(vector_cost(value, size, is_second_common) * size) / 4;
    if (size > w->widest) w->widest = size;
  } else {
    bool is_access = value->op == IR_LOAD || value->op == IR_STORE;
    w->across += weight * (is_access ? access_cost(w, value) : value->op == IR_IF ? BRANCH_COST : 1);
  }
}

static void weigh_body(Weigher *w, const IrBody *body, float weight) {
  IR_EACH(value, body) {
    if (value->op == IR_BREAK && value->target != w->loop->construct)
      hand_over(w, value, &value->target->construct->results);
    if (value->op == IR_LOOP) hand_over(w, value, &value->construct->carried);
    if (!ir_op_is(value->op, IR_JUMP)) weigh(w, value, weight);
    for (uint32_t i = 0; i < ir_body_count(value); i++)
      weigh_body(w, ir_body(value, i), value->op == IR_LOOP ? weight * ASSUMED_INNER_TRIPS : weight);
  }
}

static bool is_worthwhile(Compilation *c, LoopPlan *plan) {
  const Loop *loop = plan->loop;
  Weigher w = {loop, SCRATCH_ARRAY(c, uint8_t, loop->latch->id - loop->construct->id + 1), .narrowest = 4};
  weigh_body(&w, ir_body(loop->construct, 0), 1);
  uint32_t trips = loop_max_trips(c, loop, MAX_COUNTED_TRIPS);
  if (!trips) trips = ASSUMED_TRIPS;
  plan->width = w.narrowest < 4 || (w.widest <= 4 && w.across < 2 * GATHER_COST) ? 16 : w.widest > 4 ? 4 : 8;
  float width = (float)plan->width, steps = (float)trips / width + 1;
  plan->cost_ratio = (steps * (w.across * width + w.shared) / 4 + SET_UP_COST) / ((float)trips * w.alone);
  return plan->cost_ratio < WORTHWHILE_RATIO;
}

static bool has_plain_form(const Loop *loop) {
  const LoopCounter *counter = &loop->counter;
  if (!loop->latch || !counter->induction || loop->exits.count != 1 || counter->rest || !counter->stride) return false;
  if (!counter->test->is_first || counter->test->follows_loads || !counter->test->only_tests) return false;
  if (loop->construct->construct->unroll == 1 || loop->latch->id - loop->construct->id > MAX_LOOP_SIZE) return false;
  EACH_IN_LOOP(value, loop) {
    bool is_access = value->op == IR_LOAD || value->op == IR_STORE;
    if (is_access ? value->flags & IR_VOLATILE : ir_op_is(value->op, IR_READS) || ir_op_is(value->op, IR_WRITES))
      return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
      if (value->operands[i]->type.lanes > 1 && !is_loop_invariant(loop, value->operands[i])) return false;
    if (value->type.lanes > 1 || (is_access && accessed_type(value).lanes > 1)) return false;
  }
  return true;
}

LoopPlan **plan_loops(Analyses *analyses) {
  Compilation *c = analyses->function->module->c;
  const Loops *loops = require_loops(analyses);
  LoopPlan **plans = SCRATCH_ARRAY(c, LoopPlan *, analyses->function->value_count);
  const Origin *origins = NULL;
  /* Going backwards, a loop comes right after those inside it. */
  uint32_t latest = UINT32_MAX;
  for (uint32_t i = loops->all.count; i--;) {
    LoopPlan plan = {.loop = loops->all.items[i]};
    if (!has_plain_form(plan.loop) || latest < plan.loop->latch->id || !find_reductions(c, &plan)) continue;
    if (!origins) origins = alias_classes(analyses->function);
    if (!check_dependences(&plan, origins) || !is_worthwhile(c, &plan)) continue;
    latest = plan.loop->construct->id;
    plans[latest] = SCRATCH_ARRAY(c, LoopPlan, 1);
    *plans[latest] = plan;
  }
  return plans;
}
