/* Kernels' entries, and linking. */
#ifndef WCL_IR_KERNEL_H
#define WCL_IR_KERNEL_H

#include "compiler/ir/ir.h"

/* Makes the entry of a kernel whose code is the ordinary function `body`. The front end has filled the first part of
 * `kernel` and of each argument; this lays out the argument block. `body` has a parameter for each argument: a
 * private pointer for an aggregate, a private pointer to a WclImage for an image, and an i32 for a sampler. */
IrFunction *ir_new_kernel_entry(IrFunction *body, WclKernel *kernel);

/* Copies the functions and variables of `from`, which it only reads, into `into`, and joins those that are not
 * internal by name. Logs an error for two definitions of one name, or declarations that disagree. */
void ir_link(IrModule *into, const IrModule *from);

#endif
