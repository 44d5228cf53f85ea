#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define AT(x, y, z) (((z)*ny + (y)) * nx + (x))

kernel void jacobi(global const double *in, global double *out, int nx, int ny, int nz) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x == 0 || y == 0 || z == 0 || x == nx - 1 || y == ny - 1 || z == nz - 1) return;
  double around = in[AT(x - 1, y, z)] + in[AT(x + 1, y, z)] + in[AT(x, y - 1, z)] + in[AT(x, y + 1, z)] +
                  in[AT(x, y, z - 1)] + in[AT(x, y, z + 1)];
  out[AT(x, y, z)] = 0.4 * in[AT(x, y, z)] + 0.1 * around;
}
