/* From a linked module to what a back end starts from. */
#ifndef WCL_KERNEL_KERNEL_H
#define WCL_KERNEL_KERNEL_H

#include "compiler/ir/ir.h"
#include "compiler/kernel/specialization.h"

/* Makes a linked module executable: reports what is undefined or recursive, optimizes, lays out the segments
 * (WCL_SEGMENT_COUNT of them) and completes each WclKernel. */
void finish_module(IrModule *module, WclSegment *segments);

const IrFunction *find_kernel_entry(const IrModule *module, uint32_t kernel_index);

/* Copies one kernel of a finished module, which it only reads, with all that it calls, into a new module in `c`,
 * and optimizes it for the launch. Returns the entry. Only private and local variables are left: the others have
 * become offsets from the segments' pointer slots. No function but the entry holds a barrier. */
IrFunction *extract_kernel(Compilation *c, const IrModule *module, uint32_t kernel_index, const Specialization *known);

/* For extract_kernel, once arrays have become values: leaves no IR_F16. */
void lower_halves(IrModule *module);

#endif
