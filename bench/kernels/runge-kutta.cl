// Integrates the Lorenz system from many starting points, by the classical fourth-order method.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define DIM 3

typedef double real;

void derivative(const real *y, real rho, real *dy) {
  dy[0] = 10.0 * (y[1] - y[0]);
  dy[1] = y[0] * (rho - y[2]) - y[1];
  dy[2] = y[0] * y[1] - 8.0 / 3.0 * y[2];
}

__kernel void integrate(__global const real *start, __global real *end, int count, int steps) {
  int id = get_global_id(0);
  if (id >= count) return;
  const real h = 1.0 / steps, rho = 20.0 + 10.0 * id / count;
  real y[DIM], at[DIM], k1[DIM], k2[DIM], k3[DIM], k4[DIM];
  int d;
  for (d = 0; d < DIM; d++) y[d] = start[d * count + id];

  for (int step = 0; step < steps; step++) {
    derivative(y, rho, k1);
    for (d = 0; d < DIM; d++) at[d] = y[d] + 0.5 * h * k1[d];
    derivative(at, rho, k2);
    for (d = 0; d < DIM; d++) at[d] = y[d] + 0.5 * h * k2[d];
    derivative(at, rho, k3);
    for (d = 0; d < DIM; d++) at[d] = y[d] + h * k3[d];
    derivative(at, rho, k4);
    for (d = 0; d < DIM; d++) y[d] += h / 6.0 * (k1[d] + 2.0 * k2[d] + 2.0 * k3[d] + k4[d]);
  }
  for (d = 0; d < DIM; d++) end[d * count + id] = y[d];
}
