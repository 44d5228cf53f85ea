/* Types, laid out as OpenCL C lays them out. */
#include "compiler/spirv/reader.h"

enum { MAX_TYPE_SIZE = 1 << 30, MAX_WEIGHT = 1 << 20 };

const Type *next_type(Reader *r) { return next_of_kind(r, ENTRY_TYPE)->type; }

static const Type *with_size(const Reader *r, const Type *type) {
  require(r, type && type->align, "a type has no size");
  return type;
}

const Type *next_value_type(Reader *r) { return with_size(r, next_type(r)); }

const Type *pointee_of(const Reader *r, const Type *pointer) {
  require(r, pointer->kind == TYPE_POINTER, "an operand is not a pointer");
  return with_size(r, pointer->element);
}

const Type *part_of(const Reader *r, const Type *type, uint32_t index, uint32_t *offset) {
  bool is_composite = is_aggregate(type) || (type->kind == TYPE_NUMBER && type->element);
  require(r, is_composite && index < type->count, "an index is out of range");
  *offset += type->kind == TYPE_STRUCT ? type->members[index].offset : index * type->element->size;
  return type->kind == TYPE_STRUCT ? type->members[index].type : type->element;
}

static Type scalar(TypeKind kind, IrType ir) {
  uint32_t size = ir.kind == IR_BOOL ? 1 : ir_size(ir);
  return (Type){.kind = kind, .ir = ir, .size = size, .align = size};
}

static Type read_number(Reader *r) {
  uint32_t width = next_word(r);
  bool is_float = r->cursor.op == SpvOpTypeFloat;
  IrKind kind = width == 16 ? IR_I16 : width == 32 ? IR_I32 : width == 64 ? IR_I64 : IR_I8;
  if (kind == IR_I8 && (is_float || width != 8)) refuse(r, "numbers of %u bits are not supported", width);
  if (is_float) kind += IR_F16 - IR_I16;
  return scalar(TYPE_NUMBER, ir_type(kind, 1));
}

static Type read_vector(Reader *r) {
  const Type *lane = next_type(r);
  uint32_t count = next_word(r);
  require(r, lane->kind == TYPE_NUMBER && !lane->element, "a vector's components are not scalars");
  require(r, (count >= 2 && count <= 4) || count == 8 || count == 16, "a vector has an invalid number of components");
  Type type = *lane;
  type.ir.lanes = (uint8_t)count;
  type.size = type.align = lane->size * (count == 3 ? 4 : count);
  type.element = lane;
  type.count = count;
  return type;
}

static uint32_t checked_size(const Reader *r, uint64_t size) {
  if (size > MAX_TYPE_SIZE) refuse(r, "a type is larger than the limit of 1 GiB");
  return (uint32_t)size;
}

static Type read_array(Reader *r) {
  Type type = {.kind = TYPE_ARRAY, .ir = ir_pointer_type(IR_PRIVATE), .element = next_value_type(r)};
  if (r->cursor.op == SpvOpTypeArray) type.count = next_constant_word(r);
  type.size = checked_size(r, (uint64_t)type.count * type.element->size);
  type.align = type.element->align;
  type.weight = type.element->weight;
  return type;
}

static void read_members(Reader *r, Type *type) {
  type->count = r->cursor.end - r->cursor.at;
  type->members = NEW_ARRAY(r->c, Member, type->count);
  for (uint32_t i = 0; i < type->count; i++) type->members[i].type = next_value_type(r);
}

static Type read_struct(Reader *r, bool is_packed) {
  Type type = {.kind = TYPE_STRUCT, .ir = ir_pointer_type(IR_PRIVATE), .align = 1};
  read_members(r, &type);
  for (Member *member = type.members; member < type.members + type.count; member++) {
    uint32_t align = is_packed ? 1 : member->type->align;
    member->offset = align_up(type.size, align);
    type.size = checked_size(r, (uint64_t)member->offset + member->type->size);
    if (align > type.align) type.align = align;
    if (type.weight < MAX_WEIGHT) type.weight += member->type->weight < MAX_WEIGHT ? member->type->weight : MAX_WEIGHT;
  }
  type.size = align_up(type.size, type.align);
  return type;
}

static Type read_pointer(Reader *r) {
  uint32_t storage = next_word(r);
  IrSpace space = IR_PRIVATE;
  switch (storage) {
  case SpvStorageClassFunction:
  case SpvStorageClassInput: break;
  case SpvStorageClassCodeSectionINTEL:
  case SpvStorageClassCrossWorkgroup: space = IR_GLOBAL; break;
  case SpvStorageClassUniformConstant: space = IR_CONSTANT_SPACE; break;
  case SpvStorageClassWorkgroup: space = IR_LOCAL; break;
  case SpvStorageClassGeneric: space = IR_GENERIC; break;
  default: refuse(r, "storage class %u is not supported", storage);
  }
  Type type = scalar(TYPE_POINTER, ir_pointer_type(space));
  type.size = type.align = r->pointer_size;
  if (r->cursor.op == SpvOpTypePointer) type.element = next_type(r);
  /* llvm-spirv gives a pointer to a function the class Function. */
  if (type.element && type.element->kind == TYPE_FUNCTION) type.ir.space = IR_GLOBAL;
  return type;
}

static Type read_image(Reader *r) {
  Type type = scalar(TYPE_IMAGE, ir_pointer_type(IR_PRIVATE));
  next_type(r);
  uint32_t dimension = next_word(r), depth = next_word(r), is_array = next_word(r), is_multisampled = next_word(r);
  if (depth == 1 || is_multisampled) refuse(r, "depth images and multisampled images are not supported");
  switch (dimension) {
  case SpvDim1D: type.image_kind = is_array ? WCL_IMAGE_1D_ARRAY : WCL_IMAGE_1D; break;
  case SpvDim2D: type.image_kind = is_array ? WCL_IMAGE_2D_ARRAY : WCL_IMAGE_2D; break;
  case SpvDim3D: type.image_kind = WCL_IMAGE_3D; break;
  case SpvDimBuffer: type.image_kind = WCL_IMAGE_1D_BUFFER; break;
  default: refuse(r, "images of dimensionality %u are not supported", dimension);
  }
  /* Past whether it is sampled, and its format. */
  r->cursor.at += 2;
  uint32_t access = has_more(r) ? next_word(r) : SpvAccessQualifierReadOnly;
  require(r, access <= SpvAccessQualifierReadWrite, "an image's access is invalid");
  type.access = (WclAccess)(WCL_READ_ONLY + access);
  return type;
}

static Type read_definition(Reader *r, const Entry *entry) {
  Type type = {0};
  switch (r->cursor.op) {
  case SpvOpTypeVoid: return type;
  case SpvOpTypeBool: return scalar(TYPE_NUMBER, IR_TYPE_BOOL);
  case SpvOpTypeInt:
  case SpvOpTypeFloat: return read_number(r);
  case SpvOpTypeVector: return read_vector(r);
  case SpvOpTypeArray:
  case SpvOpTypeRuntimeArray: return read_array(r);
  case SpvOpTypeStruct: return read_struct(r, entry->decorations.is_packed);
  case SpvOpTypePointer:
  case SpvOpTypeForwardPointer: return read_pointer(r);
  case SpvOpTypeImage: return read_image(r);
  case SpvOpTypeSampler: return scalar(TYPE_SAMPLER, IR_TYPE_I32);
  case SpvOpTypeEvent: return scalar(TYPE_EVENT, IR_TYPE_I32);
  case SpvOpTypeOpaque: return (Type){.kind = TYPE_OPAQUE};
  case SpvOpTypeSampledImage: return (Type){.kind = TYPE_SAMPLED_IMAGE, .ir = ir_pointer_type(IR_PRIVATE)};
  case SpvOpTypeFunction:
    type = (Type){.kind = TYPE_FUNCTION, .element = next_type(r)};
    if (type.element->kind != TYPE_VOID) with_size(r, type.element);
    read_members(r, &type);
    return type;
  default: refuse(r, "the type is not supported");
  }
}

bool read_type(Reader *r) {
  if (r->cursor.op < SpvOpTypeVoid || r->cursor.op > SpvOpTypeForwardPointer) return false;
  Entry *entry = next_entry(r);
  Type *forward = entry->kind == ENTRY_TYPE ? (Type *)entry->type : NULL;
  bool completes = forward && forward->kind == TYPE_POINTER && !forward->element && r->cursor.op == SpvOpTypePointer;
  require(r, completes || entry->kind == ENTRY_UNDEFINED, "an id is defined twice");
  Type type = read_definition(r, entry);
  type.name = entry->name;
  type.weight++;
  if (completes)
    forward->element = type.element;
  else
    entry->type = arena_copy(r->c, &type, sizeof type);
  entry->kind = ENTRY_TYPE;
  return true;
}
