// One step of a D2Q9 fluid on a periodic grid: streaming, then collision or a bounce off an obstacle.
#define Q 9
__constant int CX[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int CY[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int OPPOSITE[Q] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant float WEIGHT[Q] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

__kernel void stream_collide(__global const float *src, __global float *dst, __global const uchar *solid, int nx, int ny,
                             float omega) {
  int x = get_global_id(0), y = get_global_id(1);
  int cell = x + y * nx, cells = nx * ny;

  float f[Q];
  for (int q = 0; q < Q; q++) f[q] = src[q * cells + (x - CX[q] + nx) % nx + (y - CY[q] + ny) % ny * nx];

  if (solid[cell]) {
    for (int q = 0; q < Q; q++) dst[q * cells + cell] = f[OPPOSITE[q]];
    return;
  }

  float rho = 0.f, ux = 0.f, uy = 0.f;
  for (int q = 0; q < Q; q++) {
    rho += f[q];
    ux += CX[q] * f[q];
    uy += CY[q] * f[q];
  }
  ux /= rho;
  uy /= rho;
  for (int q = 0; q < Q; q++) {
    float cu = 3.f * (CX[q] * ux + CY[q] * uy);
    float equilibrium = WEIGHT[q] * rho * (1.f + cu + 0.5f * cu * cu - 1.5f * (ux * ux + uy * uy));
    dst[q * cells + cell] = f[q] + omega * (equilibrium - f[q]);
  }
}
