#ifndef WCL_WASM_MODULE_H
#define WCL_WASM_MODULE_H

#include "compiler/wasm/encode/code.h"
#include "compiler/wasm/wasm.h"

/* The last function is exported as "run". */
Buffer encode_module(Compilation *c, const EncodedFunction *functions, uint32_t count, const WasmNeeds *needs,
                     bool shared_memory);

#endif
