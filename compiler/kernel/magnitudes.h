/* Specializes a kernel on how large those of its `int` arguments are that meet bytes and shorts. */
#ifndef WCL_KERNEL_MAGNITUDES_H
#define WCL_KERNEL_MAGNITUDES_H

#include "compiler/ir/builder.h"

/* For WclKernel.narrow_arguments. */
uint32_t find_narrow_arguments(IrFunction *entry);
/* An equal value whose range shows what Specialization.magnitudes says of an IR_ARGUMENT; NULL if that is nothing. */
IrValue *bound_argument(IrBuilder *b, const IrValue *argument, uint32_t magnitudes);

#endif
