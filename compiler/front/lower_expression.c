/* Expressions into instructions. First operands are followed in a loop, so a long flat expression needs no stack. */
#include "compiler/front/lower.h"
#include "compiler/front/printf.h"

/* One level of nesting in the source makes a few levels of operands. */
enum { MAX_RECURSION = 4 * MAX_NESTING };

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

/* The operands in the order in which the instruction takes them. */
static IrValue **lower_operands(Lowering *l, const Expr *x, IrValue *first) {
  uint32_t count = x->operand_count;
  IrValue **operands = SCRATCH_ARRAY(l->f->c, IrValue *, count);
  for (uint32_t i = 0; i < count; i++)
    operands[(i + count - x->is_rotated) % count] = i ? lower_expression(l, x->operands[i]) : first;
  lower_locate(l, x->location);
  return operands;
}

static IrValue *lower_operation(Lowering *l, const Expr *x, IrValue *first) {
  IrValue **operands = lower_operands(l, x, first);
  IrValue *value = ir_emit_immediate(&l->b, x->op, type_in_ir(x->type), x->immediate, x->operand_count, operands);
  if (x->op >= IR_LOAD && x->op <= IR_ZERO) value->align = x->align;
  if (x->is_volatile) value->flags |= IR_VOLATILE;
  if (x->is_from_literal && x->op == IR_FCONVERT) value->flags |= IR_DOUBLE_LITERAL;
  return value;
}

static IrValue *lower_call(Lowering *l, const Expr *x, IrValue *first) {
  IrValue **arguments = lower_operands(l, x, first);
  if (!x->symbol->function->overload) LIST_PUSH(l->f->c, l->function->function->calls, (Call){x->symbol, x->location});
  return ir_call(&l->b, lower_function_symbol(l->f, x->symbol), x->operand_count, arguments);
}

static void leave_with(Lowering *l, IrValue *construct, Expr *x) {
  IrValue *value = lower_expression(l, x);
  ir_break(&l->b, construct, construct->construct->results.count, &value);
}

static IrValue *lower_conditional(Lowering *l, Expr *x, IrValue *condition) {
  IrBuilder *b = &l->b;
  lower_locate(l, x->location);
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

static IrValue *lower_rest(Lowering *l, Expr *x, IrValue *first) {
  switch (x->kind) {
  case EXPR_CONSTANT: return lower_constant(&l->b, x);
  case EXPR_ADDRESS: return lower_address(l, x);
  case EXPR_PARAMETER: return l->b.function->parameters.items[x->immediate];
  case EXPR_OPERATION: return lower_operation(l, x, first);
  case EXPR_CONDITIONAL: return lower_conditional(l, x, first);
  case EXPR_CALL: return lower_call(l, x, first);
  case EXPR_PRINTF: return printf_emit(&l->b, x->operand_count, lower_operands(l, x, first));
  case EXPR_STATEMENTS: lower_statement(l, x->body); return NULL;
  default:
    for (uint32_t i = 1; i < x->operand_count; i++) first = lower_expression(l, x->operands[i]);
    return first;
  }
}

IrValue *lower_expression(Lowering *l, Expr *x) {
  if (++l->recursion > MAX_RECURSION)
    diagnose(l->f->sources, SEVERITY_FATAL, x->location, "expression is nested too deeply");
  uint32_t outside = l->waiting.count;
  for (; !x->is_lowered; x = x->operands[0]) {
    SCRATCH_PUSH(l->f->c, l->waiting, x);
    if (!x->operand_count) break;
  }
  IrValue *value = x->value;
  while (l->waiting.count > outside) {
    x = l->waiting.items[--l->waiting.count];
    x->value = value = lower_rest(l, x, value);
    /* These two may also be shared by branches that do not see each other's values. */
    x->is_lowered = x->kind != EXPR_CONSTANT && x->kind != EXPR_ADDRESS;
  }
  l->recursion--;
  return value;
}
