/* Assignment, increment and decrement. The object's address is shared, and so is evaluated once. */
#include "compiler/front/sema/sema.h"

Expr *expr_assign(Front *f, int op, Expr *object, Expr *value) {
  value = expr_value(f, value);
  if (!expr_check_modifiable(f, object)) return value;
  Expr *stored = op == '=' ? value : expr_binary(f, op, object, value);
  stored = expr_implicit(f, stored, object->type, FOR_ASSIGNMENT);
  Expr *result = type_is_aggregate(object->type) ? expr_load(f, object) : stored;
  Expr *x = expr_new(f, EXPR_SEQUENCE, stored->type, 3, (Expr *[]){value, expr_store(f, object, stored), result});
  x->align = result->align;
  x->is_bare_assignment = op == '=';
  return x;
}

Expr *expr_increment(Front *f, int op, Expr *object, bool is_postfix) {
  if (!expr_check_modifiable(f, object)) return expr_int(f, 1);
  Expr *old = expr_value(f, object);
  if (!type_is_scalar(old->type) && !type_has_integers(old->type))
    return expr_error(f, "cannot %s value of type '%s'", op == TOKEN_INCREMENT ? "increment" : "decrement",
                      type_text(f, old->type));
  Expr *one = type_is_vector(old->type) ? expr_constant(f, old->type, 1) : expr_int(f, 1);
  Expr *stored = expr_convert(f, expr_binary(f, op == TOKEN_INCREMENT ? '+' : '-', old, one), old->type);
  return expr_then(f, expr_store(f, object, stored), is_postfix ? old : stored);
}
