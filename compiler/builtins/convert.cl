/* The convert_ functions. */

@ T: numbers; D: numbers; N: all
D convert_D(T x) {
#if LANES == 1
  return (D)x;
#elif T_FLOAT == D_FLOAT && T_BITS == D_BITS
  return as_D(x);
#elif T_FLOAT && D_FLOAT
  return __ir(FCONVERT, D, x);
#elif T_FLOAT && D_SIGNED
  return __ir(FTOS, D, x);
#elif T_FLOAT
  return __ir(FTOU, D, x);
#elif D_FLOAT && T_SIGNED
  return __ir(STOF, D, x);
#elif D_FLOAT
  return __ir(UTOF, D, x);
#elif D_BITS < T_BITS
  return __ir(NARROW, D, x);
#elif T_SIGNED
  return __ir(SEXT, D, x);
#else
  return __ir(ZEXT, D, x);
#endif
}

@ T: numbers; D: integers; N: all
D convert_D_sat(T x) {
#if !T_FLOAT
#if T_SIGNED && (!D_SIGNED || D_BITS < T_BITS)
  x = max(x, (T)D_MIN);
#endif
#if D_BITS - D_SIGNED < T_BITS - T_SIGNED
  x = min(x, (T)D_MAX);
#endif
  return convert_D(x);
#elif D_BITS < T_FRACTION
#if D_SIGNED
  x = isnan(x) ? (T)0 : x;
#endif
  x = x > (T)D_MIN ? x : (T)D_MIN;
  return convert_D(x < (T)D_MAX ? x : (T)D_MAX);
#elif LANES == 1
  /* D_MAX rounds up to a power of two. */
  D inside = (D)x;
  return isnan(x) ? 0 : x >= (T)D_MAX ? D_MAX : x <= (T)D_MIN ? D_MIN : inside;
#else
  return (D)(EACH(convert_E_sat(x.sL)));
#endif
}

@ T: numbers; D: integers; N: all; Z: "" _sat; R,F: rte,rint rtz,"" rtp,ceil rtn,floor
D convert_DZ_R(T x) {
#if T_FLOAT
  x = F(x);
#endif
  return convert_DZ(x);
}

@ T: numbers; D: floats; N: all
D convert_D_rte(T x) { return convert_D(x); }

/* A says whether the mode rounds x away from zero. */
@ T: numbers; D: floats; N: each; R,A: rtz,0 rtp,x>0 rtn,x<0
D convert_D_R(T x) {
  D nearest = (D)x;
#if T_BITS < D_FRACTION || T_FLOAT && T_BITS == D_BITS
  return nearest;
#else
#if T_FLOAT
  T back = nearest;
  /* Not by fabs, which would be taken of the float, where a GPU may flush it. */
  int overshoots = x < 0 ? back < x : back > x, falls_short = x < 0 ? back > x : back < x;
#else
  T back = (T)nearest;
  int wraps = nearest >= (D)T_MAX;
  int overshoots = wraps | abs(back) > abs(x), falls_short = !wraps & abs(back) < abs(x);
#endif
  int step = A ? falls_short : -overshoots;
#if D_BITS == 32
  return as_D(as_int(nearest) + step);
#else
  return as_D(as_long(nearest) + step);
#endif
#endif
}
