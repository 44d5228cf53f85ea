// `real` is float, or double for a deep zoom: the host builds the source once with each.
kernel void mandelbrot(global uchar4 *pixels, real center_x, real center_y, real pixel_size, int limit) {
  int x = get_global_id(0), width = get_global_size(0);
  int y = get_global_id(1), height = get_global_size(1);
  real cr = center_x + (x - width / 2) * pixel_size;
  real ci = center_y + (height / 2 - y) * pixel_size;

  real zr = 0, zi = 0;
  int steps = 0;
  while (steps < limit && zr * zr + zi * zi < 256) {
    real next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    steps++;
  }

  // How far the point overshot smooths the bands between whole steps.
  float3 color = (float3)(0.02f, 0.025f, 0.05f);
  if (steps < limit) {
    float smooth = max(steps + 3 - log2(log2((float)(zr * zr + zi * zi))), 0.0f);
    float3 wave = 0.5f + 0.5f * cos(0.6f * sqrt(smooth) - (float3)(3.9f, 3.35f, 2.7f));
    color = mix(color, wave, min(smooth / 24, 1.0f));
  }
  pixels[y * width + x] = convert_uchar4_sat((float4)(color, 1) * 255);
}
