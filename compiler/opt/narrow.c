/* Does 64-bit arithmetic in 32 bits where only the low half is used, or where the operands fit. This is what makes a
 * 64-bit size_t as fast as a 32-bit one.
 *
 *   %i = zext %id                              %limit = or %n, (sshr %n, 31)
 *   %inside = ult %i, (sext %n)         =>     %inside = ult %id, %limit
 *   %index = narrow (mul %i, 3)                %index = mul %id, 3
 *
 * Every decision is made before anything changes, since the ranges are those of the old code. */
#include "compiler/analysis/ranges.h"
#include "compiler/ir/builder.h"
#include "compiler/opt/opt.h"

enum { MAX_UNIFORM_DEPTH = 4 };

typedef enum Plan {
  KEEP,
  /* The value becomes its own low half, which the low halves of its operands give. */
  TRUNCATE,
  /* The operands fit 32 bits as unsigned or as signed numbers. An integer result is extended again. */
  AS_UNSIGNED,
  AS_SIGNED,
  /* One operand is below UINT32_MAX, and the other makes no difference beyond that. */
  SATURATE_FIRST,
  SATURATE_SECOND
} Plan;

typedef struct Narrower {
  IrFunction *function;
  Ranges *ranges;
  /* By id. */
  uint8_t *plans;
  /* By id: a construct's first jump, and a jump's next one to the same target. */
  IrValue **jumps;
  IrValueList work;
} Narrower;

static bool is_long(const IrValue *value) { return ir_same_type(value->type, IR_TYPE_I64); }

static bool is_signed_op(IrOp op) {
  return op == IR_SLT || op == IR_SLE || op == IR_SDIV || op == IR_SREM || op == IR_SMIN || op == IR_SMAX ||
         op == IR_SSHR || op == IR_STOF;
}

static IrOp unsigned_op(IrOp op) {
  switch (op) {
  case IR_SLT: return IR_ULT;
  case IR_SLE: return IR_ULE;
  case IR_SDIV: return IR_UDIV;
  case IR_SREM: return IR_UREM;
  case IR_SMIN: return IR_UMIN;
  case IR_SMAX: return IR_UMAX;
  case IR_SSHR: return IR_USHR;
  case IR_STOF: return IR_UTOF;
  default: return op;
  }
}

/* Saturating such a value costs next to nothing. */
static bool is_the_same_for_all(const IrValue *value, uint32_t depth) {
  IrOp op = value->op;
  if (op == IR_CONSTANT || op == IR_ARGUMENT || op == IR_GLOBAL_SIZE || op == IR_NUM_GROUPS) return true;
  if (!depth || !ir_op_is_lanewise(op)) return false;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!is_the_same_for_all(value->operands[i], depth - 1)) return false;
  return true;
}

static bool is_extended_word(const IrValue *value) {
  return (value->op == IR_ZEXT || value->op == IR_SEXT) && value->operands[0]->type.kind == IR_I32;
}

/* A negative number is saturated to 0 in a signed comparison, which only `x < y` and `y <= x` do not notice. */
static bool may_saturate(const IrValue *value, uint32_t operand) {
  const IrValue *wide = value->operands[operand];
  if (!is_extended_word(wide) && !is_the_same_for_all(wide, MAX_UNIFORM_DEPTH)) return false;
  switch (value->op) {
  case IR_EQ:
  case IR_NE:
  case IR_ULT:
  case IR_ULE:
  case IR_UMIN: return true;
  case IR_SLE: return operand == 0;
  case IR_SLT:
  case IR_UDIV:
  case IR_UREM: return operand == 1;
  default: return false;
  }
}

/* For an operation whose result depends on the high halves too. */
static Plan plan_by_ranges(const Narrower *n, const IrValue *value) {
  IrOp op = value->op;
  Range x = range_at(n->ranges, value->operands[0], value);
  Range y = value->operand_count > 1 ? range_at(n->ranges, value->operands[1], value) : x;
  if ((op == IR_USHR || op == IR_SSHR) && y.umax >= 32) return KEEP;
  bool fit_unsigned = range_fits_unsigned(x, 32) && range_fits_unsigned(y, 32);
  bool fit_signed = range_fits_signed(x, 32) && range_fits_signed(y, 32);
  /* Extending the sign keeps the order of unsigned numbers too. INT_MIN / -1 does not fit. */
  bool only_orders = ir_ops[op].shape == IR_SHAPE_COMPARE || op == IR_UMIN || op == IR_UMAX;
  bool may_overflow = (op == IR_SDIV || op == IR_SREM) && x.smin == INT32_MIN;
  if (fit_signed && (only_orders || is_signed_op(op)) && !may_overflow) return AS_SIGNED;
  if (fit_unsigned) return AS_UNSIGNED;
  if (value->operand_count < 2) return KEEP;
  if (x.umax < UINT32_MAX && may_saturate(value, 1)) return SATURATE_SECOND;
  return y.umax < UINT32_MAX && may_saturate(value, 0) ? SATURATE_FIRST : KEEP;
}

static Plan first_plan(const Narrower *n, const IrValue *value) {
  if (!value->operand_count || !is_long(value->operands[value->op == IR_SELECT])) return KEEP;
  switch (value->op) {
  case IR_ADD:
  case IR_SUB:
  case IR_MUL:
  case IR_AND:
  case IR_OR:
  case IR_XOR:
  case IR_NOT:
  case IR_SELECT: return TRUNCATE;
  case IR_SHL: return range_at(n->ranges, value->operands[1], value).umax < 32 ? TRUNCATE : KEEP;
  default: break;
  }
  IrOp op = unsigned_op(value->op);
  bool depends_on_size = ir_ops[op].shape == IR_SHAPE_COMPARE || op == IR_UDIV || op == IR_UREM || op == IR_UMIN ||
                         op == IR_UMAX || op == IR_USHR || op == IR_UTOF;
  return depends_on_size ? plan_by_ranges(n, value) : KEEP;
}

static void plan_to_truncate(const Narrower *n, const IrValueList *values) {
  for (uint32_t i = 0; i < values->count; i++)
    if (is_long(values->items[i])) n->plans[values->items[i]->id] = TRUNCATE;
}

/* The result or the carried value that an operand is handed to, or else the instruction itself. */
static const IrValue *receiver(const IrValue *user, uint32_t operand) {
  if (user->op == IR_BREAK) return user->target->construct->results.items[operand];
  if (user->op == IR_CONTINUE) return user->target->construct->carried.items[operand];
  return user->op == IR_LOOP ? user->construct->carried.items[operand] : user;
}

static bool takes_low_half(const Narrower *n, const IrValue *user, uint32_t operand) {
  Plan plan = n->plans[receiver(user, operand)->id];
  return user->op == IR_NARROW || (plan != KEEP && (plan < SATURATE_FIRST || plan != SATURATE_FIRST + operand));
}

static void keep_wide(Narrower *n, IrValue *value) {
  if (n->plans[value->id] != TRUNCATE) return;
  n->plans[value->id] = KEEP;
  SCRATCH_PUSH(n->function->module->c, n->work, value);
}

static void keep_operands_wide(Narrower *n, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!takes_low_half(n, value, i)) keep_wide(n, value->operands[i]);
}

static void keep_sources_wide(Narrower *n, const IrValue *value) {
  if (value->op != IR_RESULT && value->op != IR_CARRIED) return keep_operands_wide(n, value);
  if (value->op == IR_CARRIED) keep_wide(n, value->target->operands[value->immediate]);
  for (IrValue *jump = n->jumps[value->target->id]; jump; jump = n->jumps[jump->id])
    if ((jump->op == IR_BREAK) == (value->op == IR_RESULT)) keep_wide(n, jump->operands[value->immediate]);
}

static void make_plans(Narrower *n) {
  IR_WALK(value, n->function) {
    n->plans[value->id] = first_plan(n, value);
    if (ir_op_is(value->op, IR_CONSTRUCT)) {
      plan_to_truncate(n, &value->construct->carried);
      plan_to_truncate(n, &value->construct->results);
    } else if (value->op == IR_BREAK || value->op == IR_CONTINUE) {
      n->jumps[value->id] = n->jumps[value->target->id];
      n->jumps[value->target->id] = value;
    }
  }
  IR_WALK(value, n->function) keep_operands_wide(n, value);
  while (n->work.count) keep_sources_wide(n, n->work.items[--n->work.count]);
}

static IrValue *low_half(IrBuilder *b, IrValue *value) {
  if (ir_is_constant(value)) return ir_i32(b, (uint32_t)value->bits);
  return is_extended_word(value) && is_long(value) ? value->operands[0] : ir_resize(b, value, IR_I32, false);
}

static IrValue *saturated(IrBuilder *b, IrValue *value, bool is_signed) {
  if (value->op == IR_SEXT && is_extended_word(value)) {
    IrValue *word = value->operands[0];
    return is_signed ? ir_binary_bits(b, IR_SMAX, word, 0)
                     : ir_binary(b, IR_OR, word, ir_binary_bits(b, IR_SSHR, word, 31));
  }
  return low_half(b, ir_binary_bits(b, IR_UMIN, is_signed ? ir_binary_bits(b, IR_SMAX, value, 0) : value, UINT32_MAX));
}

static bool truncate_all(const Narrower *n, const IrValueList *values) {
  bool changed = false;
  for (uint32_t i = 0; i < values->count; i++) {
    if (n->plans[values->items[i]->id] != TRUNCATE) continue;
    values->items[i]->type = IR_TYPE_I32;
    changed = true;
  }
  return changed;
}

static IrValue *follow_plan(IrBuilder *b, IrValue *value, void *state) {
  const Narrower *n = state;
  Plan plan = n->plans[value->id];
  if (value->op == IR_NARROW) return ir_same_type(value->operands[0]->type, value->type) ? value->operands[0] : NULL;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    IrValue **operand = &value->operands[i];
    if (plan >= SATURATE_FIRST && plan == SATURATE_FIRST + i)
      *operand = saturated(b, *operand, is_signed_op(value->op));
    else if (is_long(*operand) && takes_low_half(n, value, i))
      *operand = low_half(b, *operand);
  }
  if (ir_op_is(value->op, IR_CONSTRUCT)) {
    bool changed = truncate_all(n, &value->construct->carried);
    return truncate_all(n, &value->construct->results) || changed ? value : NULL;
  }
  if (plan == KEEP) return NULL;
  if (plan != TRUNCATE && plan != AS_SIGNED) value->op = unsigned_op(value->op);
  if (plan == TRUNCATE) value->type = IR_TYPE_I32;
  if (!is_long(value)) return value;
  return ir_resize(b, ir_binary(b, value->op, value->operands[0], value->operands[1]), IR_I64, plan == AS_SIGNED);
}

static bool has_longs(const IrFunction *function) {
  IR_WALK(value, function) {
    if (is_long(value)) return true;
  }
  return false;
}

bool opt_narrow_longs(IrFunction *function) {
  if (!has_longs(function)) return false;
  Compilation *c = function->module->c;
  Analyses analyses = analyses_of(function);
  Narrower n = {.function = function, .ranges = require_ranges(&analyses)};
  n.plans = SCRATCH_ARRAY(c, uint8_t, function->value_count);
  n.jumps = SCRATCH_ARRAY(c, IrValue *, function->value_count);
  make_plans(&n);
  return ir_rewrite(function, follow_plan, &n);
}
