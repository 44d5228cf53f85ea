// The Miller-Rabin test, with bases that decide it for all 32-bit numbers.
uint mulmod(uint a, uint b, uint m) { return (ulong)a * b % m; }

uint powmod(uint base, uint exponent, uint m) {
  uint power = 1;
  while (exponent > 0) {
    if (exponent % 2 == 1) power = mulmod(power, base, m);
    base = mulmod(base, base, m);
    exponent /= 2;
  }
  return power;
}

int is_prime(uint n) {
  const uint bases[] = {2, 7, 61};
  uint d = n - 1;
  int twos = 0;
  for (; d % 2 == 0; d /= 2) twos++;

  for (int i = 0; i < 3; i++) {
    uint x = powmod(bases[i], d, n);
    if (x == 1) continue;
    for (int r = 1; r < twos && x != n - 1; r++) x = mulmod(x, x, n);
    if (x != n - 1) return 0;
  }
  return 1;
}

__kernel void test_odd_numbers(uint first, __global char *verdicts) {
  int gid = get_global_id(0);
  verdicts[gid] = is_prime(first + 2 * gid);
}
