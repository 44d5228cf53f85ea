/* What a platform costs apart from its kernels. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 7, ROUND_TRIPS = 200, STREAM_LAUNCHES = 10000, TINY_ITEMS = 64, IMAGE_SIDE = 64 };
enum { TRANSFER_BYTES = 64 << 20 };

static void print_samples(const char *name, const double *samples) {
  printf("{\"name\":\"%s\",\"isOverhead\":true,\"first\":%.6g,\"times\":[", name, samples[0]);
  for (int i = 1; i < SAMPLES; i++) printf("%s%.6g", i > 1 ? "," : "", samples[i]);
  printf("]}\n");
}

static void read_result(Bench *b, void *values, size_t size) {
  check(clEnqueueReadBuffer(b->queue, b->result, CL_TRUE, 0, size, values, 0, NULL, NULL), "clEnqueueReadBuffer");
}

/* Each sample builds other code, so that no cache serves it. */
static double first_result(Bench *b, int sample) {
  static float edges[IMAGE_SIDE * IMAGE_SIDE];
  char options[32];
  (void)snprintf(options, sizeof options, "-D THRESHOLD=%d", 10 + sample);
  double start = now_ms();
  build(b, options);
  cl_mem image = upload(b, random_bytes(b, sizeof edges), sizeof edges);
  set_result(b, zeros(b, sizeof edges), FLOATS);
  add_step(b, "edges", (Range){IMAGE_SIDE, IMAGE_SIDE, 0}, (Range){0}, "mmii", image, b->result, IMAGE_SIDE,
           IMAGE_SIDE);
  run_steps(b);
  read_result(b, edges, sizeof edges);
  double time = now_ms() - start;
  clear(b);
  return time;
}

static double round_trip(Bench *b) {
  double start = now_ms();
  for (int i = 0; i < ROUND_TRIPS; i++) {
    run_steps(b);
    check(clFinish(b->queue), "clFinish");
  }
  return (now_ms() - start) / ROUND_TRIPS;
}

static double launch_stream(Bench *b, cl_int *counters) {
  double start = now_ms();
  for (int i = 0; i < STREAM_LAUNCHES; i++) run_steps(b);
  read_result(b, counters, TINY_ITEMS * sizeof *counters);
  return (now_ms() - start) / STREAM_LAUNCHES;
}

static void measure_transfers(Bench *b) {
  double writes[SAMPLES], reads[SAMPLES];
  void *bytes = random_bytes(b, TRANSFER_BYTES);
  set_result(b, zeros(b, TRANSFER_BYTES), BYTES);
  for (int i = 0; i < SAMPLES; i++) {
    double start = now_ms();
    check(clEnqueueWriteBuffer(b->queue, b->result, CL_FALSE, 0, TRANSFER_BYTES, bytes, 0, NULL, NULL), "writing");
    check(clFinish(b->queue), "clFinish");
    double written = now_ms();
    read_result(b, bytes, TRANSFER_BYTES);
    writes[i] = written - start;
    reads[i] = now_ms() - written;
  }
  free(bytes);
  print_samples("upload", writes);
  print_samples("download", reads);
}

void measure_overheads(Bench *b) {
  double samples[SAMPLES];
  read_program(b, "overheads/edges");
  for (int i = 0; i < SAMPLES; i++) samples[i] = first_result(b, i);
  print_samples("first-result", samples);

  cl_int counters[TINY_ITEMS];
  read_program(b, "overheads/tiny");
  build(b, "");
  set_result(b, zeros(b, sizeof counters), INTS);
  add_step(b, "increment", (Range){TINY_ITEMS, 0, 0}, (Range){0}, "m", b->result);
  for (int i = 0; i < SAMPLES; i++) samples[i] = round_trip(b);
  print_samples("round-trip", samples);
  for (int i = 0; i < SAMPLES; i++) samples[i] = launch_stream(b, counters);
  for (int i = 0; i < TINY_ITEMS; i++)
    check(counters[i] == SAMPLES * (ROUND_TRIPS + STREAM_LAUNCHES) ? CL_SUCCESS : CL_INVALID_VALUE,
          "counting launches");
  print_samples("launch-stream", samples);
  measure_transfers(b);
  clear(b);
}
