/* The WebAssembly engine, as the calling thread sees it. A module cannot be sent to a thread that blocks, so each
 * thread compiles the bytes for itself; engines share the machine code of equal bytes. */
#ifndef WCL_WASM_THREADS_ENGINE_H
#define WCL_WASM_THREADS_ENGINE_H

#include "compiler/wasm/wasm.h"

/* The first two are what a WasmEntry returns. */
typedef enum EngineResult { ENGINE_DONE, ENGINE_CANCELLED, ENGINE_TRAPPED } EngineResult;

/* These three are in glue.js. Makes a module the one that wcl_engine_run calls. No other bytes ever have its `id`.
 * The module is kept for as long as the word at `id_address` holds the id. Addresses are passed as
 * numbers, as a 64-bit pointer would reach JavaScript as a BigInt on every launch. */
bool wcl_engine_select(uint32_t id, uint32_t id_address, uint32_t bytes, uint32_t size);
EngineResult wcl_engine_run(uint32_t launch, uint32_t scratch, uint32_t x, uint32_t y, uint32_t z, uint32_t count);
static inline uint32_t engine_address(const volatile void *pointer) { return (uint32_t)(uintptr_t)pointer; }
/* The engine's words on this thread's last refused module or trap. */
void wcl_engine_last_error(char *text, size_t capacity);

/* Never 0. */
uint32_t engine_new_id(void);
/* Sets has_relaxed_simd and has_fma. */
void engine_probe(WclTarget *target);

#endif
