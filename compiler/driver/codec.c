#include "compiler/driver/codec.h"

#include <string.h>

#define NO_BYTES UINT32_MAX

void codec_require(const Codec *codec, bool holds) {
  if (!holds && !codec->out) compilation_fail(codec->c, "the program binary is malformed");
}

static const uint8_t *take(Codec *codec, uint64_t size) {
  codec_require(codec, size <= codec->rest.size);
  const uint8_t *start = codec->rest.start;
  codec->rest = (Bytes){start + size, codec->rest.size - (size_t)size};
  return start;
}

uint32_t codec_word(Codec *codec, uint32_t word) {
  if (!codec->out) return read_word(take(codec, 4));
  uint8_t bytes[4];
  write_word(bytes, word);
  buffer_append(codec->out, bytes, sizeof bytes);
  return word;
}

uint32_t codec_at_most(Codec *codec, uint32_t word, uint32_t limit) {
  word = codec_word(codec, word);
  codec_require(codec, word <= limit);
  return word;
}

Bytes codec_bytes(Codec *codec, Bytes bytes) {
  uint32_t size = codec_word(codec, bytes.start ? (uint32_t)bytes.size : NO_BYTES);
  if (size == NO_BYTES) return (Bytes){0};
  if (codec->out) {
    buffer_append(codec->out, bytes.start, size);
    buffer_byte(codec->out, 0);
    return bytes;
  }
  bytes = (Bytes){take(codec, size + 1ULL), size};
  codec_require(codec, !bytes.start[size]);
  return bytes;
}

const char *codec_text(Codec *codec, const char *text) {
  return (const char *)codec_bytes(codec, (Bytes){(const uint8_t *)text, text ? strlen(text) : 0}).start;
}

void *codec_array(Codec *codec, const void *items, uint32_t *count, size_t item_size) {
  *count = codec_word(codec, *count);
  /* A copy, because the caller assigns to the items. */
  if (codec->out) return arena_copy(codec->c, items, *count * item_size);
  codec_require(codec, *count <= codec->rest.size / 8);
  return arena_allocate(codec->c, codec->arena, *count, item_size);
}

void write_section(Buffer *out, const char *tag, Bytes contents) {
  Codec codec = codec_writer(out);
  buffer_append(out, tag, 4);
  codec_word(&codec, (uint32_t)contents.size);
  buffer_append(out, contents.start, contents.size);
}

bool next_section(Codec *sections, const char *tag, Codec *contents) {
  while (sections->rest.size) {
    const uint8_t *found = take(sections, 4);
    uint32_t size = codec_word(sections, 0);
    *contents = *sections;
    contents->rest = (Bytes){take(sections, size), size};
    if (!memcmp(found, tag, 4)) return true;
  }
  return false;
}
