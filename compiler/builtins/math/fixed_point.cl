/* The steps of SMALL_POLYNOMIAL. On the CPU they are plain arithmetic. On the GPU, where an operation on doubles costs
 * some fifty on integers, they work in fixed point, below 2 and in units of 2^-56. Such a number travels in a double's
 * bits as four limbs: three of 14 bits and a signed one on top, so that the sums of their products fit a word. */
#define LIMB 0x3fff
#define LOW 0xfffffff

@ T: double
always_inline long __fixed_units(T x) {
#if ON_GPU
  int3 parts = __ir(UNPACK, int3, x);
  return (((long)parts.y << 28) + parts.x << 2 >> clamp(1023 - parts.z, 0, 63)) + 1 >> 1;
#else
  return (long)(x * 0x1p56);
#endif
}

always_inline double __fixed_limbs(long n) { return as_double((short4)(n & LIMB, n >> 14 & LIMB, n >> 28 & LIMB, n >> 42)); }

always_inline T __to_fixed(T x) { return ON_GPU ? __fixed_limbs(__fixed_units(x)) : x; }

always_inline T __fixed_mad(T x, T y, T z) {
#if ON_GPU
  int4 a = convert_int4(as_short4(x)), b = convert_int4(as_short4(y)), c = convert_int4(as_short4(z));
  /* The mean of the products and the bits that are dropped, which is the same for each step of a polynomial. */
  int dropped = a.s0 + a.s1 + a.s2 + LIMB >> 1;
  int low = (dropped + a.s3 * b.s0 + a.s2 * b.s1 + a.s1 * b.s2 + a.s0 * b.s3 >> 14) + c.s0;
  low += a.s3 * b.s1 + a.s2 * b.s2 + a.s1 * b.s3;
  int middle = (low >> 14) + c.s1 + a.s3 * b.s2 + a.s2 * b.s3;
  int high = (middle >> 14) + (c.s3 * (LIMB + 1) + c.s2) + a.s3 * b.s3;
  return as_T((short4)(low & LIMB, middle & LIMB, high & LIMB, high >> 14));
#else
  return __ir(MAD, T, x, y, z);
#endif
}

/* The low and the high part of a double with the exponent of 1, and the bit below them. */
always_inline int3 __fixed_parts(T value) {
  int4 a = convert_int4(as_short4(value));
  return (int3)((a.s2 & 1) << 27 | a.s1 << 13 | a.s0 >> 1, a.s3 << 13 | a.s2 >> 1, a.s0 & 1);
}

/* A polynomial's value, which is not zero, at x. */
always_inline T __from_fixed(T value, T x) {
#if ON_GPU
  int3 parts = __fixed_parts(value), argument = __ir(UNPACK, int3, x);
  int shift = clz(parts.y ^ parts.y >> 31) - 4, low = (parts.x << 1 | parts.z) << shift >> 1 & LOW;
  parts = (int3)(low + 4 & -8, parts.y << shift | parts.x >> 28 - shift, 1023 - shift);
  return __ir(PACK, T, argument.z > 2046 ? argument : parts);
#else
  return value;
#endif
}
