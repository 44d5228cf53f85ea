/* Atomics. One worker runs a whole work-group, so those on local and private memory are plain loads and stores. */
#include "compiler/wasm/select/emit.h"

typedef struct Atomic {
  /* The instruction, if wasm has one; and what is done to the old value, if that is arithmetic. */
  uint16_t opcode;
  uint8_t arithmetic;
  /* The 32-bit operand that changes nothing. */
  uint32_t identity;
} Atomic;

static const Atomic ATOMICS[IR_OP_COUNT] = {
    [IR_ATOMIC_LOAD] = {ATOMIC_LOAD, 0, 0},
    [IR_ATOMIC_STORE] = {ATOMIC_STORE, 0, 0},
    [IR_ATOMIC_EXCHANGE] = {ATOMIC_XCHG, 0, 0},
    [IR_ATOMIC_COMPARE_EXCHANGE] = {ATOMIC_CMPXCHG, 0, 0},
    [IR_ATOMIC_ADD] = {ATOMIC_ADD, IR_ADD, 0},
    [IR_ATOMIC_SUB] = {ATOMIC_SUB, IR_SUB, 0},
    [IR_ATOMIC_AND] = {ATOMIC_AND, IR_AND, UINT32_MAX},
    [IR_ATOMIC_OR] = {ATOMIC_OR, IR_OR, 0},
    [IR_ATOMIC_XOR] = {ATOMIC_XOR, IR_XOR, 0},
    [IR_ATOMIC_UMIN] = {0, IR_UMIN, UINT32_MAX},
    [IR_ATOMIC_UMAX] = {0, IR_UMAX, 0},
    [IR_ATOMIC_SMIN] = {0, IR_SMIN, INT32_MAX},
    [IR_ATOMIC_SMAX] = {0, IR_SMAX, 1U << 31},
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
  if (ATOMICS[atomic->op].arithmetic) next = emit_integer(e, ATOMICS[atomic->op].arithmetic, old, next);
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
  Local next = emit_integer(e, ATOMICS[atomic->op].arithmetic, old, operands[1]);
  code_branch_if(code, done, emit_integer(e, IR_EQ, next, old), LIKELY);
  Local seen = instruction(e, ATOMIC_CMPXCHG, type, (Local[]){operands[0], old, next}, 3);
  Local failed = emit_integer(e, IR_NE, seen, old);
  code_move(code, old, seen);
  code_branch_if(code, again, failed, UNLIKELY);
  code_end(code);
  code_end(code);
  return old;
}

static Local once(Emitter *e, const IrValue *atomic, const Local *operands) {
  IrSpace space = atomic->operands[0]->type.space;
  if (space == IR_LOCAL || space == IR_PRIVATE) return unshared(e, atomic, operands);
  Opcode opcode = ATOMICS[atomic->op].opcode;
  return opcode ? instruction(e, opcode, operand_type(atomic), operands, atomic->operand_count)
                : by_exchange(e, atomic, operands);
}

/* All lanes update one word: their operands are combined first, and each sees what those before it left. */
static void combined(Emitter *e, const IrValue *atomic, Parts results) {
  Code *code = e->code;
  Atomic kind = ATOMICS[atomic->op];
  Parts operands = vector_of(e, atomic->operands[1]);
  Local totals[WASM_MAX_WIDTH + 1] = {code_i32(code, kind.identity)};
  for (uint32_t part = 0; part < e->width / 4; part++) {
    Local active =
        e->mask ? blend(e, e->mask[part], operands[part], code_repeated(code, 4, kind.identity)) : operands[part];
    for (uint32_t lane = 4 * part; lane < 4 * part + 4; lane++)
      totals[lane + 1] = emit_integer(e, kind.arithmetic == IR_SUB ? IR_ADD : kind.arithmetic, totals[lane],
                                      code_extract(code, I32, active, lane % 4));
  }
  Local old = once(e, atomic, (Local[3]){scalar_of(e, atomic->operands[0]), totals[e->width]});
  for (uint32_t lane = 0; lane < e->width; lane++)
    code_move(code, results[lane / 4],
              code_replace(code, results[lane / 4], lane % 4, emit_integer(e, kind.arithmetic, old, totals[lane])));
}

static void in_turn(Emitter *e, const IrValue *atomic, Parts results) {
  Code *code = e->code;
  uint32_t per_part = operand_type(atomic) == I64 ? 2 : 4;
  add_note(e, atomic, NOTE_BY_LANE);
  for (uint32_t lane = 0; lane < e->width; lane++) {
    Local operands[3] = {0};
    for (uint32_t i = 0; i < atomic->operand_count; i++) operands[i] = lane_of(e, atomic->operands[i], lane);
    if (e->mask) code_if(code, code_extract(code, I32, e->mask[lane / 4], lane % 4), EITHER);
    Local old = once(e, atomic, operands);
    if (atomic->op != IR_ATOMIC_STORE)
      code_move(code, results[lane / per_part], code_replace(code, results[lane / per_part], lane % per_part, old));
    if (e->mask) code_end(code);
  }
}

void emit_atomic(Emitter *e, const IrValue *atomic) {
  if (e->width == 1) {
    Local operands[3] = {0};
    for (uint32_t i = 0; i < atomic->operand_count; i++) operands[i] = scalar_of(e, atomic->operands[i]);
    e->forms[atomic->id].scalar = once(e, atomic, operands);
    return;
  }
  Local *results = new_parts(e, MAX_PARTS);
  for (uint32_t i = 0; i < part_count(e, atomic->type); i++)
    results[i] = code_copy(e->code, code_repeated(e->code, 4, 0));
  if (ATOMICS[atomic->op].arithmetic && atomic->type.kind == IR_I32 && is_uniform(shape(e, atomic->operands[0])))
    combined(e, atomic, results);
  else
    in_turn(e, atomic, results);
  e->forms[atomic->id].vector = results;
}
