#include "runtime/core/profile.h"

#include "runtime/core/call.h"

#include <stdio.h>
#include <stdlib.h>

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

static void print(Profile *profile) {
  *profile->link = profile->next;
  if (profile->next) profile->next->link = profile->link;
  profile->link = NULL;
  uint32_t count = 0;
  cl_profile_line_wasmcl *lines = profile_read(profile, &count);
  if (!lines) return;
  (void)fprintf(stderr, "wasmcl: profile\n%14s %9s %12s  line\n", "executions", "lane use", "gathers");
  for (const cl_profile_line_wasmcl *line = lines; line < lines + count; line++)
    if (line->lanes)
      (void)fprintf(stderr, "%14llu %8llu%% %12llu  %s:%u\n", line->executions, 100 * line->executions / line->lanes,
                    line->gathers, line->file, line->line);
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

void profile_free(Profile *profile) {
  if (profile && profile->link) print(profile);
  free(profile);
}
