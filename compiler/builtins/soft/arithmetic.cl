/* IEEE 754 doubles for the GPU, correctly rounded to nearest even, with subnormals. A double is the ulong with its
 * bits. Nothing here may use doubles or 64-bit division, which are lowered to these functions. */
#define SIGN 0x8000000000000000ul
#define MAGNITUDE 0x7ffffffffffffffful
#define INFINITE 0x7ff0000000000000ul
#define QUIET_NAN 0x7ff8000000000000ul
#define HIDDEN 0x0010000000000000ul
#define FRACTION 0x000ffffffffffffful

/* Keeps, in the lowest bit, whether any bit that was shifted out was set. */
ulong __soft_shift_sticky(ulong x, uint count) {
  count = min(count, 63u);
  ulong kept = x >> count;
  return kept | (ulong)(kept << count != x);
}

/* The double nearest to significand * 2^(exponent - 1023 - 62). Bit 62 of the significand is its top bit. */
ulong __soft_round(ulong sign, int exponent, ulong significand) {
  if (exponent >= 2047) return sign | INFINITE;
  if (exponent < 1) {
    significand = __soft_shift_sticky(significand, 1 - exponent);
    exponent = 1;
  }
  significand += 0x1ff + ((uint)significand >> 10 & 1);
  /* The top bit, and a carry out of it, add to the exponent. */
  return sign | (((ulong)(exponent - 1) << 52) + (significand >> 10));
}

/* These two describe a finite magnitude other than zero as if it were normal: bit 52 is the significand's top bit. */
int __soft_exponent(ulong x) { return x >= HIDDEN ? (int)(x >> 52) : 12 - (int)clz(x); }
ulong __soft_significand(ulong x) { return x >= HIDDEN ? (x & FRACTION) | HIDDEN : x << (clz(x) - 11); }

/* Whether a magnitude is zero, infinite or NaN. */
bool __soft_is_special(ulong x) { return (x == 0) | ((uint)(x >> 32) >= 0x7ff00000); }

ulong __soft_fadd(ulong x, ulong y) {
  bool is_ordered = (x & MAGNITUDE) >= (y & MAGNITUDE), subtracts = (long)(x ^ y) < 0;
  ulong sign = (is_ordered ? x : y) & SIGN;
  ulong large = (is_ordered ? x : y) & MAGNITUDE, small = (is_ordered ? y : x) & MAGNITUDE;
  if (large >= INFINITE) return large > INFINITE || (subtracts && small == INFINITE) ? QUIET_NAN : sign | INFINITE;
  uint exponent = max((uint)(large >> 52), 1u), small_exponent = max((uint)(small >> 52), 1u);
  large = (large - ((ulong)(exponent - 1) << 52)) << 9;
  small = __soft_shift_sticky((small - ((ulong)(small_exponent - 1) << 52)) << 9, exponent - small_exponent);
  ulong sum = subtracts ? large - small : large + small;
  if (sum == 0) return x & y & SIGN;
  uint shift = (uint)clz(sum) - 1;
  return __soft_round(sign, (int)(exponent + 1 - shift), sum << shift);
}

ulong __soft_fsub(ulong x, ulong y) { return __soft_fadd(x, y ^ SIGN); }

/* The product of two magnitudes, of which at least one is special. */
ulong __soft_special_product(ulong x, ulong y) {
  ulong large = max(x, y);
  return large < INFINITE ? 0 : large > INFINITE || min(x, y) == 0 ? QUIET_NAN : INFINITE;
}

ulong __soft_fmul(ulong x, ulong y) {
  ulong sign = (x ^ y) & SIGN;
  x &= MAGNITUDE;
  y &= MAGNITUDE;
  if (__soft_is_special(x) | __soft_is_special(y)) return sign | __soft_special_product(x, y);
  ulong a = __soft_significand(x) << 10, b = __soft_significand(y) << 11;
  ulong product = mul_hi(a, b) | (ulong)(a * b != 0);
  bool is_large = product >> 62;
  return __soft_round(sign, __soft_exponent(x) + __soft_exponent(y) - 1023 + is_large, is_large ? product : product << 1);
}

/* Long division by two 27-bit digits. The reciprocal is a little too small, so each digit is right or one short, and
 * the remainder stays below twice the divisor. */
ulong __soft_fdiv(ulong x, ulong y) {
  ulong sign = (x ^ y) & SIGN;
  x &= MAGNITUDE;
  y &= MAGNITUDE;
  if (__soft_is_special(x) | __soft_is_special(y))
    return max(x, y) > INFINITE || x == y ? QUIET_NAN : x > y ? sign | INFINITE : sign;
  ulong rest = __soft_significand(x), divisor = __soft_significand(y), quotient = 0;
  bool is_small = rest < divisor;
  rest = is_small ? rest << 1 : rest;
  uint reciprocal = __soft_divide_by_word(MAGNITUDE, (uint)(divisor >> 21)) - 2;
#pragma unroll
  for (int i = 0; i < 2; i++) {
    uint digit = mul_hi((uint)(rest >> 22), reciprocal) >> 3;
    rest = (rest << 27) - digit * divisor;
    quotient = (quotient << 27) + digit;
  }
  bool is_short = rest >= divisor, is_exact = rest == (is_short ? divisor : 0);
  int exponent = __soft_exponent(x) - __soft_exponent(y) + 1023 - is_small;
  return __soft_round(sign, exponent, (quotient + is_short) << 8 | !is_exact);
}

/* Finds the root 18 bits at a time. Floats only guess at the digits: the remainders, which are small enough to be
 * computed modulo 2^64, decide. */
ulong __soft_sqrt(ulong x) {
  if ((x & MAGNITUDE) == 0 || x == INFINITE) return x;
  if (x > INFINITE) return QUIET_NAN;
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
  ulong a = __soft_significand(x) << 10, b = __soft_significand(y) << 10;
  ulong2 product = (ulong2)(a * b, mul_hi(a, b)), other = (ulong2)(0, __soft_significand(addend) << 8);
  int exponent = __soft_exponent(x) + __soft_exponent(y) - 1023;
  int distance = addend == 0 ? 0 : __soft_exponent(addend) - exponent;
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
