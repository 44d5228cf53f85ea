/* A program as the devices see it. */
#ifndef WCL_DRIVER_PROGRAM_H
#define WCL_DRIVER_PROGRAM_H

#include "compiler/wasm/wasm.h"
#include "compiler/wgsl/wgsl.h"

/* Of an executable, this is the finished module that extract_kernel takes. A program with ready code has none
 * until the first call, which compiles its portable form; if that fails, it stops `c`. */
const IrModule *program_module(Compilation *c, const WclProgram *program);

/* wasm_generate and wgsl_generate, on that module. */
WasmCode program_generate_wasm(const WclProgram *program, uint32_t kernel_index, const WasmOptions *options);
WgslShader program_generate_wgsl(const WclProgram *program, uint32_t kernel_index, const WgslLaunch *launch);

/* The generic code that a precompiled binary brought for this program's target, or NULL. It lives as long as the
 * program. Pass a copy of the wasm through wasm_adopt; the shader is a generic one. */
const uint8_t *program_ready_wasm(const WclProgram *program, uint32_t kernel_index, size_t *size);
const WgslShader *program_ready_wgsl(const WclProgram *program, uint32_t kernel_index);

#endif
