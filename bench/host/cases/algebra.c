/* Linear algebra, transforms and the layers of neural networks. */
#include "cases.h"

static void triad(Bench *b) {
  size_t n = b->scale << 21;
  cl_mem x = random_floats(b, n, -1, 1), y = random_floats(b, n, -1, 1);
  add_step(b, "triad", line(n), any, "mmmfz", x, y, result(b, n * sizeof(float), FLOATS), 2.5, n);
}

static void matrix_product(Bench *b, Range local) {
  size_t n = 480 * b->side_scale;
  cl_mem left = random_floats(b, n * n, -1, 1), right = random_floats(b, n * n, -1, 1);
  add_step(b, "matmul", square(n), local, "mmmz", left, right, result(b, n * n * sizeof(float), FLOATS), n);
}

static void matmul(Bench *b) { matrix_product(b, any); }

static void matmul_tiled(Bench *b) { matrix_product(b, tile_of_items); }

/* Rows have 4 to 27 entries, within a band. */
static void spmv(Bench *b) {
  size_t rows = b->scale << 17, band = 4096;
  cl_uint *starts = allocate((rows + 1) * sizeof *starts);
  for (size_t row = 0; row < rows; row++) starts[row + 1] = starts[row] + 4 + random_bits(b) % 24;
  size_t entries = starts[rows];
  cl_uint *columns = allocate(entries * sizeof *columns);
  for (size_t row = 0; row < rows; row++)
    for (size_t j = starts[row]; j < starts[row + 1]; j++) columns[j] = (row + random_bits(b) % band) % rows;
  cl_mem row_starts = upload(b, starts, (rows + 1) * sizeof *starts);
  cl_mem indices = upload(b, columns, entries * sizeof *columns);
  cl_mem values = random_floats(b, entries, -1, 1), x = random_floats(b, rows, -1, 1);
  add_step(b, "spmv", line(rows), any, "mmmmmz", row_starts, indices, values, x,
           result(b, rows * sizeof(float), FLOATS), rows);
}

static void fft(Bench *b) {
  size_t n = b->scale << 18;
  cl_mem from = random_floats(b, 2 * n, -1, 1);
  cl_mem stages[] = {zeros(b, n * sizeof(cl_float2)), zeros(b, n * sizeof(cl_float2))};
  for (size_t length = 1; length < n; length *= 2) {
    cl_mem to = stages[from == stages[0]];
    add_step(b, "fft_stage", line(n / 2), any, "mmz", from, to, length);
    from = to;
  }
  set_result(b, from, FLOATS);
}

static void fourier_sum(Bench *b) {
  size_t n = b->scale << 14, count = 128;
  cl_mem samples = random_floats(b, 4 * count, -8, 8), points = random_floats(b, 4 * n, -0.5F, 0.5F);
  add_step(b, "transform", line(n), any, "mzmm", samples, count, points, result(b, n * sizeof(cl_float2), FLOATS));
}

static void byte_dot(Bench *b) {
  size_t rows = b->scale * DENSE_ROWS;
  cl_mem weights = random_buffer(b, rows * DENSE_LENGTH), inputs = random_buffer(b, (size_t)DENSE_BATCH * DENSE_LENGTH);
  add_step(b, "dense", (Range){rows, DENSE_BATCH, 0}, any, "mmmzi", weights, inputs,
           result(b, rows * DENSE_BATCH * sizeof(cl_int), INTS), rows, DENSE_LENGTH);
}

/* Of either sign, from 1/8 up to 2. */
static cl_mem random_halves(Bench *b, size_t count) {
  cl_half *values = allocate(count * sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = (random_bits(b) & 0x8fff) | 0x3000;
  return upload(b, values, count * sizeof *values);
}

static void half_residual(Bench *b) {
  size_t n = b->scale << 21;
  cl_mem input = random_halves(b, n), skip = random_halves(b, n);
  add_step(b, "residual", line(n), any, "mmmf", input, skip, result(b, n * sizeof(cl_half), BYTES), 0.1);
}

static void conv_layer(Bench *b) {
  size_t n = 64 * b->side_scale, side = 2 * n, channels = 16, filters = 32;
  cl_mem in = random_floats(b, side * side * channels, 0, 1), weights = random_floats(b, 9 * channels * filters, -1, 1);
  cl_mem biases = random_floats(b, filters, -1, 1), out = result(b, n * n * filters * sizeof(float), FLOATS);
  add_step(b, "layer", (Range){n, n, filters}, any, "mmmmzz", in, weights, biases, out, side, channels);
}

static void cholesky(Bench *b) {
  size_t systems = b->scale << 9, n = 32, rows = systems * n;
  /* Only the lower triangles count, and a heavy diagonal makes them positive definite. */
  double *entries = allocate(rows * n * sizeof *entries);
  for (size_t i = 0; i < rows * n; i++) entries[i] = random_float(b, -1, 1) / 3.0 + (i / n % n == i % n ? 12 : 0);
  cl_mem matrices = upload(b, entries, rows * n * sizeof *entries), right_sides = random_doubles(b, rows);
  add_step(b, "solve", line(rows), line(n), "mmm", matrices, right_sides, result(b, rows * sizeof(double), DOUBLES));
}

static void unfold(Bench *b) {
  size_t planes = 128 * b->scale, size = 56, window = 3, stride = 2, out_size = size / stride;
  size_t count = planes * window * window * out_size * out_size;
  cl_mem images = random_floats(b, planes * size * size, -1, 1);
  add_step(b, "unfold", line(count / 4), row_of_items, "zmzzzizm", count, images, size, window, stride, 1, out_size,
           result(b, count * sizeof(float), FLOATS));
}

static void gemm_blocked(Bench *b) {
  size_t n = 512 * b->side_scale, depth = 512;
  cl_mem left = random_floats(b, n * depth, -1, 1), right = random_floats(b, depth * n, -1, 1);
  add_step(b, "sgemm", square(n / 4), tile_of_items, "zzfmmm", n, depth, 0.75, left, right,
           result(b, n * n * sizeof(float), FLOATS));
}

const Case algebra_cases[] = {
    {"triad", triad, 1e-6, false},
    {"matmul", matmul, 1e-5, false},
    {"matmul-tiled", matmul_tiled, 1e-5, false},
    {"spmv", spmv, 1e-5, false},
    {"fft", fft, 1e-5, false},
    {"fourier-sum", fourier_sum, 1e-4, false},
    {"byte-dot", byte_dot, 0, false},
    {"half-residual", half_residual, 0, false},
    {"conv-layer", conv_layer, 1e-5, false},
    {"cholesky", cholesky, 1e-12, true},
    {"unfold", unfold, 0, false},
    {"gemm-blocked", gemm_blocked, 1e-5, false},
    {0},
};
