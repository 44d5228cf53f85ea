/* 64-bit division for the GPU, from 32-bit division. */

/* One 16-bit digit of (high * 2^16 + next) / divisor, where the divisor's top bit is set and high is below it. A guess
 * from the divisor's upper half is at most 2 too large (Knuth, volume 2, 4.3.1). */
uint __soft_digit(uint high, uint next, uint divisor) {
  uint upper = divisor >> 16, lower = divisor & 0xffff;
  uint guess = min(high / upper, 0xffffu), rest = high - guess * upper;
  uint excess = rest <= 0xffff && guess * lower > (rest << 16 | next);
  guess -= excess;
  rest += excess ? upper : 0;
  return guess - (rest <= 0xffff && guess * lower > (rest << 16 | next));
}

/* The divisor's top bit is set, and the quotient fits. */
uint __soft_divide_by_word(ulong x, uint divisor) {
  uint first = __soft_digit((uint)(x >> 32), (uint)x >> 16, divisor);
  return first << 16 | __soft_digit((uint)(x >> 16) - first * divisor, (uint)x & 0xffff, divisor);
}

ulong __soft_udiv(ulong x, ulong y) {
  if ((x | y) >> 32 == 0) return (uint)x / (uint)y;
  uint shift = (uint)clz(y), top = (uint)(y << shift >> 32);
  bool is_word = shift >= 32;
  uint upper = is_word ? (uint)(x >> 32) / (uint)y : 0;
  ulong rest = x - ((ulong)(upper * (uint)y) << 32);
  uint lower = __soft_divide_by_word(is_word ? rest << (shift - 32) : x >> 1, top);
  if (is_word) return (ulong)upper << 32 | lower;
  /* Dividing by the top word alone gives the quotient or one more. */
  uint guess = sub_sat(lower >> (31 - shift), 1u);
  return guess + (uint)(x - guess * y >= y);
}

ulong __soft_urem(ulong x, ulong y) { return x - __soft_udiv(x, y) * y; }

ulong __soft_sdiv(ulong x, ulong y) {
  ulong quotient = __soft_udiv(abs((long)x), abs((long)y));
  return (long)(x ^ y) < 0 ? -quotient : quotient;
}

ulong __soft_srem(ulong x, ulong y) { return x - __soft_sdiv(x, y) * y; }
