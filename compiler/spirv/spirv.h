/* SPIR-V 1.0 to 1.4, in its kernel flavour with 32-bit addresses, into the IR. */
#ifndef WCL_SPIRV_SPIRV_H
#define WCL_SPIRV_SPIRV_H

#include "compiler/front/options.h"
#include "compiler/ir/ir.h"

/* Does for SPIR-V what front_compile does for source. The first error stops the compilation. */
void spirv_read(IrModule *module, const WclInput *input, const Options *options);

#endif
