#include "runtime/core/memory/storage.h"

#include <stdlib.h>
#include <string.h>

enum { BOTH_SIDES = 1 << SIDE_HOST | 1 << SIDE_GPU };

/* Copying this many bytes more is quicker than another round trip to the GPU. */
enum { BRIDGED_GAP = 64 << 10 };

void storage_init(Storage *storage, Object *owner, size_t size, void *host) {
  *storage = (Storage){.copies = {{.size = size, .host = host}, {.size = size}},
                       .alignment = MEMORY_ALIGNMENT,
                       .owner = owner,
                       .spans = &storage->first_span.node,
                       .first_span.current = host ? 1 << SIDE_HOST : BOTH_SIDES};
}

/* Of those that start after `start`, up to and at `end`. */
static void remove_spans(Storage *storage, size_t start, size_t end) {
  for (TreeNode *node; (node = tree_next(storage->spans, start)) && node->key <= end;) {
    tree_remove(&storage->spans, node);
    free(node);
  }
}

void storage_destroy(Storage *storage) {
  monitor_unlock();
  for (Side side = 0; side < SIDE_COUNT; side++)
    if (storage->copies[side].state) device_drivers[side]->release_memory(&storage->copies[side]);
  if (storage->owns_host_copy) free(storage->copies[SIDE_HOST].host);
  remove_spans(storage, 0, SIZE_MAX);
  monitor_lock();
}

uint8_t *storage_host(Storage *storage) {
  DeviceMemory *copy = &storage->copies[SIDE_HOST];
  if (copy->host || copy->size > SIZE_MAX - OVERRUN_ROOM - storage->alignment) return copy->host;
  size_t padded = (copy->size + OVERRUN_ROOM + storage->alignment - 1) & -storage->alignment;
  copy->host = aligned_alloc(storage->alignment, padded);
  if (!copy->host) return NULL;
  storage->owns_host_copy = true;
  if (tree_next(storage->spans, 0) || storage->first_span.current & 1 << SIDE_HOST) memset(copy->host, 0, padded);
  return copy->host;
}

uint8_t *storage_host_to_fill(Storage *storage) {
  /* What is out of date is not cleared. */
  storage->first_span.current = 1 << SIDE_GPU;
  uint8_t *host = storage_host(storage);
  storage->first_span.current = 1 << SIDE_HOST;
  return host;
}

static uint32_t current_at(const Storage *storage, size_t offset) {
  return ((const Span *)tree_floor(storage->spans, offset))->current;
}

/* Where the span that holds the byte ends, or else `limit`. */
static size_t span_end(const Storage *storage, size_t offset, size_t limit) {
  const TreeNode *next = tree_next(storage->spans, offset);
  return next && next->key < limit ? next->key : limit;
}

bool storage_find_stale(const Storage *storage, Side side, Range range, Range *stale) {
  bool found = false;
  for (size_t start = range.start, end; start < range.end; start = end) {
    uint32_t current = current_at(storage, start);
    end = span_end(storage, start, range.end);
    if (!(current & 1U << side)) {
      *stale = (Range){found ? stale->start : start, end};
      found = true;
    } else if (found && (current != BOTH_SIDES || end - start > BRIDGED_GAP)) {
      break;
    }
  }
  return found;
}

static void add_span(Storage *storage, Span *span, size_t start, uint32_t current) {
  if (!span) return;
  *span = (Span){{.key = start}, current};
  tree_insert(&storage->spans, &span->node);
}

static bool mark(Storage *storage, Range range, uint32_t current) {
  if (range.start == range.end) return true;
  if (current_at(storage, range.start) == current && span_end(storage, range.start, range.end) == range.end)
    return true;
  size_t before = range.start ? range.start - 1 : 0;
  uint32_t after = current_at(storage, range.end);
  bool starts_span = range.start && current_at(storage, before) != current;
  bool ends_span = range.end < storage_range(storage).end && after != current;
  Span *own = starts_span ? malloc(sizeof *own) : NULL, *rest = ends_span ? malloc(sizeof *rest) : NULL;
  if ((starts_span && !own) || (ends_span && !rest)) {
    free(own);
    free(rest);
    return false;
  }
  remove_spans(storage, before, range.end);
  if (!range.start) storage->first_span.current = current;
  add_span(storage, own, range.start, current);
  add_span(storage, rest, range.end, after);
  return true;
}

bool storage_mark_written(Storage *storage, Side side, Range range) { return mark(storage, range, 1U << side); }

bool storage_mark_shared(Storage *storage, Range range) { return mark(storage, range, BOTH_SIDES); }

bool storage_distrust_gpu(Storage *storage, Range range) {
  for (size_t start = range.start, end; start < range.end; start = end) {
    end = span_end(storage, start, range.end);
    if (current_at(storage, start) == BOTH_SIDES && !mark(storage, (Range){start, end}, 1U << SIDE_HOST)) return false;
  }
  return true;
}
