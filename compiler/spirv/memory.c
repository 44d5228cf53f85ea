/* Variables, loads, stores, copies and access chains. */
#include "compiler/spirv/reader.h"

enum { MAX_ACCESS_ALIGN = 128 };

typedef struct Access {
  uint32_t align;
  bool is_volatile;
} Access;

static Access read_access(Reader *r, uint32_t natural_align) {
  uint32_t mask = has_more(r) ? next_word(r) : 0;
  uint32_t align = mask & SpvMemoryAccessAlignedMask ? next_word(r) : natural_align;
  align = align ? align | MAX_ACCESS_ALIGN : natural_align;
  return (Access){align & -align, mask & SpvMemoryAccessVolatileMask};
}

/* Marks the accesses that were emitted after `last`. */
static void apply_access(const Reader *r, const IrValue *last, Access access) {
  for (IrValue *value = r->b.body->last; access.is_volatile && value != last; value = value->previous)
    if (value->op == IR_LOAD || value->op == IR_STORE) value->flags |= IR_VOLATILE;
}

static IrValue *load(Reader *r, const Type *type) {
  IrValue *pointer = next_pointer(r), *last = r->b.body->last;
  Access access = read_access(r, type->align);
  IrValue *value = load_value(r, type, pointer, access.align);
  apply_access(r, last, access);
  return value;
}

static void store(Reader *r) {
  IrValue *pointer = next_pointer(r);
  Operand operand = next_operand(r);
  require(r, operand.type->align, "a stored value has no size");
  Access access = read_access(r, operand.type->align);
  IrValue *last = r->b.body->last;
  store_value(r, pointer, operand, access.align);
  apply_access(r, last, access);
}

static void copy_in_loop(Reader *r, IrValue *to, IrValue *from, IrValue *size) {
  IrBuilder *b = &r->b;
  IrValue *counter = ir_address(b, ir_new_private(b->function, NULL, 4, 4));
  uint32_t again = ir_new_label(b->function);
  ir_store(b, counter, ir_i32(b, 0), 4);
  ir_label(b, again);
  IrValue *index = ir_load(b, IR_TYPE_I32, counter, 4), *branch = ir_begin_if(b, ir_binary(b, IR_ULT, index, size));
  IrValue *byte = ir_load(b, ir_type(IR_I8, 1), ir_offset(b, from, index, 1), 1);
  ir_store(b, ir_offset(b, to, index, 1), byte, 1);
  ir_store(b, counter, ir_binary_bits(b, IR_ADD, index, 1), 4);
  ir_goto(b, again);
  ir_end(b, branch);
}

static void copy(Reader *r) {
  enum { LARGEST_PLAIN_COPY = 1 << 30 };
  Operand to = next_operand(r);
  IrValue *from = next_pointer(r);
  const Type *type = r->cursor.op == SpvOpCopyMemory ? pointee_of(r, to.type) : NULL;
  IrValue *size = type ? ir_i32(&r->b, type->size) : next_index(r);
  uint32_t natural_align = type ? type->align : 1, align = read_access(r, natural_align).align;
  if (has_more(r)) align |= read_access(r, natural_align).align;
  if (!ir_is_constant(size) || size->bits > LARGEST_PLAIN_COPY)
    copy_in_loop(r, to.value, from, size);
  else if (size->bits)
    ir_copy(&r->b, to.value, from, (uint32_t)size->bits, align & -align);
}

static IrValue *declare_variable(Reader *r, const Type *pointer, const Entry *result) {
  const Type *type = pointee_of(r, pointer);
  require(r, next_word(r) == SpvStorageClassFunction, "a variable in a function has another storage class");
  IrValue *address = new_temporary(r, type);
  address->variable->name = result->name;
  if (result->decorations.align > type->align) address->variable->align = result->decorations.align;
  if (!has_more(r)) return address;
  Operand initial = next_operand(r);
  require(r, initial.type->size == type->size, "an initializer has the wrong type");
  store_value(r, address, initial, type->align);
  return address;
}

static IrValue *step_by(Reader *r, IrValue *pointer, uint32_t stride) {
  IrValue *index = next_index(r);
  return ir_is_bits(index, 0) || !stride ? pointer : ir_offset(&r->b, pointer, index, stride);
}

static IrValue *follow_chain(Reader *r, const Type *result, bool has_element) {
  bool counts_bytes = has_element && is_byte_offset(r, result);
  Operand base = next_operand(r);
  const Type *type = pointee_of(r, base.type);
  IrValue *pointer = has_element ? step_by(r, base.value, counts_bytes ? 1 : type->size) : base.value;
  if (counts_bytes) return has_more(r) ? step_by(r, pointer, 1) : pointer;
  while (has_more(r)) {
    if (type->kind == TYPE_STRUCT) {
      uint32_t offset = 0;
      type = part_of(r, type, next_constant_word(r), &offset);
      if (offset) pointer = ir_offset_bytes(&r->b, pointer, offset);
    } else {
      require(r, type->kind == TYPE_ARRAY || type->ir.lanes > 1, "there are more indices than levels in the type");
      type = type->element;
      pointer = step_by(r, pointer, type->size);
    }
  }
  return pointer;
}

IrValue *emit_memory_value(Reader *r, const Type *type, const Entry *result) {
  switch (r->cursor.op) {
  case SpvOpVariable: return declare_variable(r, type, result);
  case SpvOpLoad: return load(r, type);
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain: return follow_chain(r, type, false);
  case SpvOpPtrAccessChain:
  case SpvOpInBoundsPtrAccessChain: return follow_chain(r, type, true);
  case SpvOpSizeOf: return fitted_size(r, ir_i32(&r->b, pointee_of(r, next_operand(r).type)->size), type->ir);
  default: return NULL;
  }
}

bool emit_memory_statement(Reader *r) {
  switch (r->cursor.op) {
  case SpvOpStore: store(r); return true;
  case SpvOpCopyMemory:
  case SpvOpCopyMemorySized: copy(r); return true;
  case SpvOpLifetimeStart:
  case SpvOpLifetimeStop:
  case SpvOpAssumeTrueKHR: return true;
  default: return false;
  }
}
