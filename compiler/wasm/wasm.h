/* The back end for the CPU device: one kernel becomes one wasm module, which runs several work-items at a step.
 *
 * The module imports only the memory, as "env"."memory". It has no data, tables or globals and does not use the C
 * stack, so a trap leaves nothing to restore. It exports one function, "run", of type WasmEntry. */
#ifndef WCL_WASM_WASM_H
#define WCL_WASM_WASM_H

#include "compiler/contain/contain.h"
#include "compiler/kernel/kernel.h"

enum {
  WASM_SCRATCH_ALIGN = 128,
  /* Rows of work-items, along dimension 0, run best at a multiple of this. */
  WASM_MAX_WIDTH = 16
};

typedef enum WasmListing {
  WASM_NO_LISTING,
  /* The width, and the source lines that gather, scatter, diverge or run a work-item at a time. */
  WASM_REPORT,
  /* The IR that instructions are selected from. */
  WASM_VECTOR_IR
} WasmListing;

typedef struct WasmOptions {
  /* All zeros gives generic code, which serves every launch. */
  Specialization known;
  /* See contain_stores. May be NULL. */
  const LaunchFacts *launch;
  /* Work-items at a step: 0 lets the back end choose, 1 turns the vectorizer off, and 4, 8 or 16 insist. */
  uint32_t width;
  bool shared_memory;
  /* What WasmCode.report is to hold. */
  WasmListing listing;
  /* See Compilation.cancelled. */
  const _Atomic uint32_t *cancelled;
} WasmOptions;

/* What running a module takes. The module's bytes hold a copy. */
typedef struct WasmNeeds {
  uint32_t width;
  /* The kernel's own local variables. */
  uint32_t local_bytes;
  /* Private memory and values kept across barriers: once for a worker, and for each work-item of a group. */
  uint32_t worker_bytes, item_bytes;
  /* Not 0 if neighbouring work-items reach far apart in a buffer, as down a matrix's column or each along
   * a row of its own. Square groups then get
   * more from each cache line than rows do. */
  uint32_t prefers_tiles;
} WasmNeeds;

/* The caller frees `bytes`, `proof`, `log` and `report`, which come from malloc or are NULL. */
typedef struct WasmCode {
  /* WCL_OK, WCL_FAILED with a log, or WCL_OUT_OF_MEMORY. */
  WclStatus status;
  uint8_t *bytes;
  size_t size;
  WasmNeeds needs;
  /* The kernel has no loops or calls, so no data can make a work-item take long. */
  bool is_straight;
  /* The code may run only launches for which this holds. Only with WasmOptions.launch. */
  StoreProof *proof;
  char *log;
  char *report;
} WasmCode;

/* Takes a finished module. It uses relaxed SIMD as the program's WclTarget allows. */
WasmCode wasm_generate(const IrModule *module, uint32_t kernel_index, const WasmOptions *options);

/* For stored modules: sets the memory import in place and reads the needs. False if wasm_generate did not make them. */
bool wasm_adopt(uint8_t *bytes, size_t size, bool shared_memory, WasmNeeds *needs);

/* One launch, as all workers read it. Unused dimensions have size 1 and offset 0.
 *
 * A worker's scratch memory starts with the kernel's local variables, and goes on with the local arguments, which the
 * device lays out. So the slot of a local argument holds an offset in the scratch memory, of at least
 * WasmNeeds.local_bytes, and one argument block serves all workers. Other slots hold addresses. */
typedef struct WasmLaunch {
  /* The addresses of the argument block, with its StoreBounds, and of a word that stops the kernel when it is not zero.
   */
  uint32_t arguments, cancel;
  /* Where the local arguments end, rounded up to WASM_SCRATCH_ALIGN. */
  uint32_t local_end;
  /* From wasm_scratch_size. */
  uint32_t scratch_size;
  uint32_t dimensions, global_offset[3], global_size[3], local_size[3];
  /* Rounded up: the last group of a dimension may be partial. */
  uint32_t group_count[3];
} WasmLaunch;

/* Reads `local_end` and `local_size`. The memory is aligned to WASM_SCRATCH_ALIGN, and its contents do not matter. */
uint64_t wasm_scratch_size(const WasmNeeds *needs, const WasmLaunch *launch);

/* Runs `count` work-groups, at least one, from group (x, y, z) on, with x changing fastest and wrapping into y and z.
 * Returns 0, or 1 if it was cancelled: loops poll the word, and the caller does so between calls. */
typedef uint32_t WasmEntry(const WasmLaunch *launch, void *scratch, uint32_t x, uint32_t y, uint32_t z, uint32_t count);

#endif
