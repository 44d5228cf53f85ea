#include "compiler/support/buffer.h"

#include <stdio.h>
#include <string.h>

/* Makes room for `size` more bytes and a NUL, and returns where they go. */
static char *reserve(Buffer *buffer, size_t size) {
  size_t needed = buffer->length + size + 1;
  if (needed > buffer->capacity) {
    size_t capacity = needed < 32 ? 64 : needed * 2;
    char *grown = NEW_ARRAY(buffer->c, char, capacity);
    if (buffer->length) memcpy(grown, buffer->bytes, buffer->length);
    buffer->bytes = grown;
    buffer->capacity = capacity;
  }
  return buffer->bytes + buffer->length;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t size) {
  if (!size) return;
  memcpy(reserve(buffer, size), bytes, size);
  buffer->length += size;
}

void buffer_byte(Buffer *buffer, uint8_t byte) {
  *reserve(buffer, 1) = (char)byte;
  buffer->length++;
}

void buffer_text(Buffer *buffer, const char *text) { buffer_append(buffer, text, strlen(text)); }

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
  va_list first_try;
  va_copy(first_try, arguments);
  char *end = reserve(buffer, 0);
  size_t room = buffer->capacity - buffer->length;
  int length = vsnprintf(end, room, format, first_try);
  va_end(first_try);
  if (length <= 0) return;
  if ((size_t)length >= room) (void)vsnprintf(reserve(buffer, (size_t)length), (size_t)length + 1, format, arguments);
  buffer->length += (size_t)length;
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(buffer, format, arguments);
  va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
  *reserve(buffer, 0) = '\0';
  return buffer->bytes;
}
