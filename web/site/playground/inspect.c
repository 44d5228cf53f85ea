/* The compiler alone, for the playground's tabs: the code that it generates for a kernel. */
#include "compiler/driver/program.h"
#include "compiler/wasm/wasm.h"
#include "compiler/wgsl/wgsl.h"

#include <emscripten/emscripten.h>
#include <stdlib.h>
#include <string.h>

/* The latest result. Without code, the notes say why. */
static struct {
  void *code;
  size_t size;
  char *notes;
} inspected;

static void generate_wasm(const WclProgram *program, uint32_t kernel) {
  WasmOptions options = {.shared_memory = true, .listing = WASM_REPORT};
  WasmCode code = program_generate_wasm(program, kernel, &options);
  inspected.code = code.bytes;
  inspected.size = code.size;
  inspected.notes = code.bytes ? code.report : code.log;
  free(code.bytes ? code.log : code.report);
}

static void generate_wgsl(const WclProgram *program, uint32_t kernel) {
  WgslShader shader = program_generate_wgsl(program, kernel, NULL);
  inspected.code = shader.text;
  inspected.size = shader.text ? strlen(shader.text) : 0;
  inspected.notes = shader.log;
}

EMSCRIPTEN_KEEPALIVE void inspect(const char *source, const char *options, const char *kernel, bool for_gpu) {
  free(inspected.code);
  free(inspected.notes);
  memset(&inspected, 0, sizeof inspected);
  WclTarget target = {.back_end = for_gpu ? WCL_WGSL : WCL_WASM};
  WclResult built = wcl_build(&target, &(WclInput){.bytes = source, .length = strlen(source), .options = options});
  if (!built.program) {
    inspected.notes = built.log;
    return;
  }
  for (uint32_t i = 0; i < wcl_kernel_count(built.program); i++)
    if (strcmp(wcl_kernel(built.program, i)->name, kernel) == 0)
      (for_gpu ? generate_wgsl : generate_wasm)(built.program, i);
  free(built.log);
  wcl_free_program(built.program);
}

EMSCRIPTEN_KEEPALIVE const void *inspected_code(void) { return inspected.code; }
EMSCRIPTEN_KEEPALIVE size_t inspected_size(void) { return inspected.size; }
EMSCRIPTEN_KEEPALIVE const char *inspected_notes(void) { return inspected.notes; }
