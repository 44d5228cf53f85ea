/* Correctly rounded division and square root of floats, for -cl-fp32-correctly-rounded-divide-sqrt on the GPU. A float
 * is the uint with its bits. The hardware only guesses at the result: the remainder, which is small enough to be
 * computed modulo 2^32, decides. */
#define SIGN 0x80000000u
#define INFINITE 0x7f800000u
#define QUIET_NAN 0x7fc00000u
#define HIDDEN 0x00800000u

/* These two describe a finite magnitude other than zero as if it were normal: bit 23 is the significand's top bit. */
int __soft_exponent(uint x) { return x >= HIDDEN ? (int)(x >> 23) : 9 - (int)clz(x); }
uint __soft_significand(uint x) { return x >= HIDDEN ? (x & (HIDDEN - 1)) | HIDDEN : x << (clz(x) - 8); }

uint __soft_fdiv(uint x, uint y) {
  uint sign = (x ^ y) & SIGN;
  x &= ~SIGN;
  y &= ~SIGN;
  if ((x - 1 >= INFINITE - 1) | (y - 1 >= INFINITE - 1))
    return max(x, y) > INFINITE || x == y ? QUIET_NAN : x > y ? sign | INFINITE : sign;
  uint dividend = __soft_significand(x), divisor = __soft_significand(y);
  bool is_small = dividend < divisor;
  dividend <<= is_small;
  /* 32 less than the guess is surely not too large. */
  uint quotient = (uint)(native_divide((float)(int)dividend, (float)(int)divisor) * 0x1p25f) - 32;
  uint rest = (dividend << 25) - quotient * divisor, more = rest / divisor;
  uint significand = (quotient + more) << 5 | (rest != more * divisor);
  return sign | __soft_round_float(__soft_exponent(x) - __soft_exponent(y) + 127 - is_small, significand);
}

uint __soft_sqrt(uint x) {
  if ((x & ~SIGN) == 0 || x == INFINITE) return x;
  if (x > INFINITE) return QUIET_NAN;
  int exponent = __soft_exponent(x) - 127;
  uint square = __soft_significand(x) << (exponent & 1);
  float rough = (float)(int)square * 0x1p25f, inverse = native_rsqrt(rough);
  uint root = (uint)(rough * inverse);
  /* One step of Newton's method, rounded, gives the root's whole part or one more. */
  root += (int)rint((float)(int)((square << 25) - root * root) * inverse * 0.5f);
  int rest = (square << 25) - root * root;
  return __soft_round_float((exponent >> 1) + 127, (root - (rest < 0)) << 6 | (rest != 0));
}
