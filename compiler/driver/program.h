/* A program as the back ends see it. */
#ifndef WCL_DRIVER_PROGRAM_H
#define WCL_DRIVER_PROGRAM_H

#include "compiler/ir/ir.h"

/* Of an executable, this is the finished module that ir_extract_kernel takes. */
const IrModule *program_module(const WclProgram *program);

#endif
