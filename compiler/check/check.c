/* Inlines whatever touches memory into the kernel, where every object is in sight, and then adds the probes. */
#include "compiler/check/check.h"

#include "compiler/check/probes.h"
#include "compiler/opt/opt.h"

/* Only passes that remove no faulty access that matters. */
static void expose_pointers(IrFunction *function) {
  enum { MAX_ROUNDS = 4 };
  for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
    bool changed = OPT_RUN(function, opt_promote_variables);
    changed |= OPT_RUN(function, opt_fold);
    changed |= OPT_RUN(function, opt_simplify_control);
    OPT_RUN(function, opt_remove_dead_code);
    if (!changed) break;
  }
}

/* The library's code is trusted with its own tables. */
static bool needs_probes(const IrFunction *function, const bool *by_function) {
  bool needs = function->result.kind == IR_POINTER;
  for (uint32_t i = 0; i < function->parameters.count; i++)
    needs |= function->parameters.items[i]->type.kind == IR_POINTER;
  IR_WALK(value, function) {
    bool is_access = ir_op_is(value->op, IR_READS) || ir_op_is(value->op, IR_WRITES);
    needs |= value->op == IR_CALL ? by_function[value->callee->index]
                                  : value->op == IR_BARRIER || (is_access && !function->is_library);
  }
  return needs;
}

static bool is_wanted(IrValue *call, void *by_function) { return ((const bool *)by_function)[call->callee->index]; }

/* A kernel's shadows make its local variables larger, and other kernels may use the same ones. */
static void copy_local_variables(IrFunction *entry) {
  IrBuilder b = {.function = entry};
  for (uint32_t i = 0, count = entry->leaves.count; i < count; i++) {
    IrValue *leaf = entry->leaves.items[i];
    if (leaf->op != IR_ADDRESS || leaf->type.space != IR_LOCAL) continue;
    const IrVariable *old = leaf->variable;
    ir_replace(leaf, ir_address(&b, ir_new_module_variable(entry->module, IR_LOCAL, old->name, old->size, old->align)));
  }
  ir_renumber(entry);
}

static void add_probes(IrFunction *entry, IrFunction *recorder) {
  Compilation *c = entry->module->c;
  Arena mark = scratch_begin(c);
  OPT_RUN(entry, lower_copies);
  copy_local_variables(entry);
  Checker k = {.entry = entry, .recorder = recorder, .checks = NEW(c, WclChecks)};
  bool finds_races = traits_of(entry->module)->can_shadow_local_memory;
  if (finds_races && ir_reaches_op(entry, IR_BARRIER)) k.is_doubtful = races_find_doubtful_barriers(entry);
  IrValue *first = entry->body.first;
  const Origin *may_be_lost = bounds_find_lost_pointers(entry);
  IrBuilder b = ir_builder_before(entry, first);
  bounds_list_objects(&k, &b);
  if (finds_races) races_prepare(&k, &b);
  bounds_check_accesses(&k, first, may_be_lost);
  k.checks->probes = k.probes.items;
  k.checks->probe_count = k.probes.count;
  k.checks->objects = k.object_names.items;
  k.checks->object_count = k.object_names.count;
  entry->kernel->checks = k.checks;
  scratch_end(c, mark);
  if (c->validate) ir_validate(entry, "adding probes");
}

void check_instrument(IrModule *module) {
  IrFunction *recorder = probe_new_recorder(module);
  uint32_t count;
  IrFunction **order = ir_reachable_from_kernels(module, &count);
  bool *by_function = SCRATCH_ARRAY(module->c, bool, module->functions.count);
  for (uint32_t i = 0; i < count; i++) {
    expose_pointers(order[i]);
    by_function[order[i]->index] = needs_probes(order[i], by_function);
    if (!order[i]->kernel) continue;
    opt_inline_where(order[i], is_wanted, by_function);
    expose_pointers(order[i]);
    add_probes(order[i], recorder);
  }
}
