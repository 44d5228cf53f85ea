/* One launch of another program's kernel, as bench/recorder writes it to NAME.launch and recorded.c runs it.
 *
 * The file is a run of fields, each a 32-bit length and that many bytes: the source, the build options and the kernel's
 * name, each with its NUL, a RecordedRange, and then for each argument a RecordedArgument and its value. A buffer's
 * value is its contents before the launch, and another field follows with those after it, which is empty if they are
 * the same.
 */
#ifndef BENCH_RECORDING_H
#define BENCH_RECORDING_H

#include <stdint.h>

enum { MAX_RECORDED_ARGUMENTS = 64 };

/* The local size is all zeros where the program gave none. */
typedef struct RecordedRange {
  uint32_t dimensions, argument_count, offset[3], global[3], local[3];
} RecordedRange;

typedef enum RecordedKind { RECORDED_VALUE, RECORDED_LOCAL, RECORDED_BUFFER, RECORDED_ALIAS } RecordedKind;

typedef struct RecordedArgument {
  uint32_t kind;
  /* The size of local memory, or the earlier argument that has the same buffer. */
  uint32_t number;
} RecordedArgument;

#endif
