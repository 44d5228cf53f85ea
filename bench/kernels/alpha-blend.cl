// Lays one RGBA image over another.
kernel void blend(global const uchar4 *top, global const uchar4 *bottom, global uchar4 *out) {
  int i = get_global_id(0);
  uint4 front = convert_uint4(top[i]), back = convert_uint4(bottom[i]);
  uint alpha = front.w;
  uint4 colour = (front * alpha + back * (255 - alpha) + 127) / 255;
  colour.w = alpha + back.w * (255 - alpha) / 255;
  out[i] = convert_uchar4(colour);
}
