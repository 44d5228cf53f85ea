/* How a value differs between the work-items that run a step together, and where they part ways. */
#ifndef WCL_ANALYSIS_DIVERGENCE_H
#define WCL_ANALYSIS_DIVERGENCE_H

#include "compiler/ir/ir.h"

typedef enum VariationKind {
  VARIATION_UNKNOWN,
  /* An active lane holds base + lane * stride, wrapping. Only i32s and pointers have a stride other than 0. */
  VARIATION_LINEAR,
  /* Linear whenever a scalar test passes, as it mostly does: a clamped index, a remainder, `id < n`. */
  VARIATION_GUARDED,
  VARIATION_VARYING
} VariationKind;

/* What a guarded value tests, beyond the guards of its operands. */
typedef enum Guard {
  GUARD_NOTHING,
  GUARD_ENDS,       /* the operation is monotonic, and the first and last lanes lie on the line */
  GUARD_MISSED,     /* no lane equals the other operand */
  GUARD_BITS_SET,   /* the other operand has all the bits in which the lanes differ */
  GUARD_BITS_CLEAR, /* or none of them */
  GUARD_PICKED,     /* a select takes its strided operand */
  GUARD_LANES       /* the value is held as a vector, which is compared with the line */
} Guard;

typedef struct Variation {
  uint8_t kind, guard;
  /* The base's trailing zero bits, at least. */
  uint8_t zeros;
  /* The stride is this, times the uniform value `factor` if there is one. */
  int32_t stride;
  IrValue *factor;
} Variation;

/* Of a construct. */
typedef struct Flow {
  /* Some lanes may wait at its end, or for its next iteration, while others go on inside. */
  bool waits, waits_to_continue;
  /* Some lanes may jump past it while others stay, and may do so because of their data rather than their ids. */
  bool loses, loses_by_data;
  /* The id of the first instruction at which any of that happens. */
  uint32_t first_split;
} Flow;

typedef enum DivergenceScope {
  SCOPE_GROUP, /* before lowering, across a work-group: values are uniform or varying */
  SCOPE_ROW,   /* before lowering, across a step */
  SCOPE_STEP,  /* at IR_STAGE_STEP, where private pointers are ordinary */
  SCOPE_LOOP,  /* likewise, but the lanes are iterations of one work-item, whose other effects happen once */
} DivergenceScope;

typedef struct Divergence {
  IrFunction *function;
  DivergenceScope scope;
  uint32_t width;
  /* By id. */
  Variation *values;
  Flow *flows;
  /* Of a result or a carried value: the first operand that a jump brings it, and whether another differs. */
  IrValue **sources;
  bool *has_other_sources;
  /* The function's own: it `loses` the lanes that return before others. */
  Flow exit;
} Divergence;

/* Renumbers the function. Without `parameters` they are all uniform. The tables are in the scratch arena. */
Divergence analyze_divergence(IrFunction *function, DivergenceScope scope, uint32_t width, const Variation *parameters);
/* The variation of one instruction or leaf, from those of its operands (divergence_rules.c). */
Variation derive_variation(const Divergence *divergence, const IrValue *value);
/* Covers both. Where they are lines that differ, it guesses at one for GUARD_LANES. */
Variation join_variations(Variation a, Variation b);
/* Whether some work-items may miss `value`. `loop` is the outermost loop in which they may then fall out of step. */
bool may_be_missed(const Divergence *in_group, const IrValue *value, const IrValue **loop);

static inline Variation variation_of(const Divergence *divergence, const IrValue *value) {
  return divergence->values[value->id];
}
static inline bool is_uniform(Variation variation) { return variation.kind <= VARIATION_LINEAR && !variation.stride; }
static inline bool is_varying(Variation variation) { return variation.kind == VARIATION_VARYING; }
/* Whether a scalar cannot stand for it. */
static inline bool is_held_as_vector(Variation variation) {
  return is_varying(variation) || variation.guard == GUARD_LANES;
}
static inline bool is_word(IrType type) { return type.lanes == 1 && (type.kind == IR_I32 || type.kind == IR_POINTER); }
/* Whether a constant, positive stride never carries out of the base's zero bits, and so never wraps. */
static inline bool stays_in_block(Variation variation, uint32_t width) {
  return variation.stride >= 0 && !variation.factor &&
         (uint64_t)variation.stride * (width - 1) < 1ULL << variation.zeros;
}
/* The low bits that a constant, positive stride spans. */
static inline uint32_t spanned_bits(Variation variation, uint32_t width) {
  return UINT32_MAX >> __builtin_clz((uint32_t)variation.stride * (width - 1));
}

#endif
