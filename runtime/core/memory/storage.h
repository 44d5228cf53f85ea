/* The bytes of one allocation, with a copy on each side, and a record of which copy is up to date where. The record
 * goes by range, because two devices may write different sub-buffers at the same time. Both copies start as zeros,
 * and each is allocated when it is first needed. */
#ifndef WCL_CORE_MEMORY_STORAGE_H
#define WCL_CORE_MEMORY_STORAGE_H

#include "runtime/core/base/tree.h"
#include "runtime/core/platform/platform.h"

typedef struct Exchange Exchange;

/* From the node's key to the next span's, the sides in the bit set `current` are up to date. */
typedef struct Span {
  TreeNode node;
  uint32_t current;
} Span;

typedef struct Storage {
  DeviceMemory copies[SIDE_COUNT];
  bool owns_host_copy;
  /* The user reads and writes the host's copy between commands, without a word. */
  bool is_imported;
  /* Of the host's copy. */
  size_t alignment;
  /* The object that it is part of. */
  Object *owner;
  /* Neighbours differ. All but the first are from malloc. */
  TreeNode *spans;
  Span first_span;
  /* The unfinished copy between the sides. There is one at a time. */
  Exchange *exchange;
} Storage;

typedef struct Range {
  size_t start, end;
} Range;

/* `host`, unless NULL, is the user's memory, and holds the contents. */
void storage_init(Storage *storage, Object *owner, size_t size, void *host);
/* Releases the lock meanwhile. */
void storage_destroy(Storage *storage);
/* Allocates the host's copy if there is none. Returns it, or NULL when memory runs out. */
uint8_t *storage_host(Storage *storage);
/* The same for new storage whose contents the caller is about to write to the host's copy. */
uint8_t *storage_host_to_fill(Storage *storage);

/* Finds the first part of `range` that is out of date on `side`. It may take in short gaps where both sides agree. */
bool storage_find_stale(const Storage *storage, Side side, Range range, Range *stale);
/* Record that `side` alone, or both sides, are up to date in the range. They fail when memory runs out, but never
 * for the whole allocation. */
bool storage_mark_written(Storage *storage, Side side, Range range);
bool storage_mark_shared(Storage *storage, Range range);
/* Where both sides are up to date in the range, only the host is from now on. Fails when memory runs out. */
bool storage_distrust_gpu(Storage *storage, Range range);

static inline Range storage_range(const Storage *storage) { return (Range){0, storage->copies[SIDE_HOST].size}; }

#endif
