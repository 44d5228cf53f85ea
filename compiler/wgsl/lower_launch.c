/* The work-item functions, in terms of WGSL's built-in values and the uniform block. */
#include "compiler/support/buffer.h"
#include "compiler/wgsl/shader.h"

const char *const builtin_names[BUILTINS] = {"global_id", "local_id", "group_id", "local_index"};

static const char axes[] = "xyz";

IrValue *read_builtin(Shader *s, IrBuilder *b, Builtin builtin, uint32_t dimension) {
  bool in_entry = b->function == s->entry;
  s->builtins |= 1U << builtin;
  s->shared_builtins |= (uint32_t)!in_entry << builtin;
  const char *text = arena_format(s->c, "%s%s", in_entry ? "" : "item_", builtin_names[builtin]);
  if (builtin != BUILTIN_LOCAL_INDEX) text = arena_format(s->c, "%s.%c", text, axes[dimension]);
  bool varies = !in_entry || builtin != BUILTIN_GROUP_ID;
  return call_intrinsic(s, b, text, IR_TYPE_I32, varies ? INTRINSIC_VARIES : 0, 0, NULL);
}

IrValue *read_launch(Shader *s, IrBuilder *b, const char *format, ...) {
  Buffer text = {.c = s->c};
  buffer_text(&text, "launch.");
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  return call_intrinsic(s, b, buffer_string(&text), IR_TYPE_I32, 0, 0, NULL);
}

static IrValue *read_axis(Shader *s, IrBuilder *b, const char *member, uint32_t d) {
  return read_launch(s, b, "%s.%c", member, axes[d]);
}

/* The driver gets an override as a constant. WGSL must not: it would refuse a division by zero in dead code. */
static IrValue *enqueued_size(Shader *s, IrBuilder *b, uint32_t d) {
  if (!s->is_generic) return ir_i32(b, s->launch->local_size[d]);
  return call_intrinsic(s, b, arena_format(s->c, "opaque_u32(local_size_%c)", axes[d]), IR_TYPE_I32, 0, 0, NULL);
}

static IrValue *group_id(Shader *s, IrBuilder *b, uint32_t d) {
  IrValue *in_dispatch = read_builtin(s, b, BUILTIN_GROUP_ID, d);
  return ir_binary(b, IR_ADD, in_dispatch, read_axis(s, b, "first_group", d));
}

static IrValue *local_size(Shader *s, IrBuilder *b, uint32_t d) {
  IrValue *enqueued = enqueued_size(s, b, d);
  if (launch_has_uniform_groups(s->launch)) return enqueued;
  IrValue *before = ir_binary(b, IR_MUL, group_id(s, b, d), enqueued);
  return ir_binary(b, IR_UMIN, ir_binary(b, IR_SUB, read_axis(s, b, "global_size", d), before), enqueued);
}

static IrValue *global_id(Shader *s, IrBuilder *b, uint32_t d) {
  /* Where a group is one item wide, WGSL would not see that the id is the same for all of it. */
  bool is_narrow = !s->is_generic && s->launch->local_size[d] == 1;
  IrValue *in_dispatch = read_builtin(s, b, is_narrow ? BUILTIN_GROUP_ID : BUILTIN_GLOBAL_ID, d);
  return ir_binary(b, IR_ADD, in_dispatch, read_axis(s, b, "first_item", d));
}

static IrValue *lower_query(IrBuilder *b, IrValue *value, void *state) {
  Shader *s = state;
  uint32_t d = value->immediate;
  switch (value->op) {
  case IR_WORK_DIM: return read_launch(s, b, "work_dim");
  case IR_GLOBAL_ID: return global_id(s, b, d);
  case IR_LOCAL_ID: return read_builtin(s, b, BUILTIN_LOCAL_ID, d);
  case IR_GROUP_ID: return group_id(s, b, d);
  case IR_GLOBAL_SIZE: return read_axis(s, b, "global_size", d);
  case IR_GLOBAL_OFFSET: return read_axis(s, b, "global_offset", d);
  case IR_LOCAL_SIZE: return local_size(s, b, d);
  case IR_ENQUEUED_LOCAL_SIZE: return enqueued_size(s, b, d);
  case IR_NUM_GROUPS: return read_axis(s, b, "group_count", d);
  default: return NULL;
  }
}

/* WebGPU runs whole groups, so the items that a partial group lacks return at once. */
static void dismiss_surplus_items(Shader *s) {
  IrBuilder b = ir_builder_before(s->entry, s->entry->body.first);
  IrValue *is_surplus = ir_bool(&b, false);
  for (uint32_t d = 0; d < 3; d++) {
    if (s->launch->local_size[d] == 1) continue;
    IrValue *size = local_size(s, &b, d);
    is_surplus =
        ir_binary(&b, IR_OR, is_surplus, ir_binary(&b, IR_ULE, size, read_builtin(s, &b, BUILTIN_LOCAL_ID, d)));
  }
  IrValue *branch = ir_begin_if(&b, is_surplus);
  ir_return(&b, NULL);
  ir_end(&b, branch);
}

void lower_launch(Shader *s) {
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) ir_rewrite(functions[i], lower_query, s);
  if (!launch_has_uniform_groups(s->launch)) dismiss_surplus_items(s);
}
