/* Arithmetic on doubles works on their parts, and taking a double apart or putting it together costs half as much as a
 * sum. So a result stays in parts until something needs its bits, also through choices and from turn to turn of a loop.
 *
 *   loop L1 (%sum = 0.0) {                  loop L1 (%parts = unpack 0.0) {
 *     %x = load %p                    =>      %x = load %p
 *     continue L1 (fadd %sum, %x) }           continue L1 (call __soft_fadd %parts, unpack %x) }
 *
 * A double that is only moved or compared keeps its bits. */
#include "compiler/opt/opt.h"
#include "compiler/wgsl/numbers/soft.h"

static bool is_double(const IrValue *value) { return ir_same_type(value->type, IR_TYPE_F64); }

static bool is_arithmetic(const IrValue *value) {
  IrOp op = value->op;
  return (op >= IR_FADD && op <= IR_FDIV) || op == IR_SQRT || op == IR_FMA || op == IR_PACK ||
         (op >= IR_UTOF && op <= IR_FCONVERT);
}

/* Whether it has a form for parts and one for bits. */
static bool is_indifferent(const IrValue *value) {
  IrOp op = value->op;
  return op == IR_FNEG || op == IR_FABS || op == IR_FMIN || op == IR_FMAX || op == IR_SELECT ||
         ir_ops[op].shape == IR_SHAPE_FLOAT_COMPARE;
}

/* The results or carried values that take the operands; NULL unless the instruction hands values over. */
static IrValueList *takers_of(const IrValue *value) {
  if (value->op == IR_LOOP) return &value->construct->carried;
  if (value->op == IR_CONTINUE) return &value->target->construct->carried;
  return value->op == IR_BREAK ? &value->target->construct->results : NULL;
}

/* Marks what comes from arithmetic on some path. A second walk follows what loops carry; where that is not enough, a
 * double is packed once more than it need be. */
bool *find_computed_doubles(IrFunction *function) {
  bool *is_computed = SCRATCH_ARRAY(function->module->c, bool, function->value_count);
  for (int walk = 0; walk < 2; walk++) {
    IR_WALK(value, function) {
      const IrValueList *takers = takers_of(value);
      is_computed[value->id] |= is_double(value) && is_arithmetic(value);
      for (uint32_t i = 0; i < value->operand_count && (takers || is_indifferent(value)); i++)
        is_computed[(takers ? takers->items[i] : value)->id] |=
            is_double(value->operands[i]) && is_computed[value->operands[i]->id];
    }
  }
  return is_computed;
}

IrValue *double_parts(IrBuilder *b, IrValue *value) {
  if (!is_double(value)) return value;
  return value->op == IR_PACK ? value->operands[0] : ir_emit(b, IR_UNPACK, IR_TYPE_PARTS, 1, &value);
}

static IrValue *packed(IrBuilder *b, IrValue *parts) {
  return ir_same_type(parts->type, IR_TYPE_PARTS) ? ir_emit(b, IR_PACK, IR_TYPE_F64, 1, &parts) : parts;
}

static void split_takers(IrFunction *function, const IrValueList *list, IrValue *first_user, const bool *is_computed) {
  for (uint32_t i = 0; i < list->count; i++) {
    IrValue *whole = list->items[i];
    if (!is_computed[whole->id]) continue;
    IrValue *parts = list->items[i] = ir_new_value(function, whole->op, IR_TYPE_PARTS, 0);
    parts->target = whole->target;
    parts->immediate = i;
    parts->name = whole->name;
    IrBuilder b = ir_builder_before(function, first_user);
    ir_replace(whole, packed(&b, parts));
  }
}

static IrValue *compute(IrBuilder *b, IrValue *value) {
  IrValue *x[3];
  for (uint32_t i = 0; i < value->operand_count; i++) x[i] = double_parts(b, value->operands[i]);
  switch (value->op) {
  case IR_SELECT: return ir_select(b, x[0], x[1], x[2]);
  case IR_FCONVERT: return call_soft(b, is_double(value) ? "widen" : "narrow", value->type, 1, x);
  case IR_STOF:
  case IR_UTOF:
    if (x[0]->type.kind != IR_I64) x[0] = ir_resize(b, x[0], IR_I32, value->op == IR_STOF);
    return call_soft(b, value->op == IR_STOF ? "from_signed" : "from_unsigned", value->type, 1, x);
  case IR_MAD: x[1] = call_soft(b, "fmul", value->type, 2, x); return call_soft(b, "fadd", value->type, 2, x + 1);
  default: return call_soft_operation(b, value, x);
  }
}

static IrValue *split(IrBuilder *b, IrValue *value, void *state) {
  const bool *is_computed = state;
  if (ir_op_is(value->op, IR_CONSTRUCT)) {
    split_takers(b->function, &value->construct->carried, ir_body(value, 0)->first, is_computed);
    split_takers(b->function, &value->construct->results, value->next, is_computed);
  }
  const IrValueList *takers = takers_of(value);
  for (uint32_t i = 0; takers && i < takers->count; i++)
    if (!is_double(takers->items[i])) value->operands[i] = double_parts(b, value->operands[i]);
  if (value->op == IR_UNPACK) return value->operands[0]->op == IR_PACK ? value->operands[0]->operands[0] : NULL;
  if (value->op == IR_PACK) return NULL;
  bool narrows = value->op == IR_FCONVERT && is_double(value->operands[0]);
  return narrows || is_computed[value->id] ? packed(b, compute(b, value)) : NULL;
}

void split_doubles(Shader *s) {
  uint32_t known = s->module->functions.count, count;
  IrFunction **functions = defined_functions(s, &count);
  if (!batch_doubles(s)) return;
  for (uint32_t i = 0; i < count; i++) {
    ir_rewrite(functions[i], split, find_computed_doubles(functions[i]));
    /* Each double is taken apart once, and ahead of the loops that do not change it. */
    opt_clean(functions[i]);
    OPT_RUN(functions[i], opt_hoist_invariants);
    OPT_RUN(functions[i], lower_vectors);
  }
  optimize_soft_functions(s, known);
}
