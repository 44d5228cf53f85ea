// The same loops as in workloads.ts.
kernel void mandelbrot(global float *result, global const float *input, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float cr = 3.0f * x / n - 2.2f, ci = 3.0f * y / n - 1.5f, zr = 0, zi = 0;
  int steps = 0;
  for (; steps < 256 && zr * zr + zi * zi < 4; steps++) {
    float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
  }
  result[y * n + x] = steps;
}

kernel void matrix_square(global float *result, global const float *input, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += input[y * n + k] * input[k * n + x];
  result[y * n + x] = sum;
}

kernel void potential(global float *result, global const float *input, int n) {
  int i = get_global_id(0);
  float sum = 0;
  for (int j = 0; j < n; j++) {
    float dx = input[3 * j] - input[3 * i], dy = input[3 * j + 1] - input[3 * i + 1];
    float dz = input[3 * j + 2] - input[3 * i + 2];
    sum += 1 / sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
  }
  result[i] = sum;
}

kernel void waves(global float *result, global const float *input, int n) {
  int i = get_global_id(0);
  float sum = 0;
  for (int k = 1; k <= 16; k++) sum += exp(-0.2f * k * input[i]) * (2 + sin(k * input[i]));
  result[i] = sum;
}
