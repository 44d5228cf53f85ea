// SHA-1's compression of one block, in which each work-item puts its own nonce.
kernel void hash(constant uint *block, global uint *digests) {
  uint nonce = get_global_id(0), w[80];
  for (int t = 0; t < 16; t++) w[t] = block[t];
  w[3] ^= nonce;
  for (int t = 16; t < 80; t++) w[t] = rotate(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1u);

  uint h[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  uint a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
  for (int t = 0; t < 80; t++) {
    uint f;
    if (t < 20)
      f = ((b & c) | (~b & d)) + 0x5a827999;
    else if (t < 40)
      f = (b ^ c ^ d) + 0x6ed9eba1;
    else if (t < 60)
      f = ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
    else
      f = (b ^ c ^ d) + 0xca62c1d6;
    uint next = rotate(a, 5u) + f + e + w[t];
    e = d;
    d = c;
    c = rotate(b, 30u);
    b = a;
    a = next;
  }
  digests[nonce] = (h[0] + a) ^ (h[1] + b) ^ (h[2] + c) ^ (h[3] + d) ^ (h[4] + e);
}
