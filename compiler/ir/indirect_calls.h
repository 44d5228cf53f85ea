/* Calls through function pointers. A function's address is that of a byte of global memory, its tag, so constants and
 * linking need nothing new. Once the program is linked, each call becomes a choice among the functions of its signature
 * whose address is taken:
 *
 *   %r = call "(indirect call)" (%address, %x)   =>   if %address == &f { return f(%x) }
 *                                                     if %address == &g { return g(%x) }
 *                                                     trap
 */
#ifndef WCL_IR_INDIRECT_CALLS_H
#define WCL_IR_INDIRECT_CALLS_H

#include "compiler/ir/builder.h"

/* Put before a function's name, this gives the name of its tag. */
#define IR_TAG_PREFIX "&"

/* A function to call for an indirect call. The caller adds its parameters: the address as an i32, then the arguments.
 */
IrFunction *ir_new_indirect_call(IrModule *module, IrType result);
/* A function that runs when `tag` is called. The caller adds its parameters, and the rest of its body at the cursor. */
IrBuilder ir_begin_indirect_target(IrModule *module, IrType result, IrVariable *tag);
void ir_resolve_indirect_calls(IrModule *module);

#endif
