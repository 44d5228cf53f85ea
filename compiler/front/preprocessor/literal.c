/* The values of numbers, characters and strings (C99 6.4.4 and 6.4.5). */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/front/preprocessor/lexer.h"
#include "compiler/front/preprocessor/unicode.h"

static const char *skip_digits(const char *p, uint32_t base) {
  while (digit_value(*p) < base) p++;
  return p;
}

static Number read_float(Sources *sources, const Token *token, const char *text, bool is_hex) {
  Number number = {.is_float = true, .as_float = strtof(text, NULL)};
  char *suffix = NULL;
  number.as_double = strtod(text, &suffix);
  char letter = (char)(*suffix ? *suffix | 0x20 : 0);
  if (letter == (is_hex ? 'p' : 'e'))
    diagnose(sources, SEVERITY_ERROR, token->location, "exponent has no digits");
  else if (is_hex && !strpbrk(text, "pP"))
    diagnose(sources, SEVERITY_ERROR, token->location, "hexadecimal floating constant requires an exponent");
  else if (letter && (suffix[1] || !strchr("fhl", letter)))
    diagnose(sources, SEVERITY_ERROR, token->location, "invalid suffix '%s' on floating constant", suffix);
  else
    number.float_suffix = letter;
  if (letter == 'h' ? number.as_double >= 0x1.ffep15 : isinf(letter == 'f' ? number.as_float : number.as_double))
    diagnose(sources, SEVERITY_WARNING, token->location, "floating constant is too large for type '%s'",
             letter == 'h'   ? "half"
             : letter == 'f' ? "float"
                             : "double");
  return number;
}

static bool read_integer_suffix(const char *p, Number *number) {
  for (; *p; p++) {
    if ((*p | 0x20) == 'u' && !number->is_unsigned) {
      number->is_unsigned = true;
    } else if ((*p | 0x20) == 'l' && !number->long_count) {
      number->long_count = p[1] == p[0] ? 2 : 1;
      p += number->long_count - 1;
    } else {
      return false;
    }
  }
  return true;
}

Number literal_number(Sources *sources, const Token *token) {
  char small[64] = "";
  const char *text =
      token->length < sizeof small ? memcpy(small, token->text, token->length) : token_spelling(sources->c, token);
  uint32_t base = text[0] == '0' ? 8 : 10;
  if (base == 8 && (text[1] | 0x20) == 'x' && digit_value(text[text[2] == '.' ? 3 : 2]) < 16) base = 16;
  if (base == 8 && (text[1] | 0x20) == 'b' && digit_value(text[2]) < 2) base = 2;
  const char *digits = base == 16 || base == 2 ? text + 2 : text, *end = skip_digits(digits, base == 16 ? 16 : 10);
  if (base != 2 && (*end == '.' || (*end | 0x20) == (base == 16 ? 'p' : 'e')))
    return read_float(sources, token, text, base == 16);

  Number number = {.is_decimal = base == 10};
  bool overflows = false;
  for (const char *p = digits; p < end; p++) {
    overflows |= number.value > (UINT64_MAX - digit_value(*p)) / base;
    number.value = number.value * base + digit_value(*p);
  }
  if (skip_digits(digits, base) < end)
    diagnose(sources, SEVERITY_ERROR, token->location, "invalid digit '%c' in %s constant", *skip_digits(digits, base),
             base == 8 ? "octal" : "binary");
  else if (!read_integer_suffix(end, &number))
    diagnose(sources, SEVERITY_ERROR, token->location, "invalid suffix '%s' on integer constant", end);
  else if (overflows)
    diagnose(sources, SEVERITY_ERROR, token->location, "integer constant is too large for any integer type");
  return number;
}

/* Reads an octal or hexadecimal escape, or one of a letter, that starts after a backslash. */
static const char *read_escape(Sources *sources, const Token *token, const char *p, uint32_t *value) {
  static const char letters[] = "abefnrtvE\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\033\\'\"?";
  uint64_t sum = 0, limit = token->text[0] == 'L' ? UINT32_MAX : UINT8_MAX;
  const char *start = p;
  if (digit_value(*p) < 8) {
    while (p < start + 3 && digit_value(*p) < 8) sum = sum * 8 + digit_value(*p++);
  } else if (*p == 'x') {
    for (p++; digit_value(*p) < 16; p++) sum = sum > limit ? sum : sum * 16 + digit_value(*p);
    if (p == start + 1) diagnose(sources, SEVERITY_ERROR, token->location, "\\x used with no following hex digits");
  } else {
    const char *letter = strchr(letters, *p);
    if ((*p | 0x20) == 'u')
      diagnose(sources, SEVERITY_ERROR, token->location, "invalid universal character name");
    else if (!letter)
      diagnose(sources, SEVERITY_WARNING, token->location, "unknown escape sequence '\\%c'", *p);
    sum = (uint8_t)(letter ? meanings[letter - letters] : *p);
    p++;
  }
  if (sum > limit) diagnose(sources, SEVERITY_ERROR, token->location, "escape sequence out of range");
  *value = (uint32_t)sum;
  return p;
}

/* Reads one element of a literal. `is_unicode` tells a character outside ASCII from a byte. */
static const char *read_element(Sources *sources, const Token *token, const char *p, uint32_t *value,
                                bool *is_unicode) {
  uint32_t length = *p == '\\' ? unicode_decode_escape(p, value) : unicode_decode(p, value);
  *is_unicode = length && *value >= 0x80;
  if (length) return p + length;
  if (*p == '\\') return read_escape(sources, token, p + 1, value);
  *value = (uint8_t)*p;
  return p + 1;
}

int32_t literal_character(Sources *sources, const Token *token) {
  bool is_wide = token->text[0] == 'L', is_unicode = false;
  uint32_t count = 0, joined = 0, value = 0;
  for (const char *p = token->text + 1 + is_wide; p < token->text + token->length - 1; count++) {
    p = read_element(sources, token, p, &value, &is_unicode);
    if (is_unicode && !is_wide)
      diagnose(sources, SEVERITY_ERROR, token->location, "the %s is too large for a character constant",
               unicode_describe(sources->c, value));
    joined = joined << 8 | (value & UINT8_MAX);
  }
  if (!count) diagnose(sources, SEVERITY_ERROR, token->location, "empty character constant");
  if (count > 1) diagnose(sources, SEVERITY_WARNING, token->location, "multi-character character constant");
  return is_wide ? (int32_t)value : count == 1 ? (int8_t)value : (int32_t)joined;
}

char *literal_string(Sources *sources, const Token *token, uint32_t *length) {
  bool is_wide = token->text[0] == 'L', is_unicode = false;
  if (is_wide) diagnose(sources, SEVERITY_ERROR, token->location, "wide string literals are not supported");
  Buffer out = {.c = sources->c};
  for (const char *p = token->text + 1 + is_wide; p < token->text + token->length - 1;) {
    uint32_t value = 0;
    p = read_element(sources, token, p, &value, &is_unicode);
    if (is_unicode)
      unicode_encode(&out, value);
    else
      buffer_byte(&out, (uint8_t)value);
  }
  *length = (uint32_t)out.length;
  buffer_byte(&out, 0);
  return out.bytes;
}
