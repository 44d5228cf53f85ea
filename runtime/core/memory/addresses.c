#include "runtime/core/memory/addresses.h"

#include <search.h>
#include <stdlib.h>

/* Ranges that overlap are equal, so a range of one byte finds the one that holds it. */
static int compare_ranges(const void *left, const void *right) {
  const AddressRange *a = left, *b = right;
  if (a->start < b->start) return (size_t)(b->start - a->start) >= a->size ? -1 : 0;
  return (size_t)(a->start - b->start) >= b->size;
}

bool address_map_add(AddressMap *map, AddressRange range) {
  AddressRange *added = malloc(sizeof *added);
  if (!added) return false;
  *added = range;
  AddressRange **node = tsearch(added, &map->tree, compare_ranges);
  if (node && *node == added) return true;
  free(added);
  return false;
}

const AddressRange *address_map_find(const AddressMap *map, const void *address) {
  AddressRange **node = tfind(&(AddressRange){.start = (char *)address, .size = 1}, &map->tree, compare_ranges);
  return node ? *node : NULL;
}

void address_map_remove(AddressMap *map, const AddressRange *range) {
  tdelete(range, &map->tree, compare_ranges);
  if (!range->buffer) free(range->start);
  free((void *)range);
}

void address_map_destroy(AddressMap *map) {
  while (map->tree) address_map_remove(map, *(AddressRange **)map->tree);
}
