/* Imports whose names are those of OpenCL C's built-ins as Clang mangles them, in the Itanium C++ ABI.
 *
 * Clang's SPIR-V target leaves some built-ins so, and miscompiles others. So `wasmcl compile` hides them all from it,
 * behind a prefix on every mangled name. */
#include <string.h>

#include "compiler/spirv/reader.h"

enum { MAX_SUBSTITUTIONS = 32, MAX_TYPE_DEPTH = 8 };

typedef struct Demangler {
  const char *next;
  /* The compound types so far, which "S_", "S0_" and so on repeat. */
  LibraryType seen[MAX_SUBSTITUTIONS];
  uint32_t seen_count;
  bool has_failed;
} Demangler;

const char *without_hiding_prefix(const char *name) {
  return strncmp(name, "cl._Z", strlen("cl._Z")) == 0 ? name + strlen("cl.") : name;
}

static bool accept(Demangler *d, const char *text) {
  if (strncmp(d->next, text, strlen(text)) != 0) return false;
  d->next += strlen(text);
  return true;
}

static uint32_t read_count(Demangler *d) {
  uint32_t count = 0;
  for (int digits = 0; digits < 3 && *d->next >= '0' && *d->next <= '9'; digits++)
    count = count * 10 + (uint32_t)(*d->next++ - '0');
  return count;
}

static LibraryType fail(Demangler *d) {
  d->has_failed = true;
  return (LibraryType){0};
}

static LibraryType read_named_type(Demangler *d) {
  /* Each comes before those that start it. */
  static const struct {
    const char *name;
    WclImageKind kind;
  } images[] = {{"1d_buffer", WCL_IMAGE_1D_BUFFER},
                {"1d_array", WCL_IMAGE_1D_ARRAY},
                {"1d", WCL_IMAGE_1D},
                {"2d_array", WCL_IMAGE_2D_ARRAY},
                {"2d", WCL_IMAGE_2D},
                {"3d", WCL_IMAGE_3D}};
  LibraryType type = {.base = LIBRARY_INT, .lanes = 1};
  if (accept(d, "12memory_order") || accept(d, "12memory_scope")) return type;
  if (accept(d, "11ocl_sampler")) return (LibraryType){.base = LIBRARY_SAMPLER, .lanes = 1};
  if (accept(d, "9ocl_event")) return (LibraryType){.base = LIBRARY_EVENT, .lanes = 1};
  if (!read_count(d) || !accept(d, "ocl_image")) return fail(d);
  for (uint32_t i = 0; i < COUNT_OF(images); i++) {
    if (!accept(d, images[i].name)) continue;
    type.base = LIBRARY_IMAGE;
    type.image_kind = images[i].kind;
    type.access = accept(d, "_ro") ? WCL_READ_ONLY : accept(d, "_wo") ? WCL_WRITE_ONLY : WCL_READ_WRITE;
    return type.access != WCL_READ_WRITE || accept(d, "_rw") ? type : fail(d);
  }
  return fail(d);
}

static LibraryType read_type_code(Demangler *d, uint32_t depth);

/* The address space is left out: a call takes it from the operand. */
static LibraryType read_compound_type(Demangler *d, uint32_t depth) {
  LibraryType type;
  if (accept(d, "P")) {
    type = read_type_code(d, depth);
    d->has_failed |= type.is_pointer;
    type.is_pointer = true;
  } else if (accept(d, "Dv")) {
    uint32_t lanes = read_count(d);
    type = accept(d, "_") && ((lanes >= 2 && lanes <= 4) || lanes == 8 || lanes == 16) ? read_type_code(d, depth)
                                                                                       : fail(d);
    type.lanes = (uint8_t)lanes;
  } else if (accept(d, "U7_Atomic")) {
    type = read_type_code(d, depth);
    type.is_atomic = true;
  } else if (strchr("UVK", *d->next)) {
    if (accept(d, "U3AS") && *d->next) d->next++;
    bool is_volatile = accept(d, "V"), is_const = accept(d, "K");
    type = read_type_code(d, depth);
    type.is_volatile = is_volatile;
    type.is_const = is_const;
  } else {
    type = read_named_type(d);
  }
  return type;
}

static LibraryType read_type_code(Demangler *d, uint32_t depth) {
  /* In the order of LibraryBase. */
  static const char *const scalars[] = {"v", "b", "c", "h", "s", "t", "i", "j", "l", "m", "Dh", "f", "d"};
  if (!*d->next || depth == MAX_TYPE_DEPTH) return fail(d);
  for (uint32_t i = 0; i < COUNT_OF(scalars); i++)
    if (accept(d, scalars[i])) return (LibraryType){.base = (LibraryBase)i, .lanes = 1};
  if (accept(d, "S")) {
    uint32_t index = *d->next == '_' ? 0 : read_count(d) + 1;
    return accept(d, "_") && index < d->seen_count ? d->seen[index] : fail(d);
  }
  LibraryType type = read_compound_type(d, depth + 1);
  if (d->seen_count == MAX_SUBSTITUTIONS) return fail(d);
  return d->seen[d->seen_count++] = type;
}

const Call *demangle_built_in(Compilation *c, const char *symbol) {
  Demangler d = {.next = symbol};
  uint32_t length = accept(&d, "_Z") ? read_count(&d) : 0;
  if (!length || strlen(d.next) <= length) return NULL;
  Call call = {.name = arena_string(c, d.next, length)};
  d.next += length;
  if (!strcmp(d.next, "v")) d.next++;
  while (*d.next && !d.has_failed && call.count < LIBRARY_MAX_PARAMETERS)
    call.types[call.count++] = read_type_code(&d, 0);
  return d.has_failed || *d.next || !library_has(call.name) ? NULL : arena_copy(c, &call, sizeof call);
}
