// Scales a grey image by bilinear interpolation.
kernel void resize(global const uchar *in, int in_width, int in_height, global uchar *out, int width, float step) {
  int x = get_global_id(0), y = get_global_id(1);
  float u = fmax((x + 0.5f) * step - 0.5f, 0.0f), v = fmax((y + 0.5f) * step - 0.5f, 0.0f);
  int x0 = (int)u, y0 = (int)v;
  int x1 = min(x0 + 1, in_width - 1), y1 = min(y0 + 1, in_height - 1);
  float upper = mix((float)in[y0 * in_width + x0], (float)in[y0 * in_width + x1], u - x0);
  float lower = mix((float)in[y1 * in_width + x0], (float)in[y1 * in_width + x1], u - x0);
  out[y * width + x] = convert_uchar_sat_rte(mix(upper, lower, v - y0));
}
