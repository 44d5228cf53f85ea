/* Expressions into instructions. Operands are followed in a loop, so only branches and statements take stack. */
#include "compiler/front/lower/lower.h"
#include "compiler/front/printf/printf.h"

static IrValue *lower_constant(IrBuilder *b, const Expr *x) {
  IrType type = type_in_ir(x->type);
  uint32_t same = 1;
  while (same < type.lanes && x->bits[same] == x->bits[0]) same++;
  if (same == type.lanes) return ir_constant(b, type, x->bits[0]);
  IrValue *vector = ir_emit(b, IR_VECTOR, type, 0, NULL);
  for (uint32_t i = 0; i < type.lanes; i++)
    ir_add_operand(b->function, vector, ir_constant(b, ir_lane_type(type), x->bits[i]));
  return vector;
}

static IrValue *lower_address(Lowering *l, const Expr *x) {
  IrBuilder *b = &l->b;
  Symbol *variable = x->symbol;
  if (!variable->is_defined && !variable->ir) variable->location = x->location;
  IrValue *base = variable->passed_in ? b->function->parameters.items[variable->passed_in - 1]
                                      : ir_address(b, lower_variable_symbol(l->f, b->function, variable));
  return ir_convert(b, IR_POINTER_CAST, type_in_ir(x->type), ir_offset_bytes(b, base, x->immediate));
}

static IrValue *lower_operation(Lowering *l, const Expr *x, IrValue *const *operands) {
  IrValue *value = ir_emit_immediate(&l->b, x->op, type_in_ir(x->type), x->immediate, x->operand_count, operands);
  if (x->op >= IR_LOAD && x->op <= IR_ZERO) value->align = x->align;
  if (x->is_volatile) value->flags |= IR_VOLATILE;
  if (x->is_from_literal && x->op == IR_FCONVERT) value->flags |= IR_DOUBLE_LITERAL;
  return value;
}

static IrValue *lower_call(Lowering *l, const Expr *x, IrValue *const *arguments) {
  if (!x->symbol->function->overload) LIST_PUSH(l->f->c, l->function->function->calls, (Call){x->symbol, x->location});
  return ir_call(&l->b, lower_function_symbol(l->f, x->symbol), x->operand_count, arguments);
}

static void leave_with(Lowering *l, IrValue *construct, Expr *x) {
  IrValue *value = lower_expression(l, x);
  ir_break(&l->b, construct, construct->construct->results.count, &value);
}

static IrValue *lower_conditional(Lowering *l, Expr *x, IrValue *condition) {
  IrBuilder *b = &l->b;
  IrValue *branch = lower_open(l, ir_begin_if(b, condition));
  IrValue *result = x->type->kind == TYPE_VOID ? NULL : ir_add_result(b->function, branch, type_in_ir(x->type));
  leave_with(l, branch, x->operands[1]);
  ir_begin_else(b, branch);
  for (x = x->operands[2]; x->kind == EXPR_CONDITIONAL && !x->is_lowered && l->depth > DEEPEST_CHAIN;) {
    IrValue *link = lower_open(l, ir_begin_if(b, lower_expression(l, x->operands[0])));
    leave_with(l, branch, x->operands[1]);
    lower_close(l, link);
    x = x->operands[2];
  }
  leave_with(l, branch, x);
  lower_close(l, branch);
  return result;
}

static IrValue *lower_node(Lowering *l, Expr *x, IrValue **operands) {
  switch (x->kind) {
  case EXPR_CONSTANT: return lower_constant(&l->b, x);
  case EXPR_ADDRESS: return lower_address(l, x);
  case EXPR_PARAMETER: return l->b.function->parameters.items[x->immediate];
  case EXPR_STATEMENTS: lower_statement(l, x->body); return NULL;
  case EXPR_OPERATION: lower_locate(l, x->location); return lower_operation(l, x, operands);
  case EXPR_CONDITIONAL: lower_locate(l, x->location); return lower_conditional(l, x, operands[0]);
  case EXPR_CALL: lower_locate(l, x->location); return lower_call(l, x, operands);
  case EXPR_PRINTF:
    lower_locate(l, x->location);
    return printf_emit(&l->b, data_text(x->operands[0]), x->operand_count, operands);
  default: return x->operand_count ? operands[x->operand_count - 1] : NULL;
  }
}

/* A conditional lowers its arms itself. */
static uint32_t eager_count(const Expr *x) { return x->kind == EXPR_CONDITIONAL ? 1 : x->operand_count; }

IrValue *lower_expression(Lowering *l, Expr *x) {
  uint32_t outside = l->waiting.count;
  for (;;) {
    for (; !x->is_lowered && x->operand_count; x = x->operands[0])
      SCRATCH_PUSH(l->f->c, l->waiting, (Waiting){x, SCRATCH_ARRAY(l->f->c, IrValue *, eager_count(x)), 0});
    /* Hands values up, as far as a node that has another operand. */
    for (IrValue **operands = NULL;; l->waiting.count--) {
      if (!x->is_lowered) x->value = lower_node(l, x, operands);
      /* These two may also be shared by branches that do not see each other's values. */
      x->is_lowered = x->kind != EXPR_CONSTANT && x->kind != EXPR_ADDRESS;
      if (l->waiting.count == outside) return x->value;
      Waiting *user = &l->waiting.items[l->waiting.count - 1];
      uint32_t count = eager_count(user->expr);
      user->operands[(user->done++ + count - user->expr->is_rotated) % count] = x->value;
      x = user->done < count ? user->expr->operands[user->done] : user->expr;
      if (user->done < count) break;
      operands = user->operands;
    }
  }
}
