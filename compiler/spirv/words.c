/* The module as words, instructions and ids. */
#include <string.h>

#include "compiler/spirv/reader.h"
#include "compiler/support/buffer.h"

enum { HEADER_WORDS = 5, LATEST_VERSION = 0x10400, MAX_MODULE_MIB = 256 };

void refuse(const Reader *r, const char *format, ...) {
  Buffer message = {.c = r->c};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&message, format, arguments);
  va_end(arguments);
  /* Names in a module may hold any bytes. */
  for (size_t i = 0; i < message.length; i++)
    if (message.bytes[i] < ' ' || message.bytes[i] > '~') message.bytes[i] = '?';
  if (r->cursor.start) buffer_format(&message, " (opcode %u at word %u)", r->cursor.op, r->cursor.start);
  compilation_fail(r->c, "SPIR-V: %s", buffer_string(&message));
}

void require(const Reader *r, bool holds, const char *problem) {
  if (!holds) refuse(r, "the module is malformed: %s", problem);
}

void open_module(Reader *r, const void *bytes, size_t size) {
  if (size > (size_t)MAX_MODULE_MIB << 20) refuse(r, "the module is larger than the limit of %d MiB", MAX_MODULE_MIB);
  uint32_t *words = arena_copy(r->c, bytes, size);
  r->words = words;
  r->word_count = (uint32_t)(size / 4);
  if (r->word_count && words[0] == __builtin_bswap32(SpvMagicNumber))
    for (uint32_t i = 0; i < r->word_count; i++) words[i] = __builtin_bswap32(words[i]);
  if (!r->word_count || words[0] != SpvMagicNumber) refuse(r, "the bytes do not start with its magic number");
  if (size % 4 || r->word_count < HEADER_WORDS) refuse(r, "the module is truncated");
  if (words[1] >> 16 != 1 || words[1] > LATEST_VERSION)
    refuse(r, "the module has version %u.%u, and only 1.0 to 1.4 are supported", words[1] >> 16, words[1] >> 8 & 0xff);
  r->bound = words[3];
  r->cursor = (Cursor){.end = HEADER_WORDS};
}

bool next_instruction(Reader *r) {
  uint32_t start = r->cursor.end;
  if (start == r->word_count) return false;
  uint32_t length = r->words[start] >> SpvWordCountShift;
  r->cursor = (Cursor){(SpvOp)(r->words[start] & SpvOpCodeMask), start, start + 1, start + length};
  require(r, length, "an instruction has no words");
  if (r->cursor.end > r->word_count) refuse(r, "the module is truncated");
  return true;
}

uint32_t next_word(Reader *r) {
  require(r, has_more(r), "an operand is missing");
  return r->words[r->cursor.at++];
}

const char *next_string(Reader *r) {
  const char *text = (const char *)&r->words[r->cursor.at];
  const char *end = memchr(text, 0, 4 * (size_t)(r->cursor.end - r->cursor.at));
  require(r, end, "a string has no end");
  r->cursor.at += (uint32_t)(end - text) / 4 + 1;
  return text;
}

Entry *entry_of(Reader *r, uint32_t id) {
  Entry *entry = map_get(&r->entries, &id, sizeof id);
  if (entry) return entry;
  require(r, id && id < r->bound, "an id is out of bounds");
  entry = NEW(r->c, Entry);
  entry->id = id;
  return *map_slot(r->c, &r->entries, &id, sizeof id) = entry;
}

Entry *next_entry(Reader *r) { return entry_of(r, next_word(r)); }

Entry *next_of_kind(Reader *r, EntryKind kind) {
  static const char *const kinds[] = {
      [ENTRY_UNDEFINED] = "new",       [ENTRY_STRING] = "a string",     [ENTRY_TYPE] = "a type",
      [ENTRY_CONSTANT] = "a constant", [ENTRY_FUNCTION] = "a function", [ENTRY_LABEL] = "a label"};
  Entry *entry = next_entry(r);
  if (entry->kind != kind) refuse(r, "the module is malformed: %%%u is not %s", entry->id, kinds[kind]);
  return entry;
}

Entry *next_result(Reader *r) { return next_of_kind(r, ENTRY_UNDEFINED); }
