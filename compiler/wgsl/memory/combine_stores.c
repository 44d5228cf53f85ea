/* Gathers an invocation's narrow stores to one word, and writes them once it goes on to another word, meets a barrier
 * or ends. A whole word is then one plain store, and only a part of one costs two atomic operations. What is pending
 * lies in three variables, so this needs no proof about the addresses, and where they are known it folds away.
 *
 *   store_bytes %i, 0x00ff, %x         write what is pending; index = %i; mask = 0x00ff; bits = %x
 *   store_bytes %j, 0xff00, %y    =>   if (index != %j) { write what is pending; index = %j }; mask |= 0xff00; bits |=
 * %y %v = load %k                       %v = load %k, with the pending bits if index == %k */
#include "compiler/opt/opt.h"
#include "compiler/wgsl/memory/memory.h"

enum { INDEX, MASK, BITS, FIELDS };

typedef struct Combiner {
  Shader *s;
  Array *array;
  /* The addresses of the variables. */
  IrValue *pending[FIELDS];
} Combiner;

static IrValue *get(const Combiner *c, IrBuilder *b, int field) {
  return ir_load(b, IR_TYPE_I32, c->pending[field], 4);
}

static void set(const Combiner *c, IrBuilder *b, int field, IrValue *value) {
  ir_store(b, c->pending[field], value, 4);
}

static void forget(const Combiner *c, IrBuilder *b) {
  for (int field = MASK; field <= BITS; field++) set(c, b, field, ir_i32(b, 0));
}

static void flush(const Combiner *c, IrBuilder *b) {
  IrValue *index = get(c, b, INDEX), *mask = get(c, b, MASK), *bits = get(c, b, BITS);
  IrValue *whole = ir_begin_if(b, ir_binary_bits(b, IR_EQ, mask, UINT32_MAX));
  call_intrinsic(c->s, b, INTRINSIC_ATOMIC_STORE, c->array->index, IR_TYPE_VOID, (IrValue *[]){index, bits});
  ir_begin_else(b, whole);
  IrValue *part = ir_begin_if(b, ir_binary_bits(b, IR_NE, mask, 0));
  store_bytes_atomically(c->s, b, c->array, index, mask, bits);
  ir_end(b, part);
  ir_end(b, whole);
  forget(c, b);
}

static IrValue *merged(IrBuilder *b, IrValue *word, IrValue *mask, IrValue *bits) {
  return ir_binary(b, IR_OR, ir_binary(b, IR_AND, word, ir_unary(b, IR_NOT, mask)), bits);
}

static void gather(const Combiner *c, IrBuilder *b, IrValue *index, IrValue *mask, IrValue *bits) {
  /* A store to a word's first byte mostly starts a new word, and saying so keeps the masks constant. */
  bool starts = ir_is_constant(mask) && mask->bits & 1;
  IrValue *moves = ir_begin_if(b, starts ? ir_bool(b, true) : ir_binary(b, IR_NE, get(c, b, INDEX), index));
  flush(c, b);
  ir_end(b, moves);
  set(c, b, INDEX, index);
  set(c, b, MASK, ir_binary(b, IR_OR, get(c, b, MASK), mask));
  set(c, b, BITS, merged(b, get(c, b, BITS), mask, bits));
}

static IrValue *forward(const Combiner *c, IrBuilder *b, const IrValue *load) {
  IrValue *word = ir_call(b, load->callee, 1, load->operands);
  IrValue *is_pending = ir_binary(b, IR_EQ, get(c, b, INDEX), load->operands[0]);
  return ir_select(b, is_pending, merged(b, word, get(c, b, MASK), get(c, b, BITS)), word);
}

static IrValue *combine(IrBuilder *b, IrValue *value, void *state) {
  const Combiner *c = state;
  if (value->op == IR_RETURN || value->op == IR_BARRIER) flush(c, b);
  const Intrinsic *intrinsic = intrinsic_of(c->s, value);
  if (!intrinsic || intrinsic->array != c->array) return NULL;
  IrValue *const *operands = value->operands;
  switch (intrinsic->kind) {
  case INTRINSIC_STORE_BYTES: gather(c, b, operands[0], operands[1], operands[2]); return operands[0];
  case INTRINSIC_ATOMIC_LOAD: return forward(c, b, value);
  case INTRINSIC_ATOMIC_STORE: {
    IrValue *overwrites = ir_begin_if(b, ir_binary(b, IR_EQ, get(c, b, INDEX), operands[0]));
    forget(c, b);
    ir_end(b, overwrites);
    return NULL;
  }
  default: refuse_operation(b->function, value->op);
  }
}

static IrValue *make_plain(IrBuilder *b, IrValue *value, void *state) {
  const Combiner *c = state;
  const Intrinsic *intrinsic = intrinsic_of(c->s, value);
  if (!intrinsic || intrinsic->array != c->array) return NULL;
  IntrinsicKind kind = intrinsic->kind == INTRINSIC_ATOMIC_LOAD ? INTRINSIC_LOAD : INTRINSIC_STORE;
  return call_intrinsic(c->s, b, kind, c->array->index, value->type, value->operands);
}

static bool stores_parts(const Combiner *c) {
  IR_WALK(value, c->s->entry) {
    const Intrinsic *intrinsic = intrinsic_of(c->s, value);
    if (intrinsic && intrinsic->array == c->array && intrinsic->kind == INTRINSIC_ATOMIC_OR) return true;
  }
  return false;
}

void combine_stores(Shader *s) {
  for (uint32_t i = 0; i < s->arrays.count; i++) {
    Combiner c = {.s = s, .array = s->arrays.items[i]};
    if (!c.array->combines_stores) continue;
    IrBuilder b = ir_builder_before(s->entry, s->entry->body.first);
    for (int field = 0; field < FIELDS; field++) {
      c.pending[field] = ir_address(&b, ir_new_private(s->entry, "pending", 4, 4));
      set(&c, &b, field, ir_i32(&b, 0));
    }
    ir_rewrite(s->entry, combine, &c);
    OPT_RUN(s->entry, opt_promote_variables);
    opt_clean(s->entry);
    /* With only whole words left, loads may use the cache again. */
    c.array->is_atomic = stores_parts(&c);
    if (!c.array->is_atomic) ir_rewrite(s->entry, make_plain, &c);
  }
}
