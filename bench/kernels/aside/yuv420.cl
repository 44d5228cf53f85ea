// Planar YUV 4:2:0 in video range to RGBA, with BT.709 in fixed point. A work-item converts 2x2 pixels.
uchar4 to_rgba(int luma, int3 chroma) {
  int3 colour = (298 * (luma - 16) + chroma + 128) >> 8;
  return (uchar4)(convert_uchar3_sat(colour), 255);
}

__kernel void i420_to_rgba(__global const uchar *frame, __global uchar4 *out, uint width, uint height) {
  size_t cx = get_global_id(0), cy = get_global_id(1);
  __global const uchar *u_plane = frame + width * height;
  __global const uchar *v_plane = u_plane + width * height / 4;

  int u = u_plane[cy * (width / 2) + cx] - 128;
  int v = v_plane[cy * (width / 2) + cx] - 128;
  int3 chroma = (int3)(459 * v, -55 * u - 136 * v, 541 * u);

  size_t top = 2 * cy * width + 2 * cx, bottom = top + width;
  out[top] = to_rgba(frame[top], chroma);
  out[top + 1] = to_rgba(frame[top + 1], chroma);
  out[bottom] = to_rgba(frame[bottom], chroma);
  out[bottom + 1] = to_rgba(frame[bottom + 1], chroma);
}
