// a * b / 2^64 modulo an odd number, given that number's inverse modulo 2^64.
ulong multiply(ulong a, ulong b, ulong modulus, ulong inverse) {
  ulong high = mul_hi(a, b), correction = mul_hi(a * b * inverse, modulus);
  return high < correction ? high - correction + modulus : high - correction;
}

// Raises numbers in Montgomery's form to one power, modulo the prime 2^64 - 59.
kernel void power(global const ulong *bases, global ulong *powers, uint exponent) {
  const ulong modulus = 0xffffffffffffffc5UL;
  ulong inverse = modulus;
  for (int i = 0; i < 5; i++) inverse *= 2 - modulus * inverse;
  ulong base = bases[get_global_id(0)], product = -modulus;
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) product = multiply(product, base, modulus, inverse);
    base = multiply(base, base, modulus, inverse);
  }
  powers[get_global_id(0)] = product;
}
