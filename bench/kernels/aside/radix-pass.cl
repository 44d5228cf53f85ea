// The first half of a pass of a radix sort: each work-group sorts its tile by a 4-bit digit, and notes where each
// digit starts.
#define BITS 4
#define DIGITS (1 << BITS)
#define ITEMS 64
#define KEYS_EACH 16
#define TILE (ITEMS * KEYS_EACH)

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void sort_tiles(__global const uint *in, __global uint *out, __global uint *digit_starts, uint shift) {
  __local uint tile[TILE], totals[ITEMS];
  __local ushort ranks[DIGITS * ITEMS];
  const uint lid = get_local_id(0), base = get_group_id(0) * TILE;

  uint keys[KEYS_EACH];
  for (uint d = 0; d < DIGITS; d++) ranks[d * ITEMS + lid] = 0;
  for (uint i = 0; i < KEYS_EACH; i++) {
    keys[i] = in[base + lid * KEYS_EACH + i];
    ranks[(keys[i] >> shift & (DIGITS - 1)) * ITEMS + lid]++;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint own = 0;
  for (uint i = 0; i < DIGITS; i++) own += ranks[lid * DIGITS + i];
  totals[lid] = own;
  for (uint offset = 1; offset < ITEMS; offset <<= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = lid >= offset ? totals[lid - offset] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[lid] += before;
  }
  uint rank = totals[lid] - own;
  for (uint i = 0; i < DIGITS; i++) {
    uint count = ranks[lid * DIGITS + i];
    ranks[lid * DIGITS + i] = rank;
    rank += count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < DIGITS) digit_starts[lid * get_num_groups(0) + get_group_id(0)] = ranks[lid * ITEMS];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = 0; i < KEYS_EACH; i++) tile[ranks[(keys[i] >> shift & (DIGITS - 1)) * ITEMS + lid]++] = keys[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = lid; i < TILE; i += ITEMS) out[base + i] = tile[i];
}
