#include "runtime/core/memory/mappings.h"

#include <stdlib.h>

bool mappings_add(Mappings *mappings, const void *pointer, Range range, bool writes) {
  Mapping *mapping = malloc(sizeof *mapping);
  if (!mapping) return false;
  *mapping = (Mapping){{.key = (uintptr_t)pointer}, range, writes, mappings_find(mappings, pointer)};
  if (mapping->earlier) tree_remove(&mappings->latest, &mapping->earlier->node);
  tree_insert(&mappings->latest, &mapping->node);
  mappings->count++;
  return true;
}

Mapping *mappings_find(const Mappings *mappings, const void *pointer) {
  TreeNode *node = tree_floor(mappings->latest, (uintptr_t)pointer);
  return node && node->key == (uintptr_t)pointer ? (Mapping *)node : NULL;
}

void mappings_remove(Mappings *mappings, const void *pointer) {
  Mapping *mapping = mappings_find(mappings, pointer);
  if (!mapping) return;
  tree_remove(&mappings->latest, &mapping->node);
  if (mapping->earlier) tree_insert(&mappings->latest, &mapping->earlier->node);
  mappings->count--;
  free(mapping);
}

void mappings_destroy(Mappings *mappings) {
  while (mappings->latest) mappings_remove(mappings, (void *)mappings->latest->key);
}
