/* OpenCL C into the IR. */
#ifndef WCL_FRONT_FRONT_H
#define WCL_FRONT_FRONT_H

#include "compiler/builtins/library.h"
#include "compiler/front/options.h"
#include "compiler/ir/ir.h"

/* Adds the program's functions, variables and kernel entries to an empty module, structurized but not optimized,
 * with the built-ins that it calls. Errors go to the log and count in the compilation's error_count. When nothing
 * else will be linked in, `is_whole_program` leaves out what no kernel uses. */
void front_compile(IrModule *module, const WclInput *input, const Options *options, bool is_whole_program);

/* Compiles one overload of a built-in into any module, once, for the SPIR-V reader and the back ends. Returns NULL
 * when there is none for these types. `overload` may be NULL. */
IrFunction *front_load_builtin(IrModule *module, const char *name, const LibraryType *arguments, uint32_t count,
                               LibraryOverload *overload);

#endif
