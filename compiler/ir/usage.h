#ifndef WCL_IR_USAGE_H
#define WCL_IR_USAGE_H

#include "compiler/ir/ir.h"

/* Completes each WclKernel of an optimized module with what it uses: slots, memory, barriers and work-groups. */
void ir_describe_kernels(IrModule *module, const WclSegment *segments);

#endif
