/* Logarithms and the inverse hyperbolic functions. An argument is split into 2^e * (1 + f), with 1 + f between the
 * square roots of a half and of two. */

/* The leading part has room for a factor of e. */
#define LN2_HIGH (T_BITS == 32 ? (S)0x1.62e4p-1f : (S)0x1.62e42fefa4p-1)
#define LN2_LOW (T_BITS == 32 ? (S)0x1.7f7d1cp-20f : (S)-0x1.8432a1b0e2634p-43)

@ T: floats
/* f and e, which are finite whatever x is. */
S2 __log_parts(T x) {
  const U one = as_U((T)1), lowest = as_U((T)M_SQRT1_2);
  /* What a subnormal number's exponent is raised by. Selects between a value and 0 are single instructions. */
  U raise = !(ON_GPU && T_BITS == 32) && x < T_MIN ? (U)60 << T_FRACTION : 0;
  U bits = as_U(x * as_T(one + raise)) - lowest;
  T f = __rounded(as_T((bits & ~(T_SIGN | T_INFINITY)) + lowest) - 1);
#if T_BITS == 32
  return (S2)(f, as_I(bits - raise) >> T_FRACTION);
#else
  /* wasm has no vector conversion from long. */
  return (S2)(f, as_T((bits - raise + T_SIGN) >> T_FRACTION | as_U(0x1p52)) - (0x1p52 + 2048));
#endif
}

/* log(1 + f) - f. */
T __log_tail(T f) {
#if T_BITS == 32
  return f * f * POLYNOMIAL(f, -0.4999999f, 0.3333395f, -0.25001755f, 0.19962071f, -0.16570517f, 0.14917988f,
          -0.14307472f, 0.08734754f);
#else
  T s = f / (2 + f), z = s * s, half_square = 0.5 * f * f;
  return mad(s, mad(z, SMALL_POLYNOMIAL(z, 0.6666666666666735, 0.3999999999940935, 0.28571428743686544, 0.22222198428936635,
          0.1818357236116761, 0.15313831837379677, 0.14798264370127703), half_square), -half_square);
#endif
}

/* 0 where x is positive and finite, and else what any logarithm of x is. */
T __log_special(T x) {
#if ON_GPU && T_BITS == 32
  /* By the bits, which are safe from WGSL's freedom with NaN and subnormal numbers. */
  U special = (as_U(x) & T_INFINITY) == 0 ? T_SIGN | T_INFINITY : as_U(x) == T_INFINITY ? T_INFINITY : as_U(NAN);
  return as_T(as_U(x) - as_U(T_MIN) < T_INFINITY - as_U(T_MIN) ? 0 : special);
#else
  return as_T(as_U(x < INFINITY ? 0 : x) | as_U(x <= 0 ? (T)-INFINITY : 0) | as_U(x < 0 ? (T)NAN : 0));
#endif
}

/* log(x) as a pair, for powers: the sum of 2 s + 2/3 s^3 + ..., where s = f / (2 + f). */
S2 __log_pair(T x) {
  S2 parts = __log_parts(x), divisor = __ordered_sum((T)2, parts.x);
  T f = parts.x, e = parts.y, inverse = 1 / divisor.x, s = __rounded(f * inverse);
  S2 back = __exact_product(s, divisor.x);
  T s_low = mad(-s, divisor.y, __rounded(f - back.x) - back.y) * inverse, z = s * s;
#if T_BITS == 32
  S2 tail = (S2)(__rounded(s * z * POLYNOMIAL(z, 2.0 / 3, 0.40000153f, 0.2854709f, 0.23419662f)), 0);
#else
  S2 factor = __ordered_sum(2.0 / 3, mad(z, SMALL_POLYNOMIAL(z, 0.4000000000000227, 0.2857142857009123, 0.2222222252146986,
          0.1818178422737808, 0.1538676395245434, 0.1325665959139059, 0.1319783120285973), 0x1.5555555555555p-55));
  S2 cube = __exact_product(s, z), tail = __exact_product(cube.x, factor.x);
  tail.y += mad(cube.x, factor.y, mad(s, __exact_product(s, s).y, cube.y) * factor.x);
#endif
  S2 first = __ordered_sum(__rounded(e * LN2_HIGH), 2 * s), second = __ordered_sum(first.x, tail.x);
  T low = mad(e, LN2_LOW, mad(s_low, POLYNOMIAL(z, 2, 2, 2), tail.y)) + __rounded(first.y) + __rounded(second.y);
  S2 sum = __ordered_sum(second.x, __rounded(low));
  return (S2)(sum.x + __log_special(x), sum.y);
}

@ T: floats; N: each
T log(T x) {
#if RELAXED && ON_GPU && T_BITS == 32
  return native_log(x);
#else
  S2 parts = __log_parts(x);
  return mad(parts.y + __log_special(x), (T)M_LN2, parts.x + __log_tail(parts.x));
#endif
}

T log2(T x) {
#if RELAXED && ON_GPU && T_BITS == 32
  return native_log2(x);
#else
  S2 parts = __log_parts(x);
  return mad(parts.x, (T)M_LOG2E, __log_tail(parts.x) * (T)M_LOG2E) + (parts.y + __log_special(x));
#endif
}

T log10(T x) {
  S2 parts = __log_parts(x);
  T f = parts.x, e = parts.y;
  T low = mad(e, BY_TYPE(0x1.3509f8p-18f, -0x1.80433b83b532ap-44), __log_tail(f) * (T)M_LOG10E);
  low = mad(f, BY_TYPE(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57), low);
  T fraction = __rounded(mad(f, (T)M_LOG10E, __rounded(low)));
  return mad(e + __log_special(x), BY_TYPE(0x1.344p-2f, 0x1.34413509f8p-2), fraction);
}

T log1p(T x) {
  S2 sum = __exact_sum((T)1, x), parts = __log_parts(sum.x);
  /* Where e is 0, f is x itself. Elsewhere the sum's error corrects the logarithm to first order. */
  T e = parts.y, f = e == 0 ? x : parts.x, correction = e == 0 ? 0 : sum.y / sum.x;
  T result = mad(e, LN2_HIGH, __rounded(f + __rounded(mad(e, LN2_LOW, correction) + __log_tail(f))));
  T special = __log_special(sum.x);
  return x == 0 ? x : as_U(special) == 0 ? result : special;
}

/* Past 2^60 both of the next two are log(2 x), and the square could overflow. */
T asinh(T x) {
  T a = fabs(x), z = x * x;
  int is_large = a > 0x1p60f;
  return __times_sign(log1p(is_large ? a : a + __quotient(z, 1 + sqrt(1 + z))) + (is_large ? (T)M_LN2 : 0), x);
}

T acosh(T x) {
  T t = __rounded(x - 1);
  int is_large = x > 0x1p60f;
  return x < 1 ? NAN : log1p(is_large ? x : t + sqrt(mad(t, t, 2 * t))) + (is_large ? (T)M_LN2 : 0);
}

T atanh(T x) {
  T a = fabs(x), ratio = a == 1 ? INFINITY : __quotient(2 * a, __rounded(1 - a));
  return a > 1 ? NAN : __times_sign(0.5f * log1p(ratio), x);
}
