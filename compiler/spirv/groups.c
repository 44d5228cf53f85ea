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

/* Calls the function on the remaining operands. OpenCL C has ints for booleans. */
static IrValue *finish_call(Reader *r, Call *call, bool is_signed) {
  while (has_more(r)) {
    IrValue *value = next_value(r);
    bool is_boolean = value->type.kind == IR_BOOL, is_index = call->count;
    add_number(r, call, is_boolean || is_index ? ir_resize(&r->b, value, IR_I32, false) : value,
               is_boolean || (is_signed && !is_index));
  }
  return emit_call(r, call);
}

static IrValue *query(Reader *r, const char *operation) {
  Call call = begin_call(r, operation);
  return finish_call(r, &call, false);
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

/* `forms` has the start of the function's name for each SpvGroupOperation. */
static IrValue *combine(Reader *r, const char *const forms[4], const char *operation, bool is_signed) {
  Call call = begin_call(r, "");
  uint32_t form = next_word(r);
  if (form > SpvGroupOperationClusteredReduce || !forms[form]) refuse(r, "group operation %u is not supported", form);
  call.name = arena_format(r->c, "%s%s%s", call.name, forms[form], operation);
  return finish_call(r, &call, is_signed);
}

static IrValue *emit_number(Reader *r) {
  static const char *const uniform[4] = {"reduce_", "scan_inclusive_", "scan_exclusive_"};
  static const char *const non_uniform[4] = {"non_uniform_reduce_", "non_uniform_scan_inclusive_",
                                             "non_uniform_scan_exclusive_", "clustered_reduce_"};
  static const char *const counts[4] = {"ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan"};
  /* In the order of the instructions' numbers. */
  static const char *const uniform_operations[] = {"add", "add", "min", "min", "min", "max", "max", "max"};
  static const char *const operations[] = {"add", "add",         "mul",        "mul",        "min", "min",
                                           "min", "max",         "max",        "max",        "and", "or",
                                           "xor", "logical_and", "logical_or", "logical_xor"};
  uint32_t op = r->cursor.op;
  if (op >= SpvOpGroupIAdd && op <= SpvOpGroupSMax)
    return combine(r, uniform, uniform_operations[op - SpvOpGroupIAdd], op == SpvOpGroupSMin || op == SpvOpGroupSMax);
  if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
    return combine(r, non_uniform, operations[op - SpvOpGroupNonUniformIAdd],
                   op == SpvOpGroupNonUniformSMin || op == SpvOpGroupNonUniformSMax);
  switch (op) {
  case SpvOpGroupAll: return query(r, "all");
  case SpvOpGroupAny: return query(r, "any");
  case SpvOpGroupBroadcast:
  case SpvOpGroupNonUniformBroadcast: return move(r, "broadcast");
  case SpvOpGroupNonUniformShuffle: return move(r, "shuffle");
  case SpvOpGroupNonUniformShuffleXor: return move(r, "shuffle_xor");
  case SpvOpGroupNonUniformShuffleUp: return move(r, "shuffle_up");
  case SpvOpGroupNonUniformShuffleDown: return move(r, "shuffle_down");
  case SpvOpGroupNonUniformRotateKHR: return move(r, "rotate");
  case SpvOpGroupNonUniformElect: return query(r, "elect");
  case SpvOpGroupNonUniformAll: return query(r, "non_uniform_all");
  case SpvOpGroupNonUniformAny: return query(r, "non_uniform_any");
  case SpvOpGroupNonUniformAllEqual: return query(r, "non_uniform_all_equal");
  case SpvOpGroupNonUniformBroadcastFirst: return query(r, "broadcast_first");
  case SpvOpGroupNonUniformBallot: return query(r, "ballot");
  case SpvOpGroupNonUniformInverseBallot: return query(r, "inverse_ballot");
  case SpvOpGroupNonUniformBallotBitExtract: return query(r, "ballot_bit_extract");
  case SpvOpGroupNonUniformBallotBitCount: return combine(r, counts, "", false);
  case SpvOpGroupNonUniformBallotFindLSB: return query(r, "ballot_find_lsb");
  case SpvOpGroupNonUniformBallotFindMSB: return query(r, "ballot_find_msb");
  default: return NULL;
  }
}

IrValue *emit_group_value(Reader *r, const Type *type) {
  IrValue *number = emit_number(r);
  if (!number || type->ir.kind != IR_BOOL) return number;
  require(r, ir_is_integer(number->type), "a boolean comes from a float");
  return ir_binary_bits(&r->b, IR_NE, number, 0);
}
