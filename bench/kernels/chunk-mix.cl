// Mixes two signals through a soft limiter. As is usual on a CPU, each work-item takes one long piece.
kernel void mix_signals(global const float *a, global const float *b, global float *out, float gain_a, float gain_b,
                        int count) {
  int chunk = count / get_global_size(0);
  int start = get_global_id(0) * chunk;
  for (int i = start; i < start + chunk; i++) {
    float x = clamp(gain_a * a[i] + gain_b * b[i], -1.0f, 1.0f);
    out[i] = x * (1.5f - 0.5f * x * x);
  }
}
