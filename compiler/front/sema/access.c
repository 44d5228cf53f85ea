/* Loads and stores. */
#include "compiler/front/sema/sema.h"

/* How many subscripts and members may lie between a read and the table that it can go to. */
enum { MAX_TABLE_STEPS = 12 };

static Expr *memory_operation(Front *f, IrOp op, Type *type, const Expr *object, uint32_t count,
                              Expr *const *operands) {
  Expr *x = expr_operation(f, op, type, 0, count, operands);
  x->align = object->align;
  x->is_volatile = object->type->qualifiers.is_volatile && (op == IR_LOAD || op == IR_STORE);
  if (op == IR_COPY || op == IR_ZERO) x->immediate = type_size(object->type);
  return x;
}

/* The same place in the constant twin of a private variable, or NULL. Reading there spares each work-item a copy. */
static Expr *address_in_table(Front *f, Expr *address, uint32_t steps) {
  if (address->type->kind != TYPE_POINTER || type_space(address->type->base) != IR_PRIVATE) return NULL;
  Expr *base = NULL;
  bool is_offset = address->kind == EXPR_OPERATION && address->op == IR_OFFSET && !address->is_rotated;
  if (address->kind == EXPR_ADDRESS && address->symbol->table) {
    address->symbol->use_count--;
    base = expr_address(f, address->symbol->table);
  } else if (steps && (is_offset || (address->kind == EXPR_SEQUENCE && address->operand_count == 1))) {
    base = address_in_table(f, address->operands[0], steps - 1);
  }
  if (!base) return NULL;
  Type *pointee = type_qualify(f, address->type->base, qualifiers_in(IR_CONSTANT_SPACE));
  if (!is_offset) return expr_offset(f, base, pointee, address->immediate);
  return expr_operation(f, IR_OFFSET, type_pointer(f, pointee), address->immediate, 2,
                        (Expr *[]){base, address->operands[1]});
}

static Expr *whole_vector(Front *f, const Expr *selection) {
  Expr *vector = expr_new(f, EXPR_OBJECT, selection->operands[0]->type->base, 1, selection->operands);
  vector->align = selection->align;
  return vector;
}

static Expr *lane_object(Front *f, Expr *vector, uint32_t lane) {
  Type *type = type_of(f, vector->type->kind, 1);
  return expr_part(f, vector, type, lane * type_size(type));
}

/* Such a vector is accessed as a whole, which lets it live in a register. Elsewhere another work-item may own the
 * other lanes. */
static bool is_private_variable(const Expr *object) {
  return object->operands[0]->kind == EXPR_ADDRESS && type_space(object->type) == IR_PRIVATE;
}

static Expr *load_selection(Front *f, const Expr *object) {
  Expr *vector = whole_vector(f, object);
  if (object->type->lanes == 1 && !is_private_variable(vector))
    return expr_load(f, lane_object(f, vector, selected_lane(object->selection, 0)));
  return expr_select_lanes(f, expr_load(f, vector), object->selection, object->type->lanes);
}

Expr *expr_load(Front *f, Expr *object) {
  if (object->is_selection) return load_selection(f, object);
  Type *type = type_plain(f, object->type);
  Expr *address = address_in_table(f, object->operands[0], MAX_TABLE_STEPS);
  if (!address) address = object->operands[0];
  if (type_is_aggregate(type)) {
    Expr *bytes = expr_retype(f, address, type);
    bytes->align = object->align;
    return bytes;
  }
  Type *stored = type->kind == TYPE_BOOL ? type_of(f, TYPE_UCHAR, 1) : type;
  Expr *value = object->type->qualifiers.is_volatile ? NULL : data_read(f, address, stored);
  if (!value) value = memory_operation(f, IR_LOAD, stored, object, 1, &address);
  return expr_convert(f, value, type);
}

static Expr *store_selection(Front *f, const Expr *object, Expr *value) {
  Expr *vector = whole_vector(f, object);
  Expr *steps[IR_MAX_LANES + 1] = {value};
  uint32_t count = 1;
  bool is_whole = is_private_variable(vector);
  if (is_whole) {
    Expr *old = expr_load(f, vector);
    for (uint32_t i = 0; i < vector->type->lanes; i++) steps[i + 1] = expr_lane(f, old, i);
  }
  for (uint32_t i = 0; i < object->type->lanes; i++) {
    uint32_t lane = selected_lane(object->selection, i);
    if (lane >= vector->type->lanes) continue;
    if (is_whole)
      steps[lane + 1] = expr_lane(f, value, i);
    else
      steps[count++] = expr_store(f, lane_object(f, vector, lane), expr_lane(f, value, i));
  }
  if (is_whole) return expr_then(f, value, expr_store(f, vector, expr_vector(f, vector->type->lanes, steps + 1)));
  return expr_new(f, EXPR_SEQUENCE, type_of(f, TYPE_VOID, 1), count, steps);
}

/* The value is evaluated before the address, as Clang does it. A pointer of 8 bytes has its address in the low 4. */
Expr *expr_store(Front *f, Expr *object, Expr *value) {
  if (object->is_selection) return store_selection(f, object, value);
  bool is_copy = type_is_aggregate(object->type);
  if (is_copy && !type_size(object->type)) return expr_then(f, value, expr_then(f, object->operands[0], expr_void(f)));
  if (value->type->kind == TYPE_BOOL) value = expr_convert(f, value, type_of(f, TYPE_UCHAR, 1));
  Expr *store = memory_operation(f, is_copy ? IR_COPY : IR_STORE, type_of(f, TYPE_VOID, 1), object, 2,
                                 (Expr *[]){value, object->operands[0]});
  store->is_rotated = true;
  if (is_copy && value->align && value->align < store->align) store->align = value->align;
  if (object->type->kind != TYPE_POINTER || type_size(object->type) == 4) return store;
  Expr *high_half = expr_part(f, object, type_of(f, TYPE_UINT, 1), 4);
  return expr_then(f, store, expr_store(f, high_half, expr_constant(f, type_of(f, TYPE_UINT, 1), 0)));
}

Expr *expr_clear(Front *f, Expr *object) {
  if (!type_size(object->type)) return expr_void(f);
  return memory_operation(f, IR_ZERO, type_of(f, TYPE_VOID, 1), object, 1, object->operands);
}

Expr *expr_materialize(Front *f, Expr *value) {
  Expr *object = expr_variable(f, variable_temporary(f, value->type));
  object->operands[0] = expr_then(f, expr_store(f, object, value), object->operands[0]);
  object->is_temporary = true;
  return object;
}
