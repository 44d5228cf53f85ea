/* Picks what a line that starts with '#' does, and runs the small directives. */
#include <string.h>

#include "compiler/front/preprocessor/state.h"

TokenList *read_line(Preprocessor *pp) {
  TokenList *line = take_list(pp);
  Token token;
  do {
    token = lexer_next(&current_input(pp)->lexer);
    LIST_PUSH(pp->c, *line, token);
  } while (token.kind != TOKEN_END);
  line->count--;
  return line;
}

void warn_of_extra_tokens(Preprocessor *pp, const Token *rest, const Token *directive) {
  if (rest->kind != TOKEN_END)
    diagnose(pp->sources, SEVERITY_WARNING, rest->location, "extra tokens at end of #%.*s directive",
             (int)directive->length, directive->text);
}

static bool read_line_number(const Token *token, uint32_t *number) {
  uint64_t value = 0;
  for (uint32_t i = 0; i < token->length && value <= INT32_MAX; i++) {
    uint32_t digit = (uint32_t)token->text[i] - '0';
    if (digit > 9) return false;
    value = value * 10 + digit;
  }
  *number = (uint32_t)value;
  return token->length && value <= INT32_MAX;
}

/* `file_name` may be the end of the line. Other preprocessors put flags after it, which are of no use here. */
static void renumber(Preprocessor *pp, const Token *number, const Token *file_name, Location line_end) {
  Place place = sources_place(pp->sources, line_end);
  Renumbering renumbering = {.from = place.line_index + 1, .name = place.name};
  uint32_t length = 0;
  if (!read_line_number(number, &renumbering.line)) {
    diagnose(pp->sources, SEVERITY_ERROR, number->location, "#line needs a decimal line number");
    return;
  }
  if (file_name->kind == TOKEN_STRING)
    renumbering.name = literal_string(pp->sources, file_name, &length);
  else if (file_name->kind != TOKEN_END)
    diagnose(pp->sources, SEVERITY_ERROR, file_name->location, "the file name of #line must be a string");
  LIST_PUSH(pp->c, current_input(pp)->file->renumberings, renumbering);
}

static void run_line(Preprocessor *pp, const TokenList *line) {
  Token end = line->items[line->count];
  TokenList *tokens = expand_alone(pp, line->items, line->count);
  append_token(pp, tokens, end);
  append_token(pp, tokens, end);
  renumber(pp, &tokens->items[0], &tokens->items[1], end.location);
  release_list(pp, tokens);
}

static void run_message(Preprocessor *pp, const Token *name, Severity severity) {
  Lexer *lexer = &current_input(pp)->lexer;
  lexer->is_skipping = true;
  Token first = lexer_next(lexer), last = first;
  for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END;) last = token;
  diagnose(pp->sources, severity, name->location, "%.*s", (int)(last.text + last.length - first.text), first.text);
}

static void run_on_line(Preprocessor *pp, const Token *name, const TokenList *line) {
  if (token_is(name, "define")) {
    define_macro(pp, line->items, line->count);
  } else if (token_is(name, "undef")) {
    if (!check_macro_name(pp, line->items)) return;
    warn_of_extra_tokens(pp, line->items + 1, name);
    set_macro(pp, line->items->name, NULL);
  } else if (token_is(name, "line")) {
    run_line(pp, line);
  } else if (name->kind == TOKEN_NUMBER) {
    renumber(pp, name, line->items, line->items[line->count].location);
  } else if (name->kind == TOKEN_STRAY) {
    lexer_report_stray(pp->sources, name);
  } else if (name->kind != TOKEN_END && !token_is(name, "ident")) {
    diagnose(pp->sources, SEVERITY_ERROR, name->location, "invalid preprocessing directive");
  }
}

static void dispatch(Preprocessor *pp, const Token *name) {
  if (run_conditional(pp, name)) return;
  if (token_is(name, "include") || token_is(name, "include_next")) {
    run_include(pp, name);
  } else if (token_is(name, "pragma")) {
    run_pragma(pp, &current_input(pp)->lexer, name->location);
  } else if (token_is(name, "error") || token_is(name, "warning")) {
    run_message(pp, name, token_is(name, "error") ? SEVERITY_ERROR : SEVERITY_WARNING);
  } else {
    TokenList *line = read_line(pp);
    run_on_line(pp, name, line);
    release_list(pp, line);
  }
}

void run_directive(Preprocessor *pp) {
  uint32_t index = pp->inputs.count - 1;
  current_input(pp)->lexer.in_directive = true;
  Token name = lexer_next(&current_input(pp)->lexer);
  pp->last_location = name.location;
  dispatch(pp, &name);
  /* #include has put another input on top by now. */
  Input *input = &pp->inputs.items[index];
  input->lexer.is_skipping = true;
  while (input->lexer.in_directive && lexer_next(&input->lexer).kind != TOKEN_END) continue;
  input->lexer.in_directive = input->lexer.is_skipping = input->is_untouched = false;
}
