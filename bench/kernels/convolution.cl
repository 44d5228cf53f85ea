kernel void convolve(global const uchar4 *in, global uchar4 *out, constant float *weights, int radius, int width,
                     int height) {
  int x = get_global_id(0), y = get_global_id(1), tap = 0;
  float4 sum = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      int sx = clamp(x + dx, 0, width - 1), sy = clamp(y + dy, 0, height - 1);
      sum += weights[tap++] * convert_float4(in[sy * width + sx]);
    }
  }
  out[y * width + x] = convert_uchar4_sat(sum);
}
