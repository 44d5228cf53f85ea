/* Physics, finance and other work that is bound by floating-point arithmetic. */
#include "cases.h"

static void particles(Bench *b) {
  size_t n = b->scale << 19;
  cl_mem position = random_floats(b, 4 * n, 0, 1), velocity = random_floats(b, 4 * n, -1, 1);
  add_step(b, "move_particles", line(n), any, "mmmf", position, velocity, result(b, n * sizeof(cl_float4), FLOATS), .1);
}

static void stencil(Bench *b) {
  size_t n = 1440 * b->side_scale;
  cl_mem in = random_floats(b, n * n, 0, 1);
  add_step(b, "diffuse", square(n), any, "mmzzf", in, result(b, n * n * sizeof(float), FLOATS), n, n, 0.2);
}

static void stencil_double(Bench *b) {
  size_t n = 128 * b->side_scale, depth = 64, count = n * n * depth;
  cl_mem in = random_doubles(b, count), out = result(b, count * sizeof(double), DOUBLES);
  add_step(b, "jacobi", (Range){n, n, depth}, any, "mmzzz", in, out, n, n, depth);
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

static void pair_forces(Bench *b) {
  size_t n = b->scale << 14, count = 64;
  cl_mem positions = random_doubles(b, 3 * n), ions = random_doubles(b, 4 * count);
  add_step(b, "forces", line(n), any, "mmzmff", positions, ions, count, result(b, 3 * n * sizeof(double), DOUBLES),
           0.75, 2.0);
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

static void rigid_bodies(Bench *b) {
  size_t n = 98304 * b->scale, body_floats = 16, obstacle_count = 12;
  cl_mem before = random_floats(b, n * body_floats, 0.5F, 4), after = zeros(b, n * body_floats * sizeof(float));
  cl_mem obstacles = random_floats(b, 4 * obstacle_count, 0.5F, 2.5F);
  add_step(b, "advance", line(n), any, "mmmzf", before, after, obstacles, obstacle_count, 0.02);
  add_step(b, "to_vertices", line(n), any, "mm", after, result(b, 3 * n * sizeof(float), FLOATS));
}

static void runge_kutta(Bench *b) {
  size_t n = b->scale << 14;
  cl_mem start = random_doubles(b, 3 * n);
  add_step(b, "integrate", line(n), any, "mmzi", start, result(b, 3 * n * sizeof(double), DOUBLES), n, 100);
}

static void gas_dynamics(Bench *b) {
  size_t n = 416 * b->side_scale, size = n * n * sizeof(cl_double4);
  double *cells = allocate(size);
  const float lowest[] = {0.8F, -1, -1, 2}, highest[] = {1.6F, 1, 1, 3};
  for (size_t i = 0; i < 4 * n * n; i++) cells[i] = random_float(b, lowest[i % 4], highest[i % 4]) / 3.0;
  cl_mem before = upload(b, cells, size);
  add_step(b, "advance", square(n), (Range){32, 4, 0}, "mmzzf", before, result(b, size, DOUBLES), n, n, 0.1);
}

const Case simulation_cases[] = {
    {"particles", particles, 1e-6, false},           {"stencil", stencil, 1e-6, false},
    {"stencil-double", stencil_double, 1e-14, true}, {"nbody", nbody, 1e-4, false},
    {"potential", potential, 1e-5, false},           {"pair-forces", pair_forces, 1e-12, true},
    {"black-scholes", black_scholes, 1e-5, false},   {"haversine", haversine, 1e-5, false},
    {"mandelbrot", mandelbrot, 5e-2, false},         {"raytracer", raytracer, 1e-2, false},
    {"rigid-bodies", rigid_bodies, 1e-5, false},     {"runge-kutta", runge_kutta, 1e-10, true},
    {"gas-dynamics", gas_dynamics, 1e-13, true},     {0},
};
