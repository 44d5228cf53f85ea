/* The built-ins on halves that need a form of their own. Most are the float's, rounded once more. */

#define WIDE(x) convert_floatN(x)

@ T: half; N: all; F,O: fabs,FABS floor,FLOOR ceil,CEIL trunc,TRUNC rint,RINT sqrt,SQRT
T F(T x) { return __ir(O, T, x); }

@ T: half; N: all; F,O: fmin,FMIN fmax,FMAX min,FMIN max,FMAX
T F(T x, T y) { return __ir(O, T, x, y); }

@ T: half; N: all
@ F: acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp2 exp10 expm1 lgamma log
     log2 log10 log1p logb round rsqrt sin sinh sinpi tan tanh tanpi tgamma degrees radians sign
T F(T x) { return convert_T(F(WIDE(x))); }

@ T: half; N: all; F: atan2 atan2pi fdim fmod hypot maxmag minmag pow powr remainder step
T F(T x, T y) { return convert_T(F(WIDE(x), WIDE(y))); }

@ T: half; N: all; F: ldexp pown rootn
T F(T x, intN n) { return convert_T(F(WIDE(x), n)); }

@ T: half; N: all; F: mix smoothstep
T F(T x, T y, T z) { return convert_T(F(WIDE(x), WIDE(y), WIDE(z))); }

@ T: half; N: vectors; F: fmin fmax
T F(T x, S y) { return F(x, (T)y); }

T ldexp(T x, int n) { return ldexp(x, (intN)n); }
T mix(T x, T y, S a) { return mix(x, y, (T)a); }
T step(S edge, T x) { return step((T)edge, x); }
T smoothstep(S edge0, S edge1, T x) { return smoothstep((T)edge0, (T)edge1, x); }

@ T: half; N: all
T mad(T a, T b, T c) { return __ir(MAD, T, a, b, c); }
T copysign(T x, T y) { return bitselect(x, y, (T)-0.0h); }
T nan(U code) { return bitselect(as_T(code), (T)NAN, as_T((U)0xfe00)); }
intN ilogb(T x) { return ilogb(WIDE(x)); }

/* The product is exact, and a sum that is rounded to odd leaves the rounding to half the only one. */
@ T: half; N: each
T fma(T a, T b, T c) { return __sum_to_odd((float)a * b, (float)c); }

T nextafter(T x, T y) {
  I next = x == 0 ? as_I(copysign(0x1p-24h, y)) : as_I(x) + (x < y == x > 0 ? 1 : -1);
  return isnan(x) ? x : isnan(y) | x == y ? y : as_T(next);
}

@ T: half; N: all; P: writable; F: frexp lgamma_r
T F(T x, P intN *second) { return convert_T(F(WIDE(x), second)); }

T remquo(T x, T y, P intN *quotient) { return convert_T(remquo(WIDE(x), WIDE(y), quotient)); }

T fract(T x, P T *whole) {
  floatN unused, fraction = fract(WIDE(x), &unused);
  *whole = floor(x);
  return convert_T(fraction > 0x1.ffcp-1f ? (floatN)0x1.ffcp-1f : fraction);
}

@ T: half; N: all; P: writable; F: modf sincos
T F(T x, P T *second) {
  floatN wide, first = F(WIDE(x), &wide);
  *second = convert_T(wide);
  return convert_T(first);
}

@ T: half; N: "" 2 3 4; F: dot distance
S F(T a, T b) { return F(WIDE(a), WIDE(b)); }

S length(T p) { return length(WIDE(p)); }
T normalize(T p) { return convert_T(normalize(WIDE(p))); }

@ T: half; N: 3 4
T cross(T a, T b) { return convert_T(cross(WIDE(a), WIDE(b))); }

@ T: half; N: all; F: isnan isinf isfinite
B F(T x) { return convert_I(F(WIDE(x))); }

B isnormal(T x) { return isfinite(x) & fabs(x) >= 0x1p-14h; }

/* An integer that a float cannot hold is far past the largest half. */
@ T: numbers; N: all; R: rte rtz rtp rtn
halfN convert_halfN_R(T x) {
#if T_FLOAT && T_BITS > 16
  return as_halfN(__to_half_R(x));
#elif T_FLOAT || T_BITS == 8
  return convert_halfN(x);
#else
  return as_halfN(__to_half_R(WIDE(x)));
#endif
}

@ D: int float; K,M: image1d_t,"" image1d_array_t,2 image2d_t,2 image2d_array_t,4 image3d_t,4
always_inline half4 read_imageh(read_only K image, sampler_t sampler, EM coordinate) {
  return convert_half4(read_imagef(image, sampler, coordinate));
}

@ A: read_only read_write
@ K,M: image1d_t,"" image1d_buffer_t,"" image1d_array_t,2 image2d_t,2 image2d_array_t,4 image3d_t,4
always_inline half4 read_imageh(A K image, intM coordinate) { return convert_half4(read_imagef(image, coordinate)); }

@ A: write_only read_write
@ K,M: image1d_t,"" image1d_buffer_t,"" image1d_array_t,2 image2d_t,2 image2d_array_t,4 image3d_t,4
always_inline void write_imageh(A K image, intM coordinate, half4 colour) {
  write_imagef(image, coordinate, convert_float4(colour));
}
