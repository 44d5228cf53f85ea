/* Atomics. One worker runs a whole work-group, so those on local and private memory are plain loads and stores. */
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/select/emitter.h"

/* Wasm has no minimum or maximum. */
static const uint16_t OPCODES[IR_OP_COUNT] = {
    [IR_ATOMIC_LOAD] = ATOMIC_LOAD,     [IR_ATOMIC_STORE] = ATOMIC_STORE,
    [IR_ATOMIC_EXCHANGE] = ATOMIC_XCHG, [IR_ATOMIC_COMPARE_EXCHANGE] = ATOMIC_CMPXCHG,
    [IR_ATOMIC_ADD] = ATOMIC_ADD,       [IR_ATOMIC_SUB] = ATOMIC_SUB,
    [IR_ATOMIC_AND] = ATOMIC_AND,       [IR_ATOMIC_OR] = ATOMIC_OR,
    [IR_ATOMIC_XOR] = ATOMIC_XOR,
};

static ValueType operand_type(const IrValue *atomic) {
  return value_type(atomic->op == IR_ATOMIC_STORE ? atomic->operands[1]->type : atomic->type);
}

static Local instruction(Emitter *e, Opcode opcode, ValueType type, const Local *operands, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) code_get(e->code, operands[i]);
  code_emit(e->code, opcode + (type == I64), type == I64 ? 3 : 2, 0);
  return opcode == ATOMIC_STORE ? 0 : code_pop(e->code, type);
}

static Local unshared(Emitter *e, const IrValue *atomic, const Local *operands) {
  ValueType type = operand_type(atomic);
  Local old = code_load(e->code, I32_LOAD + (type == I64), type, operands[0], 0);
  if (atomic->op == IR_ATOMIC_LOAD) return old;
  Local next = operands[1];
  if (ir_atomic_arithmetic(atomic->op) != IR_OP_COUNT)
    next = emit_integer(e, ir_atomic_arithmetic(atomic->op), old, next);
  if (atomic->op == IR_ATOMIC_COMPARE_EXCHANGE)
    next = code_apply(e->code, SELECT, type, operands[2], old, emit_integer(e, IR_EQ, old, operands[1]));
  code_store(e->code, I32_STORE + (type == I64), operands[0], 0, next, 0);
  return old;
}

/* A minimum or a maximum. Most change nothing, and then need not write. */
static Local by_exchange(Emitter *e, const IrValue *atomic, const Local *operands) {
  Code *code = e->code;
  ValueType type = operand_type(atomic);
  Local old = instruction(e, ATOMIC_LOAD, type, operands, 1);
  Label done = code_open(code, BLOCK);
  Label again = code_open(code, LOOP);
  Local next = emit_integer(e, ir_atomic_arithmetic(atomic->op), old, operands[1]);
  code_branch_if(code, done, emit_integer(e, IR_EQ, next, old), LIKELY);
  Local seen = instruction(e, ATOMIC_CMPXCHG, type, (Local[]){operands[0], old, next}, 3);
  Local failed = emit_integer(e, IR_NE, seen, old);
  code_move(code, old, seen);
  code_branch_if(code, again, failed, UNLIKELY);
  code_end(code);
  code_end(code);
  return old;
}

Local emit_atomic(Emitter *e, const IrValue *atomic) {
  if (!OPCODES[atomic->op] && ir_atomic_arithmetic(atomic->op) == IR_OP_COUNT) fail_at_operation(e->unit->c, atomic);
  Local operands[3] = {0};
  for (uint32_t i = 0; i < atomic->operand_count; i++) operands[i] = local_of(e, atomic->operands[i]);
  IrSpace space = atomic->operands[0]->type.space;
  if (space == IR_LOCAL || space == IR_PRIVATE) return unshared(e, atomic, operands);
  Opcode opcode = OPCODES[atomic->op];
  return opcode ? instruction(e, opcode, operand_type(atomic), operands, atomic->operand_count)
                : by_exchange(e, atomic, operands);
}
