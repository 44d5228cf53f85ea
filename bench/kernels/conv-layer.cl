// A 3x3 convolution over all channels with zero padding and a stride of two, then a bias and a rectifier.
kernel void layer(global const float *in, global const float *weights, global const float *biases, global float *out,
                  int side, int channels) {
  int x = get_global_id(0), y = get_global_id(1), filter = get_global_id(2);
  float sum = biases[filter];
  for (int c = 0; c < channels; c++) {
    for (int ky = 0; ky < 3; ky++) {
      for (int kx = 0; kx < 3; kx++) {
        int row = 2 * y + ky - 1, column = 2 * x + kx - 1;
        if (row >= 0 && row < side && column >= 0 && column < side)
          sum += in[(c * side + row) * side + column] * weights[((filter * channels + c) * 3 + ky) * 3 + kx];
      }
    }
  }
  out[(filter * (side / 2) + y) * (side / 2) + x] = fmax(sum, 0.0f);
}
