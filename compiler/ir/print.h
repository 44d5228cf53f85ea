#ifndef WCL_IR_PRINT_H
#define WCL_IR_PRINT_H

#include "compiler/ir/ir.h"
#include "compiler/support/buffer.h"

/* One line, without a construct's bodies and without a newline. */
void ir_print_instruction(Buffer *out, const IrValue *value);

#endif
