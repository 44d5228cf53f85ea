/* Lvalues: variables, members and elements. */
#include <string.h>

#include "compiler/front/sema/sema.h"

static uint32_t align_at(uint32_t align, uint32_t offset) {
  uint32_t both = align | offset;
  return both & -both;
}

static Expr *object_at(Front *f, Expr *address, uint32_t align) {
  Expr *object = expr_new(f, EXPR_OBJECT, address->type->base, 1, &address);
  object->align = align;
  return object;
}

Symbol *variable_temporary(Front *f, Type *type) {
  type = type_qualify(f, type_plain(f, type), qualifiers_in(IR_PRIVATE));
  return symbol_new(f, SYMBOL_VARIABLE, NULL, type, f->location);
}

Expr *expr_variable(Front *f, Symbol *variable) {
  variable->use_count++;
  return object_at(f, expr_address(f, variable), variable->align ? variable->align : type_align(variable->type));
}

Expr *expr_string(Front *f, const char *bytes, uint32_t length) {
  Symbol *string = map_get(&f->strings, bytes, length + 1);
  if (!string) {
    Type *element = type_qualify(f, type_of(f, TYPE_CHAR, 1), qualifiers_in(IR_CONSTANT_SPACE));
    string = symbol_new(f, SYMBOL_VARIABLE, NULL, type_array(f, element, length + 1), f->location);
    string->is_defined = true;
    string->data = NEW(f->c, StaticData);
    data_reserve(f, string->data, length + 1);
    memcpy(string->data->bytes, bytes, length);
    *map_slot(f->c, &f->strings, bytes, length + 1) = string;
  }
  Expr *object = expr_variable(f, string);
  object->is_string = true;
  return object;
}

Expr *expr_part(Front *f, Expr *object, Type *type, uint32_t offset) {
  Type *qualified = type_qualify(f, type, object->type->qualifiers);
  Expr *part = object_at(f, expr_offset(f, object->operands[0], qualified, offset), align_at(object->align, offset));
  part->is_temporary = object->is_temporary;
  return part;
}

Expr *expr_dereference(Front *f, Expr *pointer) {
  pointer = expr_value(f, pointer);
  if (pointer->type->kind != TYPE_POINTER)
    return expr_error(f, "indirection requires pointer operand ('%s' invalid)", type_text(f, pointer->type));
  const Type *type = pointer->type->base;
  /* A typedef can ask for more alignment than the elements of an array of it have. */
  return object_at(f, pointer, align_at(pointer->align ? pointer->align : type_align(type), type_size(type)));
}

Expr *expr_address_of(Front *f, Expr *object) {
  if (object->kind == EXPR_FUNCTION) return expr_value(f, object);
  if (object->kind != EXPR_OBJECT || object->is_temporary)
    return expr_error(f, "cannot take the address of an rvalue of type '%s'", type_text(f, object->type));
  if (object->is_selection) return expr_error(f, "address of vector element requested");
  Expr *address = expr_offset(f, object->operands[0], object->type, 0);
  if (object->align < type_align(object->type)) address->align = object->align;
  return address;
}

const Field *record_member(const Record *record, const Name *name) {
  return map_get(&record->members, (const void *)&name, sizeof(const Name *));
}

Expr *expr_member(Front *f, Expr *x, Name *name) {
  if (type_is_vector(x->type)) return expr_swizzle(f, x, name);
  const char *hint = x->type->kind == TYPE_POINTER ? "; did you mean to use '->'?" : "";
  if (x->type->kind != TYPE_RECORD)
    return expr_error(f, "member reference base type '%s' is not a structure or union%s", type_text(f, x->type), hint);
  if (!type_is_complete(x->type)) return expr_error(f, "incomplete definition of type '%s'", type_text(f, x->type));
  if (!record_member(x->type->record, name))
    return expr_error(f, "no member named '%s' in '%s'", name->text, type_text(f, type_plain(f, x->type)));
  if (x->kind != EXPR_OBJECT) x = expr_materialize(f, x);
  for (;;) {
    const Field *field = record_member(x->type->record, name);
    x = expr_part(f, x, field->type, field->offset);
    if (field->name) return x;
  }
}

/* Which lane of the whole vector a selection has at `index`. */
static Expr *lane_of_selection(Front *f, const Expr *object, Expr *index) {
  Type *type = type_of(f, object->selection >> 32 ? TYPE_ULONG : TYPE_UINT, 1);
  Expr *place = expr_binary(f, '*', index, expr_int(f, 4));
  Expr *shifted = expr_binary(f, TOKEN_SHIFT_RIGHT, expr_constant(f, type, object->selection), place);
  return expr_binary(f, '&', shifted, expr_int(f, 15));
}

static Expr *subscript_vector(Front *f, Expr *vector, Expr *index) {
  Type *lane = type_of(f, vector->type->kind, 1);
  if (index->kind == EXPR_CONSTANT && index->bits[0] < vector->type->lanes)
    return expr_select_lanes(f, vector, index->bits[0], 1);
  if (vector->kind != EXPR_OBJECT) vector = expr_materialize(f, vector);
  if (vector->is_selection) index = lane_of_selection(f, vector, index);
  Expr *first = expr_part(f, vector, lane, 0)->operands[0];
  Expr *element = object_at(f, expr_add_to_pointer(f, first, index, false), align_at(vector->align, type_size(lane)));
  element->is_temporary = vector->is_temporary;
  return element;
}

static void warn_of_bounds(Front *f, const Type *array, const Expr *index) {
  /* An array of one element often stands for a longer one, and one past the end may have its address taken. */
  if (array->kind != TYPE_ARRAY || array->length <= 1 || !expr_is_integer_constant(index)) return;
  long long number = expr_integer(index);
  if (number < 0 || number > array->length)
    front_warning(f, index->location, "array index %lld is outside the array (that has type '%s')", number,
                  type_text(f, array));
}

Expr *expr_subscript(Front *f, Expr *x, Expr *index) {
  index = expr_value(f, index);
  warn_of_bounds(f, x->type, index);
  if (!type_is_vector(x->type)) x = expr_value(f, x);
  bool is_reversed = index->type->kind == TYPE_POINTER;
  Expr *base = is_reversed ? index : x;
  if (is_reversed) index = x;
  if (base->type->kind != TYPE_POINTER && !type_is_vector(base->type))
    return expr_error(f, "subscripted value is not an array, pointer, or vector");
  if (!type_is_integer(index->type)) return expr_error(f, "array subscript is not an integer");
  if (type_is_vector(base->type)) return subscript_vector(f, base, index);
  return expr_dereference(f, expr_add_to_pointer(f, base, index, is_reversed));
}

static bool repeats_a_lane(const Expr *object) {
  uint32_t seen = 0;
  for (uint32_t i = 0; i < object->type->lanes; i++) {
    uint32_t bit = 1U << selected_lane(object->selection, i);
    if (seen & bit) return true;
    seen |= bit;
  }
  return false;
}

bool expr_check_modifiable(Front *f, const Expr *object) {
  const Type *type = object->type;
  if (object->kind != EXPR_OBJECT || object->is_temporary)
    expr_error(f, "expression is not assignable");
  else if (type->kind == TYPE_ARRAY)
    expr_error(f, "array type '%s' is not assignable", type_text(f, type));
  else if (type_is_read_only(type))
    expr_error(f, "cannot assign to an object of read-only type '%s'", type_text(f, type));
  else if (!type_is_complete(type) || type->kind == TYPE_IMAGE)
    expr_error(f, "type '%s' is not assignable", type_text(f, type));
  else if (type->is_atomic && !f->is_library)
    expr_error(f, "an object of type '%s' can only be written with the atomic functions", type_text(f, type));
  else if (object->is_selection && repeats_a_lane(object))
    expr_error(f, "vector is not assignable (contains duplicate components)");
  else
    return true;
  return false;
}
