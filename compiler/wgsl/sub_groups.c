/* Sub-groups, on WGSL's subgroups where the adapter has them.
 *
 * WGSL does not say which invocations share a subgroup, so the shader's group is one row of whole subgroups, and each
 * invocation takes the work-item that its subgroup and its place in that name. A subgroup is then one or more clusters:
 * runs of work-items as long as the kernel's sub-groups, or as the adapter's smallest subgroup if that is shorter. What
 * does not fit a cluster goes through workgroup memory. */
#include "compiler/kernel/sub_groups.h"

#include "compiler/opt/opt.h"
#include "compiler/wgsl/emit/control.h"

static uint32_t cluster_size(const Shader *s) {
  uint32_t size = s->launch->kernel->sub_group_size, least = s->launch->features.subgroup_sizes[0];
  return size < least ? size : least;
}

static uint32_t cluster_count(const Shader *s) { return s->launch->features.subgroup_sizes[1] / cluster_size(s); }

/* The place in its subgroup of the first invocation of this one's cluster. */
static IrValue *cluster_start(Shader *s, IrBuilder *b) {
  if (cluster_count(s) == 1) return ir_i32(b, 0);
  return ir_binary_bits(b, IR_AND, read_builtin(s, b, BUILTIN_LANE, 0), 0 - cluster_size(s));
}

static IrValue *ballot(Shader *s, IrBuilder *b, IrValue *predicate, uint32_t word) {
  IrValue *first = ir_binary_bits(b, IR_ADD, cluster_start(s, b), 32ULL * word);
  IrValue *operands[] = {ir_binary_bits(b, IR_NE, predicate, 0), ir_binary_bits(b, IR_USHR, first, 5)};
  IrValue *bits = call_intrinsic(s, b, INTRINSIC_SUBGROUP_BALLOT, 0, IR_TYPE_I32, operands);
  if (cluster_size(s) >= 32) return bits;
  return ir_binary_bits(b, IR_AND, ir_binary(b, IR_USHR, bits, first), (1U << cluster_size(s)) - 1);
}

/* The subgroup reduces once for each cluster, with the identity from all others. WGSL's own minimum and maximum may
 * give a NaN. */
static IrValue *reduce(Shader *s, IrBuilder *b, const IrValue *reduction) {
  IrOp op = reduction_arithmetic(reduction);
  IrType type = reduction->type;
  IrValue *identity = reduction_identity(b, reduction, type), *own = reduction->operands[0], *result = identity;
  if (op == IR_FMIN || op == IR_FMAX) own = ir_binary(b, op, own, identity);
  uint32_t subject = reduction->immediate % REDUCE_SIGNED + REDUCE_SIGNED * ir_is_float(type);
  IntrinsicKind kind = op == IR_SMIN || op == IR_SMAX ? INTRINSIC_SUBGROUP_SIGNED : INTRINSIC_SUBGROUP_REDUCE;
  for (uint32_t i = 0; i < cluster_count(s); i++) {
    IrValue *is_member = ir_binary_bits(b, IR_EQ, cluster_start(s, b), (uint64_t)i * cluster_size(s));
    IrValue *share = ir_select(b, is_member, own, identity);
    result = ir_select(b, is_member, call_intrinsic(s, b, kind, subject, type, &share), result);
  }
  return result;
}

static IrValue *use_subgroups(IrBuilder *b, IrValue *value, void *state) {
  Shader *s = state;
  switch (value->op) {
  case IR_LOCAL_ID:
  case IR_GLOBAL_ID: return id_from_number(b, value, read_builtin(s, b, BUILTIN_LOCAL_INDEX, 0));
  case IR_SUB_GROUP_BALLOT: return ballot(s, b, value->operands[0], value->immediate);
  case IR_SUB_GROUP_REDUCE: return reduce(s, b, value);
  case IR_SUB_GROUP_SHUFFLE: {
    IrValue *member = ir_binary_bits(b, IR_AND, value->operands[1], cluster_size(s) - 1);
    IrValue *operands[] = {value->operands[0], ir_binary(b, IR_OR, cluster_start(s, b), member)};
    return call_intrinsic(s, b, INTRINSIC_SUBGROUP_SHUFFLE, 0, IR_TYPE_I32, operands);
  }
  default: return NULL;
  }
}

uint32_t padded_group_size(const Shader *s) {
  const uint32_t *size = s->launch->local_size;
  return align_up(size[0] * size[1] * size[2], s->launch->features.subgroup_sizes[1]);
}

void lower_sub_groups(Shader *s) {
  if (!s->launch->kernel->uses_sub_groups) return;
  exchange_through_memory(s->entry, s->uses_subgroups ? (Lanes){cluster_size(s), 32} : (Lanes){0});
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; s->uses_subgroups && i < count; i++) ir_rewrite(functions[i], use_subgroups, s);
}

bool keeps_subgroups_together(const Shader *s) {
  Arena mark = scratch_begin(s->c);
  const Plan *plans = plan_control(s->entry);
  bool is_structured = true;
  IR_WALK(value, s->entry) is_structured &= !ir_op_is(value->op, IR_CONSTRUCT) || !plans[value->id].flat_root;
  scratch_end(s->c, mark);
  return is_structured;
}
