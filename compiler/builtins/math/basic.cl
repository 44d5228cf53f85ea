/* Math functions that are one operation, or nearly. */

@ T: floats; N: all; F,O: fabs,FABS floor,FLOOR ceil,CEIL trunc,TRUNC rint,RINT sqrt,SQRT
T F(T x) { return __ir(O, T, x); }

@ T: floats; N: all; F,O: fmin,FMIN fmax,FMAX
T F(T x, T y) { return __ir(O, T, x, y); }

@ T: floats; N: vectors; F: fmin fmax
T F(T x, S y) { return F(x, (T)y); }

@ T: floats; N: all
T mad(T a, T b, T c) { return __ir(MAD, T, a, b, c); }
T copysign(T x, T y) { return as_T(as_U(x) & ~T_SIGN | as_U(y) & T_SIGN); }
T fdim(T x, T y) { return x <= y ? (T)0 : x - y; }
T nan(U code) { return as_T(code & ~T_SIGN | as_U((T)NAN)); }

/* By the bits, as a GPU may flush a subnormal number to compare it and keep it in fmin. */
T maxmag(T x, T y) {
  U a = as_U(x) & ~T_SIGN, b = as_U(y) & ~T_SIGN;
  return a == b | isnan(x) | isnan(y) ? fmax(x, y) : a > b ? x : y;
}

T minmag(T x, T y) {
  U a = as_U(x) & ~T_SIGN, b = as_U(y) & ~T_SIGN;
  return a == b ? fmin(x, y) : a < b ? x : y;
}

/* Adds the number just below a half, as a half itself would carry that number up to 1. */
T round(T x) { return trunc(x + copysign(as_T(as_U((T)0.5f) - 1), x)); }

T rsqrt(T x) {
#if ON_GPU && T_BITS == 32
  return __ir(NATIVE_RSQRT, T, x);
#else
  return (T)1 / sqrt(x);
#endif
}

@ T: floats; N: all; P: writable
T modf(T x, P T *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? (T)0 : x - trunc(x), x);
}

T fract(T x, P T *whole) {
  T below_one = as_T(as_U((T)1) - 1), fraction = x - floor(x);
  *whole = floor(x);
  return isinf(x) | x == (T)0 ? copysign((T)0, x) : below_one < fraction ? below_one : fraction;
}

@ T: floats; N: each
T hypot(T x, T y) { return isinf(x) | isinf(y) ? INFINITY : length((S2)(x, y)); }

T cbrt(T x) {
  T a = fabs(x);
  int is_tiny = a < 0x1p-60f;
  a = __rounded(a * (is_tiny ? 0x1p60f : 1));
  /* A third of the bits is a third of the logarithm, to within 4%. */
  int top = as_U(a) >> (T_BITS - 32);
  top = (int)(top * (1.0f / 3)) + BY_TYPE(0x2a510680, 0x2a9f7893);
  T root = as_T((U)top << (T_BITS - 32));
#pragma unroll
  for (int i = 0; i < BY_TYPE(3, 4); i++) root = mad(__rounded(a / (root * root) - root), (T)(1.0 / 3), root);
  return !isfinite(x) ? x : copysign(__is_zero(x) ? 0 : root * (is_tiny ? 0x1p-20f : 1), x);
}
