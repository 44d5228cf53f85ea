/* Atomics, barriers and the copies of work-groups. The IR's atomics reach the whole device, so their scopes
 * are passed over. */
#include "compiler/spirv/reader.h"

static void skip_operands(Reader *r, int count) {
  while (count--) next_entry(r);
}

static IrType bits_type(IrType type) { return ir_lane_bits(type) == 64 ? IR_TYPE_I64 : IR_TYPE_I32; }

static IrValue *next_bits(Reader *r) {
  IrValue *value = next_value(r);
  return ir_convert(&r->b, IR_BITCAST, bits_type(value->type), value);
}

static bool next_is_ordered(Reader *r) {
  const uint32_t orders = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                          SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask;
  const IrValue *semantics = next_index(r);
  return !ir_is_constant(semantics) || semantics->bits & orders;
}

/* WGSL's atomics are relaxed, so one with an order gets a fence on either side. */
static IrValue *emit_atomic(Reader *r, IrOp op, IrType type, IrValue *const *operands, bool is_ordered) {
  IrSpace space = operands[0]->type.space;
  IrValue *fences =
      ir_i32(&r->b, (space != IR_GLOBAL ? IR_FENCE_LOCAL : 0) | (space != IR_LOCAL ? IR_FENCE_GLOBAL : 0));
  is_ordered &= r->module->target.back_end == WCL_WGSL;
  if (is_ordered) ir_emit(&r->b, IR_FENCE, IR_TYPE_VOID, 1, &fences);
  IrValue *old = ir_emit(&r->b, op, type, ir_ops[op].operand_count, operands);
  if (is_ordered) ir_emit(&r->b, IR_FENCE, IR_TYPE_VOID, 1, &fences);
  return old;
}

/* `implied` is the operand of an instruction that has none written. */
static IrValue *atomic(Reader *r, IrOp op, IrType type, IrValue *implied) {
  IrValue *operands[3] = {next_pointer(r), implied};
  uint32_t count = ir_ops[op].operand_count;
  skip_operands(r, 1);
  bool is_ordered = next_is_ordered(r);
  if (op == IR_ATOMIC_COMPARE_EXCHANGE) is_ordered |= next_is_ordered(r);
  /* The IR has the comparator before the new value. */
  for (uint32_t i = count - 1; i && !implied; i--) operands[i] = next_bits(r);
  bool is_wide = ir_lane_bits(op == IR_ATOMIC_STORE ? operands[1]->type : type) == 64;
  if (is_wide && r->module->target.back_end == WCL_WGSL) refuse(r, "the GPU device lacks 64-bit atomics");
  if (op == IR_ATOMIC_STORE) return emit_atomic(r, op, IR_TYPE_VOID, operands, is_ordered);
  return ir_convert(&r->b, IR_BITCAST, type, emit_atomic(r, op, bits_type(type), operands, is_ordered));
}

static IrValue *float_atomic(Reader *r, const char *operation) {
  enum { RELAXED, SEQ_CST = 5 };
  IrValue *pointer = next_pointer(r);
  skip_operands(r, 1);
  IrValue *order = ir_i32(&r->b, next_is_ordered(r) ? SEQ_CST : RELAXED), *value = next_value(r);
  require(r, ir_is_float(value->type), "the operand is not a float or a double");
  Call call = {.name = arena_format(r->c, "atomic_fetch_%s_explicit", operation)};
  for (int i = 0; i < 2; i++) add_number(r, &call, value, false);
  call.values[0] = pointer;
  call.types[0].is_pointer = call.types[0].is_atomic = true;
  call.types[0].space = pointer->type.space;
  add_number(r, &call, order, true);
  return emit_call(r, &call);
}

static void require_work_group_scope(Reader *r) {
  if (next_scope_is_sub_group(r)) refuse(r, "only a work-group can make an asynchronous copy");
}

/* Reads a scope and semantics. */
static void synchronize(Reader *r, IrOp op) {
  skip_operands(r, 1);
  IrValue *semantics = next_index(r);
  uint64_t mask = ir_is_constant(semantics) ? semantics->bits : UINT32_MAX;
  IrValue *fences = ir_i32(&r->b, (mask & SpvMemorySemanticsWorkgroupMemoryMask ? IR_FENCE_LOCAL : 0) |
                                      (mask & SpvMemorySemanticsCrossWorkgroupMemoryMask ? IR_FENCE_GLOBAL : 0) |
                                      (mask & SpvMemorySemanticsImageMemoryMask ? IR_FENCE_IMAGE : 0));
  ir_emit(&r->b, op, IR_TYPE_VOID, 1, &fences);
}

static IrValue *copy_for_group(Reader *r) {
  require_work_group_scope(r);
  Call call = {.name = "async_work_group_strided_copy"};
  for (int i = 0; i < 2; i++) add_operand(r, &call, next_operand(r), false);
  for (int i = 0; i < 2; i++) add_number(r, &call, next_index(r), false);
  add_number(r, &call, ir_i32(&r->b, 0), false);
  call.types[call.count - 1].base = LIBRARY_EVENT;
  return emit_call(r, &call);
}

IrValue *emit_synchronizing_value(Reader *r, const Type *type) {
  IrValue *one = ir_constant(&r->b, bits_type(type->ir), 1);
  switch (r->cursor.op) {
  case SpvOpAtomicLoad: return atomic(r, IR_ATOMIC_LOAD, type->ir, NULL);
  case SpvOpAtomicExchange: return atomic(r, IR_ATOMIC_EXCHANGE, type->ir, NULL);
  case SpvOpAtomicCompareExchange:
  case SpvOpAtomicCompareExchangeWeak: return atomic(r, IR_ATOMIC_COMPARE_EXCHANGE, type->ir, NULL);
  case SpvOpAtomicIIncrement: return atomic(r, IR_ATOMIC_ADD, type->ir, one);
  case SpvOpAtomicIDecrement: return atomic(r, IR_ATOMIC_SUB, type->ir, one);
  case SpvOpAtomicIAdd: return atomic(r, IR_ATOMIC_ADD, type->ir, NULL);
  case SpvOpAtomicISub: return atomic(r, IR_ATOMIC_SUB, type->ir, NULL);
  case SpvOpAtomicSMin: return atomic(r, IR_ATOMIC_SMIN, type->ir, NULL);
  case SpvOpAtomicUMin: return atomic(r, IR_ATOMIC_UMIN, type->ir, NULL);
  case SpvOpAtomicSMax: return atomic(r, IR_ATOMIC_SMAX, type->ir, NULL);
  case SpvOpAtomicUMax: return atomic(r, IR_ATOMIC_UMAX, type->ir, NULL);
  case SpvOpAtomicAnd: return atomic(r, IR_ATOMIC_AND, type->ir, NULL);
  case SpvOpAtomicOr: return atomic(r, IR_ATOMIC_OR, type->ir, NULL);
  case SpvOpAtomicXor: return atomic(r, IR_ATOMIC_XOR, type->ir, NULL);
  case SpvOpAtomicFAddEXT: return float_atomic(r, "add");
  case SpvOpAtomicFMinEXT: return float_atomic(r, "min");
  case SpvOpAtomicFMaxEXT: return float_atomic(r, "max");
  case SpvOpAtomicFlagTestAndSet:
    return ir_binary_bits(&r->b, IR_NE, atomic(r, IR_ATOMIC_EXCHANGE, IR_TYPE_I32, one), 0);
  case SpvOpGroupAsyncCopy: return copy_for_group(r);
  default: return emit_group_value(r, type);
  }
}

bool emit_synchronizing_statement(Reader *r) {
  switch (r->cursor.op) {
  case SpvOpAtomicStore: atomic(r, IR_ATOMIC_STORE, IR_TYPE_VOID, NULL); return true;
  case SpvOpAtomicFlagClear: atomic(r, IR_ATOMIC_STORE, IR_TYPE_VOID, ir_i32(&r->b, 0)); return true;
  case SpvOpMemoryBarrier: synchronize(r, IR_FENCE); return true;
  case SpvOpControlBarrier: synchronize(r, next_scope_is_sub_group(r) ? IR_SUB_GROUP_BARRIER : IR_BARRIER); return true;
  case SpvOpGroupWaitEvents: {
    /* The library's copies are done at once, so only the other work-items' shares remain to be waited for. */
    require_work_group_scope(r);
    IrValue *fences = ir_i32(&r->b, IR_FENCE_LOCAL | IR_FENCE_GLOBAL);
    ir_emit(&r->b, IR_BARRIER, IR_TYPE_VOID, 1, &fences);
    return true;
  }
  default: return false;
  }
}
