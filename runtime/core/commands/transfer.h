/* The commands that move bytes: copies, fills, and those that only bring memory to one side. */
#ifndef WCL_CORE_COMMANDS_TRANSFER_H
#define WCL_CORE_COMMANDS_TRANSFER_H

#include "runtime/core/graph/command.h"
#include "runtime/core/memory/memory.h"

/* Rows of bytes in a memory object, or at `host` when `memory` is NULL. */
typedef struct Location {
  Memory *memory;
  void *host;
  size_t offset, row_pitch, slice_pitch;
} Location;

static inline Location linear_location(Memory *memory, const void *host, size_t offset, size_t size) {
  return (Location){memory, (void *)host, offset, size, size};
}

/* A region is bytes, rows and slices. These are the bytes from its first to its last. */
Range location_range(const Location *place, const size_t region[3]);
/* Whether the region leaves no gaps. */
bool location_is_dense(const Location *place, const size_t region[3]);
/* Whether two places in memory objects share a byte. */
bool locations_overlap(const Location *a, const Location *b, const size_t region[3]);
/* `range` is in the object. */
Access memory_access(Memory *memory, Range range, bool needs, bool writes);

/* Copies between two places in the host's memory, now. Releases the lock meanwhile, unless the region is small. */
void copy_on_host(Location to, Location from, const size_t region[3]);

/* A host pointer may lie in an allocation, on either side. */
cl_int enqueue_copy(const Request *request, Location to, Location from, const size_t region[3]);
cl_int enqueue_fill(const Request *request, Location to, const size_t region[3], const void *pattern,
                    size_t pattern_size);
/* A command that does nothing but make its accesses, which the caller adds, on one side. */
Command *new_migration(const Request *request, uint32_t access_count, Side side);

#endif
