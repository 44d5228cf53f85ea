/* Which barriers a work-group may reach in part. The others depend only on arguments, constants and the group, and
 * need no probe. */
#include <string.h>

#include "compiler/check/probes.h"

enum { MAX_ROUNDS = 16 };

typedef struct Divergence {
  /* By id: a value may differ between work-items, a barrier may be reached by only some, or only some may jump out of
   * a construct to an outer one. */
  bool *varies;
  /* By a loop's id: only some may run its next iteration. */
  bool *thins_out;
  /* By a function's index. */
  bool *gives_varying;
  bool changed;
} Divergence;

static void mark(Divergence *d, bool *fact, bool holds) {
  d->changed |= holds && !*fact;
  *fact |= holds;
}

static bool is_source(const Divergence *d, const IrValue *value) {
  if (value->op == IR_CALL) return d->gives_varying[value->callee->index];
  if (value->op == IR_LOAD) return value->operands[0]->type.space != IR_CONSTANT_SPACE;
  return value->op == IR_LOCAL_ID || value->op == IR_GLOBAL_ID || ir_op_is(value->op, IR_READS) ||
         ir_op_is(value->op, IR_WRITES);
}

static bool operand_varies(const Divergence *d, const IrValue *operand) {
  return operand->op == IR_ADDRESS ? operand->type.space == IR_PRIVATE : d->varies[operand->id];
}

static void hand_over(Divergence *d, const IrValue *from, const IrValueList *to, bool is_partial) {
  for (uint32_t i = 0; i < from->operand_count; i++)
    mark(d, &d->varies[to->items[i]->id], is_partial || operand_varies(d, from->operands[i]));
}

static void visit_jump(Divergence *d, const IrValue *jump, bool is_partial) {
  const IrValue *target = jump->op == IR_RETURN ? NULL : jump->target;
  if (target)
    hand_over(d, jump, jump->op == IR_BREAK ? &target->construct->results : &target->construct->carried, is_partial);
  if (!is_partial) return;
  for (const IrValue *owner = jump->parent->owner; owner; owner = owner->parent->owner) {
    mark(d, &d->thins_out[owner->id], owner->op == IR_LOOP);
    if (owner == target) break;
    mark(d, &d->varies[owner->id], true);
  }
}

static void visit(Divergence *d, const IrBody *body, bool is_partial) {
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_JUMP)) {
      visit_jump(d, value, is_partial);
    } else if (ir_op_is(value->op, IR_CONSTRUCT)) {
      bool parts = value->op == IR_IF ? operand_varies(d, value->operands[0]) : d->thins_out[value->id];
      if (value->op == IR_LOOP) hand_over(d, value, &value->construct->carried, is_partial);
      for (uint32_t i = 0; i < ir_body_count(value); i++) visit(d, ir_body(value, i), is_partial || parts);
      is_partial |= d->varies[value->id];
    } else if (value->op == IR_BARRIER) {
      mark(d, &d->varies[value->id], is_partial);
    } else {
      bool any = is_source(d, value);
      for (uint32_t i = 0; i < value->operand_count; i++) any |= operand_varies(d, value->operands[i]);
      mark(d, &d->varies[value->id], any);
    }
  }
}

bool *find_doubtful_barriers(IrFunction *function) {
  Compilation *c = function->module->c;
  Divergence d = {SCRATCH_ARRAY(c, bool, function->value_count), SCRATCH_ARRAY(c, bool, function->value_count),
                  SCRATCH_ARRAY(c, bool, function->module->functions.count), true};
  uint32_t count;
  IrFunction **callees = ir_reachable_functions(function, &count);
  for (uint32_t i = 0; i < count; i++)
    IR_WALK(value, callees[i]) d.gives_varying[callees[i]->index] |= is_source(&d, value);
  for (uint32_t round = 0; d.changed && round < MAX_ROUNDS; round++) {
    d.changed = false;
    visit(&d, &function->body, false);
  }
  if (d.changed) memset(d.varies, true, function->value_count * sizeof *d.varies);
  return d.varies;
}
