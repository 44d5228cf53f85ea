// Reconstructs a slice of a fan-beam CT scan from its filtered projections.
__kernel void backproject(__global const float *restrict sinogram, __constant float2 *directions,
                          __global float *restrict slice, const int size, const int num_views, const int num_bins,
                          const float source_distance) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (col >= size || row >= size) return;

  const float x = (2 * col + 1 - size) / (float)size;
  const float y = (2 * row + 1 - size) / (float)size;
  float sum = 0.0f;

  if (x * x + y * y <= 1.0f) {
    for (int view = 0; view < num_views; ++view) {
      const float c = directions[view].x, s = directions[view].y;
      const float magnification = source_distance / (source_distance + x * s - y * c);
      const float position = ((x * c + y * s) * magnification * 0.45f + 0.5f) * (num_bins - 1);
      const int bin = (int)floor(position);
      if (bin >= 0 && bin < num_bins - 1) {
        __global const float *p = sinogram + view * num_bins + bin;
        sum += magnification * magnification * mix(p[0], p[1], position - bin);
      }
    }
  }
  slice[row * size + col] = sum * M_PI_F / num_views;
}
