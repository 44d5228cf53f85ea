/* Usage: judge FUNCTION half|float|double keeps|flushes
 * Reads records of four doubles (three arguments and a device's result), and prints the worst error in ULP, its
 * record's index and the value that was expected there. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "references.h"

typedef struct Format {
  int digits, min_exponent, max_exponent;
  bool flushes;
} Format;

static bool may_flush(const Format *format, Real x) {
  return format->flushes && x != 0 && fabsl(x) < ldexpl(1, format->min_exponent - 1);
}

/* Infinite unless NaN, infinity and the sign of zero are as expected. */
static Real error_of(const Format *format, Real result, Real expected, bool any_zero) {
  if (isnan(expected) || isnan(result)) return isnan(expected) && isnan(result) ? 0 : INFINITY;
  if (isinf(expected)) return result == expected ? 0 : INFINITY;
  if (expected == 0) return result == 0 && (any_zero || !signbit(result) == !signbit(expected)) ? 0 : INFINITY;
  Real beyond = ldexpl(1, format->max_exponent);
  if (isinf(result)) result = copysignl(fmaxl(beyond, fabsl(expected)), result);
  int exponent = 0;
  if (fabsl(frexpl(expected, &exponent)) == 0.5L) exponent--;
  if (exponent < format->min_exponent) exponent = format->min_exponent;
  Real error = fabsl(result - expected);
  if (format->flushes && result == 0) error = fmaxl(0, fabsl(expected) - ldexpl(1, format->min_exponent - 1));
  return ldexpl(error, format->digits - exponent);
}

/* A device that flushes may have taken any of its subnormal arguments as either zero. */
static Real least_error(const Format *format, const Reference *reference, Real *arguments, int first, Real result,
                        bool any_zero) {
  if (first == 3) {
    Real expected = reference->evaluate(arguments[0], arguments[1], arguments[2], format->digits);
    return error_of(format, result, expected, any_zero);
  }
  Real kept = arguments[first];
  Real error = least_error(format, reference, arguments, first + 1, result, any_zero);
  for (int sign = -1; sign <= 1 && may_flush(format, kept); sign += 2) {
    arguments[first] = sign * 0.0L;
    error = fminl(error, least_error(format, reference, arguments, first + 1, result, true));
  }
  arguments[first] = kept;
  return error;
}

int main(int argc, char **argv) {
  const Reference *reference = argc == 4 ? find_reference(argv[1]) : NULL;
  if (!reference) {
    fputs("judge: expected a known function, half|float|double and keeps|flushes\n", stderr);
    return EXIT_FAILURE;
  }
  bool is_float = strcmp(argv[2], "float") == 0;
  bool flushes = strcmp(argv[3], "flushes") == 0;
  Format format = is_float ? (Format){FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP, flushes}
                           : (Format){DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP, flushes};
  if (strcmp(argv[2], "half") == 0) format = (Format){HALF_MANT_DIG, -13, 16, flushes};
  Real worst = -1;
  Real expected = 0;
  size_t worst_index = 0;
  double record[4];
  for (size_t index = 0; fread(record, sizeof record, 1, stdin) == 1; index++) {
    Real arguments[] = {record[0], record[1], record[2]};
    Real error = least_error(&format, reference, arguments, 0, record[3], reference->zero_has_any_sign);
    if (error <= worst) continue;
    worst = error;
    worst_index = index;
    expected = reference->evaluate(arguments[0], arguments[1], arguments[2], format.digits);
  }
  printf("%.4Lf %zu %.20Lg\n", fminl(worst, 1e30L), worst_index, expected);
  return worst < 0;
}
