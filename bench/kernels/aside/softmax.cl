// A work-group turns one row of scores into probabilities.
kernel void softmax(global const float *scores, global float *out, int length, local float *scratch) {
  int id = get_local_id(0), size = get_local_size(0);
  scores += get_group_id(0) * length;
  out += get_group_id(0) * length;

  float largest = -FLT_MAX;
  for (int i = id; i < length; i += size) largest = fmax(largest, scores[i]);
  scratch[id] = largest;
  for (int stride = size / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < stride) scratch[id] = fmax(scratch[id], scratch[id + stride]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  largest = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0.0f;
  for (int i = id; i < length; i += size) {
    out[i] = exp(scores[i] - largest);
    sum += out[i];
  }
  scratch[id] = sum;
  for (int stride = size / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < stride) scratch[id] += scratch[id + stride];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = id; i < length; i += size) out[i] /= scratch[0];
}
