#define QUARTER_ROUND(a, b, c, d)               \
  x[a] += x[b]; x[d] = rotate(x[d] ^ x[a], 16u); \
  x[c] += x[d]; x[b] = rotate(x[b] ^ x[c], 12u); \
  x[a] += x[b]; x[d] = rotate(x[d] ^ x[a], 8u);  \
  x[c] += x[d]; x[b] = rotate(x[b] ^ x[c], 7u)

// Each work-item encrypts one block of 64 bytes. Word 12 of the state counts the blocks.
kernel void encrypt(constant uint *state, global const uint *plain, global uint *cipher) {
  uint block = get_global_id(0), start[16], x[16];
  for (int i = 0; i < 16; i++) start[i] = state[i];
  start[12] += block;
  for (int i = 0; i < 16; i++) x[i] = start[i];
  for (int round = 0; round < 20; round += 2) {
    QUARTER_ROUND(0, 4, 8, 12);
    QUARTER_ROUND(1, 5, 9, 13);
    QUARTER_ROUND(2, 6, 10, 14);
    QUARTER_ROUND(3, 7, 11, 15);
    QUARTER_ROUND(0, 5, 10, 15);
    QUARTER_ROUND(1, 6, 11, 12);
    QUARTER_ROUND(2, 7, 8, 13);
    QUARTER_ROUND(3, 4, 9, 14);
  }
  for (int i = 0; i < 16; i++) cipher[16 * block + i] = plain[16 * block + i] ^ (x[i] + start[i]);
}
