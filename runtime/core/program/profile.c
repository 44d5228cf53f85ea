#include "runtime/core/program/profile.h"

#include "runtime/core/base/object.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTE = 80 };

static Profile *unprinted;

cl_profile_line_wasmcl *profile_read(const Profile *profile, uint32_t *count) {
  WclProfileLine *found = calloc(profile->counter_count, sizeof *found);
  *count = found ? wcl_read_profile(profile->program, profile->counters, found) : 0;
  cl_profile_line_wasmcl *lines = *count ? calloc(*count, sizeof *lines) : NULL;
  for (uint32_t i = 0; lines && i < *count; i++) {
    const WclCounter *counter = &found[i].counter;
    lines[i] = (cl_profile_line_wasmcl){found[i].file, found[i].line, counter->items, counter->lanes, counter->gathers};
  }
  free(found);
  return lines;
}

/* A place in the source that only moves forward. */
typedef struct Cursor {
  const char *text;
  uint32_t line;
} Cursor;

static void print_source_line(Cursor *cursor, uint32_t line) {
  for (; cursor->line < line; cursor->line++) {
    cursor->text += strcspn(cursor->text, "\r\n");
    cursor->text += *cursor->text == '\r';
    cursor->text += *cursor->text == '\n';
  }
  const char *start = cursor->text + strspn(cursor->text, " \t");
  size_t length = strcspn(start, "\r\n");
  (void)fprintf(stderr, "  %.*s", length < MAX_QUOTE ? (int)length : MAX_QUOTE, start);
}

static void print_heading(const WclProgram *program) {
  (void)fputs("wasmcl: profile of", stderr);
  for (uint32_t i = 0; i < wcl_kernel_count(program); i++) (void)fprintf(stderr, " %s", wcl_kernel(program, i)->name);
  (void)fprintf(stderr, "\n%14s %9s %12s  line\n", "executions", "lane use", "gathers");
}

static void print(Profile *profile) {
  *profile->link = profile->next;
  if (profile->next) profile->next->link = profile->link;
  profile->link = NULL;
  uint32_t count = 0, printed = 0;
  cl_profile_line_wasmcl *lines = profile_read(profile, &count);
  Cursor cursor = {profile->source, 1};
  for (uint32_t i = 0; lines && i < count; i++) {
    const cl_profile_line_wasmcl *line = &lines[i];
    if (!line->lanes) continue;
    if (!printed++) print_heading(profile->program);
    (void)fprintf(stderr, "%14llu %8llu%% %12llu  %s:%u", line->executions, 100 * line->executions / line->lanes,
                  line->gathers, line->file, line->line);
    if (cursor.text && strcmp(line->file, "<source>") == 0) print_source_line(&cursor, line->line);
    (void)fputc('\n', stderr);
  }
  free(lines);
}

static void print_all(void) {
  monitor_lock();
  while (unprinted) print(unprinted);
  monitor_unlock();
}

static void print_in_the_end(Profile *profile) {
  static bool is_registered;
  if (!is_registered) is_registered = atexit(print_all) == 0;
  profile->link = &unprinted;
  profile->next = unprinted;
  if (unprinted) unprinted->link = &profile->next;
  unprinted = profile;
}

bool profile_new(const WclProgram *program, Profile **profile) {
  uint32_t count = wcl_kernel_count(program) ? wcl_kernel(program, 0)->counter_count : 0;
  *profile = count ? calloc(1, sizeof(Profile) + count * sizeof(WclCounter)) : NULL;
  if (!*profile) return !count;
  (*profile)->program = program;
  (*profile)->counter_count = count;
  if (is_switched_on("WASMCL_PROFILE")) print_in_the_end(*profile);
  return true;
}

void profile_keep_source(Profile *profile, const char *source) {
  /* After #line the numbers no longer count the text's lines. */
  if (profile && profile->link && !strstr(source, "#line")) profile->source = duplicate_text(source);
}

void profile_free(Profile *profile) {
  if (!profile) return;
  if (profile->link) print(profile);
  free(profile->source);
  free(profile);
}
