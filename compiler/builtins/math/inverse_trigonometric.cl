/* Inverse trigonometric functions. */

@ T: floats
/* quadrants * pi/2 - angle. */
T __quadrants_minus(T quadrants, T angle) {
  return mad(quadrants, (T)M_PI_2, mad(quadrants, BY_TYPE(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54), -angle));
}

/* asin(a) up to a half, and beyond that acos(a), by the half-angle formula. */
T __lesser_arc(T a) {
  int is_small = a <= 0.5f;
  T z = is_small ? a * a : mad(a, (T)-0.5f, (T)0.5f), s = is_small ? a : 2 * sqrt(z);
  return mad(s * z, BY_TYPE(POLYNOMIAL(z, 0.16666754f, 0.07495252f, 0.04547604f, 0.024152085f, 0.042211827f),
      SMALL_POLYNOMIAL(z, 0.16666666666665383, 0.0750000000034289, 0.044642856823600294, 0.030381959326837904,
          0.02237175362027707, 0.01735976975487314, 0.01388461090172898, 0.01217320297724621, 0.006511163339950541,
          0.01957310655285052, -0.01629288714537483, 0.03195819462954735)), s);
}

T __atan_up_to_one(T t) {
  T z = t * t;
  return mad(t * z, BY_TYPE(POLYNOMIAL(z, -0.33333153f, 0.19993767f, -0.14211f, 0.10665756f, -0.07551616f, 0.04320401f,
          -0.016362628f, 0.0029192525f),
      SMALL_POLYNOMIAL(z, -0.3333333333333186, 0.1999999999975518, -0.1428571427134136, 0.11111110678899329,
          -0.09090901237597196, 0.07692212952611596, -0.06665860521057707, 0.058773086028668056, -0.05239236291779085,
          0.04673959522795267, -0.040926611605172226, 0.034068219601886864, -0.025827356042076574, 0.01697861809796645,
          -0.009185011768587013, 0.0038562290678272205, -0.0011641691344247082, 0.00022304516385485373,
          -2.0261002036283293e-05)), t);
}

@ T: floats; N: each
T asin(T x) {
  T arc = __lesser_arc(fabs(x));
  return __times_sign(fabs(x) <= 0.5f ? arc : __quadrants_minus((T)1, arc), x);
}

T acos(T x) {
  T arc = __times_sign(__lesser_arc(fabs(x)), x);
  int is_small = fabs(x) <= 0.5f;
  return x > 0.5f ? arc : __quadrants_minus(is_small ? (T)1 : (T)2, is_small ? arc : -arc);
}

T atan(T x) {
  T a = fabs(x), arc = __atan_up_to_one(a > 1 ? 1 / a : a);
  return __times_sign(a > 1 ? __quadrants_minus((T)1, arc) : arc, x);
}

T atan2(T y, T x) {
  int is_steep = fabs(y) > fabs(x);
  T near = fabs(is_steep ? x : y), far = fabs(is_steep ? y : x);
#if ON_GPU && T_BITS == 32
  /* The GPU divides by multiplying with an inverse, which must not underflow. */
  T scale = far > 0x1p100f ? 0.25f : 1;
  T ratio = __quotient(__rounded(near * scale), __rounded(far * scale));
  ratio = isinf(far) ? 0 : ratio;
#else
  T ratio = near / far;
#endif
  T arc = __atan_up_to_one(far == 0 ? 0 : isinf(near) ? 1 : ratio);
  arc = is_steep ? __quadrants_minus((T)1, __times_sign(arc, x)) : signbit(x) ? __quadrants_minus((T)2, arc) : arc;
  return isunordered(x, y) ? NAN : __times_sign(arc, y);
}

@ T: floats; N: all; F: asin acos atan
T Fpi(T x) { return __rounded(F(x)) * (S)M_1_PI; }

T atan2pi(T y, T x) { return __rounded(atan2(y, x)) * (S)M_1_PI; }
