/* Keeps a kernel's stores inside its own objects, on a target whose memory is flat and shared with the runtime.
 *
 * A store needs no code where ranges show that it fits: in any launch, or in the launch at hand, in which case that
 * proof is kept and later launches have to pass it too. Every other store gets a guard, which drops it and leaves a
 * WclStrayStore. */
#ifndef WCL_CONTAIN_CONTAIN_H
#define WCL_CONTAIN_CONTAIN_H

#include "compiler/analysis/formula.h"

/* Memory that stores may reach. */
typedef struct StoreSpan {
  uint32_t start, size;
} StoreSpan;

/* Follows the argument block, at WclKernel.block_size. */
typedef struct StoreBounds {
  /* The address of the word that gets the WclStrayStore. */
  uint32_t report;
  /* The table's, a power of two. */
  uint32_t table_length;
  /* One for each slot, of which a local one has only a size. Then the table, for pointers of unknown origin. */
  StoreSpan spans[];
} StoreBounds;

/* The bytes of a StoreBounds whose table also covers `other_count` spans that are no slot's. */
size_t store_bounds_size(const WclKernel *kernel, uint32_t other_count);
/* Makes the table from the slots' spans and the `other_count` that stand behind them. */
void store_bounds_make_table(StoreBounds *bounds, const WclKernel *kernel, uint32_t other_count);

/* Holds no pointers, and may be copied. */
typedef struct StoreProof StoreProof;

/* For an extracted kernel and all that it calls; may add a function. `launch` has the bounds behind its arguments, or
 * is NULL for code that serves any launch. Returns the proof, in the arena, or NULL if the code rests on none. */
StoreProof *contain_stores(IrFunction *entry, const LaunchFacts *launch);
size_t store_proof_size(const StoreProof *proof);
/* Also false when memory runs out. */
bool store_proof_holds(const StoreProof *proof, const WclKernel *kernel, const LaunchFacts *launch);

#endif
