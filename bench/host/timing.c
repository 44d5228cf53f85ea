#include "bench.h"

#include <stdio.h>

/* A sample repeats quick work, so that it measures the work rather than the wait for it. */
enum { SAMPLES = 5, SAMPLE_MS = 12, WARM_UP_MS = 60, CASE_MS = 400, MAX_REPEATS = 1024 };

static double time_work(Work *work, void *context, int repeats) {
  double start = now_ms();
  work(context, repeats);
  return (now_ms() - start) / repeats;
}

void print_times(Work *work, void *context) {
  double first = time_work(work, context, 1), start = now_ms();
  int repeats = 1;
  /* A GPU lowers its clocks while it waits for a long compilation, and is slow to raise them again. */
  do {
    double time = time_work(work, context, repeats);
    while (repeats < MAX_REPEATS && repeats * time < SAMPLE_MS) repeats *= 2;
  } while (now_ms() - start < WARM_UP_MS + first / 2);
  printf("\"first\":%.6g,\"times\":[", first);
  start = now_ms();
  for (int i = 0; i < SAMPLES && now_ms() - start < CASE_MS; i++)
    printf("%s%.6g", i ? "," : "", time_work(work, context, repeats));
  printf("],");
}
