/* Remainders, by long division of the significands. */

@ T: floats
/* The remainder of the magnitudes, and the last seven bits of their quotient, which is truncated or nearest. */
noinline S2 __long_division(T x, T y, int to_nearest) {
  int x_exponent, y_exponent;
  T x_fraction = frexp(x, &x_exponent), y_fraction = frexp(y, &y_exponent);
  if (!isfinite(x) | isnan(y) | y_fraction == 0) return (S2)(NAN, 0);
  if (isinf(y) | x_fraction == 0 | x_exponent < y_exponent - 1) return (S2)(fabs(x), 0);

  /* The divisor is doubled, as x may lie a binade below y and still be nearer to y than to 0. */
  U rest = __significand(x_fraction), divisor = __significand(y_fraction) << 1;
  uint quotient = 0;
  for (int left = x_exponent - y_exponent + 1; left > 0;) {
    int step = min(left, T_BITS - 2 - T_FRACTION);
    U digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    quotient = (quotient << step) + (uint)digit;
    left -= step;
  }
  int rounds_up = to_nearest & 2 * rest + (quotient & 1) > divisor;
  T remainder = ldexp((T)(I)(rounds_up ? rest - divisor : rest), y_exponent - 2 - T_FRACTION);
  return (S2)(remainder, (int)(quotient + rounds_up) & 127);
}

@ T: floats; N: each
T fmod(T x, T y) {
  T a = fabs(x), b = fabs(y);
  /* A short quotient is off by one at most, and its product with b can be had exactly. */
  T quotient = trunc(a / b);
  S2 product = __exact_product(quotient, b);
  T rest = __rounded(__rounded(a - product.x) - product.y);
  rest = rest < 0 ? rest + b : rest >= b ? rest - b : rest;
  if (!(quotient < 0x1p20f & b > 0x1p-60f & b < 0x1p60f)) rest = __long_division(x, y, 0).x;
  return copysign(rest, x);
}

T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}

@ T: floats; N: each; P: writable
T remquo(T x, T y, P intN *quotient) {
  S2 division = __long_division(x, y, 1);
  *quotient = signbit(x) == signbit(y) ? (int)division.y : -(int)division.y;
  return __times_sign(division.x, x);
}
