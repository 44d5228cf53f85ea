/* Sine, cosine and tangent, of angles that angle_reduction.cl has reduced. */

@ T: floats
T __sin_near_zero(T r) {
  T z = r * r;
  return mad(r * z, BY_TYPE(POLYNOMIAL(z, -0.16666654f, 0.008332096f, -0.00019505627f),
      SMALL_POLYNOMIAL(z, -0.16666666666666624, 0.008333333333320267, -0.00019841269827994618, 2.7557313038564052e-06,
          -2.5050652868814534e-08, 1.58905593306375e-10)), r);
}

T __cos_near_zero(T r) {
  T z = r * r;
  return BY_TYPE(POLYNOMIAL(z, 1, -0.5f, 0.04166664f, -0.001388713f, 2.4412095e-05f),
      SMALL_POLYNOMIAL(z, 1, -0.5, 0.041666666666666574, -0.0013888888888869719, 2.4801587286729022e-05,
          -2.75573135579857e-07, 2.087561556826758e-09, -1.1354089821823881e-11));
}

/* The sine of the angle that lies `ahead` quadrants further on. */
T __sine(S2 angle, uint ahead) {
  T sine = __sin_near_zero(angle.x), cosine = __cos_near_zero(angle.x);
  U quadrant = as_U(angle.y) + ahead;
  return __times_sign((quadrant & 1) == 0 ? sine : cosine, as_T(quadrant << (T_BITS - 2)));
}

T __tangent(S2 angle) {
  T sine = __sin_near_zero(angle.x), cosine = __cos_near_zero(angle.x);
  int is_even = (as_U(angle.y) & 1) == 0;
  return __quotient(is_even ? sine : -cosine, is_even ? cosine : sine);
}

@ T: floats; N: each
T sin(T x) {
#if RELAXED && ON_GPU && T_BITS == 32
  return native_sin(x);
#else
  return __times_sign(__sine(__reduce_angle(fabs(x)), 0U), x);
#endif
}

T cos(T x) {
#if RELAXED && ON_GPU && T_BITS == 32
  return native_cos(x);
#else
  return __sine(__reduce_angle(fabs(x)), 1U);
#endif
}

T tan(T x) { return __times_sign(__tangent(__reduce_angle(fabs(x))), x); }

T sinpi(T x) {
  T sine = __sine(__reduce_half_turns(fabs(x)), 0U);
  return __times_sign(sine == 0 ? fabs(sine) : sine, x);
}

T cospi(T x) {
  T cosine = __sine(__reduce_half_turns(fabs(x)), 1U);
  return cosine == 0 ? fabs(cosine) : cosine;
}

T tanpi(T x) {
  S2 angle = __reduce_half_turns(fabs(x));
  U quadrant = as_U(angle.y);
  T on_axis = as_T((quadrant & 1 ? T_INFINITY : 0) | quadrant >> 1 << (T_BITS - 1));
  return __times_sign(angle.x == 0 ? on_axis : __tangent(angle), x);
}

@ T: floats; N: each; P: writable
T sincos(T x, P T *cosine) {
#if RELAXED && ON_GPU && T_BITS == 32
  *cosine = cos(x);
  return sin(x);
#else
  S2 angle = __reduce_angle(fabs(x));
  *cosine = __sine(angle, 1U);
  return __times_sign(__sine(angle, 0U), x);
#endif
}
