/* Builds a macro's replacement: parameters, #, ## and __VA_OPT__ (C99 6.10.3.1 to 6.10.3.3). */
#include <string.h>

#include "compiler/front/preprocessor/state.h"
#include "compiler/support/buffer.h"

enum { FEW_PARAMETERS = 8 };

typedef struct Substitution {
  Preprocessor *pp;
  const Macro *macro;
  const Arguments *arguments;
  /* By parameter: its argument with macros expanded, once that was needed. */
  TokenList **expanded;
  Location base;
} Substitution;

typedef struct Span {
  const Token *tokens;
  uint32_t count;
} Span;

static Span span_of(const TokenList *list) { return (Span){list->items, list->count}; }

static Span written_argument(const Substitution *s, uint32_t index) {
  const Token *starts = s->arguments->starts->items;
  uint32_t count = starts[index + 1].length - starts[index].length;
  return (Span){count ? s->arguments->tokens->items + starts[index].length : NULL, count};
}

static Span expanded_argument(const Substitution *s, uint32_t index) {
  Span written = written_argument(s, index);
  if (!s->expanded[index]) s->expanded[index] = expand_alone(s->pp, written.tokens, written.count);
  return span_of(s->expanded[index]);
}

static void append_escaped(Buffer *out, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '"' || text[i] == '\\' || text[i] == '\n') buffer_byte(out, '\\');
    buffer_byte(out, text[i] == '\n' ? 'n' : (uint8_t)text[i]);
  }
}

static Token finish_string(Preprocessor *pp, Buffer *out, Location location) {
  buffer_byte(out, '"');
  charge_expansion(pp, out->capacity);
  Lexer lexer = lexer_for_string(pp->sources, buffer_string(out), location);
  Token token = lexer_next(&lexer);
  if (token.kind == TOKEN_STRING && !*lexer.next) return token;
  diagnose(pp->sources, SEVERITY_ERROR, location, "'#' formed %s, which is not a valid string", out->bytes);
  return (Token){.kind = TOKEN_STRING, .location = location, .length = 2, .text = "\"\""};
}

Token quote_text(Preprocessor *pp, const char *text, Location location) {
  Buffer out = {.c = pp->c};
  buffer_byte(&out, '"');
  append_escaped(&out, text, strlen(text));
  return finish_string(pp, &out, location);
}

static Token stringize(Preprocessor *pp, Span span, Location location) {
  Buffer out = {.c = pp->c};
  buffer_byte(&out, '"');
  for (uint32_t i = 0; i < span.count; i++) {
    const Token *token = &span.tokens[i];
    charge_expansion(pp, token->length / 8 + 1);
    if (i && token->flags & TOKEN_AFTER_SPACE) buffer_byte(&out, ' ');
    if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER || (token->length && token->text[0] == '"'))
      append_escaped(&out, token->text, token->length);
    else
      buffer_append(&out, token->text, token->length);
  }
  return finish_string(pp, &out, location);
}

/* Joins `right` to `left`, or reports that they form no token. */
static bool paste(Preprocessor *pp, Token *left, const Token *right, Location location) {
  size_t length = (size_t)left->length + right->length;
  charge_expansion(pp, length / 2);
  char *text = NEW_ARRAY(pp->c, char, length + 1);
  memcpy(text, left->text, left->length);
  memcpy(text + left->length, right->text, right->length);
  Lexer lexer = lexer_for_string(pp->sources, text, location);
  bool is_comment = text[0] == '/' && (text[1] == '/' || text[1] == '*');
  Token joined = is_comment ? (Token){0} : lexer_next(&lexer);
  if (joined.kind == TOKEN_END || *lexer.next) {
    diagnose(pp->sources, SEVERITY_ERROR, location, "pasting formed '%s', an invalid preprocessing token", text);
    return false;
  }
  joined.flags = left->flags & TOKEN_AFTER_SPACE;
  *left = joined;
  return true;
}

static bool is_optional_part(const Macro *macro, uint32_t at) {
  const Token *token = &macro->body[at];
  return macro->is_variadic && token->kind == TOKEN_NAME && token_is(token, "__VA_OPT__");
}

static void substitute_range(const Substitution *s, uint32_t from, uint32_t to, TokenList *out);

/* Reads what starts at `*at` in the body, and steps past it. `storage` holds the tokens if nothing else does. */
static Span read_operand(const Substitution *s, uint32_t *at, bool as_written, TokenList *storage) {
  const Macro *macro = s->macro;
  uint32_t start = (*at)++;
  Token token = macro->body[start];
  token.location = s->base + start;
  storage->count = 0;
  if (token.kind == TOKEN_PARAMETER) {
    as_written |= *at < macro->body_count && macro->body[*at].kind == TOKEN_PASTE;
    return as_written ? written_argument(s, token.length) : expanded_argument(s, token.length);
  }
  if (is_optional_part(macro, start)) {
    for (uint32_t depth = 0; (depth += (uint32_t)((macro->body[*at].kind == '(') - (macro->body[*at].kind == ')')));)
      ++*at;
    if (expanded_argument(s, macro->parameter_count - 1).count) substitute_range(s, start + 2, *at, storage);
    ++*at;
    return span_of(storage);
  }
  if (token.kind == '#' && macro->kind == MACRO_FUNCTION) {
    token = stringize(s->pp, read_operand(s, at, true, storage), token.location);
    storage->count = 0;
  }
  LIST_PUSH(s->pp->c, *storage, token);
  return span_of(storage);
}

/* GNU C's `, ## __VA_ARGS__`, with `at` on its last token, pastes nothing, and loses the comma without arguments. */
static bool is_optional_comma(const Macro *macro, uint32_t at) {
  const Token *token = &macro->body[at];
  return macro->is_variadic && token->kind == TOKEN_PARAMETER && token->length == macro->parameter_count - 1 &&
         token[-2].kind == ',';
}

static void substitute_range(const Substitution *s, uint32_t from, uint32_t to, TokenList *out) {
  Preprocessor *pp = s->pp;
  TokenList *storage = take_list(pp);
  /* Where the run of pasted operands starts in `out`. If they were all empty, there is nothing to paste to. */
  uint32_t run_start = 0;
  uint8_t space = 0;
  for (uint32_t at = from; at < to;) {
    Location location = s->base + at;
    bool pastes = s->macro->body[at].kind == TOKEN_PASTE;
    at += pastes;
    bool is_comma = pastes && is_optional_comma(s->macro, at);
    if (!pastes) {
      run_start = out->count;
      space |= s->macro->body[at].flags & TOKEN_AFTER_SPACE;
    }
    Span span = read_operand(s, &at, pastes, storage);
    bool has_left = out->count > run_start;
    if (is_comma && has_left && !span.count) out->count--;
    for (uint32_t i = 0; i < span.count; i++) {
      Token token = span.tokens[i];
      if (!i && has_left && !is_comma && paste(pp, &out->items[out->count - 1], &token, location)) continue;
      if (!i && !is_comma) token.flags = (uint8_t)((token.flags & ~TOKEN_AFTER_SPACE) | space);
      space = 0;
      append_token(pp, out, token);
    }
  }
  release_list(pp, storage);
}

TokenList *substitute(Preprocessor *pp, const Macro *macro, const Arguments *arguments, Location used_at) {
  TokenList *few[FEW_PARAMETERS] = {0}, *out = take_list(pp);
  Substitution s = {pp, macro, arguments, few,
                    sources_add_expansion(pp->sources, macro->name, macro->body, macro->body_count, used_at)};
  if (macro->parameter_count > FEW_PARAMETERS) s.expanded = NEW_ARRAY(pp->c, TokenList *, macro->parameter_count);
  substitute_range(&s, 0, macro->body_count, out);
  for (uint32_t i = 0; i < macro->parameter_count; i++)
    if (s.expanded[i]) release_list(pp, s.expanded[i]);
  return out;
}
