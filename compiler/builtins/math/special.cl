/* The error and gamma functions. */

/* From here on Stirling's series serves. */
#define LARGE 10

@ T: floats
T __erf_up_to_one(T x) {
  T z = x * x;
  T excess = BY_TYPE(POLYNOMIAL(z, 0.12837917f, -0.37612626f, 0.11283579f, -0.026853347f, 0.0051871645f,
          -0.0007997884f, 7.807041e-05f),
      SMALL_POLYNOMIAL(z, 0.12837916709551256, -0.37612638903183415, 0.11283791670942496, -0.026866170643155197,
          0.005223977608258357, -0.000854832608899599, 0.00012055299474846198, -1.4924839535401127e-05,
          1.6448809545530406e-06, -1.621965961986434e-07, 1.3769864108069989e-08, -7.89027593246257e-10));
  return x * __rounded(1 + excess);
}

/* erfc(a) * e^(a^2) * (a + c) varies little, and is nearly a polynomial in (a - c) / (a + c). */
T __erfc_from_half(T a) {
  const T c = BY_TYPE(2, 4), vanishes = BY_TYPE(10.25f, 27.5);
  a = vanishes < a ? vanishes : a;
  T inverse = 1 / (a + c), t = (a - c) * inverse;
  T factor = BY_TYPE(POLYNOMIAL(t, 1.0215828f, -0.68715984f, 0.27946517f, -0.03646108f, -0.02141439f, 0.006583386f,
          0.0026550726f, -0.0009865089f),
      POLYNOMIAL(t, 1.0959956610004913, -0.9765487290808815, 0.7732087022652067, -0.5408538313132769,
          0.3308515878798042, -0.1740109372389559, 0.07638151486867949, -0.026370053349470103, 0.006112056121771384,
          -0.00028095883195409366, -0.0004550557502997871, 0.00017681283431745268, -3.622883513898001e-06,
          -1.8861394291303872e-05, 4.6638438662371775e-06, 1.4258031508487168e-06, -7.998891396132886e-07,
          -7.773941226975264e-08, 8.455343396062496e-08, 2.1221673209673372e-09));
  return __exp_of_pair(__exact_product(-a, a)) * __rounded(factor * inverse);
}

/* 1 / gamma(1 + t) - 1, for t up to a half. */
T __gamma_near_one(T t) { return t * BY_TYPE(POLYNOMIAL(t, 0.5772157f, -0.6558781f, -0.04200351f, 0.16653997f,
          -0.04218027f, -0.009638846f, 0.0071080416f, -0.0010855484f),
      POLYNOMIAL(t, 0.5772156649015329, -0.6558780715202536, -0.04200263503409573, 0.16653861138224899,
          -0.04219773455550712, -0.009621971526040997, 0.007218943245581604, -0.00116516762681463,
          -0.00021524165852789996, 0.00012805062387711468, -2.0134977788638218e-05, -1.2522786478040742e-06,
          1.133568858802916e-06, -2.0089060919417254e-07, 4.866075448070028e-09)); }

/* The factors, each exact, by which the recurrence steps between gamma(x) and the gamma of a number near 1. */
T __gamma_steps(T x) {
  T product = 1, n = rint(x);
  for (int i = 1; i < n; i++) product *= __rounded(x - i);
  for (int i = 0; i <= -n; i++) product *= __rounded(x + i);
  return product;
}

/* log(|gamma(x)|) as a pair, for a large |x|. Negative ones are reflected. */
S2 __stirling(T x) {
  T a = fabs(x), inverse = 1 / a, z = inverse * inverse, weight = __rounded(a - 0.5f);
  S2 logarithm = __log_pair(a), product = __exact_product(weight, logarithm.x), lead = __ordered_sum(product.x, -a);
  T series = inverse * BY_TYPE(POLYNOMIAL(z, 0.083333306f, -0.0027673892f),
      POLYNOMIAL(z, 0.08333333333333331, -0.0027777777777262007, 0.0007936507525318877, -0.0005952240098250561,
          0.00083939179207146, -0.0017250181060772037));
  T low = series + __rounded(lead.y) + mad(weight, logarithm.y, product.y);
  S2 sum = __ordered_sum(lead.x, __rounded(low + (T)0.91893853320467274));
  if (x < 0) {
    S2 reflection = __log_pair(fabs(x * sinpi(x)) * (T)M_1_PI), total = __exact_sum(sum.x, reflection.x);
    sum = -(S2)(total.x, __rounded(total.y) + __rounded(sum.y) + __rounded(reflection.y));
  }
  return sum;
}

int __is_gamma_pole(T x) { return x <= 0 & trunc(x) == x; }
int __is_gamma_negative(T x) { return signbit(x) & (x == 0 | trunc(floor(x) * 0.5f) != floor(x) * 0.5f); }

@ T: floats; N: each
T erf(T x) { return __times_sign(fabs(x) < 1 ? __erf_up_to_one(fabs(x)) : 1 - __erfc_from_half(fabs(x)), x); }

T erfc(T x) {
  T tail = __erfc_from_half(fabs(x));
  return fabs(x) < 0.5f ? 1 - __erf_up_to_one(x) : x < 0 ? 2 - tail : tail;
}

T tgamma(T x) {
  if (__is_gamma_pole(x)) return x == 0 ? copysign((T)INFINITY, x) : NAN;
  if (fabs(x) < LARGE) {
    T steps = __gamma_steps(x), inverse = __rounded(1 + __gamma_near_one(__rounded(x - rint(x))));
    return x > 0.5f ? steps / inverse : 1 / (steps * inverse);
  }
  T magnitude = x > 200 ? INFINITY : __exp_of_pair(__stirling(x));
  return __is_gamma_negative(x) ? -magnitude : magnitude;
}

T lgamma(T x) {
  if (__is_gamma_pole(x) | isinf(x)) return INFINITY;
  if (x > 0x1p60f) return x * (log(x) - 1);
  if (fabs(x) < LARGE) {
    T steps = log(fabs(__gamma_steps(x)));
    return (x > 0.5f ? steps : -steps) - log1p(__gamma_near_one(__rounded(x - rint(x))));
  }
  S2 sum = __stirling(x);
  return sum.x + sum.y;
}

@ T: floats; N: each; P: writable
T lgamma_r(T x, P intN *sign) {
  *sign = __is_gamma_pole(x) ? 0 : __is_gamma_negative(x) ? -1 : 1;
  return lgamma(x);
}
