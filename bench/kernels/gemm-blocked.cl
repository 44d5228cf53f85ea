// C = alpha * A * B. A work-group makes 64x64 of C from local tiles, and a work-item keeps 4x4 of it in registers.
#define TILE 64
#define DEPTH 16
#define WORK 4

__kernel __attribute__((reqd_work_group_size(TILE / WORK, TILE / WORK, 1)))
void sgemm(const int N, const int K, const float alpha, const __global float *restrict A,
           const __global float *restrict B, __global float *restrict C) {
  __local float a_tile[DEPTH][TILE + 1];
  __local float b_tile[DEPTH][TILE];
  const int tx = get_local_id(0), ty = get_local_id(1), tid = ty * (TILE / WORK) + tx;
  const int row0 = get_group_id(1) * TILE, col0 = get_group_id(0) * TILE;

  float acc[WORK][WORK] = {{0.0f}};
  for (int k0 = 0; k0 < K; k0 += DEPTH) {
    const int a_row = tid / (DEPTH / 4), a_col = tid % (DEPTH / 4) * 4;
    const float4 a4 = vload4(0, A + (row0 + a_row) * K + k0 + a_col);
    a_tile[a_col + 0][a_row] = a4.s0;
    a_tile[a_col + 1][a_row] = a4.s1;
    a_tile[a_col + 2][a_row] = a4.s2;
    a_tile[a_col + 3][a_row] = a4.s3;
    vstore4(vload4(tx, B + (k0 + ty) * N + col0), tx, b_tile[ty]);
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
      float b[WORK];
#pragma unroll
      for (int j = 0; j < WORK; j++) b[j] = b_tile[k][tx * WORK + j];
#pragma unroll
      for (int i = 0; i < WORK; i++) {
        const float a = a_tile[k][ty * WORK + i];
#pragma unroll
        for (int j = 0; j < WORK; j++) acc[i][j] = mad(a, b[j], acc[i][j]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = 0; i < WORK; i++) vstore4(alpha * vload4(0, acc[i]), tx, C + (row0 + ty * WORK + i) * N + col0);
}
