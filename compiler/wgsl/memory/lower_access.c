/* One load, store or atomic, as operations on the elements of one array. A value is cut into pieces that each lie in
 * one word, by what is known of the address:
 *
 *   load i16 at %i * 2       =>    a[%i >> 1] >> (%i * 2 & 3) * 8
 *   load 4 x f32 at %i * 4   =>    a[%i], a[%i + 1], a[%i + 2], a[%i + 3]
 *   store i8 at %i, %x       =>    atomicAnd(&a[%i >> 2], ~(255 << bit) | %x << bit); atomicOr(&a[%i >> 2], %x << bit)
 */
#include "compiler/wgsl/memory/memory.h"

enum { MAX_WORDS = IR_MAX_LANES * 2 };

typedef struct Accessor {
  Shader *s;
  IrBuilder *b;
  const Access *access;
  const Location *location;
  Array *array;
  /* Of an element. */
  uint32_t width;
  IrType type;
  /* The element that was read last, and its number counted from the access's first. */
  IrValue *element;
  uint32_t element_number;
} Accessor;

/* The bytes of a value that lie within one word, both of the value and of memory. */
typedef struct Piece {
  uint32_t at, size;
} Piece;

static IrValue *times(IrBuilder *b, IrValue *value, uint32_t factor) {
  return factor == 1 ? value : ir_binary_bits(b, IR_MUL, value, factor);
}

static IrValue *plus(IrBuilder *b, IrValue *sum, IrValue *value) {
  return ir_is_bits(sum, 0) ? value : ir_is_bits(value, 0) ? sum : ir_binary(b, IR_ADD, sum, value);
}

/* The offset of the access's byte `at` in the array, divided by `unit`, a power of two. An index may have wrapped
 * around on its way, so it is only ever multiplied, and what the scales do not divide is shifted out of the sum. */
static IrValue *offset_in_units(const Accessor *a, uint32_t at, uint32_t unit) {
  const Location *location = a->location;
  uint32_t scales = unit | a->access->may_wrap, constant = location->constant + at;
  /* The pieces of one element get the same expression. */
  if (a->access->modulus >= unit) constant -= (a->access->remainder + at) % unit;
  if (!location->term_count) return ir_i32(a->b, constant / unit);
  for (uint32_t i = 0; i < location->term_count; i++) scales |= location->terms[i].scale;
  uint32_t shift = (uint32_t)__builtin_ctz(scales), late_shift = (uint32_t)__builtin_ctz(unit) - shift;
  IrValue *sum = ir_i32(a->b, 0);
  /* Scales and constants may be negative. */
  for (uint32_t i = 0; i < location->term_count; i++) {
    AddressTerm term = location->terms[i];
    sum = plus(a->b, sum, times(a->b, term.value, (uint32_t)((int32_t)term.scale >> shift)));
  }
  sum = plus(a->b, sum, ir_i32(a->b, (uint32_t)((int32_t)constant >> shift)));
  return late_shift ? ir_binary_bits(a->b, IR_USHR, sum, late_shift) : sum;
}

/* The first operand is an index into the array. */
static IrValue *operate(const Accessor *a, IntrinsicKind kind, IrType result, IrValue **operands) {
  return access_array(a->s, a->b, kind, a->array, result, operands);
}

static IrValue *atomic(const Accessor *a, IntrinsicKind kind, IrValue *index, IrValue *value) {
  return operate(a, kind, IR_TYPE_I32, (IrValue *[]){index, value});
}

static IrValue *read_element(const Accessor *a, IrValue *index) {
  const Array *array = a->array;
  bool is_constant = !array->is_written && (array->kind == ARRAY_STORAGE || array->kind == ARRAY_UNIFORM);
  IntrinsicKind kind = is_constant ? INTRINSIC_ELEMENT : array->is_atomic ? INTRINSIC_ATOMIC_LOAD : INTRINSIC_LOAD;
  return operate(a, kind, a->type, &index);
}

static void write_element(const Accessor *a, IrValue *index, IrValue *value) {
  operate(a, a->array->is_atomic ? INTRINSIC_ATOMIC_STORE : INTRINSIC_STORE, IR_TYPE_VOID, (IrValue *[]){index, value});
}

static IrValue *as_type(IrBuilder *b, IrValue *value, IrKind kind) {
  if (value->op == IR_BITCAST && ir_same_type(value->operands[0]->type, ir_type(kind, 1))) return value->operands[0];
  return ir_convert(b, IR_BITCAST, ir_type(kind, 1), value);
}

/* The word of memory that holds the access's byte `at`. */
static IrValue *read_word(Accessor *a, uint32_t at) {
  const Access *access = a->access;
  if (a->array->cell) return read_element(a, offset_in_units(a, at, a->array->cell));
  if (a->width > 4 && access->modulus < a->width) {
    IrValue *component = ir_binary_bits(a->b, IR_AND, offset_in_units(a, at, 4), a->width / 4 - 1);
    return operate(a, INTRINSIC_COMPONENT, IR_TYPE_I32, (IrValue *[]){offset_in_units(a, at, a->width), component});
  }
  uint32_t place = access->remainder + at;
  if (!a->element || access->modulus < a->width || a->element_number != place / a->width)
    a->element = read_element(a, offset_in_units(a, at, a->width));
  a->element_number = place / a->width;
  return as_type(a->b, ir_extract(a->b, a->element, place % a->width / 4), IR_I32);
}

static Piece piece_at(const Accessor *a, uint32_t at) {
  const Access *access = a->access;
  if (a->array->cell) return (Piece){at, a->array->cell};
  uint32_t unit = access->modulus < 4 ? access->modulus : 4, size = ir_size(access->type) - at;
  uint32_t in_memory = unit - (access->remainder + at) % unit, in_value = 4 - at % 4;
  if (in_memory < size) size = in_memory;
  return (Piece){at, in_value < size ? in_value : size};
}

static uint32_t mask_of(Piece piece) { return UINT32_MAX >> (32 - 8 * piece.size); }

static IrValue *bit_in_word(const Accessor *a, Piece piece) {
  if (a->array->cell) return ir_i32(a->b, 0);
  if (a->access->modulus >= 4) return ir_i32(a->b, (a->access->remainder + piece.at) % 4 * 8);
  return ir_binary_bits(a->b, IR_SHL, ir_binary_bits(a->b, IR_AND, offset_in_units(a, piece.at, 1), 3), 3);
}

static IrValue *lane_from_words(IrBuilder *b, IrType type, IrValue *const *words, uint32_t lane) {
  uint32_t size = ir_size(type), at = lane * size;
  IrValue *word = words[at / 4];
  if (type.kind == IR_POINTER) return ir_convert(b, IR_INT_TO_POINTER, type, word);
  if (size == 8) return ir_convert(b, IR_BITCAST, type, ir_vector(b, 2, words + at / 4));
  if (size == 4) return as_type(b, word, type.kind);
  return ir_convert(b, IR_NARROW, type, ir_binary_bits(b, IR_USHR, word, at % 4 * 8ULL));
}

static void lane_into_words(IrBuilder *b, IrValue *value, IrValue **words, uint32_t lane) {
  uint32_t size = ir_size(value->type), at = lane * size;
  IrValue **word = &words[at / 4];
  if (value->type.kind == IR_POINTER) {
    *word = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, value);
  } else if (size == 8) {
    IrValue *pair = ir_convert(b, IR_BITCAST, ir_type(IR_I32, 2), value);
    word[0] = ir_extract(b, pair, 0);
    word[1] = ir_extract(b, pair, 1);
  } else if (size == 4) {
    *word = as_type(b, value, IR_I32);
  } else {
    value = ir_resize(b, value, IR_I32, false);
    *word = at % 4 ? ir_binary(b, IR_OR, *word, ir_binary_bits(b, IR_SHL, value, at % 4 * 8ULL)) : value;
  }
}

/* Each word of the value lies in two of memory. The last word that is read holds the value's last byte, and may be the
 * one before it again. A product does the shift to the left, which may be by 32. */
static void read_shifted_words(Accessor *a, IrValue **words) {
  IrBuilder *b = a->b;
  uint32_t last = ir_size(a->access->type) - 1;
  IrValue *shift = bit_in_word(a, (Piece){0}), *word = read_word(a, 0);
  IrValue *scale = ir_binary(b, IR_SHL, ir_i32(b, 2), ir_unary(b, IR_NOT, shift));
  for (uint32_t at = 0; at <= last; at += 4) {
    words[at / 4] = ir_binary(b, IR_USHR, word, shift);
    if (at == last) break;
    word = read_word(a, at + 4 < last ? at + 4 : last);
    words[at / 4] = ir_binary(b, IR_ADD, words[at / 4], ir_binary(b, IR_MUL, word, scale));
  }
}

static IrValue *load(Accessor *a) {
  IrBuilder *b = a->b;
  IrType type = a->access->type;
  IrValue *words[MAX_WORDS] = {0}, *lanes[IR_MAX_LANES] = {0};
  bool is_shifted = a->access->modulus < 4 && ir_size(type) > 2 && !a->array->cell;
  if (is_shifted) read_shifted_words(a, words);
  for (uint32_t at = 0; at < ir_size(type) && !is_shifted;) {
    Piece piece = piece_at(a, at);
    IrValue *bits = read_word(a, at), **word = &words[at / 4];
    if (piece.size < 4) bits = ir_binary(b, IR_USHR, bits, bit_in_word(a, piece));
    /* What lies above the value's last byte is dropped with the lanes. */
    if (piece.size < 4 && at + piece.size < ir_size(type)) bits = ir_binary_bits(b, IR_AND, bits, mask_of(piece));
    *word = at % 4 ? ir_binary(b, IR_OR, *word, ir_binary_bits(b, IR_SHL, bits, at % 4 * 8ULL)) : bits;
    at += piece.size;
  }
  for (uint32_t i = 0; i < type.lanes; i++) lanes[i] = lane_from_words(b, ir_lane_type(type), words, i);
  return ir_vector(b, type.lanes, lanes);
}

/* First clears the bits that have to be clear and then sets the others. Neighbours are never touched, and items that
 * store the same value at once leave that value. */
void store_bytes_atomically(Shader *s, IrBuilder *b, const Array *array, IrValue *index, IrValue *mask, IrValue *bits) {
  IrValue *kept = ir_binary(b, IR_OR, ir_unary(b, IR_NOT, mask), bits);
  access_array(s, b, INTRINSIC_ATOMIC_AND, array, IR_TYPE_I32, (IrValue *[]){index, kept});
  access_array(s, b, INTRINSIC_ATOMIC_OR, array, IR_TYPE_I32, (IrValue *[]){index, bits});
}

static void store_piece(const Accessor *a, Piece piece, IrValue *word) {
  IrBuilder *b = a->b;
  IrValue *bits = ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_USHR, word, piece.at % 4 * 8ULL), mask_of(piece));
  if (a->array->cell) {
    write_element(a, offset_in_units(a, piece.at, a->array->cell), bits);
    return;
  }
  IrValue *shift = bit_in_word(a, piece), *index = offset_in_units(a, piece.at, 4);
  IrValue *mask = ir_binary(b, IR_SHL, ir_i32(b, mask_of(piece)), shift);
  bits = ir_binary(b, IR_SHL, bits, shift);
  if (a->array->combines_stores) {
    operate(a, INTRINSIC_STORE_BYTES, IR_TYPE_VOID, (IrValue *[]){index, mask, bits});
  } else if (a->location->is_shared) {
    store_bytes_atomically(a->s, b, a->array, index, mask, bits);
  } else {
    IrValue *others = ir_binary(b, IR_AND, read_element(a, index), ir_unary(b, IR_NOT, mask));
    write_element(a, index, ir_binary(b, IR_OR, others, bits));
  }
}

static void store(const Accessor *a, IrValue *value) {
  IrBuilder *b = a->b;
  IrValue *words[MAX_WORDS] = {0};
  for (uint32_t i = 0; i < value->type.lanes; i++)
    lane_into_words(b, value->op == IR_VECTOR ? value->operands[i] : ir_extract(b, value, i), words, i);
  for (uint32_t at = 0; at < ir_size(value->type);) {
    Piece piece = piece_at(a, at);
    if (piece.size < 4) {
      store_piece(a, piece, words[at / 4]);
      at += piece.size;
      continue;
    }
    IrValue *components[WIDEST_ELEMENT / 4] = {0};
    for (uint32_t i = 0; i < a->type.lanes; i++) components[i] = as_type(b, words[at / 4 + i], a->type.kind);
    IrValue *element = ir_vector(b, a->type.lanes, components);
    write_element(a, offset_in_units(a, at, a->width), element);
    at += a->width;
  }
}

static IrValue *compare_exchange(const Accessor *a, IrValue *index, IrValue *expected, IrValue *value) {
  Shader *s = a->s;
  if (!a->array->exchanger) a->array->exchanger = claim_name(s, &s->names, "compare_exchange");
  return operate(a, INTRINSIC_COMPARE_EXCHANGE, IR_TYPE_I32, (IrValue *[]){index, expected, value});
}

/* Applies `op` to the element and `value`, again and again until no other item has come between. */
static IrValue *modify_by_exchange(const Accessor *a, IrOp op, IrValue *index, IrValue *value) {
  IrBuilder *b = a->b;
  IrValue *first = read_element(a, index), *loop = ir_begin_loop(b), *old = ir_add_carried(b->function, loop, first);
  IrValue *met = compare_exchange(a, index, old, ir_binary(b, op, old, value));
  IrValue *branch = ir_begin_if(b, ir_binary(b, IR_EQ, met, old));
  ir_break(b, loop, 1, &met);
  ir_end(b, branch);
  ir_continue(b, loop, 1, &met);
  ir_end(b, loop);
  return ir_add_result(b->function, loop, IR_TYPE_I32);
}

static IrValue *exchange(const Accessor *a, const IrValue *instruction) {
  IrValue *index = offset_in_units(a, 0, 4), *value = instruction->operands[instruction->operand_count - 1];
  IrValue *expected = instruction->op == IR_ATOMIC_COMPARE_EXCHANGE ? instruction->operands[1] : NULL;
  if (a->location->is_shared)
    return expected ? compare_exchange(a, index, expected, value) : atomic(a, INTRINSIC_ATOMIC_EXCHANGE, index, value);
  IrValue *old = read_element(a, index);
  write_element(a, index, expected ? ir_select(a->b, ir_binary(a->b, IR_EQ, old, expected), value, old) : value);
  return old;
}

static IrValue *modify(const Accessor *a, IrOp op, IntrinsicKind kind) {
  IrValue *index = offset_in_units(a, 0, 4), *value = a->access->instruction->operands[1];
  if (!a->location->is_shared) {
    IrValue *old = read_element(a, index);
    write_element(a, index, ir_binary(a->b, op, old, value));
    return old;
  }
  bool has_wrong_sign = (op == IR_SMIN || op == IR_SMAX) && !has_signed_atomics(a->array);
  return has_wrong_sign ? modify_by_exchange(a, op, index, value) : atomic(a, kind, index, value);
}

IrValue *lower_access(Shader *s, IrBuilder *b, const Access *access, const Location *location) {
  Array *array = location->array;
  IrType type = element_type(array);
  Accessor a = {s, b, access, location, array, ir_size(type), type, NULL, 0};
  const IrValue *instruction = access->instruction;
  switch (instruction->op) {
  case IR_LOAD:
  case IR_ATOMIC_LOAD: return load(&a);
  case IR_STORE:
  case IR_ATOMIC_STORE: store(&a, instruction->operands[1]); return NULL;
  case IR_ATOMIC_EXCHANGE:
  case IR_ATOMIC_COMPARE_EXCHANGE: return exchange(&a, instruction);
  case IR_ATOMIC_ADD: return modify(&a, IR_ADD, INTRINSIC_ATOMIC_ADD);
  case IR_ATOMIC_SUB: return modify(&a, IR_SUB, INTRINSIC_ATOMIC_SUB);
  case IR_ATOMIC_AND: return modify(&a, IR_AND, INTRINSIC_ATOMIC_AND);
  case IR_ATOMIC_OR: return modify(&a, IR_OR, INTRINSIC_ATOMIC_OR);
  case IR_ATOMIC_XOR: return modify(&a, IR_XOR, INTRINSIC_ATOMIC_XOR);
  case IR_ATOMIC_UMIN: return modify(&a, IR_UMIN, INTRINSIC_ATOMIC_MIN);
  case IR_ATOMIC_UMAX: return modify(&a, IR_UMAX, INTRINSIC_ATOMIC_MAX);
  case IR_ATOMIC_SMIN: return modify(&a, IR_SMIN, INTRINSIC_ATOMIC_MIN);
  case IR_ATOMIC_SMAX: return modify(&a, IR_SMAX, INTRINSIC_ATOMIC_MAX);
  default: refuse_operation(b->function, instruction->op);
  }
}
