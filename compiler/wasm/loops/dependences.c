/* Whether the iterations of a loop leave each other's memory alone. Every store has to advance by a constant that is at
 * least its size. Whatever may touch the same bytes has to advance alike, and either stay in the same iteration's
 * element, or lie far enough away, which may be tested when the loop starts. */
#include "compiler/analysis/addresses.h"
#include "compiler/wasm/loops/plan.h"
#include "compiler/wasm/wasm.h"

enum { MAX_ACCESSES = 64, MAX_STRIDE = 1 << 16 };

/* Adds what a term advances by. */
static bool add_advance(const Loop *loop, const IrValue *term, uint32_t scale, uint32_t *stride) {
  if (!term || is_loop_invariant(loop, term)) return true;
  const Recurrence *induction = term->op == IR_CARRIED ? loop_recurrence(loop, term) : NULL;
  if (!induction || induction->value != term || !induction->step || !ir_is_constant(induction->step)) return false;
  *stride += scale * (uint32_t)induction->step->bits * (uint32_t)induction->scale;
  return true;
}

bool find_stride(const Loop *loop, IrValue *address, int32_t *stride) {
  Address sum = address_terms(address, TERMS_OF_INTEGERS);
  uint32_t bytes = 0;
  bool is_constant = add_advance(loop, sum.base, 1, &bytes);
  for (uint32_t i = 0; i < sum.term_count; i++)
    is_constant &= add_advance(loop, sum.terms[i].value, sum.terms[i].scale, &bytes);
  *stride = (int32_t)bytes;
  return is_constant && *stride > -MAX_STRIDE && *stride < MAX_STRIDE;
}

static bool check_pair(LoopPlan *plan, IrValue *store, IrValue *other, int32_t stride) {
  int32_t other_stride;
  if (!find_stride(plan->loop, other->operands[0], &other_stride) || other_stride != stride) return false;
  uint32_t step = (uint32_t)(stride < 0 ? -stride : stride), distance;
  uint32_t size = ir_size(accessed_type(store)), other_size = ir_size(accessed_type(other));
  if (size > step || other_size > step) return false;
  Address at = address_terms(store->operands[0], TERMS_OF_INTEGERS);
  Address other_at = address_terms(other->operands[0], TERMS_OF_INTEGERS);
  if (address_distance(&at, &other_at, &distance)) {
    bool shares_element = (int32_t)distance >= 0 ? distance + other_size <= step : 0 - distance + size <= step;
    uint32_t reach = WASM_MAX_WIDTH * step;
    return shares_element || distance + reach - 1 >= 2 * reach - 1;
  }
  if (plan->test_count == MAX_OVERLAP_TESTS) return false;
  plan->tests[plan->test_count++] = (OverlapTest){store, other, step};
  return true;
}

bool check_dependences(LoopPlan *plan, const Origin *origins) {
  IrValue *accesses[MAX_ACCESSES];
  uint32_t count = 0;
  EACH_IN_LOOP(value, plan->loop) {
    if (value->op != IR_LOAD && value->op != IR_STORE) continue;
    if (count == MAX_ACCESSES) return false;
    accesses[count++] = value;
  }
  for (uint32_t i = 0; i < count; i++) {
    int32_t stride;
    if (accesses[i]->op != IR_STORE) continue;
    if (!find_stride(plan->loop, accesses[i]->operands[0], &stride)) return false;
    uint64_t classes = origins[accesses[i]->operands[0]->id].classes;
    for (uint32_t k = 0; k < count; k++) {
      bool may_alias = k == i || classes & origins[accesses[k]->operands[0]->id].classes;
      if (may_alias && (k >= i || accesses[k]->op == IR_LOAD) && !check_pair(plan, accesses[i], accesses[k], stride))
        return false;
    }
  }
  return true;
}
