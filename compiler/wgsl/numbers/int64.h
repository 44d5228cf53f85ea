/* 64-bit integer arithmetic on pairs of words. */
#ifndef WCL_WGSL_INT64_H
#define WCL_WGSL_INT64_H

#include "compiler/ir/builder.h"

typedef struct Pair {
  IrValue *low, *high;
} Pair;

/* Any operation of the shapes IR_SHAPE_INTEGER and IR_SHAPE_BITS but division. One with one operand ignores `y`. */
Pair pair_compute(IrBuilder *b, IrOp op, Pair x, Pair y);
IrValue *pair_compare(IrBuilder *b, IrOp op, Pair x, Pair y);
Pair pair_select(IrBuilder *b, IrValue *condition, Pair if_true, Pair if_false);

#endif
