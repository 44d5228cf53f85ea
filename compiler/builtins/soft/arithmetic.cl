/* IEEE 754 doubles for the GPU, correctly rounded to nearest even, with subnormals. A double is the ulong with its
 * bits. Nothing here may use doubles or 64-bit division, which are lowered to these functions. */
#define SIGN 0x8000000000000000ul
#define MAGNITUDE 0x7ffffffffffffffful
#define INFINITE 0x7ff0000000000000ul
#define QUIET_NAN 0x7ff8000000000000ul
#define HIDDEN 0x0010000000000000ul
#define FRACTION 0x000ffffffffffffful
#define HIGH(x) ((uint)((x) >> 32))
#define LIMB 0x3fff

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

/* Whether either magnitude is zero, subnormal, infinite or NaN. */
bool __soft_are_rare(ulong x, ulong y) {
  return max(HIGH(x) - HIGH(HIDDEN), HIGH(y) - HIGH(HIDDEN)) >= HIGH(INFINITE - HIDDEN);
}

/* Whether a magnitude is zero, infinite or NaN. */
bool __soft_is_special(ulong x) { return (x == 0) | ((uint)(x >> 32) >= 0x7ff00000); }

/* A magnitude's significand with its top bit at bit 61, or lower if it is subnormal. `field` is its exponent less 1. */
ulong __soft_addend(uint high, uint low, uint field) { return upsample((high << 9 | low >> 23) - (field << 29), low << 9); }

/* The operands are ordered by their high words alone, so the difference may come out negative where those are equal. */
ulong __soft_fadd(ulong x, ulong y) {
  uint x_high = HIGH(x & MAGNITUDE), y_high = HIGH(y & MAGNITUDE), subtracts = (int)HIGH(x ^ y) >> 31;
  bool is_ordered = x_high >= y_high;
  uint large = max(x_high, y_high), large_low = is_ordered ? (uint)x : (uint)y;
  uint small = min(x_high, y_high), small_low = is_ordered ? (uint)y : (uint)x;
  ulong sign = (is_ordered ? x : y) & SIGN;
  if (large >= HIGH(INFINITE)) {
    bool is_nan = (large > HIGH(INFINITE)) | (large_low != 0) | ((small == large) & ((small_low | subtracts) != 0));
    return is_nan ? QUIET_NAN : sign | INFINITE;
  }
  uint field = max(large >> 20, 1u) - 1, small_field = max(small >> 20, 1u) - 1, distance = field - small_field;
  ulong addend = __soft_addend(small, small_low, small_field);
  uint high = HIGH(addend), low = (uint)addend;
  if (distance >= 32) {
    low = high | min(low, 1u);
    high = 0;
    distance = min(distance, 63u);
  }
  /* Products stand in for shifts, since GPUs have separate units for the two. */
  uint scale = 2u << ~distance;
  low = ((low >> distance) + high * scale) | min(low * scale, 1u);
  ulong sum = __soft_addend(large, large_low, field);
  sum = upsample(HIGH(sum), (uint)sum - subtracts) + upsample(high >> distance ^ subtracts, low ^ subtracts);
  if ((int)HIGH(sum) <= 0) {
    if (sum == 0) return x & y & SIGN;
    sign ^= sum & SIGN;
    sum = abs((long)sum);
    /* So much cancels only where nothing was shifted out. */
    if (HIGH(sum) == 0) {
      sum <<= 24;
      field -= 24;
    }
  }
  uint shift = clz(HIGH(sum)) - 1;
  sum = upsample(HIGH(sum) << shift | (uint)sum >> 1 >> ~shift, (uint)sum << shift);
  return __soft_round(sign, (int)(field + 2 - shift), sum);
}

ulong __soft_fsub(ulong x, ulong y) { return __soft_fadd(x, y ^ SIGN); }

/* The product of two magnitudes, of which at least one is special. */
ulong __soft_special_product(ulong x, ulong y) {
  ulong large = max(x, y);
  return large < INFINITE ? 0 : large > INFINITE || min(x, y) == 0 ? QUIET_NAN : INFINITE;
}

uint4 __soft_limbs(ulong x) { return (uint4)((uint)x & LIMB, (uint)x >> 14 & LIMB, (uint)(x >> 28) & LIMB, HIGH(x) >> 10); }

/* GPUs multiply only to 32 bits, so the significands are cut into limbs whose products add up without carries. */
ulong __soft_fmul(ulong x, ulong y) {
  ulong sign = (x ^ y) & SIGN;
  x &= MAGNITUDE;
  y &= MAGNITUDE;
  if (__soft_are_rare(x, y)) {
    if (__soft_is_special(x) | __soft_is_special(y)) return sign | __soft_special_product(x, y);
    /* If both are subnormal, the product is zero either way. */
    ulong large = max(x, y);
    x = __soft_as_normal(min(x, y));
    y = large;
  }
  uint4 a = __soft_limbs(__soft_significand(x)), b = __soft_limbs(__soft_significand(y));
  uint sum0 = a.s0 * b.s0, sum1 = (sum0 >> 14) + a.s0 * b.s1 + a.s1 * b.s0;
  uint sum2 = (sum1 >> 14) + a.s0 * b.s2 + a.s1 * b.s1 + a.s2 * b.s0;
  uint sum3 = (sum2 >> 14) + a.s0 * b.s3 + a.s1 * b.s2 + a.s2 * b.s1 + a.s3 * b.s0;
  uint sum4 = (sum3 >> 14) + a.s1 * b.s3 + a.s2 * b.s2 + a.s3 * b.s1;
  uint sum5 = (sum4 >> 14) + a.s2 * b.s3 + a.s3 * b.s2;
  uint high = (a.s3 * b.s3 << 9) + (sum5 >> 5), is_inexact = min(((sum0 | sum1 | sum2) & LIMB) | (sum3 & 1), 1u);
  ulong product = upsample(high, sum5 << 27 | (sum4 & LIMB) << 13 | (sum3 & LIMB) >> 1 | is_inexact);
  uint is_large = high >> 30;
  return __soft_round(sign, __soft_exponent(x) + __soft_exponent(y) - 1023 + is_large, is_large ? product : product << 1);
}

/* Long division by three signed digits of 18 bits. Floats guess each to within 3/4, so the remainder stays below the
 * divisor, and can be computed modulo 2^64. */
ulong __soft_fdiv(ulong x, ulong y) {
  ulong sign = (x ^ y) & SIGN;
  x &= MAGNITUDE;
  y &= MAGNITUDE;
  if (__soft_are_rare(x, y)) {
    if (__soft_is_special(x) | __soft_is_special(y))
      return max(x, y) > INFINITE || x == y ? QUIET_NAN : x > y ? sign | INFINITE : sign;
    x = __soft_as_normal(x);
    y = __soft_as_normal(y);
  }
  long rest = __soft_significand(x), divisor = __soft_significand(y), quotient = 0;
  bool is_small = rest < divisor;
  rest = is_small ? rest << 1 : rest;
  float inverse = native_divide(0x1p18f, (float)(int)(divisor >> 23));
#pragma unroll
  for (int i = 0; i < 3; i++) {
    int digit = (int)rint((float)(int)(rest >> 23) * inverse);
    rest = (rest << 18) - digit * divisor;
    quotient = (quotient << 18) + digit;
  }
  int exponent = __soft_exponent(x) - __soft_exponent(y) + 1023 - is_small;
  return __soft_round(sign, exponent, (quotient - (rest < 0)) << 8 | (rest != 0));
}

/* Finds the root 18 bits at a time. Floats only guess at the digits: the remainders, which are small enough to be
 * computed modulo 2^64, decide. */
ulong __soft_sqrt(ulong x) {
  if ((x & MAGNITUDE) == 0 || x == INFINITE) return x;
  if (x > INFINITE) return QUIET_NAN;
  x = __soft_as_normal(x);
  int exponent = __soft_exponent(x) - 1023;
  ulong square = __soft_significand(x) << (exponent & 1);
  float rough = (float)(uint)(square >> 22) * 0x1p-30f, inverse = __ir(NATIVE_RSQRT, float, rough);
  ulong root = (uint)(rough * inverse * 0x1p18f);
  root = (root << 18) + (int)((float)(int)((square >> 16) - root * root) * inverse * 0.5f);
  root = (root << 18) + (int)((float)(int)(((square << 20) - root * root) >> 12) * inverse * 0x1p-7f);
  long rest = (square << 56) - root * root;
  for (; rest < 0; rest += 2 * root + 1) root--;
  for (; rest > (long)(2 * root); root++) rest -= 2 * root + 1;
  return __soft_round(0, (exponent >> 1) + 1023, root << 8 | (rest != 0));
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
