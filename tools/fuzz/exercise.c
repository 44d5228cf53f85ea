#include "tools/fuzz/exercise.h"
#include "compiler/driver/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/wasm/wasm.h"
#include "compiler/wgsl/wgsl.h"

enum { MAX_KERNELS = 2 };

size_t pick(unsigned *seed, size_t count) { return (size_t)rand_r(seed) % count; }

size_t replace_span(uint8_t *bytes, size_t size, size_t max_size, Span to, Span from) {
  uint8_t copy[1024];
  size_t length = from.end - from.start, new_size = size - (to.end - to.start) + length;
  if (length > sizeof copy || new_size > max_size) return size;
  memcpy(copy, bytes + from.start, length);
  memmove(bytes + to.start + length, bytes + to.end, size - to.end);
  memcpy(bytes + to.start, copy, length);
  return new_size;
}

WclTarget target_for(size_t size) {
  return (WclTarget){.back_end = size & 1 ? WCL_WGSL : WCL_WASM, .has_fma = size & 2, .has_relaxed_simd = size & 2};
}

bool imitates_fault(const uint8_t *bytes, size_t size) {
  static const char word[] = "internal:";
  for (size_t at = 0; at + strlen(word) <= size; at++)
    if (!memcmp(bytes + at, word, strlen(word))) return true;
  return false;
}

static void check_log(char *log) {
  static const char fault[] = "error: internal:";
  if (log && (!strncmp(log, fault, strlen(fault)) || strstr(log, "\nerror: internal:"))) {
    (void)fprintf(stderr, "%.4000s\n", log);
    abort();
  }
  free(log);
}

static void generate(const WclTarget *target, const WclProgram *program, uint32_t index) {
  if (target->back_end == WCL_WGSL) {
    WgslShader shader = program_generate_wgsl(program, index, NULL);
    free(shader.text);
    check_log(shader.log);
  } else {
    WasmCode code = program_generate_wasm(program, index, &(WasmOptions){.shared_memory = true});
    free(code.bytes);
    check_log(code.log);
  }
}

void exercise(const WclTarget *target, WclResult result) {
  if (result.status != WCL_OK && result.status != WCL_OUT_OF_MEMORY && !result.log) abort();
  check_log(result.log);
  if (result.program && wcl_program_kind(result.program) == WCL_EXECUTABLE)
    for (uint32_t i = 0; i < wcl_kernel_count(result.program) && i < MAX_KERNELS; i++)
      generate(target, result.program, i);
  wcl_free_program(result.program);
}
