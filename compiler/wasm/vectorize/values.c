/* The scalars and vectors that stand for values, and pure operations on them. */
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/vectorize/vectorizer.h"

/* The longest chain of guarded values that is computed again, as vectors, where a guard fails. */
enum { MAX_DEFERRED = 24 };

IrValue *scalar_of(Vectorizer *v, const IrValue *value) {
  if (value->op == IR_CONSTANT) return ir_constant(&v->b, value->type, value->bits);
  return value->op == IR_ADDRESS ? ir_address(&v->b, value->variable) : v->forms[value->id].scalar;
}

IrValue *broadcast(Vectorizer *v, IrValue *scalar) {
  IrBuilder *b = &v->b;
  IrType type = wide_type(v, scalar->type);
  if (scalar->type.lanes > 1 && !ir_is_constant(scalar)) {
    if (common_scalar(scalar)) return ir_convert(b, IR_SPLAT, type, scalar->operands[0]);
    if (type.kind == IR_BOOL) return ir_binary_bits(b, IR_SLT, broadcast(v, ir_resize(b, scalar, IR_I32, true)), 0);
    IrValue *components[IR_MAX_LANES];
    for (uint32_t i = 0; i < scalar->type.lanes; i++) components[i] = broadcast(v, ir_extract(b, scalar, i));
    return ir_emit(b, IR_INTERLEAVE, type, scalar->type.lanes, components);
  }
  if (ir_is_constant(scalar)) return ir_constant(b, type, scalar->bits);
  return ir_convert(b, IR_SPLAT, type, ir_convert(b, IR_POINTER_TO_INT, ir_lane_type(type), scalar));
}

IrValue *stride_of(Vectorizer *v, Variation line) {
  IrValue *stride = ir_i32(&v->b, (uint32_t)line.stride);
  return line.factor ? ir_binary(&v->b, IR_MUL, scalar_of(v, line.factor), stride) : stride;
}

IrValue *line_vector(Vectorizer *v, IrValue *base, Variation line) {
  IrBuilder *b = &v->b;
  if (!line.stride) return broadcast(v, base);
  IrValue *steps[IR_MAX_LANES];
  for (uint32_t lane = 0; lane < v->width; lane++) steps[lane] = ir_i32(b, lane * (uint32_t)line.stride);
  IrValue *offsets = ir_vector(b, v->width, steps);
  if (line.factor) offsets = ir_binary(b, IR_MUL, offsets, broadcast(v, scalar_of(v, line.factor)));
  return ir_binary(b, IR_ADD, broadcast(v, base), offsets);
}

static IrValue *widen_offset(Vectorizer *v, const IrValue *offset) {
  IrBuilder *b = &v->b;
  const IrValue *index = offset->operands[1];
  IrValue *pointers = vector_of(v, offset->operands[0]);
  IrValue *bytes = is_uniform(variation(v, index))
                       ? broadcast(v, ir_binary_bits(b, IR_MUL, scalar_of(v, index), offset->immediate))
                       : ir_binary_bits(b, IR_MUL, vector_of(v, index), offset->immediate);
  return ir_binary(b, IR_ADD, pointers, bytes);
}

IrValue *blend_lanes(Vectorizer *v, IrValue *mask, IrValue *if_on, IrValue *if_off) {
  uint32_t components = if_on->type.lanes / mask->type.lanes, size = ir_lane_bits(if_on->type) / 8;
  if (components > 1) {
    IrValue *copies[IR_MAX_LANES] = {ir_resize(&v->b, mask, IR_I8 + (size ? (IrKind)__builtin_ctz(size) : 0), true)};
    for (uint32_t i = 1; i < components; i++) copies[i] = copies[0];
    IrValue *each = ir_emit(&v->b, IR_INTERLEAVE, ir_type(copies[0]->type.kind, if_on->type.lanes), components, copies);
    mask = ir_binary_bits(&v->b, IR_SLT, each, 0);
  }
  return ir_select(&v->b, mask, if_on, if_off);
}

/* The vector of a pure operation, from those of its operands. */
static IrValue *widen(Vectorizer *v, const IrValue *value) {
  IrType type = wide_type(v, value->type);
  if (value->op == IR_OFFSET) return widen_offset(v, value);
  IrValue *operands[IR_MAX_LANES];
  for (uint32_t i = 0; i < value->operand_count; i++) operands[i] = vector_of(v, value->operands[i]);
  switch (value->op) {
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER:
  case IR_POINTER_CAST: return operands[0];
  case IR_VECTOR: return ir_emit(&v->b, IR_INTERLEAVE, type, value->operand_count, operands);
  case IR_EXTRACT: return ir_emit_immediate(&v->b, IR_DEINTERLEAVE, type, value->immediate, 1, operands);
  case IR_SELECT: return blend_lanes(v, operands[0], operands[1], operands[2]);
  case IR_DOT: return ir_emit(&v->b, IR_DOT, type, 3, operands);
  case IR_BITCAST: return ir_convert(&v->b, IR_BITCAST, type, operands[0]);
  default: break;
  }
  if (!ir_op_is_lanewise(value->op)) fail_at_operation(v->unit->c, value);
  IrValue *wide = ir_emit(&v->b, value->op, type, value->operand_count, operands);
  if (is_done_by_lane(wide)) add_note(v, value, NOTE_BY_LANE);
  return wide;
}

static IrValue *make_vector(Vectorizer *v, const IrValue *value) {
  Variation its = variation(v, value);
  return its.kind == VARIATION_GUARDED ? widen(v, value) : line_vector(v, scalar_of(v, value), its);
}

static IrValue *vector_here(Vectorizer *v, const IrValue *value) {
  Forms *forms = &v->forms[value->id];
  if (forms->vector) return forms->vector;
  forms->vector = make_vector(v, value);
  SCRATCH_PUSH(v->unit->c, v->made_on_path, value->id);
  return forms->vector;
}

IrBuilder builder_at_definition(const Vectorizer *v, const IrValue *value) {
  const Forms *forms = &v->forms[value->id];
  if (v->is_cold && !forms->is_cold) return v->b;
  IrBody *body = forms->body ? forms->body : &v->b.function->body;
  return (IrBuilder){v->b.function, body, forms->anchor ? forms->anchor->next : body->first, v->b.position};
}

IrValue *vector_of(Vectorizer *v, const IrValue *value) {
  Forms *forms = &v->forms[value->id];
  if (forms->vector || (v->is_cold && (!forms->is_cold || variation(v, value).kind == VARIATION_GUARDED)))
    return vector_here(v, value);
  IrBuilder cursor = v->b;
  v->b = builder_at_definition(v, value);
  forms->vector = make_vector(v, value);
  v->b = cursor;
  return forms->vector;
}

IrValue *lane_of(Vectorizer *v, const IrValue *value, uint32_t lane) {
  IrBuilder *b = &v->b;
  Variation its = variation(v, value);
  if (is_uniform(its)) return scalar_of(v, value);
  if (its.kind != VARIATION_LINEAR)
    return ir_convert(b, IR_INT_TO_POINTER, value->type, ir_extract(b, vector_of(v, value), lane));
  its.stride = (int32_t)((uint32_t)its.stride * lane);
  return value->type.kind == IR_POINTER ? ir_offset(b, scalar_of(v, value), stride_of(v, its), 1)
                                        : ir_binary(b, IR_ADD, scalar_of(v, value), stride_of(v, its));
}

IrValue *active_lanes(Vectorizer *v) { return v->mask ? v->mask : ir_constant(&v->b, wide_type(v, IR_TYPE_BOOL), 1); }

IrValue *among_active(Vectorizer *v, IrValue *truths) {
  return v->mask ? ir_binary(&v->b, IR_AND, v->mask, truths) : truths;
}

IrValue *test_lanes(Vectorizer *v, IrOp op, IrValue *mask) {
  return ir_emit(&v->b, op, op == IR_MASK_BITS ? IR_TYPE_I32 : IR_TYPE_BOOL, 1, &mask);
}

void end_path(Vectorizer *v, uint32_t path) {
  while (v->made_on_path.count > path) v->forms[v->made_on_path.items[--v->made_on_path.count]].vector = NULL;
}

LikelyIf begin_likely(Vectorizer *v, IrValue *condition) {
  LikelyIf likely = {ir_begin_if(&v->b, condition), begin_path(v), v->is_cold};
  likely.branch->flags |= IR_LIKELY;
  return likely;
}

void begin_rare(Vectorizer *v, const LikelyIf *likely, IrValue *result) {
  ir_break(&v->b, likely->branch, result != NULL, &result);
  end_path(v, likely->path);
  ir_begin_else(&v->b, likely->branch);
  v->is_cold = true;
}

IrValue *end_rare(Vectorizer *v, const LikelyIf *likely, IrValue *result) {
  if (result) ir_break(&v->b, likely->branch, 1, &result);
  end_path(v, likely->path);
  ir_end(&v->b, likely->branch);
  v->is_cold = likely->was_cold;
  return result ? ir_add_result(v->b.function, likely->branch, result->type) : NULL;
}

IrValue *copy_as_scalar(Vectorizer *v, const IrValue *value) {
  IrValue *copy = ir_new_value(v->b.function, value->op, value->type, value->operand_count);
  for (uint32_t i = 0; i < value->operand_count; i++) copy->operands[i] = scalar_of(v, value->operands[i]);
  copy->immediate = value->immediate;
  copy->align = value->align;
  copy->flags = value->flags;
  copy->position = value->position;
  ir_insert(v->b.body, v->b.before, copy);
  return copy;
}

/* A division is too slow to do as a vector where the guard holds, or again for each use where it does not. */
static IrValue *divide_once(Vectorizer *v, const IrValue *division) {
  const Forms *forms = &v->forms[division->id];
  LikelyIf likely = begin_likely(v, forms->guard);
  begin_rare(v, &likely, line_vector(v, forms->scalar, variation(v, division)));
  return end_rare(v, &likely, widen(v, division));
}

void define(Vectorizer *v, const IrValue *value, IrValue *made) {
  Forms *forms = &v->forms[value->id];
  *forms = (Forms){.body = v->b.body, .is_cold = v->is_cold};
  *(is_widened(v, value) ? &forms->vector : &forms->scalar) = made;
  if (!made->name && !ir_op_is(made->op, IR_LEAF)) made->name = value->name;
  bool is_guarded = variation(v, value).kind == VARIATION_GUARDED;
  if (is_guarded) make_guard(v, value);
  forms->anchor = v->b.body->last;
  if (!is_guarded || forms->vector) return;
  uint32_t cost = 1;
  for (uint32_t i = 0; i < value->operand_count; i++) cost += v->forms[value->operands[i]->id].deferred;
  if (ir_op_is(value->op, IR_SLOW))
    forms->vector = divide_once(v, value);
  else if (cost > MAX_DEFERRED)
    forms->vector = widen(v, value);
  else
    forms->deferred = cost;
}

static IrValue *reduce(Vectorizer *v, const IrValue *reduction) {
  IrValue *x = vector_of(v, reduction->operands[0]);
  while (x->type.lanes > 1) {
    IrType half = ir_type(x->type.kind, x->type.lanes / 2);
    IrOp take = half.lanes > 1 ? IR_DEINTERLEAVE : IR_EXTRACT;
    IrValue *even = ir_emit_immediate(&v->b, take, half, 0, 1, &x);
    x = ir_binary(&v->b, reduction->immediate, even, ir_emit_immediate(&v->b, take, half, 1, 1, &x));
  }
  return x;
}

void vectorize_pure(Vectorizer *v, const IrValue *value) {
  if (value->op == IR_LANE)
    define(v, value, ir_i32(&v->b, 0));
  else if (value->op == IR_REDUCE)
    define(v, value, reduce(v, value));
  else
    define(v, value, is_widened(v, value) ? widen(v, value) : copy_as_scalar(v, value));
}
