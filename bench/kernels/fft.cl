float2 multiply(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// One radix-2 stage of Stockham's transform, which joins transforms of `length` points.
kernel void fft_stage(global const float2 *in, global float2 *out, int length) {
  int i = get_global_id(0), half_size = get_global_size(0);
  int k = i & (length - 1);
  float angle = -M_PI_F * k / length;
  float2 even = in[i];
  float2 odd = multiply(in[i + half_size], (float2)(cos(angle), sin(angle)));
  int j = 2 * i - k;
  out[j] = even + odd;
  out[j + length] = even - odd;
}
