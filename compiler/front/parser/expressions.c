/* The grammar of expressions (C99 6.5). Only what is nested in the source makes the parser recur. */
#include "compiler/front/parser/parser.h"

enum { PRECEDENCE_LEVELS = 10 };

static Expr *parse_cast(Front *f);

ExprList parse_arguments(Front *f) {
  ExprList arguments = {0};
  if (token_accept(f, ')')) return arguments;
  do {
    Expr *argument = expr_value(f, parse_assignment(f));
    SCRATCH_PUSH(f->c, arguments, argument);
  } while (token_accept(f, ','));
  token_expect(f, ')');
  return arguments;
}

static Expr *parse_member(Front *f, Expr *x) {
  bool is_arrow = token_advance(f).kind == TOKEN_ARROW;
  f->location = f->token.location;
  Name *name = token_expect_name(f);
  if (!is_arrow) return expr_member(f, x, name);
  x = expr_value(f, x);
  if (x->type->kind == TYPE_POINTER) return expr_member(f, expr_dereference(f, x), name);
  return expr_error(f, "member reference type '%s' is not a pointer; did you mean to use '.'?", type_text(f, x->type));
}

static Expr *parse_postfix(Front *f, Expr *x) {
  for (;;) {
    int kind = f->token.kind;
    Location location = f->token.location;
    if (token_accept(f, '[')) {
      Expr *index = parse_expression(f);
      token_expect(f, ']');
      f->location = x->location;
      x = expr_subscript(f, x, index);
    } else if (token_accept(f, '(')) {
      ExprList arguments = parse_arguments(f);
      f->location = x->location;
      x = expr_call(f, x, &arguments);
    } else if (kind == '.' || kind == TOKEN_ARROW) {
      x = parse_member(f, x);
    } else if (token_accept(f, TOKEN_INCREMENT) || token_accept(f, TOKEN_DECREMENT)) {
      f->location = location;
      x = expr_increment(f, kind, x, true);
    } else {
      return x;
    }
  }
}

static bool starts_type_in_parentheses(Front *f) {
  return f->token.kind == '(' && token_starts_specifiers(token_peek(f));
}

static Type *parse_type_in_parentheses(Front *f) {
  Location location = token_advance(f).location;
  Type *type = parse_type_name(f);
  token_expect(f, ')');
  f->location = location;
  return type;
}

/* A variable has its own alignment, and a member of a packed struct less than its type's. */
static uint32_t alignment_of(const Expr *x, const Type *type) {
  if (!x || x->kind != EXPR_OBJECT) return type_align(type);
  bool is_variable = x->operands[0]->kind == EXPR_ADDRESS && x->operands[0]->symbol->type == type;
  return is_variable || x->align < type_align(type) ? x->align : type_align(type);
}

/* sizeof, _Alignof and vec_step. */
static Expr *parse_measure(Front *f) {
  Token word = token_advance(f);
  Type *type = starts_type_in_parentheses(f) ? parse_type_in_parentheses(f) : NULL;
  Expr *x = !type ? parse_cast(f) : f->token.kind == '{' ? parse_postfix(f, parse_compound_literal(f, type)) : NULL;
  if (x) type = x->kind == EXPR_FUNCTION ? expr_value(f, x)->type : x->type;
  f->location = word.location;
  Keyword keyword = token_keyword(&word);
  if (keyword == KEYWORD_VEC_STEP && type_is_aggregate(type))
    return expr_error(f, "'vec_step' requires built-in scalar or vector type, '%s' invalid", type_text(f, type));
  if (keyword == KEYWORD_VEC_STEP) return expr_int(f, type->lanes == 3 ? 4 : type->lanes);
  if (!type_is_complete(type))
    return expr_error(f, "invalid application of '%s' to an incomplete type '%s'", word.name->text, type_text(f, type));
  return expr_constant(f, type_address_sized(f, false),
                       keyword == KEYWORD_SIZEOF ? type_size(type) : alignment_of(x, type));
}

static Expr *parse_unary(Front *f) {
  int kind = f->token.kind;
  Keyword keyword = token_keyword(&f->token);
  if (keyword >= KEYWORD_SIZEOF && keyword <= KEYWORD_VEC_STEP) return parse_measure(f);
  if (token_accept_keyword(f, KEYWORD_EXTENSION)) return parse_cast(f);
  bool is_step = kind == TOKEN_INCREMENT || kind == TOKEN_DECREMENT;
  if (!is_step && kind != '&' && kind != '*' && kind != '+' && kind != '-' && kind != '~' && kind != '!')
    return parse_postfix(f, parse_primary(f));
  Location location = token_advance(f).location;
  Expr *x = parse_cast(f);
  f->location = location;
  if (is_step) return expr_increment(f, kind, x, false);
  return kind == '&' ? expr_address_of(f, x) : kind == '*' ? expr_dereference(f, x) : expr_unary(f, kind, x);
}

/* Whatever follows a vector literal applies to the literal, and not to its last parenthesis. */
static Expr *parse_after_type(Front *f, Type *type) {
  Location location = f->location;
  if (f->token.kind == '{') return parse_postfix(f, parse_compound_literal(f, type));
  bool is_literal = type_is_vector(type) && f->token.kind == '(' && !starts_type_in_parentheses(f);
  if (is_literal && token_peek(f)->kind != '{') {
    token_advance(f);
    ExprList parts = parse_arguments(f);
    /* In `(int4)(p)[0]` the parenthesis only begins the operand of a cast. */
    bool is_cast = parts.count == 1 && !type_has_numbers(parts.items[0]->type);
    Expr *operand = is_cast ? parse_postfix(f, parts.items[0]) : NULL;
    f->location = location;
    return is_cast ? expr_cast(f, operand, type) : parse_postfix(f, expr_vector_literal(f, type, &parts, false));
  }
  Expr *x = parse_cast(f);
  f->location = location;
  return expr_cast(f, x, type);
}

static Expr *parse_cast(Front *f) {
  front_nest(f);
  Expr *x = starts_type_in_parentheses(f) ? parse_after_type(f, parse_type_in_parentheses(f)) : parse_unary(f);
  front_unnest(f);
  return x;
}

static int precedence(int kind) {
  switch (kind) {
  case TOKEN_LOGICAL_OR: return 1;
  case TOKEN_LOGICAL_AND: return 2;
  case '|': return 3;
  case '^': return 4;
  case '&': return 5;
  case TOKEN_EQUAL:
  case TOKEN_NOT_EQUAL: return 6;
  case '<':
  case '>':
  case TOKEN_LESS_EQUAL:
  case TOKEN_GREATER_EQUAL: return 7;
  case TOKEN_SHIFT_LEFT:
  case TOKEN_SHIFT_RIGHT: return 8;
  case '+':
  case '-': return 9;
  case '*':
  case '/':
  case '%': return PRECEDENCE_LEVELS;
  default: return 0;
  }
}

static bool is_always(const Expr *condition, bool truth) {
  return expr_is_integer_constant(condition) && (condition->bits[0] != 0) == truth;
}

static bool skips_right(int kind, const Expr *left) {
  return (kind == TOKEN_LOGICAL_AND || kind == TOKEN_LOGICAL_OR) && is_always(left, kind == TOKEN_LOGICAL_OR);
}

static Expr *parse_binary(Front *f) {
  /* Left operands whose operators bind ever more tightly. */
  struct {
    Expr *left;
    int kind;
    Location location;
  } waiting[PRECEDENCE_LEVELS];
  for (uint32_t count = 0;; count++) {
    Expr *x = parse_cast(f);
    int level = precedence(f->token.kind);
    for (; count && precedence(waiting[count - 1].kind) >= level; count--) {
      f->dead_depth -= skips_right(waiting[count - 1].kind, waiting[count - 1].left);
      f->location = waiting[count - 1].location;
      x = expr_binary(f, waiting[count - 1].kind, waiting[count - 1].left, x);
    }
    if (!level) return x;
    waiting[count].left = expr_value(f, x);
    f->dead_depth += skips_right(f->token.kind, waiting[count].left);
    waiting[count].kind = f->token.kind;
    waiting[count].location = token_advance(f).location;
  }
}

typedef struct Choice {
  Expr *condition, *if_true;
  Location location;
} Choice;

static Expr *parse_conditional(Front *f) {
  LIST(Choice) chain = {0};
  uint32_t dead_depth = f->dead_depth;
  Expr *x = parse_binary(f);
  while (f->token.kind == '?') {
    Location location = token_advance(f).location;
    Expr *condition = expr_value(f, x);
    front_nest(f);
    f->dead_depth += is_always(condition, false);
    Expr *if_true = f->token.kind == ':' ? condition : parse_expression(f);
    f->dead_depth += is_always(condition, true) - is_always(condition, false);
    front_unnest(f);
    token_expect(f, ':');
    SCRATCH_PUSH(f->c, chain, (Choice){condition, if_true, location});
    x = parse_binary(f);
  }
  f->dead_depth = dead_depth;
  while (chain.count) {
    const Choice *choice = &chain.items[--chain.count];
    f->location = choice->location;
    x = expr_conditional(f, choice->condition, choice->if_true, x);
  }
  return x;
}

Expr *parse_assignment(Front *f) {
  static const uint8_t operators[] = {'*', '/', '%', '+', '-', TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT, '&', '^', '|'};
  /* With parse_cast's, a parenthesis counts as two levels: it takes twice the stack of any other. */
  front_nest(f);
  Expr *object = parse_conditional(f);
  front_unnest(f);
  int kind = f->token.kind;
  if (kind != '=' && (kind < TOKEN_MULTIPLY_ASSIGN || kind > TOKEN_OR_ASSIGN)) return object;
  Location location = token_advance(f).location;
  front_nest(f);
  Expr *value = parse_assignment(f);
  front_unnest(f);
  f->location = location;
  return expr_assign(f, kind == '=' ? '=' : operators[kind - TOKEN_MULTIPLY_ASSIGN], object, value);
}

Expr *parse_expression(Front *f) {
  Expr *x = parse_assignment(f);
  while (token_accept(f, ',')) {
    Expr *first = expr_discard(f, x);
    x = expr_then(f, first, expr_value(f, parse_assignment(f)));
  }
  return x;
}

Expr *parse_integer_constant(Front *f, const char *what) {
  Location location = f->token.location;
  Expr *x = expr_value(f, parse_conditional(f));
  f->location = location;
  return expr_is_integer_constant(x) ? x : expr_error(f, "%s is not an integer constant expression", what);
}
