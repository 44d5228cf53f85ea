// Solves many small positive definite systems. A work-group factors one, with a row for each work-item.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define N 32

__kernel void solve(__global const double *matrices, __global const double *right_sides, __global double *solutions) {
  __local double L[N][N + 1], x[N];
  const int i = get_local_id(0);
  __global const double *A = matrices + get_group_id(0) * N * N;
  for (int row = 0; row < N; row++) L[row][i] = A[row * N + i];
  x[i] = right_sides[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int j = 0; j < N; j++) {
    double s = L[i][j];
    if (i >= j)
      for (int k = 0; k < j; k++) s -= L[i][k] * L[j][k];
    if (i == j) L[j][j] = sqrt(s);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i > j) L[i][j] = s / L[j][j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int j = 0; j < N; j++) {
    if (i == j) x[j] /= L[j][j];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i > j) x[i] -= L[i][j] * x[j];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = N - 1; j >= 0; j--) {
    if (i == j) x[j] /= L[j][j];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < j) x[i] -= L[j][i] * x[j];
  }
  solutions[get_global_id(0)] = x[i];
}
