kernel void reduce(global const float *in, global float *sums, local float *partial, uint n) {
  uint id = get_local_id(0), i = get_global_id(0);
  partial[id] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
    if (id < stride) partial[id] += partial[id + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) sums[get_group_id(0)] = partial[0];
}
