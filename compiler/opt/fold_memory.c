/* Addresses and accesses. An address ends up as a base, variable offsets, one constant offset in bytes, and last a
 * cast to the generic space, which an access then drops. */
#include "compiler/analysis/addresses.h"
#include "compiler/opt/fold.h"

static bool is_made_generic(const IrValue *pointer) {
  return pointer->op == IR_POINTER_CAST && pointer->type.space == IR_GENERIC;
}

static IrValue *offset(IrBuilder *b, IrValue *pointer, IrValue *index, uint32_t scale) {
  return folded(b, ir_offset(b, pointer, index, scale));
}

/* So shallow that no sum has too many terms, and each part of an index is taken apart as it is within the whole. */
enum { TERM_DEPTH = 4 };
_Static_assert(1 << TERM_DEPTH <= MAX_ADDRESS_TERMS, "an index has room for all its terms");

static uint32_t constant_term(IrValue *index, uint32_t depth) { return index_terms(index, depth).constant; }

static IrValue *without_constant_term(IrBuilder *b, IrValue *index, uint32_t depth) {
  if (ir_is_constant(index)) return ir_i32(b, 0);
  if (!constant_term(index, depth)) return index;
  IrValue *left = without_constant_term(b, index->operands[0], depth - 1);
  bool is_sum = index->op == IR_ADD || index->op == IR_SUB;
  return fold_binary(b, index->op, left,
                     is_sum ? without_constant_term(b, index->operands[1], depth - 1) : index->operands[1]);
}

static IrValue *fold_offset(IrBuilder *b, const IrValue *value) {
  IrValue *pointer = value->operands[0];
  IrValue *index = value->operands[1];
  uint32_t scale = value->immediate;
  if (!scale || ir_is_bits(index, 0)) return pointer;
  if (is_made_generic(pointer))
    return fold_convert(b, IR_POINTER_CAST, value->type, offset(b, pointer->operands[0], index, scale));
  if (ir_is_constant(index)) {
    uint32_t bytes = (uint32_t)index->bits * scale;
    if (ir_is_constant(pointer)) return ir_constant(b, value->type, pointer->bits + bytes);
    if (has_constant(pointer, IR_OFFSET))
      return offset(b, pointer->operands[0], ir_i32(b, (uint32_t)pointer->operands[1]->bits + bytes), 1);
    return scale == 1 ? NULL : offset(b, pointer, ir_i32(b, bytes), 1);
  }
  if (has_constant(pointer, IR_OFFSET))
    return offset(b, offset(b, pointer->operands[0], index, scale), pointer->operands[1], 1);
  /* The product may wrap around, which an index into a WGSL array would not follow. */
  if (fold_traits(b)->has_flat_addresses && (has_constant(index, IR_MUL) || has_constant(index, IR_SHL))) {
    uint64_t factor = index->op == IR_MUL ? index->operands[1]->bits : 1ULL << index->operands[1]->bits;
    if (factor * scale <= INT32_MAX) return offset(b, pointer, index->operands[0], (uint32_t)factor * scale);
  }
  /* Neighbouring elements then share one address, and wasm's loads add a constant for free. */
  uint32_t term = fold_traits(b)->has_flat_addresses ? constant_term(index, TERM_DEPTH) : 0;
  if (!term) return NULL;
  return offset(b, offset(b, pointer, without_constant_term(b, index, TERM_DEPTH), scale), ir_i32(b, term * scale), 1);
}

static IrValue *fold_int_to_pointer(IrBuilder *b, IrType type, IrValue *x) {
  if (ir_is_constant(x)) return ir_constant(b, type, x->bits);
  if (x->op == IR_POINTER_TO_INT && ir_same_type(x->operands[0]->type, type)) return x->operands[0];
  /* With a variable term, the sum could as well belong to another object. */
  if (has_constant(x, IR_ADD) && x->operands[0]->op == IR_POINTER_TO_INT)
    return offset(b, fold_convert(b, IR_INT_TO_POINTER, type, x->operands[0]), x->operands[1], 1);
  return NULL;
}

IrValue *fold_pointer(IrBuilder *b, IrValue *value) {
  if (!value->operand_count) return NULL;
  IrValue *x = value->operands[0];
  switch (value->op) {
  case IR_OFFSET: return fold_offset(b, value);
  case IR_INT_TO_POINTER: return fold_int_to_pointer(b, value->type, x);
  case IR_POINTER_TO_INT:
    if (ir_is_constant(x)) return ir_i32(b, (uint32_t)x->bits);
    if (x->op == IR_POINTER_CAST) return fold_convert(b, IR_POINTER_TO_INT, value->type, x->operands[0]);
    return x->op == IR_INT_TO_POINTER ? x->operands[0] : NULL;
  case IR_POINTER_CAST:
    if (ir_same_type(x->type, value->type)) return x;
    if (ir_is_constant(x)) return ir_constant(b, value->type, x->bits);
    return x->op == IR_POINTER_CAST && ir_same_type(x->operands[0]->type, value->type) ? x->operands[0] : NULL;
  case IR_IN_SPACE: return is_made_generic(x) ? ir_bool(b, x->operands[0]->type.space == value->immediate) : NULL;
  default: return NULL;
  }
}

static IrValue *load_from_table(IrBuilder *b, IrType type, const IrVariable *table, uint32_t at) {
  static const uint8_t zeros[IR_MAX_LANES * 8];
  if ((uint64_t)at + ir_size(type) > table->size || table->linkage == IR_IMPORTED) return NULL;
  const uint8_t *bytes = table->initial ? table->initial + at : zeros;
  for (uint32_t i = 0; i < table->relocations.count; i++) {
    IrRelocation relocation = table->relocations.items[i];
    if (relocation.offset >= at + ir_size(type) || relocation.offset + 4 <= at) continue;
    if (relocation.offset != at || !ir_same_type(type, ir_pointer_type(relocation.target->space))) return NULL;
    return offset(b, ir_address(b, relocation.target), fold_from_bytes(b, IR_TYPE_I32, bytes), 1);
  }
  return fold_from_bytes(b, type, bytes);
}

IrValue *fold_access(IrBuilder *b, IrValue *value) {
  if (value->op == IR_CALL) return NULL;
  if (value->op == IR_PROBE) return ir_is_bits(value->operands[0], 0) ? value->operands[0] : NULL;
  for (uint32_t i = 0; i <= (value->op == IR_COPY); i++) {
    if (!is_made_generic(value->operands[i])) continue;
    value->operands[i] = value->operands[i]->operands[0];
    return value;
  }
  if (value->op != IR_LOAD || value->operands[0]->type.space != IR_CONSTANT_SPACE) return NULL;
  uint32_t at = 0;
  const IrValue *base = pointer_strip_constants(value->operands[0], &at);
  if (base->type.space != IR_CONSTANT_SPACE) return NULL;
  if (base->op == IR_ADDRESS) return load_from_table(b, value->type, base->variable, at);
  /* A pointer in a struct has no slot, and IR_ARGUMENT would claim that it has. */
  const WclKernel *kernel = b->function->kernel;
  if (base->op != IR_ARGUMENT_ADDRESS || value->type.kind == IR_POINTER || at % 4 || !kernel) return NULL;
  if ((uint64_t)base->immediate + at + ir_size(value->type) > kernel->block_size) return NULL;
  return ir_emit_immediate(b, IR_ARGUMENT, value->type, base->immediate + at, 0, NULL);
}
