// Finds each bond's yield from its price by Newton's method, and its duration at that yield.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define MAX_ITERATIONS 50
#define ACCURACY 1.0e-10

typedef struct Bond {
  double dirtyPrice;
  double couponRate;
  double yearsToNextCoupon;
  int couponsLeft;
  int couponsPerYear;
} Bond;

double presentValue(const Bond *bond, double yield, double *slope) {
  const double period = 1.0 / bond->couponsPerYear;
  double value = 0.0;
  *slope = 0.0;
  for (int i = 0; i < bond->couponsLeft; i++) {
    double t = bond->yearsToNextCoupon + i * period;
    double cashFlow = 100.0 * bond->couponRate * period;
    if (i == bond->couponsLeft - 1) cashFlow += 100.0;
    double discounted = cashFlow * exp(-yield * t);
    value += discounted;
    *slope -= t * discounted;
  }
  return value;
}

__kernel void solveYields(__global const Bond *bonds, __global double2 *yieldAndDuration, int numBonds) {
  int id = get_global_id(0);
  if (id < numBonds) {
    Bond bond = bonds[id];
    double yield = bond.couponRate, value, slope, correction;
    int iteration = 0;
    do {
      value = presentValue(&bond, yield, &slope);
      correction = (value - bond.dirtyPrice) / slope;
      yield -= correction;
    } while (fabs(correction) > ACCURACY && ++iteration < MAX_ITERATIONS);

    double quotedYield = bond.couponsPerYear * expm1(yield / bond.couponsPerYear);
    yieldAndDuration[id] = (double2)(100.0 * quotedYield, -slope / value);
  }
}
