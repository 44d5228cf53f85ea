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

static void attention(Bench *b) {
  size_t heads = 48 * b->scale, length = 192, width = 32, count = heads * length * width;
  cl_mem queries = random_floats(b, count, -2, 2), keys = random_floats(b, count, -2, 2);
  cl_mem values = random_floats(b, count, -1, 1);
  add_step(b, "attend", (Range){length, heads, 0}, (Range){64, 1, 0}, "mmmmzf", queries, keys, values,
           result(b, count * sizeof(float), FLOATS), length, 0.177);
}

const Case aside_algebra_cases[] = {
    {"aside/softmax", softmax, 1e-5, false},
    {"aside/quantized-matvec", quantized_matvec, 1e-5, false},

    {"aside/attention", attention, 1e-5, false},
    {0},
};
