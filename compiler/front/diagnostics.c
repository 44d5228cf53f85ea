/* Diagnostics, without those that merely follow from an earlier one. */
#include "compiler/front/sema/sema.h"
#include "compiler/support/buffer.h"

static void report(Front *f, Severity severity, Location location, const char *format, va_list arguments) {
  if (f->is_poisoned || f->stream.is_unwinding || (severity == SEVERITY_WARNING && (f->is_library || f->dead_depth)))
    return;
  Buffer text = {.c = f->c};
  buffer_vformat(&text, format, arguments);
  diagnose(f->sources, severity, location, "%s", buffer_string(&text));
  f->is_poisoned = severity == SEVERITY_ERROR;
}

void front_error(Front *f, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(f, SEVERITY_ERROR, location, format, arguments);
  va_end(arguments);
}

void front_name_error(Front *f, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  f->is_poisoned = false;
  report(f, SEVERITY_ERROR, location, format, arguments);
  va_end(arguments);
}

void front_warning(Front *f, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(f, SEVERITY_WARNING, location, format, arguments);
  va_end(arguments);
}

Expr *expr_error(Front *f, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(f, SEVERITY_ERROR, f->location, format, arguments);
  va_end(arguments);
  return expr_int(f, 1);
}

void front_clash(Front *f, Location location, const char *problem, const Name *name, Location previous) {
  if (f->is_poisoned || f->stream.is_unwinding) return;
  front_error(f, location, "%s '%s'", problem, name->text);
  if (previous) diagnose(f->sources, SEVERITY_NOTE, previous, "previous declaration is here");
}

void front_check_nesting(Front *f, uint32_t depth) {
  if (depth > MAX_NESTING)
    diagnose(f->sources, SEVERITY_FATAL, f->token.location, "nesting level exceeded maximum of %d", MAX_NESTING);
}
