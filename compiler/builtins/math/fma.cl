/* The fused multiply-add, which is exact on targets that have none as well. */

@ T: floats
/* Rounds an inexact sum to the neighbour whose last bit is set, so that a later, coarser rounding is the only one. */
T __sum_to_odd(T a, T b) {
  S2 sum = __exact_sum(a, b);
  U toward_zero = as_U(sum.x) - ((as_U(sum.x) ^ as_U(sum.y)) >> (T_BITS - 1));
  return fabs(sum.y) > 0 ? as_T(toward_zero | 1) : sum.x;
}

@ T: uint ulong
/* These three take an integer of two words. A shift leaves a last bit set if it drops any. */
S2 __wide_shift(S2 x, int count) {
  if (count >= 2 * T_BITS) return (S2)(1, 0);
  if (count >= T_BITS) x = (S2)(x.hi | x.lo != 0, 0);
  int back = T_BITS - 1 - count % T_BITS;
  return (S2)(x.hi << 1 << back | x.lo >> count | x.lo << 1 << back != 0, x.hi >> count);
}

S2 __wide_sum(S2 a, S2 b) { return a + b + (S2)(0, a.lo + b.lo < a.lo); }
S2 __wide_negation(S2 x) { return __wide_sum(~x, (S2)(1, 0)); }

@ T: floats
noinline T __fma_in_integers(T a, T b, T c) {
  if (!isfinite(a) | !isfinite(b) | a == 0 | b == 0) return __rounded(a * b) + c;
  if (!isfinite(c)) return c;
  if (c == 0) return a * b;

  /* Both terms are fractions with their point two bits below the top of two words. */
  const int spare = T_BITS - 2 - T_FRACTION;
  int a_exponent, b_exponent, c_exponent;
  U a_bits = __significand(frexp(a, &a_exponent)) << spare, b_bits = __significand(frexp(b, &b_exponent)) << spare;
  U2 addend = (U2)(0, __significand(frexp(c, &c_exponent)) << (spare - 1));
  int exponent = max(a_exponent + b_exponent, c_exponent);
  U2 sum = __wide_shift((U2)(a_bits * b_bits, mul_hi(a_bits, b_bits)), exponent - a_exponent - b_exponent);
  addend = __wide_shift(addend, exponent - c_exponent);
  U sign = (as_U(a) ^ as_U(b)) & T_SIGN;
  sum = __wide_sum(sum, sign == (as_U(c) & T_SIGN) ? addend : __wide_negation(addend));
  sign ^= sum.hi & T_SIGN;
  if (sum.hi & T_SIGN) sum = __wide_negation(sum);
  if ((sum.lo | sum.hi) == 0) return 0;

  /* Cut down to the significand and two bits to round by, or to fewer bits for a subnormal result. */
  int length = sum.hi ? 2 * T_BITS - (int)clz(sum.hi) : T_BITS - (int)clz(sum.lo);
  int field = exponent + length - 2 * T_BITS + T_BIAS, excess = length - (T_FRACTION + 3) - min(field, 0);
  U bits = excess < 0 ? sum.lo << -excess : __wide_shift(sum, excess).lo;
  bits = (bits + 1 + (bits >> 2 & 1)) >> 2;
  return as_T(sign | (field >= 2 * T_BIAS ? T_INFINITY : ((U)max(field, 0) << T_FRACTION) + bits));
}

T fma(T a, T b, T c) {
#if FUSED
  return __ir(FMA, T, a, b, c);
#elif ON_GPU
  return __fma_in_integers(a, b, c);
#elif T_BITS == 32
  /* Rounding twice goes wrong only where the first lands halfway between two floats, as subnormal ones may anywhere. */
  double product = (double)a * b, sum = product + c;
  uint low = as_ulong(sum), high = as_ulong(sum) >> 32;
  T result = sum;
  if (low << 3 == 1U << 31 | (int)(2 * high + INT_MAX) < INT_MIN + (897 << 21) - 1)
    result = __sum_to_odd(product, (double)c);
  return result;
#else
  /* Boldo and Melquiond's method, which holds away from the ends of the range. */
  S2 product = __exact_product(a, b), sum = __exact_sum(product.x, c);
  int is_zero = a == 0 | b == 0;
  T result = is_zero ? sum.x : sum.x + __sum_to_odd(sum.y, product.y);
  if (!(fabs(result) < 0x1p1000 & fabs(product.x) > 0x1p-900 & isfinite(product.y) | is_zero)) {
    result = __fma_in_integers(a, b, c);
  }
  return result;
#endif
}

@ T: floats; N: vectors
T fma(T a, T b, T c) {
#if FUSED
  return __ir(FMA, T, a, b, c);
#else
  return (T)(EACH(fma(a.sL, b.sL, c.sL)));
#endif
}
