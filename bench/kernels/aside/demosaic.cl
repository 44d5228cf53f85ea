// Develops a 12-bit RGGB sensor image into packed RGB: bilinear interpolation, white balance and a tone curve.
static inline int mirror(int i, int size) { return i < 0 ? -i : i >= size ? 2 * size - 2 - i : i; }

#define RAW(dx, dy) raw[mirror(y + (dy), height) * width + mirror(x + (dx), width)]

kernel void develop(global const ushort *restrict raw, global const uchar *restrict curve, global uchar *restrict rgb,
                    int width, int height, int red_gain, int blue_gain) {
  int x = get_global_id(0), y = get_global_id(1);
  int centre = RAW(0, 0);
  int across = RAW(-1, 0) + RAW(1, 0), down = RAW(0, -1) + RAW(0, 1);
  int r, g, b;
  if ((x & 1) == (y & 1)) {
    int corners = (RAW(-1, -1) + RAW(1, -1) + RAW(-1, 1) + RAW(1, 1) + 2) / 4;
    g = (across + down + 2) / 4;
    r = y & 1 ? corners : centre;
    b = y & 1 ? centre : corners;
  } else {
    g = centre;
    r = ((y & 1 ? down : across) + 1) / 2;
    b = ((y & 1 ? across : down) + 1) / 2;
  }
  r = min(r * red_gain >> 8, 4095);
  b = min(b * blue_gain >> 8, 4095);
  vstore3((uchar3)(curve[r], curve[g], curve[b]), y * width + x, rgb);
}
