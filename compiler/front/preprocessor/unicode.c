#include "compiler/front/preprocessor/unicode.h"

static bool is_within(uint32_t code, uint32_t first, uint32_t last) { return code - first <= last - first; }
static bool is_character(uint32_t code) { return code <= 0x10ffff && !is_within(code, 0xd800, 0xdfff); }

uint32_t unicode_decode(const char *p, uint32_t *code) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  uint8_t lead = (uint8_t)*p;
  if (!is_within(lead, 0xc2, 0xf4)) return 0;
  uint32_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  *code = lead & (0x7fU >> length);
  for (uint32_t i = 1; i < length; i++) {
    if ((p[i] & 0xc0) != 0x80) return 0;
    *code = *code << 6 | (p[i] & 0x3fU);
  }
  return *code >= smallest[length] && is_character(*code) ? length : 0;
}

void unicode_encode(Buffer *out, uint32_t code) {
  static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
  uint32_t trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  buffer_byte(out, (uint8_t)(leads[trailing] | code >> (6 * trailing)));
  while (trailing--) buffer_byte(out, 0x80 | (code >> (6 * trailing) & 0x3f));
}

uint32_t unicode_decode_escape(const char *p, uint32_t *code) {
  if (p[0] != '\\' || (p[1] | 0x20) != 'u') return 0;
  uint32_t length = p[1] == 'u' ? 6 : 10;
  *code = 0;
  for (uint32_t i = 2; i < length; i++) {
    if (digit_value(p[i]) == 16) return 0;
    *code = *code << 4 | digit_value(p[i]);
  }
  return is_character(*code) ? length : 0;
}

bool unicode_is_space(uint32_t code) {
  return code == 0x85 || code == 0xa0 || code == 0x1680 || is_within(code, 0x2000, 0x200b) ||
         is_within(code, 0x2028, 0x2029) || code == 0x202f || code == 0x205f || code == 0x3000;
}

/* Everything but the blocks of punctuation and symbols, which is a little more than C99's annex D. */
bool unicode_is_letter(uint32_t code) {
  if (code < 0xc0) return code == 0xaa || code == 0xb5 || code == 0xb7 || code == 0xba;
  if (is_within(code, 0x2100, 0x2182)) return true;
  return code != 0xd7 && code != 0xf7 && code != 0x37e && code != 0x1680 && !is_within(code, 0x2000, 0x3003) &&
         !is_within(code, 0x3008, 0x3020) && !is_within(code, 0xe000, 0xf8ff) && !is_within(code, 0xfe00, 0xffff);
}

/* The characters that word processors, web pages and input methods put in the place of ASCII ones. */
static const char *name_of(uint32_t code) {
  if (code == 0xa0 || code == 0x202f) return "no-break space";
  if (code == 0x200b) return "zero-width space";
  if (unicode_is_space(code)) return "Unicode space";
  if (is_within(code, 0x2018, 0x201f)) return "typographic quote";
  if (is_within(code, 0x2010, 0x2015)) return "typographic dash";
  if (is_within(code, 0xff01, 0xff5e)) return "full-width character";
  if (code == 0x2212) return "typographic minus sign";
  if (code == 0xd7) return "multiplication sign";
  if (code == 0x2026) return "ellipsis";
  return "character";
}

const char *unicode_describe(Compilation *c, uint32_t code) {
  return arena_format(c, "%s U+%04X", name_of(code), code);
}
