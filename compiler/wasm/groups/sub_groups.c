/* Fits a kernel's sub-groups to its steps. A sub-group that is one step needs no more than that steps hold consecutive
 * work-items. Any other goes through local memory, and its regions run in lockstep: see regions.c. */
#include "compiler/kernel/sub_groups.h"

#include "compiler/opt/opt.h"
#include "compiler/wasm/unit.h"

/* IR_LOCAL_ID 0 comes to count all of the group's work-items, and the ids follow from that. */
static IrValue *derive_id(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  bool is_id = value->op == IR_LOCAL_ID || value->op == IR_GLOBAL_ID;
  return is_id ? id_from_number(b, value, ir_query(b, IR_LOCAL_ID, 0)) : NULL;
}

static void flatten_groups(Unit *unit) {
  ir_rewrite(unit->entry, derive_id, NULL);
  for (uint32_t d = 0; d < 3; d++) unit->module->local_size[d] = 0;
  unit->flattens_groups = true;
}

typedef bool Test(const IrValue *value);

static bool is_barrier(const IrValue *value) { return value->op == IR_BARRIER; }

static bool allows_part_of_sub_group(const IrValue *value) {
  return value->op == IR_SUB_GROUP_SHUFFLE || is_non_uniform(value);
}

/* Whether some work-items may miss an instruction between `first` and `end` that passes the test. */
static bool may_miss(const Divergence *in_group, Test *test, const IrValue *first, const IrValue *end) {
  const IrValue *loop = NULL;
  for (const IrValue *value = first; value != end; value = ir_walk_next(value))
    if (test(value) && may_be_missed(in_group, value, &loop)) return true;
  return false;
}

/* Part of a step may stop for a shuffle. The rest runs on to the next barrier, and so would reduce without them. */
static Lanes lanes_that_stay_together(const Unit *unit) {
  Arena mark = scratch_begin(unit->c);
  Divergence in_group = analyze_divergence(unit->entry, SCOPE_GROUP, WASM_MAX_WIDTH, NULL);
  bool may_part = may_miss(&in_group, allows_part_of_sub_group, unit->entry->body.first, NULL);
  scratch_end(unit->c, mark);
  bool has_lanes = !may_part && unit->width < unit->entry->kernel->sub_group_size && unit->width > 1;
  return has_lanes ? (Lanes){unit->width, 64} : (Lanes){0};
}

/* Work-items that skip a barrier must not go round and meet an earlier one, so they wait at the iteration's end. */
static void wait_before_repeating(IrFunction *function, IrValue *loop) {
  IrValue *first = ir_body(loop, 0)->first;
  IrBuilder b = ir_builder_before(function, first);
  IrValue *iteration = ir_begin_block(&b);
  ir_move_rest(first, b.body, NULL);
  ir_end(&b, iteration);
  ir_emit(&b, IR_BARRIER, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(&b, 0)});
  for (IrValue *value = first; value != iteration->next; value = ir_walk_next(value)) {
    if (value->op != IR_CONTINUE || value->target != loop) continue;
    value->op = IR_BREAK;
    value->target = iteration;
  }
  for (uint32_t i = 0; i < loop->operand_count; i++) ir_add_result(function, iteration, loop->operands[i]->type);
  ir_continue(&b, loop, loop->operand_count, iteration->construct->results.items);
}

static bool keep_iterations_together(IrFunction *entry) {
  Divergence in_group = analyze_divergence(entry, SCOPE_GROUP, WASM_MAX_WIDTH, NULL);
  IrValueList loops = {0};
  IR_WALK(value, entry) {
    if (value->op == IR_LOOP && may_miss(&in_group, is_barrier, value, value->next))
      SCRATCH_PUSH(entry->module->c, loops, value);
  }
  for (uint32_t i = 0; i < loops.count; i++) wait_before_repeating(entry, loops.items[i]);
  return loops.count;
}

void fit_sub_groups(Unit *unit) {
  const uint32_t *size = unit->module->local_size;
  bool steps_fit_rows = size[0] && size[0] % unit->width == 0 && unit->module->uniform_work_groups;
  unit->runs_in_lockstep = unit->width == 1 || unit->width != unit->entry->kernel->sub_group_size;
  if (unit->runs_in_lockstep) exchange_through_memory(unit->entry, lanes_that_stay_together(unit));
  if (unit->width > 1 && size[1] * size[2] != 1 && !steps_fit_rows) flatten_groups(unit);
  if (unit->runs_in_lockstep) OPT_RUN(unit->entry, keep_iterations_together);
}
