/* The first contents of variables in global and constant memory. */
#include <string.h>

#include "compiler/front/sema/sema.h"

/* Shorter than any real table's limit, and short enough to refuse before memory runs out. */
enum { MAX_DATA_SIZE = 256 << 20 };

void data_reserve(Front *f, StaticData *data, uint32_t size) {
  if (data->bytes && size <= data->capacity) return;
  if (size > MAX_DATA_SIZE)
    diagnose(f->sources, SEVERITY_FATAL, f->location, "an initialized variable may take %d MiB at most",
             MAX_DATA_SIZE >> 20);
  uint32_t capacity = size > 2 * data->capacity ? size : 2 * data->capacity;
  uint8_t *bytes = NEW_ARRAY(f->c, uint8_t, capacity);
  if (data->bytes) memcpy(bytes, data->bytes, data->capacity);
  data->bytes = bytes;
  data->capacity = capacity;
}

static Symbol *target_at(const StaticData *data, uint32_t offset) {
  return map_get(&data->targets, &offset, sizeof offset);
}

static void set_target(Front *f, StaticData *data, uint32_t offset, Symbol *target) {
  if (!target && !target_at(data, offset)) return;
  uint32_t known = data->targets.count;
  *map_slot(f->c, &data->targets, &offset, sizeof offset) = target;
  if (data->targets.count > known) LIST_PUSH(f->c, data->offsets, offset);
}

void data_copy(Front *f, StaticData *to, uint32_t offset, const StaticData *from, uint32_t from_offset, uint32_t size) {
  data_reserve(f, to, offset + size);
  memmove(to->bytes + offset, from->bytes + from_offset, size);
  if (!from->targets.count && !to->targets.count) return;
  for (uint32_t i = 0; i < size; i++) set_target(f, to, offset + i, target_at(from, from_offset + i));
}

static void put_bits(uint8_t *bytes, uint32_t size, uint64_t bits) {
  for (uint32_t i = 0; i < size; i++) bytes[i] = (uint8_t)(bits >> 8 * i);
}

/* The contents of the variable that `size` bytes at an address constant lie in, if they can never change. */
static const StaticData *fixed_data(const Front *f, const Expr *address, uint32_t size) {
  if (address->kind != EXPR_ADDRESS) return NULL;
  const Symbol *variable = address->symbol;
  /* Nothing has run yet when a compound literal initializes a static variable. */
  bool is_fixed = type_is_read_only(variable->type) || (!variable->name && f->is_in_static_initializer);
  bool may_be_replaced = variable->linkage == IR_WEAK && variable->type->kind != TYPE_SAMPLER;
  if (!variable->data || may_be_replaced || !is_fixed) return NULL;
  return (uint64_t)address->immediate + size <= type_size(variable->type) ? variable->data : NULL;
}

static bool keeps_address(const Expr *x) {
  return x->operand_count == 1 && (x->kind == EXPR_SEQUENCE || x->op == IR_POINTER_TO_INT || x->op == IR_ZEXT);
}

bool data_write(Front *f, StaticData *data, uint32_t offset, uint32_t size, const Expr *value) {
  data_reserve(f, data, offset + size);
  memset(data->bytes + offset, 0, size);
  for (uint32_t i = 0; i < size && data->targets.count; i++) set_target(f, data, offset + i, NULL);
  if (!value) return true;
  const Type *type = value->type;
  while (keeps_address(value)) value = value->operands[0];
  if (type_is_aggregate(type)) {
    const StaticData *from = fixed_data(f, value, size);
    if (from) data_copy(f, data, offset, from, value->immediate, size);
    return from != NULL;
  }
  if (value->kind == EXPR_ADDRESS) {
    IrSpace space = type_space(value->symbol->type);
    if (space != IR_GLOBAL && space != IR_CONSTANT_SPACE) return false;
    put_bits(data->bytes + offset, 4, value->immediate);
    set_target(f, data, offset, value->symbol);
    return true;
  }
  if (value->kind != EXPR_CONSTANT) return false;
  uint32_t lane_size = size / (type->lanes == 3 ? 4 : type->lanes);
  for (uint32_t i = 0; i < type->lanes; i++)
    put_bits(data->bytes + offset + (size_t)i * lane_size, lane_size, value->bits[i]);
  return true;
}

const char *data_text(const Expr *address) {
  if (address->kind != EXPR_ADDRESS || !address->symbol->data) return NULL;
  uint32_t size = type_size(address->symbol->type);
  if (address->immediate >= size) return NULL;
  const char *text = (const char *)address->symbol->data->bytes + address->immediate;
  return memchr(text, 0, size - address->immediate) ? text : NULL;
}

Expr *data_read(Front *f, const Expr *address, Type *type) {
  uint32_t size = ir_size(type_in_ir(type));
  const StaticData *data = fixed_data(f, address, size);
  if (!data) return NULL;
  Expr *value = expr_constant(f, type, 0);
  uint32_t lane_size = size / type->lanes;
  for (uint32_t i = 0; i < size; i++)
    value->bits[i / lane_size] |= (uint64_t)data->bytes[address->immediate + i] << 8 * (i % lane_size);
  if (!data->targets.count) return value;
  Symbol *target = target_at(data, address->immediate);
  if (target && type->kind == TYPE_POINTER) {
    Expr *pointer = expr_retype(f, expr_address(f, target), type);
    pointer->immediate = (uint32_t)value->bits[0];
    return pointer;
  }
  /* No part of an address is known yet. */
  for (uint32_t i = 0; i < size + 3; i++)
    if (target_at(data, address->immediate + i - 3)) return NULL;
  return value;
}
