/* Functions, calls and single instructions. Every function takes the launch and the scratch memory first. */
#include "compiler/wasm/select/emitter.h"

/* A mask crosses a call with lanes of this size. */
enum { PASSED_MASK_SIZE = 4 };

static uint32_t passed_parts(IrType type) {
  return count_parts(type.lanes, type.kind == IR_BOOL ? PASSED_MASK_SIZE : lane_size(type));
}

static void push_operands(Emitter *e, const IrValue *user, bool with_launch) {
  Parts *parts = SCRATCH_ARRAY(e->unit->c, Parts, user->operand_count);
  for (uint32_t i = 0; i < user->operand_count; i++) {
    const IrValue *operand = user->operands[i];
    if (operand->type.lanes == 1)
      parts[i] = repeat_part(e, local_of(e, operand), 1);
    else
      parts[i] = operand->type.kind == IR_BOOL ? mask_of(e, operand, operand->type.lanes, PASSED_MASK_SIZE)
                                               : parts_of(e, operand);
  }
  if (with_launch) {
    code_get(e->code, e->launch);
    code_get(e->code, e->scratch);
  }
  for (uint32_t i = 0; i < user->operand_count; i++)
    for (uint32_t k = 0; k < passed_parts(user->operands[i]->type); k++) code_get(e->code, parts[i][k]);
}

/* Gives a parameter or a call's result its locals, which `make` gives in the order that `backwards` says. */
static void receive(Emitter *e, const IrValue *value, Local (*make)(Code *, ValueType), bool backwards) {
  Held *held = &e->held[value->id];
  if (value->type.lanes == 1) {
    held->scalar = make(e->code, value_type(value->type));
    return;
  }
  uint32_t count = passed_parts(value->type);
  Local *parts = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++) parts[backwards ? count - 1 - i : i] = make(e->code, V128);
  held->parts = parts;
  if (value->type.kind == IR_BOOL) held->mask_size = PASSED_MASK_SIZE;
}

static void emit_call(Emitter *e, const IrValue *call) {
  push_operands(e, call, true);
  code_emit(e->code, CALL, 0, e->numbers[call->callee->index]);
  if (call->type.kind) receive(e, call, code_pop, true);
}

static Local emit_pure_scalar(Emitter *e, const IrValue *value) {
  const IrValue *first = value->operands[0];
  if (value->op == IR_EXTRACT) return extract_lane(e, first, value->immediate);
  if (value->op == IR_ANY || value->op == IR_ALL || value->op == IR_MASK_BITS) return test_mask(e, value->op, first);
  if (value->op == IR_BITCAST && first->type.lanes > 1)
    return code_extract(e->code, value_type(value->type), lane_size(value->type), v128_of(e, first, 0), 0);
  Local operands[3];
  for (uint32_t i = 0; i < value->operand_count; i++) operands[i] = local_of(e, value->operands[i]);
  return emit_scalar(e, value, operands);
}

void emit_instruction(Emitter *e, const IrValue *value) {
  switch (value->op) {
  case IR_LOAD:
  case IR_STRIDED_LOAD:
  case IR_GATHER: emit_load(e, value); break;
  case IR_STORE:
  case IR_STRIDED_STORE:
  case IR_SCATTER: emit_store(e, value); break;
  case IR_CALL: emit_call(e, value); break;
  case IR_POLL: emit_poll(e); break;
  case IR_FENCE: code_emit(e->code, ATOMIC_FENCE, 0, 0); break;
  case IR_TRAP: code_emit(e->code, UNREACHABLE, 0, 0); break;
  case IR_RETURN:
    push_operands(e, value, false);
    code_emit(e->code, RETURN, 0, 0);
    break;
  default:
    if (ir_ops[value->op].shape == IR_SHAPE_ATOMIC)
      e->held[value->id].scalar = emit_atomic(e, value);
    else if (!ir_op_is(value->op, IR_PURE))
      fail_at_operation(e->unit->c, value);
    else if (!value->operand_count)
      emit_launch_value(e, value);
    else if (value->type.lanes > 1)
      emit_vector(e, value);
    else
      e->held[value->id].scalar = emit_pure_scalar(e, value);
  }
  Held *held = &e->held[value->id];
  if (held->setback) held->set_back = code_add(e->code, held->scalar, 0 - held->setback);
}

static bool emit_function(Unit *unit, const uint32_t *numbers, IrFunction *function, EncodedFunction *encoded) {
  Compilation *c = unit->c;
  Code code = {.c = c};
  Emitter e = {.unit = unit, .numbers = numbers, .function = function, .code = &code};
  e.is_relaxed = unit->module->target.has_relaxed_simd;
  ir_renumber(function);
  e.held = SCRATCH_ARRAY(c, Held, function->value_count);
  e.targets = SCRATCH_ARRAY(c, Target *, function->value_count);
  e.launch = code_parameter(&code, I32);
  e.scratch = code.spare_address = code_parameter(&code, I32);
  for (uint32_t i = 0; i < function->parameters.count; i++)
    receive(&e, function->parameters.items[i], code_parameter, false);
  survey_uses(&e);

  e.cancelled = code_open(&code, BLOCK);
  emit_body(&e, &function->body);
  code_end(&code);
  /* `run` gives 1 when it is cancelled, and nothing reads what the others give. */
  for (uint32_t i = 0; i < passed_parts(function->result); i++) {
    ValueType type = function->result.lanes > 1 ? V128 : value_type(function->result);
    SCRATCH_PUSH(c, code.results, type);
    code_get(&code, type == V128 ? code_repeated(&code, 4, 0) : code_constant(&code, type, 1));
  }
  return encode_function(&code, encoded);
}

EncodedFunction *emit_functions(Unit *unit, IrFunction *const *functions, uint32_t count) {
  Compilation *c = unit->c;
  uint32_t *numbers = NEW_ARRAY(c, uint32_t, unit->module->functions.count);
  for (uint32_t i = 0; i < count; i++) numbers[functions[i]->index] = i;
  EncodedFunction *encoded = NEW_ARRAY(c, EncodedFunction, count);
  for (uint32_t i = 0; i < count; i++) {
    Arena mark = scratch_begin(c);
    if (!emit_function(unit, numbers, functions[i], &encoded[i])) return NULL;
    scratch_end(c, mark);
  }
  return encoded;
}
