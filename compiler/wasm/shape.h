/* How a value differs between the work-items that run a step together, and where they part ways. */
#ifndef WCL_WASM_SHAPE_H
#define WCL_WASM_SHAPE_H

#include "compiler/ir/ir.h"

typedef enum ShapeKind {
  SHAPE_UNKNOWN,
  /* An active lane holds base + lane * stride, wrapping. Only i32s and pointers have a stride other than 0. */
  SHAPE_LINEAR,
  /* Linear whenever a scalar test passes, as it mostly does: a clamped index, a remainder, `id < n`. */
  SHAPE_GUARDED,
  SHAPE_VARYING
} ShapeKind;

/* What a guarded value tests, beyond the guards of its operands. */
typedef enum Check {
  CHECK_NOTHING,
  CHECK_ENDS,       /* the operation is monotonic, and the first and last lanes lie on the line */
  CHECK_MISSED,     /* no lane equals the other operand */
  CHECK_BITS_SET,   /* the other operand has all the bits in which the lanes differ */
  CHECK_BITS_CLEAR, /* or none of them */
  CHECK_PICKED,     /* a select takes its strided operand */
  CHECK_LANES       /* the value is held as a vector, which is compared with the line */
} Check;

typedef struct Shape {
  uint8_t kind, check;
  /* The base's trailing zero bits, at least. */
  uint8_t zeros;
  /* The stride is this, times the uniform value `factor` if there is one. */
  int32_t stride;
  IrValue *factor;
} Shape;

/* Of a construct. */
typedef struct Flow {
  /* Some lanes may wait at its end, or for its next iteration, while others go on inside. */
  bool waits, waits_to_continue;
  /* Some lanes may jump past it while others stay, and may do so because of their data rather than their ids. */
  bool loses, loses_by_data;
  /* The id of the first instruction at which any of that happens. */
  uint32_t first_split;
} Flow;

/* In IrValue.flags. */
enum {
  WASM_ALIKE = 0x40,       /* a load that mostly gives every lane the same */
  WASM_BOOKKEEPING = 0x40, /* a store for the regions to come */
  WASM_STRIP = 0x40,       /* a loop with a cancel poll before it */
  WASM_BOUNDED = 0x80      /* a loop that needs no cancel poll */
};

typedef enum ShapeScope {
  SCOPE_GROUP,   /* before lowering, across a work-group: values are uniform or varying */
  SCOPE_ROW,     /* before lowering, across a step */
  SCOPE_LOWERED, /* IR_LOCAL_ID is the lane, and private pointers are ordinary */
} ShapeScope;

typedef struct Shapes {
  IrFunction *function;
  ShapeScope scope;
  uint32_t width;
  /* By id. */
  Shape *values;
  Flow *flows;
  /* Of a result or a carried value: the first operand that a jump brings it, and whether another differs. */
  IrValue **sources;
  bool *has_other_sources;
  /* The function's own: it `loses` the lanes that return before others. */
  Flow exit;
} Shapes;

/* Renumbers the function. Without `parameters` they are all uniform. The tables are in the scratch arena. */
Shapes analyze_shapes(IrFunction *function, ShapeScope scope, uint32_t width, const Shape *parameters);
/* The shape of one instruction or leaf, from those of its operands (shape_rules.c). */
Shape derive_shape(const Shapes *shapes, const IrValue *value);
/* Covers both. Where they are lines that differ, it guesses at one for CHECK_LANES. */
Shape join_shapes(Shape a, Shape b);

static inline Shape shape_of(const Shapes *shapes, const IrValue *value) { return shapes->values[value->id]; }
static inline bool is_uniform(Shape shape) { return shape.kind <= SHAPE_LINEAR && !shape.stride; }
static inline bool is_varying(Shape shape) { return shape.kind == SHAPE_VARYING; }
/* Whether a scalar cannot stand for it. */
static inline bool is_held_as_vector(Shape shape) { return is_varying(shape) || shape.check == CHECK_LANES; }
static inline bool is_word(IrType type) { return type.lanes == 1 && (type.kind == IR_I32 || type.kind == IR_POINTER); }
/* Whether a constant, positive stride never carries out of the base's zero bits, and so never wraps. */
static inline bool stays_in_block(Shape shape, uint32_t width) {
  return shape.stride >= 0 && !shape.factor && (uint64_t)shape.stride * (width - 1) < 1ULL << shape.zeros;
}
/* The low bits that a constant, positive stride spans. */
static inline uint32_t spanned_bits(Shape shape, uint32_t width) {
  return UINT32_MAX >> __builtin_clz((uint32_t)shape.stride * (width - 1));
}

/* How often a loop runs, if constants show that to be at most `limit` times; else 0 (trips.c). */
uint32_t count_trips(const IrValue *loop, uint32_t limit);

/* A loop's result that is `first` + `offset` + `increment` for each iteration but the last. */
typedef struct Counted {
  const IrValue *first;
  uint32_t offset, increment;
} Counted;

/* Gives an increment of 0 unless every break brings the same uniform counter, and the result varies (trips.c). */
Counted find_counted(const Shapes *shapes, const IrValue *result);

#endif
