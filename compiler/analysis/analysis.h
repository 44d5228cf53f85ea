/* The analyses of one function. A pass requests those that it needs, and each is computed once, in a walk or two:
 *
 *   Analyses analyses = analyses_of(function);
 *   Range range = range_of(require_ranges(&analyses), value);
 *   ...
 *   invalidate_analyses(&analyses);
 *
 * The tables lie in the scratch arena, so none outlives its pass or can go stale between two. They go by ids in
 * program order: the first request renumbers the function, and whoever renumbers it after a change invalidates them.
 * Until then an answer stays true of code that has not moved. */
#ifndef WCL_ANALYSIS_ANALYSIS_H
#define WCL_ANALYSIS_ANALYSIS_H

#include "compiler/ir/ir.h"

typedef struct Loops Loops;
typedef struct Ranges Ranges;

typedef struct Analyses {
  IrFunction *function;
  Loops *loops;
  Ranges *ranges;
} Analyses;

static inline Analyses analyses_of(IrFunction *function) { return (Analyses){.function = function}; }
static inline void invalidate_analyses(Analyses *analyses) { *analyses = analyses_of(analyses->function); }

/* See loops.h and ranges.h. */
const Loops *require_loops(Analyses *analyses);
Ranges *require_ranges(Analyses *analyses);

#endif
