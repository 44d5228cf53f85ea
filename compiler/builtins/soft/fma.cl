/* Doubles from sums of 128 bits: the fused multiply-add, and long integers. */
#define ZERO (1023 - 0x10000)
#define INFINITE 0x28000
#define NOT_A_NUMBER 0x108000
#define LOW 0xfffffff

/* The double nearest to (high * 2^64 + low) * 2^(exponent - 1023 - 126). */
int3 __soft_from_wide(long high, ulong low, int exponent) {
  if (high == (long)low >> 63) {
    high = low;
    low = 0;
    exponent = high ? exponent - 64 : ZERO;
  }
  int shift = (int)clz(high ^ high >> 63) - 1;
  high = high << shift | low >> 1 >> ~shift;
  return __soft_finish((int)(high >> 7) & LOW, (int)(high >> 35), exponent - shift - 1, (low << shift | high << 57) != 0);
}

int3 __soft_from_signed(ulong x) { return __soft_from_wide((long)x >> 63, x, 1023 + 126); }
int3 __soft_from_unsigned(ulong x) { return __soft_from_wide(0, x, 1023 + 126); }

long __soft_significand(int3 x) { return ((long)x.y << 28) + x.x; }

int3 __soft_fma(int3 x, int3 y, int3 z) {
  /* Bit 120 of both stands for 1. */
  long first = __soft_significand(x) << 5, second = __soft_significand(y) << 5;
  long2 product = (long2)(first * second, mul_hi(first, second)), addend = (long2)(0, __soft_significand(z) << 1);
  int exponent = x.z + y.z - 1023, sign = x.y ^ y.y, top = max(exponent, z.z), count = abs(exponent - z.z);
  bool is_nan = (exponent == ZERO + INFINITE - 1023) | ((min(exponent, z.z) > INFINITE / 2) & ((sign ^ z.y) < 0));
  /* Elsewhere a zero may pass for a tiny number, but here that would break a tie. */
  if (z.z == ZERO) addend.y = 0;
  long2 fixed = top == exponent ? product : addend, moved = top == exponent ? addend : product;
  if (count >= 64) {
    moved = (long2)(moved.y | (moved.x != 0), moved.y >> 63);
    count = min(count - 64, 63);
  }
  ulong low = fixed.x + ((ulong)moved.x >> count | moved.y << 1 << ~count | (moved.x << 1 << ~count != 0));
  long high = fixed.y + (moved.y >> count) + (low < (ulong)fixed.x);
  if ((top < ZERO / 2) | is_nan) high = (sign & z.y) >> 31 | 1;
  return __soft_from_wide(high, low, is_nan ? NOT_A_NUMBER : top + 6);
}
