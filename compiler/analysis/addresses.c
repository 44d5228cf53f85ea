#include "compiler/analysis/addresses.h"

enum { MAX_DEPTH = 12 };

typedef struct Splitter {
  Address address;
  AddressDetail detail;
  /* Each split that may add a term takes one, which also bounds the time where operands are shared. */
  uint32_t spare_terms;
} Splitter;

static void add_term(Address *address, IrValue *value, uint32_t scale) {
  AddressTerm *terms = address->terms;
  uint32_t at = 0;
  while (at < address->term_count && terms[at].value != value) at++;
  if (at < address->term_count) {
    terms[at].scale += scale;
    return;
  }
  for (address->term_count++; at && terms[at - 1].value->id > value->id; at--) terms[at] = terms[at - 1];
  terms[at] = (AddressTerm){value, scale};
}

static bool is_number(const IrValue *value) { return value->op == IR_CONSTANT && value->type.kind != IR_POINTER; }

static bool make_room(Splitter *s, const IrValue *sum) {
  if (is_number(sum->operands[0]) || is_number(sum->operands[1])) return true;
  return s->spare_terms && s->spare_terms--;
}

static void split(Splitter *s, IrValue *value, uint32_t scale, uint32_t depth) {
  IrValue *const *operands = value->operands;
  IrOp op = value->op;
  bool is_sum = s->detail >= TERMS_OF_SUMS && (op == IR_ADD || op == IR_SUB || op == IR_OFFSET);
  if (is_number(value)) {
    s->address.constant += (uint32_t)value->bits * scale;
  } else if (depth && is_sum && make_room(s, value)) {
    split(s, operands[0], scale, depth - 1);
    split(s, operands[1], op == IR_OFFSET ? scale * value->immediate : op == IR_SUB ? 0 - scale : scale, depth - 1);
  } else if (depth && s->detail >= TERMS_OF_FACTORS && (op == IR_MUL || op == IR_SHL) && is_number(operands[1])) {
    uint32_t bits = (uint32_t)operands[1]->bits;
    split(s, operands[0], op == IR_MUL ? scale * bits : scale << (bits & 31), depth - 1);
  } else if (depth && s->detail == TERMS_OF_INTEGERS && (op == IR_POINTER_TO_INT || op == IR_INT_TO_POINTER)) {
    split(s, operands[0], scale, depth - 1);
  } else {
    add_term(&s->address, value, scale);
  }
}

/* Drops the terms that have cancelled, and takes a base of that type from the others if there is none. */
static Address finish(Address address, IrType type) {
  uint32_t count = address.term_count;
  address.term_count = 0;
  for (uint32_t i = 0; i < count; i++) {
    AddressTerm term = address.terms[i];
    if (!address.base && term.scale == 1 && ir_same_type(term.value->type, type))
      address.base = term.value;
    else if (term.scale)
      address.terms[address.term_count++] = term;
  }
  return address;
}

Address address_terms(IrValue *pointer, AddressDetail detail) {
  Splitter s = {.detail = detail, .spare_terms = MAX_ADDRESS_TERMS - (detail == TERMS_OF_INTEGERS)};
  IrType type = pointer->type;
  for (; pointer->op == IR_OFFSET ? make_room(&s, pointer)
                                  : pointer->op == IR_POINTER_CAST && detail != TERMS_OF_INTEGERS;
       pointer = pointer->operands[0])
    if (pointer->op == IR_OFFSET) split(&s, pointer->operands[1], pointer->immediate, MAX_DEPTH);
  if (detail == TERMS_OF_INTEGERS)
    split(&s, pointer, 1, MAX_DEPTH);
  else
    s.address.base = pointer;
  return finish(s.address, type);
}

Address index_terms(IrValue *index, uint32_t depth) {
  Splitter s = {.detail = TERMS_OF_SUMS, .spare_terms = MAX_ADDRESS_TERMS - 1};
  split(&s, index, 1, depth);
  return finish(s.address, IR_TYPE_VOID);
}

bool address_distance(const Address *a, const Address *b, uint32_t *bytes) {
  if (a->base != b->base || a->term_count != b->term_count) return false;
  for (uint32_t i = 0; i < a->term_count; i++)
    if (a->terms[i].value != b->terms[i].value || a->terms[i].scale != b->terms[i].scale) return false;
  *bytes = b->constant - a->constant;
  return true;
}

IrValue *pointer_base(IrValue *pointer) {
  while (pointer->op == IR_OFFSET || pointer->op == IR_POINTER_CAST) pointer = pointer->operands[0];
  return pointer;
}

IrValue *pointer_strip_constants(IrValue *pointer, uint32_t *bytes) {
  for (;; pointer = pointer->operands[0]) {
    if (pointer->op == IR_OFFSET && pointer->operands[1]->op == IR_CONSTANT)
      *bytes += (uint32_t)pointer->operands[1]->bits * pointer->immediate;
    else if (pointer->op != IR_POINTER_CAST)
      return pointer;
  }
}
