/* The memory that a context's kernels may be given by address: SVM allocations, and buffers with a device address. */
#ifndef WCL_CORE_MEMORY_ADDRESSES_H
#define WCL_CORE_MEMORY_ADDRESSES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Memory Memory;

typedef struct AddressRange {
  char *start;
  size_t size;
  /* NULL for SVM, whose bytes the map owns. */
  Memory *buffer;
} AddressRange;

/* Ranges that do not overlap. Starts zeroed. */
typedef struct AddressMap {
  void *tree;
} AddressMap;

/* Returns false when memory runs out. */
bool address_map_add(AddressMap *map, AddressRange range);
/* The range that holds the address, or NULL. */
const AddressRange *address_map_find(const AddressMap *map, const void *address);
void address_map_remove(AddressMap *map, const AddressRange *range);
void address_map_destroy(AddressMap *map);

#endif
