/* The one table that says how wasm does each lanewise operation, and what that costs. */
#ifndef WCL_WASM_SELECT_TABLE_H
#define WCL_WASM_SELECT_TABLE_H

#include "compiler/ir/ir.h"
#include "compiler/wasm/encode/code.h"

typedef struct Emitter Emitter;

/* Writes one v128 of the result. Gives 0 where the plain instruction is the best. */
typedef Local Sequence(Emitter *e, const IrValue *value, uint32_t part);

/* In place of an opcode: there is only the sequence, or the scalar instruction has to be repeated for each lane. */
enum { BY_SEQUENCE = UNREACHABLE, BY_LANE = NOP };

typedef struct Choice {
  uint16_t opcode;
  /* Roughly, machine instructions on x86 and ARM. With 0, the operation has to be done on wider lanes. */
  uint8_t cost;
} Choice;

typedef struct Selection {
  /* On 32 bits. The instruction for 64 lies at a fixed distance from it. */
  Choice scalar;
  /* On a v128 with lanes of 1, 2, 4 and 8 bytes. */
  Choice vector[4];
  Sequence *sequence;
} Selection;

/* `is_second_common` says that the second operand is the same in every lane. */
const Selection *selection_of(IrOp op, bool is_second_common);
static inline Choice choice_for(const Selection *selection, uint32_t lane_size) {
  return selection->vector[__builtin_ctz(lane_size)];
}

/* The bytes of the widest lane that a lanewise operation reads or writes. */
uint32_t widest_lane(const IrValue *value);
/* The scalar or the constant that is in every lane of a vector, or NULL. */
const IrValue *common_scalar(const IrValue *vector);
/* These two are for an operation on vectors. */
const Selection *selection_for(const IrValue *value);
bool is_done_by_lane(const IrValue *value);

/* Of a lanewise operation: on one scalar, and on one v128 of its widest lanes, taken as `lane_size` bytes each. */
/* Whether a 64-bit integer is sure to be below 2^32. */
bool fits_in_word(const IrValue *value);
uint32_t scalar_cost(const IrValue *value);
uint32_t vector_cost(const IrValue *value, uint32_t lane_size, bool is_second_common);

/* lower_long_high_products makes products of 32 bits of these. */
static inline bool is_long_high_product(const IrValue *value) {
  return (value->op == IR_UMUL_HIGH || value->op == IR_SMUL_HIGH) && value->type.kind == IR_I64;
}

/* Whether a factor is the sum or the difference of two powers of two, or is one. */
static inline bool has_two_terms(uint64_t factor) {
  return factor && (__builtin_popcountll(factor) <= 2 || __builtin_popcountll(factor + (factor & (0 - factor))) == 1);
}

#endif
