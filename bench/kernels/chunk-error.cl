// The squared error between two frames, and their largest difference, over one long piece for each work-item.
kernel void compare(global const uchar *a, global const uchar *b, global uint *errors, uint count) {
  uint id = get_global_id(0), chunk = count / get_global_size(0);
  a += id * chunk;
  b += id * chunk;
  uint sum = 0;
  int worst = 0;
  for (uint i = 0; i < chunk; i++) {
    int d = a[i] - b[i];
    sum += d * d;
    worst = max(worst, (int)abs(d));
  }
  errors[2 * id] = sum;
  errors[2 * id + 1] = worst;
}
