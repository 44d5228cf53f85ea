/* Vector components and literals (OpenCL C 6.3.6 and 6.3.7). */
#include <string.h>

#include "compiler/front/sema/sema.h"

Expr *expr_select_lanes(Front *f, Expr *vector, uint64_t selection, uint32_t count) {
  uint32_t present = vector->type->lanes;
  if (vector->kind != EXPR_OBJECT) {
    Expr *lanes[IR_MAX_LANES] = {0};
    /* The fourth lane of three is undefined. */
    for (uint32_t i = 0; i < count; i++) lanes[i] = expr_lane(f, vector, selected_lane(selection, i) % present);
    return expr_vector(f, count, lanes);
  }
  Type *type = type_qualify(f, type_of(f, vector->type->kind, count), vector->type->qualifiers);
  Expr *object = expr_new(f, EXPR_OBJECT, type, 1, vector->operands);
  object->align = vector->align;
  object->is_temporary = vector->is_temporary;
  object->is_selection = true;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t lane = selected_lane(selection, i);
    object->selection |= (vector->is_selection ? selected_lane(vector->selection, (uint32_t)lane) : lane) << 4 * i;
  }
  return object;
}

static Expr *select_half(Front *f, Expr *vector, const char *name) {
  uint32_t count = (vector->type->lanes + 1U) / 2;
  bool is_interleaved = !strcmp(name, "even") || !strcmp(name, "odd");
  if (!is_interleaved && strcmp(name, "lo") != 0 && strcmp(name, "hi") != 0) return NULL;
  uint64_t first = *name == 'h' ? count : *name == 'o';
  uint64_t selection = 0;
  for (uint32_t i = 0; i < count; i++) selection |= (first + (is_interleaved ? 2 * i : i)) << 4 * i;
  return expr_select_lanes(f, vector, selection, count);
}

Expr *expr_swizzle(Front *f, Expr *vector, const Name *name) {
  Expr *half = select_half(f, vector, name->text);
  if (half) return half;
  bool is_numeric = (*name->text == 's' || *name->text == 'S') && name->length > 1;
  const char *letters = name->text + is_numeric;
  const char *alphabet = is_numeric ? "0123456789abcdef" : strchr("rgba", *letters) ? "rgba" : "xyzw";
  uint32_t count = name->length - is_numeric;
  uint64_t selection = 0;
  for (uint32_t i = 0; i < count && i < IR_MAX_LANES; i++) {
    bool is_capital = is_numeric && letters[i] >= 'A' && letters[i] <= 'F';
    const char *found = strchr(alphabet, is_capital ? letters[i] - 'A' + 'a' : letters[i]);
    if (!found) return expr_error(f, "illegal vector component name '%s'", name->text);
    if (found - alphabet >= vector->type->lanes)
      return expr_error(f, "vector component access exceeds type '%s'", type_text(f, type_plain(f, vector->type)));
    selection |= (uint64_t)(found - alphabet) << 4 * i;
  }
  if (count != 1 && !is_vector_length(count))
    return expr_error(f, "vector component access has invalid length %u; supported lengths are: 1,2,3,4,8,16", count);
  return expr_select_lanes(f, vector, selection, count);
}

Expr *expr_vector_literal(Front *f, Type *type, const ExprList *parts, bool is_braced) {
  type = type_plain(f, type);
  Type *lane_type = type_of(f, type->kind, 1);
  if (parts->count == 1 && (!is_braced || parts->items[0]->type->lanes == type->lanes)) {
    /* Unlike a cast, a literal spreads a true bool as 1. */
    Expr *only = parts->items[0];
    return expr_cast(f, only->type->kind == TYPE_BOOL ? expr_convert(f, only, lane_type) : only, type);
  }
  Expr *lanes[IR_MAX_LANES] = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < parts->count; i++) {
    Expr *part = expr_value(f, parts->items[i]);
    for (uint32_t k = 0; k < part->type->lanes; k++, count++)
      if (count < type->lanes) lanes[count] = expr_implicit(f, expr_lane(f, part, k), lane_type, FOR_INITIALIZATION);
  }
  if (count > type->lanes || (count < type->lanes && !is_braced))
    expr_error(f, "too %s elements in vector initialization (expected %d elements, have %u)",
               count > type->lanes ? "many" : "few", type->lanes, count);
  while (count < type->lanes) lanes[count++] = expr_constant(f, lane_type, 0);
  return expr_vector(f, type->lanes, lanes);
}
