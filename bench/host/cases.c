/* The data and the launches of each kernel in bench/kernels. */
#include "bench.h"

#include <stddef.h>

enum { GROUP = 256, TILE = 16 };

static const Range any = {0}, row_of_items = {GROUP, 0, 0}, tile_of_items = {TILE, TILE, 0};

static Range line(size_t count) { return (Range){count, 0, 0}; }
static Range square(size_t side) { return (Range){side, side, 0}; }

static cl_mem result(Bench *b, size_t size, Element element) {
  set_result(b, zeros(b, size), element);
  return b->result;
}

static cl_mem random_buffer(Bench *b, size_t size) { return upload(b, random_bytes(b, size), size); }

static void triad(Bench *b) {
  size_t n = b->scale << 21;
  cl_mem x = random_floats(b, n, -1, 1), y = random_floats(b, n, -1, 1);
  add_step(b, "triad", line(n), any, "mmmfz", x, y, result(b, n * sizeof(float), FLOATS), 2.5, n);
}

static void particles(Bench *b) {
  size_t n = b->scale << 19;
  cl_mem position = random_floats(b, 4 * n, 0, 1), velocity = random_floats(b, 4 * n, -1, 1);
  add_step(b, "move_particles", line(n), any, "mmmf", position, velocity, result(b, n * sizeof(cl_float4), FLOATS), .1);
}

static void matrix_product(Bench *b, Range local) {
  size_t n = 480 * b->side_scale;
  cl_mem left = random_floats(b, n * n, -1, 1), right = random_floats(b, n * n, -1, 1);
  add_step(b, "matmul", square(n), local, "mmmz", left, right, result(b, n * n * sizeof(float), FLOATS), n);
}

static void matmul(Bench *b) { matrix_product(b, any); }
static void matmul_tiled(Bench *b) { matrix_product(b, tile_of_items); }

static void transpose(Bench *b) {
  size_t n = 1440 * b->side_scale;
  cl_mem in = random_floats(b, n * n, -1, 1);
  add_step(b, "transpose", square(n), tile_of_items, "mmzz", in, result(b, n * n * sizeof(float), FLOATS), n, n);
}

static void reduction(Bench *b) {
  size_t n = b->scale << 21;
  cl_mem in = random_floats(b, n, 0, 1), sums = result(b, n / GROUP * sizeof(float), FLOATS);
  add_step(b, "reduce", line(n), row_of_items, "mmlz", in, sums, GROUP * sizeof(float), n);
}

/* The totals of the blocks are scanned in turn, until one block holds them all. */
static void scan_level(Bench *b, cl_mem in, cl_mem out, size_t n) { // NOLINT(misc-no-recursion)
  const size_t largest_block = 2 * (size_t)GROUP, block = n < largest_block ? n : largest_block, blocks = n / block;
  cl_mem totals = zeros(b, blocks * sizeof(cl_uint));
  add_step(b, "scan_blocks", line(n / 2), line(block / 2), "mmml", in, out, totals, block * sizeof(cl_uint));
  if (blocks == 1) return;
  cl_mem offsets = zeros(b, blocks * sizeof(cl_uint));
  scan_level(b, totals, offsets, blocks);
  add_step(b, "add_offsets", line(n), any, "mmz", out, offsets, block);
}

static void scan(Bench *b) {
  size_t n = b->scale << 20;
  cl_mem in = random_buffer(b, n * sizeof(cl_uint));
  scan_level(b, in, result(b, n * sizeof(cl_uint), INTS), n);
}

static void bitonic(Bench *b) {
  size_t n = b->scale << 18;
  cl_mem in = random_buffer(b, n * sizeof(cl_uint)), keys = result(b, n * sizeof(cl_uint), INTS);
  add_step(b, "copy", line(n), any, "mm", in, keys);
  for (size_t size = 2; size <= n; size *= 2)
    for (size_t distance = size / 2; distance; distance /= 2)
      add_step(b, "bitonic_step", line(n), any, "mzz", keys, size, distance);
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

static void stencil(Bench *b) {
  size_t n = 1440 * b->side_scale;
  cl_mem in = random_floats(b, n * n, 0, 1);
  add_step(b, "diffuse", square(n), any, "mmzzf", in, result(b, n * n * sizeof(float), FLOATS), n, n, 0.2);
}

static void stencil_double(Bench *b) {
  size_t n = 128 * b->side_scale, depth = 64, count = n * n * depth;
  double *values = allocate(count * sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = random_bits(b) / 3e9;
  cl_mem in = upload(b, values, count * sizeof *values), out = result(b, count * sizeof(double), DOUBLES);
  add_step(b, "jacobi", (Range){n, n, depth}, any, "mmzzz", in, out, n, n, depth);
}

static void convolution(Bench *b) {
  size_t n = 768 * b->side_scale, size = n * n * sizeof(cl_uchar4);
  cl_mem in = random_buffer(b, size), weights = random_floats(b, 25, 0, 0.08F);
  add_step(b, "convolve", square(n), any, "mmmizz", in, result(b, size, BYTES), weights, 2, n, n);
}

static void image_rotate(Bench *b) {
  size_t n = 768 * b->side_scale, size = n * n * sizeof(cl_uchar4);
  cl_mem in = upload_image(b, random_bytes(b, size), n, CL_MEM_READ_ONLY);
  set_result(b, upload_image(b, allocate(size), n, CL_MEM_WRITE_ONLY), BYTES);
  add_step(b, "rotate_image", square(n), any, "mmff", in, b->result, 0.6, 0.8);
}

static void nbody(Bench *b) {
  size_t n = 4096 * b->scale;
  cl_mem bodies = random_floats(b, 4 * n, 0, 1);
  add_step(b, "accelerate", line(n), any, "mmzf", bodies, result(b, n * sizeof(cl_float4), FLOATS), n, 0.01);
}

static void potential(Bench *b) {
  size_t n = 192 * b->side_scale, count = 512;
  cl_mem atoms = random_floats(b, 4 * count, 0, 1), grid = result(b, n * n * sizeof(float), FLOATS);
  add_step(b, "potential", square(n), tile_of_items, "mzmfl", atoms, count, grid, 1.0 / (double)n,
           sizeof(cl_float4) * TILE * TILE);
}

static void black_scholes(Bench *b) {
  size_t n = b->scale << 20;
  cl_mem spot = random_floats(b, n, 5, 30), strike = random_floats(b, n, 1, 100), years = random_floats(b, n, .25F, 10);
  cl_mem calls = result(b, n * sizeof(float), FLOATS), puts = zeros(b, n * sizeof(float));
  add_step(b, "price", line(n), any, "mmmmmff", spot, strike, years, calls, puts, 0.02, 0.3);
}

static void haversine(Bench *b) {
  size_t n = b->scale << 15, count = 16;
  cl_mem places = random_floats(b, 2 * n, -1.2F, 1.2F), cities = random_floats(b, 4 * count, 0, 1);
  add_step(b, "attraction", line(n), any, "mmzm", places, cities, count, result(b, n * sizeof(float), FLOATS));
}

static void mandelbrot(Bench *b) {
  size_t n = 768 * b->side_scale;
  cl_mem counts = result(b, n * n * sizeof(cl_int), INTS);
  add_step(b, "mandelbrot", square(n), any, "mfffi", counts, -2.0, -1.25, 2.5 / (double)n, 256);
}

static void collatz(Bench *b) {
  size_t n = b->scale << 18;
  add_step(b, "collatz", line(n), any, "m", result(b, n * sizeof(cl_uint), INTS));
}

static void raytracer(Bench *b) {
  size_t n = 512 * b->side_scale, count = 24, size = count * 2 * sizeof(cl_float4);
  float *spheres = allocate(size);
  for (size_t i = 0; i < size / sizeof *spheres; i++) {
    size_t field = i % 8;
    spheres[i] = field < 3 ? random_float(b, -3.5F, 3.5F) : random_float(b, 0.3F, field == 3 ? 1.2F : 0.8F);
  }
  cl_mem scene = upload(b, spheres, size), pixels = result(b, n * n * sizeof(cl_uchar4), BYTES);
  add_step(b, "render", square(n), tile_of_items, "mzmzz", scene, count, pixels, n, n);
}

static void histogram(Bench *b) {
  size_t n = b->scale << 22, bin_count = 256;
  cl_mem data = random_buffer(b, n), bins = result(b, bin_count * sizeof(cl_uint), INTS);
  add_step(b, "clear", line(bin_count), any, "m", bins);
  add_step(b, "histogram", line(n / 64), row_of_items, "mzm", data, n, bins);
}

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

static void sha1(Bench *b) {
  size_t n = b->scale << 18;
  cl_mem block = random_buffer(b, 64);
  add_step(b, "hash", line(n), any, "mm", block, result(b, n * sizeof(cl_uint), INTS));
}

static void random64(Bench *b) {
  size_t n = b->scale << 16;
  add_step(b, "darts", line(n), any, "mi", result(b, n * sizeof(cl_uint), INTS), 256);
}

static void kmeans(Bench *b) {
  size_t n = b->scale * 100000, clusters = 32, features = 16;
  cl_mem points = random_floats(b, n * features, 0, 1), centres = random_floats(b, clusters * features, 0, 1);
  add_step(b, "assign", line(n), any, "mmmzzz", points, centres, result(b, n * sizeof(cl_int), INTS), n, clusters,
           features);
}

/* Where a rounding error can flip a comparison, a few values differ by much, and so the tolerance is wide. */
const Case cases[] = {{"triad", triad, 1e-6, false},
                      {"particles", particles, 1e-6, false},
                      {"matmul", matmul, 1e-5, false},
                      {"matmul-tiled", matmul_tiled, 1e-5, false},
                      {"transpose", transpose, 0, false},
                      {"reduction", reduction, 1e-6, false},
                      {"scan", scan, 0, false},
                      {"bitonic", bitonic, 0, false},
                      {"fft", fft, 1e-5, false},
                      {"stencil", stencil, 1e-6, false},
                      {"stencil-double", stencil_double, 1e-14, true},
                      {"convolution", convolution, 1e-3, false},
                      {"image-rotate", image_rotate, 1e-2, false},
                      {"nbody", nbody, 1e-4, false},
                      {"potential", potential, 1e-5, false},
                      {"black-scholes", black_scholes, 1e-5, false},
                      {"haversine", haversine, 1e-5, false},
                      {"mandelbrot", mandelbrot, 5e-2, false},
                      {"collatz", collatz, 0, false},
                      {"raytracer", raytracer, 1e-2, false},
                      {"histogram", histogram, 0, false},
                      {"spmv", spmv, 1e-5, false},
                      {"sha1", sha1, 0, false},
                      {"random64", random64, 0, true},
                      {"kmeans", kmeans, 1e-2, false},
                      {NULL, NULL, 0, false}};
