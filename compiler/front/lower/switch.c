/* A switch, without gotos and with logarithmic depth.
 *
 * The cases cut the body into stretches. A search among the case values gives the index of the one to start at, and
 * each half of the body is skipped when that lies behind it. Falling through then needs nothing:
 *
 *   block { if (index < 4) { if (index < 2) { if (index < 1) { A } B } if (index < 3) { C } D } }
 *
 * Only a case inside another statement, as in Duff's device, is reached by a goto. */
#include "compiler/front/lower/lower.h"

enum { MOST_SELECTS = 8 };

typedef struct Switch {
  Lowering *l;
  const Cases *cases;
  IrValue *selector, *index;
  /* The first statement of each stretch. */
  LIST(Stmt *) stretches;
  /* The index when no case matches. */
  uint32_t otherwise;
} Switch;

static IrValue *bound(const Switch *s, uint64_t biased) {
  return ir_constant(&s->l->b, s->selector->type, biased ^ s->cases->bias);
}

static IrValue *matches(const Switch *s, const Case *range) {
  IrBuilder *b = &s->l->b;
  if (range->low == range->high) return ir_binary(b, IR_EQ, s->selector, bound(s, range->low));
  return ir_binary_bits(b, IR_ULE, ir_binary(b, IR_SUB, s->selector, bound(s, range->low)), range->high - range->low);
}

static IrValue *find_index(const Switch *s, const Case *ranges, uint32_t count) {
  IrBuilder *b = &s->l->b;
  if (count <= MOST_SELECTS) {
    IrValue *index = ir_i32(b, s->otherwise);
    for (uint32_t i = 0; i < count; i++)
      if (ranges[i].label->starts_stretch)
        index = ir_select(b, matches(s, &ranges[i]), ir_i32(b, ranges[i].label->number), index);
    return index;
  }
  uint32_t half = count / 2;
  IrValue *branch =
      ir_begin_if(b, ir_binary(b, s->cases->bias ? IR_SLT : IR_ULT, s->selector, bound(s, ranges[half].low)));
  ir_break(b, branch, 1, (IrValue *[]){find_index(s, ranges, half)});
  ir_begin_else(b, branch);
  ir_break(b, branch, 1, (IrValue *[]){find_index(s, ranges + half, count - half)});
  ir_end(b, branch);
  return ir_add_result(b->function, branch, IR_TYPE_I32);
}

static void jump_if(const Switch *s, IrValue *condition, Stmt *label) {
  IrValue *branch = ir_begin_if(&s->l->b, condition);
  ir_goto(&s->l->b, lower_label(s->l, label));
  ir_end(&s->l->b, branch);
}

/* Lowers the stretches from `first` up to `end`, each only when the index is not behind it. */
static void lower_stretches(const Switch *s, uint32_t first, uint32_t end, bool is_known_below_end) {
  Lowering *l = s->l;
  if (!is_known_below_end) {
    IrValue *branch = lower_open(l, ir_begin_if(&l->b, ir_binary_bits(&l->b, IR_ULT, s->index, end)));
    lower_stretches(s, first, end, true);
    lower_close(l, branch);
  } else if (end - first > 1) {
    lower_stretches(s, first, (first + end) / 2, false);
    lower_stretches(s, (first + end) / 2, end, true);
  } else {
    const Stmt *next = end < s->stretches.count ? s->stretches.items[end] : NULL;
    for (Stmt *each = s->stretches.items[first]; each != next; each = each->next) lower_statement(l, each);
  }
}

void lower_switch(Lowering *l, Stmt *statement) {
  const Cases *cases = statement->cases;
  Switch s = {.l = l, .cases = cases, .selector = lower_expression(l, statement->expr)};
  for (Stmt *each = statement->body->body, *previous = NULL; each; previous = each, each = each->next) {
    if (!previous || (each->kind == STMT_CASE && previous->kind != STMT_CASE)) SCRATCH_PUSH(l->f->c, s.stretches, each);
    each->starts_stretch = each->kind == STMT_CASE;
    if (each->starts_stretch) each->number = s.stretches.count - 1;
  }
  if (!s.stretches.count) return;
  Stmt *fallback = cases->default_label;
  s.otherwise = fallback && fallback->starts_stretch ? fallback->number : s.stretches.count;

  lower_locate(l, statement->location);
  statement->break_target = lower_open(l, ir_begin_block(&l->b));
  s.index = find_index(&s, cases->ranges.items, cases->ranges.count);
  for (uint32_t i = 0; i < cases->ranges.count; i++) {
    const Case *range = &cases->ranges.items[i];
    if (!range->label->starts_stretch) jump_if(&s, matches(&s, range), range->label);
  }
  if (fallback && !fallback->starts_stretch) jump_if(&s, ir_binary_bits(&l->b, IR_EQ, s.index, s.otherwise), fallback);
  lower_stretches(&s, 0, s.stretches.count, s.otherwise < s.stretches.count);
  lower_close(l, statement->break_target);
}
