/* Takes an angle to r + k * pi/2, with r within about pi/4 of zero. A reduced angle is the pair of r and of k plus
 * __rounder, whose two low bits are the quadrant. */

@ T: floats
/* Subtracts pi/2 piece by piece. Without a fused multiply-add the pieces are short, so that the products are exact. */
S2 __reduce_moderate_angle(T a) {
  T biased = __rounded(mad(a, (T)M_2_PI, __rounder(a))), k = __rounded(biased - __rounder(a));
#if FUSED
  T r = __rounded(fma(k, -(T)M_PI_2, a));
  r = __rounded(fma(k, BY_TYPE(0x1.777a5cp-25f, -0x1.1a62633145c07p-54), r));
  return (S2)(fma(k, BY_TYPE(0x1.ee59dap-50f, 0x1.f1976b7ed8fbcp-110), r), biased);
#else
  T r = __rounded(mad(k, BY_TYPE(-0x1.922p0f, -0x1.921fb544p0), a));
  r = __rounded(mad(k, BY_TYPE(0x1.2aep-18f, -0x1.0b4611a6p-34), r));
  r = __rounded(mad(k, BY_TYPE(0x1.deap-31f, -0x1.3198a2ep-69), r));
  return (S2)(mad(k, BY_TYPE(-0x1.184698p-44f, -0x1.b839a252049c1p-104), r), biased);
#endif
}

/* A word of the bits of 2/pi, of which word 0 lies before the point. Float does without memory, which would cost the
 * GPU a binding and the CPU a gather. */
U __two_over_pi(T type, int word) {
#if T_BITS == 32
  U first = word & 2 ? word & 1 ? 0xfc2757d1 : 0x4e441529 : word & 1 ? 0xa2f9836e : 0;
  U second = word & 2 ? word & 1 ? 0xfe5163ab : 0x3c439041 : word & 1 ? 0xdb629599 : 0xf534ddc0;
  return word & 4 ? second : first;
#else
  static constant U words[] = {
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
      0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
      0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  return words[word];
#endif
}

/* Payne and Hanek's method: multiplies the significand by the three words of 2/pi that decide the product modulo 4. */
noinline S2 __reduce_huge_angle(T a) {
  uint place = (uint)(as_U(a) >> T_FRACTION) + (T_BITS - 2 - T_BIAS - T_FRACTION);
  int word = place / T_BITS, skip = place % T_BITS;
  U4 words = (U4)(__two_over_pi(a, word), __two_over_pi(a, word + 1), __two_over_pi(a, word + 2),
                  __two_over_pi(a, word + 3));
  U3 window = words.s012 << skip | words.s123 >> 1 >> (T_BITS - 1 - skip);
  U significand = __significand(a), partial = significand * window.s1;
  U middle = partial + mul_hi(significand, window.s2);
  U top = significand * window.s0 + mul_hi(significand, window.s1) + (middle < partial);

  /* Below the quadrant lies a fraction, here taken as signed. It never has a whole word of leading zeros. */
  U high = top << 2 | middle >> (T_BITS - 2), negative = as_I(high) >> (T_BITS - 1);
  U quadrant = (top >> (T_BITS - 2)) - negative;
  int zeros = clz(high ^ negative);
  U fraction = (high << zeros | middle << 2 >> (T_BITS - zeros)) ^ negative;
  T r = (T)mul_hi(fraction, (U)BY_TYPE(0xc90fdaa2, 0xc90fdaa22168c235)) * __power_of_two(a, 1 - T_BITS - zeros);
  return (S2)(!isfinite(a) ? NAN : negative ? -r : r, as_T(as_U(__rounder(a)) | quadrant));
}

/* For an angle that is not negative. */
S2 __reduce_angle(T a) {
#if ON_GPU && T_BITS == 64
  /* Integers are cheaper there than the few operations on doubles. */
  S2 reduced = (S2)(a, __rounder(a));
  if (as_U(a) > as_U(M_PI_4)) reduced = __reduce_huge_angle(a);
#else
  S2 reduced = __reduce_moderate_angle(a);
#endif
#if !(ON_GPU && T_BITS == 64) && (!RELAXED || T_BITS == 64)
  if (a > BY_TYPE((FUSED ? 0x1p17f : 6400), 0x1p20)) reduced = __reduce_huge_angle(a);
#endif
  return reduced;
}

/* The angle pi * a. Only the last step rounds. */
S2 __reduce_half_turns(T a) {
  a = __rounded(mad(rint(a * 0.5f), (T)-2, a));
  T biased = __rounded(mad(a, (T)2, __rounder(a))), r = __rounded(mad(__rounded(biased - __rounder(a)), (T)-0.5f, a));
  return (S2)(mad(r, (T)M_PI, r * BY_TYPE(-0x1.777a5cp-24f, 0x1.1a62633145c07p-53)), biased);
}
