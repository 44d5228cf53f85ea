/* One kernel on its way to wasm, and the steps that take it there, in order.
 *
 * A worker's scratch memory:
 *   padding | local variables | local arguments | state | padding
 * and the state:
 *   header | values that a group shares across barriers | private frames | a block for each step of the group
 * The padding lets a partly active step read and rewrite whole vectors of local and private memory. */
#ifndef WCL_WASM_UNIT_H
#define WCL_WASM_UNIT_H

#include "compiler/analysis/divergence.h"
#include "compiler/ir/builder.h"
#include "compiler/wasm/encode/code.h"
#include "compiler/wasm/wasm.h"

enum {
  SCRATCH_PADDING = 128,
  /* The header starts with room for what inactive lanes scatter. */
  STATE_NEXT_REGION = 64,
  STATE_HEADER_BYTES = 128
};

/* Nothing lies below these addresses, so one that is less than this past a pointer has not wrapped around. */
enum { MAX_GLOBAL_OFFSET = 1024, MAX_SCRATCH_OFFSET = 32768 };

typedef enum NoteKind { NOTE_GATHER, NOTE_SCATTER, NOTE_DIVERGES, NOTE_BY_LANE } NoteKind;

typedef struct Note {
  IrPosition position;
  NoteKind kind;
} Note;

typedef struct Unit {
  Compilation *c;
  const WasmOptions *options;
  IrModule *module;
  IrFunction *entry;
  uint32_t width;
  /* Neighbouring groups run as one, with longer rows. */
  bool joins_groups;
  /* A group is one row of all its work-items, so that steps run on from row to row. */
  bool flattens_groups;
  /* Of the barriers at which work-items wait, the earliest is passed first. */
  bool runs_in_lockstep;
  /* At width 1: some loops are to run several iterations at a time. */
  bool has_lanes_in_loops;
  /* Why the width is 1, if it is. */
  const char *scalar_reason;
  /* Local variables that only mark places in the scratch memory. */
  IrVariable *scratch_start, *state_start, *scratch_end;
  /* The functions that the entry calls, callees first. */
  LIST(IrFunction *) callees;
  /* The code before the first barrier, then that after each. */
  LIST(IrFunction *) regions;
  IrFunction *run;
  /* Private memory is interleaved between lanes in pieces of this size, or not at all if it is 0. */
  uint32_t granule;
  /* The frames that no barrier outlives: their offset in the state, their size for one lane, and their alignment. */
  uint32_t frames_start, frames_size, private_align;
  WasmNeeds needs;
  LIST(Note) notes;
} Unit;

/* For a lowering that is no IrPass. */
static inline void check_lowering(IrFunction *function, const char *name) {
  if (function->module->c->validate) ir_validate(function, name);
}

static inline bool is_in_scratch(const IrValue *pointer) {
  return pointer->type.space == IR_LOCAL || pointer->type.space == IR_PRIVATE;
}

/* Whether elements that far apart are best loaded as whole vectors, gaps and all. */
static inline bool is_dense(int32_t stride, uint32_t size) {
  int32_t most = (int32_t)(size < 4 ? 4 * size : size == 4 ? 8 : 0);
  return stride && stride >= -most && stride <= most && !(size & (size - 1)) && stride % (int32_t)size == 0;
}

/* width.c */
uint32_t choose_width(Unit *unit);

/* groups/sub_groups.c */
void fit_sub_groups(Unit *unit);

/* groups/signatures.c */
void pass_ids_to_callees(Unit *unit);
void pass_vectors_as_scalars(Unit *unit);

/* groups/live_values.c: the values that live across barriers. */
typedef enum Keeping { KEPT_NOWHERE, RECOMPUTED, KEPT_BY_GROUP, KEPT_BY_STEP, KEPT_BY_ITEM } Keeping;

typedef struct LiveValue {
  Keeping keeping;
  /* The id after which it is dead. */
  uint32_t last_use;
  /* In the state, or for one lane in the step's block. */
  uint32_t offset;
  /* Of a value that is kept by step. */
  uint32_t stride;
} LiveValue;

typedef struct LiveValues {
  IrValueList barriers, kept;
  /* By id. */
  LiveValue *values;
  /* Some work-items may miss a barrier that others reach, so each records where it waits, at `place_offset`. */
  bool may_straggle;
  uint32_t place_offset;
} LiveValues;

/* By id, in a renumbered function: the id of the last user, or of the end of a loop that uses the value again. */
uint32_t *find_last_uses(const IrFunction *function);
/* Adds to the unit's `frames_start` and `needs.item_bytes`. */
LiveValues find_live_values(Unit *unit);

/* groups/steps.c: the loops over a group's work-items. */
typedef struct Step {
  Unit *unit;
  IrBuilder b;
  IrValue *lane, *local_id[3], *global_id[3], *group_id[3], *local_size[3];
  /* What the loops run over: the local size, unless groups are flattened. */
  IrValue *extent[3];
  /* The number in the group of the step's first work-item, with rows padded to whole steps. */
  IrValue *first_item;
  IrValue *loops[3], *inside_row;
} Step;

/* Whether the kernel cannot tell one group from the next. */
bool can_join_groups(const Unit *unit);
/* Starts a region's function. The cursor is then where its work-items have not begun. */
Step begin_region(Unit *unit);
/* Code between these runs for each work-item. */
void begin_steps(Step *step);
void end_steps(Step *step);
/* What a work-item function gives, or NULL for another instruction. */
IrValue *step_query(const Step *step, const IrValue *query);
IrValue *state_address(const Unit *unit, IrBuilder *b, uint32_t offset);
/* Makes the exported function, which runs the regions of each group. */
void build_run(Unit *unit);

/* groups/regions.c */
void build_regions(Unit *unit);

/* groups/private.c */
/* The size that most private accesses have, or 0 if private memory cannot be interleaved. */
uint32_t choose_granule(const Unit *unit);
/* Adds the entry's variables to `needs.item_bytes` if it has barriers. */
void lay_out_private_memory(Unit *unit, bool has_barriers);
/* The memory of the step that starts at `first_item`. */
IrValue *step_block(const Unit *unit, IrBuilder *b, IrValue *first_item);
/* `block` is the step's, for a variable that is kept there; else NULL. */
IrValue *private_address(const Unit *unit, IrBuilder *b, const IrVariable *variable, IrValue *block);
void lower_private_memory(Unit *unit, IrFunction *function);

/* groups/idle_steps.c */
void skip_idle_steps(IrFunction *region, uint32_t width);

/* groups/returns.c */
bool join_returns(IrFunction *function);

/* loops/lanes.c */
bool run_loops_in_lanes(IrFunction *function);

/* tune/whole_vectors.c */
void mark_whole_vectors(IrFunction *function);

/* tune/accesses.c: turns vectors in memory and in the argument block into scalars. */
bool split_accesses(IrFunction *function);

/* tune/addresses.c */
bool order_address_terms(IrFunction *function);
/* Takes a small constant off an address, for the instruction's own offset. */
const IrValue *peel_offset(const IrValue *address, uint32_t *offset);

/* tune/long_products.c */
bool lower_long_high_products(IrFunction *function);

/* tune/tune.c. Without `parameters` they are all uniform. */
Divergence analyze_lanes(const Unit *unit, IrFunction *function, const Variation *parameters);
void tune_function(Unit *unit, IrFunction *function, const Variation *parameters);

/* vectorize/vectorize.c: tunes the functions, and replaces each by its like at IR_STAGE_VECTOR. They come callees
 * first, and the unit's `run` last. */
void vectorize_functions(Unit *unit, IrFunction **functions, uint32_t count);

/* vectorize/interior.c */
bool split_off_interior(IrFunction *function);

/* select/legalize.c: leaves only what the table of instructions has. */
bool legalize(IrFunction *function);

/* select/function.c: NULL if a function is too large for wasm. */
EncodedFunction *emit_functions(Unit *unit, IrFunction *const *functions, uint32_t count);

/* report.c */
const char *write_report(Unit *unit);

#endif
