/* Geometric functions. */

/* A sum of squares in this range has lost nothing to overflow or underflow. */
#define IS_WELL_SCALED(squares) ((squares) >= T_MIN * 0x1p24f & (squares) <= T_MAX)

@ T: floats; N: "" 2 3 4
S dot(T a, T b) {
#if LANES == 1
  return a * b;
#elif LANES == 2
  return mad(a.y, b.y, a.x * b.x);
#elif LANES == 3
  return mad(a.z, b.z, dot(a.xy, b.xy));
#else
  return mad(a.w, b.w, dot(a.xyz, b.xyz));
#endif
}

S distance(T a, T b) { return length(a - b); }

@ T: floats
/* What to multiply a vector by when the sum of its squares is not well scaled, and the inverse of that. */
S2 __rescaling(S squares) {
  S2 up = BY_TYPE(((S2)(0x1p100f, 0x1p-100f)), ((S2)(0x1p600, 0x1p-600)));
  S2 down = BY_TYPE(((S2)(0x1p-80f, 0x1p80f)), up.yx);
  return squares < 1 ? up : down;
}

S length(S p) { return fabs(p); }
S normalize(S p) { return isnan(p) | p == 0 ? p : copysign((S)1, p); }
S3 cross(S3 a, S3 b) { return mad(a.yzx, b.zxy, -(a.zxy * b.yzx)); }
S4 cross(S4 a, S4 b) { return (S4)(cross(a.xyz, b.xyz), 0); }

@ T: floats; N: 2 3 4
S length(T p) {
  S squares = dot(p, p);
#if !RELAXED
  if (!IS_WELL_SCALED(squares)) {
    S2 scale = __rescaling(squares);
    p = __rounded(p * scale.x);
    return sqrt(dot(p, p)) * scale.y;
  }
#endif
  return sqrt(squares);
}

T normalize(T p) {
  S squares = dot(p, p);
  if (!IS_WELL_SCALED(squares)) {
#if !RELAXED
    /* A vector is shrunk no further than to a length of 1, or its small lanes would lose bits that the result has. */
    T shrunk = __rounded(p * BY_TYPE(0x1p-64f, 0x1p-512));
    if (any(isinf(p))) p = isinf(p) ? copysign((T)1, p) : p * 0;
    else if (squares > 1 & isfinite(dot(shrunk, shrunk))) p = shrunk;
    else p = __rounded(p * __rescaling(squares).x);
    squares = dot(p, p);
#endif
    squares = squares == 0 ? 1 : squares;
  }
  return p * rsqrt(squares);
}

@ T: float; N: "" 2 3 4
S fast_length(T p) { return half_sqrt(dot(p, p)); }
S fast_distance(T a, T b) { return fast_length(a - b); }

T fast_normalize(T p) {
  S squares = dot(p, p);
  return p * half_rsqrt(squares == 0 ? 1 : squares);
}
