/* What cl_intel_subgroups adds. */

#define LANE get_sub_group_local_id()
#define SIZE get_max_sub_group_size()

@ T: int uint long ulong half floats; N: all
T intel_sub_group_shuffle(T value, uint id) { return sub_group_broadcast(value, id); }
T intel_sub_group_shuffle_xor(T value, uint mask) { return sub_group_broadcast(value, LANE ^ mask); }

T intel_sub_group_shuffle_down(T value, T next, uint delta) {
  uint id = LANE + delta;
  value = sub_group_broadcast(value, id);
  next = sub_group_broadcast(next, id);
  return id < SIZE ? value : next;
}

T intel_sub_group_shuffle_up(T previous, T value, uint delta) { return intel_sub_group_shuffle_down(previous, value, SIZE - delta); }

/* A byte of a row of texels, which may lie beyond the image's edge. */
always_inline global uchar *__block_byte(const private uint *image, int x, int y) {
  int size = __texel_size(image);
  int2 place = clamp((int2)(x >> ctz(size), y), (int2)0, __image_size(image).xy - 1);
  return __texel_address(image, (int3)(place, 0)) + (x & (size - 1));
}

always_inline uint __read_block(const private uint *image, int x, int y) {
  uint word = 0;
  for (int i = 0; i < 4; i++) word |= *__block_byte(image, x + i, y) << 8 * i;
  return word;
}

always_inline void __write_block(const private uint *image, int x, int y, uint word) {
  for (int i = 0; i < 4; i++)
    if (__is_inside(image, (int3)((x + i) >> ctz(__texel_size(image)), y, 0))) *__block_byte(image, x + i, y) = word >> 8 * i;
}

@ T: uint; N: "" 2 4 8; A: read_only read_write
T intel_sub_group_block_readN(const global uint *p) { return (T)(EACH(p[LANE + L * SIZE])); }

always_inline T intel_sub_group_block_readN(A image2d_t image, int2 at) {
  return (T)(EACH(__read_block((private uint *)image, at.x + 4 * LANE, at.y + L)));
}

@ T: uint; N: "" 2 4 8; A: write_only read_write
void intel_sub_group_block_writeN(global uint *p, T data) { EACH(p[LANE + L * SIZE] = ((private uint *)&data)[L]); }

always_inline void intel_sub_group_block_writeN(A image2d_t image, int2 at, T data) {
  EACH(__write_block((private uint *)image, at.x + 4 * LANE, at.y + L, ((private uint *)&data)[L]));
}
