#include <ctype.h>
#include <string.h>

#include "tools/fuzz/exercise.h"

static int is_in_word(int c) { return isalnum(c) || c == '_'; }
static int is_in_operator(int c) { return c && strchr("+-*/%<>=!&|^~", c); }
static int is_in_statement(int c) { return !strchr(";{}", c); }
static int is_in_operand(int c) { return !strchr(";{}()[],=", c); }
static int is_in_line(int c) { return c != '\n'; }

/* The run of such characters that is at a random place, or comes next. */
static Span pick_run(const uint8_t *bytes, size_t size, int (*is_in_run)(int), unsigned *seed) {
  size_t at = pick(seed, size);
  while (at < size && !is_in_run(bytes[at])) at++;
  Span run = {at, at};
  while (run.start && is_in_run(bytes[run.start - 1])) run.start--;
  while (run.end < size && is_in_run(bytes[run.end])) run.end++;
  return run;
}

/* Few changes of bytes get past the parser. A piece of text in the place of one of its own kind often does. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
  static int (*const kinds[])(int) = {is_in_word, is_in_operator, is_in_statement, is_in_operand, is_in_line};
  if (!size || !pick(&seed, 3)) return LLVMFuzzerMutate(bytes, size, max_size);
  int (*kind)(int) = kinds[pick(&seed, sizeof kinds / sizeof *kinds)];
  Span to = pick_run(bytes, size, kind, &seed);
  return replace_span(bytes, size, max_size, to, pick_run(bytes, size, kind, &seed));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (imitates_fault(bytes, size)) return 0;
  WclTarget target = target_for(size);
  WclHeader header = {"self.h", (const char *)bytes, size};
  WclInput input = {.bytes = bytes,
                    .length = size,
                    .options = size & 4 ? "-wasmcl-validate -cl-std=CL3.0" : "-wasmcl-validate",
                    .headers = &header,
                    .header_count = 1};
  exercise(&target, wcl_build(&target, &input));
  return 0;
}
