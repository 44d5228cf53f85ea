/* #if and its kin (C99 6.10.1). */
#include "compiler/front/preprocessor/state.h"

typedef enum Role { ROLE_NONE, ROLE_OPENS, ROLE_CONTINUES, ROLE_CLOSES } Role;
typedef enum Test { TEST_NONE, TEST_EXPRESSION, TEST_DEFINED, TEST_UNDEFINED } Test;

typedef struct Directive {
  const char *name;
  Role role;
  Test test;
} Directive;

static Directive classify(const Token *name) {
  static const Directive directives[] = {
      {"if", ROLE_OPENS, TEST_EXPRESSION},       {"ifdef", ROLE_OPENS, TEST_DEFINED},
      {"ifndef", ROLE_OPENS, TEST_UNDEFINED},    {"elif", ROLE_CONTINUES, TEST_EXPRESSION},
      {"elifdef", ROLE_CONTINUES, TEST_DEFINED}, {"elifndef", ROLE_CONTINUES, TEST_UNDEFINED},
      {"else", ROLE_CONTINUES, TEST_NONE},       {"endif", ROLE_CLOSES, TEST_NONE}};
  for (uint32_t i = 0; i < COUNT_OF(directives); i++)
    if (token_is(name, directives[i].name)) return directives[i];
  return (Directive){0};
}

static bool passes(Preprocessor *pp, const Token *name, Test test) {
  TokenList *line = read_line(pp);
  const Token *first = line->items;
  bool result = test == TEST_NONE;
  if (test == TEST_NONE) {
    warn_of_extra_tokens(pp, first, name);
  } else if (test == TEST_EXPRESSION) {
    result = evaluate_condition(pp, first, line->count);
  } else if (check_macro_name(pp, first)) {
    warn_of_extra_tokens(pp, first + 1, name);
    result = (find_macro(pp, first->name) != NULL) == (test == TEST_DEFINED);
    if (test == TEST_UNDEFINED && current_input(pp)->is_untouched) current_input(pp)->guard = first->name;
  }
  release_list(pp, line);
  return result;
}

/* Returns whether the lines after the directive count. */
static bool step(Preprocessor *pp, const Token *name, Directive directive) {
  Input *input = current_input(pp);
  if (directive.role == ROLE_OPENS) LIST_PUSH(pp->c, pp->conditionals, (Conditional){.location = name->location});
  if (pp->conditionals.count == input->outer_conditionals) {
    diagnose(pp->sources, SEVERITY_ERROR, name->location, "#%s without #if", directive.name);
    return true;
  }
  if (directive.role == ROLE_CLOSES) {
    pp->conditionals.count--;
    return passes(pp, name, TEST_NONE);
  }
  if (directive.role == ROLE_CONTINUES && pp->conditionals.count == input->outer_conditionals + 1) input->guard = NULL;
  Conditional *conditional = &pp->conditionals.items[pp->conditionals.count - 1];
  if (conditional->has_else) diagnose(pp->sources, SEVERITY_ERROR, name->location, "#%s after #else", directive.name);
  conditional->has_else |= directive.test == TEST_NONE;
  if (conditional->was_taken) return false;
  conditional->was_taken = passes(pp, name, directive.test);
  return conditional->was_taken;
}

/* Skips to the name of the directive that ends the group, or to the end of the file. */
static Token skip_group(Lexer *lexer) {
  lexer->is_skipping = true;
  Token token;
  for (uint32_t depth = 0;;) {
    lexer->in_directive = false;
    token = lexer_next(lexer);
    if (token.kind == TOKEN_END) break;
    if (token.kind != '#' || !(token.flags & TOKEN_STARTS_LINE)) continue;
    lexer->in_directive = true;
    token = lexer_next(lexer);
    Role role = classify(&token).role;
    if (!depth && role >= ROLE_CONTINUES) break;
    depth += (uint32_t)((role == ROLE_OPENS) - (role == ROLE_CLOSES));
  }
  lexer->is_skipping = false;
  return token;
}

bool run_conditional(Preprocessor *pp, const Token *directive) {
  if (classify(directive).role == ROLE_NONE) return false;
  for (Token name = *directive; name.kind != TOKEN_END && !step(pp, &name, classify(&name));) {
    current_input(pp)->is_untouched = false;
    name = skip_group(&current_input(pp)->lexer);
  }
  return true;
}
