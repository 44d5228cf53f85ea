/* The checked build: probes that stop a work-item before it does harm, and record why in the printf buffer's header. */
#ifndef WCL_CHECK_CHECK_H
#define WCL_CHECK_CHECK_H

#include "compiler/ir/ir.h"

/* Adds the probes to every kernel of a linked module that is not optimized yet. */
void check_instrument(IrModule *module);

#endif
