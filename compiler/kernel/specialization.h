/* What code is specialized on. It is made of words without padding, so its bytes are also the key of a code cache. */
#ifndef WCL_KERNEL_SPECIALIZATION_H
#define WCL_KERNEL_SPECIALIZATION_H

#include "compiler/compiler.h"

/* Later images and samplers are looked at as the kernel runs. */
enum { MAX_SPECIALIZED_ARGUMENTS = 24 };
enum { SMALL_RANGE = 1 << 26, LONG_RUN = 256 };

/* Zeros mean that nothing is known. */
typedef struct Specialization {
  uint32_t local_size[3];
  /* Every group has the enqueued size. */
  uint32_t uniform_groups;
  uint32_t zero_offset;
  /* No global size with its offset is above SMALL_RANGE. Sums and multiples of a 64-bit id then fit 32 bits. */
  uint32_t small_range;
  /* The range has fewer than LONG_RUN work-items in dimension 0, so code that pays only on longer rows is left out. */
  uint32_t short_rows;
  /* No two of the kernel's pointer slots overlap, unless it only reads both. */
  uint32_t distinct_buffers;
  /* Stores are guarded even where the launch at hand would show that they fit. */
  uint32_t guards_stores;
  /* From measure_arguments and measure_pitches. */
  uint32_t magnitudes, pitch_zeros;
  /* In the order of the arguments: each image's channel order and type, and each sampler's bits. */
  uint32_t format_count, formats[MAX_SPECIALIZED_ARGUMENTS];
} Specialization;

enum { SPECIALIZATION_WORDS = sizeof(Specialization) / sizeof(uint32_t) };

/* All but `short_rows`, `distinct_buffers`, `guards_stores` and what is measured, which the device has to tell. Without
 * `global_offset` or the argument block, the code serves any. */
Specialization specialize_for(const WclKernel *kernel, const uint32_t local_size[3], const uint32_t global_size[3],
                              const uint32_t *global_offset, const uint8_t *arguments);
/* How large each of WclKernel.narrow_arguments is, for a device that has narrow lanes. */
uint32_t measure_arguments(const WclKernel *kernel, const uint8_t *arguments);
/* How many trailing zero bits each of WclKernel.pitches has: at least 0, 2 or 4. */
uint32_t measure_pitches(const WclKernel *kernel, const uint8_t *arguments, uint32_t range_width);
/* Whether the word at `offset` in the argument block is known. */
bool specialized_word(const Specialization *known, const WclKernel *kernel, uint32_t offset, uint32_t *word);

#endif
