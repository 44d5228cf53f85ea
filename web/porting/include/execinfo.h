/* A wasm program cannot read its call stack, so a backtrace has no frames. */
#ifndef WCL_EXECINFO_H
#define WCL_EXECINFO_H

#include <stdlib.h>

static __inline__ int backtrace(void **frames, int capacity) { return 0; }
static __inline__ char **backtrace_symbols(void *const *frames, int count) {
  return (char **)calloc(1, sizeof(char *));
}
static __inline__ void backtrace_symbols_fd(void *const *frames, int count, int file) {}

#endif
