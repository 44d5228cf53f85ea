/* Memory stays flat while objects come and go. */
#include "heap.h"
#include "scenarios.h"

/* The slack is for blocks that the allocator rounds up differently from one time to the next. */
enum { ROUNDS = 100000, WARM_UP = 3000, SLACK = 4096 };

/* Some rounds cross to the GPU, and a few make their context and program anew. */
static void play_rounds(cl_program program, int count) {
  for (int i = 0; i < count; i++) OK(i % 2000 ? run_in(context, program, i % 200 == 1) : build_and_run());
}

TEST_ON(BOTH_DEVICES, a_hundred_thousand_rounds_leave_memory_flat) {
  cl_program program = built_program(round_source, NULL);
  play_rounds(program, WARM_UP);
  long baseline = heap_baseline();
  play_rounds(program, ROUNDS);
  EQUAL(heap_excess(baseline + SLACK), 0);
}
