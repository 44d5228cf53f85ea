/* The kernels of textbook.cl from an ordinary host program, against references in doubles. */
#include "../devices/host.h"

#include <math.h>

static Host host;
static cl_program program;
static cl_kernel kernel;
static cl_uint next_argument;

static void start(const char *name) {
  printf("%s\n", name);
  kernel = clCreateKernel(program, name, NULL);
  next_argument = 0;
}

static void pass(size_t size, const void *value) { OK(clSetKernelArg(kernel, next_argument++, size, value)); }
static void pass_int(cl_int value) { pass(sizeof value, &value); }
static void pass_float(cl_float value) { pass(sizeof value, &value); }

static cl_mem pass_buffer(void *data, size_t size) {
  cl_mem buffer = clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, size, data, NULL);
  pass(sizeof(cl_mem), &buffer);
  return buffer;
}

static void pass_random(float *values, size_t size, float low, float high) {
  for (size_t i = 0; i < size / sizeof *values; i++) values[i] = low + (high - low) * (float)random_below(4096) / 4096;
  pass_buffer(values, size);
}

static void run(cl_uint dimensions, const size_t *global, const size_t *local, cl_mem result, void *to, size_t size) {
  OK(clEnqueueNDRangeKernel(host.queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL));
  OK(clEnqueueReadBuffer(host.queue, result, CL_TRUE, 0, size, to, 0, NULL, NULL));
}

static void vector_add(void) {
  enum { N = 50021 };
  static float a[N], b[N], c[N];
  start("vector_add");
  pass_random(a, sizeof a, -1, 1);
  pass_random(b, sizeof b, -1, 1);
  cl_mem result = pass_buffer(c, sizeof c);
  pass_int(N);
  run(1, (size_t[]){N}, NULL, result, c, sizeof c);
  for (int i = 0; i < N; i++) EXPECT(c[i] == a[i] + b[i]);
}

static int escape_count(double cx, double cy, int limit) {
  int count = 0;
  for (double x = 0, y = 0; count < limit && x * x + y * y <= 4; count++) {
    double next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  return count;
}

static void mandelbrot(void) {
  enum { WIDTH = 165, HEIGHT = 130, LIMIT = 40 };
  static cl_int counts[HEIGHT][WIDTH];
  start("mandelbrot");
  cl_mem result = pass_buffer(counts, sizeof counts);
  pass_float(-2);
  pass_float(-1);
  pass_float(1.0F / 64);
  pass_int(LIMIT);
  run(2, (size_t[]){WIDTH, HEIGHT}, (size_t[]){15, 10}, result, counts, sizeof counts);
  int unstable = 0;
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      double cx = x / 64.0 - 2, cy = y / 64.0 - 1;
      int count = escape_count(cx, cy, LIMIT);
      /* Where a nudge changes the count, so may rounding. */
      if (count != escape_count(cx - 1e-5, cy, LIMIT) || count != escape_count(cx + 1e-5, cy, LIMIT))
        unstable++;
      else
        EXPECT(counts[y][x] == count);
    }
  }
  EXPECT(unstable < WIDTH * HEIGHT / 100);
}

static void matrix_product(int tiled) {
  enum { BATCH = 2, ROWS = 21, INNER = 35, COLUMNS = 30 };
  static float a[BATCH][ROWS][INNER], b[BATCH][INNER][COLUMNS], c[BATCH][ROWS][COLUMNS];
  start(tiled ? "matmul_tiled" : "matmul");
  pass_random(**a, sizeof a, -1, 1);
  pass_random(**b, sizeof b, -1, 1);
  cl_mem result = pass_buffer(c, sizeof c);
  if (tiled) {
    pass_int(ROWS);
    pass_int(INNER);
    pass_int(COLUMNS);
    run(2, (size_t[]){32, 24}, (size_t[]){8, 8}, result, c, sizeof c);
  } else {
    pass_int(INNER);
    run(3, (size_t[]){COLUMNS, ROWS, BATCH}, (size_t[]){5, 3, 2}, result, c, sizeof c);
  }
  for (int i = 0; i < (tiled ? 1 : BATCH) * ROWS * COLUMNS; i++) {
    int batch = i / COLUMNS / ROWS, row = i / COLUMNS % ROWS, column = i % COLUMNS;
    double sum = 0;
    for (int k = 0; k < INNER; k++) sum += (double)a[batch][row][k] * b[batch][k][column];
    EXPECT(fabs(c[batch][row][column] - sum) < 1e-5);
  }
}

static void reduce(void) {
  enum { N = 9999, LOCAL = 128, GROUPS = N / LOCAL + 1 };
  static float values[N], sums[GROUPS], expected[GROUPS];
  start("reduce");
  pass_random(values, sizeof values, 0, 1);
  cl_mem result = pass_buffer(sums, sizeof sums);
  pass(LOCAL * sizeof(float), NULL);
  pass_int(N);
  run(1, (size_t[]){(size_t)GROUPS * LOCAL}, (size_t[]){LOCAL}, result, sums, sizeof sums);
  /* The values have so few digits that their sums are exact. */
  for (int i = 0; i < N; i++) expected[i / LOCAL] += values[i];
  for (int i = 0; i < GROUPS; i++) EXPECT(sums[i] == expected[i]);
}

static void nbody(void) {
  enum { N = 250 };
  static float bodies[N][4], accelerations[N][4];
  start("nbody");
  pass_random(*bodies, sizeof bodies, 0, 1);
  cl_mem result = pass_buffer(accelerations, sizeof accelerations);
  pass_float(0.125F);
  run(1, (size_t[]){N}, NULL, result, accelerations, sizeof accelerations);
  for (int i = 0; i < N; i++) {
    double sum[4] = {0};
    for (int j = 0; j < N; j++) {
      double d[] = {bodies[j][0] - bodies[i][0], bodies[j][1] - bodies[i][1], bodies[j][2] - bodies[i][2]};
      for (int k = 0; k < 3; k++)
        sum[k] += bodies[j][3] * d[k] / pow(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + .125, 1.5);
    }
    for (int k = 0; k < 4; k++) EXPECT(fabs(accelerations[i][k] - sum[k]) < 5e-4);
  }
}

static void black_scholes(void) {
  enum { N = 2049 };
  static float spot[N], strike[N], years[N], calls[N];
  start("black_scholes");
  pass_random(spot, sizeof spot, 10, 30);
  pass_random(strike, sizeof strike, 10, 40);
  pass_random(years, sizeof years, 0.25F, 10);
  cl_mem result = pass_buffer(calls, sizeof calls);
  pass_float(0.02F);
  pass_float(0.3F);
  run(1, (size_t[]){N}, NULL, result, calls, sizeof calls);
  for (int i = 0; i < N; i++) {
    double t = years[i], discounted = strike[i] * exp(-0.02 * t), spread = 0.3 * sqrt(t);
    double d1 = log(spot[i] / discounted) / spread + spread / 2;
    double price = (spot[i] * erfc(-d1 / sqrt(2)) - discounted * erfc((spread - d1) / sqrt(2))) / 2;
    EXPECT(fabs(calls[i] - price) < 5e-5);
  }
}

static void histogram(void) {
  enum { N = 100003, BINS = 256 };
  static cl_uchar data[N];
  static cl_uint bins[BINS], expected[BINS];
  for (int i = 0; i < N; i++) expected[data[i] = (cl_uchar)random_below(1 + random_below(BINS))]++;
  start("histogram");
  pass_buffer(data, sizeof data);
  pass_int(N);
  cl_mem result = pass_buffer(bins, sizeof bins);
  run(1, (size_t[]){3000}, (size_t[]){50}, result, bins, sizeof bins);
  for (int i = 0; i < BINS; i++) EXPECT(bins[i] == expected[i]);
}

int main(void) {
  static char source[1 << 14];
  FILE *file = fopen("tests/kernels/textbook.cl", "r");
  EXPECT(file && fread(source, 1, sizeof source - 1, file));
  (void)fclose(file);
  host = open_host(0);
  program = build_source(&host, source);
  vector_add();
  mandelbrot();
  matrix_product(0);
  matrix_product(1);
  reduce();
  nbody();
  black_scholes();
  histogram();
  return 0;
}
