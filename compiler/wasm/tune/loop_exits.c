/* Moves a loop's test from its start to its end. That saves a jump, and older versions of V8 keep a value out of a
 * loop only if its use comes before every exit.
 *
 *   loop (%i = 0) {                       block {
 *     if (not (%i < %n)) break              if (not (0 < %n)) break
 *     ...                            =>     loop (%i = 0) { ...; if (not (%i + 1 < %n)) break; continue (%i + 1) }
 *     continue (%i + 1)                   }
 *   } */
#include "compiler/ir/clone.h"
#include "compiler/wasm/tune/tune.h"

enum { MAX_COPIED_TEST = 24 };

static bool is_plain_exit(const Loop *loop, const LoopTest *test) {
  return test->only_tests && test->exit && test->exit->op == IR_BREAK && test->exit->target == loop->construct;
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

static bool can_rotate(const Loop *loop) {
  const LoopTest *test = loop->tests.items;
  return loop->latch && loop->tests.count && test->is_first && !test->is_last && is_plain_exit(loop, test) &&
         test->branch->id - ir_body(loop->construct, 0)->first->id <= MAX_COPIED_TEST;
}

bool rotate_loops(IrFunction *function) {
  Compilation *c = function->module->c;
  Analyses analyses = analyses_of(function);
  const Loops *loops = require_loops(&analyses);
  /* Each rotation adds values, which later ones may meet as operands. */
  size_t room = 4 * (size_t)function->value_count + (size_t)loops->all.count * 4 * MAX_COPIED_TEST;
  IrCloner cloner = {.values = loops->all.count ? SCRATCH_ARRAY(c, IrValue *, room) : NULL};
  bool changed = false;
  for (uint32_t i = 0; i < loops->all.count; i++) {
    const Loop *loop = loops->all.items[i];
    if (!can_rotate(loop)) continue;
    IrValue *test = loop->tests.items[0].branch;
    for (IrValue *value = test->parent->first; value != test->next; value = value->next) ir_resolve_operands(value);
    ir_resolve_operands(loop->tests.items[0].exit);
    rotate(&cloner, function, loop->construct, test);
    changed = true;
  }
  if (changed) ir_resolve_all(function);
  return changed;
}

/* `while (i < n && data)` becomes two exits, so that the uniform one is an ordinary branch. */
static bool split_exit(const Divergence *divergence, const LoopTest *test) {
  IrValue *condition = test->branch->operands[0];
  if (condition->op != (test->leaves_if ? IR_OR : IR_AND) || is_uniform(variation_of(divergence, condition)))
    return false;
  uint32_t uniform = is_uniform(variation_of(divergence, condition->operands[1]));
  if (!is_uniform(variation_of(divergence, condition->operands[uniform]))) return false;
  IrBuilder b = ir_builder_before(divergence->function, test->branch);
  IrValue *first = ir_begin_if(&b, condition->operands[uniform]);
  if (!test->leaves_if) ir_begin_else(&b, first);
  ir_break(&b, test->exit->target, test->exit->operand_count, test->exit->operands);
  ir_end(&b, first);
  test->branch->operands[0] = condition->operands[!uniform];
  return true;
}

bool split_loop_exits(const Divergence *divergence) {
  Analyses analyses = analyses_of(divergence->function);
  const Loops *loops = require_loops(&analyses);
  bool changed = false;
  for (uint32_t i = 0; i < loops->all.count; i++) {
    const Loop *loop = loops->all.items[i];
    for (uint32_t k = 0; k < loop->tests.count; k++)
      changed |= is_plain_exit(loop, &loop->tests.items[k]) && split_exit(divergence, &loop->tests.items[k]);
  }
  return changed;
}
