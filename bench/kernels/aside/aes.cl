// AES-128 in counter mode, with one table for the rounds, which a work-group keeps in local memory.
#define ROUNDS 10
#define BYTE(word, n) ((word) >> (8 * (n)) & 0xff)
#define COLUMN(a, b, c, d) \
  (table[BYTE(a, 0)] ^ rotate(table[BYTE(b, 1)], 8u) ^ rotate(table[BYTE(c, 2)], 16u) ^ rotate(table[BYTE(d, 3)], 24u))
#define LAST_COLUMN(a, b, c, d) \
  as_uint((uchar4)(sbox[BYTE(a, 0)], sbox[BYTE(b, 1)], sbox[BYTE(c, 2)], sbox[BYTE(d, 3)]))

__kernel void aes_ctr(__global const uint4 *plain, __global uint4 *cipher, __constant uint4 *round_keys,
                      __global const uint *round_table, uint nonce) {
  __local uint table[256];
  __local uchar sbox[256];
  for (uint i = get_local_id(0); i < 256; i += get_local_size(0)) {
    table[i] = round_table[i];
    sbox[i] = BYTE(round_table[i], 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint block = get_global_id(0);
  uint4 s = (uint4)(nonce, 0, 0, as_uint(as_uchar4(block).wzyx)) ^ round_keys[0];
#pragma unroll
  for (int r = 1; r < ROUNDS; r++)
    s = round_keys[r] ^ (uint4)(COLUMN(s.x, s.y, s.z, s.w), COLUMN(s.y, s.z, s.w, s.x), COLUMN(s.z, s.w, s.x, s.y),
                                COLUMN(s.w, s.x, s.y, s.z));
  s = (uint4)(LAST_COLUMN(s.x, s.y, s.z, s.w), LAST_COLUMN(s.y, s.z, s.w, s.x), LAST_COLUMN(s.z, s.w, s.x, s.y),
              LAST_COLUMN(s.w, s.x, s.y, s.z));
  cipher[block] = plain[block] ^ s ^ round_keys[ROUNDS];
}
