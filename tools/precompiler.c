/* The wasm module behind `wasmcl compile`. web/cli/compile-module.ts calls it, once for each instance. */
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/precompile.h"
#include "compiler/driver/program.h"
#include "compiler/wasm/wasm.h"

typedef char *FileReader(void *user, const char *path, size_t *length);
/* Hands over one piece of a result, such as a kernel's code. */
typedef void Receiver(const char *label, const void *bytes, size_t size);

static WclInput *inputs;
static uint32_t input_count;
static Precompiled binary;
static bool is_lp64;

void add_input(const char *name, const char *options, const void *bytes, size_t length, bool is_spirv,
               FileReader *read) {
  WclInput *grown = realloc(inputs, (input_count + 1) * sizeof *inputs);
  if (!grown) abort();
  inputs = grown;
  inputs[input_count++] = (WclInput){
      .name = name, .options = options, .bytes = bytes, .length = length, .is_spirv = is_spirv, .read_file = read};
}

static void send_text(Receiver *receive, const char *label, const char *text) {
  if (text) receive(label, text, strlen(text));
}

void make_binary(bool for_lp64, WasmOptimizer *optimize, Receiver *receive) {
  is_lp64 = for_lp64;
  binary = precompile(inputs, input_count, is_lp64, optimize);
  send_text(receive, "log", binary.log);
  if (binary.bytes) receive("binary", binary.bytes, binary.size);
}

typedef struct Showing {
  const char *what;
  const WclProgram *program;
  Receiver *receive;
} Showing;

static const char *argument_kind(const WclArgument *argument) {
  switch (argument->kind) {
  case WCL_ARGUMENT_BUFFER: return "buffer";
  case WCL_ARGUMENT_LOCAL: return "local";
  case WCL_ARGUMENT_IMAGE: return "image";
  case WCL_ARGUMENT_SAMPLER: return "sampler";
  default: return "value";
  }
}

static void show_signature(const WclKernel *kernel, Receiver *receive) {
  for (const WclArgument *argument = kernel->arguments; argument < kernel->arguments + kernel->argument_count;
       argument++) {
    send_text(receive, argument_kind(argument), argument->name);
    send_text(receive, "layout", argument->layout);
  }
}

static void show_kernel(const Showing *showing, uint32_t index) {
  const WclProgram *program = showing->program;
  size_t size = 0;
  const uint8_t *wasm = program_ready_wasm(program, index, &size);
  const WgslShader *shader = program_ready_wgsl(program, index);
  send_text(showing->receive, "kernel", wcl_kernel(program, index)->name);
  if (!strcmp(showing->what, "signatures")) {
    show_signature(wcl_kernel(program, index), showing->receive);
  } else if (!strcmp(showing->what, "report") || !strcmp(showing->what, "vector")) {
    WasmListing listing = !strcmp(showing->what, "report") ? WASM_REPORT : WASM_VECTOR_IR;
    WasmCode code = program_generate_wasm(program, index, &(WasmOptions){.listing = listing});
    send_text(showing->receive, "text", code.report);
    free(code.bytes);
    free(code.log);
    free(code.report);
  } else if (wasm) {
    showing->receive("wasm", wasm, size);
  } else if (shader) {
    send_text(showing->receive, "text", shader->text);
  }
}

static void show_program(Compilation *c, void *data) {
  const Showing *showing = data;
  if (!strcmp(showing->what, "signatures")) send_text(showing->receive, "types", wcl_types(showing->program));
  if (!strcmp(showing->what, "ir"))
    send_text(showing->receive, "text", ir_print_module(c, program_module(c, showing->program)));
  else
    for (uint32_t i = 0; i < wcl_kernel_count(showing->program); i++) show_kernel(showing, i);
}

/* `what` is "ir", "vector", "wasm", "wgsl", "report" or "signatures". */
bool show(const char *what, Receiver *receive) {
  WclTarget target = {!strcmp(what, "wgsl") ? WCL_WGSL : WCL_WASM, .has_fma = true, .has_relaxed_simd = true,
                      .is_lp64 = is_lp64};
  WclResult result = wcl_load_binary(&target, binary.bytes, binary.size);
  Compilation c = {0};
  bool is_shown =
      result.program && compilation_run(&c, show_program, &(Showing){what, result.program, receive}) == OUTCOME_OK;
  compilation_destroy(&c);
  wcl_free_program(result.program);
  free(result.log);
  return is_shown;
}
