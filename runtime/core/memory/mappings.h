/* The open mappings of a memory object, by the pointer that the user was given. */
#ifndef WCL_CORE_MEMORY_MAPPINGS_H
#define WCL_CORE_MEMORY_MAPPINGS_H

#include "runtime/core/memory/storage.h"

typedef struct Mapping {
  TreeNode node;
  /* In the object. */
  Range range;
  bool writes;
  /* The one with the same pointer that was the latest before it. */
  struct Mapping *earlier;
} Mapping;

/* Starts zeroed. */
typedef struct Mappings {
  TreeNode *latest;
  cl_uint count;
} Mappings;

/* Returns false when memory runs out. */
bool mappings_add(Mappings *mappings, const void *pointer, Range range, bool writes);
/* The latest with that pointer, or NULL. */
Mapping *mappings_find(const Mappings *mappings, const void *pointer);
/* Removes that one, if there is one. */
void mappings_remove(Mappings *mappings, const void *pointer);
void mappings_destroy(Mappings *mappings);

#endif
