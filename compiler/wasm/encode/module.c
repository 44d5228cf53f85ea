/* The sections of a kernel's module: writing them, and finding them again in a stored one. */
#include "compiler/wasm/encode/module.h"

#include <string.h>

enum { SECTION_CUSTOM, SECTION_TYPE, SECTION_IMPORT, SECTION_FUNCTION, SECTION_EXPORT = 7, SECTION_CODE = 10 };
enum { LIMITS_UNSHARED = 1, LIMITS_SHARED = 3, MAX_PAGES = 65536 };

static const char HEADER[8] = "\0asm\1\0\0";
/* These are as the module holds them: a name follows its length. */
static const char MEMORY_IMPORT[] = "\1\3env\6memory\2";
static const char RUN_EXPORT[] = "\1\3run";
static const char NEEDS_NAME[] = "\14wasmcl.needs";
static const char HINTS_NAME[] = "\31metadata.code.branch_hint";

static void append_sized(Buffer *out, const Buffer *contents) {
  encode_unsigned(out, (uint32_t)contents->length);
  buffer_append(out, contents->bytes, contents->length);
}

/* Empties `contents` for the next section. */
static void add_section(Buffer *out, uint8_t id, Buffer *contents) {
  buffer_byte(out, id);
  append_sized(out, contents);
  contents->length = 0;
}

static void write_hints(Buffer *section, const EncodedFunction *functions, uint32_t count) {
  buffer_text(section, HINTS_NAME);
  encode_unsigned(section, count);
  for (uint32_t i = 0; i < count; i++) {
    encode_unsigned(section, i);
    encode_unsigned(section, functions[i].hint_count);
    if (functions[i].hint_count) buffer_append(section, functions[i].hints.bytes, functions[i].hints.length);
  }
}

Buffer encode_module(Compilation *c, const EncodedFunction *functions, uint32_t count, const WasmNeeds *needs,
                     bool shared_memory) {
  Buffer out = {.c = c};
  Buffer section = {.c = c};
  buffer_append(&out, HEADER, sizeof HEADER);

  encode_unsigned(&section, count);
  for (uint32_t i = 0; i < count; i++) buffer_append(&section, functions[i].type.bytes, functions[i].type.length);
  add_section(&out, SECTION_TYPE, &section);

  buffer_text(&section, MEMORY_IMPORT);
  buffer_byte(&section, shared_memory ? LIMITS_SHARED : LIMITS_UNSHARED);
  encode_unsigned(&section, 1);
  encode_unsigned(&section, MAX_PAGES);
  add_section(&out, SECTION_IMPORT, &section);

  encode_unsigned(&section, count);
  for (uint32_t i = 0; i < count; i++) encode_unsigned(&section, i);
  add_section(&out, SECTION_FUNCTION, &section);

  buffer_append(&section, RUN_EXPORT, sizeof RUN_EXPORT);
  encode_unsigned(&section, count - 1);
  add_section(&out, SECTION_EXPORT, &section);

  write_hints(&section, functions, count);
  add_section(&out, SECTION_CUSTOM, &section);

  encode_unsigned(&section, count);
  for (uint32_t i = 0; i < count; i++) append_sized(&section, &functions[i].body);
  add_section(&out, SECTION_CODE, &section);

  buffer_text(&section, NEEDS_NAME);
  buffer_append(&section, needs, sizeof *needs);
  add_section(&out, SECTION_CUSTOM, &section);
  return out;
}

/* What follows `prefix` in the first section with that id and prefix, if at least `length` bytes do. */
static uint8_t *find_section(uint8_t *bytes, size_t size, uint8_t id, const char *prefix, size_t length) {
  size_t prefix_length = strlen(prefix);
  for (size_t at = sizeof HEADER; at < size;) {
    bool has_id = bytes[at++] == id;
    uint64_t section_size = 0;
    for (uint32_t shift = 0, more = 1; more; shift += 7) {
      if (at == size || shift > 28) return NULL;
      more = bytes[at] >> 7;
      section_size |= (uint64_t)(bytes[at++] & 0x7f) << shift;
    }
    if (section_size > size - at) return NULL;
    if (has_id && section_size >= prefix_length + length && !memcmp(bytes + at, prefix, prefix_length))
      return bytes + at + prefix_length;
    at += section_size;
  }
  return NULL;
}

bool wasm_adopt(uint8_t *bytes, size_t size, bool shared_memory, WasmNeeds *needs) {
  if (size < sizeof HEADER || memcmp(bytes, HEADER, sizeof HEADER) != 0) return false;
  uint8_t *limits = find_section(bytes, size, SECTION_IMPORT, MEMORY_IMPORT, 1);
  const uint8_t *stored = find_section(bytes, size, SECTION_CUSTOM, NEEDS_NAME, sizeof *needs);
  if (!limits || !stored || (*limits != LIMITS_SHARED && *limits != LIMITS_UNSHARED)) return false;
  memcpy(needs, stored, sizeof *needs);
  if (!needs->width || needs->width > WASM_MAX_WIDTH || (needs->width & (needs->width - 1))) return false;
  *limits = shared_memory ? LIMITS_SHARED : LIMITS_UNSHARED;
  return true;
}
