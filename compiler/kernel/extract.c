/* One kernel of a finished module, specialized for a launch. */
#include <string.h>

#include "compiler/ir/clone.h"
#include "compiler/kernel/kernel.h"
#include "compiler/kernel/magnitudes.h"
#include "compiler/kernel/pitches.h"
#include "compiler/opt/opt.h"

typedef struct Extraction {
  IrModule *module;
  IrCloner cloner;
  /* The originals, in the order of their copies. */
  LIST(const IrFunction *) functions;
} Extraction;

static void declare(Extraction *e, const IrFunction *function) {
  if (e->cloner.functions[function->index]) return;
  e->cloner.functions[function->index] = ir_clone_declaration(&e->cloner, e->module, function);
  SCRATCH_PUSH(e->module->c, e->functions, function);
}

/* Names, and the global and constant variables, stay shared with the finished module. */
static IrFunction *copy_kernel(IrModule *module, const IrFunction *entry) {
  Compilation *c = module->c;
  Extraction e = {.module = module,
                  .cloner = {.functions = SCRATCH_ARRAY(c, IrFunction *, entry->module->functions.count),
                             .variables = SCRATCH_ARRAY(c, IrVariable *, entry->module->variables.count)}};
  declare(&e, entry);
  for (uint32_t i = 0; i < e.functions.count; i++) {
    const IrFunction *function = e.functions.items[i];
    IR_WALK(value, function) {
      if (value->op == IR_CALL) declare(&e, value->callee);
    }
    for (uint32_t k = 0; k < function->leaves.count; k++) {
      const IrValue *leaf = function->leaves.items[k];
      if (leaf->op != IR_ADDRESS || leaf->type.space != IR_LOCAL) continue;
      const IrVariable *variable = leaf->variable;
      IrVariable **copy = &e.cloner.variables[variable->index];
      if (!*copy) *copy = ir_new_module_variable(module, IR_LOCAL, variable->name, variable->size, variable->align);
    }
    ir_clone_definition(e.cloner, module->functions.items[i], function);
  }
  module->functions.items[0]->kernel = entry->kernel;
  return module->functions.items[0];
}

static IrValue *specialize(IrBuilder *b, IrValue *value, void *state) {
  const Specialization *known = state;
  uint32_t word;
  if (value->op == IR_ARGUMENT && b->function->kernel &&
      specialized_word(known, b->function->kernel, value->immediate, &word))
    return ir_constant(b, value->type, word);
  IrValue *pitch = b->function->kernel ? align_pitch(b, value, known->pitch_zeros) : NULL;
  if (pitch) return pitch;
  if (value->op == IR_ARGUMENT && b->function->kernel) return bound_argument(b, value, known->magnitudes);
  uint32_t sub_group_size = b->function->module->functions.items[0]->kernel->sub_group_size;
  if (value->op == IR_SUB_GROUP_BALLOT && value->immediate * 32 >= sub_group_size) return ir_i32(b, 0);
  if (ir_ops[value->op].shape != IR_SHAPE_QUERY) return NULL;
  uint32_t size = known->local_size[value->immediate];
  switch (value->op) {
  case IR_SUB_GROUP_SIZE: return ir_i32(b, sub_group_size);
  case IR_GLOBAL_OFFSET: return known->zero_offset ? ir_i32(b, 0) : NULL;
  case IR_LOCAL_ID: return size == 1 ? ir_i32(b, 0) : NULL;
  case IR_ENQUEUED_LOCAL_SIZE: return size ? ir_i32(b, size) : NULL;
  case IR_LOCAL_SIZE:
    if (!known->uniform_groups && size != 1) return NULL;
    return size ? ir_i32(b, size) : ir_query(b, IR_ENQUEUED_LOCAL_SIZE, value->immediate);
  default: return NULL;
  }
}

static bool lower_segment_addresses(IrFunction *function) {
  bool changed = false;
  IrBuilder b = ir_builder_before(function, function->body.first);
  IrValue *bases[WCL_SEGMENT_COUNT] = {0};
  for (uint32_t i = 0; i < function->leaves.count; i++) {
    IrValue *leaf = function->leaves.items[i];
    bool is_global = leaf->type.space == IR_GLOBAL;
    if (leaf->op != IR_ADDRESS || (!is_global && leaf->type.space != IR_CONSTANT_SPACE)) continue;
    IrValue **base = &bases[is_global];
    if (!*base)
      *base =
          ir_emit_immediate(&b, IR_ARGUMENT, leaf->type, is_global ? WCL_BLOCK_GLOBALS : WCL_BLOCK_CONSTANTS, 0, NULL);
    ir_replace(leaf, ir_offset_bytes(&b, *base, leaf->variable->segment_offset));
    changed = true;
  }
  if (changed) ir_renumber(function);
  return changed;
}

const IrFunction *find_kernel_entry(const IrModule *module, uint32_t kernel_index) {
  IrFunction *const *function = module->functions.items;
  while (!(*function)->kernel || kernel_index--) function++;
  return *function;
}

IrFunction *extract_kernel(Compilation *c, const IrModule *module, uint32_t kernel_index, const Specialization *known) {
  IrModule *own = ir_new_module(c, &module->target);
  for (uint32_t i = 0; i < module->files.count; i++) LIST_PUSH(c, own->files, module->files.items[i]);
  own->load_builtin = module->load_builtin;
  own->counted = module->counted;
  own->optimize = module->optimize;
  own->forbids_contraction = module->forbids_contraction;
  own->rounds_divide_sqrt = module->rounds_divide_sqrt;
  own->fast_math = module->fast_math;
  c->validate |= module->c->validate;
  Arena mark = scratch_begin(c);
  IrFunction *entry = copy_kernel(own, find_kernel_entry(module, kernel_index));
  scratch_end(c, mark);

  Specialization launch = *known;
  if (!launch.local_size[0]) memcpy(launch.local_size, entry->kernel->required_size, sizeof launch.local_size);
  launch.uniform_groups |= entry->kernel->needs_uniform_groups;
  memcpy(own->local_size, launch.local_size, sizeof own->local_size);
  if (launch.small_range && own->target.is_lp64) own->id_limit = SMALL_RANGE;
  own->uniform_work_groups = launch.uniform_groups;
  own->distinct_buffers = launch.distinct_buffers;
  for (uint32_t i = 0; i < own->functions.count; i++) ir_rewrite(own->functions.items[i], specialize, &launch);
  opt_kernel(own);
  lower_halves(own);
  for (uint32_t i = 0; i < own->functions.count; i++)
    if (OPT_RUN(own->functions.items[i], lower_segment_addresses) && own->optimize) opt_clean(own->functions.items[i]);
  return entry;
}
