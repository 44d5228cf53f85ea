/* The heap of a program that is linked with --wrap for the allocators, and runs with WASMCL_WORKERS=1. */
#ifndef TESTS_API_HEAP_H
#define TESTS_API_HEAP_H

#include <stdbool.h>

/* Lets `count` allocations pass, and then fails the next one, or every later one. */
void heap_start_failing(int count, bool only_once);
/* Returns whether an allocation has failed. */
bool heap_stop_failing(void);

/* The bytes in use, once all of the runtime's threads have their stacks. */
long heap_baseline(void);
/* How far the bytes in use stay above `limit`. */
long heap_excess(long limit);

#endif
