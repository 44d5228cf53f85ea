/* The only use of setjmp. Emscripten compiles it differently for each exception mode, so it stays in one file. */
#include <setjmp.h>

#include "compiler/support/compilation.h"

typedef struct Run {
  Compilation *c;
  void (*work)(Compilation *, void *);
  void *data;
} Run;

static void run_with_escape(const Run *run) {
  jmp_buf escape;
  run->c->escape = &escape;
  if (!setjmp(escape)) run->work(run->c, run->data);
}

#ifdef __EMSCRIPTEN__
#include <emscripten/emscripten.h>

/* Each engine has its own stack size and frames, and only JavaScript can catch an overflow. The stack pointer in
 * memory is put right when compilation_run returns. */
EMSCRIPTEN_KEEPALIVE void wcl_run_with_escape(const Run *run);
void wcl_run_with_escape(const Run *run) { run_with_escape(run); }

// clang-format off
EM_JS(bool, wcl_fits_stack, (const Run *run), {
  try {
    _wcl_run_with_escape(run);
    return true;
  } catch (error) {
    if (!/stack size|recursion/.test(error?.message)) throw error;
    return false;
  }
})
// clang-format on
#else
static bool wcl_fits_stack(const Run *run) {
  run_with_escape(run);
  return true;
}
#endif

static void refuse_depth(Compilation *c, void *unused) {
  (void)unused;
  compilation_fail(c, "the program is nested too deeply for the stack of this JavaScript engine");
}

Outcome compilation_run(Compilation *c, void (*work)(Compilation *, void *), void *data) {
  void *outer = c->escape;
  c->outcome = OUTCOME_OK;
  if (!wcl_fits_stack(&(Run){c, work, data})) run_with_escape(&(Run){c, refuse_depth, NULL});
  c->escape = outer;
  if (c->outcome == OUTCOME_OK && c->error_count) c->outcome = OUTCOME_ERRORS;
  return c->outcome;
}

void compilation_stop(Compilation *c, Outcome outcome) {
  c->outcome = outcome;
  longjmp(*(jmp_buf *)c->escape, 1);
}
