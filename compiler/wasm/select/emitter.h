/* Instruction selection: turns a function at IR_STAGE_VECTOR into wasm.
 *
 * A vector is split into v128s, its parts, with the lanes packed as they would lie in memory; the rest of the last
 * part may hold anything. A mask's lanes are all ones or all zeros, and as wide as what was compared to make it. A
 * scalar i8 or i16 sits in an i32 whose high bits may be anything, and a scalar boolean is 0 or 1. */
#ifndef WCL_WASM_SELECT_EMITTER_H
#define WCL_WASM_SELECT_EMITTER_H

#include "compiler/wasm/select/table.h"
#include "compiler/wasm/unit.h"

enum { MAX_SETBACK = MAX_GLOBAL_OFFSET / 4 };

typedef const Local *Parts;

typedef enum Use { USE_WITH_SIGN = 1, USE_WITH_ZEROS = 2, USE_AS_IT_IS = 4 } Use;

/* Where a value is. */
typedef struct Held {
  Local scalar;
  Parts parts;
  /* Of a mask: the bytes in a lane, or 0 if all lanes are alike, so that one part serves for any size. */
  uint8_t mask_size;
  /* Of a scalar: whether anything uses it in a v128, and whether anything uses it as it is. */
  bool is_splatted, is_used_alone;
  /* Of a vector: a bit for each Use of it. Bytes that are only extended in one way are loaded as 16-bit lanes. */
  uint8_t uses;
  bool is_loaded_wide;
  /* Of a carried value: a `continue` brings it a multiply-add. */
  bool sums_products;
  /* Of a pointer: the most that is subtracted from it, and the pointer less that. An access's own offset cannot be
   * negative, so all start from there. */
  uint32_t setback;
  Local set_back;
} Held;

typedef struct Target Target;

struct Emitter {
  Unit *unit;
  /* By a function's index: its number in the module. */
  const uint32_t *numbers;
  IrFunction *function;
  Code *code;
  bool is_relaxed;
  /* By id. */
  Held *held;
  Target **targets;
  /* Where control goes when the kernel is cancelled. */
  Label cancelled;
  /* The code is for a case that should be rare. */
  bool is_cold;
  uint32_t loop_depth;

  Local launch, scratch;
  /* Made in the prologue on first use. */
  Local state, arguments, cancel;
};

/* values.c */
ValueType value_type(IrType type);
static inline uint32_t lane_size(IrType type) { return ir_lane_bits(type) / 8; }
static inline uint32_t count_parts(uint32_t lanes, uint32_t size) { return (lanes * size + 15) / 16; }
static inline uint32_t part_count(IrType type) { return count_parts(type.lanes, lane_size(type)); }
Local *new_parts(const Emitter *e, uint32_t count);
Parts repeat_part(const Emitter *e, Local part, uint32_t count);
Local local_of(Emitter *e, const IrValue *value);
/* These two are not for masks. */
Parts parts_of(Emitter *e, const IrValue *vector);
Local v128_of(Emitter *e, const IrValue *vector, uint32_t part);
/* A scalar stands for itself in every lane. */
Local extract_lane(Emitter *e, const IrValue *value, uint32_t lane);
Local splat_of(Emitter *e, Local scalar, IrType type);
/* Returns the old setting. */
bool set_cold(Emitter *e, bool is_cold);
/* Sets what Held says of a value's users, and the size of each mask that a construct carries or gives. */
void survey_uses(Emitter *e);

/* launch.c */
Local variable_address(Emitter *e, const IrVariable *variable);
Local state_start(Emitter *e);
/* A query or an argument. */
void emit_launch_value(Emitter *e, const IrValue *value);
void emit_poll(Emitter *e);

/* masks.c */
/* The size of the lanes that an instruction gives its mask, from those of its operands. */
uint32_t natural_mask_size(const Emitter *e, const IrValue *value);
/* With lanes of `size` bytes. A scalar condition stands for itself in every lane. */
Parts mask_of(Emitter *e, const IrValue *mask, uint32_t lanes, uint32_t size);
/* A lanewise operation on masks alone. */
void emit_mask_logic(Emitter *e, const IrValue *value);
/* IR_ANY, IR_ALL or IR_MASK_BITS. */
Local test_mask(Emitter *e, IrOp op, const IrValue *mask);
Local blend(Emitter *e, uint32_t size, Local mask, Local if_on, Local if_off);

/* scalar.c: one lane of a lanewise operation, or of a bit cast or pointer operation. */
Local emit_scalar(Emitter *e, const IrValue *value, const Local *operands);
/* IR_ADD to IR_SLE, on i32s or i64s. */
Local emit_integer(Emitter *e, IrOp op, Local x, Local y);

/* vector.c: a pure operation that gives a vector. */
void emit_vector(Emitter *e, const IrValue *value);

/* integer.c */
Sequence emit_product, emit_high_product, emit_division, emit_long_extreme, emit_long_unsigned_test, emit_shift_alike,
    emit_shift_each, emit_leading_zeros, emit_bit_count, emit_byte_field;

/* float.c */
Sequence emit_float_extreme, emit_multiply_add;
Local float_extreme(Emitter *e, const IrValue *value, Local x, Local y);
Local multiply_add(Emitter *e, const IrValue *value, Local x, Local y, Local z);

/* convert.c */
Parts emit_vector_conversion(Emitter *e, const IrValue *value);
/* Float lanes of `size` bytes to i32s, in the low lanes. */
Local truncate_to_words(Emitter *e, IrOp op, uint32_t size, Local x);

/* shuffle.c */
/* Where a byte of a result comes from. Without a source it may be anything. */
typedef struct BytePick {
  Local source;
  uint8_t byte;
} BytePick;
static inline void pick_lane(BytePick *picks, uint32_t lane, uint32_t size, Local source, uint32_t first_byte) {
  for (uint32_t i = 0; i < size; i++) picks[lane * size + i] = (BytePick){source, (uint8_t)(first_byte + i)};
}
Local shuffle_bytes(Emitter *e, const BytePick picks[16]);
/* Alternates the lanes of the low or the high halves of two v128s. */
Local zip(Emitter *e, Local x, Local y, uint32_t size, uint32_t half);
/* IR_VECTOR, IR_INTERLEAVE or IR_DEINTERLEAVE. */
Parts emit_shuffle(Emitter *e, const IrValue *value);

/* memory.c */
/* A scalar or a whole vector. */
void load_from(Emitter *e, const IrValue *value, Local address, uint32_t offset, uint32_t align);
void emit_load(Emitter *e, const IrValue *load);
void emit_store(Emitter *e, const IrValue *store);

/* atomic.c */
Local emit_atomic(Emitter *e, const IrValue *atomic);

/* control.c */
void emit_body(Emitter *e, const IrBody *body);

/* function.c */
void emit_instruction(Emitter *e, const IrValue *value);

#endif
