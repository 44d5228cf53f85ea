/* Remainders, by long division of the significands. */

@ T: floats
/* The remainder of the magnitudes, and the last seven bits of the quotient. */
noinline S2 __long_division(T x, T y) {
  if (!isfinite(x) | isnan(y) | y == 0) return (S2)(NAN, 0);
  if (fabs(x) < fabs(y)) return (S2)(fabs(x), 0);
  int x_exponent, y_exponent;
  U rest = __significand(frexp(x, &x_exponent)), divisor = __significand(frexp(y, &y_exponent));
  uint quotient = 0;
  do {
    int step = min(x_exponent - y_exponent, T_BITS - 1 - T_FRACTION);
    U digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    quotient = (quotient << step) + (uint)digit;
    x_exponent -= step;
  } while (x_exponent > y_exponent);
  return (S2)(ldexp((T)(I)rest, y_exponent - 1 - T_FRACTION), (int)quotient & 127);
}

@ T: floats; N: each
T fmod(T x, T y) {
  T a = fabs(x), b = fabs(y);
  /* A short quotient is off by one at most, and its product with b can be had exactly. */
  T quotient = trunc(a / b);
  S2 product = __exact_product(quotient, b);
  T rest = __rounded(__rounded(a - product.x) - product.y);
  rest = rest < 0 ? rest + b : rest >= b ? rest - b : rest;
  if (!(quotient < 0x1p20f & b > 0x1p-60f & b < 0x1p60f)) rest = __long_division(x, y).x;
  return copysign(rest, x);
}

T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}

@ T: floats; N: each; P: writable
T remquo(T x, T y, P intN *quotient) {
  S2 division = __long_division(x, y);
  T rest = division.x, other = __rounded(fabs(y) - rest);
  int bits = division.y, rounds_up = rest > other | rest == other & bits;
  bits = (bits + rounds_up) & 127;
  *quotient = signbit(x) == signbit(y) ? bits : -bits;
  return __times_sign(rounds_up ? -other : rest, x);
}
