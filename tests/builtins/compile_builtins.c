/* Usage: compile-builtins wasm|wgsl [fast]
 * Compiles every overload in the library, as a mistake in a template would otherwise wait for a user to meet it. With
 * "fast" the target has a fused multiply-add, and math is relaxed. Prints how many overloads there are. */
#include <stdio.h>
#include <string.h>

#include "compiler/front/front.h"

enum { OVERLOADS_PER_MODULE = 200 };

typedef struct Sweep {
  WclTarget target;
  uint32_t cursor, count;
  bool is_done;
  const char *name;
} Sweep;

static void compile_some(Compilation *c, void *data) {
  Sweep *sweep = data;
  IrModule *module = ir_new_module(c, &sweep->target);
  module->fast_math = sweep->target.has_fma;
  for (uint32_t i = 0; i < OVERLOADS_PER_MODULE; i++, sweep->count++) {
    LibraryOverload listed;
    sweep->name = library_next(module, &sweep->cursor, &listed);
    sweep->is_done = !sweep->name;
    if (sweep->is_done) return;
    LibraryOverload found;
    IrFunction *function = front_load_builtin(module, sweep->name, listed.parameters, listed.parameter_count, &found);
    if (!function || strcmp(found.symbol, listed.symbol) != 0) compilation_fail(c, "its own types do not select it");
    if (c->error_count) return;
    ir_validate(function, "the front end");
  }
}

int main(int argc, char **argv) {
  bool is_gpu = argc > 1 && strcmp(argv[1], "wgsl") == 0;
  Sweep sweep = {.target = {.back_end = is_gpu ? WCL_WGSL : WCL_WASM, .has_fma = argc > 2}};
  int status = 0;
  while (!sweep.is_done) {
    Compilation c = {0};
    if (compilation_run(&c, compile_some, &sweep) != OUTCOME_OK || c.log) {
      fprintf(stderr, "%s: %s", sweep.name, c.log ? c.log : "out of memory\n");
      status = 1;
    }
    compilation_destroy(&c);
  }
  printf("%u\n", sweep.count);
  return status;
}
