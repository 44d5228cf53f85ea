// Fades one plane into another through a mask, sixteen pixels at a time.
kernel void fade(global const uchar16 *from, global const uchar16 *to, global const uchar16 *mask,
                 global uchar16 *out) {
  size_t i = get_global_id(0);
  ushort16 alpha = convert_ushort16(mask[i]);
  ushort16 sum = convert_ushort16(to[i]) * alpha + convert_ushort16(from[i]) * ((ushort16)255 - alpha) + (ushort16)128;
  out[i] = convert_uchar16((sum + (sum >> 8)) >> 8);
}
