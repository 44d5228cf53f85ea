/* Three of the cases as plain C on one thread, with the same data: what Clang alone makes of them. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 3 };

typedef struct Loop {
  const char *name;
  void (*run)(const float *restrict in, void *restrict out, size_t n);
  size_t n, inputs, outputs;
  float low;
  Element element;
} Loop;

static void mandelbrot(const float *restrict in, void *restrict out, size_t n) {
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

static void matmul(const float *restrict in, void *restrict out, size_t n) {
  const float *left = in, *right = in + n * n;
  for (size_t row = 0; row < n; row++) {
    for (size_t column = 0; column < n; column++) {
      float sum = 0;
      for (size_t k = 0; k < n; k++) sum += left[row * n + k] * right[k * n + column];
      ((float *)out)[row * n + column] = sum;
    }
  }
}

static void nbody(const float *restrict in, void *restrict out, size_t n) {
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

static void measure(Bench *b, const Loop *loop) {
  float *in = allocate((loop->inputs + 1) * sizeof *in);
  void *out = allocate(loop->outputs * sizeof(float));
  b->random_state = 1;
  for (size_t i = 0; i < loop->inputs; i++) in[i] = random_float(b, loop->low, 1);
  printf("{\"name\":\"%s\",", loop->name);
  for (int i = 0; i <= SAMPLES; i++) {
    double start = now_ms();
    loop->run(in, out, loop->n);
    printf(i ? "%s%.6g" : "\"first\":%s%.6g,\"times\":[", i > 1 ? "," : "", now_ms() - start);
  }
  printf("],");
  print_digest(out, loop->outputs * sizeof(float), loop->element);
  printf("}\n");
  free(in);
  free(out);
}

void measure_loop(Bench *b, const char *name) {
  size_t side = 768 * b->side_scale, order = 480 * b->side_scale, bodies = 4096 * b->scale;
  const Loop loops[] = {{"mandelbrot", mandelbrot, side, 0, side * side, 0, INTS},
                        {"matmul", matmul, order, 2 * order * order, order * order, -1, FLOATS},
                        {"nbody", nbody, bodies, 4 * bodies, 4 * bodies, 0, FLOATS}};
  for (size_t i = 0; i < sizeof loops / sizeof *loops; i++)
    if (strcmp(loops[i].name, name) == 0) measure(b, &loops[i]);
}
