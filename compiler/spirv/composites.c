/* Putting vectors, arrays and structs together, and taking them apart. */
#include "compiler/spirv/reader.h"

typedef struct Lanes {
  IrValue *items[2 * IR_MAX_LANES];
  uint32_t count;
} Lanes;

static void add_lanes(Reader *r, Lanes *lanes, IrValue *value) {
  require(r, lanes->count + value->type.lanes <= COUNT_OF(lanes->items), "there are too many components");
  for (uint32_t i = 0; i < value->type.lanes; i++) lanes->items[lanes->count++] = ir_extract(&r->b, value, i);
}

static IrValue *join_lanes(Reader *r, const Type *type, const Lanes *lanes) {
  require(r, lanes->count == type->ir.lanes, "the number of components is wrong");
  return ir_vector(&r->b, lanes->count, lanes->items);
}

/* What an offset in an aligned value leaves of the alignment. */
static uint32_t align_at(const Type *whole, uint32_t offset) {
  uint32_t bits = whole->align | offset;
  return bits & -bits;
}

static void store_part(Reader *r, IrValue *whole, const Type *type, uint32_t offset, const Type *part,
                       Operand operand) {
  require(r, operand.type->size == part->size, "a constituent has the wrong type");
  store_value(r, ir_offset_bytes(&r->b, whole, offset), operand, align_at(type, offset));
}

static IrValue *construct(Reader *r, const Type *type) {
  if (!is_aggregate(type)) {
    Lanes lanes = {0};
    while (has_more(r)) add_lanes(r, &lanes, next_operand(r).value);
    return join_lanes(r, type, &lanes);
  }
  IrValue *whole = new_temporary(r, type);
  for (uint32_t i = 0; has_more(r); i++) {
    uint32_t offset = 0;
    const Type *part = part_of(r, type, i, &offset);
    store_part(r, whole, type, offset, part, next_operand(r));
  }
  return whole;
}

/* Follows the rest of the operands, which are indices. */
static const Type *find_part(Reader *r, const Type *type, uint32_t *offset) {
  do type = part_of(r, type, next_word(r), offset);
  while (has_more(r));
  return type;
}

static IrValue *extract(Reader *r) {
  Operand whole = next_operand(r);
  uint32_t offset = 0;
  const Type *part = find_part(r, whole.type, &offset);
  if (!is_aggregate(whole.type)) return ir_extract(&r->b, whole.value, offset / part->size);
  return load_value(r, part, ir_offset_bytes(&r->b, whole.value, offset), align_at(whole.type, offset));
}

static IrValue *insert(Reader *r, const Type *type) {
  Operand inserted = next_operand(r), whole = next_operand(r);
  uint32_t offset = 0;
  const Type *part = find_part(r, whole.type, &offset);
  if (is_aggregate(whole.type)) {
    IrValue *copy = load_value(r, whole.type, whole.value, whole.type->align);
    store_part(r, copy, whole.type, offset, part, inserted);
    return copy;
  }
  Lanes lanes = {0};
  add_lanes(r, &lanes, whole.value);
  lanes.items[offset / part->size] = inserted.value;
  return join_lanes(r, type, &lanes);
}

static IrValue *shuffle(Reader *r, const Type *type) {
  Lanes given = {0}, chosen = {0};
  for (int i = 0; i < 2; i++) add_lanes(r, &given, next_operand(r).value);
  while (has_more(r)) {
    uint32_t index = next_word(r);
    require(r, index < given.count || index == UINT32_MAX, "an index is out of range");
    add_lanes(r, &chosen, index < given.count ? given.items[index] : ir_constant(&r->b, given.items[0]->type, 0));
  }
  return join_lanes(r, type, &chosen);
}

static IrValue *access_dynamically(Reader *r, const Type *type, bool inserts) {
  Lanes lanes = {0};
  add_lanes(r, &lanes, next_operand(r).value);
  IrValue *component = inserts ? next_operand(r).value : lanes.items[0], *index = next_index(r);
  for (uint32_t i = 0; i < lanes.count; i++) {
    IrValue *is_chosen = ir_binary_bits(&r->b, IR_EQ, index, i);
    if (inserts)
      lanes.items[i] = ir_select(&r->b, is_chosen, component, lanes.items[i]);
    else
      component = ir_select(&r->b, is_chosen, lanes.items[i], component);
  }
  return inserts ? join_lanes(r, type, &lanes) : component;
}

IrValue *emit_composite(Reader *r, const Type *type) {
  switch (r->cursor.op) {
  case SpvOpCompositeConstruct: return construct(r, type);
  case SpvOpCompositeExtract: return extract(r);
  case SpvOpCompositeInsert: return insert(r, type);
  case SpvOpVectorShuffle: return shuffle(r, type);
  case SpvOpVectorExtractDynamic: return access_dynamically(r, type, false);
  case SpvOpVectorInsertDynamic: return access_dynamically(r, type, true);
  default: return NULL;
  }
}
