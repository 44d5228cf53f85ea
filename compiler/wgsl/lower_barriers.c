/* WGSL takes a barrier only where it can prove that the whole group arrives. Where it cannot, the kernel runs in
 * rounds: each item goes on to its next barrier or to its end, and then all meet at one barrier outside.
 *
 *   resume = START
 *   again:  go to the place that `resume` names; a barrier is now `resume = here; goto meet`
 *   meet:   barrier; if any item has not ended, goto again
 *
 * This serves every placement, and cannot hang on barriers that only some items reach. */
#include "compiler/opt/opt.h"
#include "compiler/wgsl/control.h"

typedef struct Rounds {
  Shader *s;
  /* The addresses of two variables. */
  IrValue *resume, *round;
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

/* Items that go on write the round's number, so the variable never has to be cleared. */
static void meet(const Rounds *r, IrBuilder *b, uint32_t again) {
  Shader *s = r->s;
  ir_label(b, r->meet);
  IrValue *round = ir_binary_bits(b, IR_ADD, ir_load(b, IR_TYPE_I32, r->round, 4), 1);
  round->name = "turn";
  ir_store(b, r->round, round, 4);
  IrValue *branch = ir_begin_if(b, ir_binary_bits(b, IR_NE, ir_load(b, IR_TYPE_I32, r->resume, 4), ENDED));
  call_intrinsic(s, b, arena_format(s->c, "%s = $0", s->vote), IR_TYPE_VOID, INTRINSIC_WRITES, 1, &round);
  ir_end(b, branch);
  if (r->fences & ~(uint32_t)IR_FENCE_LOCAL || s->result.scratch_per_group)
    call_intrinsic(s, b, "storageBarrier()", IR_TYPE_VOID, INTRINSIC_WRITES | INTRINSIC_BARRIER, 0, NULL);
  IrValue *latest = call_intrinsic(s, b, arena_format(s->c, "workgroupUniformLoad(&%s)", s->vote), IR_TYPE_I32,
                                   INTRINSIC_WRITES | INTRINSIC_BARRIER, 0, NULL);
  branch = ir_begin_if(b, ir_binary(b, IR_EQ, latest, round));
  ir_goto(b, again);
  ir_end(b, branch);
  ir_return(b, NULL);
}

static void run_in_rounds(Shader *s) {
  IrFunction *entry = s->entry;
  IrBuilder b = ir_builder_at_end(entry, &entry->body);
  Rounds r = {.s = s, .meet = ir_new_label(entry)};
  r.resume = ir_address(&b, ir_new_private(entry, "resume", 4, 4));
  r.round = ir_address(&b, ir_new_private(entry, "turn", 4, 4));
  uint32_t start = ir_new_label(entry), again = ir_new_label(entry);
  LIST_PUSH(s->c, r.labels, start);
  ir_rewrite(entry, cut, &r);
  LIST_PUSH(s->c, r.labels, r.meet);
  meet(&r, &b, again);
  b = ir_builder_before(entry, entry->body.first);
  ir_store(&b, r.resume, ir_i32(&b, 0), 4);
  ir_store(&b, r.round, ir_i32(&b, 0), 4);
  ir_label(&b, again);
  search(&r, &b, ir_load(&b, IR_TYPE_I32, r.resume, 4), 0, r.labels.count);
  ir_label(&b, start);
  ir_structurize(entry);
  OPT_RUN(entry, opt_promote_variables);
  OPT_RUN(entry, lower_vectors);
  opt_clean(entry);
}

static bool is_accepted(const Shader *s) {
  Arena mark = scratch_begin(s->c);
  bool accepted = analyze_uniformity(s).accepts_barriers;
  scratch_end(s->c, mark);
  return accepted;
}

void lower_barriers(Shader *s) {
  if (!ir_reaches_op(s->entry, IR_BARRIER) || is_accepted(s)) return;
  s->vote = claim_name(s, &s->names, "vote");
  run_in_rounds(s);
  if (!is_accepted(s)) compilation_fail(s->c, "internal: a barrier of kernel '%s' is not uniform", s->entry->name);
}
