/* The emitter: turns a lowered function into wasm, a step of work-items at a time.
 *
 * A value that is not varying has a scalar, which is lane 0's. Any value may also have a vector form: v128s with a
 * lane of 32 bits for a boolean (all ones or all zeros) or a narrower integer, and of 64 bits for the rest. At width
 * 1 the lanes are those of the kernel's own vectors instead. */
#ifndef WCL_WASM_EMIT_H
#define WCL_WASM_EMIT_H

#include "compiler/wasm/unit.h"

/* The v128s of a vector form, in order. */
typedef const Local *Parts;
enum { MAX_PARTS = WASM_MAX_WIDTH / 2 };

typedef struct Forms {
  Local scalar;
  /* Of a guarded value: true if the scalar and the stride describe every lane. */
  Local guard;
  Parts vector;
  /* In a twin loop: the lanes that `vector` leaves out. */
  Local *upper_lanes;
  /* The forms to compute where the value is defined. Any other vector form is made on the path that needs it. */
  bool needs_scalar, needs_vector;
} Forms;

typedef struct Joins Joins;

/* What the callers of a function and the function agree on. */
typedef struct Signature {
  uint32_t number;
  Variation *parameters;
  bool takes_mask;
} Signature;

typedef struct Emitter {
  Unit *unit;
  /* By function. */
  Signature *signatures;
  IrFunction *function;
  Code *code;
  Divergence divergence;
  uint32_t width;
  bool is_relaxed;
  /* By id. */
  Forms *forms;
  Joins **joins;
  /* Values whose vector form was made on the current path, and is lost where that ends. */
  LIST(uint32_t) made_on_path;

  /* The active lanes, of which there is at least one; NULL when all are. */
  Parts mask;
  /* Where control goes when no lane is left. */
  Label resume;
  /* Where it goes when the kernel is cancelled. */
  Label cancelled;
  /* The code is for a case that should be rare. */
  bool is_cold;
  uint32_t loop_depth;
  /* Instructions that may still be written a second time, for the case that all lanes are on. */
  uint32_t copy_budget;

  Local launch, scratch;
  /* Made in the prologue on first use. */
  Local state, arguments, cancel, last_safe_address;
} Emitter;

/* emit_forms.c */
ValueType value_type(IrType type);
static inline uint32_t lane_size(IrType type) { return ir_lane_bits(type) == 64 ? 8 : 4; }
static inline uint32_t lane_count(const Emitter *e, IrType type) { return e->width > 1 ? e->width : type.lanes; }
/* Of one component, where a vector is also spread across work-items. */
static inline uint32_t part_count(const Emitter *e, IrType type) {
  return (lane_count(e, type) * lane_size(type) + 15) / 16;
}
static inline uint32_t total_parts(const Emitter *e, IrType type) {
  return part_count(e, type) * (e->width > 1 ? type.lanes : 1);
}
/* Whether the 32 bits that hold an i8 or an i16 are known to be its zero extension. */
static inline bool has_clean_high_bits(const IrValue *narrow) {
  return narrow->op == IR_LOAD ||
         (narrow->op == IR_NARROW && fits_in_bits(narrow->operands[0], ir_lane_bits(narrow->type)));
}
static inline Variation shape(const Emitter *e, const IrValue *value) { return variation_of(&e->divergence, value); }
/* Whether the value is computed and passed around as a vector. */
static inline bool is_simd(const Emitter *e, const IrValue *value) {
  return value->type.lanes > 1 || is_held_as_vector(shape(e, value));
}
Local *new_parts(const Emitter *e, uint32_t count);
Local scalar_of(Emitter *e, const IrValue *value);
Parts vector_of(Emitter *e, const IrValue *value);
/* One lane of a value, with `stride_of` for a linear one. */
Local lane_of(Emitter *e, const IrValue *value, uint32_t lane);
Local stride_of(Emitter *e, Variation variation);
Parts spread(Emitter *e, Local scalar, IrType type, uint32_t count);
/* base + lane * stride. */
Parts line_vector(Emitter *e, Local base, Variation variation);
/* A path is code that may be skipped. */
static inline uint32_t begin_path(const Emitter *e) { return e->made_on_path.count; }
void end_path(Emitter *e, uint32_t path);
/* The rare arm of the open `if`, to its end. */
typedef struct ColdPath {
  uint32_t path;
  bool was_cold;
} ColdPath;
ColdPath begin_cold_else(Emitter *e);
void end_cold_else(Emitter *e, ColdPath cold);
/* Returns the old setting. */
bool set_cold(Emitter *e, bool is_cold);
void find_needs(Emitter *e);
Local launch_field(Emitter *e, uint32_t offset);
Local state_start(Emitter *e);
void add_note(Emitter *e, const IrValue *value, NoteKind kind);

/* Masks (emit_forms.c). */
Local any_lane(Emitter *e, Parts mask);
Local all_lanes(Emitter *e, Parts mask);
/* A bit for each lane. */
Local lane_bits(Emitter *e, Parts mask);
/* Part `part` of a mask, for lanes of `size` bytes. */
Local mask_part(Emitter *e, Parts mask, uint32_t size, uint32_t part);
Local blend(Emitter *e, Local mask, Local if_on, Local if_off);

/* emit_scalar.c: one lane of a lanewise operation, or of a bit cast or pointer operation. */
Local emit_scalar(Emitter *e, const IrValue *value, const Local *operands);
/* IR_ADD to IR_XOR, on i32s or i64s. */
Local emit_integer(Emitter *e, IrOp op, Local x, Local y);
/* A query or an argument. */
void emit_launch_value(Emitter *e, const IrValue *value);

/* emit_simd.c: the vector form of a pure operation. */
Parts emit_simd(Emitter *e, const IrValue *value);
/* Whether operand `index` is read as a scalar by emit_simd. */
bool takes_scalar(const Emitter *e, const IrValue *value, uint32_t index);
/* The scalar that is the second operand in every lane, or NULL. */
const IrValue *common_second(const Emitter *e, const IrValue *value);
/* Four lanes of a comparison of 64-bit values. The bits of `flip`, unless it is 0, are inverted in both first. */
Local compare_wide(Emitter *e, const IrValue *comparison, Opcode opcode, uint32_t part, Local flip);
/* emit_simd_integer.c and emit_simd_float.c: one part, or 0 if the operation has no vector form. */
Local emit_integer_part(Emitter *e, const IrValue *value, uint32_t part);
Local emit_float_part(Emitter *e, const IrValue *value, uint32_t part);
Local emit_conversion_part(Emitter *e, const IrValue *value, uint32_t part);
Local emit_float_extreme(Emitter *e, const IrValue *value, Local x, Local y);
Local emit_multiply_add(Emitter *e, const IrValue *value, Local x, Local y, Local z);

/* emit_guard.c */
void emit_guard(Emitter *e, const IrValue *value);
/* These are too slow to compute as vectors where the guard holds, or again for each use where it does not. */
static inline bool is_guarded_division(const Emitter *e, const IrValue *value) {
  return shape(e, value).kind == VARIATION_GUARDED && ir_op_is(value->op, IR_SLOW);
}
void emit_guarded_vector(Emitter *e, const IrValue *value);

/* emit_memory.c */
/* Takes a small constant off an address, for the instruction's own offset. */
const IrValue *peel_offset(const IrValue *address, uint32_t *offset);
void emit_load(Emitter *e, const IrValue *load);
void emit_store(Emitter *e, const IrValue *store);
/* A scalar or one of the kernel's own vectors, from one address. */
void load_uniform(Emitter *e, const IrValue *value, Local address, uint32_t offset, uint32_t align);

/* emit_atomic.c */
void emit_atomic(Emitter *e, const IrValue *atomic);

/* emit_counter.c */
void emit_count(Emitter *e, const IrValue *count);
void emit_gather_count(Emitter *e, const IrValue *access);

/* emit_probe.c */
void emit_probe(Emitter *e, const IrValue *probe);

/* emit_twin_loop.c: returns the loop's break, for the caller to write. */
const IrValue *emit_twin_loop(Emitter *e, const IrValue *loop);

/* emit_control.c */
typedef struct Move {
  Local to, from;
} Move;
typedef LIST(Move) Moves;
void add_move(Emitter *e, Moves *moves, Local to, Local from);
/* Makes them all at once, as some may read what others set. */
void emit_moves(Emitter *e, const Moves *moves);
void emit_body(Emitter *e, const IrBody *body);

/* emit_function.c */
void emit_instruction(Emitter *e, const IrValue *value);
/* Gives a result, a carried value or a parameter the forms that follow from the one that it was handed. */
void complete_forms(Emitter *e, const IrValue *value);
void emit_return(Emitter *e, const IrValue *value);
void emit_poll(Emitter *e);

#endif
