/* The expressions of #if and #elif, in 64 bits (C99 6.10.1). */
#include "compiler/front/preprocessor/state.h"

enum { MAX_CONDITION_DEPTH = 1024 };

typedef struct Value {
  uint64_t bits;
  bool is_unsigned;
} Value;

typedef struct Condition {
  Sources *sources;
  const Token *token;
  uint32_t depth;
  /* Counts the operators around the token that do not evaluate it. */
  uint32_t unevaluated;
  bool has_failed;
} Condition;

static Value fail(Condition *e, const Token *token, const char *message) {
  if (!e->has_failed && token->kind == TOKEN_STRAY)
    lexer_report_stray(e->sources, token);
  else if (!e->has_failed)
    diagnose(e->sources, SEVERITY_ERROR, token->location, "%s in preprocessor expression", message);
  e->has_failed = true;
  return (Value){0};
}

static bool accept(Condition *e, uint8_t kind) {
  if (e->token->kind != kind) return false;
  e->token++;
  return true;
}

static Value truth(bool holds) { return (Value){holds, false}; }

enum { LEVEL_COMMA = 1, LEVEL_CHOICE, LEVEL_UNARY = 13 };

static uint32_t level_of(uint8_t kind) {
  switch (kind) {
  case ',': return LEVEL_COMMA;
  case '?': return LEVEL_CHOICE;
  case TOKEN_LOGICAL_OR: return 3;
  case TOKEN_LOGICAL_AND: return 4;
  case '|': return 5;
  case '^': return 6;
  case '&': return 7;
  case TOKEN_EQUAL:
  case TOKEN_NOT_EQUAL: return 8;
  case '<':
  case '>':
  case TOKEN_LESS_EQUAL:
  case TOKEN_GREATER_EQUAL: return 9;
  case TOKEN_SHIFT_LEFT:
  case TOKEN_SHIFT_RIGHT: return 10;
  case '+':
  case '-': return 11;
  case '*':
  case '/':
  case '%': return 12;
  default: return 0;
  }
}

static Value read_expression(Condition *e, uint32_t lowest_level);

static Value read_operand(Condition *e) {
  const Token *token = e->token;
  if (token->kind == TOKEN_END) return fail(e, token, "expected a value");
  e->token++;
  switch (token->kind) {
  case TOKEN_NAME: return truth(token_is(token, "true"));
  case TOKEN_CHARACTER: return (Value){(uint64_t)(int64_t)literal_character(e->sources, token), false};
  case TOKEN_NUMBER: {
    Number number = literal_number(e->sources, token);
    if (number.is_float) return fail(e, token, "floating-point constant");
    return (Value){number.value, number.is_unsigned || number.value > INT64_MAX};
  }
  case '(': {
    Value value = read_expression(e, LEVEL_COMMA);
    return accept(e, ')') ? value : fail(e, e->token, "expected ')'");
  }
  case '!': return truth(!read_expression(e, LEVEL_UNARY).bits);
  case '+':
  case '-':
  case '~': {
    Value value = read_expression(e, LEVEL_UNARY);
    value.bits = token->kind == '+' ? value.bits : token->kind == '-' ? -value.bits : ~value.bits;
    return value;
  }
  default: return fail(e, token, "expected a value");
  }
}

static uint64_t divide(Value x, Value y, bool is_unsigned) {
  if (is_unsigned) return x.bits / y.bits;
  return y.bits == UINT64_MAX ? -x.bits : (uint64_t)((int64_t)x.bits / (int64_t)y.bits);
}

static Value apply(Condition *e, const Token *sign, Value x, Value y) {
  bool is_unsigned = x.is_unsigned || y.is_unsigned;
  bool is_less = is_unsigned ? x.bits < y.bits : (int64_t)x.bits < (int64_t)y.bits, is_equal = x.bits == y.bits;
  uint64_t fill = !x.is_unsigned && (int64_t)x.bits < 0 ? UINT64_MAX : 0;
  switch (sign->kind) {
  case ',': return y;
  case TOKEN_LOGICAL_OR: return truth(x.bits || y.bits);
  case TOKEN_LOGICAL_AND: return truth(x.bits && y.bits);
  case TOKEN_EQUAL: return truth(is_equal);
  case TOKEN_NOT_EQUAL: return truth(!is_equal);
  case '<': return truth(is_less);
  case '>': return truth(!is_less && !is_equal);
  case TOKEN_LESS_EQUAL: return truth(is_less || is_equal);
  case TOKEN_GREATER_EQUAL: return truth(!is_less);
  case TOKEN_SHIFT_LEFT: return (Value){y.bits < 64 ? x.bits << y.bits : 0, x.is_unsigned};
  case TOKEN_SHIFT_RIGHT: return (Value){(y.bits < 64 ? (x.bits ^ fill) >> y.bits : 0) ^ fill, x.is_unsigned};
  case '|': return (Value){x.bits | y.bits, is_unsigned};
  case '^': return (Value){x.bits ^ y.bits, is_unsigned};
  case '&': return (Value){x.bits & y.bits, is_unsigned};
  case '+': return (Value){x.bits + y.bits, is_unsigned};
  case '-': return (Value){x.bits - y.bits, is_unsigned};
  case '*': return (Value){x.bits * y.bits, is_unsigned};
  default: break;
  }
  if (!y.bits) return e->unevaluated ? (Value){0, is_unsigned} : fail(e, sign, "division by zero");
  uint64_t quotient = divide(x, y, is_unsigned);
  return (Value){sign->kind == '/' ? quotient : x.bits - quotient * y.bits, is_unsigned};
}

static Value read_unless(Condition *e, bool is_unevaluated, uint32_t lowest_level) {
  e->unevaluated += is_unevaluated;
  Value value = read_expression(e, lowest_level);
  e->unevaluated -= is_unevaluated;
  return value;
}

static Value read_choice(Condition *e, bool takes_first) {
  Value first = read_unless(e, !takes_first, LEVEL_COMMA);
  if (!accept(e, ':')) return fail(e, e->token, "expected ':'");
  Value second = read_unless(e, takes_first, LEVEL_CHOICE);
  return (Value){takes_first ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

static Value read_expression(Condition *e, uint32_t lowest_level) {
  if (++e->depth > MAX_CONDITION_DEPTH)
    diagnose(e->sources, SEVERITY_FATAL, e->token->location, "the expression is nested more than %d deep",
             MAX_CONDITION_DEPTH);
  Value value = read_operand(e);
  while (!e->has_failed && level_of(e->token->kind) >= lowest_level) {
    const Token *sign = e->token++;
    bool is_settled = sign->kind == (value.bits ? TOKEN_LOGICAL_OR : TOKEN_LOGICAL_AND);
    value = sign->kind == '?' ? read_choice(e, value.bits != 0)
                              : apply(e, sign, value, read_unless(e, is_settled, level_of(sign->kind) + 1));
  }
  e->depth--;
  return value;
}

bool evaluate_condition(Preprocessor *pp, const Token *line, uint32_t count) {
  pp->in_condition = true;
  TokenList *tokens = expand_alone(pp, line, count);
  pp->in_condition = false;
  append_token(pp, tokens, line[count]);
  Condition e = {.sources = pp->sources, .token = tokens->items};
  Value value = read_expression(&e, LEVEL_COMMA);
  if (e.token->kind != TOKEN_END) fail(&e, e.token, "expected an operator");
  release_list(pp, tokens);
  return !e.has_failed && value.bits;
}
