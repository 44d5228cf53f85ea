/* A hash map from byte strings to pointers, in a compilation's arena. It cannot be iterated, so its order never
 * shows in the compiler's output. */
#ifndef WCL_SUPPORT_MAP_H
#define WCL_SUPPORT_MAP_H

#include "compiler/support/compilation.h"

typedef struct MapEntry MapEntry;

/* Starts zeroed. */
typedef struct Map {
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

void *map_get(const Map *map, const void *key, size_t length);
/* The place of the key's value, which is NULL for a new key. Copies the key. Valid until the next map_slot. */
void **map_slot(Compilation *c, Map *map, const void *key, size_t length);

uint32_t hash_bytes(const void *bytes, size_t length);

#endif
