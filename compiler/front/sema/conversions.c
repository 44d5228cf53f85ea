/* Implicit conversions and casts (C99 6.3 and 6.5.16.1, OpenCL C 6.4). */
#include "compiler/front/sema/sema.h"
#include "compiler/ir/evaluate.h"

Expr *expr_value(Front *f, Expr *x) {
  if (x->kind != EXPR_OBJECT && x->kind != EXPR_FUNCTION) return x;
  Location outer = f->location;
  f->location = x->location;
  Expr *value = NULL;
  if (x->kind == EXPR_FUNCTION) {
    value = expr_error(f, "taking address of function is not allowed");
  } else if (x->type->kind == TYPE_ARRAY) {
    value = expr_offset(f, x->operands[0], x->type->base, 0);
    if (x->align < type_align(x->type->base)) value->align = x->align;
  } else if (x->type->kind == TYPE_VOID) {
    value = expr_then(f, x->operands[0], expr_void(f));
  } else if (!type_is_complete(x->type)) {
    value = expr_error(f, "incomplete type '%s' where a complete type is required", type_text(f, x->type));
  } else if (x->type->is_atomic && !f->is_library) {
    value = expr_error(f, "an object of type '%s' can only be read with the atomic functions", type_text(f, x->type));
  } else {
    value = expr_load(f, x);
  }
  f->location = outer;
  return value;
}

Expr *expr_discard(Front *f, Expr *x) {
  if (x->kind == EXPR_OBJECT && !x->type->qualifiers.is_volatile) return x->operands[0];
  return expr_value(f, x);
}

Expr *expr_promote(Front *f, Expr *x) {
  x = expr_value(f, x);
  return type_is_integer(x->type) && x->type->kind < TYPE_INT ? expr_convert(f, x, type_of(f, TYPE_INT, 1)) : x;
}

Expr *expr_truth(Front *f, Expr *x) {
  if (x->type->kind == TYPE_BOOL) return x;
  Type *type = type_of(f, TYPE_BOOL, x->type->lanes);
  if (x->kind == EXPR_ADDRESS) return expr_constant(f, type, 1);
  bool is_extension = x->kind == EXPR_OPERATION && (x->op == IR_ZEXT || x->op == IR_SEXT);
  if (is_extension && x->operands[0]->type->kind == TYPE_BOOL) return x->operands[0];
  return expr_operation2(f, type_has_floats(x->type) ? IR_FNE : IR_NE, type, x, expr_constant(f, x->type, 0));
}

Expr *expr_condition(Front *f, Expr *x) {
  x = expr_value(f, x);
  if (!type_is_scalar(x->type))
    x = expr_error(f, "statement requires expression of scalar type ('%s' invalid)", type_text(f, x->type));
  return expr_truth(f, x);
}

static IrOp conversion_op(const Type *from, const Type *to) {
  if (type_has_floats(from)) return type_has_floats(to) ? IR_FCONVERT : type_is_signed(to) ? IR_FTOS : IR_FTOU;
  if (type_has_floats(to)) return type_is_signed(from) ? IR_STOF : IR_UTOF;
  if (type_in_ir(to).kind < type_in_ir(from).kind) return IR_NARROW;
  return type_is_signed(from) ? IR_SEXT : IR_ZEXT;
}

static Expr *splat(Front *f, Expr *x, Type *type) {
  Expr *lanes[IR_MAX_LANES];
  lanes[0] = expr_convert(f, x, type_of(f, type->kind, 1));
  for (uint32_t i = 1; i < type->lanes; i++) lanes[i] = lanes[0];
  return expr_vector(f, type->lanes, lanes);
}

Expr *expr_convert(Front *f, Expr *x, Type *type) {
  type = type_plain(f, type);
  Type *from = x->type;
  if (type_same(from, type) && !(type->kind == TYPE_POINTER && type->base->align != from->base->align)) return x;
  if (type->lanes != from->lanes) return splat(f, x, type);
  if (type->kind == TYPE_BOOL) return expr_truth(f, x);
  if (ir_same_type(type_in_ir(from), type_in_ir(type))) return expr_retype(f, x, type);
  Type *address = type_of(f, TYPE_UINT, 1);
  if (from->kind == TYPE_POINTER && type->kind == TYPE_POINTER) return expr_operation1(f, IR_POINTER_CAST, type, x);
  if (from->kind == TYPE_POINTER) return expr_convert(f, expr_operation1(f, IR_POINTER_TO_INT, address, x), type);
  if (type->kind == TYPE_POINTER) return expr_operation1(f, IR_INT_TO_POINTER, type, expr_convert(f, x, address));
  if (from->kind == TYPE_BOOL && type_has_floats(type)) x = expr_convert(f, x, type_of(f, TYPE_INT, type->lanes));
  return expr_operation1(f, conversion_op(x->type, type), type, x);
}

/* A true bool fills every bit of a vector's lanes. */
static Expr *convert_as_written(Front *f, Expr *x, Type *type) {
  if (x->type->kind == TYPE_BOOL && type_is_vector(type)) x = expr_operation1(f, IR_SEXT, type_of(f, TYPE_INT, 1), x);
  return expr_convert(f, x, type);
}

bool space_holds(IrSpace outer, IrSpace inner) {
  return outer == inner || (outer == IR_GENERIC && inner != IR_CONSTANT_SPACE);
}

static bool drops_qualifiers(const Type *from, const Type *to) {
  return (from->qualifiers.is_const && !type_is_read_only(to)) ||
         (from->qualifiers.is_volatile && !to->qualifiers.is_volatile);
}

static bool pointees_agree(const Type *from, const Type *to) {
  return from->kind == TYPE_VOID || to->kind == TYPE_VOID || type_same(from, to);
}

static Rank pointer_rank(const Type *from, const Type *to) {
  if (!space_holds(type_space(to), type_space(from))) return RANK_NONE;
  if (!pointees_agree(from, to) || drops_qualifiers(from, to)) return RANK_DOUBTFUL;
  if (!type_same(from, to)) return RANK_SPLAT;
  if (type_space(from) != type_space(to)) return RANK_CONVERSION;
  return qualifiers_same(from->qualifiers, to->qualifiers) ? RANK_EXACT : RANK_PROMOTION;
}

Rank conversion_rank(const Expr *x, const Type *type) {
  const Type *from = x->type;
  if (type_same(from, type)) return from->kind == TYPE_VOID ? RANK_NONE : RANK_EXACT;
  if (type_is_arithmetic(from) && type_has_numbers(type)) {
    if (type_is_vector(type)) return RANK_SPLAT;
    bool promotes =
        from->kind < TYPE_INT ? type->kind == TYPE_INT : type_has_floats(from) && type->kind == from->kind + 1;
    return promotes ? RANK_PROMOTION : RANK_CONVERSION;
  }
  if (expr_is_null(x) && (type->kind == TYPE_POINTER || type->kind == TYPE_EVENT)) return RANK_CONVERSION;
  if (type->kind == TYPE_SAMPLER) return type_is_integer(from) ? RANK_CONVERSION : RANK_NONE;
  if (type->kind == TYPE_POINTER && type_is_integer(from)) return RANK_DOUBTFUL;
  if (from->kind != TYPE_POINTER) return RANK_NONE;
  if (type->kind == TYPE_POINTER) return pointer_rank(from->base, type->base);
  return type->kind == TYPE_BOOL ? RANK_CONVERSION : type_is_integer(type) ? RANK_DOUBTFUL : RANK_NONE;
}

static const char *describe(Front *f, const Type *from, const Type *to, Purpose purpose, const char *adjective) {
  const char *source = type_text(f, from);
  const char *target = type_text(f, to);
  switch (purpose) {
  case FOR_ASSIGNMENT: return arena_format(f->c, "assigning to '%s' from %stype '%s'", target, adjective, source);
  case FOR_ARGUMENT: return arena_format(f->c, "passing '%s' to parameter of %stype '%s'", source, adjective, target);
  case FOR_RETURN:
    return arena_format(f->c, "returning '%s' from a function with %sresult type '%s'", source, adjective, target);
  default: return arena_format(f->c, "initializing '%s' with an expression of %stype '%s'", target, adjective, source);
  }
}

static void warn_of_doubt(Front *f, const Type *from, const Type *to, Purpose purpose) {
  const char *action = describe(f, from, to, purpose, "");
  if (from->kind != TYPE_POINTER)
    front_warning(f, f->location, "incompatible integer to pointer conversion %s", action);
  else if (to->kind != TYPE_POINTER)
    front_warning(f, f->location, "incompatible pointer to integer conversion %s", action);
  else if (pointees_agree(from->base, to->base))
    front_warning(f, f->location, "%s discards qualifiers", action);
  else
    front_warning(f, f->location, "incompatible pointer types %s", action);
}

static void warn_of_changed_value(Front *f, const Expr *x, const Type *type) {
  if (!expr_is_integer_constant(x) || !type_is_integer(type) || type->kind == TYPE_BOOL) return;
  IrType narrow = type_in_ir(type);
  if (narrow.kind >= type_in_ir(x->type).kind) return;
  int64_t number = expr_integer(x);
  int64_t range = (int64_t)ir_lane_mask(narrow) + 1;
  if (number >= -range && number < range) return;
  uint64_t bits = x->bits[0] & ir_lane_mask(narrow);
  front_warning(f, x->location, "implicit conversion from '%s' to '%s' changes value from %lld to %lld",
                type_text(f, x->type), type_text(f, type), (long long)number,
                (long long)(type_is_signed(type) ? ir_signed_bits(narrow, bits) : (int64_t)bits));
}

/* Stands in for a value that could not be converted. */
static Expr *placeholder(Front *f, Type *type) {
  return type_is_aggregate(type) ? expr_load(f, expr_variable(f, variable_temporary(f, type)))
                                 : expr_constant(f, type, 0);
}

Expr *expr_implicit(Front *f, Expr *x, Type *type, Purpose purpose) {
  x = expr_value(f, x);
  type = type_plain(f, type);
  Rank rank = conversion_rank(x, type);
  if (rank == RANK_NONE) {
    if (x->type->kind == TYPE_POINTER && type->kind == TYPE_POINTER)
      expr_error(f, "%s changes address space of pointer", describe(f, x->type, type, purpose, ""));
    else
      expr_error(f, "%s", describe(f, x->type, type, purpose, "incompatible "));
    return placeholder(f, type);
  }
  if (rank == RANK_DOUBTFUL) warn_of_doubt(f, x->type, type, purpose);
  warn_of_changed_value(f, x, type);
  return convert_as_written(f, x, type);
}

static bool casts_pointer(Front *f, const Expr *x, const Type *type) {
  IrSpace from = type_space(x->type->base);
  IrSpace to = type_space(type->base);
  if (f->is_library || expr_is_null(x) || space_holds(to, from) || space_holds(from, to)) return true;
  expr_error(f, "casting '%s' to type '%s' changes address space of pointer", type_text(f, x->type),
             type_text(f, type));
  return false;
}

Expr *expr_cast(Front *f, Expr *x, Type *type) {
  type = type_plain(f, type);
  if (type->kind == TYPE_VOID) return expr_then(f, expr_discard(f, x), expr_void(f));
  x = expr_value(f, x);
  const Type *from = x->type;
  for (uint32_t i = 0; type->kind == TYPE_RECORD && type->record->is_union && i < type->record->fields.count; i++) {
    Type *member = type->record->fields.items[i].type;
    if (!type_same(member, from)) continue;
    Expr *object = expr_variable(f, variable_temporary(f, type));
    return expr_then(f, expr_store(f, expr_part(f, object, member, 0), x), expr_load(f, object));
  }
  bool is_handle = (from->kind >= TYPE_SAMPLER && from->kind <= TYPE_IMAGE) || type->kind == TYPE_EVENT;
  if (from->kind == TYPE_POINTER && type->kind == TYPE_POINTER) {
    if (!casts_pointer(f, x, type)) return placeholder(f, type);
  } else if (conversion_rank(x, type) == RANK_NONE && !(f->is_library && is_handle)) {
    if (type_is_vector(from) && type_is_vector(type))
      return expr_error(f, "invalid conversion between vector types '%s' and '%s'; use convert_%s or as_%s",
                        type_text(f, from), type_text(f, type), type_canonical_text(f, type),
                        type_canonical_text(f, type));
    return expr_error(f, "operand of type '%s' cannot be cast to type '%s'", type_text(f, from), type_text(f, type));
  }
  Expr *result = convert_as_written(f, x, type);
  /* A new node drops what was known about how the operand was written. */
  return result == x && !type_is_aggregate(type) ? expr_retype(f, x, type) : result;
}

Expr *expr_reinterpret(Front *f, Expr *x, Type *type) {
  x = expr_value(f, x);
  type = type_plain(f, type);
  if (type->kind == TYPE_POINTER) return expr_convert(f, expr_reinterpret(f, x, type_address_sized(f, false)), type);
  if (x->type->kind == TYPE_POINTER) x = expr_convert(f, x, type_address_sized(f, false));
  if (x->type->kind == TYPE_BOOL) x = expr_convert(f, x, type_of(f, TYPE_UCHAR, 1));
  if (x->type->kind == TYPE_SAMPLER) x = expr_retype(f, x, type_of(f, TYPE_UINT, 1));
  bool has_bits = type_has_numbers(type) && type->kind != TYPE_BOOL;
  if (!type_has_numbers(x->type) || !has_bits || type_size(type) != type_size(x->type))
    return expr_error(f, "invalid reinterpretation: sizes of '%s' and '%s' must match", type_text(f, type),
                      type_text(f, x->type));
  if (x->type->lanes == 3 && type->lanes != 3) x = expr_select_lanes(f, x, 0x3210, 4);
  Type *whole = type->lanes == 3 && x->type->lanes != 3 ? type_of(f, type->kind, 4) : type;
  bool is_same = ir_same_type(type_in_ir(whole), type_in_ir(x->type));
  x = is_same ? expr_retype(f, x, whole) : expr_operation1(f, IR_BITCAST, whole, x);
  return whole == type ? x : expr_select_lanes(f, x, 0x210, 3);
}
