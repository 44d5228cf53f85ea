#ifndef WCL_TESTS_MEMBERS_H
#define WCL_TESTS_MEMBERS_H

#include "compiler/analysis/range.h"

static inline bool is_member(uint64_t bits, Range range) {
  uint64_t sign = 1ULL << (range.width - 1);
  int64_t number = (int64_t)((bits ^ sign) - sign);
  return bits >= range.umin && bits <= range.umax && number >= range.smin && number <= range.smax &&
         !(bits & range.zeros) && !(~bits & range.ones);
}

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *state) {
  uint64_t mixed = *state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

#endif
