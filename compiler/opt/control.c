/* Simplifies control flow, from the inside out. It leaves the shapes that the other passes and the back ends do best
 * with: a loop's exit is an `if` with one empty arm, an early exit from a block is an if-else, and a small `if`
 * without effects is a select.
 *
 *   %r = block L1 {
 *     if L2 %c { break L1 (%a) } else { break L2 }    =>    %r = select %c, %a, %b
 *     break L1 (%b)
 *   } */
#include "compiler/ir/builder.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"

enum { MAX_SPECULATED_COST = 12, MAX_SUNK_EXITS = 16, MAX_SINKING_DEPTH = 40 };

typedef struct Jumps {
  IrValueList breaks, continues;
} Jumps;

typedef struct Simplifier {
  IrFunction *function;
  /* By a construct's id: the jumps to it that have been met. Those inside the latest construct come last. */
  Jumps *jumps;
  IrValueList returns;
  bool changed;
} Simplifier;

static IrValueList *jumps_like(Simplifier *s, const IrValue *jump) {
  if (jump->op == IR_RETURN) return &s->returns;
  Jumps *jumps = &s->jumps[jump->target->id];
  return jump->op == IR_BREAK ? &jumps->breaks : &jumps->continues;
}

static IrValue *record(Simplifier *s, IrValue *jump) {
  IrValueList *list = jumps_like(s, jump);
  SCRATCH_PUSH(s->function->module->c, *list, jump);
  return jump;
}

static bool go_to_same_place(const IrValue *a, const IrValue *b) { return a->op == b->op && a->target == b->target; }

static void drop_after(IrValue *value) {
  while (value->next) ir_remove(value->next);
}

static void swap_arms(IrValue *branch) {
  IrBody held = {0};
  ir_move_rest(ir_body(branch, 0)->first, &held, NULL);
  ir_move_rest(ir_body(branch, 1)->first, ir_body(branch, 0), NULL);
  ir_move_rest(held.first, ir_body(branch, 1), NULL);
}

static void simplify_condition(Simplifier *s, IrValue *branch) {
  IrValue *condition = branch->operands[0];
  if (condition->op == IR_NOT) branch->operands[0] = condition->operands[0];
  if (condition->op == IR_NOT || ir_is_bits(condition, 0)) swap_arms(branch);
  s->changed |= condition->op == IR_NOT || ir_is_constant(condition);
  if (!ir_is_constant(condition)) return;
  branch->op = IR_BLOCK;
  branch->operand_count = 0;
  *ir_body(branch, 1) = (IrBody){.owner = branch};
}

/* Makes the jumps inside `construct` that go where `model` goes leave `construct` instead, and adds one such jump
 * behind it. The construct's earlier breaks have to fit the new results already. */
static void funnel(Simplifier *s, IrValue *construct, const IrValue *model) {
  IrOp op = model->op;
  IrValue *target = model->target;
  IrValueList *list = jumps_like(s, model);
  IrValueList *results = &construct->construct->results;
  *results = (IrValueList){0};
  for (uint32_t i = 0; i < model->operand_count; i++) {
    IrValue *result = ir_add_result(s->function, construct, model->operands[i]->type);
    if (target)
      result->name = (op == IR_BREAK ? target->construct->results : target->construct->carried).items[i]->name;
  }
  while (list->count && ir_is_inside(list->items[list->count - 1], construct)) {
    IrValue *jump = list->items[--list->count];
    jump->op = IR_BREAK;
    jump->target = construct;
    record(s, jump);
  }
  drop_after(construct);
  IrBuilder b = {s->function, construct->parent, NULL, model->position};
  IrValue *jump = ir_emit(&b, op, IR_TYPE_VOID, results->count, results->items);
  jump->target = target;
  record(s, jump);
  s->changed = true;
}

/* For a construct that the body's last jump follows at once, and that holds other jumps to the same place. */
static void funnel_into_last_jump(Simplifier *s, IrBody *body) {
  IrValue *last = body->last;
  IrValue *construct = last->previous;
  IrValueList *list = jumps_like(s, last);
  if (!construct || !ir_op_is(construct->op, IR_CONSTRUCT) || list->count < 2) return;
  if (!ir_is_inside(list->items[list->count - 2], construct)) return;
  Compilation *c = s->function->module->c;
  ir_resolve_operands(last);
  const IrValueList *breaks = &s->jumps[construct->id].breaks;
  for (uint32_t i = 0; i < breaks->count; i++) {
    IrValue *jump = breaks->items[i];
    IrValue **given = jump->operands;
    jump->operands = NEW_ARRAY(c, IrValue *, last->operand_count);
    jump->operand_count = jump->operand_capacity = last->operand_count;
    for (uint32_t k = 0; k < last->operand_count; k++) {
      IrValue *operand = last->operands[k];
      jump->operands[k] =
          operand->op == IR_RESULT && operand->target == construct ? given[operand->immediate] : operand;
    }
  }
  list->count--;
  funnel(s, construct, last);
}

static bool speculate(Simplifier *s, IrValue *branch) {
  uint32_t cost = 0;
  for (uint32_t i = 0; i < 2; i++) {
    IR_EACH(value, ir_body(branch, i)) {
      if (value->next ? !ir_op_is(value->op, IR_PURE) : value->op != IR_BREAK || value->target != branch) return false;
      cost += cost_to_run(s->function->module, value);
      if (cost > MAX_SPECULATED_COST) return false;
    }
  }
  IrBuilder b = ir_builder_before(s->function, branch);
  IrValue *ends[2];
  for (uint32_t i = 0; i < 2; i++) {
    ends[i] = ir_body(branch, i)->last;
    ir_remove(ends[i]);
    ir_resolve_operands(ends[i]);
    ir_move_rest(ir_body(branch, i)->first, branch->parent, branch);
  }
  const IrValueList *results = &branch->construct->results;
  for (uint32_t i = 0; i < results->count; i++)
    if (!results->items[i]->replacement)
      ir_replace(results->items[i], ir_select(&b, branch->operands[0], ends[0]->operands[i], ends[1]->operands[i]));
  ir_remove(branch);
  s->changed = true;
  return true;
}

static bool only_ends(const IrValue *value, const IrValue *branch) {
  return value->op == IR_BREAK && value->target == branch && !value->operand_count;
}

/* The arm of an `if` whose other arm does nothing, or NULL. */
static IrBody *only_arm(const IrValue *branch) {
  for (uint32_t i = 0; branch->op == IR_IF && i < 2; i++)
    if (only_ends(ir_body(branch, !i)->first, branch)) return ir_body(branch, i);
  return NULL;
}

static IrValue *condition_for(IrBuilder *b, const IrBody *arm) {
  IrValue *condition = arm->owner->operands[0];
  return arm == ir_body(arm->owner, 0) ? condition : ir_unary(b, IR_NOT, condition);
}

/* Turns `if (a) if (b) x` into `if (a & b) x`, where b is cheap. It is how && and || come out of SPIR-V. */
static void join_nested_tests(Simplifier *s, IrValue *outer) {
  IrBody *arm = only_arm(outer);
  if (!arm || s->jumps[outer->id].breaks.count != 2 || !only_ends(arm->last, outer)) return;
  IrValue *inner = arm->last->previous;
  IrBody *inner_arm = inner ? only_arm(inner) : NULL;
  if (!inner_arm) return;
  uint32_t cost = 0;
  for (const IrValue *value = arm->first; value != inner; value = value->next) {
    cost += cost_to_run(s->function->module, value);
    if (!ir_op_is(value->op, IR_PURE) || cost > MAX_SPECULATED_COST) return;
  }
  ir_remove(arm->last);
  ir_move_rest(arm->first, outer->parent, outer);
  IrBuilder b = ir_builder_before(s->function, inner);
  IrValue *first = condition_for(&b, arm);
  inner->operands[0] = ir_binary(&b, IR_AND, first, condition_for(&b, inner_arm));
  if (inner_arm != ir_body(inner, 0)) swap_arms(inner);
  ir_remove(outer);
  s->changed = true;
}

/* Turns `if (c) { a; jump } b; jump` into `if (c) { a } else { b } jump`, from the body's end backwards. */
static void sink_behind_early_exits(Simplifier *s, IrBody *body) {
  uint32_t sunk = 0;
  for (IrValue *value = body->last, *previous; value && sunk < MAX_SUNK_EXITS; value = previous) {
    previous = value->previous;
    if (value->op != IR_IF) continue;
    IrValueList *breaks = &s->jumps[value->id].breaks;
    IrValue *only = breaks->count == 1 ? breaks->items[0] : NULL;
    if (!only || only->previous || only->operand_count || only->parent->owner != value) continue;
    IrBody *empty = only->parent;
    IrValue *exit = ir_body(value, empty == ir_body(value, 0))->last;
    if (!go_to_same_place(exit, body->last)) continue;
    ir_remove(only);
    breaks->count = 0;
    ir_move_rest(value->next, empty, NULL);
    funnel(s, value, exit);
    speculate(s, value);
    sunk++;
  }
}

/* The one value that all the jumps hand over at `index`, apart from `itself`; NULL when they differ. */
static IrValue *common_operand(const IrValueList *jumps, uint32_t index, IrValue *common, const IrValue *itself) {
  for (uint32_t i = 0; i < jumps->count; i++) {
    IrValue *operand = ir_resolve(jumps->items[i]->operands[index]);
    if (operand == itself) continue;
    if (common && operand != common) return NULL;
    common = operand;
  }
  return common;
}

static void replace_trivial_values(Simplifier *s, IrValue *construct) {
  const Jumps *jumps = &s->jumps[construct->id];
  const IrConstruct *lists = construct->construct;
  for (uint32_t i = 0; i < lists->carried.count; i++) {
    IrValue *carried = lists->carried.items[i];
    IrValue *first = ir_resolve(construct->operands[i]);
    if (carried->replacement || !common_operand(&jumps->continues, i, first, carried)) continue;
    ir_replace(carried, first);
    s->changed = true;
  }
  for (uint32_t i = 0; i < lists->results.count; i++) {
    IrValue *common = lists->results.items[i]->replacement ? NULL : common_operand(&jumps->breaks, i, NULL, NULL);
    if (!common || ir_is_inside(common, construct)) continue;
    ir_replace(lists->results.items[i], common);
    s->changed = true;
  }
}

/* Moves a body's code behind its construct, given that it ends in the only break. */
static void lift_body(Simplifier *s, IrValue *construct, IrValue *only_break) {
  IrBody *body = only_break->parent;
  IrValueList *results = &construct->construct->results;
  for (uint32_t i = 0; i < results->count; i++)
    if (!results->items[i]->replacement) ir_replace(results->items[i], ir_resolve(only_break->operands[i]));
  s->changed |= results->count || only_break->previous;
  results->count = only_break->operand_count = 0;
  ir_remove(only_break);
  ir_move_rest(body->first, construct->parent, construct->next);
  ir_insert(body, NULL, only_break);
}

static IrValue *first_exit(const IrValue *loop) {
  for (IrValue *value = ir_walk_next(loop); value != loop->next; value = ir_walk_next(value))
    if (ir_op_is(value->op, IR_JUMP) &&
        (!value->target || (value->target != loop && !ir_is_inside(value->target, loop))))
      return value;
  return NULL;
}

static void end_after_endless_loop(Simplifier *s, IrValue *loop) {
  IrBuilder b = {s->function, loop->parent, NULL, loop->position};
  IrType result = s->function->result;
  s->changed |= loop->next->op != IR_RETURN;
  drop_after(loop);
  record(s, ir_return(&b, result.kind == IR_VOID ? NULL : ir_constant(&b, result, 0)));
}

static uint32_t length_up_to(const IrBody *body, uint32_t limit) {
  uint32_t length = 0;
  for (const IrValue *value = body->first; value && length < limit; value = value->next) length++;
  return length;
}

/* Nothing breaks the construct, so what follows it is unreachable. Gives its body a new end. */
static void end_body_with(Simplifier *s, IrValue *construct) {
  construct->construct->results.count = 0;
  if (construct->op == IR_LOOP) {
    IrValue *exit = first_exit(construct);
    if (exit)
      funnel(s, construct, exit);
    else
      end_after_endless_loop(s, construct);
    return;
  }
  drop_after(construct);
  bool lifts_else =
      construct->op == IR_IF && length_up_to(ir_body(construct, 1), 64) >= length_up_to(ir_body(construct, 0), 64);
  IrBody *lifted = ir_body(construct, lifts_else);
  ir_move_rest(lifted->first, construct->parent, NULL);
  IrBuilder b = {s->function, lifted, NULL, construct->position};
  if (construct->op == IR_IF)
    record(s, ir_break(&b, construct, 0, NULL));
  else
    ir_remove(construct);
  s->changed = true;
}

/* Returns whether control can get past the construct. */
static bool finish_construct(Simplifier *s, IrValue *construct) {
  const Jumps *jumps = &s->jumps[construct->id];
  replace_trivial_values(s, construct);
  if (construct->op == IR_LOOP && !jumps->continues.count) {
    construct->op = IR_BLOCK;
    construct->operand_count = construct->construct->carried.count = 0;
    s->changed = true;
  }
  if (!jumps->breaks.count) {
    end_body_with(s, construct);
    return false;
  }
  IrValue *first_break = jumps->breaks.items[0];
  if (construct->op != IR_LOOP && jumps->breaks.count == 1 && first_break->parent->owner == construct) {
    lift_body(s, construct, first_break);
    if (construct->op == IR_BLOCK) ir_remove(construct);
    s->changed |= construct->op == IR_BLOCK;
  } else if (construct->op == IR_IF) {
    if (!speculate(s, construct)) join_nested_tests(s, construct);
  } else if (construct->op == IR_BLOCK) {
    /* What comes before any jump is visible to more code outside the block. */
    for (IrValue *first; (first = ir_body(construct, 0)->first)->next && !ir_op_is(first->op, IR_CONSTRUCT);) {
      ir_remove(first);
      ir_insert(construct->parent, construct, first);
      s->changed = true;
    }
  }
  return true;
}

static void simplify_body(Simplifier *s, IrBody *body, uint32_t depth) {
  for (IrValue *value = body->first, *next; value; value = next) {
    next = value->next;
    ir_resolve_operands(value);
    if (ir_op_is(value->op, IR_JUMP)) record(s, value);
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    if (value->op == IR_IF) simplify_condition(s, value);
    for (uint32_t i = 0; i < ir_body_count(value); i++) simplify_body(s, ir_body(value, i), depth + 1);
    if (!finish_construct(s, value)) break;
  }
  if (depth < MAX_SINKING_DEPTH && jumps_like(s, body->last)->count <= MAX_SUNK_EXITS + 1)
    sink_behind_early_exits(s, body);
  funnel_into_last_jump(s, body);
}

bool opt_simplify_control(IrFunction *function) {
  Simplifier s = {function, SCRATCH_ARRAY(function->module->c, Jumps, function->value_count), {0}, false};
  simplify_body(&s, &function->body, 0);
  ir_resolve_all(function);
  return s.changed;
}
