/* Powers. The product y * log(x) needs more bits than its type has: the CPU finds them for float in double, and
 * otherwise pairs carry them. */

@ T: double
/* (2^e * (1 + f))^y, to about 28 bits, for a result in float's range. */
T __power_in_double(T f, T e, T y) {
  T s = f / (2 + f), z = s * s;
  T exponent = __bounded(y * mad(s, POLYNOMIAL(z, 2.885390081790203, 0.9617966732000246, 0.5770836115643793,
          0.4116711343514939, 0.3407594055426328), e), -200.0, 200.0);
  T biased = exponent + (0x1.8p52 + T_BIAS), r = exponent - (biased - (0x1.8p52 + T_BIAS));
  return POLYNOMIAL(r, 1, 0.6931472028554071, 0.24022647913672368, 0.05550332471179927, 0.009618437355253424,
          0.0013398874272495197, 0.0001535336113112387) * as_T(as_U(biased) << T_FRACTION);
}

@ T: floats
/* e^((y + y_low) * log(a)), with the special values that this formula has. */
T __power(T a, T y, T y_low) {
#if T_BITS == 32 && !ON_GPU
  S2 parts = __log_parts(a);
  return __power_in_double((double)parts.x, (double)(parts.y + __log_special(a)), (double)y + (double)y_low);
#elif T_BITS == 32 && RELAXED
  return native_powr(a, y);
#else
  S2 logarithm = __log_pair(a), exponent = __exact_product(y, logarithm.x);
  exponent.y += mad(y, logarithm.y, y_low * logarithm.x);
  return __exp_of_pair(exponent);
#endif
}

@ T: floats; N: each
T powr(T x, T y) { return __power(x, y, -(T)0); }

@ T: floats
/* Where pow differs from powr of the magnitude. */
T __signed_power(T x, T y, T magnitude) {
  magnitude = y == 0 | x == 1 | x == -1 & !isnan(y) ? 1 : magnitude;
  int is_whole = trunc(y) == y, is_odd = is_whole & trunc(y * 0.5f) != y * 0.5f & fabs(y) >= 1;
  return !is_whole & x < 0 & isfinite(x) ? NAN : is_odd ? __times_sign(magnitude, x) : magnitude;
}

@ T: floats; N: each
/* Programs often square with pow and pown, and then all else folds away. */
T pow(T x, T y) {
  T result = powr(fabs(x), y);
  if (!(x > 0) | isnan(result)) result = __signed_power(x, y, result);
  return y == 2 ? x * x : result;
}

T pown(T x, intN n) {
  S2 y = __ordered_sum((T)(n & -256), (T)(n & 255));
  T magnitude = __power(fabs(x), y.x, y.y);
  return n == 2 ? x * x : n == 0 ? 1 : n & 1 ? __times_sign(magnitude, x) : magnitude;
}

T rootn(T x, intN n) {
  T y = __rounded(1 / (T)n);
  S2 one = __exact_product(y, (T)n);
  T magnitude = __power(fabs(x), y, (__rounded(1 - one.x) - one.y) * y);
  return n & 1 ? __times_sign(magnitude, x) : n == 0 | x < 0 ? NAN : magnitude;
}
