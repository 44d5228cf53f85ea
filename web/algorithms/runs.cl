// Reductions and prefix sums of elements of type T, in totals of type TOTAL. Each work-item takes a run of them, four
// at a time: long runs on the CPU, and short ones on the GPU. The totals of the runs get the same treatment.
#include "common.h"

typedef JOIN(T, 4) Four;
typedef JOIN(TOTAL, 4) Totals;
#define AS_TOTALS JOIN(convert_, JOIN(TOTAL, 4))

// Zero is neutral: a minimum is found as the maximum of reversed keys.
#ifdef BITS
#define COMBINE max
#else
#define COMBINE(a, b) ((a) + (b))
#endif

Totals widen(Four x) {
#if defined BITS
  Totals bits = AS_TOTALS(x);
  return NAN_LAST(bits, ORDER(bits) ^ (REVERSED ? ALL : 0));
#elif defined HALVES
  return AS_TOTALS(vload_half4(0, (const half *)&x));
#elif defined PART
  return AS_TOTALS(x PART);
#else
  return AS_TOTALS(x);
#endif
}

Four narrow(Totals x) {
#if defined HALVES
  Four halves;
  vstore_half4(x, 0, (half *)&halves);
  return halves;
#elif defined CLAMPED
  return convert_uchar4_sat(x);
#else
  return JOIN(convert_, JOIN(T, 4))(x);
#endif
}

// The last one to three elements, and zeros.
Totals widen_rest(global const T *rest, uint count) {
  Totals x = widen((Four)(rest[0], rest[min(1u, count - 1)], rest[count - 1], 0));
  return (Totals)(x.x, count > 1 ? x.y : 0, count > 2 ? x.z : 0, 0);
}

// `run` is a multiple of 4.
kernel void total_runs(global const T *data, uint count, uint run, global TOTAL *totals) {
  uint start = OWNER * run, end = start + min(run, count - start);
  Totals x = 0;
  for (uint i = start / 4; i < end / 4; i++) x = COMBINE(x, widen(((global const Four *)data)[i]));
  if (end % 4) x = COMBINE(x, widen_rest(data + (end & ~3u), end % 4));
  totals[OWNER] = COMBINE(COMBINE(x.x, x.y), COMBINE(x.z, x.w));
}

#ifdef EXCLUSIVE
Four scan_four(Totals x, Totals *carry) {
  x += (Totals)(0, x.xyz);
  x += (Totals)(0, 0, x.xy);
  Totals sums = *carry + (EXCLUSIVE ? (Totals)(0, x.xyz) : x);
  *carry += x.wwww;
  return narrow(sums);
}

// `sums` holds the sum up to the end of each run but the last.
kernel void scan_runs(global T *data, uint count, uint run, global const TOTAL *sums) {
  uint start = OWNER * run, end = start + min(run, count - start);
  global Four *fours = (global Four *)data;
  Totals carry = OWNER ? sums[OWNER - 1] : 0;
  for (uint i = start / 4; i < end / 4; i++) fours[i] = scan_four(widen(fours[i]), &carry);
  if (end % 4 == 0) return;
  global T *rest = data + (end & ~3u);
  Four last = scan_four(widen_rest(rest, end % 4), &carry);
  rest[0] = last.x;
  if (end % 4 > 1) rest[1] = last.y;
  if (end % 4 > 2) rest[2] = last.z;
}
#endif
