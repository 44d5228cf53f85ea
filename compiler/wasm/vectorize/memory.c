/* Loads and stores. The address says which kind each becomes:
 *
 *   uniform    a scalar access
 *   linear     a vector's, or a strided one
 *   guarded    `if guard likely { as if linear } else { as if varying }`
 *   varying    a gather or a scatter
 *
 * A linear load also reads for its inactive lanes, where that is sure not to trap. */
#include "compiler/wasm/vectorize/vectorizer.h"

/* The most that the lanes of a partly active load may spread, for it to go without its mask. */
enum { MAX_UNMASKED_SPAN = 4096, CACHE_LINE = 64 };

static bool is_contiguous(Variation line, IrType element) {
  return !line.factor && line.stride == (int32_t)ir_size(element);
}

static IrValue *with_flags_of(const IrValue *original, IrValue *access) {
  access->flags = original->flags & IR_VOLATILE;
  return access;
}

static void note_stride(Vectorizer *v, const IrValue *access, IrType element) {
  Variation line = variation(v, access->operands[0]);
  if (!is_in_scratch(access->operands[0]) && (line.factor || line.stride >= CACHE_LINE))
    v->unit->needs.prefers_tiles = true;
  if (line.stride && !is_contiguous(line, element) &&
      !(access->op == IR_LOAD && !line.factor && is_dense(line.stride, ir_size(element))))
    add_note(v, access, access->op == IR_LOAD ? NOTE_GATHER : NOTE_SCATTER);
}

static IrValue *load_line(Vectorizer *v, const IrValue *load) {
  IrBuilder *b = &v->b;
  Variation line = variation(v, load->operands[0]);
  IrType type = wide_type(v, load->type);
  IrValue *first = scalar_of(v, load->operands[0]);
  note_stride(v, load, load->type);
  if (!line.stride) return broadcast(v, copy_as_scalar(v, load));
  if (is_contiguous(line, load->type)) return with_flags_of(load, ir_load(b, type, first, 1));
  return with_flags_of(load, ir_emit(b, IR_STRIDED_LOAD, type, 2, (IrValue *[]){first, stride_of(v, line)}));
}

static IrValue *gather(Vectorizer *v, const IrValue *load) {
  uint32_t offset;
  IrValue *addresses = vector_of(v, peel_offset(load->operands[0], &offset));
  add_note(v, load, NOTE_GATHER);
  return with_flags_of(load, ir_emit_immediate(&v->b, IR_GATHER, wide_type(v, load->type), offset, 2,
                                               (IrValue *[]){addresses, active_lanes(v)}));
}

/* Whether reading a little past the active lanes is sure not to trap. */
static IrValue *is_in_memory(Vectorizer *v, const IrValue *address) {
  IrBuilder *b = &v->b;
  uint32_t offset;
  IrValue *base = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, scalar_of(v, peel_offset(address, &offset)));
  IrBuilder entry = {b->function, &b->function->body, b->function->body.first, {0}};
  if (!v->last_safe_address)
    v->last_safe_address =
        ir_binary_bits(&entry, IR_SUB, ir_query(&entry, IR_MEMORY_END, 0), MAX_UNMASKED_SPAN + MAX_GLOBAL_OFFSET);
  return ir_binary(b, IR_ULE, base, v->last_safe_address);
}

static IrValue *load_lanes(Vectorizer *v, const IrValue *load) {
  const IrValue *address = load->operands[0];
  Variation line = variation(v, address);
  uint64_t span = (uint64_t)(uint32_t)line.stride * (v->width - 1) + ir_size(load->type);
  bool is_padded = is_in_scratch(address) && span <= SCRATCH_PADDING;
  bool may_stray = line.factor || (!is_padded && (span > MAX_UNMASKED_SPAN || is_in_scratch(address)));
  if (is_varying(line) || (v->mask && may_stray)) return gather(v, load);
  IrValue *holds = v->forms[address->id].guard;
  if (v->mask && !is_padded && line.stride) holds = both(v, holds, is_in_memory(v, address));
  if (!holds) return load_line(v, load);
  LikelyIf likely = begin_likely(v, holds);
  begin_rare(v, &likely, load_line(v, load));
  return end_rare(v, &likely, gather(v, load));
}

void vectorize_load(Vectorizer *v, const IrValue *load) {
  define(v, load, is_widened(v, load) ? load_lanes(v, load) : copy_as_scalar(v, load));
}

static void store_line(Vectorizer *v, const IrValue *store, IrValue *values) {
  Variation line = variation(v, store->operands[0]);
  IrValue *first = scalar_of(v, store->operands[0]);
  note_stride(v, store, store->operands[1]->type);
  if (!v->mask && is_contiguous(line, store->operands[1]->type))
    ir_store(&v->b, first, values, 1);
  else
    ir_emit(&v->b, IR_STRIDED_STORE, IR_TYPE_VOID, 4,
            (IrValue *[]){first, values, stride_of(v, line), active_lanes(v)});
}

static void scatter(Vectorizer *v, const IrValue *store, IrValue *values) {
  uint32_t offset;
  IrValue *addresses = vector_of(v, peel_offset(store->operands[0], &offset));
  add_note(v, store, NOTE_SCATTER);
  ir_emit_immediate(&v->b, IR_SCATTER, IR_TYPE_VOID, offset, 3, (IrValue *[]){addresses, values, active_lanes(v)});
}

void vectorize_store(Vectorizer *v, const IrValue *store) {
  const IrValue *address = store->operands[0];
  Variation line = variation(v, address);
  if (is_uniform(line) && is_uniform(variation(v, store->operands[1]))) {
    copy_as_scalar(v, store);
    return;
  }
  IrValue *values = vector_of(v, store->operands[1]);
  if (is_varying(line)) {
    scatter(v, store, values);
  } else if (line.kind == VARIATION_LINEAR) {
    store_line(v, store, values);
  } else {
    LikelyIf likely = begin_likely(v, v->forms[address->id].guard);
    store_line(v, store, values);
    begin_rare(v, &likely, NULL);
    scatter(v, store, values);
    end_rare(v, &likely, NULL);
  }
}
