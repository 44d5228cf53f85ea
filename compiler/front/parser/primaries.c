/* Literals, names and parentheses (C99 6.4.4, 6.4.5 and 6.5.1). */
#include "compiler/front/parser/parser.h"
#include "compiler/support/buffer.h"

static Expr *float_literal(Front *f, const Number *number) {
  if (number->float_suffix == 'h') return expr_float(f, type_of(f, TYPE_HALF, 1), number->as_double);
  if (number->float_suffix == 'f' || f->single_precision_constants)
    return expr_float(f, type_of(f, TYPE_FLOAT, 1), number->as_float);
  Expr *x = expr_float(f, type_of(f, TYPE_DOUBLE, 1), number->as_double);
  x->is_from_literal = !f->is_library;
  return x;
}

/* The first type that holds the value; a decimal literal skips the unsigned ones while it can. */
static Expr *integer_literal(Front *f, const Number *number) {
  uint64_t value = number->value;
  bool may_be_unsigned = number->is_unsigned || !number->is_decimal;
  bool is_long = number->long_count || value > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
  bool is_unsigned = number->is_unsigned || value > (is_long ? INT64_MAX : INT32_MAX);
  return expr_constant(f, type_of(f, (is_long ? TYPE_LONG : TYPE_INT) + is_unsigned, 1), value);
}

const char *parse_string(Front *f, uint32_t *length) {
  Buffer text = {.c = f->c};
  if (f->token.kind != TOKEN_STRING) syntax_error(f, "expected string literal");
  for (; f->token.kind == TOKEN_STRING; token_advance(f)) {
    const char *piece = literal_string(f->sources, &f->token, length);
    buffer_append(&text, piece, *length);
  }
  *length = (uint32_t)text.length;
  return buffer_string(&text);
}

static Expr *parse_name(Front *f) {
  Name *name = token_advance(f).name;
  Symbol *symbol = scope_find(name->symbol);
  if (symbol && symbol->kind != SYMBOL_FUNCTION) f->is_poisoned |= symbol->is_invalid;
  if (symbol && symbol->kind == SYMBOL_VARIABLE) return expr_variable(f, symbol);
  if (symbol && symbol->kind == SYMBOL_ENUMERATOR) return expr_constant(f, symbol->type, symbol->enumerator);
  if (!symbol && !name->is_builtin) name->is_builtin = library_has(name->text);
  if (!symbol && !name->is_builtin && !intrinsic_exists(f, name->text)) {
    front_name_error(f, f->location, "use of undeclared identifier '%s'", name->text);
    /* Once in a scope is enough. */
    symbol = variable_temporary(f, type_of(f, TYPE_INT, 1));
    symbol->name = name;
    symbol->is_invalid = true;
    if (f->current.symbol && f->token.kind != '(') scope_bind(f, symbol);
    return expr_variable(f, symbol);
  }
  Expr *function = expr_new(f, EXPR_FUNCTION, type_of(f, TYPE_VOID, 1), 0, NULL);
  function->name = name;
  return function;
}

/* GNU's ({ ... }). No case of an outer switch may lie inside. */
static Expr *parse_statement_expression(Front *f) {
  if (!f->current.symbol) {
    syntax_error(f, "statement expression not allowed at file scope");
    return expr_int(f, 1);
  }
  Expr *statements = expr_new(f, EXPR_STATEMENTS, type_of(f, TYPE_VOID, 1), 0, NULL);
  Expr *value = NULL;
  Stmt *outer_switch = f->current.innermost_switch;
  f->current.innermost_switch = NULL;
  scope_open(f);
  statements->body = parse_block(f, &value);
  scope_close(f);
  f->current.innermost_switch = outer_switch;
  if (!value) return statements;
  return statements->body->body ? expr_then(f, statements, value) : value;
}

static Expr *parse_parentheses(Front *f) {
  token_advance(f);
  Expr *x = f->token.kind == '{' ? parse_statement_expression(f) : parse_expression(f);
  token_expect(f, ')');
  x->is_bare_assignment = x->is_bare_comparison = false;
  return x;
}

static Expr *parse_word(Front *f) {
  Keyword keyword = token_keyword(&f->token);
  if (keyword >= KEYWORD_SELECTION) return parse_special_form(f);
  if (!keyword && !token_starts_specifiers(&f->token)) return parse_name(f);
  if (keyword < KEYWORD_TRUE) {
    syntax_error(f, keyword ? "expected expression" : "unexpected type name '%s': expected expression",
                 f->token.name->text);
    return expr_int(f, 1);
  }
  token_advance(f);
  if (keyword != KEYWORD_FUNCTION_NAME) return expr_constant(f, type_of(f, TYPE_BOOL, 1), keyword == KEYWORD_TRUE);
  const Name *name = f->current.symbol ? f->current.symbol->name : NULL;
  return expr_string(f, name ? name->text : "", name ? name->length : 0);
}

Expr *parse_primary(Front *f) {
  f->location = f->token.location;
  switch (f->token.kind) {
  case TOKEN_NAME: return parse_word(f);
  case '(': return parse_parentheses(f);
  case TOKEN_NUMBER: {
    Number number = literal_number(f->sources, &f->token);
    token_advance(f);
    return number.is_float ? float_literal(f, &number) : integer_literal(f, &number);
  }
  case TOKEN_CHARACTER: {
    int32_t character = literal_character(f->sources, &f->token);
    token_advance(f);
    return expr_int(f, character);
  }
  case TOKEN_STRING: {
    uint32_t length = 0;
    const char *text = parse_string(f, &length);
    return expr_string(f, text, length);
  }
  default:
    syntax_error(f, f->token.kind == '^' ? "blocks are not supported" : "expected expression");
    return expr_int(f, 1);
  }
}
