/* An address as a base plus scaled terms plus a constant. It needs no tables.
 *
 * The sum equals the address modulo 2^32, and only so: a term may wrap and the address still be right, as in
 * `bytes[t << 2]` for t = 0x80000003. So dividing every scale by an element's size gives the element's index only
 * modulo 2^32 / size, unless the terms' ranges show that nothing wraps. No term comes from below a change of width. */
#ifndef WCL_ANALYSIS_ADDRESSES_H
#define WCL_ANALYSIS_ADDRESSES_H

#include "compiler/ir/ir.h"

enum { MAX_ADDRESS_TERMS = 16 };

/* `value` is an i32, or with TERMS_OF_INTEGERS perhaps a pointer. */
typedef struct AddressTerm {
  IrValue *value;
  uint32_t scale;
} AddressTerm;

typedef struct Address {
  IrValue *base;
  /* Distinct values in the order of their ids, with no scale of 0. */
  AddressTerm terms[MAX_ADDRESS_TERMS];
  uint32_t term_count, constant;
} Address;

/* How far to take an address apart. Each includes those before it. */
typedef enum AddressDetail {
  TERMS_OF_OFFSETS, /* offsets and pointer casts: each index is a term */
  TERMS_OF_FACTORS, /* an index's constant factors and shifts go into its scale */
  TERMS_OF_SUMS,    /* sums and differences become several terms */
  /* Casts between pointers and integers, too, while a cast between spaces stays whole. The base is then the first
   * term of the address's own type with a scale of 1, or NULL. */
  TERMS_OF_INTEGERS
} AddressDetail;

/* What would make too many terms stays whole. */
Address address_terms(IrValue *pointer, AddressDetail detail);
/* Of an i32, with TERMS_OF_SUMS through at most `depth` operations. There is no base. */
Address index_terms(IrValue *index, uint32_t depth);
/* Whether the two differ by a constant. If so, gives b - a. */
bool address_distance(const Address *a, const Address *b, uint32_t *bytes);

/* The variable's address, argument, parameter or other value that a pointer is an offset or a cast of. */
IrValue *pointer_base(IrValue *pointer);
/* Strips constant offsets and casts, and adds the offsets to `bytes`. */
IrValue *pointer_strip_constants(IrValue *pointer, uint32_t *bytes);

/* Of a load, a store or an atomic. */
static inline IrType accessed_type(const IrValue *access) {
  return access->type.kind == IR_VOID ? access->operands[1]->type : access->type;
}

#endif
