#include "references.h"

#include <limits.h>
#include <string.h>

#define PI 3.14159265358979323846264338327950288L

/* sin(pi * (|x| + ahead)), with the argument folded exactly into the first quadrant. */
static Real sine_of_half_turns(Real x, Real ahead) {
  Real turn = fmodl(fabsl(x), 2);
  Real nearest = rintl(turn + ahead);
  Real sine = sinl(PI * (turn - (nearest - ahead)));
  return sine == 0 ? 0 : fmodl(nearest, 2) == 1 ? -sine : sine;
}

static Real times_sign(Real y, Real x) { return signbit(x) ? -y : y; }

static Real positive_power(Real x, Real y) {
  if (x < 0 || isnan(x) || isnan(y)) return NAN;
  if ((y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y))) return NAN;
  return powl(fabsl(x), y);
}

static Real root(Real x, Real n) {
  bool is_odd = fmodl(n, 2) != 0;
  if (n == 0 || (x < 0 && !is_odd)) return NAN;
  Real magnitude = powl(fabsl(x), 1 / n);
  return is_odd ? copysignl(magnitude, x) : magnitude;
}

static Real fraction(Real x, int digits) {
  if (isnan(x) || x == 0) return x;
  return isinf(x) ? copysignl(0, x) : fminl(x - floorl(x), 1 - ldexpl(1, -digits));
}

static int exponent_of(Real x) { return x == 0 || !isfinite(x) ? 0 : ilogbl(x) + 1; }

/* C's remquo promises only three bits, and OpenCL's seven. */
static Real quotient_bits(Real x, Real y) {
  if (!isfinite(x) || !isfinite(y) || y == 0) return 0;
  Real low = fmodl(fabsl(x), 128 * fabsl(y));
  Real bits = fmodl(rintl((low - remainderl(low, fabsl(y))) / fabsl(y)), 128);
  return bits == 0 ? 0 : times_sign(times_sign(bits, x), y);
}

static Real gamma_sign(Real x) { return x <= 0 && x == truncl(x) ? 0 : x < 0 && fmodl(floorl(x), 2) != 0 ? -1 : 1; }

static Real next_after(Real x, Real y, int digits) {
  if (digits == FLT_MANT_DIG) return nextafterf((float)x, (float)y);
  Real beside = nextafter((double)x, (double)y);
  if (digits == DBL_MANT_DIG || x == y || isnan(beside)) return beside;
  if (isinf(x)) return copysignl(65504, x);
  Real unit = ldexpl(1, exponent_of(fmaxl(fabsl(beside), 0x1p-14L)) - digits), next = x + (y > x ? unit : -unit);
  return fabsl(next) > 65504 ? x * INFINITY : next == 0 ? copysignl(0, x) : next;
}

/* On halves it is exact, and left unrounded. */
static Real fused(Real x, Real y, Real z, int digits) {
  if (digits == HALF_MANT_DIG) return x * y + z;
  return digits == FLT_MANT_DIG ? fmaf((float)x, (float)y, (float)z) : fma((double)x, (double)y, (double)z);
}

// clang-format off
#define REFERENCES(F, UNSIGNED_ZERO) \
  F(acos, acosl(x)) F(acosh, acoshl(x)) F(acospi, acosl(x) / PI) \
  F(asin, asinl(x)) F(asinh, asinhl(x)) F(asinpi, asinl(x) / PI) \
  F(atan, atanl(x)) F(atanh, atanhl(x)) F(atanpi, atanl(x) / PI) \
  F(atan2, atan2l(x, y)) F(atan2pi, atan2l(x, y) / PI) \
  F(cos, cosl(x)) F(cosh, coshl(x)) F(cospi, sine_of_half_turns(x, 0.5L)) \
  F(sin, sinl(x)) F(sinh, sinhl(x)) F(sinpi, times_sign(sine_of_half_turns(x, 0), x)) \
  F(tan, tanl(x)) F(tanh, tanhl(x)) F(tanpi, times_sign(sine_of_half_turns(x, 0) / sine_of_half_turns(x, 0.5L), x)) \
  F(exp, expl(x)) F(exp2, exp2l(x)) F(exp10, powl(10, x)) F(expm1, expm1l(x)) \
  F(log, logl(x)) F(log2, log2l(x)) F(log10, log10l(x)) F(log1p, log1pl(x)) \
  F(pow, powl(x, y)) F(pown, powl(x, y)) F(powr, positive_power(x, y)) F(rootn, root(x, y)) \
  F(sqrt, sqrtl(x)) F(rsqrt, 1 / sqrtl(x)) F(cbrt, cbrtl(x)) F(hypot, hypotl(x, y)) \
  F(erf, erfl(x)) F(erfc, erfcl(x)) F(tgamma, tgammal(x)) F(lgamma, lgammal(x)) F(gamma_sign, gamma_sign(x)) \
  F(ceil, ceill(x)) F(floor, floorl(x)) F(rint, rintl(x)) F(round, roundl(x)) F(trunc, truncl(x)) \
  F(fabs, fabsl(x)) F(copysign, copysignl(x, y)) F(fdim, fdiml(x, y)) F(divide, x / y) F(recip, 1 / x) \
  F(fmod, fmodl(x, y)) F(remainder, remainderl(x, y)) F(quotient, quotient_bits(x, y)) \
  F(fract, fraction(x, digits)) F(modf, copysignl(isinf(x) ? 0 : x - truncl(x), x)) \
  F(frexp, ldexpl(x, -exponent_of(x))) F(exponent, exponent_of(x)) F(logb, logbl(x)) \
  F(ilogb, x == 0 ? INT_MIN : isfinite(x) ? ilogbl(x) : INT_MAX) \
  F(ldexp, ldexpl(x, (int)fminl(fmaxl(y, -4000), 4000))) \
  F(nextafter, next_after(x, y, digits)) \
  F(fma, fused(x, y, z, digits)) \
  UNSIGNED_ZERO(fmin, fminl(x, y)) UNSIGNED_ZERO(fmax, fmaxl(x, y)) \
  UNSIGNED_ZERO(minmag, fabsl(x) < fabsl(y) ? x : fabsl(y) < fabsl(x) ? y : fminl(x, y)) \
  UNSIGNED_ZERO(maxmag, fabsl(x) > fabsl(y) ? x : fabsl(y) > fabsl(x) ? y : fmaxl(x, y))
// clang-format on

#define DEFINE(name, value)                                          \
  static Real reference_##name(Real x, Real y, Real z, int digits) { \
    (void)y, (void)z, (void)digits;                                  \
    return value;                                                    \
  }
REFERENCES(DEFINE, DEFINE)

#define ENTRY(name, value) {#name, reference_##name, false},
#define UNSIGNED_ZERO_ENTRY(name, value) {#name, reference_##name, true},
static const Reference references[] = {REFERENCES(ENTRY, UNSIGNED_ZERO_ENTRY)};

const Reference *find_reference(const char *name) {
  for (size_t i = 0; i < sizeof references / sizeof *references; i++) {
    if (strcmp(references[i].name, name) == 0) return &references[i];
  }
  return NULL;
}
