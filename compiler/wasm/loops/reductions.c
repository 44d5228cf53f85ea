/* Finds the carried values that only gather terms, by an operation that takes them in any order. Each lane can then
 * have a partial result of its own. A sum of floats is not like that. */
#include "compiler/wasm/loops/plan.h"

enum { NOT_MET, UNRELATED, FIRST_TAG };

typedef struct Tracer {
  LoopPlan *plan;
  /* By id, from the loop's on: FIRST_TAG plus the index of the carried value that it is a partial result of. */
  uint32_t *tags;
} Tracer;

static uint32_t tag_of(const Tracer *t, const IrValue *value) {
  const Loop *loop = t->plan->loop;
  uint32_t tag = value->id > loop->construct->id ? t->tags[value->id - loop->construct->id] : NOT_MET;
  return tag == NOT_MET ? UNRELATED : tag;
}

/* All that is handed to one value has to belong to the same reduction, or to none. */
static bool hand_over(const Tracer *t, const IrValue *giver, const IrValueList *takers) {
  for (uint32_t i = 0; i < takers->count; i++) {
    uint32_t *tag = &t->tags[takers->items[i]->id - t->plan->loop->construct->id];
    if (*tag != NOT_MET && *tag != tag_of(t, giver->operands[i])) return false;
    *tag = tag_of(t, giver->operands[i]);
  }
  return true;
}

static bool is_associative(IrOp op) {
  return op == IR_ADD || (op >= IR_UMIN && op <= IR_SMAX) || op == IR_AND || op == IR_OR || op == IR_XOR;
}

static bool trace(const Tracer *t, const IrValue *value) {
  const IrValue *loop = t->plan->loop->construct;
  if (value->op == IR_LOOP) return hand_over(t, value, &value->construct->carried);
  if (value->op == IR_CONTINUE) return hand_over(t, value, &value->target->construct->carried);
  if (value->op == IR_BREAK) return value->target == loop || hand_over(t, value, &value->target->construct->results);
  uint32_t tagged = 0, tag = UNRELATED;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    if (tag_of(t, value->operands[i]) == UNRELATED) continue;
    if (tagged && tag != tag_of(t, value->operands[i])) return false;
    tagged |= 1U << (i < 3 ? i : 3);
    tag = tag_of(t, value->operands[i]);
  }
  t->tags[value->id - loop->id] = tag;
  if (!tagged || value->op == IR_SELECT) return !tagged || tagged == (2 | 4);
  IrOp op = value->op == IR_SUB && tagged == 1 ? IR_ADD : value->op, *known = &t->plan->reductions[tag - FIRST_TAG];
  if (!is_associative(op) || tagged == (1 | 2) || (*known != IR_OP_COUNT && *known != op)) return false;
  *known = op;
  return true;
}

bool find_reductions(Compilation *c, LoopPlan *plan) {
  const Loop *loop = plan->loop;
  uint32_t count = loop->construct->operand_count;
  Tracer t = {plan, SCRATCH_ARRAY(c, uint32_t, loop->latch->id - loop->construct->id + 1)};
  plan->reductions = SCRATCH_ARRAY(c, IrOp, count);
  for (uint32_t i = 0; i < count; i++) {
    const Recurrence *recurrence = &loop->recurrences[i];
    IrType type = recurrence->value->type;
    bool is_induction = recurrence->step && (type.kind == IR_POINTER || ir_same_type(type, IR_TYPE_I32));
    if (!is_induction && (!ir_is_integer(type) || type.lanes > 1)) return false;
    t.tags[recurrence->value->id - loop->construct->id] = is_induction ? UNRELATED : FIRST_TAG + i;
    plan->reductions[i] = IR_OP_COUNT;
  }
  EACH_IN_LOOP(value, loop) if (!trace(&t, value)) return false;
  for (uint32_t i = 0; i < count; i++)
    if (tag_of(&t, loop->recurrences[i].value) != UNRELATED && plan->reductions[i] == IR_OP_COUNT) return false;
  return trace(&t, loop->latch);
}
