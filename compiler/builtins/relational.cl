/* Relational functions. Classification reads the bits on the GPU, where WGSL may assume that NaN does not occur. */

#define MAGNITUDE(x) as_I(as_U(x) & ~T_SIGN)

@ T: half floats; N: all
@ F,O: isequal,== isnotequal,!= isgreater,> isgreaterequal,>= isless,< islessequal,<=
B F(T x, T y) { return x O y; }

@ T: floats; N: all
B isnan(T x) {
#if ON_GPU
  return MAGNITUDE(x) > (I)T_INFINITY;
#else
  return x != x;
#endif
}

B isinf(T x) { return MAGNITUDE(x) == (I)T_INFINITY; }
B isfinite(T x) { return MAGNITUDE(x) < (I)T_INFINITY; }
B isnormal(T x) { return isfinite(x) & MAGNITUDE(x) >= as_I((T)T_MIN); }

@ T: half floats; N: all
B signbit(T x) { return as_I(x) < (I)0; }
B islessgreater(T x, T y) { return x < y | x > y; }
B isunordered(T x, T y) { return isnan(x) | isnan(y); }
B isordered(T x, T y) { return !isunordered(x, y); }

@ T: signed; N: all; F,O: any,| all,&
int F(T x) {
#if LANES == 1
  return x < 0;
#elif LANES == 3
  return (x.x O x.y O x.z) < 0;
#else
  x.lo O= x.hi;
  return F(x.lo);
#endif
}

@ T: numbers; N: all
T bitselect(T a, T b, T c) {
  U bits = as_U(a) & ~as_U(c) | as_U(b) & as_U(c);
  return as_T(bits);
}

T select(T a, T b, I c) { return c ? b : a; }
T select(T a, T b, U c) { return as_I(c) ? b : a; }
