/* The range and the known bits of every integer and boolean, through branches and loop counters. Of a pointer it is
 * the byte offset from the variable or the argument that it was made from, whichever that is. Of a float nothing is
 * known.
 *
 * An answer holds for each work-item that gets to the place. It may rest on the conditions that lead there, so it
 * says nothing of a lane that is masked off, or of a copy of the instruction that has been hoisted past them. */
#ifndef WCL_ANALYSIS_RANGES_H
#define WCL_ANALYSIS_RANGES_H

#include "compiler/analysis/analysis.h"
#include "compiler/analysis/formula.h"

/* Where the value is defined. One that was made after the analysis is derived from its operands. */
Range range_of(Ranges *ranges, const IrValue *value);
/* Where the instruction `user` runs, which more conditions may guard. */
Range range_at(Ranges *ranges, const IrValue *value, const IrValue *user);

/* From the last few operations alone. It needs no analysis, costs little, and holds wherever the value is computed. */
Range range_of_expression(const IrModule *module, const IrValue *value);

/* The step of the formula that gives range_at, its range in any launch, and all the steps so far. */
uint32_t range_step_at(Ranges *ranges, const IrValue *value, const IrValue *user);
Range range_of_step(const Ranges *ranges, uint32_t step);
const RangeStep *range_steps(const Ranges *ranges, uint32_t *count);

#endif
