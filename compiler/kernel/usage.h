#ifndef WCL_KERNEL_USAGE_H
#define WCL_KERNEL_USAGE_H

#include "compiler/ir/ir.h"

/* Completes each WclKernel of an optimized module with what it uses: slots, memory, barriers and work-groups. */
void describe_kernels(IrModule *module, const WclSegment *segments);

#endif
