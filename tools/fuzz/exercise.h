/* What the libFuzzer targets share. */
#ifndef WCL_TOOLS_FUZZ_EXERCISE_H
#define WCL_TOOLS_FUZZ_EXERCISE_H

#include "compiler/compiler.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The input's length picks the target, so that the bytes stay a file of their kind. */
WclTarget target_for(size_t size);
/* Generates code for a program's first kernels, and frees it. Aborts if the compiler has found a fault of its own. */
void exercise(const WclTarget *target, WclResult result);

#endif
