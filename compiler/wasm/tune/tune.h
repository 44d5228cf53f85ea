/* Rewrites at IR_STAGE_STEP that make a function cheaper to run, most of them by how its values vary between lanes. */
#ifndef WCL_WASM_TUNE_TUNE_H
#define WCL_WASM_TUNE_TUNE_H

#include "compiler/analysis/loops.h"
#include "compiler/wasm/unit.h"

/* Whether a value is going to be held in vectors: across lanes, or as one of the kernel's own. */
static inline bool becomes_vector(const Divergence *divergence, const IrValue *value) {
  return value->type.lanes > 1 || is_varying(variation_of(divergence, value));
}

/* A pass that needs the divergence of its function as it is. Returns whether it changed anything. */
typedef bool TuningPass(const Divergence *divergence);

/* accesses.c: joins neighbouring accesses of a work-item, which would each gather or scatter, into wider ones. */
TuningPass join_accesses;
/* idioms.c */
TuningPass use_vector_idioms;
/* loop_exits.c */
bool rotate_loops(IrFunction *function);
TuningPass split_loop_exits;
/* polls.c */
bool mark_bounded_loops(IrFunction *function);
TuningPass poll_between_strips;
bool insert_polls(IrFunction *function);

/* narrowing.c: how to do an integer operation on lanes that are narrower than its type. */
typedef enum NarrowForm {
  NARROW_DIRECTLY,
  NARROW_ROUNDING_DOWN, /* IR_UAVERAGE, less what that rounds up by */
  NARROW_DISTANCE,      /* the maximum that `op` is, less the minimum */
  NARROW_IN_PLACE       /* an extension of the operand's low bits, which stay in their wide lanes */
} NarrowForm;

typedef struct Narrowing {
  /* Of the operands; IR_VOID where the operation stays as it is. */
  uint8_t kind;
  /* How the result is extended again. */
  bool is_signed;
  NarrowForm form;
  IrOp op;
  IrValue *operands[3];
} Narrowing;

/* By id, in the scratch arena; NULL if the function has nothing narrow to start from. */
Narrowing *plan_narrowing(const Divergence *divergence, Analyses *analyses);
/* narrow.c */
TuningPass divide_small_numbers, narrow_lanes;

#endif
