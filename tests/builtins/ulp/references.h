/* The math functions in long double, from the system's C library. */
#ifndef WCL_TESTS_REFERENCES_H
#define WCL_TESTS_REFERENCES_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

_Static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 10, "judging doubles takes a long double that is wider");
typedef long double Real;

enum { HALF_MANT_DIG = 11 };

typedef struct Reference {
  const char *name;
  Real (*evaluate)(Real x, Real y, Real z, int digits);
  bool zero_has_any_sign;
} Reference;

const Reference *find_reference(const char *name);

#endif
