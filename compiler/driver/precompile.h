/* Binaries with ready code for every device, as `wasmcl compile` makes them. */
#ifndef WCL_DRIVER_PRECOMPILE_H
#define WCL_DRIVER_PRECOMPILE_H

#include "compiler/compiler.h"

/* Returns another module from malloc, and sets its size; or NULL to keep the one that it was given. */
typedef uint8_t *WasmOptimizer(const uint8_t *bytes, size_t *size);

/* The caller frees `bytes` and `log`, which come from malloc or are NULL. */
typedef struct Precompiled {
  /* NULL after a failure. */
  uint8_t *bytes;
  size_t size;
  char *log;
} Precompiled;

/* Links the inputs into one executable. A program that only the CPU device can run gets a warning. `optimize` may be
 * NULL. */
Precompiled precompile(const WclInput *inputs, uint32_t count, bool is_lp64, WasmOptimizer *optimize);

#endif
