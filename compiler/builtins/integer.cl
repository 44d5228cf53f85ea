/* Integer functions. Scalars below 32 bits promote to int, so steps that must wrap go through a variable. */

@ T: integers; N: all; F,O: clz,CLZ ctz,CTZ popcount,POPCOUNT
T F(T x) { return __ir(O, T, x); }

@ T: signed; N: all; F,O: min,SMIN max,SMAX mul_hi,SMUL_HIGH rotate,ROTL
T F(T x, T y) { return __ir(O, T, x, y); }

@ T: unsigned; N: all; F,O: min,UMIN max,UMAX mul_hi,UMUL_HIGH rotate,ROTL
T F(T x, T y) { return __ir(O, T, x, y); }

@ T: integers; N: all
U abs(T x) {
#if T_SIGNED
  T negated = -x;
  x = max(x, negated);
#endif
  return as_U(x);
}

U abs_diff(T x, T y) { return as_U(max(x, y)) - as_U(min(x, y)); }

T hadd(T x, T y) {
#if T_BITS < 32
  return convert_T((convert_intN(x) + convert_intN(y)) >> 1);
#else
  return (x & y) + ((x ^ y) >> 1);
#endif
}

T rhadd(T x, T y) {
#if T_BITS < 32
  return convert_T((convert_intN(x) + convert_intN(y) + 1) >> 1);
#else
  return (x | y) - ((x ^ y) >> 1);
#endif
}

T mad_hi(T a, T b, T c) { return mul_hi(a, b) + c; }

T add_sat(T x, T y) {
#if T_BITS < 32
  return convert_T_sat(convert_intN(x) + convert_intN(y));
#elif T_SIGNED
  T sum = x + y;
  return ((sum ^ x) & (sum ^ y)) < (T)0 ? x >> (T_BITS - 1) ^ (T)T_MAX : sum;
#else
  T room = ~x;
  return x + min(y, room);
#endif
}

T sub_sat(T x, T y) {
#if T_BITS < 32
  return convert_T_sat(convert_intN(x) - convert_intN(y));
#elif T_SIGNED
  T difference = x - y;
  return ((x ^ y) & (difference ^ x)) < (T)0 ? x >> (T_BITS - 1) ^ (T)T_MAX : difference;
#else
  return x - min(x, y);
#endif
}

T mad_sat(T a, T b, T c) {
#if T_BITS < 32
  return convert_T_sat(convert_W(a) * convert_W(b) + convert_W(c));
#else
  U low = as_U(a * b + c);
  T high = mul_hi(a, b) + (low < as_U(c) ? (T)1 : (T)0);
#if T_SIGNED
  high += c >> (T_BITS - 1);
  return high == as_T(low) >> (T_BITS - 1) ? as_T(low) : high >> (T_BITS - 1) ^ (T)T_MAX;
#else
  return high == (T)0 ? low : (T)T_MAX;
#endif
#endif
}

@ T: char uchar short ushort int uint; N: all
W upsample(T high, U low) { return convert_W(high) << T_BITS | convert_W(low); }

@ T: int uint; N: all
T mul24(T x, T y) { return x * y; }
T mad24(T x, T y, T z) { return x * y + z; }
