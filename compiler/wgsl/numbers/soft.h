/* Calls of builtins/soft, which has what WGSL lacks and is too long to write out. */
#ifndef WCL_WGSL_SOFT_H
#define WCL_WGSL_SOFT_H

#include "compiler/wgsl/shader.h"

/* Calls __soft_NAME, which takes and gives floats as their bits. A double comes back in parts if it gives those. */
IrValue *call_soft(IrBuilder *b, const char *name, IrType result, uint32_t count, IrValue *const *operands);
/* The function for the instruction's operation, on other operands. */
IrValue *call_soft_operation(IrBuilder *b, const IrValue *value, IrValue *const *operands);

/* double_parts.c */
void split_doubles(IrFunction *function);

#endif
