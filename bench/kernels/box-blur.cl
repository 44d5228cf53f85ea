// A box blur of RGBA pixels: rows through a local tile, then columns with a running sum.
#define MAX_RADIUS 16
#define TILE_WIDTH 128

__kernel __attribute__((reqd_work_group_size(TILE_WIDTH, 1, 1)))
void blur_rows(__global const uchar4 *in, __global uchar4 *out, int width, int radius) {
  __local uchar4 tile[TILE_WIDTH + 2 * MAX_RADIUS];
  const int lx = get_local_id(0), row = get_global_id(1) * width;
  const int first = get_group_id(0) * TILE_WIDTH - radius;
  for (int i = lx; i < TILE_WIDTH + 2 * radius; i += TILE_WIDTH) tile[i] = in[row + clamp(first + i, 0, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);

  ushort4 sum = 0;
  for (int i = 0; i <= 2 * radius; ++i) sum += convert_ushort4(tile[lx + i]);
  out[row + get_global_id(0)] = convert_uchar4(sum / (ushort)(2 * radius + 1));
}

__kernel void blur_columns(__global const uchar4 *in, __global uchar4 *out, int width, int height, int radius, int run,
                           float scale) {
  const int x = get_global_id(0), top = get_global_id(1) * run;
  int4 sum = 0;
  for (int y = top - radius; y < top + radius; ++y) sum += convert_int4(in[clamp(y, 0, height - 1) * width + x]);
  for (int y = top; y < top + run; ++y) {
    sum += convert_int4(in[min(y + radius, height - 1) * width + x]);
    out[y * width + x] = convert_uchar4_sat_rte(convert_float4(sum) * scale);
    sum -= convert_int4(in[max(y - radius, 0) * width + x]);
  }
}
