/* Unary and binary operators, on scalars, vectors and pointers (C99 6.5, OpenCL C 6.5). */
#include "compiler/front/sema/sema.h"

static Expr *invalid_operands(Front *f, const Expr *x, const Expr *y) {
  return expr_error(f, "invalid operands to binary expression ('%s' and '%s')", type_text(f, x->type),
                    type_text(f, y->type));
}

/* A condition as C gives it: 1 for a scalar, and all bits set in the lanes of a vector like `like`. */
static Expr *as_result(Front *f, Expr *truth, const Type *like) {
  if (!type_is_vector(like)) return expr_convert(f, truth, type_of(f, TYPE_INT, 1));
  return expr_operation1(f, IR_SEXT, type_signed_like(f, like), truth);
}

Expr *expr_unary(Front *f, int op, Expr *x) {
  x = op == '!' ? expr_value(f, x) : expr_promote(f, x);
  Type *type = x->type;
  if (op == '!' && (type_has_numbers(type) || type->kind == TYPE_POINTER))
    return as_result(f, expr_operation1(f, IR_NOT, type_of(f, TYPE_BOOL, type->lanes), expr_truth(f, x)), type);
  if (op == '~' ? !type_has_integers(type) : !type_has_numbers(type))
    return expr_error(f, "invalid argument type '%s' to unary expression", type_text(f, type));
  if (op == '+') return x;
  if (op == '~') return expr_operation1(f, IR_NOT, type, x);
  if (type_has_integers(type)) return expr_rotated(f, IR_SUB, type, 0, 2, (Expr *[]){x, expr_constant(f, type, 0)});
  Expr *negated = expr_operation1(f, IR_FNEG, type, x);
  negated->is_from_literal = x->is_from_literal;
  return negated;
}

/* A scalar may not outrank the lanes that it is spread over. A double literal beside floats does on a device with
 * doubles alone, so such kernels exist. */
static bool check_scalar_rank(Front *f, const Expr *scalar, const Type *vector) {
  if (scalar->type->kind <= vector->kind) return true;
  bool is_tolerated = scalar->is_from_literal && vector->kind == TYPE_FLOAT;
  (is_tolerated ? front_warning : front_error)(
      f, f->location, "scalar operand type has greater rank than the type of the vector element ('%s' and '%s')",
      type_text(f, scalar->type), type_text(f, vector));
  return is_tolerated;
}

static Expr *convert_beside(Front *f, Expr *x, Type *type, const Expr *other) {
  Expr *converted = expr_convert(f, x, type);
  if (converted != x && type->kind == TYPE_DOUBLE) converted->is_from_literal = other->is_from_literal;
  return converted;
}

bool expr_balance(Front *f, Expr **x, Expr **y) {
  Type *left = (*x)->type;
  Type *right = (*y)->type;
  if (!type_has_numbers(left) || !type_has_numbers(right)) return false;
  if (type_is_vector(left) && type_is_vector(right)) {
    if (type_same(left, right)) return true;
    expr_error(f, "implicit conversions between vector types ('%s' and '%s') are not permitted", type_text(f, left),
               type_text(f, right));
    return false;
  }
  if (type_is_vector(left) && !check_scalar_rank(f, *y, left)) return false;
  if (type_is_vector(right) && !check_scalar_rank(f, *x, right)) return false;
  Type *type = left->lanes != right->lanes ? (type_is_vector(left) ? left : right)
               : left->kind > right->kind  ? left
                                           : right;
  if (type->kind < TYPE_INT && !type_is_vector(type)) type = type_of(f, TYPE_INT, 1);
  *x = convert_beside(f, *x, type, *y);
  *y = convert_beside(f, *y, type, *x);
  return true;
}

static bool check_stride(Front *f, const Type *pointer) {
  if (type_is_complete(pointer->base) || pointer->base->kind == TYPE_VOID) return true;
  expr_error(f, "arithmetic on a pointer to an incomplete type '%s'", type_text(f, pointer->base));
  return false;
}

Expr *expr_add_to_pointer(Front *f, Expr *pointer, Expr *index, bool index_comes_first) {
  if (!check_stride(f, pointer->type)) return pointer;
  uint32_t stride = type_size(pointer->type->base);
  index = expr_convert(f, index, type_of(f, TYPE_INT, 1));
  Expr *sum = index_comes_first ? expr_rotated(f, IR_OFFSET, pointer->type, stride, 2, (Expr *[]){index, pointer})
                                : expr_operation(f, IR_OFFSET, pointer->type, stride, 2, (Expr *[]){pointer, index});
  sum->align = pointer->align;
  return sum;
}

static Expr *pointer_difference(Front *f, Expr *x, Expr *y) {
  Type *type = type_of(f, TYPE_INT, 1);
  if (!type_same(x->type->base, y->type->base))
    return expr_error(f, "'%s' and '%s' are not pointers to compatible types", type_text(f, x->type),
                      type_text(f, y->type));
  if (!check_stride(f, x->type)) return x;
  Expr *bytes = x->kind == EXPR_ADDRESS && y->kind == EXPR_ADDRESS && x->symbol == y->symbol
                    ? expr_int(f, (int32_t)(x->immediate - y->immediate))
                    : expr_operation2(f, IR_SUB, type, expr_convert(f, x, type), expr_convert(f, y, type));
  uint32_t stride = type_size(x->type->base);
  if (stride <= 1) return bytes;
  if (stride & (stride - 1)) return expr_operation2(f, IR_SDIV, type, bytes, expr_int(f, (int32_t)stride));
  return expr_operation2(f, IR_SSHR, type, bytes, expr_int(f, __builtin_ctz(stride)));
}

static Expr *pointer_arithmetic(Front *f, int op, Expr *x, Expr *y) {
  if (op == '+' && type_is_integer(y->type)) return expr_add_to_pointer(f, x, y, false);
  if (op == '+' && type_is_integer(x->type)) return expr_add_to_pointer(f, y, x, true);
  if (op == '-' && type_is_integer(y->type))
    return expr_add_to_pointer(f, x, expr_unary(f, '-', expr_convert(f, y, type_of(f, TYPE_INT, 1))), false);
  if (op == '-' && x->type->kind == y->type->kind)
    return expr_convert(f, pointer_difference(f, x, y), type_address_sized(f, true));
  return invalid_operands(f, x, y);
}

static bool is_product(const Expr *x) { return x->kind == EXPR_OPERATION && x->op == IR_FMUL && !x->is_from_literal; }

/* FP_CONTRACT: a product that is added within one expression may be fused. */
static Expr *contract(Front *f, int op, Expr *x, Expr *y) {
  Type *type = x->type;
  if (is_product(x)) {
    Expr *addend = op == '-' ? expr_operation1(f, IR_FNEG, type, y) : y;
    return expr_operation(f, IR_MAD, type, 0, 3, (Expr *[]){x->operands[0], x->operands[1], addend});
  }
  Expr *factor = op == '-' ? expr_operation1(f, IR_FNEG, type, y->operands[0]) : y->operands[0];
  return expr_rotated(f, IR_MAD, type, 0, 3, (Expr *[]){x, factor, y->operands[1]});
}

static IrOp arithmetic_op(int op, const Type *type) {
  bool is_float = type_has_floats(type);
  switch (op) {
  case '+': return is_float ? IR_FADD : IR_ADD;
  case '-': return is_float ? IR_FSUB : IR_SUB;
  case '*': return is_float ? IR_FMUL : IR_MUL;
  case '/': return is_float ? IR_FDIV : type_is_signed(type) ? IR_SDIV : IR_UDIV;
  case '%': return type_is_signed(type) ? IR_SREM : IR_UREM;
  case '&': return IR_AND;
  case '|': return IR_OR;
  default: return IR_XOR;
  }
}

static Expr *arithmetic(Front *f, int op, Expr *x, Expr *y) {
  if (x->type->kind == TYPE_POINTER || y->type->kind == TYPE_POINTER) return pointer_arithmetic(f, op, x, y);
  bool is_sum = op == '+' || op == '-';
  bool takes_floats = is_sum || op == '*' || op == '/';
  if (!takes_floats && (type_has_floats(x->type) || type_has_floats(y->type))) return invalid_operands(f, x, y);
  if (!expr_balance(f, &x, &y)) return invalid_operands(f, x, y);
  if ((op == '/' || op == '%') && expr_is_null(y))
    front_warning(f, f->location, "%s by zero is undefined", op == '/' ? "division" : "remainder");
  if (is_sum && f->contracts && (is_product(x) || is_product(y))) return contract(f, op, x, y);
  Expr *result = expr_operation2(f, arithmetic_op(op, x->type), x->type, x, y);
  result->is_from_literal = x->is_from_literal && y->is_from_literal;
  return result;
}

static Expr *shift(Front *f, int op, Expr *x, Expr *y) {
  bool lanes_agree = !type_is_vector(y->type) || y->type->lanes == x->type->lanes;
  if (!type_has_integers(x->type) || !type_has_integers(y->type) || !lanes_agree) return invalid_operands(f, x, y);
  x = expr_promote(f, x);
  IrOp ir_op = op == TOKEN_SHIFT_LEFT ? IR_SHL : type_is_signed(x->type) ? IR_SSHR : IR_USHR;
  return expr_operation2(f, ir_op, x->type, x, expr_convert(f, y, x->type));
}

static bool balance_pointers(Front *f, Expr **x, Expr **y) {
  Type *left = (*x)->type;
  Type *right = (*y)->type;
  if (left->kind != right->kind || expr_is_null(*x) || expr_is_null(*y)) {
    Expr **other = left->kind != TYPE_POINTER || (right->kind == TYPE_POINTER && expr_is_null(*x)) ? x : y;
    if (!expr_is_null(*other) && !type_is_integer((*other)->type)) return false;
    if (!expr_is_null(*other))
      front_warning(f, f->location, "comparison between pointer and integer ('%s' and '%s')", type_text(f, left),
                    type_text(f, right));
    *other = expr_convert(f, *other, other == x ? right : left);
    return true;
  }
  Type *type = space_holds(type_space(left->base), type_space(right->base)) ? left : right;
  if (!space_holds(type_space(type->base), type_space(left->base))) {
    expr_error(f, "comparison between '%s' and '%s', which are pointers to non-overlapping address spaces",
               type_text(f, left), type_text(f, right));
    return false;
  }
  if (!type_same(left->base, right->base) && left->base->kind != TYPE_VOID && right->base->kind != TYPE_VOID)
    front_warning(f, f->location, "comparison of distinct pointer types ('%s' and '%s')", type_text(f, left),
                  type_text(f, right));
  *x = expr_convert(f, *x, type);
  *y = expr_convert(f, *y, type);
  return true;
}

static IrOp comparison_op(int op, const Type *type) {
  static const IrOp ops[3][4] = {
      {IR_EQ, IR_NE, IR_ULT, IR_ULE}, {IR_EQ, IR_NE, IR_SLT, IR_SLE}, {IR_FEQ, IR_FNE, IR_FLT, IR_FLE}};
  int column = op == TOKEN_EQUAL ? 0 : op == TOKEN_NOT_EQUAL ? 1 : op == '<' || op == '>' ? 2 : 3;
  return ops[type_has_floats(type) ? 2 : type_is_signed(type)][column];
}

static Expr *compare(Front *f, int op, Expr *x, Expr *y) {
  bool has_pointer = x->type->kind == TYPE_POINTER || y->type->kind == TYPE_POINTER;
  if (!(has_pointer ? balance_pointers : expr_balance)(f, &x, &y)) return invalid_operands(f, x, y);
  bool is_swapped = op == '>' || op == TOKEN_GREATER_EQUAL;
  Expr *truth = (is_swapped ? expr_rotated : expr_operation)(
      f, comparison_op(op, x->type), type_of(f, TYPE_BOOL, x->type->lanes), 0, 2, (Expr *[]){x, y});
  Expr *result = as_result(f, truth, x->type);
  result->is_bare_comparison = true;
  return result;
}

static Expr *logical(Front *f, int op, Expr *x, Expr *y) {
  bool is_and = op == TOKEN_LOGICAL_AND;
  if (type_is_scalar(x->type) && type_is_scalar(y->type)) {
    Expr *known = expr_constant(f, type_of(f, TYPE_BOOL, 1), !is_and);
    Expr *second = expr_truth(f, y);
    return as_result(f, expr_branch(f, expr_truth(f, x), is_and ? second : known, is_and ? known : second), x->type);
  }
  if (!expr_balance(f, &x, &y)) return invalid_operands(f, x, y);
  Type *type = type_of(f, TYPE_BOOL, x->type->lanes);
  return as_result(f, expr_operation2(f, is_and ? IR_AND : IR_OR, type, expr_truth(f, x), expr_truth(f, y)), x->type);
}

Expr *expr_binary(Front *f, int op, Expr *x, Expr *y) {
  x = expr_value(f, x);
  y = expr_value(f, y);
  switch (op) {
  case TOKEN_LOGICAL_AND:
  case TOKEN_LOGICAL_OR: return logical(f, op, x, y);
  case TOKEN_SHIFT_LEFT:
  case TOKEN_SHIFT_RIGHT: return shift(f, op, x, y);
  case '<':
  case '>':
  case TOKEN_LESS_EQUAL:
  case TOKEN_GREATER_EQUAL:
  case TOKEN_EQUAL:
  case TOKEN_NOT_EQUAL: return compare(f, op, x, y);
  default: return arithmetic(f, op, x, y);
  }
}
