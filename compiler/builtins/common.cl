/* The common functions, and the forms of min, max and clamp that take scalar bounds. */

/* Unlike fmin and fmax these leave NaN undefined, but programs count on what other drivers do with it. */
@ T: floats; N: all; F,O: min,FMIN max,FMAX
T F(T x, T y) { return __ir(O, T, x, y); }

@ T: numbers; N: vectors; F: min max
T F(T x, S y) { return F(x, (T)y); }

T clamp(T x, S low, S high) { return clamp(x, (T)low, (T)high); }

@ T: numbers; N: all
T clamp(T x, T low, T high) { return min(max(x, low), high); }

@ T: floats; N: all
T degrees(T x) { return x * (S)57.295779513082321; }
T radians(T x) { return x * (S)0.017453292519943295; }
T mix(T x, T y, T a) { return mad(y - x, a, x); }
T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }
T sign(T x) { return isnan(x) ? (T)0 : x == (T)0 ? x : copysign((T)1, x); }

T smoothstep(T edge0, T edge1, T x) {
  T t = clamp((x - edge0) / (edge1 - edge0), (T)0, (T)1);
  return t * t * mad(t, (T)-2, (T)3);
}

@ T: floats; N: vectors
T mix(T x, T y, S a) { return mix(x, y, (T)a); }
T step(S edge, T x) { return step((T)edge, x); }
T smoothstep(S edge0, S edge1, T x) { return smoothstep((T)edge0, (T)edge1, x); }
