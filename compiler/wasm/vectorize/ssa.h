/* Builds SSA for variables that structured code assigns as it is written, such as the lanes that have reached a place
 * and the values that they brought. A construct gets a result for each variable that a break of it has changed. */
#ifndef WCL_WASM_VECTORIZE_SSA_H
#define WCL_WASM_VECTORIZE_SSA_H

#include "compiler/ir/builder.h"

typedef uint32_t SsaVariable;

typedef struct SsaAssignment {
  SsaVariable variable;
  IrValue *value;
} SsaAssignment;
typedef LIST(SsaAssignment) SsaAssignments;

typedef struct SsaSlot {
  IrValue *value;
  /* For visiting each variable once: the visit that last met it, and its place in that visit's list. */
  uint32_t visit, place;
} SsaSlot;

/* Start one as (Ssa){.b = builder}. It lives in the scratch arena. */
typedef struct Ssa {
  IrBuilder *b;
  /* A stack: a variable is dropped by lowering the count. */
  LIST(SsaSlot) variables;
  /* The values that assignments on the current path have overwritten. */
  SsaAssignments undo;
  uint32_t visits;
} Ssa;

typedef struct SsaEdge {
  IrValue *jump;
  SsaAssignments changes;
} SsaEdge;

/* An open construct. */
typedef struct SsaScope {
  IrValue *construct;
  uint32_t variable_count, undo_count;
  LIST(SsaEdge) breaks;
  /* Of a loop: the variables from this one on are carried, after the loop's own values. */
  SsaVariable first_carried;
  bool *is_changed_by_loop;
} SsaScope;

SsaVariable ssa_declare(Ssa *ssa, IrValue *value);
static inline IrValue *ssa_get(const Ssa *ssa, SsaVariable variable) { return ssa->variables.items[variable].value; }
void ssa_set(Ssa *ssa, SsaVariable variable, IrValue *value);

/* Takes a construct that has just been begun. */
SsaScope ssa_open(Ssa *ssa, IrValue *construct);
/* For an open loop that has its own carried values: its iterations may change the variables from `first` on. */
void ssa_carry(Ssa *ssa, SsaScope *loop, SsaVariable first);
void ssa_begin_else(Ssa *ssa, SsaScope *branch);
/* The operands become the construct's first results. */
void ssa_break(Ssa *ssa, SsaScope *scope, uint32_t count, IrValue *const *operands);
void ssa_continue(Ssa *ssa, SsaScope *loop, uint32_t count, IrValue *const *operands);
/* Ends a body that has no jump yet with a break, and moves the cursor behind the construct. */
void ssa_close(Ssa *ssa, SsaScope *scope);

#endif
