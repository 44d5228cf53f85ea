// H.264's inverse transform of four values that lie `stride` apart.
void butterfly(int *v, int stride) {
  int a = v[0] + v[2 * stride], b = v[0] - v[2 * stride];
  int c = (v[stride] >> 1) - v[3 * stride], d = v[stride] + (v[3 * stride] >> 1);
  v[0] = a + d;
  v[stride] = b + c;
  v[2 * stride] = b - c;
  v[3 * stride] = a - d;
}

// Decodes the residual of one 4x4 block, and adds it to the prediction.
kernel void reconstruct(global const short *levels, constant short *steps, global const uchar *prediction,
                        global uchar *frame, int width) {
  int column = get_global_id(0), row = get_global_id(1);
  levels += 16 * (row * (width / 4) + column);
  int block[16];
  for (int i = 0; i < 16; i++) block[i] = levels[i] * steps[i];
  for (int i = 0; i < 4; i++) butterfly(block + 4 * i, 1);
  for (int i = 0; i < 4; i++) butterfly(block + i, 4);
  for (int y = 0; y < 4; y++) {
    for (int x = 0; x < 4; x++) {
      int at = (4 * row + y) * width + 4 * column + x;
      frame[at] = clamp(prediction[at] + ((block[4 * y + x] + 32) >> 6), 0, 255);
    }
  }
}
