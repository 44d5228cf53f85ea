#include "compiler/front/state.h"

static Type *new_type(Front *f, TypeKind kind, Type *base) {
  Type *type = NEW(f->c, Type);
  *type = (Type){.kind = kind, .lanes = 1, .base = base, .depth = base ? base->depth + 1 : 0};
  front_check_nesting(f, type->depth);
  return type;
}

Type *type_of(Front *f, TypeKind kind, uint32_t lanes) {
  Type **type = &f->simple_types[kind][lanes - 1];
  if (!*type) {
    *type = new_type(f, kind, NULL);
    (*type)->lanes = (uint8_t)lanes;
  }
  return *type;
}

Type *type_address_sized(Front *f, bool is_signed) {
  return type_of(f, (f->module->target.is_lp64 ? TYPE_ULONG : TYPE_UINT) - is_signed, 1);
}

Type *type_image(Front *f, WclImageKind kind, WclAccess access) {
  Type *type = new_type(f, TYPE_IMAGE, NULL);
  type->image_kind = kind;
  type->access = access;
  return type;
}

static uint32_t lane_size(const Type *type) {
  static const uint8_t sizes[] = {1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 4, 4, 4, 4, 0, 0, 1};
  return type->kind == TYPE_POINTER ? type->pointer_size : sizes[type->kind];
}

Type *type_signed_like(Front *f, const Type *type) {
  return type_of(f, (TypeKind)(TYPE_CHAR + 2 * __builtin_ctz(lane_size(type))), type->lanes);
}

Type *type_copy(Front *f, const Type *type) {
  Type *copy = arena_copy(f->c, type, sizeof *type);
  copy->plain = copy->variant = copy->pointer = NULL;
  return copy;
}

bool qualifiers_same(Qualifiers a, Qualifiers b) {
  return a.is_const == b.is_const && a.is_volatile == b.is_volatile && a.is_restrict == b.is_restrict &&
         a.has_space == b.has_space && a.space == b.space;
}

static Type *with_qualifiers(Front *f, Type *type, Qualifiers qualifiers) {
  if (qualifiers_same(type->qualifiers, qualifiers) || type->kind == TYPE_FUNCTION) return type;
  bool is_plain = qualifiers_same(qualifiers, (Qualifiers){0});
  Type **cached = is_plain ? &type->plain : &type->variant;
  if (*cached && qualifiers_same((*cached)->qualifiers, qualifiers)) return *cached;
  Type *copy = type_copy(f, type);
  copy->qualifiers = qualifiers;
  if (type->kind == TYPE_ARRAY) copy->base = with_qualifiers(f, type->base, qualifiers);
  if (!is_plain) copy->plain = qualifiers_same(type->qualifiers, (Qualifiers){0}) ? type : type->plain;
  return *cached = copy;
}

Type *type_qualify(Front *f, Type *type, Qualifiers added) {
  Qualifiers all = type->qualifiers;
  all.is_const |= added.is_const;
  all.is_volatile |= added.is_volatile;
  all.is_restrict |= added.is_restrict;
  all.has_space |= added.has_space;
  if (added.has_space) all.space = added.space;
  return with_qualifiers(f, type, all);
}

Type *type_plain(Front *f, Type *type) { return with_qualifiers(f, type, (Qualifiers){0}); }

Type *type_pointer(Front *f, Type *pointee) {
  if (!pointee->qualifiers.has_space)
    pointee = type_qualify(f, pointee, qualifiers_in(f->has_generic_space ? IR_GENERIC : IR_PRIVATE));
  if (!pointee->pointer) pointee->pointer = new_type(f, TYPE_POINTER, pointee);
  pointee->pointer->pointer_size = f->module->target.is_lp64 ? 8 : 4;
  return pointee->pointer;
}

Type *type_array(Front *f, Type *element, int64_t length) {
  if (length > MAX_OBJECT_SIZE || length * type_size(element) > MAX_OBJECT_SIZE) {
    front_error(f, f->location, "array is too large (%lld elements)", (long long)length);
    length = 1;
  }
  Type *type = new_type(f, TYPE_ARRAY, element);
  type->qualifiers = element->qualifiers;
  type->length = (int32_t)length;
  type->array_size = length < 0 ? 0 : (uint32_t)length * type_size(element);
  return type;
}

Type *type_function(Front *f, Type *result, Signature *signature) {
  Type *type = new_type(f, TYPE_FUNCTION, type_plain(f, result));
  type->signature = signature;
  return type;
}

Type *type_record(Front *f, Record *record) {
  Type *type = new_type(f, TYPE_RECORD, NULL);
  type->record = record;
  return type;
}

Type *type_innermost(Type *type) {
  while (type->kind == TYPE_ARRAY) type = type->base;
  return type;
}

bool type_is_complete(const Type *type) {
  if (type->kind == TYPE_ARRAY) return type->length != UNKNOWN_LENGTH;
  if (type->kind == TYPE_RECORD) return type->record->is_complete;
  return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

uint32_t type_size(const Type *type) {
  if (type->kind == TYPE_ARRAY) return type->array_size;
  if (type->kind == TYPE_RECORD) return type->record->size;
  return lane_size(type) * (type->lanes == 3 ? 4 : type->lanes);
}

uint32_t type_align(const Type *type) {
  while (!type->align && type->kind == TYPE_ARRAY) type = type->base;
  if (type->align) return type->align;
  return type->kind == TYPE_RECORD ? type->record->align : type_size(type);
}

/* No parameter holds a function type, so this recurs once at most. */
static bool signatures_same(const Signature *a, const Signature *b) {
  if (a->is_unspecified || b->is_unspecified) return true;
  if (a->parameters.count != b->parameters.count) return false;
  for (uint32_t i = 0; i < a->parameters.count; i++)
    if (!type_same(a->parameters.items[i]->type, b->parameters.items[i]->type)) return false;
  return true;
}

bool type_same(const Type *a, const Type *b) {
  for (; a != b; a = a->base, b = b->base) {
    if (a->kind != b->kind || a->lanes != b->lanes || a->is_atomic != b->is_atomic) return false;
    switch (a->kind) {
    case TYPE_IMAGE: return a->image_kind == b->image_kind && a->access == b->access;
    case TYPE_RECORD: return a->record == b->record;
    case TYPE_POINTER:
      if (!qualifiers_same(a->base->qualifiers, b->base->qualifiers)) return false;
      break;
    case TYPE_ARRAY:
      if (a->length != b->length && a->length != UNKNOWN_LENGTH && b->length != UNKNOWN_LENGTH) return false;
      break;
    case TYPE_FUNCTION:
      if (!signatures_same(a->signature, b->signature)) return false;
      break;
    default: return true;
    }
  }
  return true;
}

IrType type_in_ir(const Type *type) {
  static const uint8_t kinds[] = {IR_VOID, IR_BOOL, IR_I8,  IR_I8,  IR_I16, IR_I16, IR_I32, IR_I32,
                                  IR_I64,  IR_I64,  IR_F16, IR_F32, IR_F64, IR_I32, IR_I32};
  if (type->kind == TYPE_VOID) return IR_TYPE_VOID;
  if (type->kind < TYPE_IMAGE) return ir_type((IrKind)kinds[type->kind], type->lanes);
  return ir_pointer_type(type->kind == TYPE_POINTER ? type_space(type->base) : IR_PRIVATE);
}
