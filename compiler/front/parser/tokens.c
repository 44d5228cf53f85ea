/* The parser's view of the tokens, and its recovery from syntax errors. */
#include <string.h>

#include "compiler/front/parser/parser.h"
#include "compiler/support/buffer.h"

/* An unroll pragma stays in the stream as one TOKEN_PRAGMA with its name, for the next statement. */
static Token fetch(Front *f) {
  for (;;) {
    Token token = preprocessor_next(f->stream.preprocessor);
    if (token.kind != TOKEN_PRAGMA) return token;
    Token name = preprocessor_next(f->stream.preprocessor);
    if (name.kind != TOKEN_NAME || !strstr(name.name->text, "unroll")) {
      pragma_obey(f, name);
      continue;
    }
    name.kind = TOKEN_PRAGMA;
    return name;
  }
}

bool token_release_typeof(Front *f) {
  if (token_keyword(&f->token) != KEYWORD_TYPEOF || *f->token.name->text == '_') return false;
  f->token.name->keyword = KEYWORD_NONE;
  return true;
}

void token_start(Front *f, Preprocessor *preprocessor) {
  f->stream = (TokenStream){.preprocessor = preprocessor};
  f->token = fetch(f);
}

Token token_advance(Front *f) {
  TokenStream *stream = &f->stream;
  Token left = f->token;
  if (left.kind == TOKEN_END) return left;
  stream->braces += (left.kind == '{') - (left.kind == '}');
  stream->parentheses += (left.kind == '(') - (left.kind == ')');
  stream->previous = left;
  f->token = stream->has_ahead ? stream->ahead : fetch(f);
  stream->has_ahead = false;
  if (token_keyword(&f->token) == KEYWORD_TYPEOF && token_peek(f)->kind != '(') token_release_typeof(f);
  return left;
}

const Token *token_peek(Front *f) {
  if (f->token.kind == TOKEN_END) return &f->token;
  if (!f->stream.has_ahead) f->stream.ahead = fetch(f);
  f->stream.has_ahead = true;
  return &f->stream.ahead;
}

bool token_accept(Front *f, int kind) {
  if (f->token.kind != kind) return false;
  token_advance(f);
  return true;
}

bool token_accept_keyword(Front *f, Keyword keyword) {
  return token_keyword(&f->token) == keyword && token_accept(f, TOKEN_NAME);
}

static void start_unwinding(Front *f) {
  if (f->stream.is_unwinding) return;
  f->stream.is_unwinding = true;
  f->stream.held = f->token;
  f->token.kind = TOKEN_END;
}

static void report(Front *f, Location location, const char *message) {
  if (f->stream.is_unwinding || f->stream.has_reported_end) return;
  f->stream.has_reported_end = f->token.kind == TOKEN_END;
  front_name_error(f, f->stream.has_reported_end ? sources_after(f->sources, &f->stream.previous) : location, "%s",
                   message);
}

void syntax_error(Front *f, const char *format, ...) {
  Buffer message = {.c = f->c};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&message, format, arguments);
  va_end(arguments);
  report(f, f->token.location, buffer_string(&message));
  start_unwinding(f);
}

void token_expect(Front *f, int kind) {
  if (token_accept(f, kind)) return;
  if (kind == TOKEN_PRAGMA_END)
    syntax_error(f, "extra tokens at end of '#pragma unroll'");
  else
    syntax_error(f, "expected '%c'", kind);
}

void token_expect_semicolon(Front *f, const char *after) {
  if (token_accept(f, ';')) return;
  const Token *previous = &f->stream.previous;
  report(f, sources_after(f->sources, previous), arena_format(f->c, "expected ';' %s", after));
  bool ends_line =
      sources_position(f->sources, previous->location).line != sources_position(f->sources, f->token.location).line;
  if (!ends_line && f->token.kind != '}') start_unwinding(f);
}

Name *token_expect_name(Front *f) {
  if (token_is_identifier(&f->token)) return token_advance(f).name;
  if (f->token.kind == TOKEN_NAME)
    syntax_error(f, "expected identifier; '%s' is a keyword", f->token.name->text);
  else
    syntax_error(f, "expected identifier");
  return arena_copy(f->c, &(Name){.text = ""}, sizeof(Name));
}

void token_skip_parentheses(Front *f) {
  int32_t outside = f->stream.parentheses;
  token_expect(f, '(');
  while (f->stream.parentheses > outside && f->token.kind != TOKEN_END) token_advance(f);
}

void token_recover(Front *f, int32_t braces) {
  TokenStream *stream = &f->stream;
  f->is_poisoned = false;
  if (!stream->is_unwinding) return;
  stream->is_unwinding = false;
  f->token = stream->held;
  bool skips_semicolons = stream->is_in_for_header;
  stream->is_in_for_header = false;
  while (f->token.kind != TOKEN_END) {
    if (f->token.kind == '}' && braces > 0 && stream->braces <= braces) return;
    int kind = token_advance(f).kind;
    if (stream->braces < braces) stream->braces = braces;
    if (stream->braces > braces) continue;
    skips_semicolons &= kind != ')';
    if (kind == ';' && !skips_semicolons) return;
    bool goes_on = token_keyword(&f->token) == KEYWORD_ELSE ||
                   (braces == 0 && token_is_identifier(&f->token) && token_peek(f)->kind == ';');
    if (kind == '}' && !goes_on && f->token.kind != ')' && f->token.kind != ',') return;
  }
  stream->has_reported_end = true;
}
