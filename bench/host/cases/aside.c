/* The kernels that are kept aside. Do not read this file or bench/kernels/aside while you tune the compiler. */
#include "cases.h"

static void motion_search(Bench *b) {
  size_t n = 512 * b->side_scale, blocks = n / 8;
  cl_mem frame = random_buffer(b, n * n), previous = random_buffer(b, n * n);
  add_step(b, "search", square(blocks), any, "mmmzzi", frame, previous,
           result(b, blocks * blocks * sizeof(cl_short2), INTS), n, n, 3);
}

static void resize(Bench *b) {
  size_t from = 960 * b->side_scale, to = 1536 * b->side_scale;
  cl_mem in = random_buffer(b, from * from);
  add_step(b, "resize", square(to), any, "mzzmzf", in, from, from, result(b, to * to, BYTES), to,
           (double)from / (double)to);
}

static void inverse_transform(Bench *b) {
  size_t n = 2048 * b->side_scale;
  cl_mem levels = random_shorts(b, n * n, -20, 20), steps = random_shorts(b, 16, 10, 30),
         prediction = random_buffer(b, n * n);
  add_step(b, "reconstruct", square(n / 4), any, "mmmmz", levels, steps, prediction, result(b, n * n, BYTES), n);
}

static void equalizer(Bench *b) {
  size_t channels = b->scale << 12, frames = 256, bands = 4, n = channels * frames;
  /* Coefficients below a half keep the filters stable. */
  cl_mem in = random_buffer(b, n * sizeof(cl_short)), coefficients = random_floats(b, 5 * bands, -0.45F, 0.45F);
  add_step(b, "equalize", line(channels), any, "mmmzz", in, coefficients, result(b, n * sizeof(float), FLOATS),
           channels, frames);
}

static void crc32(Bench *b) {
  size_t n = b->scale << 15, length = 128, entries = 256;
  cl_uint *remainders = allocate(entries * sizeof *remainders);
  for (cl_uint i = 0; i < entries; i++) {
    remainders[i] = i;
    for (int bit = 0; bit < 8; bit++) remainders[i] = remainders[i] >> 1 ^ (remainders[i] & 1 ? 0xedb88320 : 0);
  }
  cl_mem table = upload(b, remainders, entries * sizeof *remainders), packets = random_buffer(b, n * length);
  add_step(b, "checksum", line(n), any, "mzmm", packets, length, table, result(b, n * sizeof(cl_uint), INTS));
}

static void softmax(Bench *b) {
  size_t rows = b->scale << 10, length = 1000, items = 64;
  cl_mem scores = random_floats(b, rows * length, -6, 6);
  add_step(b, "softmax", line(rows * items), line(items), "mmzl", scores,
           result(b, rows * length * sizeof(float), FLOATS), length, items * sizeof(float));
}

static void conv_layer(Bench *b) {
  size_t n = 64 * b->side_scale, side = 2 * n, channels = 16, filters = 32;
  cl_mem in = random_floats(b, side * side * channels, 0, 1), weights = random_floats(b, 9 * channels * filters, -1, 1);
  cl_mem biases = random_floats(b, filters, -1, 1), out = result(b, n * n * filters * sizeof(float), FLOATS);
  add_step(b, "layer", (Range){n, n, filters}, any, "mmmmzz", in, weights, biases, out, side, channels);
}

static void shortest_paths(Bench *b) {
  size_t n = 768 * b->side_scale, hubs = 32;
  cl_mem weights = random_shorts(b, n * n, 1, 1000), distances = result(b, n * n * sizeof(cl_int), INTS);
  add_step(b, "start", square(n), any, "mmz", weights, distances, n);
  for (size_t via = 0; via < hubs; via++) add_step(b, "relax", square(n), any, "mzz", distances, n, via);
}

static void feature_match(Bench *b) {
  size_t n = b->scale << 13, count = 192, descriptor_size = 32;
  cl_mem queries = random_buffer(b, n * descriptor_size), known = random_buffer(b, count * descriptor_size);
  add_step(b, "match", line(n), any, "mmzm", queries, known, count, result(b, n * sizeof(cl_int), INTS));
}

const Case aside_cases[] = {
    {"aside/motion-search", motion_search, 0, false},
    {"aside/resize", resize, 1e-3, false},
    {"aside/inverse-transform", inverse_transform, 0, false},
    {"aside/equalizer", equalizer, 1e-5, false},
    {"aside/crc32", crc32, 0, false},
    {"aside/softmax", softmax, 1e-5, false},
    {"aside/conv-layer", conv_layer, 1e-5, false},
    {"aside/shortest-paths", shortest_paths, 0, false},
    {"aside/feature-match", feature_match, 0, false},
    {0},
};
