#include "compiler/front/options.h"

#include <string.h>

#include "compiler/support/buffer.h"

typedef LIST(char *) Words;

static bool is_blank(char character) { return character == ' ' || (character >= '\t' && character <= '\r'); }
static bool starts_with(const char *word, const char *start) { return !strncmp(word, start, strlen(start)); }

/* Copies what the quotes at `p` hold, and returns the closing one, or NULL when there is none. A macro's value keeps
 * the kinds of quotes that are in `kept`, unless they hold a blank or another quote. */
static const char *read_quoted(const char *p, const char *kept, char **out) {
  char quote = *p, *start = *out, *end = start;
  bool keeps_quotes = strchr(kept, quote);
  for (p++; *p != quote; p++) {
    if (!*p) return NULL;
    bool is_escape = *p == '\\' && p[1] == quote && strchr(p + 2, quote);
    p += is_escape;
    keeps_quotes &= !is_escape && *p != '"' && (!is_blank(*p) || (quote == '\'' && end == start && p[1] == quote));
    *end++ = *p;
  }
  if (keeps_quotes) {
    memmove(start + 1, start, (size_t)(end - start));
    *start = end[1] = quote;
    end += 2;
  }
  *out = end;
  return p;
}

/* Parts the text at blanks. Quotes hold a word together and are dropped, and a backslash makes a quote or a space an
 * ordinary character. Returns false for an open quote. */
static bool split(Compilation *c, const char *p, const char *kept_in_values, Words *words) {
  char *out = NEW_ARRAY(c, char, strlen(p) + 1);
  for (; *p; p += *p != 0) {
    if (is_blank(*p)) continue;
    char *word = out;
    bool is_macro = starts_with(p, "-D") || (words->count && !strcmp(words->items[words->count - 1], "-D"));
    /* The string in -DS=\"a b\" has its spaces. */
    const char *string_end = p;
    for (bool in_value = false; *p && (!is_blank(*p) || (*p == ' ' && p < string_end)); p++) {
      if (is_macro && !in_value && starts_with(p, "=\\\"") && strstr(p + 3, "\\\"")) string_end = strstr(p + 3, "\\\"");
      in_value |= is_macro && *p == '=';
      if (*p == '"' || (*p == '\'' && strchr(p + 1, '\''))) {
        p = read_quoted(p, in_value ? kept_in_values : "", &out);
        if (!p) return false;
      } else {
        p += *p == '\\' && p[1] && strchr("\"' ", p[1]);
        *out++ = *p;
      }
    }
    *out++ = '\0';
    LIST_PUSH(c, *words, word);
  }
  return true;
}

/* -DC='c' defines a character, as with native drivers. */
static const char kept_when_typed[] = "'", kept_when_stored[] = "'\"";

const char *options_without_quotes(Compilation *c, const char *text, bool is_stored) {
  Words words = {0};
  if (!text || !split(c, text, is_stored ? kept_when_stored : kept_when_typed, &words)) return text;
  Buffer out = {.c = c};
  for (uint32_t i = 0; i < words.count; i++) {
    /* A space would be escaped by a word that ends in a backslash. */
    if (i) buffer_byte(&out, '\n');
    if (!*words.items[i]) buffer_text(&out, "\"\"");
    for (const char *p = words.items[i]; *p; p++)
      buffer_format(&out, strchr("\"' ", *p) ? "\\%c" : is_blank(*p) ? "\"%c\"" : "%c", *p);
  }
  return buffer_string(&out);
}

static bool refuse(Compilation *c, const char *what, const char *word) {
  compilation_log(c, "error: %s '%.200s'\n", what, word);
  return false;
}

static bool is_among(const char *word, const char *const *words, size_t count) {
  while (count--)
    if (!strcmp(word, words[count])) return true;
  return false;
}

/* The options that linking takes too. */
static bool read_math_option(const char *word, Options *options) {
  static const char *const permissions[] = {"-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-no-signed-zeroes",
                                            "-cl-no-subgroup-ifp"};
  bool is_fast = !strcmp(word, "-cl-fast-relaxed-math");
  bool is_unsafe = is_fast || !strcmp(word, "-cl-unsafe-math-optimizations");
  bool is_finite = is_fast || !strcmp(word, "-cl-finite-math-only");
  options->fast_relaxed_math |= is_fast;
  options->unsafe_math |= is_unsafe;
  options->mad_enable |= is_unsafe;
  options->finite_math |= is_finite;
  return is_unsafe || is_finite || is_among(word, permissions, COUNT_OF(permissions));
}

static bool read_compile_flag(const char *word, Options *options) {
  static const char *const without_effect[] = {"-cl-kernel-arg-info", "-cl-strict-aliasing", "-g"};
  const struct {
    const char *word;
    bool *flag;
  } flags[] = {{"-w", &options->no_warnings},
               {"-Werror", &options->warnings_are_errors},
               {"-cl-single-precision-constant", &options->single_precision_constants},
               {"-cl-opt-disable", &options->no_optimization},
               {"-cl-uniform-work-group-size", &options->uniform_work_groups},
               {"-cl-fp32-correctly-rounded-divide-sqrt", &options->rounds_divide_sqrt},
               {"-cl-mad-enable", &options->mad_enable}};
  for (uint32_t i = 0; i < COUNT_OF(flags); i++)
    if (!strcmp(word, flags[i].word)) return *flags[i].flag = true;
  return is_among(word, without_effect, COUNT_OF(without_effect));
}

static bool read_version(Compilation *c, const char *name, Options *options) {
  static const char *const versions[] = {"1.0", "1.1", "1.2", "2.0", "3.0", "3.1"};
  if ((!starts_with(name, "CL") && !starts_with(name, "cl")) || !is_among(name + 2, versions, COUNT_OF(versions)))
    return refuse(c, "-cl-std takes CL1.0, CL1.1, CL1.2, CL2.0, CL3.0 or CL3.1, not", name);
  options->language_version = (uint32_t)(name[2] - '0') * 100 + (uint32_t)(name[4] - '0') * 10;
  return true;
}

/* Reads -D, -U or -I, whose value may be the next word. */
static bool read_value_option(Compilation *c, const Words *words, uint32_t *at, Options *options) {
  const char *word = words->items[*at];
  if (!word[2] && *at + 1 == words->count) return refuse(c, "a value must follow the option", word);
  char *value = word[2] ? words->items[*at] + 2 : words->items[++*at];
  if (word[1] == 'I') {
    for (char *p = strchr(value, '\\'); p; p = strchr(p, '\\')) *p = '/';
    LIST_PUSH(c, options->include_folders, value);
    return true;
  }
  if (*value == '-') return refuse(c, "a macro name must follow the option", word);
  LIST_PUSH(c, options->macros, word[1] == 'U' ? arena_format(c, "-%s", value) : value);
  return true;
}

/* Other drivers' options, and those that they pass on to Clang. */
static bool is_vendor_option(const char *word) {
  static const char *const starts[] = {"-cl-",          "-O",   "-W",   "-f",     "-m",    "-g",
                                       "-save-temps",   "-nv-", "-ze-", "-qcom-", "-amd-", "-legacy",
                                       "-auto-prefetch"};
  for (uint32_t i = 0; i < COUNT_OF(starts); i++)
    if (starts_with(word, starts[i])) return true;
  return false;
}

bool options_parse(Compilation *c, const char *text, OptionsUse use, Options *options) {
  *options = (Options){.language_version = 120};
  Words words = {0}, ignored = {0};
  if (text && !split(c, text, kept_when_typed, &words)) return refuse(c, "a quote is not closed in the options", text);
  bool enables_link_options = false;
  for (uint32_t i = 0; i < words.count; i++) {
    char *word = words.items[i];
    if (read_math_option(word, options)) continue;
    if (!strcmp(word, "-wasmcl-validate")) {
      c->validate = true;
    } else if (use == OPTIONS_COMPILE && !strcmp(word, "-wasmcl-check")) {
      options->checked = true;
    } else if (use == OPTIONS_COMPILE && !strcmp(word, "-wasmcl-profile")) {
      options->profiled = true;
    } else if (use == OPTIONS_LINK && !strcmp(word, "-create-library")) {
      options->create_library = true;
    } else if (use == OPTIONS_LINK && !strcmp(word, "-enable-link-options")) {
      enables_link_options = true;
    } else if (use == OPTIONS_COMPILE && word[0] == '-' && word[1] && strchr("DUI", word[1])) {
      if (!read_value_option(c, &words, &i, options)) return false;
    } else if (starts_with(word, "-cl-std=")) {
      if (!read_version(c, word + strlen("-cl-std="), options)) return false;
    } else if (!read_compile_flag(word, options)) {
      if (!is_vendor_option(word))
        return refuse(c, use == OPTIONS_LINK ? "unknown link option" : "unknown option", word);
      LIST_PUSH(c, ignored, word);
      /* As in -cl-nv-maxrregcount 32. */
      if (i + 1 < words.count && *words.items[i + 1] >= '0' && *words.items[i + 1] <= '9') i++;
    }
  }
  if (enables_link_options && !options->create_library)
    return refuse(c, "-create-library must go with the option", "-enable-link-options");
  for (uint32_t i = 0; i < ignored.count && !options->no_warnings; i++)
    compilation_log(c, "warning: ignoring the unknown option '%.200s'\n", ignored.items[i]);
  return true;
}
