/* Makes the tree's nodes. Folding expressions as they are made is the whole of constant evaluation. */
#include "compiler/front/sema/sema.h"
#include "compiler/ir/evaluate.h"

Expr *expr_new(Front *f, ExprKind kind, Type *type, uint32_t count, Expr *const *operands) {
  Expr *x = arena_allocate(f->c, &f->c->scratch, 1, sizeof(Expr) + count * sizeof(Expr *));
  x->kind = kind;
  x->type = type;
  x->location = f->location;
  x->operand_count = count;
  for (uint32_t i = 0; i < count; i++) x->operands[i] = operands[i];
  return x;
}

Stmt *stmt_new(Front *f, StmtKind kind, Expr *expr) {
  Stmt *statement = SCRATCH_ARRAY(f->c, Stmt, 1);
  statement->kind = kind;
  statement->expr = expr;
  statement->location = expr ? expr->location : f->token.location;
  return statement;
}

Expr *expr_constant(Front *f, Type *type, uint64_t bits) {
  Expr *x = expr_new(f, EXPR_CONSTANT, type, 0, NULL);
  x->bits = SCRATCH_ARRAY(f->c, uint64_t, type->lanes);
  if (type->kind == TYPE_VOID) return x;
  for (uint32_t i = 0; i < type->lanes; i++) x->bits[i] = bits & ir_lane_mask(type_in_ir(type));
  return x;
}

Expr *expr_int(Front *f, int32_t number) { return expr_constant(f, type_of(f, TYPE_INT, 1), (uint32_t)number); }

Expr *expr_float(Front *f, Type *type, double number) {
  return expr_constant(f, type, ir_float_to_bits(type_in_ir(type), number));
}

Expr *expr_void(Front *f) { return expr_new(f, EXPR_SEQUENCE, type_of(f, TYPE_VOID, 1), 0, NULL); }

int64_t expr_integer(const Expr *constant) {
  uint64_t bits = constant->bits[0];
  return type_is_signed(constant->type) ? ir_signed_bits(type_in_ir(constant->type), bits) : (int64_t)bits;
}

bool expr_is_null(const Expr *x) {
  bool is_void_pointer = x->type->kind == TYPE_POINTER && x->type->base->kind == TYPE_VOID;
  return x->kind == EXPR_CONSTANT && (type_is_integer(x->type) || is_void_pointer) && !x->bits[0];
}

static void fold_bitcast(Expr *result, const Expr *x) {
  uint32_t from = ir_lane_bits(type_in_ir(x->type)) / 8;
  uint32_t to = ir_lane_bits(type_in_ir(result->type)) / 8;
  for (uint32_t i = 0; i < from * x->type->lanes && i < to * result->type->lanes; i++)
    result->bits[i / to] |= (x->bits[i / from] >> 8 * (i % from) & 0xff) << 8 * (i % to);
}

static bool fold_lane(Expr *result, uint32_t lane, IrOp op, uint32_t count, Expr *const *operands) {
  uint64_t bits[3] = {0};
  for (uint32_t i = 0; i < count; i++) bits[i] = operands[i]->bits[type_is_vector(operands[i]->type) ? lane : 0];
  if (op == IR_SELECT) {
    result->bits[lane] = bits[0] ? bits[1] : bits[2];
    return true;
  }
  IrType to = ir_lane_type(type_in_ir(result->type));
  IrType from = ir_lane_type(type_in_ir(operands[0]->type));
  if (ir_evaluate(op, to, from, bits, &result->bits[lane])) return true;
  /* Out of range, a conversion gives what the device likes. In an initializer it has to give something. */
  if (op != IR_FTOU && op != IR_FTOS) return false;
  if (!ir_evaluate(IR_FTOS, IR_TYPE_I64, from, bits, &result->bits[lane])) {
    uint64_t largest = ir_lane_mask(to) >> (op == IR_FTOS);
    result->bits[lane] = bits[0] >> (ir_lane_bits(from) - 1) ? ~largest : largest;
  }
  result->bits[lane] &= ir_lane_mask(to);
  return true;
}

static Expr *fold_constants(Front *f, IrOp op, Type *type, uint32_t immediate, uint32_t count, Expr *const *operands) {
  for (uint32_t i = 0; i < count; i++)
    if (operands[i]->kind != EXPR_CONSTANT) return NULL;
  const Expr *x = operands[0];
  switch (op) {
  case IR_EXTRACT: return expr_constant(f, type, x->bits[immediate]);
  case IR_OFFSET: return expr_constant(f, type, x->bits[0] + operands[1]->bits[0] * immediate);
  case IR_POINTER_CAST:
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER: return expr_constant(f, type, x->bits[0]);
  default: break;
  }
  Expr *result = expr_constant(f, type, 0);
  for (uint32_t lane = 0; lane < type->lanes; lane++) {
    if (op == IR_VECTOR)
      result->bits[lane] = operands[lane]->bits[0];
    else if (op != IR_BITCAST && !(ir_op_is_lanewise(op) && fold_lane(result, lane, op, count, operands)))
      return NULL;
  }
  if (op == IR_BITCAST) fold_bitcast(result, x);
  return result;
}

static Expr *moved_address(Front *f, const Expr *address, Type *type, uint32_t bytes) {
  Expr *x = expr_new(f, EXPR_ADDRESS, type, 0, NULL);
  x->symbol = address->symbol;
  x->immediate = address->immediate + bytes;
  return x;
}

static Expr *fold(Front *f, IrOp op, Type *type, uint32_t immediate, uint32_t count, Expr *const *operands) {
  if (!count || !ir_op_is(op, IR_PURE)) return NULL;
  if (operands[0]->kind != EXPR_ADDRESS) return fold_constants(f, op, type, immediate, count, operands);
  if (op == IR_POINTER_CAST) return moved_address(f, operands[0], type, 0);
  if (op == IR_OFFSET && operands[1]->kind == EXPR_CONSTANT)
    return moved_address(f, operands[0], type, (uint32_t)operands[1]->bits[0] * immediate);
  return NULL;
}

static Expr *unfolded(Front *f, IrOp op, Type *type, uint32_t immediate, uint32_t count, Expr *const *operands) {
  Expr *x = expr_new(f, EXPR_OPERATION, type, count, operands);
  x->op = op;
  x->immediate = immediate;
  return x;
}

Expr *expr_operation(Front *f, IrOp op, Type *type, uint32_t immediate, uint32_t count, Expr *const *operands) {
  Expr *x = fold(f, op, type, immediate, count, operands);
  return x ? x : unfolded(f, op, type, immediate, count, operands);
}

Expr *expr_operation1(Front *f, IrOp op, Type *type, Expr *x) { return expr_operation(f, op, type, 0, 1, &x); }

Expr *expr_operation2(Front *f, IrOp op, Type *type, Expr *x, Expr *y) {
  return expr_operation(f, op, type, 0, 2, (Expr *[]){x, y});
}

Expr *expr_rotated(Front *f, IrOp op, Type *type, uint32_t immediate, uint32_t count, Expr *const *operands) {
  Expr *passed[3] = {operands[1], operands[2 % count], operands[0]};
  Expr *x = fold(f, op, type, immediate, count, passed);
  if (x) return x;
  x = unfolded(f, op, type, immediate, count, operands);
  x->is_rotated = true;
  return x;
}

Expr *expr_retype(Front *f, Expr *x, Type *type) {
  if (x->kind == EXPR_ADDRESS && type->kind == TYPE_POINTER) return moved_address(f, x, type, 0);
  if (x->kind != EXPR_CONSTANT || type_is_aggregate(type)) return expr_new(f, EXPR_SEQUENCE, type, 1, &x);
  Expr *constant = expr_new(f, EXPR_CONSTANT, type, 0, NULL);
  constant->bits = x->bits;
  return constant;
}

Expr *expr_then(Front *f, Expr *first, Expr *second) {
  if (first->kind == EXPR_CONSTANT || first->kind == EXPR_ADDRESS) return second;
  Expr *x = expr_new(f, EXPR_SEQUENCE, second->type, 2, (Expr *[]){first, second});
  x->align = second->align;
  return x;
}

Expr *expr_branch(Front *f, Expr *condition, Expr *if_true, Expr *if_false) {
  if (condition->kind == EXPR_CONSTANT) return condition->bits[0] ? if_true : if_false;
  return expr_new(f, EXPR_CONDITIONAL, if_true->type, 3, (Expr *[]){condition, if_true, if_false});
}

Expr *expr_lane(Front *f, Expr *vector, uint32_t lane) {
  if (!type_is_vector(vector->type)) return vector;
  return expr_operation(f, IR_EXTRACT, type_of(f, vector->type->kind, 1), lane, 1, &vector);
}

Expr *expr_vector(Front *f, uint32_t count, Expr *const *lanes) {
  if (count == 1) return lanes[0];
  return expr_operation(f, IR_VECTOR, type_of(f, lanes[0]->type->kind, count), 0, count, lanes);
}

Expr *expr_address(Front *f, Symbol *variable) {
  Expr *x = expr_new(f, EXPR_ADDRESS, type_pointer(f, variable->type), 0, NULL);
  x->symbol = variable;
  return x;
}

Expr *expr_offset(Front *f, Expr *pointer, Type *pointee, uint32_t bytes) {
  Type *type = type_pointer(f, pointee);
  if (!bytes) return expr_retype(f, pointer, type);
  return expr_operation(f, IR_OFFSET, type, 1, 2, (Expr *[]){pointer, expr_int(f, (int32_t)bytes)});
}
