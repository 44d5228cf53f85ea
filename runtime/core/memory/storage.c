#include "runtime/core/memory/storage.h"

#include <stdlib.h>
#include <string.h>

enum { BOTH_SIDES = 1 << SIDE_HOST | 1 << SIDE_GPU };

void storage_init(Storage *storage, Object *owner, size_t size, void *host) {
  *storage = (Storage){.copies = {{.size = size, .host = host}, {.size = size}},
                       .alignment = MEMORY_ALIGNMENT,
                       .owner = owner,
                       .spans = &storage->whole,
                       .whole = {size, host ? 1 << SIDE_HOST : BOTH_SIDES},
                       .span_count = 1,
                       .span_capacity = 1};
}

void storage_destroy(Storage *storage) {
  monitor_unlock();
  for (Side side = 0; side < SIDE_COUNT; side++)
    if (storage->copies[side].state) device_drivers[side]->release_memory(&storage->copies[side]);
  if (storage->owns_host_copy) free(storage->copies[SIDE_HOST].host);
  if (storage->spans != &storage->whole) free(storage->spans);
  monitor_lock();
}

uint8_t *storage_host(Storage *storage) {
  DeviceMemory *copy = &storage->copies[SIDE_HOST];
  if (copy->host || copy->size > SIZE_MAX - OVERRUN_ROOM - storage->alignment) return copy->host;
  size_t padded = (copy->size + OVERRUN_ROOM + storage->alignment - 1) & -storage->alignment;
  copy->host = aligned_alloc(storage->alignment, padded);
  if (!copy->host) return NULL;
  storage->owns_host_copy = true;
  if (storage->span_count > 1 || storage->spans->current & 1 << SIDE_HOST) memset(copy->host, 0, padded);
  return copy->host;
}

uint8_t *storage_host_to_fill(Storage *storage) {
  /* What is out of date is not cleared. */
  storage->whole.current = 1 << SIDE_GPU;
  uint8_t *host = storage_host(storage);
  storage->whole.current = 1 << SIDE_HOST;
  return host;
}

/* The span that holds the byte. */
static uint32_t span_at(const Storage *storage, size_t offset) {
  uint32_t low = 0, high = storage->span_count - 1;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (storage->spans[middle].end > offset)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static size_t span_start(const Storage *storage, uint32_t index) { return index ? storage->spans[index - 1].end : 0; }

bool storage_find_stale(const Storage *storage, Side side, Range range, Range *stale) {
  for (uint32_t i = span_at(storage, range.start); range.start < range.end; range.start = storage->spans[i++].end) {
    const Span *span = &storage->spans[i];
    if (span->current & 1U << side) continue;
    *stale = (Range){range.start, span->end < range.end ? span->end : range.end};
    return true;
  }
  return false;
}

static bool reserve_spans(Storage *storage, uint32_t count) {
  if (count <= storage->span_capacity) return true;
  Span *spans = malloc(2 * count * sizeof *spans);
  if (!spans) return false;
  memcpy(spans, storage->spans, storage->span_count * sizeof *spans);
  if (storage->spans != &storage->whole) free(storage->spans);
  storage->spans = spans;
  storage->span_capacity = 2 * count;
  return true;
}

static bool mark(Storage *storage, Range range, uint32_t current) {
  if (range.start == range.end) return true;
  /* The spans that hold or touch the range give way to at most three. */
  uint32_t first = span_at(storage, range.start ? range.start - 1 : 0), last = span_at(storage, range.end);
  Span before = storage->spans[first], after = storage->spans[last], pieces[3];
  uint32_t count = 0;
  if (span_start(storage, first) < range.start && before.current != current)
    pieces[count++] = (Span){range.start, before.current};
  if (after.end == range.end || after.current != current) pieces[count++] = (Span){range.end, current};
  if (after.end > range.end) pieces[count++] = after;

  uint32_t later = storage->span_count - last - 1;
  if (!reserve_spans(storage, first + count + later)) return false;
  memmove(storage->spans + first + count, storage->spans + last + 1, later * sizeof(Span));
  memcpy(storage->spans + first, pieces, count * sizeof(Span));
  storage->span_count = first + count + later;
  return true;
}

bool storage_mark_written(Storage *storage, Side side, Range range) { return mark(storage, range, 1U << side); }

bool storage_mark_shared(Storage *storage, Range range) { return mark(storage, range, BOTH_SIDES); }
