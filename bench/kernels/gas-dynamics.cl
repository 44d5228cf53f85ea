// One finite-volume step of the Euler equations in two dimensions, with the HLL flux and open edges.
// A cell holds density, the two momenta and energy.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define GAMMA 1.4
#define CELL(i, j) U[clamp((j), 0, ny - 1) * nx + clamp((i), 0, nx - 1)]

// Along x. Callers swap the momenta for y.
double4 physical_flux(double4 u, double *velocity, double *sound_speed) {
  double volume = 1.0 / u.x;
  double p = (GAMMA - 1.0) * (u.w - 0.5 * (u.y * u.y + u.z * u.z) * volume);
  p = fmax(p, 1e-12);
  *velocity = u.y * volume;
  *sound_speed = sqrt(GAMMA * p * volume);
  return u * *velocity + (double4)(0.0, p, 0.0, p * *velocity);
}

double4 hll_flux(double4 uL, double4 uR) {
  double vL, vR, cL, cR;
  double4 fL = physical_flux(uL, &vL, &cL);
  double4 fR = physical_flux(uR, &vR, &cR);
  double sL = fmin(vL - cL, vR - cR);
  double sR = fmax(vL + cL, vR + cR);

  if (sL >= 0.0) return fL;
  if (sR <= 0.0) return fR;
  return (sR * fL - sL * fR + sL * sR * (uR - uL)) * (1.0 / (sR - sL));
}

__kernel void advance(__global const double4 *U, __global double4 *U_next, int nx, int ny, float dt_over_dx) {
  int i = get_global_id(0), j = get_global_id(1);
  double4 u = CELL(i, j);

  double4 east = hll_flux(u, CELL(i + 1, j));
  double4 west = hll_flux(CELL(i - 1, j), u);
  double4 north = hll_flux(u.xzyw, CELL(i, j + 1).xzyw).xzyw;
  double4 south = hll_flux(CELL(i, j - 1).xzyw, u.xzyw).xzyw;

  U_next[j * nx + i] = u - (double)dt_over_dx * (east - west + north - south);
}
