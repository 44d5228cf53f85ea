/* IEEE 754 doubles for the GPU, correctly rounded to nearest even, with subnormals. Nothing in this folder may use
 * doubles or 64-bit division, which are lowered to these functions.
 *
 * In memory a double is the ulong with its bits. From one operation to the next it stays in parts: the int3
 * (low, high, exponent) stands for (high * 2^28 + low) * 2^(exponent - 1023 - 55). The sum in brackets is a multiple
 * of 8 with a magnitude from 2^55 to 2^56, and |low| is at most 2^29, so signs and carries need no care. A zero is a
 * number with a tiny exponent, and an infinity 1 or -1 with a huge one, which arithmetic treats almost rightly
 * by itself. NaN has a third exponent, and keeps its payload. */
#define ZERO (1023 - 0x10000)
#define INFINITE 0x28000
#define NOT_A_NUMBER 0x108000
#define LOW 0xfffffff
#define FRACTION 0x000ffffffffffffful
#define HIGH(x) ((uint)((x) >> 32))

int3 __soft_times_sign(int3 x, int sign) { return (int3)(x.xy * (sign >> 31 | 1), x.z); }

int3 __soft_with_exponent(ulong x, int exponent) {
  uint middle = (uint)x >> 25, high = (HIGH(x) & 0xfffff) * 128 + middle + (1 << 27);
  return __soft_times_sign((int3)((uint)x * 8 - (middle << 28), high, exponent), HIGH(x));
}

int3 __soft_unpack(ulong x) {
  int exponent = HIGH(x) >> 20 & 0x7ff;
  if ((uint)exponent - 1 >= 2046) {
    ulong fraction = x & FRACTION;
    exponent = exponent ? fraction ? NOT_A_NUMBER : INFINITE : ZERO;
    if ((exponent == ZERO) & (fraction != 0)) {
      int shift = (int)clz(fraction) - 11;
      x += (fraction << shift) - fraction;
      exponent = 1 - shift;
    }
  }
  return __soft_with_exponent(x, exponent);
}

/* The quick functions are right only for ordinary exponents and zeros: see wgsl/numbers/double_batches.c. This one
 * gives a subnormal number an exponent that is too large. */
int3 __soft_quick_unpack(ulong x) {
  return __soft_with_exponent(x, HIGH(x) & 0x7fffffff | (uint)x ? (HIGH(x) * 2 - (1 << 21) >> 21) + 1 : ZERO);
}

ulong __soft_pack(int3 x) {
  int3 size = __soft_times_sign(x, x.y);
  ulong significand = upsample((uint)(size.y + (size.x >> 28)) >> 7, (uint)((size.y << 25) + (size.x >> 3)));
  uint field = x.z - 1;
  if (field >= 2046) {
    significand >>= clamp(1 - x.z, 0, 63);
    field = x.z > 0 ? 2046 : 0;
  }
  /* The top bit adds to the exponent. */
  return upsample(HIGH(significand) + (field << 20) | (x.y & 0x80000000), (uint)significand);
}

/* What an exponent that is out of range stands for. That of zero times infinity is no other product's or quotient's. */
int3 __soft_special(int sign, int exponent) {
  bool is_nan = (exponent > NOT_A_NUMBER / 2) | (exponent == ZERO + INFINITE - 1023);
  return (int3)(0, is_nan ? 3 << 26 : (sign >> 31 | 1) << 27, is_nan ? NOT_A_NUMBER : exponent > 0 ? INFINITE : ZERO);
}

/* Gives a result that is out of range the one form of its kind. Rounding may have carried it there. */
int3 __soft_settle(int3 x) {
  int sign = x.y >> 31, top = x.z + ((x.y + (x.x + sign >> 28)) >> 28 != sign);
  return (uint)top + 64 > 2046 + 64 ? __soft_special(sign, x.z) : x;
}

/* magnitude * 2^(exponent - 1023 - 31), with the sign of `sign`. */
int3 __soft_from_word(uint magnitude, int sign, int exponent) {
  uint shift = clz(magnitude), top = magnitude << shift;
  return __soft_times_sign((int3)(top << 24 & LOW, top >> 4 | 1 << 27, magnitude ? exponent - shift : ZERO), sign);
}

int3 __soft_from_signed(uint x) { return __soft_from_word(abs((int)x), x, 1023 + 31); }
int3 __soft_from_unsigned(uint x) { return __soft_from_word(x, 0, 1023 + 31); }

/* A float is the uint with its bits. */
int3 __soft_widen(uint x) {
  uint magnitude = x & 0x7fffffff;
  int exponent = (magnitude >> 23) + (1023 - 127);
  if (magnitude - 0x800000 >= 0x7f000000) {
    uint shift = sub_sat(clz(magnitude), 8u);
    exponent = shift ? magnitude ? 1023 - 126 - shift : ZERO : magnitude == 0x7f800000 ? INFINITE : NOT_A_NUMBER;
    magnitude <<= shift;
  }
  return __soft_times_sign((int3)(0, magnitude << 4 & LOW >> 1 | 1 << 27, exponent), x);
}

uint __soft_narrow(int3 x) {
  int3 size = __soft_times_sign(x, x.y);
  uint significand = (uint)(size.y + (size.x >> 28)) << 3 | (size.x << 4 != 0);
  return x.y & 0x80000000 | (x.z == NOT_A_NUMBER ? 0x7fc00000 : __soft_round_float(x.z - (1023 - 127), significand));
}

int3 __soft_fneg(int3 x) { return __soft_times_sign(x, -1); }
int3 __soft_fabs(int3 x) { return __soft_times_sign(x, x.y); }

bool __soft_is_nan(int3 x) { return x.z == NOT_A_NUMBER; }

/* Has the sign of x - y, and is 1 where they are unordered. */
int __soft_order(int3 x, int3 y) {
  int2 difference = (x.xy << clamp(x.z - y.z, 0, 2)) - (y.xy << clamp(y.z - x.z, 0, 2));
  int top = max(x.z, y.z);
  return top == NOT_A_NUMBER ? 1 : top == ZERO ? 0 : difference.y + (difference.x >> 28) | (difference.x << 4 != 0);
}

@ F,O: __soft_feq,EQ __soft_flt,SLT __soft_fle,SLE
uint F(int3 x, int3 y) { return __ir(O, bool, __soft_order(x, y), 0); }

@ T: int; N: 3
T __soft_fmin(T x, T y) { return __soft_flt(y, x) | __soft_is_nan(x) ? y : x; }
T __soft_fmax(T x, T y) { return __soft_flt(x, y) | __soft_is_nan(x) ? y : x; }
