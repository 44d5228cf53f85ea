/* Kept aside: physics and finance. */
#include "../cases.h"

static void lattice_boltzmann(Bench *b) {
  size_t n = 384 * b->side_scale, values = 9 * n * n;
  cl_uchar *is_solid = allocate(n * n);
  for (size_t i = 0; i < n * n; i++) is_solid[i] = i % n % 96 < 20 && i / n % 64 < 12;
  cl_mem solid = upload(b, is_solid, n * n), start = random_floats(b, values, 0.08F, 0.12F);
  cl_mem between = zeros(b, values * sizeof(float)), end = result(b, values * sizeof(float), FLOATS);
  add_step(b, "stream_collide", square(n), any, "mmmzzf", start, between, solid, n, n, 1.2);
  add_step(b, "stream_collide", square(n), any, "mmmzzf", between, end, solid, n, n, 1.2);
}

static void rigid_bodies(Bench *b) {
  size_t n = 98304 * b->scale, body_floats = 16, obstacle_count = 12;
  cl_mem before = random_floats(b, n * body_floats, 0.5F, 4), after = zeros(b, n * body_floats * sizeof(float));
  cl_mem obstacles = random_floats(b, 4 * obstacle_count, 0.5F, 2.5F);
  add_step(b, "advance", line(n), any, "mmmzf", before, after, obstacles, obstacle_count, 0.02);
  add_step(b, "to_vertices", line(n), any, "mm", after, result(b, 3 * n * sizeof(float), FLOATS));
}

static void monte_carlo(Bench *b) {
  size_t paths = b->scale << 14;
  cl_mem seeds = random_buffer(b, paths * sizeof(cl_uint));
  add_step(b, "price", line(paths), any, "mmifffff", seeds, result(b, paths * sizeof(float), FLOATS), 64, 100.0, 95.0,
           0.03, 0.8, 0.7);
}

static void runge_kutta(Bench *b) {
  size_t n = b->scale << 14;
  cl_mem start = random_doubles(b, 3 * n);
  add_step(b, "integrate", line(n), any, "mmzi", start, result(b, 3 * n * sizeof(double), DOUBLES), n, 100);
}

const Case aside_simulation_cases[] = {
    {"aside/lattice-boltzmann", lattice_boltzmann, 1e-5, false},
    {"aside/rigid-bodies", rigid_bodies, 1e-5, false},
    {"aside/monte-carlo", monte_carlo, 1e-4, false},
    {"aside/runge-kutta", runge_kutta, 1e-10, true},
    {0},
};
