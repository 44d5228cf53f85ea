/* LLVM's two producers write `table + 1` in an initializer in three wrong ways, which are read as they were meant:
 *
 *   %p = OpSpecConstantOp %byte_pointer PtrAccessChain %table %4               ; llvm-spirv 19: 4 is in bytes
 *   %p = OpSpecConstantOp %byte_pointer InBoundsPtrAccessChain %table %0 %4    ; Clang 21: likewise
 *   %p = OpSpecConstantOp %byte_pointer Bitcast %later                         ; Clang 21: a function computes %later
 */
#include "compiler/spirv/reader.h"

enum { AT_GENERATOR = 2, LLVM_GENERATOR = 43, LAST_FAULTY_VERSION = 21, LONGEST_CHAIN = 8 };

static bool is_from_llvm(const Reader *r) { return r->words[AT_GENERATOR] >> 16 == LLVM_GENERATOR; }

static bool is_byte(const Type *type) { return type && type->kind == TYPE_NUMBER && type->size == 1; }

bool is_byte_offset(Reader *r, const Type *result) {
  bool is_constant = !r->function;
  uint32_t index_count = r->cursor.end - r->cursor.at - 1;
  if (!is_constant || !is_byte(result->element)) return false;
  if (index_count != 2 || !is_from_llvm(r)) return index_count == 1;
  /* Only a struct has bytes that are not at their own index, so only there can a later version mean otherwise. */
  const Entry *base = entry_of(r, r->words[r->cursor.at]);
  if (base->kind != ENTRY_CONSTANT) return false;
  const Type *whole = pointee_of(r, base->type);
  return whole->kind != TYPE_STRUCT || (r->words[AT_GENERATOR] & 0xffff) <= LAST_FAULTY_VERSION;
}

static void find_definitions(Reader *r) {
  Cursor cursor = r->cursor;
  while (next_instruction(r)) {
    if (r->cursor.op != SpvOpBitcast && r->cursor.op != SpvOpInBoundsPtrAccessChain) continue;
    next_word(r);
    next_entry(r)->defined_at = r->cursor.start;
  }
  r->cursor = cursor;
  r->has_read_ahead = true;
}

static void read_with_operand(Reader *r, Entry *result, void (*read)(Reader *, Entry *), uint32_t depth) {
  Cursor cursor = r->cursor;
  Entry *operand = next_entry(r);
  bool is_later = operand->kind == ENTRY_UNDEFINED && depth < LONGEST_CHAIN;
  if (is_later && !r->has_read_ahead) find_definitions(r);
  Entry undefined = *operand;
  if (is_later && operand->defined_at) {
    r->cursor.end = operand->defined_at;
    next_instruction(r);
    operand->type = next_value_type(r);
    next_word(r);
    read_with_operand(r, operand, read, depth + 1);
    operand->kind = ENTRY_CONSTANT;
  }
  r->cursor = cursor;
  read(r, result);
  if (is_later) *operand = undefined;
}

void read_ahead(Reader *r, Entry *result, void (*read)(Reader *, Entry *)) {
  read_with_operand(r, result, read, is_from_llvm(r) ? 0 : LONGEST_CHAIN);
}
