/* Finds a built-in's templates in the packed table, and expands one of them. */
#include "compiler/builtins/library.h"

#include <string.h>

#include "compiler/builtins/ranking.h"
#include "compiler/builtins/table.h"
#include "compiler/support/buffer.h"

#include "library_table.h"

typedef struct Instance {
  const Template *template;
  uint8_t choices[MAX_VARIABLES + 1];
} Instance;

/* A candidate's number holds the index of its entry, and below that its place among the entry's overloads. */
enum { OVERLOAD_BITS = 12 };

/* Returns false past the entry's last overload. */
static bool find_instance(uint32_t candidate, Instance *instance) {
  const Template *template = &templates[entry_templates[candidate >> OVERLOAD_BITS]];
  *instance = (Instance){.template = template};
  uint32_t name_digits = entry_choices[candidate >> OVERLOAD_BITS];
  uint32_t overload_digits = candidate % (1U << OVERLOAD_BITS);
  for (uint32_t i = template->variable_count; i-- > 0;) {
    uint32_t *digits = i < template->name_variable_count ? &name_digits : &overload_digits;
    instance->choices[i] = (uint8_t)(*digits % template->choice_counts[i]);
    *digits /= template->choice_counts[i];
  }
  return overload_digits == 0;
}

static uint32_t selected(const Instance *instance, uint32_t selector) {
  return selector_values[selectors[selector].first + instance->choices[selectors[selector].variable]];
}

static const char *word_of(const Instance *instance, uint8_t mark) {
  return words + selected(instance, placeholders[instance->template->placeholders + mark - MARK_PLACEHOLDER]);
}

static const char *spell_name(uint32_t entry, char name[NAME_SIZE]) {
  Instance instance;
  find_instance(entry << OVERLOAD_BITS, &instance);
  char *end = name;
  for (const char *next = sources + instance.template->text; *next; next++) {
    if ((uint8_t)*next < MARK_PLACEHOLDER)
      *end++ = *next;
    else
      for (const char *word = word_of(&instance, (uint8_t)*next); *word; word++) *end++ = *word;
  }
  *end = 0;
  return name;
}

static int compare_entry(uint32_t entry, const char *name) {
  char own[NAME_SIZE];
  return entry < COUNT_OF(entry_templates) ? strcmp(spell_name(entry, own), name) : 1;
}

/* The first entry that does not sort before `name`. */
static uint32_t find_entry(const char *name) {
  uint32_t low = 0;
  uint32_t high = COUNT_OF(entry_templates);
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (compare_entry(middle, name) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

bool library_has(const char *name) { return compare_entry(find_entry(name), name) == 0; }

/* Place 0 is the result. */
static LibraryType signature_type(const Instance *instance, uint32_t place) {
  const TypePattern *pattern = &type_patterns[signatures[instance->template->signature + place]];
  uint32_t code = pattern->code;
  for (uint32_t i = 0; i < MAX_TYPE_SELECTORS; i++) code |= selected(instance, pattern->selectors[i]);
  uint8_t lanes = (uint8_t)(code % CODE_SPACE(1) / CODE_LANES(1));
  return (LibraryType){
      .base = (LibraryBase)(code % CODE_LANES(1)),
      .lanes = lanes ? lanes : 1,
      .space = (IrSpace)(code % CODE_ACCESS(1) / CODE_SPACE(1)),
      .access = (WclAccess)(code % CODE_IMAGE_KIND(1) / CODE_ACCESS(1)),
      .image_kind = (WclImageKind)(code % CODE_POINTER / CODE_IMAGE_KIND(1)),
      .is_pointer = code & CODE_POINTER,
      .is_const = code & CODE_CONST,
      .is_volatile = code & CODE_VOLATILE,
      .is_atomic = code & CODE_ATOMIC,
  };
}

static void find_parameters(const Instance *instance, LibraryType *parameters) {
  for (uint32_t i = 0; i < instance->template->parameter_count; i++) parameters[i] = signature_type(instance, i + 1);
}

static void describe(IrModule *module, uint32_t candidate, LibraryOverload *overload) {
  Instance instance;
  find_instance(candidate, &instance);
  char name[NAME_SIZE];
  spell_name(candidate >> OVERLOAD_BITS, name);
  overload->symbol = arena_format(module->c, "__%s_%x", name + strspn(name, "_"), candidate);
  overload->result = signature_type(&instance, 0);
  find_parameters(&instance, overload->parameters);
  overload->parameter_count = instance.template->parameter_count;
  overload->instance = arena_copy(module->c, &instance, sizeof instance);
}

const char *library_next(IrModule *module, uint32_t *cursor, LibraryOverload *overload) {
  uint32_t entry = *cursor >> OVERLOAD_BITS;
  if (entry == COUNT_OF(entry_templates)) return NULL;
  describe(module, *cursor, overload);
  Instance next;
  if (!find_instance(++*cursor, &next)) *cursor = (entry + 1) << OVERLOAD_BITS;
  return spell_name(entry, NEW_ARRAY(module->c, char, NAME_SIZE));
}

LibraryMatch library_resolve(IrModule *module, const char *name, const LibraryType *arguments, uint32_t count,
                             LibraryOverload *overload) {
  Ranking ranking = {.arguments = arguments, .argument_count = count};
  Instance instance;
  for (uint32_t entry = find_entry(name); compare_entry(entry, name) == 0; entry++) {
    if (templates[entry_templates[entry]].parameter_count != count) continue;
    for (uint32_t candidate = entry << OVERLOAD_BITS; find_instance(candidate, &instance); candidate++) {
      find_parameters(&instance, overload->parameters);
      ranking_offer(&ranking, candidate, overload->parameters);
    }
  }
  uint32_t winner = 0;
  LibraryMatch match = ranking_winner(&ranking, &winner);
  if (match == LIBRARY_FOUND) describe(module, winner, overload);
  return match;
}

const char *library_source(IrModule *module, const LibraryOverload *overload) {
  const Instance *instance = overload->instance;
  Buffer text = {.c = module->c};
  const uint8_t *next = (const uint8_t *)strchr(sources + instance->template->text, 0) + 1;
  const uint8_t *repeated = next;
  uint32_t lane = 0;
  while (*next) {
    uint8_t byte = *next++;
    switch (byte) {
    case MARK_SYMBOL: buffer_text(&text, overload->symbol); break;
    case MARK_LANE: buffer_byte(&text, (uint8_t) "0123456789abcdef"[lane]); break;
    case MARK_ON_GPU: buffer_byte(&text, '0' + (module->target.back_end == WCL_WGSL)); break;
    case MARK_HAS_FMA: buffer_byte(&text, '0' + module->target.has_fma); break;
    case MARK_RELAXED: buffer_byte(&text, '0' + module->fast_math); break;
    case MARK_EACH_BEGIN:
      repeated = next;
      lane = 0;
      break;
    case MARK_EACH_END:
      if (++lane == selected(instance, instance->template->lanes_selector)) break;
      buffer_byte(&text, ',');
      next = repeated;
      break;
    default:
      if (byte < MARK_PLACEHOLDER) {
        buffer_byte(&text, byte);
      } else {
        buffer_text(&text, word_of(instance, byte));
      }
    }
  }
  return buffer_string(&text);
}
