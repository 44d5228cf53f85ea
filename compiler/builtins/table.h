/* The form in which pack/main.js writes the templates. An instance of a template is a choice for each of its
 * variables. */
#ifndef WCL_BUILTINS_TABLE_H
#define WCL_BUILTINS_TABLE_H

#include "compiler/builtins/library.h"

/* A type's code is a LibraryBase with these added. */
#define CODE_LANES(lanes) ((lanes) << 5)
#define CODE_SPACE(space) ((space) << 10)
#define CODE_ACCESS(access) ((access) << 13)
#define CODE_IMAGE_KIND(kind) ((kind) << 15)
enum { CODE_POINTER = 1 << 18, CODE_CONST = 1 << 19, CODE_VOLATILE = 1 << 20, CODE_ATOMIC = 1 << 21 };

/* The choice of NO_VARIABLE is always 0. */
enum { MAX_VARIABLES = 5, NO_VARIABLE = MAX_VARIABLES, MAX_TYPE_SELECTORS = 3 };

/* What a placeholder stands for: selector_values[first + the variable's choice]. That is a part of a type's code, a
 * place in `words`, or a number of lanes. */
typedef struct Selector {
  uint16_t variable, first;
} Selector;

typedef struct TypePattern {
  uint32_t code;
  uint16_t selectors[MAX_TYPE_SELECTORS];
} TypePattern;

/* In `sources`. The bytes from MARK_PLACEHOLDER on number the template's placeholders. */
enum {
  MARK_SYMBOL = 1,
  MARK_EACH_BEGIN,
  MARK_EACH_END,
  MARK_LANE,
  MARK_ON_GPU,
  MARK_HAS_FMA,
  MARK_RELAXED,
  MARK_PLACEHOLDER = 0x80
};

typedef struct Template {
  /* In `sources`: the name, and behind its NUL the definition. */
  uint32_t text;
  /* In `signatures`: the result's pattern, then those of the parameters. */
  uint16_t signature;
  /* In `placeholders`: a selector for each. */
  uint16_t placeholders;
  uint16_t lanes_selector;
  uint8_t parameter_count;
  /* The first variables are those in the name. */
  uint8_t name_variable_count, variable_count;
  uint8_t choice_counts[MAX_VARIABLES];
} Template;

/* An entry is a template under one of its names. They are sorted by name, and are two arrays, which compress better
 * than one: `entry_templates`, and `entry_choices`, the choices that spell the name, as digits of one number. */

#endif
