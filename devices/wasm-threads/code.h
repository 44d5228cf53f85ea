/* A kernel's wasm for one shape of launch: generated for it, or the generic code of a precompiled binary. */
#ifndef WCL_WASM_THREADS_CODE_H
#define WCL_WASM_THREADS_CODE_H

#include "compiler/wasm/wasm.h"
#include "devices/code_cache.h"
#include "devices/wasm-threads/scheduler.h"

typedef struct Code {
  CachedCode cached;
  /* For wcl_engine_select; cleared before it is freed. */
  volatile uint32_t id;
  uint8_t *bytes;
  size_t size;
  WasmNeeds needs;
  bool is_straight;
  /* May be NULL. */
  StoreProof *proof;
  /* From its last launch, or negative. */
  _Atomic float nanoseconds_per_item;
  _Atomic uint64_t busy_nanoseconds;
} Code;

/* As WasmOptions.width. */
void code_set_vector_width(uint32_t width);

Specialization code_specialization(const DeviceLaunch *launch, const uint32_t local_size[3]);
/* Each gives the caller a reference, or NULL. code_find may make `known` more general, and is quick. */
Code *code_find(const DeviceLaunch *launch, Specialization *known, const LaunchFacts *facts);
/* Runs the compiler, for the job's launch. Where it gives NULL it has failed the job. */
Code *code_generate(Job *job, Specialization *known, const LaunchFacts *facts);

#endif
