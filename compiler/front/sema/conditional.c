/* The conditional operator (C99 6.5.15, OpenCL C 6.5.9). */
#include "compiler/front/sema/sema.h"

static Expr *incompatible(Front *f, const Expr *x, const Expr *y) {
  return expr_error(f, "incompatible operand types ('%s' and '%s')", type_text(f, x->type), type_text(f, y->type));
}

/* Both sides are evaluated, and the top bit of each lane chooses. */
static Expr *select_lanes(Front *f, Expr *condition, Expr *x, Expr *y) {
  Type *mask = type_signed_like(f, condition->type);
  if (!type_has_integers(condition->type))
    return expr_error(f, "used type '%s' where floating point type is not allowed", type_text(f, condition->type));
  if (type_is_arithmetic(x->type) && type_is_arithmetic(y->type)) {
    Type *type = type_of(f, x->type->kind > y->type->kind ? x->type->kind : y->type->kind, mask->lanes);
    x = expr_convert(f, x, type);
    y = expr_convert(f, y, type);
  } else if (!expr_balance(f, &x, &y)) {
    return incompatible(f, x, y);
  }
  if (x->type->kind == TYPE_BOOL || type_signed_like(f, x->type) != mask)
    return expr_error(
        f, "vector condition type '%s' and result type '%s' do not have the same number and size of elements",
        type_text(f, condition->type), type_text(f, x->type));
  bool is_comparison =
      condition->kind == EXPR_OPERATION && condition->op == IR_SEXT && condition->operands[0]->type->kind == TYPE_BOOL;
  Expr *truth = is_comparison ? condition->operands[0]
                              : expr_operation2(f, IR_SLT, type_of(f, TYPE_BOOL, mask->lanes), condition,
                                                expr_constant(f, mask, 0));
  return expr_operation(f, IR_SELECT, x->type, 0, 3, (Expr *[]){truth, x, y});
}

/* NULL when there is none. */
static Type *common_pointer(Front *f, const Expr *x, const Expr *y) {
  if (x->type->kind != TYPE_POINTER || (y->type->kind == TYPE_POINTER && expr_is_null(x))) {
    const Expr *swapped = x;
    x = y;
    y = swapped;
  }
  if (expr_is_null(y)) return x->type;
  if (type_is_integer(y->type)) {
    front_warning(f, f->location, "pointer/integer type mismatch in conditional expression ('%s' and '%s')",
                  type_text(f, x->type), type_text(f, y->type));
    return x->type;
  }
  if (y->type->kind != TYPE_POINTER) return NULL;
  Type *left = x->type->base;
  Type *right = y->type->base;
  IrSpace space = type_space(space_holds(type_space(left), type_space(right)) ? left : right);
  if (!space_holds(space, type_space(left))) {
    expr_error(f,
               "conditional operator with operands of type '%s' and '%s', which are pointers to non-overlapping "
               "address spaces",
               type_text(f, x->type), type_text(f, y->type));
    return NULL;
  }
  bool agree = type_same(left, right);
  if (!agree && left->kind != TYPE_VOID && right->kind != TYPE_VOID)
    front_warning(f, f->location, "pointer type mismatch ('%s' and '%s')", type_text(f, x->type),
                  type_text(f, y->type));
  Type *pointee = type_qualify(f, agree ? left : type_of(f, TYPE_VOID, 1), left->qualifiers);
  return type_pointer(f, type_qualify(f, type_qualify(f, pointee, right->qualifiers), qualifiers_in(space)));
}

static Expr *choose_aggregate(Front *f, Expr *truth, Expr *x, Expr *y) {
  if (truth->kind == EXPR_CONSTANT) return expr_branch(f, truth, x, y);
  Expr *result = expr_variable(f, variable_temporary(f, x->type));
  return expr_then(f, expr_branch(f, truth, expr_store(f, result, x), expr_store(f, result, y)), expr_load(f, result));
}

Expr *expr_conditional(Front *f, Expr *condition, Expr *if_true, Expr *if_false) {
  condition = expr_value(f, condition);
  Expr *x = expr_value(f, if_true);
  Expr *y = expr_value(f, if_false);
  if (type_is_vector(condition->type)) return select_lanes(f, condition, x, y);
  if (!type_is_scalar(condition->type))
    return expr_error(f, "used type '%s' where arithmetic or pointer type is required", type_text(f, condition->type));
  Expr *truth = expr_truth(f, condition);
  if (x->type->kind == TYPE_VOID || y->type->kind == TYPE_VOID)
    return expr_branch(f, truth, expr_then(f, x, expr_void(f)), expr_then(f, y, expr_void(f)));
  if (x->type->kind == TYPE_POINTER || y->type->kind == TYPE_POINTER) {
    Type *type = common_pointer(f, x, y);
    return type ? expr_branch(f, truth, expr_convert(f, x, type), expr_convert(f, y, type)) : incompatible(f, x, y);
  }
  if (type_has_numbers(x->type) ? !expr_balance(f, &x, &y) : !type_same(x->type, y->type)) return incompatible(f, x, y);
  return type_is_aggregate(x->type) ? choose_aggregate(f, truth, x, y) : expr_branch(f, truth, x, y);
}
