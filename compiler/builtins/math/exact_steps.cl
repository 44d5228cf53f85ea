/* Arithmetic that carries its rounding error along. A pair holds a number as a leading part and a small remainder. */

/* x, as it was rounded. WGSL may reassociate floats, which would cancel every compensation, so there the bits pass
 * through an integer operation with a zero that the driver cannot foresee. Doubles are integers there anyway. */
@ T: floats; N: all
T __rounded(T x) {
#if ON_GPU && T_BITS == 32
  return as_T(as_U(x) | get_work_dim() >> 2);
#else
  return x;
#endif
}

@ T: floats
/* Needs |a| >= |b|, or a = 0. */
S2 __ordered_sum(T a, T b) {
  T sum = __rounded(a + b);
  return (S2)(sum, b - __rounded(sum - a));
}

S2 __exact_sum(T a, T b) {
  T sum = __rounded(a + b), b_part = __rounded(sum - a);
  return (S2)(sum, __rounded(a - __rounded(sum - b_part)) + __rounded(b - b_part));
}

/* The leading half of the significand, rounded, so that the rest is no longer. */
T __leading_half(T x) {
  const U unit = (U)1 << (T_FRACTION + 2) / 2;
  return as_T(as_U(x) + unit / 2 & -unit);
}

/* Exact unless something overflows or underflows. */
S2 __exact_product(T a, T b) {
  T product = __rounded(a * b);
#if FUSED
  return (S2)(product, __ir(FMA, T, a, b, -product));
#else
  T a_high = __leading_half(a), a_low = __rounded(a - a_high);
  T b_high = __leading_half(b), b_low = __rounded(b - b_high);
  T error = __rounded(mad(a_high, b_high, -product));
  error = __rounded(mad(a_high, b_low, error));
  error = __rounded(mad(a_low, b_high, error));
  return (S2)(product, mad(a_low, b_low, error));
#endif
}

/* a / b for a moderate quotient, refined where the GPU's division may be 2.5 ULP off. */
T __quotient(T a, T b) {
#if ON_GPU && T_BITS == 32
  T inverse = native_recip(b), estimate = __rounded(a * inverse);
  S2 back = __exact_product(estimate, b);
  /* The remainder of a tiny dividend is subnormal, and half of it might be flushed. */
  return fabs(a) < 0x1p-80f ? estimate : mad(__rounded(__rounded(a - back.x) - back.y), inverse, estimate);
#else
  return a / b;
#endif
}

/* Adding this to a smaller number rounds it to an integer, which the low bits of the sum then hold. */
T __rounder(T type) { return BY_TYPE(0x1.8p23f, 0x1.8p52); }

/* y, negated if x has its sign bit set. */
T __times_sign(T y, T x) { return as_T(as_U(y) ^ as_U(x) & T_SIGN); }

/* Whether x is zero to the device. A GPU need not be consistent about which operations flush a subnormal number. */
int __is_zero(T x) { return ON_GPU && T_BITS == 32 ? fabs(x) < T_MIN : x == 0; }

/* Keeps NaN, and costs less than clamp. */
T __bounded(T x, T low, T high) {
  x = x < low ? low : x;
  return high < x ? high : x;
}
