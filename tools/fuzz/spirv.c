#include "compiler/driver/codec.h"
#include "tools/fuzz/exercise.h"

enum { HEADER_BYTES = 20, AT_BOUND = 12 };

/* The instruction that holds a random byte. */
static Span pick_instruction(const uint8_t *bytes, size_t size, unsigned *seed) {
  size_t at = HEADER_BYTES + pick(seed, size - HEADER_BYTES);
  Span span = {.end = HEADER_BYTES};
  while (span.end <= at) {
    size_t length = 4 * (size_t)(read_word(bytes + span.end) >> 16);
    span = (Span){span.end, length && length <= size - span.end ? span.end + length : size};
  }
  return span;
}

/* Keeps the module in whole instructions, which few changes of bytes do. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
  if (size <= HEADER_BYTES || size % 4 || !pick(&seed, 5)) return LLVMFuzzerMutate(bytes, size, max_size);
  Span chosen = pick_instruction(bytes, size, &seed), other = pick_instruction(bytes, size, &seed);
  uint8_t *word = bytes + chosen.start + 4 * pick(&seed, (chosen.end - chosen.start) / 4);
  switch (pick(&seed, 6)) {
  case 0: return replace_span(bytes, size, max_size, chosen, (Span){0});
  case 1: return replace_span(bytes, size, max_size, (Span){chosen.start, chosen.start}, other);
  case 2: write_word(word, (uint32_t)pick(&seed, read_word(bytes + AT_BOUND) + 1ULL)); return size;
  case 3: return LLVMFuzzerMutate(word, 2, 2), size;
  /* Neighbouring opcodes are of one family, and neighbouring ids are often in scope together. */
  default: write_word(word, read_word(word) + (uint32_t)pick(&seed, 17) - 8); return size;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (imitates_fault(bytes, size)) return 0;
  WclTarget target = target_for(size / 4);
  char reason[200];
  if (wcl_check_spirv(bytes, size, reason, sizeof reason)) wcl_spirv_constant_size(bytes, size, 1);
  WclSpecializationConstant constant = {.id = 1, .size = 4, .bits = 3};
  WclInput input = {.bytes = bytes,
                    .length = size,
                    .is_spirv = true,
                    .options = "-wasmcl-validate",
                    .constants = &constant,
                    .constant_count = 1};
  exercise(&target, wcl_build(&target, &input));
  return 0;
}
