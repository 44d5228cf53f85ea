#include "compiler/kernel/usage.h"

#include "compiler/analysis/origins.h"
#include "compiler/ir/traits.h"
#include "compiler/kernel/magnitudes.h"
#include "compiler/kernel/pitches.h"

/* A pointer's origins are a kernel's arguments, or a function's parameters, by index; late ones share a bit. */
enum { LAST_ORIGIN = 62, MAX_SUB_GROUP_SIZE = 128 };
static const uint64_t UNKNOWN_ORIGIN = 1ULL << 63;

/* What a function does, together with those that it calls. */
typedef struct Usage {
  /* Origins. A pointer escapes when it goes where it is not followed: whatever has an unknown origin may be it. */
  uint64_t reads, writes, escapes;
  uint64_t private_size;
  bool sees_groups, prints, uses_constants, uses_globals, uses_local_variables, uses_sub_groups;
} Usage;

static uint64_t origin_bit(uint32_t index) { return 1ULL << (index < LAST_ORIGIN ? index : LAST_ORIGIN); }

static uint64_t class_of(const IrFunction *function, const IrValue *root) {
  if (root->op == IR_PARAMETER) return origin_bit(root->immediate);
  if (root->op == IR_ADDRESS || root->op == IR_ARGUMENT_ADDRESS) return 0;
  if (root->op != IR_ARGUMENT) return root->type.space == IR_PRIVATE ? 0 : UNKNOWN_ORIGIN;
  for (uint32_t i = 0; function->kernel && i < function->kernel->argument_count; i++)
    if (function->kernel->arguments[i].offset == root->immediate) return origin_bit(i);
  return 0;
}

static Origin origin_of(const IrFunction *function, const IrValue *root, void *state) {
  (void)state;
  return (Origin){.classes = class_of(function, root)};
}

static void add_call(Usage *usage, const Usage *callee, const IrValue *call, const Origin *origins) {
  for (uint32_t i = 0; i <= call->operand_count; i++) {
    uint64_t inside = i < call->operand_count ? origin_bit(i) : UNKNOWN_ORIGIN;
    uint64_t outside = i < call->operand_count ? origins[call->operands[i]->id].classes : UNKNOWN_ORIGIN;
    if (callee->reads & inside) usage->reads |= outside;
    if (callee->writes & inside) usage->writes |= outside;
    if (callee->escapes & inside) usage->escapes |= outside;
  }
  if (callee->private_size > usage->private_size) usage->private_size = callee->private_size;
  usage->sees_groups |= callee->sees_groups;
  usage->prints |= callee->prints;
  usage->uses_sub_groups |= callee->uses_sub_groups;
  usage->uses_constants |= callee->uses_constants;
  usage->uses_globals |= callee->uses_globals;
  usage->uses_local_variables |= callee->uses_local_variables;
}

static void add_instruction(Usage *usage, const IrValue *value, const Origin *origins) {
  IrOp op = value->op;
  uint64_t first = value->operand_count ? origins[value->operands[0]->id].classes : 0;
  uint64_t second = value->operand_count > 1 ? origins[value->operands[1]->id].classes : 0;
  if (ir_op_is(op, IR_READS)) usage->reads |= op == IR_COPY ? second : first;
  if (ir_op_is(op, IR_WRITES)) usage->writes |= first;
  if (op == IR_STORE) usage->escapes |= second;
  if (op == IR_POINTER_TO_INT || op == IR_RETURN) usage->escapes |= first;
  usage->prints |= op == IR_ARGUMENT && value->immediate == WCL_BLOCK_PRINTF;
  usage->uses_sub_groups |= op != IR_BARRIER && ir_op_is(op, IR_CONVERGENT);
  usage->sees_groups |= op == IR_LOCAL_ID || op == IR_GROUP_ID || op == IR_LOCAL_SIZE || op == IR_ENQUEUED_LOCAL_SIZE ||
                        op == IR_NUM_GROUPS || ir_op_is(op, IR_CONVERGENT);
}

static Usage usage_of(IrFunction *function, const Usage *usages) {
  Compilation *c = function->module->c;
  Arena mark = scratch_begin(c);
  const Origin *origins = trace_origins(function, &(OriginModel){.of_root = origin_of});
  Usage usage = {0};
  IR_WALK(value, function) {
    if (value->op == IR_CALL)
      add_call(&usage, &usages[value->callee->index], value, origins);
    else
      add_instruction(&usage, value, origins);
  }
  for (uint32_t i = 0; i < function->leaves.count; i++) {
    const IrValue *leaf = function->leaves.items[i];
    usage.uses_constants |= leaf->op == IR_ADDRESS && leaf->type.space == IR_CONSTANT_SPACE;
    usage.uses_globals |= leaf->op == IR_ADDRESS && leaf->type.space == IR_GLOBAL;
    usage.uses_local_variables |= leaf->op == IR_ADDRESS && leaf->type.space == IR_LOCAL;
  }
  for (uint32_t i = 0; i < function->variables.count; i++) usage.private_size += function->variables.items[i]->size;
  scratch_end(c, mark);
  return usage;
}

static uint32_t saturate(uint64_t size) { return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX; }

static uint32_t local_size_of(IrFunction *entry) {
  Compilation *c = entry->module->c;
  Arena mark = scratch_begin(c);
  bool *is_counted = SCRATCH_ARRAY(c, bool, entry->module->variables.count);
  uint32_t count;
  IrFunction **functions = ir_reachable_functions(entry, &count);
  uint64_t size = 0;
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t k = 0; k < functions[i]->leaves.count; k++) {
      const IrValue *leaf = functions[i]->leaves.items[k];
      if (leaf->op != IR_ADDRESS || leaf->type.space != IR_LOCAL || is_counted[leaf->variable->index]) continue;
      is_counted[leaf->variable->index] = true;
      size += -size % leaf->variable->align + leaf->variable->size;
    }
  }
  scratch_end(c, mark);
  return saturate(size);
}

static bool reaches(uint64_t accessed, uint64_t escapes, uint32_t argument) {
  return (accessed | (accessed & UNKNOWN_ORIGIN ? escapes : 0)) & origin_bit(argument);
}

static void list_slots(Compilation *c, WclKernel *kernel, const Usage *usage, const WclSegment *segments) {
  LIST(WclSlot) slots = {0};
  for (uint32_t i = 0; i < kernel->argument_count; i++) {
    const WclArgument *argument = &kernel->arguments[i];
    WclArgumentKind kind = argument->kind;
    if (kind != WCL_ARGUMENT_BUFFER && kind != WCL_ARGUMENT_LOCAL && kind != WCL_ARGUMENT_IMAGE) continue;
    WclSpace space = kind == WCL_ARGUMENT_IMAGE ? WCL_GLOBAL : kind == WCL_ARGUMENT_LOCAL ? WCL_LOCAL : argument->space;
    bool is_read_only = space == WCL_CONSTANT || (kind == WCL_ARGUMENT_IMAGE && argument->access == WCL_READ_ONLY);
    LIST_PUSH(c, slots,
              (WclSlot){argument->offset, space, (int32_t)i, reaches(usage->reads, usage->escapes, i),
                        !is_read_only && reaches(usage->writes, usage->escapes, i)});
    kernel->sees_groups |= kind == WCL_ARGUMENT_LOCAL;
  }
  /* Either segment may hold pointers into the other. */
  bool uses_globals = usage->uses_globals || (usage->uses_constants && segments[WCL_SEGMENT_CONSTANT].relocation_count);
  if ((usage->uses_constants || usage->uses_globals) && segments[WCL_SEGMENT_CONSTANT].size)
    LIST_PUSH(c, slots, (WclSlot){WCL_BLOCK_CONSTANTS, WCL_CONSTANT, -1, true, false});
  if (uses_globals && segments[WCL_SEGMENT_GLOBAL].size)
    LIST_PUSH(c, slots, (WclSlot){WCL_BLOCK_GLOBALS, WCL_GLOBAL, -1, true, true});
  if (usage->prints || kernel->checks) LIST_PUSH(c, slots, (WclSlot){WCL_BLOCK_PRINTF, WCL_GLOBAL, -1, true, true});
  kernel->slots = slots.items;
  kernel->slot_count = slots.count;
}

/* Kernels for cl_intel_subgroups often fix a group of several short rows, and take each row for a sub-group. */
static uint32_t default_sub_group_size(const IrModule *module, const WclKernel *kernel) {
  uint32_t usual = traits_of(module)->sub_group_size, row = kernel->required_size[0];
  return (row == 8 || row == 16) && kernel->required_size[1] * kernel->required_size[2] > 1 ? row : usual;
}

static void settle_sub_group_size(const IrModule *module, WclKernel *kernel) {
  if (!kernel->requires_sub_group_size) kernel->sub_group_size = default_sub_group_size(module, kernel);
  uint32_t size = kernel->sub_group_size;
  if (!size || size & (size - 1) || size > MAX_SUB_GROUP_SIZE)
    compilation_fail(module->c, "kernel '%s' requires sub-groups of %u, which is no power of two up to %d",
                     kernel->name, size, MAX_SUB_GROUP_SIZE);
}

void describe_kernels(IrModule *module, const WclSegment *segments) {
  Compilation *c = module->c;
  uint32_t count;
  IrFunction **order = ir_reachable_from(module, module->functions.items, module->functions.count, &count);
  Usage *usages = SCRATCH_ARRAY(c, Usage, module->functions.count);
  for (uint32_t i = 0; i < count; i++) {
    const Usage *usage = &usages[order[i]->index];
    usages[order[i]->index] = usage_of(order[i], usages);
    WclKernel *kernel = order[i]->kernel;
    if (!kernel) continue;
    kernel->has_barrier = order[i]->has_barrier;
    kernel->sees_groups = usage->sees_groups || usage->uses_local_variables || kernel->required_size[0];
    kernel->narrow_arguments = find_narrow_arguments(order[i]);
    kernel->pitches = find_pitches(order[i]);
    kernel->private_size = saturate(usage->private_size);
    kernel->local_size = usage->uses_local_variables ? local_size_of(order[i]) : 0;
    if (kernel->checks && traits_of(module)->can_shadow_local_memory) kernel->local_size = kernel->checks->local_size;
    kernel->writes_through_unknown = usage->writes & UNKNOWN_ORIGIN;
    kernel->prints = usage->prints;
    kernel->uses_sub_groups = usage->uses_sub_groups;
    settle_sub_group_size(module, kernel);
    kernel->counter_count = module->counted.count;
    list_slots(c, kernel, usage, segments);
  }
}
