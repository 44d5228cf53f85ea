/* Growable bytes or text in a compilation's arena. */
#ifndef WCL_SUPPORT_BUFFER_H
#define WCL_SUPPORT_BUFFER_H

#include "compiler/support/compilation.h"

/* Start one as (Buffer){.c = c}. */
typedef struct Buffer {
  Compilation *c;
  char *bytes;
  size_t length, capacity;
} Buffer;

void buffer_append(Buffer *buffer, const void *bytes, size_t size);
void buffer_byte(Buffer *buffer, uint8_t byte);
void buffer_text(Buffer *buffer, const char *text);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments);
/* The contents with a NUL after them; valid until the buffer next changes. */
const char *buffer_string(Buffer *buffer);

#endif
