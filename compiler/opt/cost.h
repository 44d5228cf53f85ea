/* Estimates, in simple scalar instructions, for the passes that trade size or work for speed. */
#ifndef WCL_OPT_COST_H
#define WCL_OPT_COST_H

#include "compiler/ir/ir.h"

/* Of an instruction, without its bodies. */
uint32_t cost_to_run(const IrModule *module, const IrValue *value);
/* Whether the target does this arithmetic on doubles in software, with hundreds of instructions. */
bool computes_soft_doubles(const IrModule *module, const IrValue *value);

typedef struct Extent {
  uint32_t size, depth;
} Extent;

Extent extent_of(const IrBody *body);
/* How many constructs hold the instruction. */
uint32_t nesting_of(const IrValue *value);

#endif
