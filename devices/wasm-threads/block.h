/* A launch's own argument block: the arguments with their addresses, then the StoreBounds, then the word in which the
 * kernel notes a dropped store. */
#ifndef WCL_WASM_THREADS_BLOCK_H
#define WCL_WASM_THREADS_BLOCK_H

#include "runtime/device.h"

typedef struct ArgumentBlock {
  /* For `free`; NULL if memory ran out. The slots of local arguments are still to be filled in. */
  uint8_t *bytes;
  _Atomic uint32_t *stray_store;
} ArgumentBlock;

ArgumentBlock block_new(const DeviceCommand *command);

static inline uint32_t binding_address(const DeviceBinding *binding) {
  return (uint32_t)((binding->memory ? (uintptr_t)binding->memory->host : 0) + binding->offset);
}

#endif
