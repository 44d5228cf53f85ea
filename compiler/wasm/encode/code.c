#include "compiler/wasm/encode/code.h"

static Local add_local(Code *code, LocalInfo info) {
  if (!code->locals.count) SCRATCH_PUSH(code->c, code->locals, (LocalInfo){0});
  SCRATCH_PUSH(code->c, code->locals, info);
  return code->locals.count - 1;
}

Local code_local(Code *code, ValueType type) { return add_local(code, (LocalInfo){.type = type}); }

Local code_parameter(Code *code, ValueType type) {
  code->parameter_count++;
  return code_local(code, type);
}

Local code_constant(Code *code, ValueType type, uint64_t bits) {
  return add_local(code, (LocalInfo){type, true, type == I32 ? (uint32_t)bits : bits, 0, 0, 0});
}

static uint32_t add_wide(Code *code, Wide bits) {
  SCRATCH_PUSH(code->c, code->wide, bits);
  return code->wide.count - 1;
}

Local code_wide_constant(Code *code, Wide bits) {
  const Local *known = map_get(&code->constants, &bits, sizeof bits);
  if (known) return *known;
  bool is_trivial = bits.halves[0] == bits.halves[1] && bits.halves[0] + 1 <= 1;
  /* An engine's first compiler copies the state of every local at every branch. */
  enum { MAX_HOISTED = 128 };
  bool hoists = code->hoists_constants && !is_trivial && code->constants.count < MAX_HOISTED;
  bool was_in_prologue = code->in_prologue;
  code->in_prologue |= hoists;
  code_emit(code, V128_CONST, 0, add_wide(code, bits));
  Local local = code_pop(code, V128);
  /* Older versions of V8 would move it back to its uses, but leave a load where it is. Small bytes may be a swizzle's
   * indices, which they have to see. */
  if (hoists && (bits.halves[0] | bits.halves[1]) & 0x7070707070707070) {
    code_store(code, V128_STORE, code->spare_address, 0, local, 0);
    local = code_load(code, V128_LOAD, V128, code->spare_address, 0);
  }
  code->in_prologue = was_in_prologue;
  if (hoists) *map_slot(code->c, &code->constants, &bits, sizeof bits) = arena_copy(code->c, &local, sizeof local);
  return local;
}

Local code_repeated(Code *code, uint32_t size, uint64_t bits) {
  uint64_t lane = UINT64_MAX >> (64 - 8 * size);
  bits = (bits & lane) * (UINT64_MAX / lane);
  return code_wide_constant(code, (Wide){.halves = {bits, bits}});
}

void code_emit(Code *code, Opcode opcode, uint32_t detail, uint32_t immediate) {
  Instructions *list = code->in_prologue ? &code->prologue : &code->body;
  SCRATCH_PUSH(code->c, *list, (Instruction){(uint16_t)opcode, (uint8_t)detail, immediate});
}

void code_get(Code *code, Local local) {
  if (!local) compilation_fail(code->c, "internal: the wasm back end used a value before computing it");
  const LocalInfo *info = code_info(code, local);
  code_emit(code, info->is_constant ? I32_CONST + (I32 - info->type) : LOCAL_GET, 0, local);
}

void code_set(Code *code, Local local) { code_emit(code, LOCAL_SET, 0, local); }

void code_move(Code *code, Local to, Local from) {
  code_get(code, from);
  code_set(code, to);
}

Local code_pop(Code *code, ValueType type) {
  Local local = code_local(code, type);
  code_set(code, local);
  return local;
}

Local code_apply(Code *code, Opcode opcode, ValueType result, Local x, Local y, Local z) {
  code_get(code, x);
  if (y) code_get(code, y);
  if (z) code_get(code, z);
  code_emit(code, opcode, 0, 0);
  return code_pop(code, result);
}

Local code_simd(Code *code, Opcode opcode, Local x, Local y) {
  Local not_x = code_info(code, x)->inverse;
  Local not_y = code_info(code, y)->inverse;
  switch (opcode) {
  /* x86 has only the opposites of these comparisons. */
  case I8X16_NE:
  case I16X8_NE:
  case I32X4_NE: return code_simd(code, V128_NOT, code_simd(code, opcode - (I32X4_NE - I32X4_EQ), x, y), 0);
  case I8X16_LT_U:
  case I16X8_LT_U:
  case I32X4_LT_U: return code_simd(code, V128_NOT, code_simd(code, opcode + (I32X4_LE_U - I32X4_LT_U), y, x), 0);
  case V128_AND:
    if (not_y) return code_apply(code, V128_ANDNOT, V128, x, not_y, 0);
    if (not_x) return code_apply(code, V128_ANDNOT, V128, y, not_x, 0);
    break;
  case V128_ANDNOT:
    if (not_y) return code_simd(code, V128_AND, x, not_y);
    break;
  case V128_NOT:
    if (not_x) return not_x;
    break;
  default: break;
  }
  Local result = code_apply(code, opcode, V128, x, y, 0);
  if (opcode == V128_NOT) code->locals.items[result].inverse = x;
  return result;
}

Local code_add(Code *code, Local x, uint32_t number) {
  return number ? code_int(code, I32_ADD, x, code_i32(code, number)) : x;
}

Local code_both(Code *code, Local x, Local y) { return !x || x == y ? y : !y ? x : code_int(code, I32_AND, x, y); }

Local code_splat(Code *code, uint32_t size, Local scalar) {
  LocalInfo info = *code_info(code, scalar);
  if (info.splat_size == size) return info.splat;
  if (info.is_constant) return code_repeated(code, size, info.bits);
  return code_simd(code, size < 4 ? I8X16_SPLAT + size / 2 : I32X4_SPLAT + (I32 - info.type), scalar, 0);
}

/* The instruction that replaces a lane follows the one that extracts it. */
static Opcode extraction(ValueType type, uint32_t size) {
  return size == 1 ? I8X16_EXTRACT_U : size == 2 ? I16X8_EXTRACT_U : I32X4_EXTRACT + 2 * (I32 - type);
}

Local code_extract(Code *code, ValueType type, uint32_t size, Local vector, uint32_t lane) {
  code_get(code, vector);
  code_emit(code, extraction(type, size), lane, 0);
  return code_pop(code, type);
}

Local code_unsplat(Code *code, ValueType type, uint32_t size, Local splat) {
  Local scalar = code_extract(code, type, size, splat, 0);
  code->locals.items[scalar].splat = splat;
  code->locals.items[scalar].splat_size = size;
  return scalar;
}

Local code_replace(Code *code, uint32_t size, Local vector, uint32_t lane, Local scalar) {
  code_get(code, vector);
  code_get(code, scalar);
  code_emit(code, extraction(code_info(code, scalar)->type, size) + 1, lane, 0);
  return code_pop(code, V128);
}

Local code_shuffle_bytes(Code *code, Local x, Local y, Wide picks) {
  code_get(code, x);
  code_get(code, y);
  code_emit(code, I8X16_SHUFFLE, 0, add_wide(code, picks));
  return code_pop(code, V128);
}

Local code_shuffle(Code *code, Local x, Local y, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  Wide picks = {.words = {a, b, c, d}};
  for (uint32_t i = 0; i < 4; i++) picks.words[i] = picks.words[i] * 0x04040404 + 0x03020100;
  return code_shuffle_bytes(code, x, y, picks);
}

Local code_load(Code *code, Opcode opcode, ValueType result, Local address, uint32_t offset) {
  code_get(code, address);
  code_emit(code, opcode, 0, offset);
  return code_pop(code, result);
}

void code_store(Code *code, Opcode opcode, Local address, uint32_t offset, Local value, uint32_t lane) {
  code_get(code, address);
  code_get(code, value);
  code_emit(code, opcode, lane, offset);
}

Label code_open(Code *code, Opcode opcode) {
  code_emit(code, opcode, 0, 0);
  return ++code->depth;
}

Label code_if(Code *code, Local condition) {
  code_get(code, condition);
  return code_open(code, IF);
}

void code_else(Code *code) { code_emit(code, ELSE, 0, 0); }

void code_end(Code *code) {
  code_emit(code, END, 0, 0);
  code->depth--;
}

void code_branch(Code *code, Label label) { code_emit(code, BR, 0, code->depth - label); }

void code_branch_if(Code *code, Label label, Local condition, Likelihood likelihood) {
  code_get(code, condition);
  code_emit(code, BR_IF, likelihood, code->depth - label);
}

Local code_copy(Code *code, Local from) {
  code_get(code, from);
  return code_pop(code, code_info(code, from)->type);
}
