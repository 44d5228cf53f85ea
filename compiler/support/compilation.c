#include "compiler/support/compilation.h"

#include <stdio.h>
#include <stdlib.h>

void compilation_destroy(Compilation *c) {
  arena_free(&c->arena);
  arena_free(&c->scratch);
  free(c->log);
  *c = (Compilation){0};
}

__attribute__((noinline)) static void descend(volatile uint32_t *levels) {
  if (!*levels) return;
  --*levels;
  descend(levels);
  ++*levels;
}

void compilation_probe_stack(void) { descend(&(volatile uint32_t){128}); }

void compilation_vlog(Compilation *c, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  if (length <= 0) return;
  size_t needed = c->log_length + (size_t)length + 1;
  if (needed > c->log_capacity) {
    compilation_probe_stack();
    char *grown = realloc(c->log, needed * 2);
    if (!grown) compilation_stop(c, OUTCOME_OUT_OF_MEMORY);
    c->log = grown;
    c->log_capacity = needed * 2;
  }
  (void)vsnprintf(c->log + c->log_length, (size_t)length + 1, format, arguments);
  c->log_length += (size_t)length;
}

void compilation_log(Compilation *c, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  compilation_vlog(c, format, arguments);
  va_end(arguments);
}

void compilation_fail(Compilation *c, const char *format, ...) {
  c->error_count++;
  compilation_log(c, "error: ");
  va_list arguments;
  va_start(arguments, format);
  compilation_vlog(c, format, arguments);
  va_end(arguments);
  compilation_log(c, "\n");
  compilation_stop(c, OUTCOME_ERRORS);
}
