/* The variation of an operation's result. The vectorizer writes the guards that these rules ask for. */
#include "compiler/analysis/divergence.h"
#include "compiler/ir/builder.h"

enum { MAX_CHECKED_STRIDE = 1 << 20, ALL_ZEROS = 32 };

static const Variation VARYING = {.kind = VARIATION_VARYING};

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t trailing_zeros(uint64_t bits) { return (uint32_t)bits ? (uint32_t)__builtin_ctzll(bits) : ALL_ZEROS; }

static Variation line(uint32_t stride, IrValue *factor, uint32_t zeros) {
  return (Variation){VARIATION_LINEAR, GUARD_NOTHING, (uint8_t)least(zeros, ALL_ZEROS), (int32_t)stride,
                     stride ? factor : NULL};
}

static Variation checked(Guard guard, int32_t stride) { return (Variation){VARIATION_GUARDED, guard, 0, stride, NULL}; }

static Variation scaled(Variation x, uint32_t scale) {
  return line((uint32_t)x.stride * scale, x.factor, x.zeros + trailing_zeros(scale));
}

static Variation sum(Variation x, Variation y) {
  if (x.stride && y.stride && x.factor != y.factor) return VARYING;
  return line((uint32_t)x.stride + (uint32_t)y.stride, x.stride ? x.factor : y.factor, least(x.zeros, y.zeros));
}

static Variation product(Variation x, Variation y, IrValue *y_value) {
  if (ir_is_constant(y_value)) return scaled(x, (uint32_t)y_value->bits);
  if (x.stride && (x.factor || !is_uniform(y))) return VARYING;
  return line((uint32_t)x.stride, y_value, x.zeros + y.zeros);
}

static bool can_check(Variation x) {
  return !x.factor && x.stride > -MAX_CHECKED_STRIDE && x.stride < MAX_CHECKED_STRIDE;
}

static uint32_t span(Variation x, uint32_t width) {
  return (uint32_t)(x.stride < 0 ? -x.stride : x.stride) * (width - 1);
}

static Variation shifted_right(Variation x, const IrValue *count, uint32_t width) {
  if (!ir_is_constant(count)) return checked(GUARD_ENDS, 0);
  uint32_t bits = count->bits & 31;
  bool keeps_stride = trailing_zeros((uint32_t)x.stride) >= bits;
  if (!keeps_stride && span(x, width) >> bits) return VARYING;
  int32_t stride = keeps_stride ? x.stride >> bits : 0;
  if (!stays_in_block(x, width)) return checked(GUARD_ENDS, stride);
  return line((uint32_t)stride, NULL, x.zeros > bits ? x.zeros - bits : 0);
}

/* `n - 1` and `~(-1 << n)` keep an index's low bits; anything else is more likely to pick out its high ones. */
static bool looks_like_low_bits(const IrValue *mask) {
  if (mask->op == IR_NOT) return !looks_like_low_bits(mask->operands[0]);
  return (mask->op == IR_ADD && ir_is_bits(mask->operands[1], UINT32_MAX)) ||
         (mask->op == IR_SUB && ir_is_bits(mask->operands[1], 1));
}

/* `x` has a stride, and `y` has none. */
static Variation bitwise(IrOp op, Variation x, Variation y, const IrValue *y_value, uint32_t width) {
  if (x.stride < 0) return VARYING;
  uint32_t changing = spanned_bits(x, width) & UINT32_MAX << trailing_zeros((uint32_t)x.stride);
  bool is_clear = ir_is_constant(y_value) ? !(y_value->bits & changing) : !(changing & UINT64_MAX << y.zeros);
  bool is_set = ir_is_constant(y_value) && (y_value->bits & changing) == changing;
  if (ir_is_constant(y_value) && !is_clear && !(is_set && op == IR_AND)) return VARYING;
  bool keeps_bits = op == IR_AND && !is_clear && (is_set || looks_like_low_bits(y_value));
  int32_t stride = op != IR_AND || keeps_bits ? x.stride : 0;
  if ((is_clear || is_set) && stays_in_block(x, width))
    return line((uint32_t)stride, NULL, op == IR_AND ? x.zeros : least(x.zeros, y.zeros));
  return checked(keeps_bits ? GUARD_BITS_SET : GUARD_BITS_CLEAR, stride);
}

/* An operation that is not linear, with a stride in some operand. */
static Variation piecewise(const IrValue *value, Variation x, Variation y, uint32_t width) {
  if (!can_check(x) || !can_check(y) || value->operand_count != 2) return VARYING;
  const IrValue *second = value->operands[1];
  bool both = x.stride && y.stride;
  bool is_small_divisor = ir_is_constant(second) && second->bits <= 2 * (uint64_t)span(x, width);
  switch (value->op) {
  case IR_EQ:
  case IR_NE: return !both ? checked(GUARD_MISSED, 0) : x.stride == y.stride ? line(0, NULL, 0) : VARYING;
  case IR_ULT:
  case IR_ULE:
  case IR_SLT:
  case IR_SLE: return checked(GUARD_ENDS, 0);
  case IR_UMIN:
  case IR_UMAX:
  case IR_SMIN:
  case IR_SMAX: return both && x.stride != y.stride ? VARYING : checked(GUARD_ENDS, x.stride ? x.stride : y.stride);
  case IR_USHR:
  case IR_SSHR: return y.stride ? VARYING : shifted_right(x, second, width);
  case IR_UDIV:
  case IR_SDIV: return y.stride || is_small_divisor ? VARYING : checked(GUARD_ENDS, 0);
  case IR_UREM:
  case IR_SREM: return y.stride || is_small_divisor ? VARYING : checked(GUARD_ENDS, x.stride);
  case IR_AND:
  case IR_OR:
  case IR_XOR:
    if (both) return VARYING;
    return x.stride ? bitwise(value->op, x, y, second, width) : bitwise(value->op, y, x, value->operands[0], width);
  default: return VARYING;
  }
}

static Variation selected(Variation x, Variation y) {
  if (x.stride == y.stride && x.factor == y.factor) return line((uint32_t)x.stride, x.factor, least(x.zeros, y.zeros));
  if ((x.stride && y.stride) || x.factor || y.factor) return VARYING;
  return checked(GUARD_PICKED, x.stride + y.stride);
}

/* Takes the operands' guards to hold. */
static Variation computed(const Divergence *divergence, const IrValue *value) {
  Variation x = value->operand_count ? variation_of(divergence, value->operands[0]) : line(0, NULL, 0);
  Variation y = value->operand_count > 1 ? variation_of(divergence, value->operands[1]) : line(0, NULL, 0);
  if (is_word(value->type)) {
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_ADD: return sum(x, y);
    case IR_SUB: return sum(x, scaled(y, UINT32_MAX));
    case IR_NOT: return sum(line(0, NULL, 0), scaled(x, UINT32_MAX));
    case IR_OFFSET: return sum(x, scaled(y, value->immediate));
    case IR_MUL: return y.stride ? product(y, x, operands[0]) : product(x, y, operands[1]);
    case IR_POINTER_TO_INT:
    case IR_INT_TO_POINTER:
    case IR_POINTER_CAST: return scaled(x, 1);
    case IR_SELECT: return selected(y, variation_of(divergence, operands[2]));
    case IR_SHL:
      if (ir_is_constant(operands[1])) return scaled(x, 1U << (operands[1]->bits & 31));
      return x.stride || y.stride ? VARYING : line(0, NULL, x.zeros);
    case IR_AND:
      if (!x.stride && !y.stride) return line(0, NULL, x.zeros > y.zeros ? x.zeros : y.zeros);
      break;
    default: break;
    }
  }
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (variation_of(divergence, value->operands[i]).stride) return piecewise(value, x, y, divergence->width);
  return line(0, NULL, 0);
}

static Variation id_variation(const Divergence *divergence, const IrValue *id) {
  uint32_t size = divergence->function->module->local_size[id->immediate];
  if (divergence->scope == SCOPE_GROUP) return size == 1 ? line(0, NULL, 0) : VARYING;
  return id->immediate ? line(0, NULL, 0)
                       : line(1, NULL, id->op == IR_LOCAL_ID ? trailing_zeros(divergence->width) : 0);
}

static Variation loaded(const Divergence *divergence, const IrValue *load) {
  const IrValue *pointer = load->operands[0];
  if (load->flags & IR_MOSTLY_UNIFORM && divergence->scope == SCOPE_STEP) return checked(GUARD_LANES, 0);
  bool may_be_private = pointer->type.space == IR_PRIVATE || pointer->type.space == IR_GENERIC;
  if (divergence->function->stage == IR_STAGE_ITEM && (may_be_private || load->flags & IR_VOLATILE)) return VARYING;
  return is_uniform(variation_of(divergence, pointer)) ? line(0, NULL, 0) : VARYING;
}

Variation derive_variation(const Divergence *divergence, const IrValue *value) {
  if (divergence->width == 1) return line(0, NULL, 0);
  switch (value->op) {
  case IR_CONSTANT: return line(0, NULL, trailing_zeros(value->bits));
  case IR_ADDRESS:
    return divergence->scope == SCOPE_GROUP && value->type.space == IR_PRIVATE ? VARYING : line(0, NULL, 0);
  case IR_LANE: return line(1, NULL, ALL_ZEROS);
  case IR_GLOBAL_ID:
  case IR_LOCAL_ID: return id_variation(divergence, value);
  case IR_REDUCE: return line(0, NULL, 0);
  case IR_SUB_GROUP_SHUFFLE:
    if (!is_uniform(variation_of(divergence, value->operands[1]))) return VARYING;
    /* fall through */
  case IR_SUB_GROUP_BALLOT:
  case IR_SUB_GROUP_REDUCE: return divergence->scope == SCOPE_GROUP ? VARYING : line(0, NULL, 0);
  case IR_LOAD: return loaded(divergence, value);
  default: break;
  }
  if (!ir_op_is(value->op, IR_PURE) && divergence->scope == SCOPE_LOOP) return line(0, NULL, 0);
  /* What only vector units do has no scalar form. */
  if (!ir_op_is(value->op, IR_PURE) || (!ir_op_exists_at(value->op, IR_STAGE_ITEM) && value->type.lanes == 1))
    return VARYING;
  bool is_guarded = false;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Variation operand = variation_of(divergence, value->operands[i]);
    if (is_varying(operand)) return VARYING;
    is_guarded |= operand.kind == VARIATION_GUARDED;
  }
  Variation variation = computed(divergence, value);
  if (is_guarded && variation.kind == VARIATION_LINEAR) variation.kind = VARIATION_GUARDED;
  bool can_guard = is_word(value->type) || ir_same_type(value->type, IR_TYPE_BOOL);
  return variation.kind == VARIATION_GUARDED && !can_guard ? VARYING : variation;
}
