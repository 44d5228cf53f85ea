#include "compiler/front/preprocessor/lexer.h"

#include <string.h>

#include "compiler/front/preprocessor/unicode.h"

enum { BYTE_ORDER_MARK = 0xfeff };

Lexer lexer_for_file(Sources *sources, const File *file) {
  const char *text = file->text->bytes;
  return (Lexer){.sources = sources, .start = text, .next = text, .base = file->base, .at_line_start = true};
}

Lexer lexer_for_string(Sources *sources, const char *text, Location location) {
  return (Lexer){.sources = sources, .start = text, .next = text, .base = location, .is_detached = true};
}

bool token_is(const Token *token, const char *spelling) {
  return strlen(spelling) == token->length && !memcmp(token->text, spelling, token->length);
}

const char *token_spelling(Compilation *c, const Token *token) { return arena_string(c, token->text, token->length); }

static Location location_of(const Lexer *lexer, const char *p) {
  return lexer->is_detached ? lexer->base : lexer->base + (Location)(p - lexer->start);
}

static const char *skip_block_comment(const Lexer *lexer, const char *start) {
  const char *p = start + 2;
  while (*p && (p[0] != '*' || p[1] != '/')) p++;
  if (!*p) diagnose(lexer->sources, SEVERITY_FATAL, location_of(lexer, start), "unterminated /* comment");
  return p + 2;
}

/* A byte order mark can turn up anywhere in a program that is joined from several files. */
static uint32_t wide_space_length(const Lexer *lexer, const char *p) {
  uint32_t code = 0, length = unicode_decode(p, &code);
  if (!length || code == BYTE_ORDER_MARK) return length;
  if (!unicode_is_space(code)) return 0;
  if (!lexer->is_skipping)
    diagnose(lexer->sources, SEVERITY_WARNING, location_of(lexer, p), "treating the %s as an ordinary space",
             unicode_describe(lexer->sources->c, code));
  return length;
}

static const char *skip_space(Lexer *lexer, const char *p) {
  for (uint32_t length;;) {
    if (*p == ' ' || *p == '\t' || *p == '\f' || *p == '\v') {
      p++;
    } else if (*p == '\n' && !lexer->in_directive) {
      lexer->at_line_start = true;
      p++;
    } else if (p[0] == '/' && p[1] == '/') {
      while (*p && *p != '\n') p++;
    } else if (p[0] == '/' && p[1] == '*') {
      p = skip_block_comment(lexer, p);
    } else if ((*p & 0x80) && (length = wide_space_length(lexer, p))) {
      p += length;
    } else {
      return p;
    }
  }
}

static bool is_digit(char character) { return (uint32_t)character - '0' < 10; }

/* The length of the character at `p` if it can be part of a name, else 0. */
static uint32_t name_character_length(const char *p) {
  if (((uint32_t)*p | 0x20) - 'a' < 26 || *p == '_' || is_digit(*p) || *p == '$') return 1;
  if (*p != '\\' && !(*p & 0x80)) return 0;
  uint32_t code = 0, length = *p == '\\' ? unicode_decode_escape(p, &code) : unicode_decode(p, &code);
  return length && unicode_is_letter(code) ? length : 0;
}

static const char *scan_name(const char *p) {
  for (uint32_t length; (length = name_character_length(p));) p += length;
  return p;
}

static const char *scan_number(const char *p) {
  for (;; p++) {
    p = scan_name(p);
    if (*p == '.') continue;
    bool is_sign = *p == '+' || *p == '-';
    if (!is_sign || ((p[-1] | 0x20) != 'e' && (p[-1] | 0x20) != 'p')) return p;
  }
}

/* Without its closing quote, the rest of the line is one stray token. That is harmless where it is skipped. */
static const char *scan_quoted(const char *p, uint8_t *kind) {
  char quote = *p++;
  for (; *p != quote; p++) {
    if (*p == '\\') p++;
    if (!*p || *p == '\n') {
      *kind = TOKEN_STRAY;
      return p;
    }
  }
  *kind = quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
  return p + 1;
}

static const char *scan_punctuator(const char *p, uint8_t *kind) {
  /* Each comes before those that start it. */
  static const struct {
    char spelling[5];
    uint8_t kind;
  } long_ones[] = {{"<<=", TOKEN_SHIFT_LEFT_ASSIGN},
                   {">>=", TOKEN_SHIFT_RIGHT_ASSIGN},
                   {"...", TOKEN_ELLIPSIS},
                   {"->", TOKEN_ARROW},
                   {"++", TOKEN_INCREMENT},
                   {"--", TOKEN_DECREMENT},
                   {"<<", TOKEN_SHIFT_LEFT},
                   {">>", TOKEN_SHIFT_RIGHT},
                   {"<=", TOKEN_LESS_EQUAL},
                   {">=", TOKEN_GREATER_EQUAL},
                   {"==", TOKEN_EQUAL},
                   {"!=", TOKEN_NOT_EQUAL},
                   {"&&", TOKEN_LOGICAL_AND},
                   {"||", TOKEN_LOGICAL_OR},
                   {"*=", TOKEN_MULTIPLY_ASSIGN},
                   {"/=", TOKEN_DIVIDE_ASSIGN},
                   {"%=", TOKEN_REMAINDER_ASSIGN},
                   {"+=", TOKEN_ADD_ASSIGN},
                   {"-=", TOKEN_SUBTRACT_ASSIGN},
                   {"&=", TOKEN_AND_ASSIGN},
                   {"^=", TOKEN_XOR_ASSIGN},
                   {"|=", TOKEN_OR_ASSIGN},
                   {"##", TOKEN_PASTE},
                   {"%:%:", TOKEN_PASTE},
                   {"%:", '#'},
                   {"<:", '['},
                   {":>", ']'},
                   {"<%", '{'},
                   {"%>", '}'}};
  switch (*p) {
  case '(':
  case ')':
  case '[':
  case ']':
  case '{':
  case '}':
  case ',':
  case ';':
  case '?':
  case '~': break;
  case '<':
  case '>':
  case '.':
  case '-':
  case '+':
  case '=':
  case '!':
  case '&':
  case '|':
  case '*':
  case '/':
  case '%':
  case '^':
  case '#':
  case ':':
    for (uint32_t i = 0; p[1] > ' ' && i < COUNT_OF(long_ones); i++) {
      const char *spelling = long_ones[i].spelling;
      if (spelling[0] != *p || strncmp(p, spelling, strlen(spelling)) != 0) continue;
      *kind = long_ones[i].kind;
      return p + strlen(spelling);
    }
    break;
  default: {
    uint32_t code = 0, length = unicode_decode(p, &code);
    *kind = TOKEN_STRAY;
    return p + (length ? length : 1);
  }
  }
  *kind = (uint8_t)*p;
  return p + 1;
}

/* A letter is the same one whether it is written out or as \uXXXX. */
static Name *intern(Sources *sources, const char *p, const char *end) {
  if (!memchr(p, '\\', (size_t)(end - p))) return sources_name(sources, p, (size_t)(end - p));
  Buffer plain = {.c = sources->c};
  while (p < end) {
    uint32_t code = 0, length = unicode_decode_escape(p, &code);
    if (length)
      unicode_encode(&plain, code);
    else
      buffer_byte(&plain, (uint8_t)*p);
    p += length ? length : 1;
  }
  return sources_name(sources, plain.bytes, plain.length);
}

Token lexer_next(Lexer *lexer) {
  const char *p = skip_space(lexer, lexer->next), *end = p;
  Token token = {.kind = TOKEN_END, .location = location_of(lexer, p), .text = p};
  if (p != lexer->next) token.flags |= TOKEN_AFTER_SPACE;
  if (lexer->at_line_start) token.flags |= TOKEN_STARTS_LINE;
  lexer->at_line_start = false;
  const char *quote = p + (*p == 'L');
  if (is_digit(p[*p == '.'])) {
    token.kind = TOKEN_NUMBER;
    end = scan_number(p);
  } else if (*quote == '"' || *quote == '\'') {
    end = scan_quoted(quote, &token.kind);
  } else if (name_character_length(p)) {
    token.kind = TOKEN_NAME;
    end = scan_name(p);
    if (!lexer->is_skipping) token.name = intern(lexer->sources, p, end);
  } else if (*p && *p != '\n') {
    end = scan_punctuator(p, &token.kind);
  }
  token.length = (uint32_t)(end - p);
  lexer->next = end;
  return token;
}

void lexer_report_stray(Sources *sources, const Token *token) {
  char first = token->text[token->text[0] == 'L'];
  uint32_t code = 0;
  const char *message;
  if (first == '"' || first == '\'')
    message = arena_format(sources->c, "missing terminating %c character", first);
  else if (unicode_decode(token->text, &code))
    message = arena_format(sources->c, "unexpected %s in the code", unicode_describe(sources->c, code));
  else if (first & 0x80)
    message = arena_format(sources->c, "the byte 0x%02X is not valid UTF-8; save the file as UTF-8", (uint8_t)first);
  else if (first < ' ' || first == 0x7f)
    message = arena_format(sources->c, "unexpected control character U+%04X in the code", (uint8_t)first);
  else
    message = arena_format(sources->c, "unexpected '%.*s' in the code", (int)token->length, token->text);
  diagnose(sources, SEVERITY_ERROR, token->location, "%s", message);
}
