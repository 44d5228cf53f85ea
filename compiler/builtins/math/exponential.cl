/* Exponentials and the hyperbolic functions. An argument is split into k * log(2) + r; a polynomial gives e^r, and k
 * goes into the exponent field. */

/* The leading part has room for a factor of k. */
#define LN2_HIGH (T_BITS == 32 ? (S)0x1.62e4p-1f : (S)0x1.62e42fefa4p-1)
#define LN2_LOW (T_BITS == 32 ? (S)0x1.7f7d1cp-20f : (S)-0x1.8432a1b0e2634p-43)
/* The low bits of a number with this added hold k with twice the bias. */
#define ROUNDER (__rounder(x) + 2 * T_BIAS)

@ T: floats
/* p * 2^k, where `biased` is k + ROUNDER. Two factors reach the subnormal numbers and infinity. */
T __scaled(T p, T biased) {
  U first = as_U(biased) >> 1, second = as_U(biased) - first;
  return __rounded(p * as_T(first << T_FRACTION)) * as_T(second << T_FRACTION);
}

T __exp_near_zero(T r) {
  return BY_TYPE(POLYNOMIAL(r, 1, 1, 0.49999994f, 0.1666652f, 0.0416684f, 0.008368851f, 0.0013814348f),
      SMALL_POLYNOMIAL(r, 1, 1, 0.5000000000000011, 0.16666666666666408, 0.041666666666528046, 0.008333333333496921,
          0.0013888888944265378, 0.0001984126950319318, 2.480149237147141e-05, 2.7557587737533733e-06,
          2.7630529415487647e-07, 2.500013798382803e-08));
}

/* e^(x + low) * 2^shift, for a tiny `low`. */
T __exp_of_sum(T x, T low, int shift) {
#if ON_GPU && T_BITS == 64
  /* All in fixed point. */
  int3 parts = __ir(UNPACK, int3, x);
  /* Beyond these, all arguments of one sign give the same. */
  int exponent = clamp(parts.z, 1023 - 64, 1023 + 11);
  int k = __soft_whole(rint((float)parts.y * as_float(exponent - (1023 + 27 - 127) << 23) * M_LOG2E_F));
  /* The whole part of x wraps around, and so does k * log(2). */
  long r = __soft_significand(parts) << max(exponent - 1022, 0) >> clamp(1022 - exponent, 0, 63);
  r += __fixed_units(low) - k * 0xb17217f7d1cf79L - (k * 0xabca >> 16);
  int3 power = __fixed_parts(FIXED_POLYNOMIAL(__fixed_limbs(r), 1, 1, 0.5000000000000011, 0.16666666666666408,
      0.041666666666528046, 0.008333333333496921, 0.0013888888944265378, 0.0001984126950319318, 2.480149237147141e-05,
      2.7557587737533733e-06, 2.7630529415487647e-07, 2.500013798382803e-08));
  return __ir(PACK, double, __soft_finish(power.x, power.y, isnan(x) ? parts.z : k + shift + 1022, power.z));
#else
  x = __bounded(x, BY_TYPE(-105.0f, -747.0), BY_TYPE(91.0f, 712.0));
  T biased = __rounded(mad(x, (T)M_LOG2E, ROUNDER)), k = __rounded(biased - ROUNDER);
  T r = mad(k, -LN2_LOW, __rounded(mad(k, -LN2_HIGH, x))) + low;
  return __scaled(__exp_near_zero(r), shift ? biased + shift : biased);
#endif
}

/* `low` may be anything, even NaN, where the result overflows or underflows. */
T __exp_of_pair(S2 x) { return __exp_of_sum(x.x, fabs(x.y) < 0x1p-10f ? x.y : 0, 0); }

@ T: floats; N: each
T exp(T x) {
#if RELAXED && ON_GPU && T_BITS == 32
  return native_exp(x);
#else
  return __exp_of_sum(x, -(T)0, 0);
#endif
}

T exp2(T x) {
#if RELAXED && ON_GPU && T_BITS == 32
  return native_exp2(x);
#else
  x = __bounded(x, (T)(-T_BIAS - T_FRACTION - 2), (T)(T_BIAS + 2));
  T biased = __rounded(x + ROUNDER), r = x - __rounded(biased - ROUNDER);
  return __scaled(BY_TYPE(POLYNOMIAL(r, 1, 0.6931472f, 0.24022648f, 0.055503324f, 0.009618437f, 0.0013398874f,
          0.0001535336f),
      SMALL_POLYNOMIAL(r, 1, 0.6931471805599453, 0.2402265069591013, 0.055504108664820084, 0.009618129107594114,
          0.001333355814677429, 0.00015403530457118862, 1.5252733493360443e-05, 1.3215435279238635e-06,
          1.0178199495750122e-07, 7.0737837303586e-09, 4.4347806579250046e-10)), biased);
#endif
}

T exp10(T x) {
  x = __bounded(x, BY_TYPE(-46.0f, -325.0), BY_TYPE(39.0f, 309.0));
  T biased = __rounded(mad(x, (T)3.3219280948873622, ROUNDER)), k = __rounded(biased - ROUNDER);
  T r = __rounded(mad(k, BY_TYPE(-0x1.344p-2f, -0x1.34413509f8p-2), x));
  r = mad(k, BY_TYPE(-0x1.3509f8p-18f, 0x1.80433b83b532ap-44), r);
  return __scaled(__exp_near_zero(__rounded(r) * (T)M_LN10), biased);
}

T expm1(T x) {
  T bounded = __bounded(x, (T)-40, BY_TYPE(89.0f, 710.0));
  T biased = __rounded(mad(bounded, (T)M_LOG2E, ROUNDER)), k = __rounded(biased - ROUNDER);
  T high = __rounded(mad(k, -LN2_HIGH, bounded)), low = k * -LN2_LOW, r = __rounded(high + low);
  T tail = mad(r * r, BY_TYPE(POLYNOMIAL(r, 0.49999997f, 0.16666542f, 0.041667204f, 0.008366646f, 0.0013882495f),
      SMALL_POLYNOMIAL(r, 0.5, 0.16666666666666677, 0.041666666666666505, 0.008333333333321513, 0.0013888888888963509,
          0.00019841269886479296, 2.4801587171023302e-05, 2.7557243802362414e-06, 2.755740331511079e-07,
          2.5109195697643466e-08, 2.087531245507479e-09)), low);
  /* Half of the result, as 2^k alone may overflow. */
  T scale = as_T((as_U(biased) - (T_BIAS + 1)) << T_FRACTION);
  T lead = __rounded(mad(scale, high, __rounded(scale - 0.5f)));
  return fabs(x) < 0x1p-60f ? x : 2 * __rounded(mad(scale, tail, lead));
}

T cosh(T x) {
  T rising = __exp_of_sum(fabs(x), -(T)0, -1);
  return rising + 0.25f / rising;
}

T sinh(T x) {
  T a = fabs(x), z = x * x, rising = __exp_of_sum(a, -(T)0, -1);
  T small = mad(a * z, BY_TYPE(POLYNOMIAL(z, 0.16666718f, 0.008330223f, 0.00020376632f),
      SMALL_POLYNOMIAL(z, 0.16666666666666669, 0.008333333333332915, 0.00019841269841589247, 2.7557319108484548e-06,
          2.5052130675437486e-08, 1.6056687147597565e-10, 7.775688525031439e-13)), a);
  return __times_sign(a < 1 ? small : rising - 0.25f / rising, x);
}

T tanh(T x) {
  T a = fabs(x), z = x * x;
  T small = mad(a * z, BY_TYPE(POLYNOMIAL(z, -0.33333284f, 0.13331483f, -0.053742774f, 0.020648062f, -0.0057140607f),
      SMALL_POLYNOMIAL(z, -0.33333333333332876, 0.1333333333326468, -0.05396825393237169, 0.021869487599415875,
          -0.008863221285727611, 0.003591991299275116, -0.001454969078091557, 0.000586347890313411,
          -0.00022862391742665318, 7.720853114968417e-05, -1.6102313718358934e-05)), a);
  T large = 1 - 2 / (__exp_of_sum(2 * a, -(T)0, 0) + 1);
  return __times_sign(a < 0.625f ? small : large, x);
}
