/* SVM and unified shared memory. An allocation is a memory object without a handle, known by the address of its copy
 * on the host. Commands hold on to it as to any other, so freeing it under them harms nothing. */
#ifndef WCL_CORE_MEMORY_ALLOCATIONS_H
#define WCL_CORE_MEMORY_ALLOCATIONS_H

#include "runtime/core/memory/memory.h"

/* `wanted` has a size, a kind, a device and flags. Releases the lock meanwhile. */
cl_int allocation_new(Context *context, AddressRange wanted, size_t alignment, void **pointer);
/* The live allocation that starts at `pointer`, or NULL. */
AddressRange *allocation_at(const Context *context, const void *pointer);
void allocation_free(AddressRange *range);
void allocations_destroy(AddressMap *map);

/* Gives the range that holds the bytes, or NULL for the host's other memory, of which only the end is known. Fails if
 * they have been freed, or reach past the end. */
cl_int find_addressed_bytes(const Context *context, const void *pointer, size_t size, const AddressRange **range);

#endif
