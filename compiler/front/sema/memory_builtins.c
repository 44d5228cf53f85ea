/* __builtin_memcpy, __builtin_memmove and __builtin_memset. */
#include <string.h>

#include "compiler/front/sema/sema.h"

static Expr *as_bytes(Front *f, Expr *pointer) {
  Type *byte = type_qualify(f, type_of(f, TYPE_UCHAR, 1), qualifiers_in(type_space(pointer->type->base)));
  return expr_convert(f, pointer, type_pointer(f, byte));
}

/* for (i = 0; i < size; i++) to[at] = from[at], or = from; `at` counts down where `is_backward` holds. */
static Expr *byte_loop(Front *f, Expr *to, Expr *from, Expr *size, Expr *is_backward) {
  Expr *counter = expr_variable(f, variable_temporary(f, size->type));
  Expr *mirrored = expr_binary(f, '+', size, expr_unary(f, '~', counter));
  Expr *at = expr_conditional(f, is_backward, mirrored, counter);
  Expr *byte = from->type->kind == TYPE_POINTER ? expr_value(f, expr_subscript(f, from, at)) : from;
  Stmt *loop = stmt_new(f, STMT_LOOP, expr_truth(f, expr_binary(f, '<', counter, size)));
  loop->body = stmt_new(f, STMT_EXPRESSION, expr_store(f, expr_subscript(f, to, at), byte));
  loop->step = expr_increment(f, TOKEN_INCREMENT, counter, false);
  Expr *statements = expr_new(f, EXPR_STATEMENTS, type_of(f, TYPE_VOID, 1), 0, NULL);
  statements->body = loop;
  /* What the loop shares has to be evaluated before it. */
  Expr *steps[] = {to, from, size, is_backward, expr_store(f, counter, expr_constant(f, size->type, 0)), statements};
  return expr_new(f, EXPR_SEQUENCE, statements->type, COUNT_OF(steps), steps);
}

Expr *expr_move_bytes(Front *f, const char *name, Expr *const *arguments) {
  bool is_fill = strstr(name, "set");
  const Type *target = arguments[0]->type;
  if (target->kind != TYPE_POINTER || type_space(target->base) == IR_CONSTANT_SPACE ||
      (!is_fill && arguments[1]->type->kind != TYPE_POINTER))
    return expr_error(f, "'%s' takes a writable pointer, %s and a size", name, is_fill ? "a byte" : "a pointer");
  Type *address = type_of(f, TYPE_UINT, 1);
  Expr *to = as_bytes(f, arguments[0]);
  Expr *from = is_fill ? expr_cast(f, arguments[1], type_of(f, TYPE_UCHAR, 1)) : as_bytes(f, arguments[1]);
  Expr *size = expr_implicit(f, arguments[2], address, FOR_ARGUMENT);
  bool may_overlap = strstr(name, "move") && (space_holds(type_space(target->base), type_space(from->type->base)) ||
                                              space_holds(type_space(from->type->base), type_space(target->base)));
  bool has_known_size = size->kind == EXPR_CONSTANT && size->bits[0] && size->bits[0] <= MAX_OBJECT_SIZE;
  Expr *work = NULL;
  if (has_known_size && !may_overlap && (!is_fill || expr_is_null(from))) {
    work = expr_operation(f, is_fill ? IR_ZERO : IR_COPY, type_of(f, TYPE_VOID, 1), (uint32_t)size->bits[0],
                          2 - is_fill, (Expr *[]){to, from});
    work->align = 1;
  } else {
    work = byte_loop(f, to, from, size, may_overlap ? expr_binary(f, '>', to, from) : expr_int(f, 0));
  }
  Type *result = type_qualify(f, type_of(f, TYPE_VOID, 1), qualifiers_in(type_space(target->base)));
  return expr_then(f, work, expr_convert(f, to, type_pointer(f, result)));
}
