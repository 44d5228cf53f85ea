/* The steps of kernel/lower_half.c, on floats that stand for halves. */

@ N: all
/* The nearest half. x is scaled so that its last bit as a half is a unit. */
floatN __round_half(floatN x) {
  intN power = max(as_intN(x) & 0x7f800000, as_int(0x1p-14f));
  floatN units = rint(x * as_floatN((intN)(264U << 23) - power));
#if ON_GPU
  floatN rounded = units * as_floatN(power - (10 << 23));
  intN magnitude = as_intN(rounded) & 0x7fffffff;
  intN overflows = magnitude >= as_int(0x1p16f) & magnitude < 0x7f800000;
  return overflows ? as_floatN(as_intN(rounded) ^ magnitude | 0x7f800000) : rounded;
#else
  /* By way of 2^112 times the result, which overflows just where a half does. */
  return units * 0x1p102f * as_floatN(power) * 0x1p-112f;
#endif
}

/* The inverse of __from_half, for each NaN too. */
ushortN __pack_half(floatN x) {
  intN magnitude = as_intN(x) & 0x7fffffff;
  intN normal = (min(magnitude, magnitude & 0x7fffff | 143 << 23) >> 13) - (112 << 10);
  intN bits = magnitude < as_int(0x1p-14f) ? as_intN(as_floatN(magnitude) + 0.5f) : normal;
  return convert_ushortN(bits | as_intN(x) >> 16 & 0x8000);
}

/* A GPU's quotient or root may lie on the wrong side of a tie between halves. Ties have 12 bits, so the nearest such
 * number can be multiplied back exactly, and is then moved by one float toward the true result. */
floatN __twelve_bits(floatN x) { return as_floatN(as_uintN(x) + 0x800U & ~0xfffU); }

floatN __step_toward(floatN estimate, floatN back, floatN wanted) {
  intN step = back < wanted ? (intN)1 : wanted < back ? (intN)-1 : (intN)0;
  return isnormal(estimate) ? as_floatN(as_intN(__twelve_bits(estimate)) + step) : estimate;
}

floatN __quotient_for_half(floatN x, floatN y) {
  floatN estimate = native_divide(x, y);
  return __step_toward(estimate, fabs(__twelve_bits(estimate) * y), fabs(x));
}

floatN __root_for_half(floatN x) {
  floatN estimate = sqrt(x), near = __twelve_bits(estimate);
  return __step_toward(estimate, near * near, x);
}
