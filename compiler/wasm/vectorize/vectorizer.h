/* The vectorizer: turns the code of each lane (IR_STAGE_STEP) into the code of all (IR_STAGE_VECTOR).
 *
 *   %i = add %first, lane                     %x: f32x8 = load (offset[4] %a, %first)
 *   %x = load (offset[4] %a, %i)              %mask: boolx8 = flt %x, 0.0f
 *   if (flt %x, 0.0f) {                =>     if (any %mask) {
 *     store (offset[4] %b, %i), %k              strided_store (offset[4] %b, %first), splat %k, 4, %mask
 *   }                                         }
 *
 * A value that is not varying has a scalar, which is lane 0's. Any value may also have a vector, which is made when
 * something asks for it. What turns out to be unused is left for the removal of dead code. */
#ifndef WCL_WASM_VECTORIZE_VECTORIZER_H
#define WCL_WASM_VECTORIZE_VECTORIZER_H

#include "compiler/analysis/loops.h"
#include "compiler/wasm/unit.h"
#include "compiler/wasm/vectorize/ssa.h"

/* What stands for a value in the new function. */
typedef struct Forms {
  IrValue *scalar, *vector;
  /* Of a guarded value: true if the scalar and the stride describe every lane. */
  IrValue *guard;
  /* Where it is defined: behind `anchor`, or first in `body`. */
  IrBody *body;
  IrValue *anchor;
  bool is_cold;
  /* Of a guarded value with no vector yet: the instructions that it takes to make one. */
  uint32_t deferred;
} Forms;

/* What the callers of a function and the function agree on. */
typedef struct Signature {
  IrFunction *vectorized;
  /* A parameter that is not varying is passed as its scalar. */
  Variation *parameters;
  /* It takes the mask first, and gives its result as a vector. */
  bool runs_lanes;
} Signature;

typedef struct Joins Joins;

typedef struct Vectorizer {
  Unit *unit;
  /* By function. */
  const Signature *signatures;
  Divergence divergence;
  const Loops *loops;
  uint32_t width;
  IrBuilder b;
  Ssa ssa;
  /* By id. */
  Forms *forms;
  Joins **joins;
  /* Values whose vector was made on the current path, and is lost where that ends. */
  LIST(uint32_t) made_on_path;

  /* The active lanes, of which there is at least one; NULL when all are. */
  IrValue *mask;
  /* Where control goes when no lane is left. */
  SsaScope *resume;
  /* The code is for a case that should be rare. */
  bool is_cold;
  uint32_t loop_depth;
  /* Instructions that may still be written a second time, for the case that all lanes are on. */
  uint32_t copy_budget, copy_depth;
  /* Made at the start of the function on first use. */
  IrValue *last_safe_address;
} Vectorizer;

static inline Variation variation(const Vectorizer *v, const IrValue *value) {
  return variation_of(&v->divergence, value);
}
static inline bool is_widened(const Vectorizer *v, const IrValue *value) {
  return is_held_as_vector(variation(v, value));
}
/* Pointers become integers, and the lanes of a value that has several lie side by side. */
static inline IrType wide_type(const Vectorizer *v, IrType type) {
  return ir_type(type.kind == IR_POINTER ? IR_I32 : type.kind, type.lanes * v->width);
}

/* values.c */
IrValue *scalar_of(Vectorizer *v, const IrValue *value);
/* Made where the value is defined, and so outside loops, unless only a rare path needs it. */
IrValue *vector_of(Vectorizer *v, const IrValue *value);
/* For code that depends on the value alone. On a rare path it stays there. */
IrBuilder builder_at_definition(const Vectorizer *v, const IrValue *value);
IrValue *lane_of(Vectorizer *v, const IrValue *value, uint32_t lane);
IrValue *stride_of(Vectorizer *v, Variation line);
IrValue *broadcast(Vectorizer *v, IrValue *scalar);
/* A select in which a lane of the mask may stand for all components of a work-item's vector. */
IrValue *blend_lanes(Vectorizer *v, IrValue *mask, IrValue *if_on, IrValue *if_off);
/* base + lane * stride. */
IrValue *line_vector(Vectorizer *v, IrValue *base, Variation line);
/* The mask, also when all lanes are on. */
IrValue *active_lanes(Vectorizer *v);
/* The lanes of `truths` that are active. */
IrValue *among_active(Vectorizer *v, IrValue *truths);
/* Applies IR_ANY, IR_ALL or IR_MASK_BITS. */
IrValue *test_lanes(Vectorizer *v, IrOp op, IrValue *mask);
/* The same instruction, on the scalars of its operands. */
IrValue *copy_as_scalar(Vectorizer *v, const IrValue *value);
void vectorize_pure(Vectorizer *v, const IrValue *value);
/* Records the vector or the scalar that a value has got at the cursor, and derives its other forms. */
void define(Vectorizer *v, const IrValue *value, IrValue *made);

/* A path is code that may be skipped. */
static inline uint32_t begin_path(const Vectorizer *v) { return v->made_on_path.count; }
void end_path(Vectorizer *v, uint32_t path);

/* An `if` with no jump out of it, whose else is rare. `result` is NULL for none. */
typedef struct LikelyIf {
  IrValue *branch;
  uint32_t path;
  bool was_cold;
} LikelyIf;
LikelyIf begin_likely(Vectorizer *v, IrValue *condition);
void begin_rare(Vectorizer *v, const LikelyIf *likely, IrValue *result);
IrValue *end_rare(Vectorizer *v, const LikelyIf *likely, IrValue *result);

/* guards.c */
void make_guard(Vectorizer *v, const IrValue *value);
/* Either may be NULL, which holds. */
IrValue *both(Vectorizer *v, IrValue *x, IrValue *y);

/* memory.c */
void vectorize_load(Vectorizer *v, const IrValue *load);
void vectorize_store(Vectorizer *v, const IrValue *store);

/* atomics.c */
void vectorize_atomic(Vectorizer *v, const IrValue *atomic);

/* sub_groups.c */
void vectorize_ballot(Vectorizer *v, const IrValue *ballot);
void vectorize_shuffle(Vectorizer *v, const IrValue *shuffle);
void vectorize_reduction(Vectorizer *v, const IrValue *reduction);

/* instruments.c: what checked and profiling builds add, and the notes of a report. */
void vectorize_probe(Vectorizer *v, const IrValue *probe);
void vectorize_count(Vectorizer *v, const IrValue *count);
void add_note(Vectorizer *v, const IrValue *value, NoteKind kind);

/* control.c */
void vectorize_body(Vectorizer *v, const IrBody *body);

/* vectorize.c */
void vectorize_instruction(Vectorizer *v, const IrValue *value);
void vectorize_return(Vectorizer *v, const IrValue *jump);

#endif
