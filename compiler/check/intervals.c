/* Which accesses to local memory can fall between the same two barriers. Where there is no store, as in the inner loop
 * of a tiled product, a load cannot race and needs no probe.
 *
 * An interval is a set of places that control flow joins without passing a barrier. */
#include "compiler/check/probes.h"

typedef struct Interval {
  struct Interval *merged_into;
  bool has_store;
} Interval;

typedef struct Intervals {
  Compilation *c;
  /* By id: where an access lies, or what follows a construct. */
  Interval **at;
  /* By a loop's id: where its iterations begin. */
  Interval **heads;
} Intervals;

static Interval *whole_of(Interval *part) {
  while (part->merged_into) {
    if (part->merged_into->merged_into) part->merged_into = part->merged_into->merged_into;
    part = part->merged_into;
  }
  return part;
}

static void merge(Interval *a, Interval *b) {
  a = whole_of(a);
  b = whole_of(b);
  if (a == b) return;
  b->has_store |= a->has_store;
  a->merged_into = b;
}

static void visit(const Intervals *found, const IrBody *body, Interval *current) {
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_CONSTRUCT)) {
      found->heads[value->id] = current;
      found->at[value->id] = SCRATCH_ARRAY(found->c, Interval, 1);
      for (uint32_t i = 0; i < ir_body_count(value); i++) visit(found, ir_body(value, i), current);
      current = found->at[value->id];
    } else if (value->op == IR_BREAK || value->op == IR_CONTINUE) {
      merge(current, (value->op == IR_BREAK ? found->at : found->heads)[value->target->id]);
    } else if (value->op == IR_BARRIER) {
      current = SCRATCH_ARRAY(found->c, Interval, 1);
    } else if (is_plain_local_access(value)) {
      found->at[value->id] = current;
      whole_of(current)->has_store |= value->op == IR_STORE;
    }
  }
}

bool *find_accesses_beside_stores(IrFunction *function) {
  Compilation *c = function->module->c;
  uint32_t count = function->value_count;
  Intervals found = {c, SCRATCH_ARRAY(c, Interval *, count), SCRATCH_ARRAY(c, Interval *, count)};
  visit(&found, &function->body, SCRATCH_ARRAY(c, Interval, 1));
  bool *meets_store = SCRATCH_ARRAY(c, bool, count);
  IR_WALK(value, function) {
    if (is_plain_local_access(value)) meets_store[value->id] = whole_of(found.at[value->id])->has_store;
  }
  return meets_store;
}
