/* Several work-items in one invocation. coarsen.c chooses which, and interleave.c writes their code. */
#ifndef WCL_WGSL_ITEMS_H
#define WCL_WGSL_ITEMS_H

#include "compiler/analysis/divergence.h"
#include "compiler/ir/clone.h"
#include "compiler/wgsl/shader.h"

/* The parameters of a work-item's function: its ids in the dimension along which the items lie. */
enum { ITEM_GLOBAL_ID, ITEM_LOCAL_ID, ITEM_IDS };
enum { MAX_EDGE_TESTS = 8 };

/* A branch on ids, such as `id < n`, that nearly all work-items take the same way before they have had any effect. */
typedef struct EdgeTest {
  IrValue *branch, *condition;
  bool mostly_holds;
} EdgeTest;

typedef struct Interleaving {
  IrFunction *item;
  uint32_t count;
  /* The items fill words together, so their stores have to come an item at a time. */
  bool is_narrow;
  EdgeTest tests[MAX_EDGE_TESTS];
  uint32_t test_count;
  /* Between work-items that pass the edge tests. */
  Divergence divergence;
  /* All items end together and share each barrier, and so can be interleaved. They may also share each loop. */
  bool is_possible, shares_loops;
  /* While the code is written: one for each item, and the block that a failed edge test leaves. */
  IrCloner cloners[MOST_ITEMS_PER_INVOCATION];
  IrValue *block;
} Interleaving;

/* Fills in all that follows `item`. Items that have met at a barrier cannot start again, so they get no edge tests. */
void plan_interleaving(Interleaving *plan, bool has_barrier);
/* Writes a block that runs the items and returns. It ends only where one fails an edge test, and then none has run. */
void interleave(Interleaving *plan, IrBuilder *b, IrValue *ids[][ITEM_IDS]);

#endif
