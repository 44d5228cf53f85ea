// Causal attention with a running softmax. A work-item owns one query, and keys and values pass through local memory.
#define HEAD_DIM 32
#define VECS (HEAD_DIM / 4)
#define BLOCK_Q 64
#define BLOCK_KV 32

__kernel __attribute__((reqd_work_group_size(BLOCK_Q, 1, 1))) void attend(const __global float4 *Q,
                                                                          const __global float4 *K,
                                                                          const __global float4 *V, __global float4 *O,
                                                                          const int seq_len, const float scale) {
  __local float4 k_tile[BLOCK_KV][VECS];
  __local float4 v_tile[BLOCK_KV][VECS];

  const int tid = get_local_id(0);
  const int q_pos = get_global_id(0);
  const int head_offset = get_global_id(1) * seq_len * VECS;
  const int kv_end = (get_group_id(0) + 1) * BLOCK_Q;

  float4 q[VECS], acc[VECS];
#pragma unroll
  for (int d = 0; d < VECS; ++d) {
    q[d] = Q[head_offset + q_pos * VECS + d] * scale;
    acc[d] = (float4)(0.0f);
  }
  float row_max = -FLT_MAX, row_sum = 0.0f;

  for (int kv_start = 0; kv_start < kv_end; kv_start += BLOCK_KV) {
    for (int i = tid; i < BLOCK_KV * VECS; i += BLOCK_Q) {
      k_tile[i / VECS][i % VECS] = K[head_offset + kv_start * VECS + i];
      v_tile[i / VECS][i % VECS] = V[head_offset + kv_start * VECS + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int j = 0; j < BLOCK_KV && kv_start + j <= q_pos; ++j) {
      float4 products = (float4)(0.0f);
#pragma unroll
      for (int d = 0; d < VECS; ++d) products = mad(q[d], k_tile[j][d], products);
      const float score = products.s0 + products.s1 + products.s2 + products.s3;

      const float new_max = fmax(row_max, score);
      const float rescale = exp(row_max - new_max), p = exp(score - new_max);
#pragma unroll
      for (int d = 0; d < VECS; ++d) acc[d] = acc[d] * rescale + p * v_tile[j][d];
      row_sum = row_sum * rescale + p;
      row_max = new_max;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  const float normalizer = 1.0f / row_sum;
#pragma unroll
  for (int d = 0; d < VECS; ++d) O[head_offset + q_pos * VECS + d] = acc[d] * normalizer;
}
