/* Runs the kernel in rounds: each item goes on to its next barrier or to its end, and then all meet at one barrier.
 *
 *   resume = START
 *   again:  go to the place that `resume` names; a barrier is now `resume = here; goto meet`
 *   meet:   barrier; if any item has not ended, goto again
 *
 * This serves every placement, and cannot hang on barriers that only some items reach. */
#include "compiler/wgsl/barriers/barriers.h"

typedef struct Rounds {
  Shader *s;
  /* The addresses of two variables. */
  IrValue *resume, *ticket;
  uint32_t meet;
  /* `resume` is an index into these. The first is the start, and the last the meeting, for items that have ended. */
  LIST(uint32_t) labels;
  uint32_t fences;
} Rounds;

enum { ENDED = INT32_MAX };

static void yield(const Rounds *r, IrBuilder *b, uint32_t resume) {
  ir_store(b, r->resume, ir_i32(b, resume), 4);
  ir_goto(b, r->meet);
}

static IrValue *cut(IrBuilder *b, IrValue *value, void *state) {
  Rounds *r = state;
  if (value->op == IR_RETURN) {
    yield(r, b, ENDED);
    return r->resume;
  }
  if (value->op != IR_BARRIER) return NULL;
  r->fences |= ir_is_constant(value->operands[0]) ? (uint32_t)value->operands[0]->bits : UINT32_MAX;
  yield(r, b, r->labels.count);
  uint32_t label = ir_new_label(b->function);
  LIST_PUSH(r->s->c, r->labels, label);
  ir_label(b, label);
  return r->resume;
}

static void search(const Rounds *r, IrBuilder *b, IrValue *resume, uint32_t first, uint32_t count) {
  while (count > 1) {
    uint32_t half = count / 2;
    IrValue *branch = ir_begin_if(b, ir_binary_bits(b, IR_ULT, resume, first + half));
    search(r, b, resume, first, half);
    ir_end(b, branch);
    first += half;
    count -= half;
  }
  ir_goto(b, r->labels.items[first]);
}

static void meet(const Rounds *r, IrBuilder *b, uint32_t again) {
  Shader *s = r->s;
  ir_label(b, r->meet);
  if (r->fences & ~(uint32_t)IR_FENCE_LOCAL || s->result.scratch_per_group)
    call_intrinsic(s, b, INTRINSIC_STORAGE_BARRIER, 0, IR_TYPE_VOID, NULL);
  IrValue *goes_on = ir_binary_bits(b, IR_NE, ir_load(b, IR_TYPE_I32, r->resume, 4), ENDED);
  IrValue *branch = ir_begin_if(b, vote(s, b, r->ticket, goes_on));
  ir_goto(b, again);
  ir_end(b, branch);
  ir_return(b, NULL);
}

void run_in_rounds(Shader *s) {
  IrFunction *entry = s->entry;
  IrBuilder b = ir_builder_at_end(entry, &entry->body);
  Rounds r = {.s = s, .meet = ir_new_label(entry)};
  r.resume = ir_address(&b, ir_new_private(entry, "resume", 4, 4));
  r.ticket = ir_address(&b, ir_new_private(entry, "ticket", 4, 4));
  uint32_t start = ir_new_label(entry), again = ir_new_label(entry);
  LIST_PUSH(s->c, r.labels, start);
  ir_rewrite(entry, cut, &r);
  LIST_PUSH(s->c, r.labels, r.meet);
  meet(&r, &b, again);
  b = ir_builder_before(entry, entry->body.first);
  ir_store(&b, r.resume, ir_i32(&b, 0), 4);
  ir_store(&b, r.ticket, ir_i32(&b, 0), 4);
  ir_label(&b, again);
  search(&r, &b, ir_load(&b, IR_TYPE_I32, r.resume, 4), 0, r.labels.count);
  ir_label(&b, start);
  ir_structurize(entry);
}
