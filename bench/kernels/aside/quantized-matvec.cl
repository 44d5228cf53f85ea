// A matrix of 4-bit weights times a vector, as in a language model. A work-group sums one row.
#define BLOCK_WEIGHTS 32

typedef struct __attribute__((packed)) {
  half scale;
  uchar nibbles[BLOCK_WEIGHTS / 2];
} Block;

__kernel void matvec_q4(__global const Block *matrix, __global const float *x, __global float *y, const int columns,
                        __local float *partial) {
  const int row = get_group_id(0), tid = get_local_id(0), threads = get_local_size(0);
  const int blocks_in_row = columns / BLOCK_WEIGHTS;

  // Four work-items share a block.
  const int offset = 4 * (tid % 4);
  float sum = 0;
  for (int i = tid / 4; i < blocks_in_row; i += threads / 4) {
    __global const Block *block = &matrix[row * blocks_in_row + i];
    __global const float *xs = x + i * BLOCK_WEIGHTS + offset;
    float products = 0;
    for (int j = 0; j < 4; j++) {
      const uchar pair = block->nibbles[offset + j];
      products += ((pair & 0xF) - 8) * xs[j] + ((pair >> 4) - 8) * xs[j + BLOCK_WEIGHTS / 2];
    }
    sum += vload_half(0, &block->scale) * products;
  }

  partial[tid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = threads / 2; s > 0; s >>= 1) {
    if (tid < s) partial[tid] += partial[tid + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (tid == 0) y[row] = partial[0];
}
