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

static void fluid_density(Bench *b) {
  size_t side = 28 * b->side_scale, depth = 16, cells = side * side * depth, fullest = 6;
  cl_uint *starts = allocate((cells + 1) * sizeof *starts);
  cl_float4 *points = allocate(cells * fullest * sizeof *points);
  for (size_t c = 0; c < cells; c++) {
    const size_t corner[] = {c % side, c / side % side, c / side / side};
    starts[c + 1] = starts[c] + (cl_uint)(fullest - random_bits(b) % 5);
    for (size_t i = starts[c]; i < starts[c + 1]; i++) {
      for (int axis = 0; axis < 3; axis++) points[i].s[axis] = (float)corner[axis] + random_float(b, 0, 0.999F);
      points[i].s[3] = random_float(b, 0.9F, 1.1F);
    }
  }
  size_t n = starts[cells], padded = (n + GROUP - 1) / GROUP * GROUP;
  cl_mem particles = upload(b, points, n * sizeof *points);
  cl_mem cell_starts = upload(b, starts, (cells + 1) * sizeof *starts);
  add_step(b, "computeDensity", line(padded), row_of_items, "mmmzzzff", particles, cell_starts,
           result(b, n * sizeof(cl_float2), FLOATS), n, side, depth, 5.0, 0.5);
}

typedef struct Bond {
  double price, coupon_rate, years_to_next_coupon;
  cl_int coupons_left, coupons_per_year;
} Bond;

static void bond_yield(Bench *b) {
  size_t n = b->scale << 14;
  Bond *book = allocate(n * sizeof *book);
  for (Bond *bond = book; bond < book + n; bond++) {
    bond->coupons_per_year = 1 << random_bits(b) % 3;
    bond->coupons_left = 4 + (cl_int)(random_bits(b) % 33);
    bond->years_to_next_coupon = (1 + random_bits(b) % 360) / 360.0 / bond->coupons_per_year;
    bond->coupon_rate = (16 + random_bits(b) % 48) / 800.0;
    bond->price = 85 + random_bits(b) % 2000 / 100.0;
  }
  cl_mem bonds = upload(b, book, n * sizeof *book);
  add_step(b, "solveYields", line(n), line(128), "mmz", bonds, result(b, n * sizeof(cl_double2), DOUBLES), n);
}

const Case aside_simulation_cases[] = {
    {"aside/lattice-boltzmann", lattice_boltzmann, 1e-5, false},
    {"aside/monte-carlo", monte_carlo, 1e-4, false},
    {"aside/fluid-density", fluid_density, 1e-5, false},
    {"aside/bond-yield", bond_yield, 1e-9, true},
    {0},
};
