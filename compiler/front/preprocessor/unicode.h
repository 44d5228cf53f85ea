/* Characters outside ASCII. */
#ifndef WCL_FRONT_PREPROCESSOR_UNICODE_H
#define WCL_FRONT_PREPROCESSOR_UNICODE_H

#include "compiler/support/buffer.h"

/* The length of the UTF-8 sequence of two or more bytes at `p`, or 0 if it is malformed. The text ends with a NUL. */
uint32_t unicode_decode(const char *p, uint32_t *code);
void unicode_encode(Buffer *out, uint32_t code);
/* The length of the \uXXXX or \UXXXXXXXX at `p`, or 0 if there is none, or it names no character. */
uint32_t unicode_decode_escape(const char *p, uint32_t *code);

bool unicode_is_space(uint32_t code);
bool unicode_is_letter(uint32_t code);
/* Such as "no-break space U+00A0". */
const char *unicode_describe(Compilation *c, uint32_t code);

/* 16 for what is no hexadecimal digit. */
static inline uint32_t digit_value(char character) {
  uint32_t digit = (uint32_t)character - '0', letter = ((uint32_t)character | 0x20) - 'a';
  return digit < 10 ? digit : letter < 6 ? letter + 10 : 16;
}

#endif
