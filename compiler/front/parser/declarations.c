/* Declarations and the translation unit (C99 6.7 and 6.9). */
#include "compiler/front/parser/parser.h"

void declare_once(Front *f, Symbol *symbol) {
  const Symbol *previous = scope_find_here(f, symbol->name->symbol);
  if (previous == symbol) return;
  if (previous) front_clash(f, symbol->location, "redefinition of", symbol->name, previous->location);
  scope_bind(f, symbol);
}

Symbol **external_slot(Front *f, const Name *name) {
  return (Symbol **)map_slot(f->c, &f->externals, (const void *)&name, sizeof(const Name *));
}

static void declare_typedef(Front *f, const Declarator *declarator) {
  Type *type = type_copy(f, declarator->type);
  type->alias = declarator->name->text;
  if (declarator->attributes.align) type->align = declarator->attributes.align;
  if (declarator->attributes.is_packed) front_warning(f, declarator->location, "'packed' attribute ignored");
  Symbol *symbol = symbol_new(f, SYMBOL_TYPEDEF, declarator->name, type, declarator->location);
  symbol->is_invalid = f->is_poisoned;
  const Symbol *previous = scope_find_here(f, symbol->name->symbol);
  if (!previous || previous->kind != SYMBOL_TYPEDEF)
    declare_once(f, symbol);
  else if (!type_same(previous->type, type))
    front_clash(f, symbol->location, "typedef redefinition with a different type for", symbol->name,
                previous->location);
}

void parse_static_assert(Front *f) {
  token_advance(f);
  token_expect(f, '(');
  Location location = f->token.location;
  bool holds = expr_integer(parse_integer_constant(f, "static assertion expression"));
  uint32_t length = 0;
  const char *message = token_accept(f, ',') ? parse_string(f, &length) : "";
  token_expect(f, ')');
  if (!holds) front_error(f, location, "static assertion failed%s%s", length ? ": " : "", message);
  token_expect_semicolon(f, "after '_Static_assert'");
}

bool starts_declaration(Front *f) {
  if (token_keyword(&f->token) == KEYWORD_STATIC_ASSERT || token_starts_specifiers(&f->token)) return true;
  /* Two names in a row can only be an unknown type and a variable. */
  return token_is_identifier(&f->token) && !scope_find(f->token.name->symbol) && token_is_identifier(token_peek(f));
}

Stmt *parse_declaration(Front *f, const Attributes *leading) {
  if (token_keyword(&f->token) == KEYWORD_STATIC_ASSERT) {
    parse_static_assert(f);
    return NULL;
  }
  Location location = f->token.location;
  Specifiers specifiers = parse_specifiers(f);
  if (leading && leading->align > specifiers.attributes.align) specifiers.attributes.align = leading->align;
  if (token_accept(f, ';')) {
    if (!specifiers.has_tag) front_warning(f, location, "declaration does not declare anything");
    return NULL;
  }
  bool is_poisoned = f->is_poisoned;
  bool is_first = true;
  Stmt *first = NULL;
  Stmt **end = &first;
  do {
    f->is_poisoned = is_poisoned;
    Declarator declarator = parse_declarator(f, &specifiers, true);
    if (specifiers.storage == KEYWORD_TYPEDEF) {
      declare_typedef(f, &declarator);
    } else if (declarator.type->kind == TYPE_FUNCTION) {
      if (declarator.type->signature->is_old_style) parse_old_style_parameters(f, declarator.type->signature);
      Symbol *function = declare_function(f, &specifiers, &declarator);
      if (is_first && f->token.kind == '{') {
        parse_function_body(f, function, &declarator);
        return NULL;
      }
    } else {
      *end = declare_variable(f, &specifiers, &declarator);
      if (*end) end = &(*end)->next;
    }
    is_first = false;
  } while (token_accept(f, ','));
  token_expect_semicolon(f, f->current.symbol ? "at end of declaration" : "after top level declarator");
  return first;
}

void parse_translation_unit(Front *f) {
  while (f->token.kind != TOKEN_END) {
    if (f->token.kind == '}') {
      front_name_error(f, token_advance(f).location, "extraneous closing brace ('}')");
      f->stream.braces = 0;
    } else if (f->token.kind == TOKEN_PRAGMA) {
      while (f->token.kind != TOKEN_END && token_advance(f).kind != TOKEN_PRAGMA_END) {
      }
    } else if (token_is_identifier(&f->token) || starts_declaration(f)) {
      parse_declaration(f, NULL);
    } else if (!token_accept(f, ';') && !token_accept_keyword(f, KEYWORD_EXTENSION)) {
      syntax_error(f, "expected a declaration");
    }
    token_recover(f, 0);
  }
}
