/* Conversions between soft doubles, floats and 64-bit integers. A float is the uint with its bits. */
#define SIGN 0x8000000000000000ul
#define MAGNITUDE 0x7ffffffffffffffful
#define INFINITE 0x7ff0000000000000ul

/* The float nearest to significand * 2^(exponent - 127 - 62). Bit 62 of the significand is its top bit. */
uint __soft_round_float(int exponent, ulong significand) {
  if (exponent >= 255) return 0x7f800000;
  uint kept = (uint)__soft_shift_sticky(significand, 32 + max(1 - exponent, 0));
  return ((uint)max(exponent - 1, 0) << 23) + ((kept + 0x3f + (kept >> 7 & 1)) >> 7);
}

ulong __soft_widen(uint x) {
  uint magnitude = x & 0x7fffffff, shift = sub_sat(clz(magnitude), 8u);
  uint bias = magnitude == 0 ? 0 : magnitude >= 0x7f800000 ? 2047 - 255 : 1023 - 127 - shift;
  return ((ulong)(magnitude << shift) << 29) + ((ulong)((x & 0x80000000) | bias << 20) << 32);
}

uint __soft_narrow(ulong x) {
  uint sign = (uint)(x >> 32) & 0x80000000;
  x &= MAGNITUDE;
  if (x > INFINITE) return sign | 0x7fc00000;
  /* A subnormal double rounds to zero with a hidden bit as without. */
  return sign | __soft_round_float((int)(x >> 52) - (1023 - 127), (x << 11 | SIGN) >> 1);
}

/* With the top bit moved to bit 62. */
ulong __soft_normalize(ulong x) {
  x <<= clz(x);
  return x >> 1 | (x & 1);
}

ulong __soft_ulong_to_double(ulong x) {
  return x == 0 ? 0 : __soft_round(0, 1023 + 63 - (int)clz(x), __soft_normalize(x));
}

uint __soft_ulong_to_float(ulong x) { return x == 0 ? 0 : __soft_round_float(127 + 63 - (int)clz(x), __soft_normalize(x)); }

ulong __soft_long_to_double(ulong x) { return (x & SIGN) | __soft_ulong_to_double(abs((long)x)); }
uint __soft_long_to_float(ulong x) { return (uint)((x & SIGN) >> 32) | __soft_ulong_to_float(abs((long)x)); }

/* Toward zero, for signed and unsigned integers alike. */
ulong __soft_to_integer(ulong x) {
  int exponent = (int)(x >> 52 & 0x7ff) - 1023;
  ulong whole = exponent < 0 ? 0 : (x << 11 | SIGN) >> (63 - exponent);
  return (long)x < 0 ? -whole : whole;
}

ulong __soft_to_integer(uint x) { return __soft_to_integer(__soft_widen(x)); }
