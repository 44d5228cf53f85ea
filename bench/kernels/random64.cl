// Vigna's xorshift64*.
ulong next_random(ulong *state) {
  ulong x = *state;
  x ^= x >> 12;
  x ^= x << 25;
  x ^= x >> 27;
  *state = x;
  return x * 0x2545f4914f6cdd1dUL;
}

// Throws darts at a quarter circle.
kernel void darts(global uint *hits, int throws) {
  ulong state = (get_global_id(0) + 1UL) * 0x9e3779b97f4a7c15UL;
  uint inside = 0;
  for (int i = 0; i < throws; i++) {
    ulong bits = next_random(&state);
    ulong x = bits >> 33, y = (bits & 0xffffffffUL) >> 1;
    if (x * x + y * y < 1UL << 62) inside++;
  }
  hits[get_global_id(0)] = inside;
}
