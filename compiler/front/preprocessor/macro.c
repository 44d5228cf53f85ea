/* The table of macros, and #define. */
#include <string.h>

#include "compiler/front/preprocessor/state.h"

static void read_body(const Preprocessor *pp, Macro *macro) {
  Lexer lexer = {pp->sources, macro->unread, macro->unread, macro->location + macro->name->length,
                 .in_directive = true};
  TokenList body = {0};
  while (!body.count || body.items[body.count - 1].kind != TOKEN_END) {
    Token token = lexer_next(&lexer);
    LIST_PUSH(pp->c, body, token);
  }
  macro->body = body.items;
  macro->body_count = body.count - 1;
  macro->unread = NULL;
}

Macro *find_macro(const Preprocessor *pp, const Name *name) {
  Macro *macro = pp->audience & FOR_USER ? name->macro : name->library_macro;
  while (macro && macro->owner && macro->owner != pp) macro = macro->hidden;
  if (macro && macro->unread) read_body(pp, macro);
  return macro && macro->kind != MACRO_UNDEFINED ? macro : NULL;
}

void set_macro(Preprocessor *pp, Name *name, Macro *macro) {
  if (pp->audience & FOR_USER) name->macro = macro;
  if (pp->audience & FOR_LIBRARY) name->library_macro = macro;
  if (pp->audience != FOR_ONE_PIECE) return;
  Macro *own = NEW(pp->c, Macro);
  *own = macro ? *macro : (Macro){.kind = MACRO_UNDEFINED};
  own->owner = pp;
  own->hidden = name->library_macro;
  name->library_macro = own;
  LIST_PUSH(pp->c, pp->own_names, name);
}

void forget_own_macros(Preprocessor *pp) {
  while (pp->own_names.count) {
    Name *name = pp->own_names.items[--pp->own_names.count];
    const Macro *macro = name->library_macro;
    if (macro && macro->owner == pp) name->library_macro = macro->hidden;
  }
}

static bool refuse(Preprocessor *pp, const Token *token, const char *message) {
  diagnose(pp->sources, SEVERITY_ERROR, token->location, "%s", message);
  return false;
}

bool check_macro_name(Preprocessor *pp, const Token *token) {
  if (token->kind == TOKEN_END) return refuse(pp, token, "macro name missing");
  if (token->kind != TOKEN_NAME) return refuse(pp, token, "macro name must be an identifier");
  return true;
}

/* Reads from after the '('. `parameters` maps each name to its first token, whose distance from the first one's
 * gives its index. Returns the start of the body, or NULL after an error. */
static const Token *read_parameters(Preprocessor *pp, const Token *token, Macro *macro, Map *parameters) {
  if (token->kind == ')') return token + 1;
  for (;; token++) {
    const Name *name = token->name;
    if (token->kind == TOKEN_ELLIPSIS) name = sources_name(pp->sources, "__VA_ARGS__", strlen("__VA_ARGS__"));
    if (!name) return refuse(pp, token, "expected a parameter name"), NULL;
    void **slot = map_slot(pp->c, parameters, name->text, name->length);
    if (*slot) return refuse(pp, token, "duplicate macro parameter name"), NULL;
    *slot = (void *)token;
    macro->parameter_count++;
    if (token->kind == TOKEN_NAME && token[1].kind == TOKEN_ELLIPSIS) token++;
    macro->is_variadic = token->kind == TOKEN_ELLIPSIS;
    token++;
    if (token->kind == ')') return token + 1;
    if (token->kind != ',' || macro->is_variadic) return refuse(pp, token, "missing ')' in macro parameter list"), NULL;
  }
}

static bool starts_optional_part(const Macro *macro, const Token *token) {
  return macro->is_variadic && token->kind == TOKEN_NAME && token_is(token, "__VA_OPT__");
}

static bool check_optional_part(Preprocessor *pp, const Macro *macro, const Token *start) {
  const Token *token = start + 1;
  if (token->kind != '(') return refuse(pp, token, "missing '(' after __VA_OPT__");
  for (uint32_t depth = 0; (depth += (uint32_t)((token->kind == '(') - (token->kind == ')'))); token++) {
    if (token->kind == TOKEN_END) return refuse(pp, start, "missing ')' after __VA_OPT__");
    if (starts_optional_part(macro, token)) return refuse(pp, token, "__VA_OPT__ cannot be nested");
  }
  if (start[2].kind == TOKEN_PASTE || token[-1].kind == TOKEN_PASTE)
    return refuse(pp, start, "'##' cannot appear at either end of __VA_OPT__");
  return true;
}

static bool check_body(Preprocessor *pp, const Macro *macro) {
  for (const Token *token = macro->body; token->kind != TOKEN_END; token++) {
    if (token->kind == TOKEN_PASTE && (token == macro->body || token[1].kind == TOKEN_END))
      return refuse(pp, token, "'##' cannot appear at either end of a macro");
    if (token->kind == '#' && macro->kind == MACRO_FUNCTION && token[1].kind != TOKEN_PARAMETER &&
        !starts_optional_part(macro, token + 1))
      return refuse(pp, token, "'#' is not followed by a macro parameter");
    if (starts_optional_part(macro, token) && !check_optional_part(pp, macro, token)) return false;
  }
  return true;
}

static bool are_alike(const Macro *a, const Macro *b) {
  if (a->kind != b->kind || a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic ||
      a->body_count != b->body_count)
    return false;
  for (uint32_t i = 0; i < a->body_count; i++) {
    const Token *x = &a->body[i], *y = &b->body[i];
    if (x->kind != y->kind || x->length != y->length || (i && x->flags != y->flags)) return false;
    if (x->kind != TOKEN_PARAMETER && memcmp(x->text, y->text, x->length) != 0) return false;
  }
  return true;
}

void define_macro(Preprocessor *pp, const Token *line, uint32_t count) {
  if (!check_macro_name(pp, line)) return;
  if (token_is(line, "defined") && !refuse(pp, line, "'defined' cannot be used as a macro name")) return;
  Macro *macro = NEW(pp->c, Macro);
  *macro = (Macro){.kind = MACRO_OBJECT, .name = line->name, .location = line->location};
  Map parameters = {0};
  const Token *body = line + 1;
  if (body->kind == '(' && !(body->flags & TOKEN_AFTER_SPACE)) {
    macro->kind = MACRO_FUNCTION;
    body = read_parameters(pp, line + 2, macro, &parameters);
    if (!body) return;
  }
  macro->body_count = count - (uint32_t)(body - line);
  macro->body = arena_copy(pp->c, body, (macro->body_count + 1) * sizeof *body);
  for (Token *token = macro->body; token->kind != TOKEN_END; token++) {
    const Token *parameter = token->name ? map_get(&parameters, token->name->text, token->name->length) : NULL;
    if (!parameter) continue;
    token->kind = TOKEN_PARAMETER;
    token->length = (uint32_t)(parameter - (line + 2)) / 2;
  }
  if (!check_body(pp, macro)) return;

  const Macro *old = find_macro(pp, macro->name);
  if (old && !are_alike(old, macro)) {
    diagnose(pp->sources, SEVERITY_WARNING, macro->location, "'%s' macro redefined", macro->name->text);
    if (old->location) diagnose(pp->sources, SEVERITY_NOTE, old->location, "previous definition is here");
  }
  set_macro(pp, macro->name, macro);
}
