/* Finds the loops that can be written as a `for` that steps by one towards a constant. To any other loop Tint adds a
 * 64-bit counter of its own, after which drivers do not unroll it: tight loops then run at half their speed.
 *
 *   loop L1 (%i = %first) {                        var i = first;
 *     if (slt %i, %n) {} else { break L1 }   =>    for (var turns = trips(i, n, ...); turns > 0u; turns--) {
 *     ...; continue L1 (add %i, 4) }                 ...; i = i + 4u; } */
#ifndef WCL_WGSL_COUNTED_H
#define WCL_WGSL_COUNTED_H

#include "compiler/analysis/loops.h"

typedef struct Counting {
  /* The loop starts with this test, whose leaving arm is only a `break` of the loop. NULL if it cannot be a `for`. */
  const LoopTest *test;
  /* The test's counter. NULL where the number of turns is only known to be below 2^32. */
  const LoopCounter *counter;
} Counting;

Counting find_counting(const Loop *loop);

#endif
