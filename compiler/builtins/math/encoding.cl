/* Math functions that take a number apart, or put one together. */

@ T: floats
/* For an exponent in the normal range. */
T __power_of_two(T type, int exponent) { return as_T((U)(exponent + T_BIAS) << T_FRACTION); }

/* Of a normal number, as an integer. */
U __significand(T x) { return as_U(x) & ~(T_SIGN | T_INFINITY) | (U)1 << T_FRACTION; }

@ T: floats; N: each; P: writable
T frexp(T x, P intN *exponent) {
  I magnitude = as_I(x) & ~T_SIGN;
  int is_subnormal = magnitude < as_I((T)T_MIN), is_special = magnitude == 0 | !isfinite(x);
  /* The bits of a subnormal number, taken as an integer. No step here is one that a GPU would flush. */
  const T unit_step = BY_TYPE(0x1p23f, 0x1p52);
  U bits = is_subnormal ? as_U(as_T(magnitude | as_I(unit_step)) - unit_step) : magnitude;
  *exponent = is_special ? 0 : (int)(bits >> T_FRACTION) - (is_subnormal ? 2 * T_BIAS + T_FRACTION - 2 : T_BIAS - 1);
  return is_special ? x : copysign(as_T(bits & ~T_INFINITY | as_U((T)0.5f)), x);
}

@ T: floats; N: each
T ldexp(T x, intN n) {
  int exponent;
  T fraction = frexp(x, &exponent);
  /* In two steps, of which only the second rounds. */
  exponent = clamp(exponent + clamp(n, -4 * T_BIAS, 4 * T_BIAS), 4 - 2 * T_BIAS, 2 * T_BIAS);
  int first = exponent >> 1;
  return __rounded(fraction * __power_of_two(x, first)) * __power_of_two(x, exponent - first);
}

intN ilogb(T x) {
  int exponent;
  T fraction = frexp(x, &exponent);
  return isnan(x) ? FP_ILOGBNAN : isinf(x) ? INT_MAX : fraction == 0 ? FP_ILOGB0 : exponent - 1;
}

T logb(T x) { return !isfinite(x) ? fabs(x) : x == 0 ? -INFINITY : (T)ilogb(x); }

/* On the bits, as a GPU may compare subnormal numbers as zeros. */
T nextafter(T x, T y) {
  I from = as_I(x) & ~T_SIGN, to = as_I(y) & ~T_SIGN;
  int grows = (as_I(x) ^ as_I(y)) >= 0 & to > from;
  I next = from == 0 ? as_I(y) & T_SIGN | 1 : as_I(x) + (grows ? 1 : -1);
  return isnan(x) ? x : isnan(y) | as_I(x) == as_I(y) | (from | to) == 0 ? y : as_T(next);
}

@ T: floats; N: vectors
T ldexp(T x, int n) { return ldexp(x, (intN)n); }
