/* A StoreProof: the steps of the range formula that the stores' offsets need, and then the claims about them. */
#ifndef WCL_CONTAIN_PROOF_H
#define WCL_CONTAIN_PROOF_H

#include "compiler/contain/contain.h"

typedef struct ProofStep {
  RangeStep step;
  /* In the launch that the proof was made for, or with `is_fixed` in any. */
  Range range;
  bool is_fixed;
} ProofStep;

/* From the offsets that `step` gives, the bytes from `low` up to `high` lie in a variable of `size` bytes, or if that
 * is 0 in the span of `slot`. */
typedef struct Claim {
  int64_t low, high;
  uint32_t step, size, slot;
} Claim;

struct StoreProof {
  uint32_t step_count, claim_count;
  ProofStep steps[];
};

bool claim_holds(const Claim *claim, Range offsets, const WclKernel *kernel, const LaunchFacts *launch);

#endif
