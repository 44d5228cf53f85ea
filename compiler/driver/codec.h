/* The container's encoding: little-endian words, counted bytes and tagged sections. One function describes a record
 * for both directions: each step writes the value that it is given, or returns the one that it reads. */
#ifndef WCL_DRIVER_CODEC_H
#define WCL_DRIVER_CODEC_H

#include "compiler/support/buffer.h"

typedef struct Bytes {
  const uint8_t *start;
  size_t size;
} Bytes;

static inline Bytes buffer_bytes(const Buffer *buffer) {
  return (Bytes){(const uint8_t *)buffer->bytes, buffer->length};
}

static inline uint32_t read_word(const uint8_t *p) {
  return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline void write_word(uint8_t *p, uint32_t word) {
  for (int i = 0; i < 4; i++) p[i] = (uint8_t)(word >> 8 * i);
}

typedef struct Codec {
  /* Is stopped by malformed input. */
  Compilation *c;
  /* NULL when reading. */
  Buffer *out;
  Bytes rest;
  /* Gets the arrays that are read. */
  Arena *arena;
} Codec;

static inline Codec codec_writer(Buffer *out) { return (Codec){.c = out->c, .out = out}; }
static inline Codec codec_reader(Compilation *c, Bytes bytes) {
  return (Codec){.c = c, .rest = bytes, .arena = &c->arena};
}

/* When reading, refuses the input unless this holds. */
void codec_require(const Codec *codec, bool holds);
uint32_t codec_word(Codec *codec, uint32_t word);
uint32_t codec_at_most(Codec *codec, uint32_t word, uint32_t limit);
/* What is read points into the input and has a NUL after it. NULL stays NULL. */
Bytes codec_bytes(Codec *codec, Bytes bytes);
const char *codec_text(Codec *codec, const char *text);
/* The count alone. Gives the items to go through: when reading, new and zeroed ones. */
void *codec_array(Codec *codec, const void *items, uint32_t *count, size_t item_size);

/* A tag is four characters. */
void write_section(Buffer *out, const char *tag, Bytes contents);
/* Steps past the next section with this tag, if there is one, and gives a reader of its contents. */
bool next_section(Codec *sections, const char *tag, Codec *contents);

#endif
