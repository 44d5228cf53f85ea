// An everyday kernel of about 30 lines, for the time from source to first result.
#ifndef THRESHOLD
#define THRESHOLD 10
#endif

float luminance(global const uchar4 *image, int x, int y, int width, int height) {
  x = clamp(x, 0, width - 1);
  y = clamp(y, 0, height - 1);
  float4 pixel = convert_float4(image[y * width + x]);
  return dot(pixel.xyz, (float3)(0.299f, 0.587f, 0.114f));
}

kernel void edges(global const uchar4 *image, global float *out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;

  float gx = 0.0f;
  float gy = 0.0f;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      float value = luminance(image, x + dx, y + dy, width, height);
      gx += dx * (dy == 0 ? 2.0f : 1.0f) * value;
      gy += dy * (dx == 0 ? 2.0f : 1.0f) * value;
    }
  }

  float strength = sqrt(gx * gx + gy * gy);
  if (strength < THRESHOLD) {
    strength = 0.0f;
  }
  out[y * width + x] = fmin(strength, 255.0f);
}
