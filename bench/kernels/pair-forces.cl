#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Screened Coulomb forces from the ions within a cut-off. An ion is x, y, z and its charge.
kernel void forces(global const double *positions, global const double *ions, int count, global double *out,
                   float cutoff, float screening) {
  int i = get_global_id(0);
  double x = positions[3 * i], y = positions[3 * i + 1], z = positions[3 * i + 2];
  double fx = 0, fy = 0, fz = 0;
  for (int j = 0; j < count; j++) {
    double dx = x - ions[4 * j], dy = y - ions[4 * j + 1], dz = z - ions[4 * j + 2];
    double r2 = dx * dx + dy * dy + dz * dz;
    if (r2 < cutoff * cutoff) {
      double r = sqrt(r2);
      double force = ions[4 * j + 3] * exp(-screening * r) * (1 + screening * r) / (r2 * r);
      fx += force * dx;
      fy += force * dy;
      fz += force * dz;
    }
  }
  out[3 * i] = fx;
  out[3 * i + 1] = fy;
  out[3 * i + 2] = fz;
}
