#include "compiler/support/map.h"

#include <string.h>

struct MapEntry {
  const void *key;
  uint32_t length, hash;
  void *value;
};

uint32_t hash_bytes(const void *bytes, size_t length) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < length; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619U;
  return hash ^ (hash >> 15);
}

static MapEntry *probe(const Map *map, const void *key, size_t length, uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->key) return entry;
    if (entry->hash == hash && entry->length == length && !memcmp(entry->key, key, length)) return entry;
  }
}

static void grow(Compilation *c, Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? old.capacity * 2 : 8;
  map->entries = NEW_ARRAY(c, MapEntry, map->capacity);
  for (uint32_t i = 0; i < old.capacity; i++) {
    const MapEntry *entry = &old.entries[i];
    if (entry->key) *probe(map, entry->key, entry->length, entry->hash) = *entry;
  }
}

void *map_get(const Map *map, const void *key, size_t length) {
  return map->count ? probe(map, key, length, hash_bytes(key, length))->value : NULL;
}

void **map_slot(Compilation *c, Map *map, const void *key, size_t length) {
  if (map->count * 4 >= map->capacity * 3) grow(c, map);
  uint32_t hash = hash_bytes(key, length);
  MapEntry *entry = probe(map, key, length, hash);
  if (!entry->key) {
    *entry = (MapEntry){arena_copy(c, key, length), (uint32_t)length, hash, NULL};
    map->count++;
  }
  return &entry->value;
}
