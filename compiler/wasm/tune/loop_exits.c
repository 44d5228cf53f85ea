/* Moves a loop's test from its start to its end. That saves a jump, and older versions of V8 keep a value out of a
 * loop only if its use comes before every exit. */
#include "compiler/ir/clone.h"
#include "compiler/wasm/unit.h"

enum { MAX_COPIED_TEST = 24 };

IrValue *loop_exit_of(const IrValue *branch, const IrValue *loop) {
  for (uint32_t i = 0; branch->op == IR_IF && i < 2; i++) {
    IrValue *leave = ir_body(branch, i)->first;
    const IrValue *stay = ir_body(branch, !i)->first;
    if (leave->op == IR_BREAK && leave->target == loop && stay->op == IR_BREAK && stay->target == branch)
      return branch->construct->results.count ? NULL : leave;
  }
  return NULL;
}

static bool continues_elsewhere(const IrValue *loop, const IrValue *again) {
  for (const IrValue *value = loop; value != again; value = ir_walk_next(value))
    if (value->op == IR_CONTINUE && value->target == loop) return true;
  return false;
}

/* Copies the loop's code up to and including `test`, as it runs with `values` carried in. */
static void copy_test(const IrCloner *cloner, IrBuilder *b, const IrValue *test, IrValue *const *values,
                      uint32_t count) {
  const IrValueList *carried = &test->parent->owner->construct->carried;
  for (uint32_t i = 0; i < count; i++) cloner->values[carried->items[i]->id] = values[i];
  for (const IrValue *value = test->parent->first; value != test->next; value = value->next) ir_clone(cloner, b, value);
}

static void rotate(const IrCloner *cloner, IrFunction *function, IrValue *loop, IrValue *test) {
  Compilation *c = function->module->c;
  IrBody *body = ir_body(loop, 0);
  IrValue *again = body->last;
  IrValueList *results = &loop->construct->results;
  uint32_t count = loop->operand_count;
  IrBuilder b = ir_builder_before(function, loop);
  IrValue *block = ir_begin_block(&b);
  cloner->values[loop->id] = block;
  copy_test(cloner, &b, test, loop->operands, count);
  cloner->values[loop->id] = NULL;
  IrValueList heads = {0};
  for (IrValue *value = body->first; value != test; value = value->next)
    SCRATCH_PUSH(c, heads, ir_add_carried(function, loop, cloner->values[value->id]));
  ir_remove(loop);
  ir_insert(b.body, NULL, loop);

  /* What follows the loop reads the same results, now the block's. */
  block->construct->results = *results;
  *results = (IrValueList){0};
  for (uint32_t i = 0; i < block->construct->results.count; i++) {
    block->construct->results.items[i]->target = block;
    ir_add_result(function, loop, block->construct->results.items[i]->type);
  }
  ir_break(&b, block, results->count, results->items);

  b = ir_builder_before(function, again);
  copy_test(cloner, &b, test, again->operands, count);
  for (uint32_t i = 0; i < heads.count; i++) {
    ir_add_operand(function, again, cloner->values[body->first->id]);
    cloner->values[body->first->id] = NULL;
    ir_replace(body->first, heads.items[i]);
  }
  for (uint32_t i = 0; i < count; i++) cloner->values[loop->construct->carried.items[i]->id] = NULL;
  ir_remove(test);
}

bool rotate_loops(IrFunction *function) {
  Compilation *c = function->module->c;
  IrValueList loops = {0};
  IR_WALK(value, function) if (value->op == IR_LOOP) SCRATCH_PUSH(c, loops, value);
  /* Each rotation adds values, which later ones may meet as operands. */
  size_t room = 4 * (size_t)function->value_count + (size_t)loops.count * 4 * MAX_COPIED_TEST;
  IrCloner cloner = {.values = SCRATCH_ARRAY(c, IrValue *, room)};
  bool changed = false;
  for (uint32_t i = 0; i < loops.count; i++) {
    IrValue *loop = loops.items[i];
    IrValue *again = ir_body(loop, 0)->last;
    IrValue *test = ir_body(loop, 0)->first;
    for (uint32_t size = 0; size < MAX_COPIED_TEST && (ir_op_is(test->op, IR_PURE) || test->op == IR_LOAD); size++)
      test = test->next;
    IrValue *leave = loop_exit_of(test, loop);
    if (!leave || again->op != IR_CONTINUE || again->target != loop || test->next == again) continue;
    if (continues_elsewhere(loop, again)) continue;
    for (IrValue *value = ir_body(loop, 0)->first; value != test->next; value = value->next) ir_resolve_operands(value);
    ir_resolve_operands(leave);
    rotate(&cloner, function, loop, test);
    changed = true;
  }
  ir_resolve_all(function);
  return changed;
}

/* `while (i < n && data)` becomes two exits, so that the uniform one is an ordinary branch. */
static void split_exit(const Divergence *divergence, IrValue *branch) {
  IrValue *condition = branch->operands[0];
  const IrValue *leave = loop_exit_of(branch, branch->parent->owner);
  if (!leave || condition->op != (leave->parent == ir_body(branch, 1) ? IR_AND : IR_OR)) return;
  uint32_t uniform = is_uniform(variation_of(divergence, condition->operands[1]));
  if (!is_uniform(variation_of(divergence, condition->operands[uniform])) ||
      is_uniform(variation_of(divergence, condition)))
    return;
  IrBuilder b = ir_builder_before(divergence->function, branch);
  IrValue *first = ir_begin_if(&b, condition->operands[uniform]);
  if (condition->op == IR_AND) ir_begin_else(&b, first);
  ir_break(&b, leave->target, leave->operand_count, leave->operands);
  ir_end(&b, first);
  branch->operands[0] = condition->operands[!uniform];
}

void split_loop_exits(const Divergence *divergence) {
  IR_WALK(value, divergence->function) {
    if (value->op == IR_IF && value->parent->owner && value->parent->owner->op == IR_LOOP)
      split_exit(divergence, value);
  }
}
