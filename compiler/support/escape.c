/* The only use of setjmp. Emscripten compiles it differently for each exception mode, so it stays in one file. */
#include <setjmp.h>

#include "compiler/support/compilation.h"

Outcome compilation_run(Compilation *c, void (*work)(Compilation *, void *), void *data) {
  jmp_buf escape;
  void *outer = c->escape;
  c->escape = &escape;
  c->outcome = OUTCOME_OK;
  if (!setjmp(escape)) work(c, data);
  c->escape = outer;
  if (c->outcome == OUTCOME_OK && c->error_count) c->outcome = OUTCOME_ERRORS;
  return c->outcome;
}

void compilation_stop(Compilation *c, Outcome outcome) {
  c->outcome = outcome;
  longjmp(*(jmp_buf *)c->escape, 1);
}
