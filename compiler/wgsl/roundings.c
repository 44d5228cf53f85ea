/* WGSL may regroup sums of floats, and some drivers take (a + b) - a for b. Where a kernel cancels a term like that, it
 * wants the rounding error, as Kahan's sum does, so there each rounding is pinned. Other sums stay as they are.
 * Drivers also fuse products with sums, so where a program forbids that, the products are pinned. */
#include "compiler/wgsl/shader.h"

enum { FLOAT_SIGN_BIT = 31 };

typedef struct Addend {
  const IrValue *value;
  bool is_negated;
} Addend;

typedef struct Pinning {
  Shader *s;
  /* By id. */
  bool *is_pinned;
} Pinning;

static Addend addend(const IrValue *value, bool is_negated) {
  return value->op == IR_FNEG ? (Addend){value->operands[0], !is_negated} : (Addend){value, is_negated};
}

/* Returns how many terms of the sum are values of their own: none if it is no sum. */
static uint32_t split_sum(Addend sum, Addend *terms) {
  const IrValue *value = sum.value;
  if (value->op == IR_MAD || value->op == IR_FMA) {
    terms[0] = addend(value->operands[2], sum.is_negated);
    return 1;
  }
  if (value->op != IR_FADD && value->op != IR_FSUB) return 0;
  terms[0] = addend(value->operands[0], sum.is_negated);
  terms[1] = addend(value->operands[1], sum.is_negated != (value->op == IR_FSUB));
  return 2;
}

static bool cancel(Addend a, Addend b) {
  if (a.is_negated != b.is_negated) return a.value == b.value;
  return ir_is_constant(a.value) && ir_is_bits(b.value, a.value->bits ^ 1ULL << FLOAT_SIGN_BIT);
}

/* Pins a sum that cancels a term, the sum that held the term, and the sums that go on from there. */
static void choose_pins(const Pinning *p, const IrValue *value, bool *holds_error) {
  bool *is_pinned = p->is_pinned;
  Addend outer[2], inner[2];
  uint32_t count = split_sum((Addend){value, false}, outer);
  for (uint32_t i = 0; i < count; i++) {
    holds_error[value->id] |= holds_error[outer[i].value->id];
    IrOp op = outer[i].value->op;
    if (p->s->module->forbids_contraction && count == 2 && (op == IR_FMUL || op == IR_FDIV))
      is_pinned[outer[i].value->id] = true;
    for (uint32_t k = count == 2 ? split_sum(outer[i], inner) : 0; k--;)
      if (cancel(inner[k], outer[!i])) holds_error[value->id] = is_pinned[outer[i].value->id] = true;
  }
  is_pinned[value->id] |= holds_error[value->id];
}

static IrValue *pin(IrBuilder *b, IrValue *value, void *state) {
  const Pinning *p = state;
  if (!p->is_pinned[value->id]) return NULL;
  IrValue *loose = ir_emit(b, value->op, value->type, value->operand_count, value->operands);
  IrValue *pinned = call_intrinsic(p->s, b, "rounded($0)", value->type, 0, 1, &loose);
  pinned->name = value->name;
  return pinned;
}

void pin_roundings(Shader *s) {
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count && !s->module->fast_math; i++) {
    Arena mark = scratch_begin(s->c);
    ir_renumber(functions[i]);
    Pinning p = {s, SCRATCH_ARRAY(s->c, bool, functions[i]->value_count)};
    bool *holds_error = SCRATCH_ARRAY(s->c, bool, functions[i]->value_count);
    IR_WALK(value, functions[i]) choose_pins(&p, value, holds_error);
    ir_rewrite(functions[i], pin, &p);
    scratch_end(s->c, mark);
  }
}
