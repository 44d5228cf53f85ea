/* __builtin_add_overflow and its kin. The exact result is worked out in 128 bits, so the three types may differ. */
#include "compiler/front/sema/sema.h"

typedef struct Wide {
  Expr *low, *high;
} Wide;

static Wide widen(Front *f, Expr *x) {
  Type *word = type_of(f, TYPE_ULONG, 1);
  Expr *low = expr_convert(f, x, word);
  if (!type_is_signed(x->type)) return (Wide){low, expr_constant(f, word, 0)};
  return (Wide){low, expr_operation2(f, IR_SSHR, word, low, expr_constant(f, word, 63))};
}

static Wide exact_result(Front *f, int op, Wide x, Wide y) {
  Expr *low = expr_binary(f, op, x.low, y.low);
  if (op == '*') {
    Expr *crossed = expr_binary(f, '+', expr_binary(f, '*', x.high, y.low), expr_binary(f, '*', x.low, y.high));
    return (Wide){low, expr_binary(f, '+', expr_operation2(f, IR_UMUL_HIGH, low->type, x.low, y.low), crossed)};
  }
  Expr *carry = op == '+' ? expr_binary(f, '<', low, x.low) : expr_binary(f, '<', x.low, y.low);
  return (Wide){low, expr_binary(f, op, expr_binary(f, op, x.high, y.high), carry)};
}

Expr *expr_overflows(Front *f, const char *name, int op, Expr *x, Expr *y, Expr *pointer) {
  if (!type_is_integer(x->type) || !type_is_integer(y->type) || pointer->type->kind != TYPE_POINTER ||
      !type_is_integer(pointer->type->base))
    return expr_error(f, "'%s' takes two integers and a pointer to an integer", name);
  Wide exact = exact_result(f, op, widen(f, x), widen(f, y));
  Expr *result = expr_convert(f, exact.low, pointer->type->base);
  Wide kept = widen(f, result);
  Expr *lost =
      expr_binary(f, '|', expr_binary(f, '^', exact.low, kept.low), expr_binary(f, '^', exact.high, kept.high));
  Expr *store = expr_assign(f, '=', expr_dereference(f, pointer), result);
  return expr_then(f, x, expr_then(f, y, expr_then(f, store, expr_truth(f, lost))));
}
