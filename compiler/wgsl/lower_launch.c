/* The work-item functions, in terms of WGSL's built-in values and the uniform block. */
#include "compiler/wgsl/shader.h"

IrValue *read_builtin(Shader *s, IrBuilder *b, Builtin builtin, uint32_t dimension) {
  bool in_entry = b->function == s->entry;
  s->builtins |= 1U << builtin;
  s->shared_builtins |= (uint32_t)!in_entry << builtin;
  IntrinsicKind kind = !in_entry                     ? INTRINSIC_COPIED_INPUT
                       : builtin == BUILTIN_GROUP_ID ? INTRINSIC_GROUP_INPUT
                                                     : INTRINSIC_ITEM_INPUT;
  return call_intrinsic(s, b, kind, builtin * 3 + dimension, IR_TYPE_I32, NULL);
}

IrValue *read_launch(Shader *s, IrBuilder *b, size_t offset) {
  return call_intrinsic(s, b, INTRINSIC_LAUNCH_WORD, (uint32_t)offset, IR_TYPE_I32, NULL);
}

static IrValue *enqueued_size(Shader *s, IrBuilder *b, uint32_t d) {
  if (!s->is_generic) return ir_i32(b, s->launch->local_size[d]);
  return call_intrinsic(s, b, INTRINSIC_LOCAL_SIZE, d, IR_TYPE_I32, NULL);
}

static IrValue *group_id(Shader *s, IrBuilder *b, uint32_t d) {
  IrValue *in_dispatch = read_builtin(s, b, BUILTIN_GROUP_ID, d);
  return ir_binary(b, IR_ADD, in_dispatch, READ_RANGE(s, b, first_group, d));
}

static IrValue *local_size(Shader *s, IrBuilder *b, uint32_t d) {
  IrValue *enqueued = enqueued_size(s, b, d);
  if (launch_has_uniform_groups(s->launch)) return enqueued;
  IrValue *before = ir_binary(b, IR_MUL, group_id(s, b, d), enqueued);
  return ir_binary(b, IR_UMIN, ir_binary(b, IR_SUB, READ_RANGE(s, b, global_size, d), before), enqueued);
}

static IrValue *global_id(Shader *s, IrBuilder *b, uint32_t d) {
  /* Where a group is one item wide, WGSL would not see that the id is the same for all of it. */
  bool is_narrow = !s->is_generic && s->launch->local_size[d] == 1;
  IrValue *in_dispatch = read_builtin(s, b, is_narrow ? BUILTIN_GROUP_ID : BUILTIN_GLOBAL_ID, d);
  return ir_binary(b, IR_ADD, in_dispatch, READ_RANGE(s, b, first_item, d));
}

static IrValue *lower_query(IrBuilder *b, IrValue *value, void *state) {
  Shader *s = state;
  uint32_t d = value->immediate;
  switch (value->op) {
  case IR_WORK_DIM: return READ_RANGE(s, b, work_dim, 0);
  case IR_GLOBAL_ID: return global_id(s, b, d);
  case IR_LOCAL_ID: return read_builtin(s, b, BUILTIN_LOCAL_ID, d);
  case IR_GROUP_ID: return group_id(s, b, d);
  case IR_GLOBAL_SIZE: return READ_RANGE(s, b, global_size, d);
  case IR_GLOBAL_OFFSET: return READ_RANGE(s, b, global_offset, d);
  case IR_LOCAL_SIZE: return local_size(s, b, d);
  case IR_ENQUEUED_LOCAL_SIZE: return enqueued_size(s, b, d);
  case IR_NUM_GROUPS: return READ_RANGE(s, b, group_count, d);
  default: return NULL;
  }
}

void dismiss_surplus_items(Shader *s, IrFunction *item, const WgslLaunch *launch) {
  const uint32_t *whole = launch->local_size;
  bool is_padded = s->uses_subgroups && padded_group_size(s) > whole[0] * whole[1] * whole[2];
  if (launch_has_uniform_groups(launch) && !is_padded) return;
  IrBuilder b = ir_builder_before(item, item->body.first);
  IrValue *is_surplus = ir_bool(&b, false), *items = ir_i32(&b, 1);
  for (uint32_t d = 0; d < 3; d++) {
    if (whole[d] == 1) continue;
    IrValue *size = ir_query(&b, IR_LOCAL_SIZE, d);
    if (s->uses_subgroups)
      items = ir_binary(&b, IR_MUL, items, size);
    else
      is_surplus = ir_binary(&b, IR_OR, is_surplus, ir_binary(&b, IR_ULE, size, ir_query(&b, IR_LOCAL_ID, d)));
  }
  if (s->uses_subgroups) is_surplus = ir_binary(&b, IR_ULE, items, read_builtin(s, &b, BUILTIN_LOCAL_INDEX, 0));
  IrValue *branch = ir_begin_if(&b, is_surplus);
  ir_return(&b, NULL);
  ir_end(&b, branch);
}

void lower_launch(Shader *s, IrFunction *function) { ir_rewrite(function, lower_query, s); }
