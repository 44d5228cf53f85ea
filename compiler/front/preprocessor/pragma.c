/* #pragma and _Pragma. Those that nobody here knows are ignored (C99 6.10.6). */
#include "compiler/front/preprocessor/state.h"

typedef struct SavedMacro {
  Macro *macro;
  struct SavedMacro *older;
} SavedMacro;

/* `line` ends with TOKEN_END. */
static void hand_to_parser(Preprocessor *pp, const TokenList *line, bool expands, Location location) {
  TokenList *rest = expands ? expand_alone(pp, line->items + 1, line->count - 2) : NULL, *out = take_list(pp);
  append_token(pp, out, (Token){.kind = TOKEN_PRAGMA, .location = location, .text = ""});
  for (uint32_t i = 0; i < (rest ? 1 : line->count - 1); i++) append_token(pp, out, line->items[i]);
  for (uint32_t i = 0; rest && i < rest->count; i++) append_token(pp, out, rest->items[i]);
  append_token(pp, out, line->items[line->count - 1]);
  out->items[out->count - 1].kind = TOKEN_PRAGMA_END;
  for (uint32_t i = 0; i < out->count; i++) out->items[i].flags |= TOKEN_IS_FINAL;
  if (rest) release_list(pp, rest);
  push_context(pp, out, NULL);
}

static void push_or_pop_macro(Preprocessor *pp, const Token *tokens) {
  if (tokens[1].kind != '(' || tokens[2].kind != TOKEN_STRING || tokens[3].kind != ')') {
    diagnose(pp->sources, SEVERITY_ERROR, tokens->location, "#pragma %s takes a string in parentheses",
             tokens->name->text);
    return;
  }
  Name *name = sources_name(pp->sources, tokens[2].text + 1, tokens[2].length - 2);
  void **slot = map_slot(pp->c, &pp->saved_macros, name->text, name->length);
  const SavedMacro *top = *slot;
  if (token_is(tokens, "push_macro")) {
    SavedMacro saved = {find_macro(pp, name), *slot};
    *slot = arena_copy(pp->c, &saved, sizeof saved);
  } else if (top) {
    set_macro(pp, name, top->macro);
    *slot = top->older;
  }
}

static void show_message(Preprocessor *pp, const TokenList *line, Severity severity) {
  TokenList *tokens = expand_alone(pp, line->items + 1, line->count - 2);
  const char *message = "";
  for (uint32_t i = 0, length = 0; i < tokens->count; i++) {
    if (tokens->items[i].kind != TOKEN_STRING) continue;
    message = arena_format(pp->c, "%.1000s%s", message, literal_string(pp->sources, &tokens->items[i], &length));
  }
  release_list(pp, tokens);
  diagnose(pp->sources, severity, line->items->location, "%s", message);
}

static bool enables_halves(const Token *words) {
  return token_is(words, "OPENCL") && token_is(words + 1, "EXTENSION") && token_is(words + 2, "cl_khr_fp16") &&
         words[3].kind == ':' && token_is(words + 4, "enable");
}

void run_pragma(Preprocessor *pp, Lexer *lexer, Location location) {
  TokenList *line = take_list(pp);
  do append_token(pp, line, lexer_next(lexer));
  while (line->items[line->count - 1].kind != TOKEN_END);
  const Token *name = line->items;
  if (enables_halves(name)) predefine_half_macros(pp->sources);
  if (token_is(name, "once"))
    include_only_once(pp);
  else if (token_is(name, "unroll") || token_is(name, "pack"))
    hand_to_parser(pp, line, true, location);
  else if (token_is(name, "OPENCL") || token_is(name, "nounroll") || token_is(name, "STDC"))
    hand_to_parser(pp, line, false, location);
  else if (token_is(name, "push_macro") || token_is(name, "pop_macro"))
    push_or_pop_macro(pp, name);
  else if (token_is(name, "message") || (token_is(name, "GCC") && token_is(name + 1, "warning")))
    show_message(pp, line, SEVERITY_WARNING);
  else if (token_is(name, "GCC") && token_is(name + 1, "error"))
    show_message(pp, line, SEVERITY_ERROR);
  release_list(pp, line);
}

/* C99 6.10.9. */
void run_pragma_operator(Preprocessor *pp, const Token *keyword) {
  /* Keeps a _Pragma in the operand from running. */
  pp->expansion_depth++;
  Token open = next_expanded(pp), string = next_expanded(pp), close = next_expanded(pp);
  pp->expansion_depth--;
  if (open.kind != '(' || string.kind != TOKEN_STRING || close.kind != ')')
    diagnose(pp->sources, SEVERITY_FATAL, keyword->location, "_Pragma takes a string in parentheses");
  charge_expansion(pp, string.length);
  char *text = NEW_ARRAY(pp->c, char, string.length), *out = text;
  for (const char *p = string.text + 1 + (string.text[0] == 'L'); p < string.text + string.length - 1; p++) {
    if (p[0] == '\\' && (p[1] == '\\' || p[1] == '"')) p++;
    *out++ = *p;
  }
  Lexer lexer = lexer_for_string(pp->sources, text, keyword->location);
  run_pragma(pp, &lexer, keyword->location);
}
