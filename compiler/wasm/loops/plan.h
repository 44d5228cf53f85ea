/* Which of a work-item's own loops can run several iterations at a time, one in each lane, and what that saves. */
#ifndef WCL_WASM_LOOPS_PLAN_H
#define WCL_WASM_LOOPS_PLAN_H

#include "compiler/analysis/aliases.h"
#include "compiler/analysis/loops.h"

enum { MAX_OVERLAP_TESTS = 12 };

/* A store and another access that advance alike, at a distance that is known only when the loop starts. */
typedef struct OverlapTest {
  IrValue *store, *other;
  /* The bytes by which they advance in an iteration, either way. */
  uint32_t stride;
} OverlapTest;

typedef struct LoopPlan {
  const Loop *loop;
  /* For each carried value: the operation of its reduction, or IR_OP_COUNT for an induction variable. */
  IrOp *reductions;
  OverlapTest tests[MAX_OVERLAP_TESTS];
  uint32_t test_count;
  /* The iterations to run at a time, and the part of the loop's cost that is then left. */
  uint32_t width;
  float cost_ratio;
} LoopPlan;

/* By a loop's id, in the scratch arena: its plan, or NULL. No two such loops are nested. */
LoopPlan **plan_loops(Analyses *analyses);

/* For plan_loops. Each fills its part of the plan, and says whether the loop can go on to the next. */
bool find_reductions(Compilation *c, LoopPlan *plan);
bool check_dependences(LoopPlan *plan, const Origin *origins);
/* The bytes by which an address advances in an iteration; false if that is not a constant. */
bool find_stride(const Loop *loop, IrValue *address, int32_t *stride);

#define EACH_IN_LOOP(value, loop)                                                          \
  for (IrValue * (value) = ir_body((loop)->construct, 0)->first; (value) != (loop)->latch; \
       (value) = ir_walk_next(value))

#endif
