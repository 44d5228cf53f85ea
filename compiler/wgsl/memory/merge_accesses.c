/* Makes one access of neighbouring ones in a buffer, which drivers do not, as each has a bounds check of its own.
 *
 *   - Loads of bytes or shorts whose place in a word is not known: their words are then loaded and shifted once.
 *   - Stores that fill 8 or 16 bytes, as of a struct's members: the array can then be one of vectors.
 *
 *   store %p, %x; store (offset %p, 4), %y      =>      store %p, vector(%x, %y) */
#include "compiler/analysis/aliases.h"
#include "compiler/analysis/ranges.h"
#include "compiler/wgsl/memory/memory.h"

/* How many instructions ahead neighbours are looked for. */
enum { REACH = 400, LEAST_LOADS = 3 };

typedef struct Run {
  /* By their byte offset from the start. */
  IrValue *members[WIDEST_ELEMENT];
  /* The first load, or the last store. */
  IrValue *place;
  /* `lead` is from the first load's address to the start. */
  uint32_t lead, size;
} Run;

typedef struct Merger {
  Analyses analyses;
  const Origin *origins;
  /* By id. NULL unless it is an access that may be merged. */
  const Address **addresses;
  bool *is_taken;
  LIST(Run) runs;
} Merger;

static bool is_candidate(const IrValue *value) {
  if ((value->op != IR_LOAD && value->op != IR_STORE) || value->flags & IR_VOLATILE) return false;
  IrSpace space = value->operands[0]->type.space;
  IrType type = accessed_type(value);
  if (value->op == IR_LOAD)
    return (space == IR_GLOBAL || space == IR_CONSTANT_SPACE) && ir_lane_bits(type) < 32 && type.lanes == 1;
  return space == IR_GLOBAL && ir_lane_bits(type) >= 32 && ir_size(type) < WIDEST_ELEMENT && type.kind != IR_POINTER;
}

static bool find_distance(const Merger *m, const IrValue *from, const IrValue *to, uint32_t *bytes) {
  return to->op == from->op && m->addresses[to->id] &&
         address_distance(m->addresses[from->id], m->addresses[to->id], bytes);
}

static bool has_known_place(Merger *m, const IrValue *load) {
  const Address *address = m->addresses[load->id];
  uint32_t bits = address->base->op != IR_ARGUMENT && address->base->op != IR_ADDRESS;
  for (uint32_t i = 0; i < address->term_count; i++) {
    AddressTerm term = address->terms[i];
    bits |= (uint32_t)((uint64_t)term.scale
                       << range_trailing_zeros(range_at(require_ranges(&m->analyses), term.value, load)));
  }
  return bits % 4 == 0;
}

static bool ends_search(const IrValue *value) {
  return ir_op_is(value->op, IR_CONSTRUCT) || ir_op_is(value->op, IR_JUMP);
}

static bool find_loads(Merger *m, IrValue *first, Run *run) {
  IrValue *around[2 * WIDEST_ELEMENT] = {0}, *value = first;
  uint32_t size = ir_size(first->type), low = WIDEST_ELEMENT, high = low, count = 0, at;
  uint64_t classes = m->origins[first->operands[0]->id].classes;
  for (uint32_t i = 0; i < REACH && !ends_search(value) && !(alias_changed_by(value, m->origins) & classes);
       i++, value = value->next) {
    if (!find_distance(m, first, value, &at) || value->type.kind != first->type.kind || at % size ||
        m->is_taken[value->id])
      continue;
    at += WIDEST_ELEMENT;
    if (at >= low + WIDEST_ELEMENT || at + WIDEST_ELEMENT <= high || around[at]) continue;
    around[at] = value;
    low = at < low ? at : low;
    high = at > high ? at : high;
    count++;
  }
  *run = (Run){.place = first, .lead = low - WIDEST_ELEMENT, .size = high + size - low};
  for (at = low; at <= high; at++) run->members[at - low] = around[at];
  return count >= LEAST_LOADS && !has_known_place(m, first);
}

/* Each store moves down to the last, so nothing between may touch what they do. */
static bool find_stores(const Merger *m, IrValue *first, uint32_t size, Run *run) {
  uint32_t start = m->addresses[first->id]->constant % size, filled = 0, at;
  uint64_t classes = m->origins[first->operands[0]->id].classes;
  *run = (Run){.size = size};
  IrValue *value = first;
  for (uint32_t i = 0; i < REACH && !ends_search(value); i++, value = value->next) {
    if (!find_distance(m, first, value, &at)) {
      bool reads = value->op == IR_LOAD && m->origins[value->operands[0]->id].classes & classes;
      if (reads || alias_changed_by(value, m->origins) & classes || (value->op == IR_CALL && !value->callee->is_pure))
        return false;
      continue;
    }
    uint32_t own = ir_size(accessed_type(value));
    at += start;
    if (at >= size && 0 - at >= own) continue;
    uint32_t bytes = at < size && at % 4 == 0 ? ((1U << own) - 1) << at : UINT32_MAX;
    if (bytes & filled || bytes >> size || m->is_taken[value->id]) return false;
    run->members[at] = run->place = value;
    filled |= bytes;
    if (filled == (1U << size) - 1) return value != first;
  }
  return false;
}

static void merge_loads(IrBuilder *b, const Run *run, IrValue *start) {
  IrType type = run->place->type;
  IrValue *whole = ir_load(b, ir_type(type.kind, run->size / ir_size(type)), start,
                           run->place->align < ir_size(type) ? 1 : ir_size(type));
  IrValue *lanes[WIDEST_ELEMENT];
  for (uint32_t at = 0; at < run->size; at++)
    if (run->members[at]) (lanes[at] = ir_extract(b, whole, at / ir_size(type)))->name = run->members[at]->name;
  for (uint32_t at = 0; at < run->size; at++)
    if (run->members[at]) ir_replace(run->members[at], lanes[at]);
}

static void merge_stores(IrBuilder *b, const Run *run, IrValue *start) {
  IrKind kind = IR_F32;
  for (uint32_t at = 0; at < run->size; at += 4)
    if (run->members[at] && accessed_type(run->members[at]).kind != IR_F32) kind = IR_I32;
  IrValue *words[WIDEST_ELEMENT / 4];
  for (uint32_t at = 0; at < run->size; at += 4) {
    if (!run->members[at]) continue;
    IrValue *value = run->members[at]->operands[1];
    value = ir_convert(b, IR_BITCAST, ir_type(kind, ir_size(value->type) / 4), value);
    for (uint32_t i = 0; i < value->type.lanes; i++) words[at / 4 + i] = ir_extract(b, value, i);
  }
  ir_store(b, start, ir_vector(b, run->size / 4, words), run->members[0]->align);
  for (uint32_t at = 0; at < run->size; at += 4)
    if (run->members[at]) ir_remove(run->members[at]);
}

void merge_accesses(Shader *s, IrFunction *function) {
  Merger m = {.analyses = analyses_of(function), .origins = alias_classes(function)};
  m.addresses = SCRATCH_ARRAY(s->c, const Address *, function->value_count);
  m.is_taken = SCRATCH_ARRAY(s->c, bool, function->value_count);
  IR_WALK(value, function) {
    if (!is_candidate(value)) continue;
    Address *address = SCRATCH_ARRAY(s->c, Address, 1);
    *address = address_terms(value->operands[0], TERMS_OF_SUMS);
    m.addresses[value->id] = address;
  }
  IR_WALK(value, function) {
    Run run;
    if (!m.addresses[value->id] || m.is_taken[value->id]) continue;
    if (value->op == IR_LOAD ? !find_loads(&m, value, &run)
                             : !find_stores(&m, value, WIDEST_ELEMENT, &run) && !find_stores(&m, value, 8, &run))
      continue;
    SCRATCH_PUSH(s->c, m.runs, run);
    for (uint32_t at = 0; at < run.size; at++)
      if (run.members[at]) m.is_taken[run.members[at]->id] = true;
  }
  for (uint32_t i = 0; i < m.runs.count; i++) {
    const Run *run = &m.runs.items[i];
    IrBuilder b = ir_builder_before(function, run->place);
    if (run->place->op == IR_LOAD)
      merge_loads(&b, run, ir_offset_bytes(&b, run->place->operands[0], run->lead));
    else
      merge_stores(&b, run, run->members[0]->operands[0]);
  }
  ir_resolve_all(function);
}
