// c = a × b, for matrices of n by n, where TILE divides n.
// Choose a kernel under Inputs, and time it under Compare.
#define TILE 16

// A work-group copies one tile of each matrix to local memory,
// where every number is then used TILE times.
kernel void tiled(global const float *a, global const float *b,
                  global float *c, int n) {
  local float from_a[TILE][TILE], from_b[TILE][TILE];
  int column = get_global_id(0), row = get_global_id(1);
  int x = get_local_id(0), y = get_local_id(1);

  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    from_a[y][x] = a[row * n + start + x];
    from_b[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE); // both tiles are complete

    for (int k = 0; k < TILE; k++) sum += from_a[y][k] * from_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE); // nobody reads them any more
  }
  c[row * n + column] = sum;
}

// Each work-item reads a whole row and column from global memory.
kernel void plain(global const float *a, global const float *b,
                  global float *c, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
