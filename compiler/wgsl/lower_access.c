/* One load, store or atomic, as operations on the elements of one array. */
#include "compiler/wgsl/memory.h"

enum { MAX_WORDS = IR_MAX_LANES * 2 };

typedef struct Accessor {
  Shader *s;
  IrBuilder *b;
  const Access *access;
  const Location *location;
  const Array *array;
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
  uint32_t scales = unit, constant = location->constant + at;
  if (!location->term_count) return ir_i32(a->b, constant / unit);
  for (uint32_t i = 0; i < location->term_count; i++) scales |= location->terms[i].scale;
  uint32_t shift = (uint32_t)__builtin_ctz(scales), late_shift = (uint32_t)__builtin_ctz(unit) - shift;
  IrValue *sum = ir_i32(a->b, 0);
  /* Scales and constants may be negative. */
  for (uint32_t i = 0; i < location->term_count; i++) {
    Term term = location->terms[i];
    sum = plus(a->b, sum, times(a->b, term.index, (uint32_t)((int32_t)term.scale >> shift)));
  }
  sum = plus(a->b, sum, ir_i32(a->b, (uint32_t)((int32_t)constant >> shift)));
  return late_shift ? ir_binary_bits(a->b, IR_USHR, sum, late_shift) : sum;
}

static IrValue *noted(const Accessor *a, IrValue *outcome) {
  if (a->array->is_ordered) call_intrinsic(a->s, a->b, "order_seen |= $0", IR_TYPE_VOID, INTRINSIC_WRITES, 1, &outcome);
  return outcome;
}

/* `format` has a %s for the array. The first operand is an index into it. */
static IrValue *operate(const Accessor *a, const char *format, IrType result, uint32_t effects, uint32_t count,
                        IrValue **operands) {
  const Array *array = a->array;
  if (array->is_ordered)
    operands[0] =
        plus(a->b, operands[0],
             call_intrinsic(a->s, a->b, "order_gate", IR_TYPE_I32, INTRINSIC_READS | INTRINSIC_VARIES, 0, NULL));
  bool is_constant = !array->is_written && (array->kind == ARRAY_STORAGE || array->kind == ARRAY_UNIFORM);
  const char *text = arena_format(a->s->c, format, array->name);
  IrValue *call =
      call_intrinsic(a->s, a->b, text, result, is_constant ? 0 : effects | INTRINSIC_VARIES, count, operands);
  if (array->kind != ARRAY_STORAGE) intrinsic_of(a->s, call)->bound = array->size ? array->size / a->width : 1;
  return call;
}

static IrValue *atomic(const Accessor *a, const char *name, IrValue *index, IrValue *value) {
  const char *format =
      arena_format(a->s->c, has_signed_atomics(a->array) ? "u32(%s(&%%s[$0], @1))" : "%s(&%%s[$0], $1)", name);
  return noted(a, operate(a, format, IR_TYPE_I32, INTRINSIC_WRITES, 2, (IrValue *[]){index, value}));
}

static IrValue *read_element(const Accessor *a, IrValue *index) {
  const char *format = !a->array->is_atomic           ? "%s[$0]"
                       : has_signed_atomics(a->array) ? "u32(atomicLoad(&%s[$0]))"
                                                      : "atomicLoad(&%s[$0])";
  return noted(a, operate(a, format, a->type, INTRINSIC_READS, 1, &index));
}

static void write_element(const Accessor *a, IrValue *index, IrValue *value) {
  if (a->array->is_ordered) {
    atomic(a, "atomicExchange", index, value);
    return;
  }
  const char *format = !a->array->is_atomic           ? "%s[$0] = $1"
                       : has_signed_atomics(a->array) ? "atomicStore(&%s[$0], @1)"
                                                      : "atomicStore(&%s[$0], $1)";
  operate(a, format, IR_TYPE_VOID, INTRINSIC_WRITES, 2, (IrValue *[]){index, value});
}

static IrValue *as_type(IrBuilder *b, IrValue *value, IrKind kind) {
  if (value->op == IR_BITCAST && ir_same_type(value->operands[0]->type, ir_type(kind, 1))) return value->operands[0];
  return ir_convert(b, IR_BITCAST, ir_type(kind, 1), value);
}

/* The word of memory that holds the access's byte `at`. */
static IrValue *read_word(Accessor *a, uint32_t at) {
  const Access *access = a->access;
  if (a->width > 4 && access->modulus < a->width) {
    IrValue *component = ir_binary_bits(a->b, IR_AND, offset_in_units(a, at, 4), a->width / 4 - 1);
    return operate(a, "%s[$0][$1]", IR_TYPE_I32, 0, 2, (IrValue *[]){offset_in_units(a, at, a->width), component});
  }
  uint32_t place = access->remainder + at;
  if (!a->element || access->modulus < a->width || a->element_number != place / a->width)
    a->element = read_element(a, offset_in_units(a, at, a->width));
  a->element_number = place / a->width;
  return as_type(a->b, ir_extract(a->b, a->element, place % a->width / 4), IR_I32);
}

static Piece piece_at(const Access *access, uint32_t at) {
  uint32_t unit = access->modulus < 4 ? access->modulus : 4, size = ir_size(access->type) - at;
  uint32_t in_memory = unit - (access->remainder + at) % unit, in_value = 4 - at % 4;
  if (in_memory < size) size = in_memory;
  return (Piece){at, in_value < size ? in_value : size};
}

static uint32_t mask_of(Piece piece) { return UINT32_MAX >> (32 - 8 * piece.size); }

static IrValue *bit_in_word(const Accessor *a, Piece piece) {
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

static IrValue *load(Accessor *a) {
  IrBuilder *b = a->b;
  IrType type = a->access->type;
  IrValue *words[MAX_WORDS] = {0}, *lanes[IR_MAX_LANES] = {0};
  for (uint32_t at = 0; at < ir_size(type);) {
    Piece piece = piece_at(a->access, at);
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

/* In shared memory, first clears the bits that have to be clear and then sets the others. Neighbours are never
 * touched, and items that store the same value at once leave that value. */
static void store_piece(const Accessor *a, Piece piece, IrValue *word) {
  IrBuilder *b = a->b;
  IrValue *shift = bit_in_word(a, piece), *index = offset_in_units(a, piece.at, 4);
  IrValue *bits = ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_USHR, word, piece.at % 4 * 8ULL), mask_of(piece));
  bits = ir_binary(b, IR_SHL, bits, shift);
  IrValue *others = ir_unary(b, IR_NOT, ir_binary(b, IR_SHL, ir_i32(b, mask_of(piece)), shift));
  if (a->location->is_shared) {
    atomic(a, "atomicAnd", index, ir_binary(b, IR_OR, others, bits));
    atomic(a, "atomicOr", index, bits);
  } else {
    write_element(a, index, ir_binary(b, IR_OR, ir_binary(b, IR_AND, read_element(a, index), others), bits));
  }
}

static void store(const Accessor *a, IrValue *value) {
  IrBuilder *b = a->b;
  IrValue *words[MAX_WORDS] = {0};
  for (uint32_t i = 0; i < value->type.lanes; i++)
    lane_into_words(b, value->op == IR_VECTOR ? value->operands[i] : ir_extract(b, value, i), words, i);
  for (uint32_t at = 0; at < ir_size(value->type);) {
    Piece piece = piece_at(a->access, at);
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

/* WGSL's exchange may fail for no reason: tries until it succeeds or meets another value than `expected`. With an
 * `op`, applies that to `value` and to whatever it meets instead. */
static IrValue *exchange_until_settled(const Accessor *a, IrValue *index, IrValue *expected, IrValue *value, IrOp op) {
  IrBuilder *b = a->b;
  bool is_plain = op == IR_ATOMIC_COMPARE_EXCHANGE;
  IrValue *loop = ir_begin_loop(b), *old = is_plain ? expected : ir_add_carried(b->function, loop, expected);
  if (!is_plain) value = ir_binary(b, op, old, value);
  const char *format = has_signed_atomics(a->array) ? "atomicCompareExchangeWeak(&%s[$0], @1, @2)"
                                                    : "atomicCompareExchangeWeak(&%s[$0], $1, $2)";
  IrValue *outcome =
      operate(a, format, IR_TYPE_I32, INTRINSIC_WRITES | INTRINSIC_UNTYPED, 3, (IrValue *[]){index, old, value});
  const char *member = has_signed_atomics(a->array) ? "u32($0.old_value)" : "$0.old_value";
  IrValue *met = noted(a, call_intrinsic(a->s, b, member, IR_TYPE_I32, INTRINSIC_READS, 1, &outcome));
  IrValue *is_done = call_intrinsic(a->s, b, "$0.exchanged", IR_TYPE_BOOL, INTRINSIC_READS, 1, &outcome);
  if (is_plain) is_done = ir_binary(b, IR_OR, is_done, ir_binary(b, IR_NE, met, expected));
  IrValue *branch = ir_begin_if(b, is_done);
  ir_break(b, loop, 1, &met);
  ir_end(b, branch);
  ir_continue(b, loop, !is_plain, &met);
  ir_end(b, loop);
  return ir_add_result(b->function, loop, IR_TYPE_I32);
}

static IrValue *modify(const Accessor *a, const IrValue *instruction) {
  static const struct {
    const char *name;
    IrOp op;
  } forms[] = {{"atomicExchange", IR_STORE}, {NULL, IR_SELECT},      {"atomicAdd", IR_ADD}, {"atomicSub", IR_SUB},
               {"atomicAnd", IR_AND},        {"atomicOr", IR_OR},    {"atomicXor", IR_XOR}, {"atomicMin", IR_UMIN},
               {"atomicMax", IR_UMAX},       {"atomicMin", IR_SMIN}, {"atomicMax", IR_SMAX}};
  _Static_assert(COUNT_OF(forms) == IR_ATOMIC_SMAX - IR_ATOMIC_EXCHANGE + 1, "one for each, in the order of ops.h");
  IrBuilder *b = a->b;
  IrOp op = forms[instruction->op - IR_ATOMIC_EXCHANGE].op;
  IrValue *index = offset_in_units(a, 0, 4), *value = instruction->operands[1];
  if (!a->location->is_shared) {
    IrValue *old = read_element(a, index);
    if (op == IR_SELECT)
      value = ir_select(b, ir_binary(b, IR_EQ, old, value), instruction->operands[2], old);
    else if (op != IR_STORE)
      value = ir_binary(b, op, old, value);
    write_element(a, index, value);
    return old;
  }
  if (op == IR_SELECT) return exchange_until_settled(a, index, value, instruction->operands[2], instruction->op);
  if ((op == IR_SMIN || op == IR_SMAX) && !has_signed_atomics(a->array))
    return exchange_until_settled(a, index, read_element(a, index), value, op);
  return atomic(a, forms[instruction->op - IR_ATOMIC_EXCHANGE].name, index, value);
}

IrValue *lower_access(Shader *s, IrBuilder *b, const Access *access, const Location *location) {
  const Array *array = location->array;
  IrType type = element_type(array);
  Accessor a = {s, b, access, location, array, ir_size(type), type, NULL, 0};
  const IrValue *instruction = access->instruction;
  switch (instruction->op) {
  case IR_LOAD:
  case IR_ATOMIC_LOAD: return load(&a);
  case IR_STORE:
  case IR_ATOMIC_STORE: store(&a, instruction->operands[1]); return NULL;
  default: return modify(&a, instruction);
  }
}
