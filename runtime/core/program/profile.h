/* The counters of a profiling build, and their report. */
#ifndef WCL_CORE_PROGRAM_PROFILE_H
#define WCL_CORE_PROGRAM_PROFILE_H

#include "compiler/compiler.h"
#include "runtime/core/base/opencl.h"

typedef struct Profile {
  const WclProgram *program;
  uint32_t counter_count;
  /* What the report quotes, or NULL. */
  char *source;
  /* Among those that WASMCL_PROFILE has yet to print; `link` is NULL for any other. */
  struct Profile *next, **link;
  WclCounter counters[];
} Profile;

/* Gives NULL for an ordinary executable. Returns false when memory runs out. */
bool profile_new(const WclProgram *program, Profile **profile);
/* Copies the program's source if the profile is going to be printed. Accepts NULL. */
void profile_keep_source(Profile *profile, const char *source);
/* Prints it first, under WASMCL_PROFILE. Accepts NULL. */
void profile_free(Profile *profile);
/* From malloc; NULL when memory runs out. */
cl_profile_line_wasmcl *profile_read(const Profile *profile, uint32_t *count);

#endif
