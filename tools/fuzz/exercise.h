/* What the libFuzzer targets share. */
#ifndef WCL_TOOLS_FUZZ_EXERCISE_H
#define WCL_TOOLS_FUZZ_EXERCISE_H

#include "compiler/compiler.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
/* A target may have its own way to change an input, which can fall back on libFuzzer's. Both return the new size. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

typedef struct Span {
  size_t start, end;
} Span;

/* A random number below `count`. */
size_t pick(unsigned *seed, size_t count);
/* Puts a copy of `from` in the place of `to`, if there is room, and returns the new size. */
size_t replace_span(uint8_t *bytes, size_t size, size_t max_size, Span to, Span from);

/* The input's length picks the target, so that the bytes stay a file of their kind. */
WclTarget target_for(size_t size);
/* Logs quote the input, so one that holds the words of an internal error would pass for a finding. */
bool imitates_fault(const uint8_t *bytes, size_t size);
/* Generates code for a program's first kernels, and frees it. Aborts if the compiler has found a fault of its own. */
void exercise(const WclTarget *target, WclResult result);

#endif
