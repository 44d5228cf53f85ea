/* A set of integers of one width, told in three ways at once, and arithmetic on such sets. */
#ifndef WCL_ANALYSIS_RANGE_H
#define WCL_ANALYSIS_RANGE_H

#include "compiler/ir/ir.h"

/* Never empty. Of a vector it covers every lane. */
typedef struct Range {
  /* Inclusive bounds, with the values taken as unsigned and as signed. */
  uint64_t umin, umax;
  int64_t smin, smax;
  /* The bits below `width` that are known to be clear, and to be set. */
  uint64_t zeros, ones;
  /* 1 for a boolean, or 8 to 64. */
  uint32_t width;
} Range;

Range range_any(uint32_t width);
/* From `start` upwards to `start + span`, wrapping. */
Range range_arc(uint32_t width, uint64_t start, uint64_t span);
static inline Range range_exactly(uint32_t width, uint64_t bits) { return range_arc(width, bits, 0); }
static inline Range range_between(uint32_t width, uint64_t low, uint64_t high) {
  return range_arc(width, low, high - low);
}

/* Each covers the union, the intersection, or the results of an operation on any members. */
Range range_join(Range x, Range y);
Range range_meet(Range x, Range y);
/* Any operation may be asked about. `width` is the result's, and `y` is ignored where there is one operand. */
Range range_operate(IrOp op, uint32_t width, Range x, Range y);
/* The members of `x` for which `x op y`, or `y op x` if `is_second`, may come out as `truth`. */
Range range_assume(Range x, IrOp op, Range y, bool is_second, bool truth);
/* Of a variable that starts in `first` and stays in `known`, if `step` is added to it only while it is in `stepped`. */
Range range_induct(Range first, Range known, Range stepped, Range step);

static inline uint64_t range_mask(Range x) { return UINT64_MAX >> (64 - x.width); }
static inline bool is_same_range(Range x, Range y) {
  return x.umin == y.umin && x.umax == y.umax && x.smin == y.smin && x.smax == y.smax && x.zeros == y.zeros &&
         x.ones == y.ones && x.width == y.width;
}
static inline bool range_is_constant(Range x) { return x.umin == x.umax; }
/* Whether narrowing to `bits`, and extending again with zeros or with the sign, changes nothing. */
static inline bool range_fits_unsigned(Range x, uint32_t bits) { return bits >= 64 || !(x.umax >> bits); }
static inline bool range_fits_signed(Range x, uint32_t bits) {
  return bits >= 64 || (x.smin >= -(1LL << (bits - 1)) && x.smax < 1LL << (bits - 1));
}
/* Every member is a multiple of two to this power, which is at most the width. */
static inline uint32_t range_trailing_zeros(Range x) { return ~x.zeros ? (uint32_t)__builtin_ctzll(~x.zeros) : 64; }

#endif
