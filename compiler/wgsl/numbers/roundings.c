/* WGSL lets a driver regroup float arithmetic as if it were exact. That mostly moves the last bit, but it wipes out
 * the result of code that is after a rounding error, as Kahan's sum and Dekker's product are. So there each rounding
 * is pinned: the value passes through an operation that changes nothing, which the driver cannot know.
 *
 *   %c = fmul %x, 4097            %c = rounded(fmul %x, 4097)
 *   %d = fsub %c, %x        =>    %d = rounded(fsub %c, %x)
 *   %high = fsub %c, %d           %high = rounded(fsub %c, %d)
 *
 * A pin costs as much as a sum, so other arithmetic stays as it is. */
#include "compiler/wgsl/shader.h"

enum { FLOAT_SIGN_BIT = 31, SUM_DEPTH = 3 };

typedef struct Addend {
  const IrValue *value;
  bool is_negated;
} Addend;

typedef struct Pinning {
  Shader *s;
  /* By id. A value holds an error if it cancels a term, or goes on from a value that does. */
  bool *is_pinned, *holds_error;
} Pinning;

static bool is_fused(const IrValue *value) { return value->op == IR_MAD || value->op == IR_FMA; }
static bool is_sum(const IrValue *value) { return value->op == IR_FADD || value->op == IR_FSUB || is_fused(value); }
static bool is_product(const IrValue *value) { return value->op == IR_FMUL || value->op == IR_FDIV; }

static Addend addend(const IrValue *value, bool is_negated) {
  return value->op == IR_FNEG ? (Addend){value->operands[0], !is_negated} : (Addend){value, is_negated};
}

/* Returns how many terms of the sum are values of their own: none if it is no sum. */
static uint32_t split_sum(Addend sum, Addend *terms) {
  const IrValue *value = sum.value;
  if (!is_sum(value)) return 0;
  terms[0] = addend(value->operands[value->operand_count - 1], sum.is_negated != (value->op == IR_FSUB));
  terms[1] = addend(value->operands[0], sum.is_negated);
  return is_fused(value) ? 1 : 2;
}

static bool are_opposite(Addend a, Addend b) {
  if (a.is_negated != b.is_negated) return a.value == b.value;
  return ir_is_constant(a.value) && ir_is_bits(b.value, a.value->bits ^ 1ULL << FLOAT_SIGN_BIT);
}

/* Whether `a` or a term in it is the opposite of `b` or of a term in that. */
static bool cancel(Addend a, Addend b, uint32_t depth) {
  Addend terms[2];
  for (uint32_t i = depth ? split_sum(a, terms) : 0; i--;)
    if (cancel(terms[i], b, depth - 1)) return true;
  for (uint32_t i = depth ? split_sum(b, terms) : 0; i--;)
    if (cancel(a, terms[i], depth - 1)) return true;
  return are_opposite(a, b);
}

static bool is_own_call(const Shader *s, const IrValue *value) {
  return value->op == IR_CALL && !intrinsic_of(s, value);
}

/* Drivers inline every call, so they see what a term from another function cancels. */
static bool has_foreign_term(const Shader *s, Addend sum, uint32_t depth) {
  Addend terms[2];
  for (uint32_t i = depth ? split_sum(sum, terms) : 0; i--;)
    if (has_foreign_term(s, terms[i], depth - 1)) return true;
  const IrValue *value = sum.value->op == IR_EXTRACT ? sum.value->operands[0] : sum.value;
  return value->op == IR_PARAMETER || is_own_call(s, value);
}

static void pin_terms(const Pinning *p, const IrValue *value, uint32_t depth) {
  for (uint32_t i = 0; value->op == IR_VECTOR && i < value->operand_count; i++) pin_terms(p, value->operands[i], depth);
  Addend sum = addend(value, false), terms[2];
  p->is_pinned[sum.value->id] |= is_sum(sum.value) || is_product(sum.value);
  for (uint32_t i = depth ? split_sum(sum, terms) : 0; i--;) pin_terms(p, terms[i].value, depth - 1);
}

static bool multiplies_errors(const Pinning *p, const IrValue *value) {
  return p->holds_error[addend(value->operands[0], false).value->id] &&
         p->holds_error[addend(value->operands[1], false).value->id];
}

/* As `fma(a, b, -(a * b))` does. */
static bool adds_own_product(const IrValue *fused, const IrValue *term) {
  if (term->op != IR_FMUL) return false;
  const IrValue *a = addend(fused->operands[0], false).value, *b = addend(fused->operands[1], false).value;
  return (term->operands[0] == a && term->operands[1] == b) || (term->operands[0] == b && term->operands[1] == a);
}

static void choose_in_sum(const Pinning *p, const IrValue *value) {
  Addend sum = {value, false}, terms[2];
  uint32_t count = split_sum(sum, terms);
  bool *holds_error = &p->holds_error[value->id];
  *holds_error = count == 2 ? cancel(terms[0], terms[1], SUM_DEPTH) : adds_own_product(value, terms[0].value);
  if (*holds_error) pin_terms(p, value, SUM_DEPTH + 1);
  *holds_error |= is_fused(value) && multiplies_errors(p, value);
  for (uint32_t i = 0; i < count; i++) {
    const IrValue *term = terms[i].value;
    *holds_error |= p->holds_error[term->id];
    if (is_sum(term) ? has_foreign_term(p->s, sum, SUM_DEPTH) : p->s->module->forbids_contraction && count == 2)
      pin_terms(p, term, 0);
  }
  if (*holds_error) pin_terms(p, value, 1);
}

static bool has_constant_operand(const IrValue *value) {
  return !is_fused(value) && (ir_is_constant(value->operands[0]) || ir_is_constant(value->operands[1]));
}

/* Drivers would join the constants of `(x * big) * small`, or of `(x + big) + small`. */
static void part_constants(const Pinning *p, const IrValue *value) {
  const IrValue *inner = value->operands[ir_is_constant(value->operands[0])];
  if ((is_sum(value) ? is_sum(inner) : is_product(inner)) && has_constant_operand(inner)) pin_terms(p, inner, 0);
}

static void choose_pins(const Pinning *p, const IrValue *value) {
  if (is_sum(value)) choose_in_sum(p, value);
  if (value->op == IR_FMUL) p->holds_error[value->id] = multiplies_errors(p, value);
  if ((is_sum(value) || is_product(value)) && has_constant_operand(value)) part_constants(p, value);
  if (value->op != IR_RETURN && !is_own_call(p->s, value)) return;
  for (uint32_t i = 0; i < value->operand_count; i++) pin_terms(p, value->operands[i], 0);
}

static IrValue *rounded(Shader *s, IrBuilder *b, IrValue *value) {
  return call_intrinsic(s, b, INTRINSIC_ROUNDED, 0, value->type, &value);
}

/* `x - x` and `x / x` are NaN for an infinity, and so is `(float)truth * x` where it looks like a choice of 0. */
static int operand_to_hide(const IrValue *value) {
  Addend terms[2];
  if (split_sum((Addend){value, false}, terms) == 2) return are_opposite(terms[0], terms[1]) ? 1 : -1;
  if (value->op == IR_FDIV) return value->operands[0] == value->operands[1] ? 1 : -1;
  for (int i = 0; i < 2 && (value->op == IR_FMUL || is_fused(value)); i++) {
    const IrValue *factor = value->operands[i];
    if ((factor->op == IR_UTOF || factor->op == IR_STOF) && factor->operands[0]->operand_count == 1 &&
        factor->operands[0]->operands[0]->type.kind == IR_BOOL)
      return i;
  }
  return -1;
}

static IrValue *pin(IrBuilder *b, IrValue *value, void *state) {
  const Pinning *p = state;
  int hidden = operand_to_hide(value);
  if (hidden >= 0) value->operands[hidden] = rounded(p->s, b, value->operands[hidden]);
  if (!p->is_pinned[value->id]) return hidden >= 0 ? value : NULL;
  IrValue *pinned = rounded(p->s, b, ir_emit(b, value->op, value->type, value->operand_count, value->operands));
  pinned->name = value->name;
  return pinned;
}

void pin_roundings(Shader *s, IrFunction *function) {
  if (s->module->fast_math) return;
  ir_renumber(function);
  Pinning p = {s, SCRATCH_ARRAY(s->c, bool, function->value_count), SCRATCH_ARRAY(s->c, bool, function->value_count)};
  IR_WALK(value, function) choose_pins(&p, value);
  ir_rewrite(function, pin, &p);
}
