/* Conversions of 64-bit integers to floats, and from floats and packed doubles. A float is the uint with its bits. */
#define SIGN 0x8000000000000000ul

/* The float nearest to significand * 2^(exponent - 127 - 30). Bit 30 of the significand is its top bit, and bit 0 is
 * set if any below it would be. */
uint __soft_round_float(int exponent, uint significand) {
  uint field = exponent - 1;
  if (field >= 254) {
    if (exponent > 0) return 0x7f800000;
    uint shift = min(-field, 31u);
    significand = significand >> shift | (significand << -shift != 0);
    field = 0;
  }
  return (field << 23) + (significand + 0x3f + (significand >> 7 & 1) >> 7);
}

uint __soft_ulong_to_float(ulong x) {
  int shift = (int)clz(x);
  x <<= shift;
  return x == 0 ? 0 : __soft_round_float(127 + 63 - shift, (uint)(x >> 33) | (x << 31 != 0));
}

uint __soft_long_to_float(ulong x) { return (uint)((x & SIGN) >> 32) | __soft_ulong_to_float(abs((long)x)); }

/* Toward zero, for signed and unsigned integers alike. */
ulong __soft_to_integer(ulong x) {
  int exponent = (int)(x >> 52 & 0x7ff) - 1023;
  ulong whole = exponent < 0 ? 0 : (x << 11 | SIGN) >> (63 - exponent);
  return (long)x < 0 ? -whole : whole;
}

ulong __soft_to_integer(uint x) { return __soft_to_integer(__soft_pack(__soft_widen(x))); }
