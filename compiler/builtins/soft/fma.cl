/* The fused multiply-add of soft doubles, on their encodings. */
#define SIGN 0x8000000000000000ul
#define MAGNITUDE 0x7ffffffffffffffful
#define INFINITE 0x7ff0000000000000ul
#define QUIET_NAN 0x7ff8000000000000ul
#define HIDDEN 0x0010000000000000ul
#define FRACTION 0x000ffffffffffffful
#define HIGH(x) ((uint)((x) >> 32))

/* Keeps, in the lowest bit, whether any bit that was shifted out was set. */
ulong __soft_shift_sticky(ulong x, uint count) {
  bool is_far = count >= 32;
  count = min(count, 63u);
  uint high = is_far ? 0 : HIGH(x), low = is_far ? HIGH(x) : (uint)x;
  uint lost = (is_far ? (uint)x : 0) | (low & ~(~0u << count));
  return upsample(high >> count, low >> count | high << 1 << ~count | min(lost, 1u));
}

/* The double nearest to significand * 2^(exponent - 1023 - 62). Bit 62 of the significand is its top bit. */
ulong __soft_round(ulong sign, int exponent, ulong significand) {
  uint field = exponent - 1;
  if (field >= 2046) {
    if (exponent > 0) return sign | INFINITE;
    significand = __soft_shift_sticky(significand, -field);
    field = 0;
  }
  significand += 0x1ff + ((uint)significand >> 10 & 1);
  /* The top bit, and a carry out of it, add to the exponent. */
  significand >>= 10;
  return upsample(HIGH(sign) + (field << 20) + HIGH(significand), (uint)significand);
}

/* A finite magnitude other than zero, encoded as a normal number whose exponent field may be negative. */
ulong __soft_as_normal(ulong x) {
  if (HIGH(x) >= HIGH(HIDDEN)) return x;
  uint shift = (uint)clz(x) - 11;
  return (x << shift) - ((ulong)shift << 52);
}

/* These two take such a number. Bit 52 is the significand's top bit. */
int __soft_exponent(ulong x) { return (int)HIGH(x) >> 20; }
ulong __soft_significand(ulong x) { return (x & FRACTION) | HIDDEN; }

/* Whether a magnitude is zero, infinite or NaN. */
bool __soft_is_special(ulong x) { return (x == 0) | ((uint)(x >> 32) >= 0x7ff00000); }

/* The product of two magnitudes, of which at least one is special. */
ulong __soft_special_product(ulong x, ulong y) {
  ulong large = max(x, y);
  return large < INFINITE ? 0 : large > INFINITE || min(x, y) == 0 ? QUIET_NAN : INFINITE;
}

/* A 128-bit number is a ulong2 with the low half first. */
ulong2 __soft_shift_wide(ulong2 x, uint count) {
  if (count >= 64) return (ulong2)(__soft_shift_sticky(x.y, count - 64) | (x.x != 0), 0);
  return (ulong2)(__soft_shift_sticky(x.x, count) | x.y << 1 << ~count, x.y >> count);
}

ulong2 __soft_negate_wide(ulong2 x) { return (ulong2)(-x.x, ~x.y + (x.x == 0)); }

ulong __soft_fma(ulong x, ulong y, ulong z) {
  ulong sign = (x ^ y) & SIGN, addend = z & MAGNITUDE;
  x &= MAGNITUDE;
  y &= MAGNITUDE;
  if (__soft_is_special(x) | __soft_is_special(y)) {
    ulong product = sign | __soft_special_product(x, y);
    if ((product & MAGNITUDE) == 0) return addend == 0 ? product & z : z;
    return addend > INFINITE || (product ^ z) == SIGN ? QUIET_NAN : product;
  }
  if (addend >= INFINITE) return z;
  /* Bit 124 of both stands for 1. */
  x = __soft_as_normal(x);
  y = __soft_as_normal(y);
  ulong a = __soft_significand(x) << 10, b = __soft_significand(y) << 10, c = __soft_as_normal(addend);
  ulong2 product = (ulong2)(a * b, mul_hi(a, b)), other = (ulong2)(0, addend == 0 ? 0 : __soft_significand(c) << 8);
  int exponent = __soft_exponent(x) + __soft_exponent(y) - 1023;
  int distance = addend == 0 ? 0 : __soft_exponent(c) - exponent;
  bool subtracts = (long)(sign ^ z) < 0;
  ulong2 fixed = distance > 0 ? other : product, moved = __soft_shift_wide(distance > 0 ? product : other, abs(distance));
  if (distance > 0) sign = z & SIGN;
  if (subtracts) moved = __soft_negate_wide(moved);
  ulong2 sum = fixed + moved;
  sum.y += sum.x < fixed.x;
  if ((long)sum.y < 0) {
    sum = __soft_negate_wide(sum);
    sign ^= SIGN;
  }
  if ((sum.x | sum.y) == 0) return 0;
  int top = sum.y ? 127 - (int)clz(sum.y) : 63 - (int)clz(sum.x);
  ulong significand = top >= 62 ? __soft_shift_wide(sum, top - 62).x : sum.x << (62 - top);
  return __soft_round(sign, exponent + max(distance, 0) + top - 124, significand);
}
