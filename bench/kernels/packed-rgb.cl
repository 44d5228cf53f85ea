// RGB to YCbCr by BT.601, with three bytes to a pixel on both sides.
kernel void to_ycbcr(global const uchar *rgb, global uchar *out, int width) {
  int at = 3 * (get_global_id(1) * width + get_global_id(0));
  int r = rgb[at], g = rgb[at + 1], b = rgb[at + 2];
  out[at] = ((66 * r + 129 * g + 25 * b + 128) >> 8) + 16;
  out[at + 1] = ((-38 * r - 74 * g + 112 * b + 128) >> 8) + 128;
  out[at + 2] = ((112 * r - 94 * g - 18 * b + 128) >> 8) + 128;
}
