kernel void diffuse(global const float *in, global float *out, int width, int height, float rate) {
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
    out[i] = in[i] + rate * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * in[i]);
  else
    out[i] = in[i];
}
