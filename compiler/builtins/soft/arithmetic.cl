/* Arithmetic on the parts of doubles, which parts.cl describes. Each operation finds its result rounded down to a few
 * more bits than it keeps, and whether anything was lost. Products stand in for shifts where they can, since GPUs have
 * separate units for the two. */
#define ZERO (1023 - 0x10000)
#define INFINITE 0x28000
#define NOT_A_NUMBER 0x108000
#define LOW 0xfffffff
#define LIMB 0x3fff

/* To a multiple of 8, with ties to even. What was lost is less than 4. */
int __soft_round_low(int low, uint lost) { return low + 3 + min(low & 8 | lost, 1u) & -8; }

/* An addend that is to be shifted right by more than a word, and the rest of its shift. The lowest bit keeps whether
 * anything was lost. */
int3 __soft_bring_near(int3 x, int shift) {
  return shift > 28 ? (int3)(x.y + (x.x >> 28) | min((uint)x.x << 4, 1u), 0, min(shift - 28, 28)) : (int3)(x.xy, shift);
}

@ F,Q: __soft_fadd,0 __soft_quick_fadd,1
int3 F(int3 x, int3 y) {
  /* Both are shifted, the larger by 1, so that the sum needs no shift to the right. From here on z is the shift. */
  int exponent = max(x.z, y.z) + 1;
#if !Q
  if (exponent > INFINITE)
    return (exponent > NOT_A_NUMBER) | ((x.z == y.z) & ((x.y ^ y.y) < 0)) ? (int3)(0, 3 << 26, NOT_A_NUMBER) : x.z > y.z ? x : y;
#endif
  x.z = exponent - x.z;
  y.z = exponent - y.z;
  if (x.z + y.z > 29) {
    x = __soft_bring_near(x, x.z);
    y = __soft_bring_near(y, y.z);
  }
  int2 scaled = x.xy * (1 << 28 >> x.z) + y.xy * (1 << 28 >> y.z), shifted = (x.xy >> x.z) + (y.xy >> y.z);
  int low = scaled.y + shifted.x, high = shifted.y + (low - (shifted.y << 28) >> 28);
  /* The exponent of a float gives 31 less the shift to the left. That is at least 8, or else 0 for a sum of 2^56. */
  uint place = as_uint(mad((float)(high >> 5), 1024.0f, 512.0f)) >> 23 & 31, scale = 0x80000000 >> place;
  low &= LOW;
  int carry = (uint)low * 8 >> place;
  int3 sum = (int3)(__soft_round_low(low * scale - (carry << 28), scaled.x << 4), high * scale + carry, exponent + place - 31);
  if ((place <= 8) | (Q ? exponent < ZERO / 2 : (uint)exponent + 64 >= 2046 + 64)) {
    /* So much cancels only where nothing was lost. */
    int rest = exponent < ZERO / 2 ? 0 : high << 27 | low >> 1;
    if (place == 0) sum = (int3)(0, high, exponent);
    if ((rest >> 27 == high) | (exponent < ZERO / 2))
      sum = __soft_from_word(abs(rest), rest | x.y & y.y & -(rest == 0), exponent - 23);
#if !Q
    sum = __soft_settle(sum);
#endif
  }
  return sum;
}

@ F,G: __soft_fsub,__soft_fadd __soft_quick_fsub,__soft_quick_fadd
int3 F(int3 x, int3 y) { return G(x, __soft_fneg(y)); }

@ F,Q: __soft_finish,0 __soft_quick_finish,1
/* Of a product or a quotient, whose parts may be half as large as they should. `low` is below 2^28 and not negative. */
int3 F(int low, int high, int exponent, uint lost) {
  int scale = (uint)high + (1 << 27) < 1 << 28 ? 2 : 1;
  low *= scale;
  int3 result = (int3)(__soft_round_low(low, lost), high * scale, exponent + 2 - scale);
#if Q
  if (exponent < ZERO / 2) result.z = ZERO;
#else
  if ((uint)result.z - 1 >= 2045) {
    if ((uint)-result.z < 54) {
      long whole = ((long)result.y << 28) + (uint)(low | min(lost, 1u)), unit = 16L << -result.z;
      whole = whole + (unit - ((whole & unit) == 0) >> 1) & -unit;
      result = (int3)((int)whole & LOW, whole ? (int)(whole >> 28) : high, whole ? result.z : ZERO);
    } else if (result.z < 0) {
      result.z = ZERO;
    }
    result = __soft_settle(result);
  }
#endif
  return result;
}

@ F,G,Q: __soft_fmul,__soft_finish,0 __soft_quick_fmul,__soft_quick_finish,1
/* GPUs multiply only to 32 bits, so the parts are cut into limbs whose products add up without carries. */
int3 F(int3 x, int3 y) {
#if !Q
  if (abs(x.z + y.z) > -ZERO / 2) return __soft_special(x.y ^ y.y, x.z + y.z - 1023);
#endif
  int4 a = (int4)(x.xy & LIMB, x.xy >> 14).xzyw, b = (int4)(y.xy & LIMB, y.xy >> 14).xzyw;
  int sum0 = a.s0 * b.s0, sum1 = (sum0 >> 14) + a.s0 * b.s1 + a.s1 * b.s0;
  int sum2 = (sum1 >> 14) + a.s0 * b.s2 + a.s1 * b.s1 + a.s2 * b.s0;
  int sum3 = (sum2 >> 14) + a.s0 * b.s3 + a.s1 * b.s2 + a.s2 * b.s1 + a.s3 * b.s0;
  int sum4 = (sum3 >> 14) + a.s1 * b.s3 + a.s2 * b.s2 + a.s3 * b.s1;
  int column5 = a.s2 * b.s3 + a.s3 * b.s2, high = ((sum4 >> 14) + column5 >> 14) + a.s3 * b.s3;
  return G(sum4 + (column5 << 14) - (high - a.s3 * b.s3 << 28), high, x.z + y.z - 1023,
           (sum0 | sum1 | sum2 | sum3) << 18);
}

@ T: int
int3 __soft_quick_add_zero(int3 x, int3 zero) { return x.z == ZERO ? zero : x; }

int3 __soft_quick_scale(int3 x, int3 power_of_two) {
  return __soft_times_sign((int3)(x.xy, x.z == ZERO ? ZERO : x.z + power_of_two.z - 1023), power_of_two.y);
}

/* A float below 2^22 as an integer: exactly if it is whole, and else either neighbour. */
int __soft_whole(float x) { return as_int(x + 0x1.8p23f) - as_int(0x1.8p23f); }

/* The parts of first * 2^36 + second * 2^18 + third, shifted left. */
int2 __soft_join_digits(int first, int second, int third, int shift) {
  int low = ((second << 18 + shift) & LOW) + (third << shift);
  return (int2)(low & LOW, (first << 8 + shift) + (second >> 10 - shift) + (low >> 28));
}

@ F,G,Q: __soft_fdiv,__soft_finish,0 __soft_quick_fdiv,__soft_quick_finish,1
/* Long division by three signed digits of 18 bits. Floats guess each to within 0.9, so the remainder stays below the
 * divisor. They also guess its carry from low to high, which lets both be computed modulo 2^32. */
int3 F(int3 x, int3 y) {
  float inverse = native_divide(0x1p18f, (float)y.y), divisor_low = (float)y.x * 0x1p-28f;
  int2 rest = x.xy;
  int digits[3];
#pragma unroll
  for (int i = 0; i < 3; i++) {
    float digit = rint((float)rest.y * inverse);
    int carry = __soft_whole((float)rest.x * 0x1p-10f - digit * divisor_low);
    digits[i] = __soft_whole(digit);
    rest = (rest << 18) - digits[i] * y.xy + (int2)(-carry << 28, carry);
  }
  int top = rest.y + (rest.x >> 28), lost = top | rest.x << 4;
  int2 quotient = __soft_join_digits(digits[0], digits[1], digits[2] - ((lost != 0) & ((top ^ y.y) < 0)), 1);
  bool is_nan = Q ? y.z == ZERO : (max(x.z, y.z) == NOT_A_NUMBER) | ((x.z == y.z) & (abs(x.z) >= -ZERO));
  return G(quotient.x, quotient.y, is_nan ? NOT_A_NUMBER : x.z - y.z + 1022, lost);
}

@ T: int
/* Likewise by three digits, with remainders that are small enough to be computed modulo 2^32. */
int3 __soft_sqrt(int3 x) {
  int2 square = x.xy << (~x.z & 1);
  float rough = (float)square.y * 0x1p-27f, inverse = native_rsqrt(rough);
  int first = __soft_whole(rint(rough * inverse * 0x1p17f));
  float guess = rint((float)((square.y << 18) + (square.x >> 10) - (first * first << 11)) * inverse * 0x1p-11f);
  int second = __soft_whole(guess);
  int rest = (square.y << 25) + (square.x >> 3) - first * ((first << 18) + 2 * second);
  int third = __soft_whole(rint(((float)rest - guess * guess * 0x1p-18f) * inverse));
  /* The last remainder has over 32 bits, and only its sign matters. */
  int upper = -third >> 9, lower = -third & 511;
  int carry = (((lower * third >> 9) + upper * third >> 10) + lower * second >> 9) + upper * second >> 8;
  rest = (rest << 18) - second * second - 2 * first * third + carry;
  /* A root never lies halfway between two doubles. */
  int2 root = __soft_join_digits(first, second, third + (rest >> 31) + 1, 2);
  if ((x.y < 0) | ((uint)x.z + 64 > 2046 + 64)) return (x.y < 0) & (x.z != ZERO) ? (int3)(0, 3 << 26, NOT_A_NUMBER) : x;
  return (int3)(root.x & -8, root.y, x.z + 1023 >> 1);
}
