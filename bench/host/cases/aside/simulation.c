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

static void monte_carlo(Bench *b) {
  size_t paths = b->scale << 14;
  cl_mem seeds = random_buffer(b, paths * sizeof(cl_uint));
  add_step(b, "price", line(paths), any, "mmifffff", seeds, result(b, paths * sizeof(float), FLOATS), 64, 100.0, 95.0,
           0.03, 0.8, 0.7);
}

const Case aside_simulation_cases[] = {
    {"aside/lattice-boltzmann", lattice_boltzmann, 1e-5, false},
    {"aside/monte-carlo", monte_carlo, 1e-4, false},
    {0},
};
