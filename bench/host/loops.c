/* Three of the cases as plain C on one thread, with the same data: what Clang alone makes of them. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void mandelbrot(const void *restrict in, void *restrict out, size_t n) {
  (void)in;
  float step = (float)(2.5 / (double)n);
  for (size_t i = 0; i < n * n; i++) {
    size_t column = i % n, row = i / n;
    float cx = -2.0F + (float)column * step, cy = -1.25F + (float)row * step, x = 0, y = 0;
    int count = 0;
    for (; count < 256 && x * x + y * y <= 4; count++) {
      float next = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next;
    }
    ((int *)out)[i] = count;
  }
}

static void matmul(const void *restrict in, void *restrict out, size_t n) {
  const float *left = in, *right = left + n * n;
  for (size_t row = 0; row < n; row++) {
    for (size_t column = 0; column < n; column++) {
      float sum = 0;
      for (size_t k = 0; k < n; k++) sum += left[row * n + k] * right[k * n + column];
      ((float *)out)[row * n + column] = sum;
    }
  }
}

static void nbody(const void *restrict bodies, void *restrict out, size_t n) {
  const float *in = bodies;
  for (size_t i = 0; i < 4 * n; i += 4) {
    float sum[4] = {0};
    for (size_t j = 0; j < 4 * n; j += 4) {
      float d[] = {in[j] - in[i], in[j + 1] - in[i + 1], in[j + 2] - in[i + 2]};
      float inverse = 1 / sqrtf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.01F);
      for (int k = 0; k < 3; k++) sum[k] += in[j + 3] * inverse * inverse * inverse * d[k];
    }
    memcpy((float *)out + i, sum, sizeof sum);
  }
}

typedef struct Call {
  const Loop *loop;
  void *in, *out;
} Call;

static void repeat_call(void *context, int repeats) {
  const Call *call = context;
  for (int i = 0; i < repeats; i++) call->loop->run(call->in, call->out, call->loop->n);
}

static void *random_input(Bench *b, const Loop *loop) {
  b->random_state = 1;
  if (!loop->input_size) return NULL;
  if (loop->element != FLOATS) return random_bytes(b, loop->input_size);
  float *values = allocate(loop->input_size);
  for (size_t i = 0; i < loop->input_size / sizeof *values; i++) values[i] = random_float(b, loop->low, 1);
  return values;
}

void measure_among(Bench *b, const Loop *loops, const char *name) {
  const Loop *loop = loops;
  while (loop->name && strcmp(loop->name, name) != 0) loop++;
  if (!loop->name) return;
  Call call = {loop, random_input(b, loop), allocate(loop->output_size)};
  printf("{\"name\":\"%s\",", name);
  print_times(repeat_call, &call);
  print_digest(call.out, loop->output_size, loop->element);
  printf("}\n");
  free(call.in);
  free(call.out);
}

void measure_loop(Bench *b, const char *name) {
  size_t side = 768 * b->side_scale, order = 480 * b->side_scale, bodies = 4096 * b->scale;
  size_t matrix_size = order * order * sizeof(float), bodies_size = bodies * sizeof(cl_float4);
  const Loop loops[] = {
      {"mandelbrot", mandelbrot, side, 0, side * side * sizeof(int), INTS, 0},
      {"matmul", matmul, order, 2 * matrix_size, matrix_size, FLOATS, -1},
      {"nbody", nbody, bodies, bodies_size, bodies_size, FLOATS, 0},
      {0},
  };
  measure_among(b, loops, name);
}
