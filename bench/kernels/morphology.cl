// The morphological gradient: the brightest of nine neighbours less the darkest. The border stays as it is.
kernel void gradient(global const uchar *in, global uchar *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  uchar low = 255, high = 0;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      uchar value = in[(y + dy) * width + x + dx];
      low = min(low, value);
      high = max(high, value);
    }
  }
  out[y * width + x] = high - low;
}
