/* Statements into constructs. Only a goto is left for the structurizer. */
#include "compiler/front/lower/lower.h"

void lower_locate(Lowering *l, Location location) {
  if (location == l->location || !location || l->f->is_library) return;
  l->location = location;
  l->b.position = sources_position(l->f->sources, location);
}

IrValue *lower_open(Lowering *l, IrValue *construct) {
  ir_check_depth(l->b.function, ++l->depth);
  return construct;
}

void lower_close(Lowering *l, IrValue *construct) {
  l->depth--;
  ir_end(&l->b, construct);
}

uint32_t lower_label(Lowering *l, Stmt *label) {
  if (!label->has_ir_label) label->number = ir_new_label(l->b.function);
  label->has_ir_label = true;
  return label->number;
}

static IrValue *open_if(Lowering *l, const Stmt *statement) {
  IrValue *condition = lower_expression(l, statement->expr);
  lower_locate(l, statement->location);
  return lower_open(l, ir_begin_if(&l->b, condition));
}

static void lower_if(Lowering *l, Stmt *statement) {
  IrValue *branch = open_if(l, statement);
  lower_statement(l, statement->body);
  ir_begin_else(&l->b, branch);
  Stmt *rest = statement->otherwise;
  for (; rest && rest->kind == STMT_IF && l->depth > DEEPEST_CHAIN; rest = rest->otherwise) {
    IrValue *link = open_if(l, rest);
    lower_statement(l, rest->body);
    ir_break(&l->b, branch, 0, NULL);
    lower_close(l, link);
  }
  if (rest) lower_statement(l, rest);
  lower_close(l, branch);
}

static void leave_unless(Lowering *l, const Stmt *loop) {
  if (!loop->expr || (loop->expr->kind == EXPR_CONSTANT && loop->expr->bits[0])) return;
  IrValue *branch = ir_begin_if(&l->b, lower_expression(l, loop->expr));
  ir_begin_else(&l->b, branch);
  ir_break(&l->b, loop->break_target, 0, NULL);
  ir_end(&l->b, branch);
}

/* do { ... } while (0) */
static void lower_single_pass(Lowering *l, Stmt *loop) {
  bool has_jumps = loop->has_break || loop->has_continue;
  if (has_jumps) loop->break_target = loop->continue_target = lower_open(l, ir_begin_block(&l->b));
  lower_statement(l, loop->body);
  if (has_jumps) lower_close(l, loop->break_target);
}

static void lower_loop(Lowering *l, Stmt *loop) {
  if (loop->tests_last && loop->expr->kind == EXPR_CONSTANT && !loop->expr->bits[0]) {
    lower_single_pass(l, loop);
    return;
  }
  loop->break_target = lower_open(l, ir_begin_loop(&l->b));
  loop->break_target->construct->unroll = loop->number;
  if (!loop->tests_last) leave_unless(l, loop);
  if (loop->has_continue) loop->continue_target = lower_open(l, ir_begin_block(&l->b));
  lower_statement(l, loop->body);
  if (loop->has_continue) lower_close(l, loop->continue_target);
  if (loop->step) lower_expression(l, loop->step);
  if (loop->tests_last) leave_unless(l, loop);
  lower_close(l, loop->break_target);
}

static void lower_return(Lowering *l, const Stmt *statement) {
  IrValue *value = statement->expr ? lower_expression(l, statement->expr) : NULL;
  ir_return(&l->b, l->b.function->result.kind == IR_VOID ? NULL : value);
}

/* A constant that is only ever read from its table needs no private copy. */
static bool is_needless(const Stmt *statement) {
  return statement->variable && statement->variable->table && !statement->variable->use_count;
}

void lower_statement(Lowering *l, Stmt *statement) {
  IrBuilder *b = &l->b;
  lower_locate(l, statement->location);
  switch (statement->kind) {
  case STMT_EXPRESSION:
    if (!is_needless(statement)) lower_expression(l, statement->expr);
    break;
  case STMT_BLOCK:
    for (Stmt *each = statement->body; each; each = each->next) lower_statement(l, each);
    break;
  case STMT_IF: lower_if(l, statement); break;
  case STMT_LOOP: lower_loop(l, statement); break;
  case STMT_SWITCH: lower_switch(l, statement); break;
  case STMT_GOTO: ir_goto(b, lower_label(l, statement->target)); break;
  case STMT_BREAK: ir_break(b, statement->target->break_target, 0, NULL); break;
  case STMT_CONTINUE: ir_break(b, statement->target->continue_target, 0, NULL); break;
  case STMT_RETURN: lower_return(l, statement); break;
  default:
    if (!statement->starts_stretch) ir_label(b, lower_label(l, statement));
    break;
  }
}
