/* Constants, specialization constants and the module's variables, each as bytes with relocations. */
#include <string.h>

#include "compiler/ir/evaluate.h"
#include "compiler/spirv/reader.h"

enum { MAX_CONSTANT_MIB = 256 };

/* One lane of a constant: bits, to which the address of `target` is added, if there is one. */
typedef struct Lane {
  uint64_t bits;
  IrVariable *target;
} Lane;

static void charge(Reader *r, uint64_t size) {
  r->constant_bytes += size;
  if (r->constant_bytes > (uint64_t)MAX_CONSTANT_MIB << 20)
    refuse(r, "the constants exceed the limit of %d MiB in all", MAX_CONSTANT_MIB);
}

static uint8_t *bytes_of(Reader *r, Entry *entry) {
  if (entry->constant.bytes) return entry->constant.bytes;
  charge(r, entry->type->size);
  return entry->constant.bytes = NEW_ARRAY(r->c, uint8_t, entry->type->size);
}

static uint32_t lane_size(const Type *type) { return type->ir.lanes > 1 ? type->element->size : type->size; }

static void put_lane(Reader *r, Entry *entry, uint32_t index, Lane lane) {
  require(r, !is_aggregate(entry->type) && (!lane.target || lane_size(entry->type) >= 4),
          "a constant has the wrong type");
  uint32_t size = lane_size(entry->type);
  memcpy(bytes_of(r, entry) + (size_t)index * size, &lane.bits, size);
  if (lane.target) LIST_PUSH(r->c, entry->constant.relocations, (IrRelocation){index * size, lane.target});
}

static Lane get_lane(const Constant *constant, uint32_t offset, uint32_t size) {
  Lane lane = {0};
  if (constant->bytes) memcpy(&lane.bits, constant->bytes + offset, size);
  for (uint32_t i = 0; i < constant->relocations.count; i++)
    if (constant->relocations.items[i].offset == offset) lane.target = constant->relocations.items[i].target;
  return lane;
}

uint32_t next_constant_word(Reader *r) {
  const Entry *entry = next_of_kind(r, ENTRY_CONSTANT);
  require(r, ir_is_integer(entry->type->ir), "a constant is not an integer");
  uint64_t bits = get_lane(&entry->constant, 0, lane_size(entry->type)).bits;
  return bits > UINT32_MAX ? UINT32_MAX : (uint32_t)bits;
}

static IrValue *lane_value(Reader *r, IrType type, Lane lane) {
  if (!lane.target) return ir_constant(&r->b, type, lane.bits);
  IrValue *address = ir_address(&r->b, lane.target);
  if (lane.bits) address = ir_offset_bytes(&r->b, address, (uint32_t)lane.bits);
  if (type.kind == IR_POINTER) return ir_convert(&r->b, IR_POINTER_CAST, type, address);
  return ir_resize(&r->b, ir_convert(&r->b, IR_POINTER_TO_INT, IR_TYPE_I32, address), type.kind, false);
}

static void initialize(Reader *r, IrVariable *variable, const Constant *constant) {
  variable->initial = constant->bytes;
  charge(r, constant->relocations.count * sizeof(IrRelocation));
  for (uint32_t i = 0; i < constant->relocations.count; i++) {
    IrRelocation relocation = constant->relocations.items[i];
    if (relocation.target->space == IR_LOCAL) refuse(r, "a constant in memory cannot hold a local variable's address");
    LIST_PUSH(r->c, variable->relocations, relocation);
  }
}

IrValue *constant_value(Reader *r, Entry *entry) {
  const Type *type = entry->type;
  Constant *constant = &entry->constant;
  if (is_aggregate(type) && !constant->bytes) {
    IrValue *zeros = new_temporary(r, type);
    if (type->size) ir_zero(&r->b, zeros, type->size, type->align);
    return zeros;
  }
  if (is_aggregate(type)) {
    if (!constant->variable) {
      constant->variable = ir_new_module_variable(r->module, IR_CONSTANT_SPACE, "constant", type->size, type->align);
      initialize(r, constant->variable, constant);
    }
    return ir_address(&r->b, constant->variable);
  }
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t i = 0; i < type->ir.lanes; i++)
    lanes[i] = lane_value(r, ir_lane_type(type->ir), get_lane(constant, i * lane_size(type), lane_size(type)));
  return ir_vector(&r->b, type->ir.lanes, lanes);
}

/* Copies the bytes of `from` at `from_offset` that `size` covers to `to_offset` in `to`. */
static void copy_part(Reader *r, Entry *to, uint32_t to_offset, const Entry *from, uint32_t from_offset,
                      uint32_t size) {
  if (from->constant.bytes) memcpy(bytes_of(r, to) + to_offset, from->constant.bytes + from_offset, size);
  charge(r, from->constant.relocations.count * sizeof(IrRelocation));
  for (uint32_t i = 0; i < from->constant.relocations.count; i++) {
    IrRelocation relocation = from->constant.relocations.items[i];
    if (relocation.offset < from_offset || relocation.offset + 4 > from_offset + size) continue;
    relocation.offset += to_offset - from_offset;
    LIST_PUSH(r->c, to->constant.relocations, relocation);
  }
}

static void put_constituent(Reader *r, Entry *entry, uint32_t offset, const Type *type, const Entry *part) {
  require(r, part->type->size == type->size && part->type->ir.kind == type->ir.kind,
          "a constituent has the wrong type");
  copy_part(r, entry, offset, part, 0, type->size);
}

static void read_composite(Reader *r, Entry *entry) {
  for (uint32_t i = 0; has_more(r) || i < entry->type->count; i++) {
    uint32_t offset = 0;
    const Type *type = part_of(r, entry->type, i, &offset);
    put_constituent(r, entry, offset, type, next_of_kind(r, ENTRY_CONSTANT));
  }
}

static Lane fold(const Reader *r, const IrValue *value, uint32_t index);

static Lane fold_arithmetic(const Reader *r, const IrValue *value, uint32_t index) {
  uint64_t operands[3] = {0};
  Lane result = {0};
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Lane lane = fold(r, value->operands[i], index);
    operands[i] = lane.bits;
    bool keeps_address =
        value->op == IR_ADD || value->op == IR_ZEXT || value->op == IR_NARROW || (value->op == IR_SUB && !i);
    if (lane.target && (result.target || !keeps_address)) refuse(r, "this arithmetic on an address is not constant");
    if (lane.target) result.target = lane.target;
  }
  /* What is unspecified, such as a division by zero, stays 0. */
  (void)ir_evaluate(value->op, ir_lane_type(value->type), ir_lane_type(value->operands[0]->type), operands,
                    &result.bits);
  return result;
}

/* Evaluates what emit_value made of constants. */
static Lane fold(const Reader *r, const IrValue *value, uint32_t index) {
  IrValue *const *operands = value->operands;
  Lane lane = {0};
  switch (value->op) {
  case IR_CONSTANT: return (Lane){.bits = value->bits};
  case IR_ADDRESS:
    if (value->variable->space == IR_PRIVATE) break;
    return (Lane){.target = value->variable};
  case IR_VECTOR: return fold(r, operands[index], 0);
  case IR_EXTRACT: return fold(r, operands[0], value->immediate);
  case IR_SELECT:
    return fold(r, operands[fold(r, operands[0], operands[0]->type.lanes > 1 ? index : 0).bits ? 1 : 2], index);
  case IR_OFFSET:
    lane = fold(r, operands[0], 0);
    lane.bits = (uint32_t)(lane.bits + fold(r, operands[1], 0).bits * value->immediate);
    return lane;
  case IR_BITCAST:
  case IR_POINTER_CAST:
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER:
    if (value->type.lanes != operands[0]->type.lanes) break;
    return fold(r, operands[0], index);
  default:
    if (ir_op_is_lanewise(value->op)) return fold_arithmetic(r, value, index);
  }
  refuse(r, "the operation is not supported in OpSpecConstantOp");
}

static void read_extraction(Reader *r, Entry *entry) {
  const Entry *whole = next_of_kind(r, ENTRY_CONSTANT);
  const Type *type = whole->type;
  uint32_t offset = 0;
  while (has_more(r)) type = part_of(r, type, next_word(r), &offset);
  require(r, type->size == entry->type->size && type->ir.kind == entry->type->ir.kind, "the result has the wrong type");
  copy_part(r, entry, 0, whole, offset, type->size);
}

static void read_insertion(Reader *r, Entry *entry) {
  const Entry *part = next_of_kind(r, ENTRY_CONSTANT), *whole = next_of_kind(r, ENTRY_CONSTANT);
  const Type *type = entry->type;
  require(r, whole->type == type, "the result has the wrong type");
  uint32_t offset = 0;
  while (has_more(r)) type = part_of(r, type, next_word(r), &offset);
  uint32_t end = offset + type->size;
  copy_part(r, entry, 0, whole, 0, offset);
  put_constituent(r, entry, offset, type, part);
  copy_part(r, entry, end, whole, end, entry->type->size - end);
}

/* The operation is emitted as it would be in a function, into one that is then dropped. */
static void evaluate_operation(Reader *r, Entry *entry) {
  enum { MAX_OPERANDS = 256 };
  bool is_chain = r->cursor.op >= SpvOpAccessChain && r->cursor.op <= SpvOpInBoundsPtrAccessChain;
  bool is_arithmetic = r->cursor.op >= SpvOpConvertFToU && r->cursor.op <= SpvOpNot;
  if ((!is_chain && !is_arithmetic && r->cursor.op != SpvOpVectorShuffle) ||
      r->cursor.end - r->cursor.at > MAX_OPERANDS)
    refuse(r, "the operation is not supported in OpSpecConstantOp");
  IrFunction *sketch = NEW(r->c, IrFunction);
  sketch->module = r->module;
  r->b = ir_builder_at_end(sketch, &sketch->body);
  const IrValue *value = emit_value(r, entry->type, entry);
  check_emitted(r, NULL);
  for (uint32_t i = 0; i < value->type.lanes; i++) put_lane(r, entry, i, fold(r, value, i));
}

static void read_operation(Reader *r, Entry *entry) {
  r->cursor.op = (SpvOp)(next_word(r) & SpvOpCodeMask);
  switch (r->cursor.op) {
  case SpvOpCompositeExtract: return read_extraction(r, entry);
  case SpvOpCompositeInsert: return read_insertion(r, entry);
  case SpvOpBitcast: return read_ahead(r, entry, evaluate_operation);
  default: return evaluate_operation(r, entry);
  }
}

static uint64_t read_literal(Reader *r, const Entry *entry) {
  SpvOp op = r->cursor.op;
  bool is_number = op == SpvOpConstant || op == SpvOpSpecConstant;
  IrType type = entry->type->ir;
  require(r, entry->type->kind == TYPE_NUMBER && type.lanes == 1 && is_number == (type.kind != IR_BOOL),
          "a constant has the wrong type");
  uint64_t bits = is_number ? next_word(r) : op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
  if (entry->type->size == 8) bits |= (uint64_t)next_word(r) << 32;
  for (uint32_t i = 0; op >= SpvOpSpecConstantTrue && i < r->input->constant_count; i++)
    if (r->input->constants[i].id + 1ULL == entry->decorations.specialization) bits = r->input->constants[i].bits;
  return is_number ? bits : (uint8_t)bits != 0;
}

static uint32_t read_sampler(Reader *r) {
  uint32_t addressing = next_word(r), is_normalized = next_word(r);
  require(r, addressing <= SpvSamplerAddressingModeRepeatMirrored, "a sampler's addressing mode is invalid");
  return addressing * WCL_SAMPLER_CLAMP_TO_EDGE | (is_normalized ? WCL_SAMPLER_NORMALIZED : 0) |
         (next_word(r) == SpvSamplerFilterModeLinear ? WCL_SAMPLER_LINEAR : WCL_SAMPLER_NEAREST);
}

bool read_constant(Reader *r) {
  SpvOp op = r->cursor.op;
  bool is_function = op == SpvOpConstantFunctionPointerINTEL;
  if (!is_function && op != SpvOpUndef && (op < SpvOpConstantTrue || op > SpvOpSpecConstantOp)) return false;
  const Type *type = next_value_type(r);
  Entry *entry = next_result(r);
  entry->type = type;
  if (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite)
    read_composite(r, entry);
  else if (is_function)
    put_lane(r, entry, 0, (Lane){.target = function_tag(r, next_entry(r))});
  else if (op == SpvOpSpecConstantOp)
    read_operation(r, entry);
  else if (op != SpvOpConstantNull && op != SpvOpUndef)
    put_lane(r, entry, 0, (Lane){.bits = op == SpvOpConstantSampler ? read_sampler(r) : read_literal(r, entry)});
  entry->kind = ENTRY_CONSTANT;
  return true;
}

void read_module_variable(Reader *r) {
  const Type *pointer = next_type(r), *type = pointee_of(r, pointer);
  Entry *entry = next_result(r);
  const Decorations *decorations = &entry->decorations;
  entry->type = pointer;
  next_word(r);
  if (decorations->built_in) {
    entry->kind = ENTRY_BUILT_IN;
    return;
  }
  IrSpace space = pointer->ir.space;
  require(r, space != IR_GENERIC, "a variable has the storage class Generic");
  const char *name = decorations->linkage_name ? decorations->linkage_name : entry->name ? entry->name : "variable";
  if (space == IR_PRIVATE) refuse(r, "the variable '%.100s' is outside a function, and is not a built-in", name);
  uint32_t align = decorations->align > type->align ? decorations->align : type->align;
  IrVariable *variable = ir_new_module_variable(r->module, space, name, type->size ? type->size : 1, align);
  if (space != IR_LOCAL) variable->linkage = decorations->linkage;
  const Entry *initial = has_more(r) ? next_of_kind(r, ENTRY_CONSTANT) : NULL;
  require(r, !initial || initial->type->size == type->size, "an initializer has the wrong type");
  if (initial && space != IR_LOCAL && type->size) initialize(r, variable, &initial->constant);
  put_lane(r, entry, 0, (Lane){.target = variable});
  entry->kind = ENTRY_CONSTANT;
}
