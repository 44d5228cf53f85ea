/* Program binaries. docs/precompiling.md describes the format, which must open for ever. */
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/driver.h"

enum { FORMAT_VERSION = 1 };

_Static_assert(WCL_OBJECT == 0 && WCL_LIBRARY == 1 && WCL_EXECUTABLE == 2, "stored binaries hold these numbers");

static const uint8_t magic[AT_VERSION] = {0x89, 'w', 'a', 's', 'm', 'c', 'l', '\n'};

/* The CRC-32 of zip and PNG. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
  uint32_t table[256], crc = UINT32_MAX;
  for (uint32_t i = 0; i < COUNT_OF(table); i++) {
    table[i] = i;
    for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
  }
  for (size_t i = AT_SIZE; i < size; i++) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
  return ~crc;
}

uint8_t *seal_container(WclProgramKind kind, Bytes units, Bytes other_sections, size_t *size) {
  *size = HEADER_SIZE + units.size + other_sections.size;
  uint8_t *bytes = malloc(*size);
  if (!bytes) return NULL;
  memcpy(bytes, magic, sizeof magic);
  write_word(bytes + AT_VERSION, FORMAT_VERSION);
  write_word(bytes + AT_SIZE, (uint32_t)*size);
  write_word(bytes + AT_KIND, kind);
  write_word(bytes + AT_UNITS_SIZE, (uint32_t)units.size);
  memcpy(bytes + HEADER_SIZE, units.start, units.size);
  if (other_sections.size) memcpy(bytes + HEADER_SIZE + units.size, other_sections.start, other_sections.size);
  write_word(bytes + AT_CHECKSUM, checksum(bytes, *size));
  return bytes;
}

uint8_t *wcl_save_binary(const WclProgram *program, size_t *size) {
  return seal_container(program->kind, program->units, program->other_sections, size);
}

const char *wcl_check_binary(const uint8_t *bytes, size_t size, WclProgramKind *kind) {
  if (!size || memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) != 0)
    return "the bytes are not a wasmcl program binary";
  if (size < HEADER_SIZE) return "the program binary is truncated";
  if (read_word(bytes + AT_VERSION) != FORMAT_VERSION)
    return "the program binary is damaged, or has a format that needs a later release of wasmcl";
  /* Programs often store a binary with a NUL or padding after it. */
  uint32_t stated_size = read_word(bytes + AT_SIZE);
  if (size < stated_size) return "the program binary is truncated";
  if (stated_size < HEADER_SIZE || checksum(bytes, stated_size) != read_word(bytes + AT_CHECKSUM))
    return "the program binary is damaged: its checksum does not match";
  if (read_word(bytes + AT_KIND) > WCL_EXECUTABLE || read_word(bytes + AT_UNITS_SIZE) > stated_size - HEADER_SIZE)
    return "the program binary is malformed";
  *kind = (WclProgramKind)read_word(bytes + AT_KIND);
  return NULL;
}

static void load(Compilation *c, WclProgram *program, const void *data, WclStatus *status) {
  const Bytes *given = data;
  *status = WCL_INVALID_BINARY;
  const char *problem = wcl_check_binary(given->start, given->size, &program->kind);
  if (problem) compilation_fail(c, "%s", problem);
  size_t size = read_word(given->start + AT_SIZE) - HEADER_SIZE, units_size = read_word(given->start + AT_UNITS_SIZE);
  const uint8_t *sections = arena_copy(&program->c, given->start + HEADER_SIZE, size);
  program->units = (Bytes){sections, units_size};
  program->other_sections = (Bytes){sections + units_size, size - units_size};
  uint32_t count = 0;
  const WclInput *inputs = read_units(c, program->units, &count);
  if (program->kind == WCL_EXECUTABLE && adopt_ready_code(c, program)) return;
  *status = WCL_FAILED;
  /* Options that cannot be read are the binary's fault, not the caller's. */
  WclStatus ignored = WCL_FAILED;
  compile_inputs(c, program, inputs, count, &ignored);
}

WclResult wcl_load_binary(const WclTarget *target, const uint8_t *bytes, size_t size) {
  return make_program(target, WCL_EXECUTABLE, load, &(Bytes){bytes, size});
}
