/* Half precision as a storage format. */

/* A subnormal number is what it would be with the least normal exponent, less 2^-14. For no other is that the smaller
 * of the two readings. */
@ N: all
floatN __from_half(uintN half_bits) {
  intN magnitude = as_intN(half_bits & 0x7fffU) << 13;
  intN finite = min(magnitude + (112 << 23), as_intN(as_floatN(magnitude + (113 << 23)) - 0x1p-14f));
  intN special = magnitude > (31 << 23) - 1 ? (intN)0x7f800000 : (intN)0;
  return as_floatN(finite | special | as_intN(half_bits & 0x8000U) << 16);
}

/* Adding 2^13 times x's power of two makes the adder round x to 11 bits, or fewer below 2^-14, and leaves them at the
 * low end of the sum. The 0x3c00 beside them is the difference of the two formats' biases, modulo 2^16. */
@ N: all; R: "" _rte
ushortN __to_halfR(floatN x) {
  intN magnitude = as_intN(x) & 0x7fffffff, bounded = min(magnitude, as_int(0x1p16f));
  intN power = max(bounded & 0x7f800000, as_int(0x1p-14f));
  intN sum = as_intN(as_floatN(bounded) + as_floatN(power + (13 << 23 | 0x3c00)));
  intN quiet = magnitude > 0x7f800000 ? (intN)0x200 : (intN)0;
  return convert_ushortN(sum + (power >> 13) | quiet | as_intN(x) >> 16 & 0x8000);
}

/* Z is whether the mode rounds to nearest, and A whether it rounds x away from zero. */
@ N: each
@ T,R,Z,A: float,_rtz,0,0 float,_rtp,0,!sign float,_rtn,0,sign
           double,"",1,0 double,_rte,1,0 double,_rtz,0,0 double,_rtp,0,!sign double,_rtn,0,sign
ushortN __to_halfR(T x) {
  /* 32 bits serve a double too, with a sticky last bit. */
#if T_BITS == 32
  uint bits = as_uint(x);
#else
  uint bits = as_uint2(x).y | as_uint2(x).x != 0;
#endif
  const int fraction_bits = T_FRACTION + 32 - T_BITS, one = 1 << fraction_bits;
  int sign = bits >> 31, magnitude = bits & 0x7fffffff, is_away = A;
  int exponent = (magnitude >> fraction_bits) - (T_BIAS - 14);
  int significand = magnitude & (one - 1) | (magnitude >= one ? one : 0);
  int dropped = fraction_bits - 10 + clamp(-exponent, 0, 12), unit = 1 << dropped;
  significand += Z ? (unit >> 1) - 1 + (significand >> dropped & 1) : is_away ? unit - 1 : 0;
  int finite = min((max(exponent, 0) << 10) + (significand >> dropped), Z | is_away ? 0x7c00 : 0x7bff);
  int infinity = (2 * T_BIAS + 1) << fraction_bits;
  return (magnitude < infinity ? finite : magnitude == infinity ? 0x7c00 : 0x7e00) | sign << 15;
}

/* The aligned forms step over a fourth lane after three. */
@ N: all; P: readable; A,Z: "",0 a,1
floatN vloadA_halfN(uint offset, const P half *p) {
  const P ushort *first = (const P ushort *)p + offset * (LANES + (Z && LANES == 3));
#if Z
  return __from_half(convert_uintN(*(const P ushortN *)first));
#else
  return __from_half(convert_uintN(__ir(LOAD, ushortN, first)));
#endif
}

@ T: floats; N: all; P: writable; A,Z: "",0 a,1; R: "" _rte _rtz _rtp _rtn
void vstoreA_halfNR(T data, uint offset, P half *p) {
  P ushort *first = (P ushort *)p + offset * (LANES + (Z && LANES == 3));
#if Z && LANES != 3
  *(P ushortN *)first = __to_halfR(data);
#else
  __ir(STORE, void, first, __to_halfR(data));
#endif
}
