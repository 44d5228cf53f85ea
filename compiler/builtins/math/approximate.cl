/* The native_ and half_ forms. On the GPU, native_ is WGSL's own function; on the CPU, it is the precise one without
 * the path for huge angles. A half_ form is native where that is within 8192 ULP. */

@ T: float; N: all; F,O: sqrt,NATIVE_SQRT rsqrt,NATIVE_RSQRT exp2,NATIVE_EXP2 log2,NATIVE_LOG2
T native_F(T x) {
#if ON_GPU
  return __ir(O, T, x);
#else
  return F(x);
#endif
}

@ T: float; N: all; F,Z: exp,M_LOG2E_F exp10,3.321928f
T native_F(T x) {
#if ON_GPU
  return native_exp2(x * Z);
#else
  return F(x);
#endif
}

@ T: float; N: all; F,Z: log,M_LN2_F log10,0.30103f
T native_F(T x) {
#if ON_GPU
  return native_log2(x) * Z;
#else
  return F(x);
#endif
}

/* Z is how many quadrants the function is ahead of the sine. */
@ T: float; N: each; F,O,Z: sin,NATIVE_SIN,0U cos,NATIVE_COS,1U
T native_F(T x) {
#if ON_GPU
  return __ir(O, T, x);
#else
  return __sine(__reduce_moderate_angle(x), Z);
#endif
}

@ T: float; N: all
T native_divide(T x, T y) {
#if ON_GPU
  return __ir(NATIVE_DIVIDE, T, x, y);
#else
  return x / y;
#endif
}

T native_recip(T x) { return native_divide((T)1, x); }
T native_tan(T x) { return native_divide(native_sin(x), native_cos(x)); }
T native_powr(T x, T y) { return native_exp2(y * native_log2(x)); }

T half_divide(T x, T y) { return x / y; }
T half_recip(T x) { return 1 / x; }
T half_powr(T x, T y) { return powr(x, y); }

@ T: float; N: all; F: sqrt rsqrt
T half_F(T x) { return native_F(x); }

/* WGSL's exp2 may lose a NaN. */
@ T: float; N: all; F: exp exp2 exp10
T half_F(T x) { return ON_GPU ? isnan(x) ? x : native_F(x) : F(x); }

@ T: float; N: all; F: sin cos tan log log2 log10
T half_F(T x) { return F(x); }
