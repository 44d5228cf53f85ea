#include <stdlib.h>

#include "compiler/driver/driver.h"
#include "compiler/wasm/wasm.h"
#include "tools/fuzz/exercise.h"

/* As a device would before it runs the code. */
static void adopt_wasm(const WclProgram *program) {
  for (uint32_t i = 0; i < wcl_kernel_count(program); i++) {
    size_t size = 0;
    uint8_t *wasm = (uint8_t *)program_ready_wasm(program, i, &size);
    WasmNeeds needs;
    if (wasm) wasm_adopt(wasm, size, true, &needs);
  }
}

static void load(const WclTarget *target, const uint8_t *bytes, size_t size) {
  WclResult result = wcl_load_binary(target, bytes, size);
  if (result.program) {
    adopt_wasm(result.program);
    free(wcl_save_binary(result.program, &size));
  }
  exercise(target, result);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (imitates_fault(bytes, size)) return 0;
  WclTarget target = target_for(size);
  load(&target, bytes, size);
  if (size < HEADER_SIZE) return 0;
  /* Once more with the size and the checksum put right, or no change would get past them. */
  Bytes units = {bytes + HEADER_SIZE, read_word(bytes + AT_UNITS_SIZE)};
  if (units.size > size - HEADER_SIZE) return 0;
  Bytes rest = {units.start + units.size, size - HEADER_SIZE - units.size};
  uint8_t *sealed = seal_container((WclProgramKind)bytes[AT_KIND], units, rest, &size);
  if (sealed) load(&target, sealed, size);
  free(sealed);
  return 0;
}
