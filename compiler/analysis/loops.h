/* What each loop does, however the source spelled it: its jumps, exit tests, induction variables and trip count.
 *
 * Any loop is described, and most is known of the form that opt_canonicalize_loops leaves: one `continue`, the latch,
 * as the body's last instruction, and each exit in an `if` of its own.
 *
 *   loop L1 (%i = %first) {
 *     %more = slt %i, %limit
 *     if L2 %more { break L2 } else { break L1 }    a test, and the counter's
 *     ...
 *     continue L1 (add %i, %step)                   the latch
 *   } */
#ifndef WCL_ANALYSIS_LOOPS_H
#define WCL_ANALYSIS_LOOPS_H

#include "compiler/analysis/analysis.h"
#include "compiler/ir/builder.h"

/* A carried value. */
typedef struct Recurrence {
  IrValue *value, *first;
  /* What every `continue` hands it; NULL if they differ. */
  IrValue *next;
  /* Of an induction variable: next = value + step * scale, wrapping, where the loop does not change `step`. Else NULL.
   * `scale` is 1, -1 for a subtraction, or a pointer's element size. */
  IrValue *step;
  int64_t scale;
} Recurrence;

/* An `if` directly in the loop's body that comes before every `continue`, and of which one arm always leaves. */
typedef struct LoopTest {
  IrValue *branch;
  bool leaves_if;
  /* The leaving arm's jump, if it holds nothing else. */
  IrValue *exit;
  /* The other arm is empty, and the `if` has no results. */
  bool only_tests;
  /* Only pure instructions and, if `follows_loads`, plain loads come before it. */
  bool is_first, follows_loads;
  /* Only the latch comes after it. */
  bool is_last;
} LoopTest;

typedef enum CounterOrder { COUNTER_BELOW, COUNTER_ABOVE, COUNTER_DIFFERS } CounterOrder;

/* An induction variable that is compared with a limit that the loop does not change. The loop goes on only while
 * `induction->value`, or its next value if `tests_next`, stands in that order to the limit. */
typedef struct LoopCounter {
  const Recurrence *induction;
  const LoopTest *test;
  IrValue *comparison, *limit;
  /* What else the test's condition asks, or NULL: `data` in `i < n && data`, or in `i >= n || data` that leaves. */
  IrValue *rest;
  CounterOrder order;
  bool is_signed, is_inclusive, tests_next;
  /* The size of a constant step towards the limit (for COUNTER_DIFFERS either way), or 0. */
  uint64_t stride;
  bool rises;
  /* It may step over the limit and wrap around, so that the comparison alone does not show that the loop ends. */
  bool may_wrap;
} LoopCounter;

typedef struct Loop {
  IrValue *construct;
  struct Loop *outer;
  /* In program order. An exit is any jump that leaves the loop, and a far one goes further than to its end. */
  IrValueList continues, exits;
  bool has_far_exit, holds_loop;
  /* The only `continue`, if it ends the body. */
  IrValue *latch;
  /* One for each carried value. */
  Recurrence *recurrences;
  LIST(LoopTest) tests;
  /* Of the first test that has one. Without any, `counter.induction` is NULL. */
  LoopCounter counter;
} Loop;

struct Loops {
  /* In program order, so outer loops come first. */
  LIST(Loop *) all;
  Loop **by_id;
};

static inline const Loop *loop_of(const Loops *loops, const IrValue *construct) { return loops->by_id[construct->id]; }
static inline bool is_loop_invariant(const Loop *loop, const IrValue *value) {
  return !ir_is_inside(value, loop->construct);
}
static inline IrBody *leaving_arm(const LoopTest *test) { return ir_body(test->branch, !test->leaves_if); }
static inline IrBody *staying_arm(const LoopTest *test) { return ir_body(test->branch, test->leaves_if); }

/* The recurrence whose `value` or `next` this is, or NULL. */
const Recurrence *loop_recurrence(const Loop *loop, const IrValue *value);
/* What every `break` of the loop hands to that result; NULL if they differ. */
IrValue *loop_result_source(const Loop *loop, uint32_t index);

/* How often the body begins at most, if constants show that to be no more than `limit`; else 0. A counter may change
 * in any way, and the cost grows with `limit`. */
uint32_t loop_max_trips(Compilation *c, const Loop *loop, uint32_t limit);
/* Emits how often in a row the counter's comparison holds, as an unsigned number of the counter's type; where the
 * counter `may_wrap`, a lower bound of that. The cursor is before the loop, and the counter has a `stride`. */
IrValue *loop_emit_trips(IrBuilder *b, const Loop *loop);

#endif
