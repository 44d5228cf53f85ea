#include <string.h>

#include "compiler/front/preprocessor/sources.h"
#include "compiler/front/preprocessor/unicode.h"

enum {
  MAX_ERRORS = 20,
  MAX_WARNINGS = 100,
  MAX_MESSAGE = 1000,
  /* Bytes of a long source line shown on each side of the caret. */
  EXCERPT_REACH = 100,
  /* Steps shown at each end of a long include or macro trail. */
  TRAIL_ENDS = 4,
  TAB_WIDTH = 8
};

/* Appends one character as something that is safe to print, so that a log is always UTF-8. Returns the next. */
static const char *append_printable(Buffer *out, const char *p) {
  uint32_t code = 0, length = unicode_decode(p, &code);
  if (length)
    buffer_append(out, p, length);
  else
    buffer_byte(out, *p >= ' ' && *p < 0x7f ? (uint8_t)*p : '?');
  return p + (length ? length : 1);
}

static const char *printable(Compilation *c, const char *text) {
  Buffer out = {.c = c};
  while (*text && out.length < MAX_MESSAGE) text = append_printable(&out, text);
  if (*text) buffer_text(&out, "...");
  return buffer_string(&out);
}

static void log_excerpt(Compilation *c, Place place) {
  const Text *text = place.file->text;
  uint32_t next_line = place.line_index + 1;
  const char *p = text->bytes + text->lines.items[place.line_index], *caret = p + place.column - 1;
  const char *end = text->bytes + (next_line < text->lines.count ? text->lines.items[next_line] : text->length);
  if (end > p && end[-1] == '\n') end--;
  Buffer out = {.c = c};
  if (caret - p > EXCERPT_REACH) {
    buffer_text(&out, "...");
    for (p = caret - EXCERPT_REACH; p < caret && (*p & 0xc0) == 0x80;) p++;
  }
  int column = (int)out.length, caret_column = column;
  while (p < end && p - caret < EXCERPT_REACH) {
    int width = *p == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
    if (*p == '\t') {
      buffer_format(&out, "%*s", width, "");
      p++;
    } else {
      p = append_printable(&out, p);
    }
    column += width;
    if (p <= caret) caret_column = column;
  }
  if (p < end) buffer_text(&out, "...");
  const char *number = arena_format(c, "%5u", place.line);
  compilation_log(c, "%s | %s\n%*s | %*s^\n", number, buffer_string(&out), (int)strlen(number), "", caret_column, "");
}

static void log_message(Sources *sources, Location location, const char *label, const char *message) {
  Compilation *c = sources->c;
  Place place = sources_place(sources, location);
  compilation_log(c, "%s:%u:%u: %s: %s\n", printable(c, place.name), place.line, place.column, label, message);
  log_excerpt(c, place);
}

typedef LIST(Location) Trail;

/* Logs a trail, which runs outwards, from its outer end, and without the middle of a long one. */
static void log_trail(Sources *sources, Trail trail, void (*log_step)(Sources *, Location)) {
  for (uint32_t i = trail.count; i-- > 0;) {
    if (i < TRAIL_ENDS || i + TRAIL_ENDS >= trail.count)
      log_step(sources, trail.items[i]);
    else if (i == TRAIL_ENDS)
      compilation_log(sources->c, "note: (%u more steps are left out)\n", trail.count - 2 * TRAIL_ENDS);
  }
}

static void log_inclusion(Sources *sources, Location location) {
  Place place = sources_place(sources, location);
  compilation_log(sources->c, "In file included from %s:%u:\n", printable(sources->c, place.name), place.line);
}

static void log_expansion(Sources *sources, Location location) {
  const Expansion *expansion = sources_expansion(sources, location);
  const char *message = arena_format(sources->c, "expanded from macro '%s'", expansion->macro->text);
  log_message(sources, expansion->body[location - expansion->base].location, "note", printable(sources->c, message));
}

static void log_with_trails(Sources *sources, Location location, const char *label, const char *message) {
  Trail inclusions = {0}, expansions = {0};
  for (Location at = location; (at = sources_place(sources, at).file->included_at);)
    LIST_PUSH(sources->c, inclusions, at);
  for (Location at = location; at >= FIRST_MACRO_LOCATION; at = sources_expansion(sources, at)->used_at)
    LIST_PUSH(sources->c, expansions, at);
  log_trail(sources, inclusions, log_inclusion);
  log_message(sources, location, label, message);
  log_trail(sources, expansions, log_expansion);
}

static bool shows_warning(Sources *sources, Location location) {
  if (sources->options->no_warnings || (location && sources_place(sources, location).file->is_library)) return false;
  if (sources->warning_count++ == MAX_WARNINGS) compilation_log(sources->c, "note: further warnings are left out\n");
  return sources->warning_count <= MAX_WARNINGS;
}

void diagnose(Sources *sources, Severity severity, Location location, const char *format, ...) {
  static const char *const labels[] = {"note", "warning", "error", "fatal error"};
  Compilation *c = sources->c;
  if (severity != SEVERITY_NOTE)
    sources->hides_notes = severity == SEVERITY_WARNING && !shows_warning(sources, location);
  if (sources->hides_notes) return;
  if (severity == SEVERITY_WARNING && sources->options->warnings_are_errors) severity = SEVERITY_ERROR;
  if (severity >= SEVERITY_ERROR) c->error_count++;

  Buffer formatted = {.c = c};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&formatted, format, arguments);
  va_end(arguments);
  const char *message = printable(c, buffer_string(&formatted));
  if (location)
    log_with_trails(sources, location, labels[severity], message);
  else
    compilation_log(c, "%s: %s\n", labels[severity], message);

  bool is_last_straw = severity == SEVERITY_ERROR && c->error_count >= MAX_ERRORS;
  if (is_last_straw) compilation_log(c, "fatal error: too many errors, stopping now\n");
  if (is_last_straw || severity == SEVERITY_FATAL) compilation_stop(c, OUTCOME_ERRORS);
}
