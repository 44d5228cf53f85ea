/* Writes each address as a sum whose terms come in the order of their definitions, with the constant last. A loop
 * then hoists the part that it does not change, and neighbouring accesses share all but an offset. */
#include "compiler/wasm/unit.h"

enum { MAX_TERMS = 12, MAX_DEPTH = 12 };

typedef struct Term {
  IrValue *value;
  uint32_t scale;
} Term;

typedef struct Sum {
  Term terms[MAX_TERMS];
  uint32_t count, constant;
  bool is_too_long;
} Sum;

static void add_term(Sum *sum, IrValue *value, uint32_t scale) {
  uint32_t at = 0;
  while (at < sum->count && sum->terms[at].value->id < value->id) at++;
  if (at < sum->count && sum->terms[at].value == value) {
    sum->terms[at].scale += scale;
  } else if (sum->count == MAX_TERMS) {
    sum->is_too_long = true;
  } else {
    for (uint32_t i = sum->count++; i > at; i--) sum->terms[i] = sum->terms[i - 1];
    sum->terms[at] = (Term){value, scale};
  }
}

static void expand(Sum *sum, IrValue *value, uint32_t scale, uint32_t depth) {
  if (sum->is_too_long) return;
  if (ir_is_constant(value) && value->type.kind != IR_POINTER) {
    sum->constant += (uint32_t)value->bits * scale;
    return;
  }
  IrValue *const *operands = value->operands;
  bool by_constant = value->operand_count == 2 && ir_is_constant(operands[1]);
  IrOp op = depth < MAX_DEPTH ? value->op : IR_PARAMETER;
  if (op == IR_ADD || op == IR_SUB || op == IR_OFFSET) {
    expand(sum, operands[0], scale, depth + 1);
    expand(sum, operands[1], op == IR_OFFSET ? scale * value->immediate : op == IR_SUB ? 0 - scale : scale, depth + 1);
  } else if (by_constant && (op == IR_MUL || op == IR_SHL)) {
    uint32_t bits = (uint32_t)operands[1]->bits;
    expand(sum, operands[0], op == IR_MUL ? scale * bits : scale << (bits & 31), depth + 1);
  } else if (op == IR_POINTER_TO_INT || op == IR_INT_TO_POINTER) {
    expand(sum, operands[0], scale, depth + 1);
  } else {
    add_term(sum, value, scale);
  }
}

/* The term to start from: the object that the address points into, where that can be told. */
static const Term *first_term(const Sum *sum, IrType type) {
  for (uint32_t i = 0; i < sum->count; i++)
    if (ir_same_type(sum->terms[i].value->type, type) && sum->terms[i].scale == 1) return &sum->terms[i];
  return NULL;
}

static IrValue *order_terms(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->op != IR_LOAD && value->op != IR_STORE) return NULL;
  IrType type = value->operands[0]->type;
  Sum sum = {0};
  expand(&sum, value->operands[0], 1, 0);
  if (sum.is_too_long) return NULL;
  const Term *first = first_term(&sum, type);
  IrValue *address = first ? first->value : NULL;
  for (uint32_t i = 0; i < sum.count; i++) {
    Term term = sum.terms[i];
    if (&sum.terms[i] == first || !term.scale) continue;
    if (term.value->type.kind == IR_POINTER) term.value = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, term.value);
    address = address ? ir_offset(b, address, term.value, term.scale)
                      : ir_convert(b, IR_INT_TO_POINTER, type, ir_binary_bits(b, IR_MUL, term.value, term.scale));
  }
  if (!address) return NULL;
  value->operands[0] = ir_offset_bytes(b, address, sum.constant);
  return value;
}

bool order_address_terms(IrFunction *function) {
  ir_renumber(function);
  return ir_rewrite(function, order_terms, NULL);
}
