/* Kept aside: linear algebra and neural networks. */
#include "../cases.h"

static void softmax(Bench *b) {
  size_t rows = b->scale << 10, length = 1000, items = 64;
  cl_mem scores = random_floats(b, rows * length, -6, 6);
  add_step(b, "softmax", line(rows * items), line(items), "mmzl", scores,
           result(b, rows * length * sizeof(float), FLOATS), length, items * sizeof(float));
}

static void quantized_matvec(Bench *b) {
  enum { BLOCK_WEIGHTS = 32, BLOCK_HALVES = 9, HALF_OF_A_64TH = 0x2400, HALF_FRACTION = 0x3ff };
  size_t rows = b->scale << 11, columns = 4096, items = 64, halves = rows * columns / BLOCK_WEIGHTS * BLOCK_HALVES;
  cl_half *blocks = random_bytes(b, halves * sizeof *blocks);
  for (size_t i = 0; i < halves; i += BLOCK_HALVES) blocks[i] = HALF_OF_A_64TH | (blocks[i] & HALF_FRACTION);
  cl_mem matrix = upload(b, blocks, halves * sizeof *blocks), x = random_floats(b, columns, -1, 1);
  add_step(b, "matvec_q4", line(rows * items), line(items), "mmmzl", matrix, x, result(b, rows * sizeof(float), FLOATS),
           columns, items * sizeof(float));
}

static void gemm_blocked(Bench *b) {
  size_t n = 512 * b->side_scale, depth = 512;
  cl_mem left = random_floats(b, n * depth, -1, 1), right = random_floats(b, depth * n, -1, 1);
  add_step(b, "sgemm", square(n / 4), tile_of_items, "zzfmmm", n, depth, 0.75, left, right,
           result(b, n * n * sizeof(float), FLOATS));
}

static void unfold(Bench *b) {
  size_t planes = 128 * b->scale, size = 56, window = 3, stride = 2, out_size = size / stride;
  size_t count = planes * window * window * out_size * out_size;
  cl_mem images = random_floats(b, planes * size * size, -1, 1);
  add_step(b, "unfold", line(count / 4), row_of_items, "zmzzzizm", count, images, size, window, stride, 1, out_size,
           result(b, count * sizeof(float), FLOATS));
}

static void attention(Bench *b) {
  size_t heads = 48 * b->scale, length = 192, width = 32, count = heads * length * width;
  cl_mem queries = random_floats(b, count, -2, 2), keys = random_floats(b, count, -2, 2);
  cl_mem values = random_floats(b, count, -1, 1);
  add_step(b, "attend", (Range){length, heads, 0}, (Range){64, 1, 0}, "mmmmzf", queries, keys, values,
           result(b, count * sizeof(float), FLOATS), length, 0.177);
}

const Case aside_algebra_cases[] = {
    {"aside/softmax", softmax, 1e-5, false},           {"aside/quantized-matvec", quantized_matvec, 1e-5, false},
    {"aside/gemm-blocked", gemm_blocked, 1e-5, false}, {"aside/unfold", unfold, 0, false},
    {"aside/attention", attention, 1e-5, false},       {0},
};
