/* What looks like a call but takes a type, or does not evaluate all that it takes. */
#include <strings.h>

#include "compiler/front/parser/parser.h"

static Expr *parse_selection(Front *f) {
  const Type *type = expr_value(f, parse_assignment(f))->type;
  Expr *chosen = NULL;
  Expr *fallback = NULL;
  while (token_accept(f, ',')) {
    const Type *wanted = token_accept_keyword(f, KEYWORD_DEFAULT) ? NULL : parse_type_name(f);
    token_expect(f, ':');
    Expr *x = parse_assignment(f);
    if (!wanted) fallback = x;
    if (wanted && !chosen && type_same(type, wanted) && !wanted->qualifiers.is_const) chosen = x;
  }
  if (chosen || fallback) return chosen ? chosen : fallback;
  return expr_error(f, "controlling expression type '%s' not compatible with any generic association type",
                    type_text(f, type));
}

static Expr *parse_offsetof(Front *f) {
  Expr *object = expr_dereference(f, expr_constant(f, type_pointer(f, parse_type_name(f)), 0));
  token_expect(f, ',');
  do {
    f->location = f->token.location;
    object = expr_member(f, object, token_expect_name(f));
    while (token_accept(f, '[')) {
      object = expr_subscript(f, object, parse_expression(f));
      token_expect(f, ']');
    }
  } while (token_accept(f, '.'));
  return expr_cast(f, expr_address_of(f, object), type_address_sized(f, false));
}

static Expr *parse_types_compatible(Front *f) {
  const Type *first = parse_type_name(f);
  token_expect(f, ',');
  return expr_int(f, type_same(first, parse_type_name(f)));
}

static Expr *parse_choice(Front *f) {
  bool takes_first = expr_integer(parse_integer_constant(f, "condition"));
  token_expect(f, ',');
  Expr *first = parse_assignment(f);
  token_expect(f, ',');
  Expr *second = parse_assignment(f);
  return takes_first ? first : second;
}

static Expr *parse_conversion(Front *f, Keyword keyword) {
  Expr *x = expr_value(f, parse_assignment(f));
  token_expect(f, ',');
  Type *type = parse_type_name(f);
  if (keyword == KEYWORD_ASTYPE) return expr_reinterpret(f, x, type);
  if (type_is_vector(type) && type->lanes == x->type->lanes) return expr_convert(f, x, type);
  return expr_error(f, "'__builtin_convertvector' takes a vector and a vector type of the same length");
}

/* The library's __ir(OP, TYPE, ...). An access has the alignment of what its first operand points to. */
static Expr *parse_operation(Front *f) {
  const char *name = token_expect_name(f)->text;
  IrOp op = IR_ARGUMENT;
  while (op < IR_CALL && strcasecmp(ir_ops[op].name, name) != 0) op++;
  token_expect(f, ',');
  Type *type = type_plain(f, parse_type_name(f));
  uint32_t immediate = 0;
  if (ir_op_is(op, IR_IMMEDIATE) && token_accept(f, ','))
    immediate = (uint32_t)expr_integer(parse_integer_constant(f, "immediate"));
  ExprList operands = {0};
  while (token_accept(f, ',')) {
    Expr *operand = expr_value(f, parse_assignment(f));
    SCRATCH_PUSH(f->c, operands, operand);
  }
  if (op == IR_CALL || (ir_ops[op].operand_count != operands.count && ir_ops[op].operand_count != IR_MANY))
    return expr_error(f, "no operation '%s' takes %u operands", name, operands.count);
  bool changes_nothing = (ir_ops[op].shape == IR_SHAPE_CONVERT || op == IR_BITCAST) && operands.count &&
                         ir_same_type(type_in_ir(type), type_in_ir(operands.items[0]->type));
  if (changes_nothing) return expr_retype(f, operands.items[0], type);
  Expr *x = expr_operation(f, op, type, immediate, operands.count, operands.items);
  if (op >= IR_LOAD && op <= IR_ZERO && operands.count) x->align = expr_dereference(f, operands.items[0])->align;
  return x;
}

Expr *parse_special_form(Front *f) {
  Keyword keyword = token_keyword(&f->token);
  token_advance(f);
  token_expect(f, '(');
  Expr *x = NULL;
  switch (keyword) {
  case KEYWORD_SELECTION: x = parse_selection(f); break;
  case KEYWORD_OFFSETOF: x = parse_offsetof(f); break;
  case KEYWORD_TYPES_COMPATIBLE: x = parse_types_compatible(f); break;
  case KEYWORD_CHOOSE_EXPR: x = parse_choice(f); break;
  case KEYWORD_IR: x = parse_operation(f); break;
  default: x = parse_conversion(f, keyword); break;
  }
  token_expect(f, ')');
  return x;
}
