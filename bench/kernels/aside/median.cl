// The median of each pixel's 3x3 neighbourhood, by a network of exchanges.
#define ORDER(a, b) { uchar least = min(a, b); b = max(a, b); a = least; }

__kernel void median3x3(__global const uchar *src, __global uchar *dst, const int cols, const int rows) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= cols || y >= rows) return;

  uchar p[9];
  int k = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) p[k++] = src[mad24(clamp(y + dy, 0, rows - 1), cols, clamp(x + dx, 0, cols - 1))];

  for (int r = 0; r < 9; r += 3) {
    ORDER(p[r], p[r + 1]);
    ORDER(p[r + 1], p[r + 2]);
    ORDER(p[r], p[r + 1]);
  }
  uchar low = max(max(p[0], p[3]), p[6]), high = min(min(p[2], p[5]), p[8]);
  uchar middle = max(min(p[1], p[4]), min(max(p[1], p[4]), p[7]));
  ORDER(low, high);
  dst[mad24(y, cols, x)] = clamp(middle, low, high);
}
