/* The instructions of work-groups and sub-groups, as calls into the library. */
#include "compiler/spirv/reader.h"

bool next_scope_is_sub_group(Reader *r) {
  uint32_t scope = next_constant_word(r);
  if (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup)
    refuse(r, "the scope is neither the work-group nor the sub-group");
  return scope == SpvScopeSubgroup;
}

/* Reads the scope. */
static Call begin_call(Reader *r, const char *operation) {
  return (Call){.name = arena_format(r->c, "%s_group_%s", next_scope_is_sub_group(r) ? "sub" : "work", operation)};
}

static IrValue *vote(Reader *r, const char *operation) {
  Call call = begin_call(r, operation);
  add_number(r, &call, ir_resize(&r->b, next_value(r), IR_I32, false), true);
  return ir_binary_bits(&r->b, IR_NE, emit_call(r, &call), 0);
}

/* The value is followed by what says where it comes from: an id in one to three dimensions, a mask or a distance. */
static IrValue *move(Reader *r, const char *operation) {
  Call call = begin_call(r, operation);
  add_number(r, &call, next_value(r), false);
  IrValue *id = ir_resize(&r->b, next_value(r), IR_I32, false);
  for (uint32_t i = 0; i < id->type.lanes; i++) add_number(r, &call, ir_extract(&r->b, id, i), false);
  if (r->cursor.op == SpvOpGroupNonUniformRotateKHR && has_more(r)) {
    call.name = "sub_group_clustered_rotate";
    add_number(r, &call, next_index(r), false);
  }
  return emit_call(r, &call);
}

static IrValue *combine(Reader *r, const char *operation, bool is_signed) {
  static const char *const forms[] = {[SpvGroupOperationReduce] = "reduce",
                                      [SpvGroupOperationInclusiveScan] = "scan_inclusive",
                                      [SpvGroupOperationExclusiveScan] = "scan_exclusive"};
  Call call = begin_call(r, "");
  uint32_t form = next_word(r);
  if (form >= COUNT_OF(forms)) refuse(r, "group operation %u is not supported", form);
  call.name = arena_format(r->c, "%s%s_%s", call.name, forms[form], operation);
  add_number(r, &call, next_value(r), is_signed);
  return emit_call(r, &call);
}

IrValue *emit_group_value(Reader *r) {
  switch (r->cursor.op) {
  case SpvOpGroupAll: return vote(r, "all");
  case SpvOpGroupAny: return vote(r, "any");
  case SpvOpGroupBroadcast: return move(r, "broadcast");
  case SpvOpGroupNonUniformShuffle: return move(r, "shuffle");
  case SpvOpGroupNonUniformShuffleXor: return move(r, "shuffle_xor");
  case SpvOpGroupNonUniformShuffleUp: return move(r, "shuffle_up");
  case SpvOpGroupNonUniformShuffleDown: return move(r, "shuffle_down");
  case SpvOpGroupNonUniformRotateKHR: return move(r, "rotate");
  case SpvOpGroupIAdd:
  case SpvOpGroupFAdd: return combine(r, "add", false);
  case SpvOpGroupFMin:
  case SpvOpGroupUMin:
  case SpvOpGroupSMin: return combine(r, "min", r->cursor.op == SpvOpGroupSMin);
  case SpvOpGroupFMax:
  case SpvOpGroupUMax:
  case SpvOpGroupSMax: return combine(r, "max", r->cursor.op == SpvOpGroupSMax);
  default: return NULL;
  }
}
