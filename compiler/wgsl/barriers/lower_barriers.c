/* Chooses the cheapest form of the entry in which WGSL accepts its barriers. */
#include "compiler/ir/clone.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/barriers/barriers.h"
#include "compiler/wgsl/emit/control.h"

/* Each vote writes a new number, so the variable never has to be cleared. */
IrValue *vote(Shader *s, IrBuilder *b, IrValue *ticket, IrValue *condition) {
  s->votes = true;
  IrValue *number = ir_binary_bits(b, IR_ADD, ir_load(b, IR_TYPE_I32, ticket, 4), 1);
  ir_store(b, ticket, number, 4);
  IrValue *branch = ir_begin_if(b, condition);
  call_intrinsic(s, b, INTRINSIC_CAST_VOTE, 0, IR_TYPE_VOID, &number);
  ir_end(b, branch);
  IrValue *latest = call_intrinsic(s, b, INTRINSIC_READ_VOTE, 0, IR_TYPE_I32, NULL);
  return ir_binary(b, IR_EQ, latest, number);
}

static bool is_accepted_when_tidied(Shader *s) {
  if (s->c->validate) ir_validate(s->entry, "moving barriers");
  OPT_RUN(s->entry, opt_promote_variables);
  OPT_RUN(s->entry, lower_vectors);
  opt_clean(s->entry);
  return accepts_barriers(s);
}

/* What follows a branch into a loop with no way out counts as part of the branch's other side, where the group is not
 * together. So each such loop gets an exit that no launch takes. */
static void open_endless_loops(Shader *s) {
  Arena mark = scratch_begin(s->c);
  const Plan *plans = plan_control(s->entry);
  IR_WALK(loop, s->entry) {
    if (loop->op != IR_LOOP || plans[loop->id].has_breaks || plans[loop->id].escapes) continue;
    IrBuilder b = ir_builder_before(s->entry, ir_body(loop, 0)->first);
    IrValue *branch = ir_begin_if(&b, ir_binary_bits(&b, IR_EQ, READ_RANGE(s, &b, work_dim, 0), 0));
    ir_return(&b, NULL);
    ir_end(&b, branch);
  }
  scratch_end(s->c, mark);
}

void lower_barriers(Shader *s) {
  if (!ir_reaches_op(s->entry, IR_BARRIER) || accepts_barriers(s)) return;
  open_endless_loops(s);
  IrCloner cloner = {0};
  IrFunction *original = ir_clone_declaration(&cloner, s->module, s->entry);
  ir_clone_definition(cloner, original, s->entry);
  if (run_in_lockstep(s) && is_accepted_when_tidied(s)) return;
  if (s->launch->kernel->uses_sub_groups)
    compilation_fail(s->c, "kernel '%s' has sub-group functions in control flow that is too deep for the GPU device",
                     s->entry->name);
  s->entry = original;
  run_in_rounds(s);
  if (!is_accepted_when_tidied(s))
    compilation_fail(s->c, "internal: a barrier of kernel '%s' is not uniform", s->entry->name);
}
