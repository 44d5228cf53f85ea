/* Statements (C99 6.8). */
#include <string.h>

#include "compiler/front/parser/parser.h"

static Stmt *block_of(Front *f, Stmt *first) {
  Stmt *block = stmt_new(f, STMT_BLOCK, NULL);
  block->body = first;
  for (const Stmt *each = first; each; each = each->next)
    block->never_ends = each->kind != STMT_LABEL && each->kind != STMT_CASE && (block->never_ends || each->never_ends);
  return block;
}

static Expr *parse_test(Front *f) {
  Expr *x = parse_expression(f);
  if (x->is_bare_assignment)
    front_warning(f, x->location, "using the result of an assignment as a condition without parentheses");
  f->location = x->location;
  return expr_condition(f, x);
}

static Expr *parse_test_in_parentheses(Front *f) {
  token_expect(f, '(');
  Expr *test = parse_test(f);
  token_expect(f, ')');
  f->is_poisoned = false;
  return test;
}

static Expr *discard(Front *f, Expr *x) {
  if (x->is_bare_comparison) front_warning(f, x->location, "comparison result unused");
  return expr_discard(f, x);
}

static bool is_known(const Expr *test, bool truth) {
  return test ? test->kind == EXPR_CONSTANT && test->bits[0] == truth : truth;
}

/* A branch that cannot be entered is dropped, so it may call what nothing defines. */
static Stmt *parse_branch(Front *f, bool is_dead) {
  uint32_t entries = f->current.entry_count;
  f->dead_depth += is_dead;
  Stmt *branch = parse_statement(f);
  f->dead_depth -= is_dead;
  return is_dead && entries == f->current.entry_count ? block_of(f, NULL) : branch;
}

/* A chain of `else if` is no nesting. */
static Stmt *parse_if(Front *f) {
  Stmt *first = NULL;
  Stmt **place = &first;
  bool never_ends = true;
  bool is_settled = false;
  bool has_else = false;
  while (token_accept_keyword(f, KEYWORD_IF)) {
    Stmt *statement = *place = stmt_new(f, STMT_IF, parse_test_in_parentheses(f));
    bool is_dead = is_settled || is_known(statement->expr, false);
    statement->body = parse_branch(f, is_dead);
    never_ends &= is_dead || statement->body->never_ends;
    is_settled |= is_known(statement->expr, true);
    place = &statement->otherwise;
    has_else = token_accept_keyword(f, KEYWORD_ELSE);
    if (!has_else) break;
  }
  if (has_else) *place = parse_branch(f, is_settled);
  first->never_ends = never_ends && (is_settled || (has_else && (*place)->never_ends));
  return first;
}

static void parse_for_header(Front *f, Stmt *loop, Stmt **initialization) {
  token_expect(f, '(');
  f->stream.is_in_for_header = true;
  if (starts_declaration(f)) {
    *initialization = parse_declaration(f, NULL);
  } else {
    if (f->token.kind != ';') *initialization = stmt_new(f, STMT_EXPRESSION, discard(f, parse_expression(f)));
    token_expect(f, ';');
  }
  if (f->token.kind != ';') loop->expr = parse_test(f);
  token_expect(f, ';');
  if (f->token.kind != ')') loop->step = discard(f, parse_expression(f));
  token_expect(f, ')');
  f->stream.is_in_for_header = f->stream.is_unwinding;
  f->is_poisoned = false;
}

static Stmt *parse_loop(Front *f, uint32_t unroll) {
  Stmt *loop = stmt_new(f, STMT_LOOP, NULL);
  Stmt *first = NULL;
  Keyword keyword = token_keyword(&f->token);
  loop->number = unroll;
  loop->tests_last = keyword == KEYWORD_DO;
  token_advance(f);
  scope_open(f);
  FunctionState *current = &f->current;
  Stmt *outer_breakable = current->breakable;
  Stmt *outer_loop = current->loop;
  /* A jump out of a statement expression in the header would have no clear target. */
  current->breakable = current->loop = NULL;
  if (keyword == KEYWORD_FOR) parse_for_header(f, loop, &first);
  if (keyword == KEYWORD_WHILE) loop->expr = parse_test_in_parentheses(f);
  current->breakable = current->loop = loop;
  loop->body = parse_statement(f);
  current->breakable = current->loop = NULL;
  if (loop->tests_last) {
    if (!token_accept_keyword(f, KEYWORD_WHILE)) syntax_error(f, "expected 'while' in do/while loop");
    loop->expr = parse_test_in_parentheses(f);
    token_expect_semicolon(f, "after do/while statement");
  }
  current->breakable = outer_breakable;
  current->loop = outer_loop;
  scope_close(f);
  bool never_repeats = loop->tests_last && loop->body->never_ends && !loop->has_continue;
  loop->never_ends = !loop->has_break && (never_repeats || is_known(loop->expr, true));
  Stmt **end = &first;
  while (*end) end = &(*end)->next;
  *end = loop;
  return first == loop ? loop : block_of(f, first);
}

static Stmt *parse_switch(Front *f) {
  token_advance(f);
  token_expect(f, '(');
  Expr *selector = expr_promote(f, parse_expression(f));
  token_expect(f, ')');
  f->location = selector->location;
  if (!type_is_integer(selector->type))
    selector =
        expr_error(f, "statement requires expression of integer type ('%s' invalid)", type_text(f, selector->type));
  Stmt *statement = stmt_new(f, STMT_SWITCH, selector);
  statement->cases = NEW(f->c, Cases);
  if (type_is_signed(selector->type)) statement->cases->bias = 1ULL << (8 * type_size(selector->type) - 1);
  Stmt *outer_breakable = f->current.breakable;
  Stmt *outer_switch = f->current.innermost_switch;
  f->current.breakable = f->current.innermost_switch = statement;
  Stmt *body = parse_statement(f);
  statement->body = body->kind == STMT_BLOCK ? body : block_of(f, body);
  f->current.breakable = outer_breakable;
  f->current.innermost_switch = outer_switch;
  check_cases(f, statement->cases);
  statement->never_ends = body->never_ends && !statement->has_break;
  return statement;
}

/* An aggregate goes to where the first parameter points. */
static Stmt *parse_return(Front *f) {
  const Symbol *function = f->current.symbol;
  Type *result = function->type->base;
  Stmt *statement = stmt_new(f, STMT_RETURN, NULL);
  token_advance(f);
  statement->never_ends = true;
  Expr *x = f->token.kind == ';' ? NULL : expr_value(f, parse_expression(f));
  f->location = x ? x->location : statement->location;
  if (!x) {
    if (result->kind != TYPE_VOID) expr_error(f, "non-void function '%s' should return a value", function->name->text);
  } else if (result->kind == TYPE_VOID) {
    if (x->type->kind != TYPE_VOID) expr_error(f, "void function '%s' should not return a value", function->name->text);
  } else {
    x = expr_implicit(f, x, result, FOR_RETURN);
    if (type_is_aggregate(result)) {
      Type *pointer = type_pointer(f, type_qualify(f, result, qualifiers_in(IR_PRIVATE)));
      x = expr_store(f, expr_dereference(f, expr_new(f, EXPR_PARAMETER, pointer, 0, NULL)), x);
    }
  }
  statement->expr = x;
  token_expect_semicolon(f, "after return statement");
  return statement;
}

static Stmt *parse_jump(Front *f, StmtKind kind) {
  Stmt *jump = stmt_new(f, kind, NULL);
  const char *word = token_advance(f).name->text;
  jump->never_ends = true;
  if (kind == STMT_GOTO) {
    Location location = f->token.location;
    jump->target = label_named(f, token_expect_name(f), location);
  } else {
    jump->target = kind == STMT_BREAK ? f->current.breakable : f->current.loop;
    if (jump->target)
      *(kind == STMT_BREAK ? &jump->target->has_break : &jump->target->has_continue) = true;
    else
      front_error(f, jump->location, "'%s' statement not in loop%s statement", word,
                  kind == STMT_BREAK ? " or switch" : "");
  }
  token_expect_semicolon(f, arena_format(f->c, "after %s statement", word));
  return jump;
}

/* Only the empty kind, which programs write to steer another compiler's optimizer. Its operands are evaluated. */
static Stmt *parse_assembly(Front *f) {
  token_advance(f);
  token_accept_keyword(f, KEYWORD_VOLATILE);
  token_expect(f, '(');
  Location location = f->token.location;
  uint32_t length = 0;
  const char *text = parse_string(f, &length);
  if (strspn(text, " \t\n") < length) front_error(f, location, "inline assembly is not supported");
  Expr *effects = expr_void(f);
  while (token_accept(f, ':') || token_accept(f, ',')) {
    if (f->token.kind != TOKEN_STRING) continue;
    location = f->token.location;
    /* Such an input is copied to that output. */
    if (strpbrk(parse_string(f, &length), "0123456789")) front_error(f, location, "tied operands are not supported");
    if (f->token.kind == '(') effects = expr_then(f, effects, expr_discard(f, parse_primary(f)));
  }
  token_expect(f, ')');
  token_expect_semicolon(f, "after asm statement");
  return stmt_new(f, STMT_EXPRESSION, effects);
}

/* Reads the pragmas and attributes before a statement or a declaration. */
static void parse_hints(Front *f, Attributes *attributes) {
  for (;;) {
    parse_attributes(f, attributes);
    if (token_keyword(&f->token) == KEYWORD_EXTENSION && token_starts_specifiers(token_peek(f))) token_advance(f);
    if (f->token.kind != TOKEN_PRAGMA) return;
    attributes->unroll = strcmp(token_advance(f).name->text, "unroll") ? 1 : IR_UNROLL_FULLY;
    if (f->token.kind != TOKEN_PRAGMA_END) {
      int64_t count = expr_integer(parse_integer_constant(f, "unroll count"));
      attributes->unroll = count < 1 ? 1 : count > IR_UNROLL_FULLY ? IR_UNROLL_FULLY : (uint32_t)count;
    }
    token_expect(f, TOKEN_PRAGMA_END);
  }
}

static Stmt *parse_scope(Front *f) {
  scope_open(f);
  Stmt *block = parse_block(f, NULL);
  scope_close(f);
  return block;
}

static Stmt *parse_unlabeled(Front *f, uint32_t unroll, Expr **value) {
  switch (token_keyword(&f->token)) {
  case KEYWORD_IF: return parse_if(f);
  case KEYWORD_SWITCH: return parse_switch(f);
  case KEYWORD_FOR:
  case KEYWORD_WHILE:
  case KEYWORD_DO: return parse_loop(f, unroll);
  case KEYWORD_GOTO: return parse_jump(f, STMT_GOTO);
  case KEYWORD_BREAK: return parse_jump(f, STMT_BREAK);
  case KEYWORD_CONTINUE: return parse_jump(f, STMT_CONTINUE);
  case KEYWORD_RETURN: return parse_return(f);
  case KEYWORD_ASM: return parse_assembly(f);
  default: break;
  }
  if (f->token.kind == '{') return parse_scope(f);
  if (token_accept(f, ';')) return block_of(f, NULL);
  Expr *x = parse_expression(f);
  token_expect_semicolon(f, "after expression");
  if (!value || f->token.kind != '}') return stmt_new(f, STMT_EXPRESSION, discard(f, x));
  *value = expr_value(f, x);
  return NULL;
}

Stmt *parse_statement(Front *f) {
  if (f->token.kind == '{') return parse_scope(f);
  front_nest(f);
  Stmt *first = NULL;
  Stmt **end = &first;
  Attributes attributes = {0};
  for (parse_hints(f, &attributes); starts_label(f); parse_hints(f, &attributes)) {
    *end = parse_label(f);
    end = &(*end)->next;
  }
  Stmt *statement = *end = parse_unlabeled(f, attributes.unroll, NULL);
  front_unnest(f);
  return first == statement ? statement : block_of(f, first);
}

Stmt *parse_block(Front *f, Expr **value) {
  front_nest(f);
  bool contracts = f->contracts;
  bool was_poisoned = f->is_poisoned && value;
  uint32_t errors = f->c->error_count;
  token_expect(f, '{');
  int32_t braces = f->stream.braces;
  Stmt *first = NULL;
  Stmt **end = &first;
  while (f->token.kind != '}' && f->token.kind != TOKEN_END) {
    Attributes attributes = {0};
    f->is_poisoned = false;
    parse_hints(f, &attributes);
    if (f->token.kind == '}') break;
    *end = starts_label(f)         ? parse_label(f)
           : starts_declaration(f) ? parse_declaration(f, &attributes)
                                   : parse_unlabeled(f, attributes.unroll, value);
    while (*end) end = &(*end)->next;
    token_recover(f, braces);
  }
  f->contracts = contracts;
  token_expect(f, '}');
  f->is_poisoned = was_poisoned || (value && errors != f->c->error_count);
  front_unnest(f);
  return block_of(f, first);
}
