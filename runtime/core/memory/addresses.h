/* The memory that a context's kernels and commands may be given by address. */
#ifndef WCL_CORE_MEMORY_ADDRESSES_H
#define WCL_CORE_MEMORY_ADDRESSES_H

#include "runtime/core/base/tree.h"
#include "runtime/core/platform/platform.h"

typedef struct Memory Memory;
typedef struct AddressMap AddressMap;

typedef enum AddressKind {
  /* A buffer with a device address, and a program's variables. Their owners take them out of the map. */
  ADDRESS_BUFFER,
  ADDRESS_VARIABLES,
  /* From here on they are allocations, whose owners the map holds: see allocations.h. */
  ADDRESS_SVM,
  ADDRESS_USM_HOST,
  ADDRESS_USM_DEVICE,
  ADDRESS_USM_SHARED,
  ADDRESS_FREED
} AddressKind;

/* It lies inside its owner. The node's key is its start. */
typedef struct AddressRange {
  TreeNode node;
  size_t size;
  AddressKind kind;
  /* What keeps the bytes alive, and the same as a memory object; that is NULL for variables. */
  Object *owner;
  Memory *buffer;
  /* What a unified allocation was made with. */
  Device *device;
  cl_mem_alloc_flags_intel flags;
  /* NULL while it is in none. */
  AddressMap *map;
} AddressRange;

/* The ranges of a map at one moment, for kernels that follow pointers. It keeps them alive. */
typedef struct AddressSnapshot {
  Object object;
  DeviceRanges ranges;
  Object **owners;
} AddressSnapshot;

enum { QUARANTINED_RANGES = 16 };

/* Ranges that do not overlap. Starts zeroed. */
struct AddressMap {
  TreeNode *tree;
  uint32_t count;
  /* Kept until the map changes, or NULL. */
  AddressSnapshot *snapshot;
  AddressRange *quarantine[QUARANTINED_RANGES];
  uint32_t freed_count;
};

static inline bool is_allocation(const AddressRange *range) { return range && range->kind >= ADDRESS_SVM; }
static inline bool is_unified(const AddressRange *range) {
  return range && range->kind >= ADDRESS_USM_HOST && range->kind <= ADDRESS_USM_SHARED;
}
/* Its addresses only name the bytes, which are on the GPU. */
static inline bool is_on_gpu(const AddressRange *range) {
  return range && range->kind == ADDRESS_USM_DEVICE && range->device->side == SIDE_GPU;
}
static inline size_t bytes_from(const AddressRange *range, uintptr_t address) {
  return range->node.key + range->size - address;
}

/* Returns false if it overlaps another. */
bool address_map_add(AddressMap *map, AddressRange *range);
/* Does nothing to a range that is in no map. */
void address_map_remove(AddressRange *range);
/* The range that holds the address, or NULL. */
AddressRange *address_map_find(const AddressMap *map, uintptr_t address);
/* The same for a pointer, which may also stand just past the end of an allocation. */
AddressRange *address_map_find_pointer(const AddressMap *map, uintptr_t address);
/* Gives the caller a reference, or NULL when memory runs out. */
AddressSnapshot *address_map_snapshot(AddressMap *map);

#endif
