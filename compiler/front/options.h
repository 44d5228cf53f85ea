/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#ifndef WCL_FRONT_OPTIONS_H
#define WCL_FRONT_OPTIONS_H

#include "compiler/support/compilation.h"

typedef struct Options {
  /* 100, 110, 120, 200, 300 or 310. */
  uint32_t language_version;
  /* "NAME", "NAME=text" or "NAME(a)=text" to define, and "-NAME" to undefine, in order. */
  LIST(const char *) macros;
  LIST(const char *) include_folders;
  bool no_warnings, warnings_are_errors;
  bool single_precision_constants, no_optimization, uniform_work_groups;
  bool mad_enable, finite_math, unsafe_math, fast_relaxed_math, rounds_divide_sqrt;
  bool create_library, checked, profiled;
} Options;

typedef enum OptionsUse { OPTIONS_COMPILE, OPTIONS_LINK } OptionsUse;

/* `text` may be NULL. Returns false, with the reason in the log, when the options are invalid. */
bool options_parse(Compilation *c, const char *text, OptionsUse use, Options *options);
/* The same options, spelled with backslashes alone. In a program binary, unlike anywhere else, -DS="text" defines a
 * string; this spelling has one meaning in both places. */
const char *options_without_quotes(Compilation *c, const char *text, bool is_stored);

#endif
