#define ROTL(x, n) ((x) << (n) | (x) >> (64 - (n)))

void sip_rounds(ulong *v, int count) {
  for (int i = 0; i < count; i++) {
    v[0] += v[1];
    v[2] += v[3];
    v[1] = ROTL(v[1], 13) ^ v[0];
    v[3] = ROTL(v[3], 16) ^ v[2];
    v[0] = ROTL(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = ROTL(v[1], 17) ^ v[2];
    v[3] = ROTL(v[3], 21) ^ v[0];
    v[2] = ROTL(v[2], 32);
  }
}

void absorb(ulong *v, ulong word) {
  v[3] ^= word;
  sip_rounds(v, 2);
  v[0] ^= word;
}

// SipHash-2-4 of messages that are a whole number of words long.
kernel void hash(constant ulong *key, global const ulong *messages, global ulong *hashes, int words) {
  int id = get_global_id(0);
  ulong v[4] = {key[0] ^ 0x736f6d6570736575UL, key[1] ^ 0x646f72616e646f6dUL, key[0] ^ 0x6c7967656e657261UL,
                key[1] ^ 0x7465646279746573UL};
  for (int i = 0; i < words; i++) absorb(v, messages[id * words + i]);
  absorb(v, (ulong)(8 * words) << 56);
  v[2] ^= 0xff;
  sip_rounds(v, 4);
  hashes[id] = v[0] ^ v[1] ^ v[2] ^ v[3];
}
