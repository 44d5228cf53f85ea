/* What the parts of contain_stores share. */
#ifndef WCL_CONTAIN_CONTAINER_H
#define WCL_CONTAIN_CONTAINER_H

#include "compiler/analysis/addresses.h"
#include "compiler/analysis/origins.h"
#include "compiler/contain/contain.h"
#include "compiler/ir/builder.h"

/* The class of a pointer that has been through memory or an integer, or was made from what is not to be written. */
static const uint64_t LOST = 1ULL << 63;

/* A variable, or else what a slot points to. */
typedef struct Object {
  IrVariable *variable;
  uint32_t slot;
  IrSpace space;
  uint64_t class;
  /* Of a private variable: its function, and its place if it has moved to the pool. */
  const IrFunction *owner;
  bool is_pooled;
  uint32_t pool_offset;
} Object;
typedef LIST(Object *) ObjectList;

/* A store, an atomic, a copy or a clearing: `size` bytes at `offset` from `base`. */
typedef struct Store {
  IrValue *instruction, *base;
  int32_t offset;
  uint32_t size;
  Origin origin;
} Store;
typedef LIST(Store) StoreList;

typedef struct Container {
  Compilation *c;
  IrFunction *entry;
  /* Callees first. */
  IrFunction **functions;
  uint32_t function_count;
  ObjectList objects;
  Map object_map;
  KernelOrigins origins;
  /* By a function's index: its stores that are not proved, and its pointer to the pool or NULL. */
  StoreList *unproved;
  IrValue **pools;
  uint32_t pool_size;
} Container;

/* objects.c */
void find_objects(Container *k);
/* The objects that a pointer may point into, whatever its space. */
ObjectList objects_of(const Container *k, Origin origin);
static inline bool can_reach(const IrValue *pointer, IrSpace space) {
  return pointer->type.space == space || pointer->type.space == IR_GENERIC;
}
/* Where a field of the StoreBounds lies in the argument block. */
static inline uint32_t bounds_field(const WclKernel *kernel, size_t offset) {
  return kernel->block_size + (uint32_t)offset;
}
static inline uint32_t span_field(const WclKernel *kernel, uint32_t index, size_t offset) {
  return bounds_field(kernel, sizeof(StoreBounds) + index * sizeof(StoreSpan) + offset);
}

/* prove.c: fills `unproved`. */
StoreProof *prove_stores(Container *k, const LaunchFacts *launch);

/* pool.c. `is_wanted` says, by index, which functions test against the pool. */
void pool_private_variables(Container *k, bool *is_wanted);

/* guard.c */
void guard_stores(Container *k);

#endif
