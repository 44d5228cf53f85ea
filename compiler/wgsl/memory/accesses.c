/* Takes each access's address apart, and from the accesses chooses each array's type of element. */
#include "compiler/analysis/ranges.h"
#include "compiler/wgsl/memory/memory.h"

static bool is_atomic(const IrValue *value) { return ir_ops[value->op].shape == IR_SHAPE_ATOMIC; }

static bool writes(const IrValue *value) { return value->op != IR_LOAD && value->op != IR_ATOMIC_LOAD; }

/* The stated alignment is believed up to a word. Programs that cast a float pointer to float4 often lack more. */
static void find_alignment(Access *access, Ranges *ranges, uint32_t root_bits) {
  uint32_t bits = root_bits | WIDEST_ELEMENT;
  for (uint32_t i = 0; i < access->term_count; i++) {
    AddressTerm term = access->terms[i];
    bits |= (uint32_t)((uint64_t)term.scale << range_trailing_zeros(range_at(ranges, term.value, access->instruction)));
  }
  const IrValue *instruction = access->instruction;
  uint32_t stated = is_atomic(instruction) || instruction->align > 4 ? 4 : instruction->align;
  access->modulus = bits & -bits;
  access->remainder = access->constant % access->modulus;
  if (access->modulus >= stated) return;
  access->modulus = access->remainder ? 1 : stated;
  access->remainder = 0;
}

static void add_access(Memory *m, Analyses *analyses, IrValue *value) {
  Compilation *c = m->s->c;
  /* An index stays whole, since the arithmetic in it may wrap around. */
  Address address = address_terms(value->operands[0], TERMS_OF_OFFSETS);
  Origin origin = m->origins[analyses->function->index][address.base->id];
  Access access = {.function = analyses->function,
                   .instruction = value,
                   .root = address.base,
                   .groups = origin.classes & groups_in(value->operands[0]->type.space),
                   .object = origin.object,
                   .is_direct = object_at(m, address.base) != NULL,
                   .terms = arena_copy(c, address.terms, address.term_count * sizeof *address.terms),
                   .term_count = address.term_count,
                   .constant = address.constant,
                   .type = accessed_type(value)};
  if (is_atomic(value) && access.type.kind == IR_I64)
    compilation_fail(c, "kernel '%s' uses 64-bit atomics, which the GPU device does not have", m->s->entry->name);
  if (writes(value)) access.groups &= ~(GROUP_BIT(GROUP_ARGUMENTS) | GROUP_BIT(GROUP_CONSTANTS));
  find_alignment(&access, require_ranges(analyses), origin.offset_bits);
  LIST_PUSH(c, m->accesses, access);
}

void collect_accesses(Memory *m) {
  for (uint32_t i = 0; i < m->function_count; i++) {
    Analyses analyses = analyses_of(m->functions[i]);
    IR_WALK(value, m->functions[i]) {
      if (is_access(value)) add_access(m, &analyses, value);
      if (value->op != IR_FENCE) continue;
      m->fences |= ir_is_constant(value->operands[0]) ? (uint32_t)value->operands[0]->bits : UINT32_MAX;
    }
  }
}

uint32_t candidate_regions(const Memory *m, const Access *access, Region **regions) {
  uint32_t count = 0;
  for (uint32_t group = GROUP_COUNT; group--;)
    if (access->groups & GROUP_BIT(group))
      regions[count++] = access->object ? access->object->region : m->groups[group];
  return count;
}

static uint32_t widest_fit(const Access *access, uint32_t size) {
  uint32_t bits = access->modulus | access->remainder | size;
  return bits & -bits;
}

static void constrain(const Memory *m, const Access *access, const Region *region) {
  Array *array = region->array;
  const IrValue *value = access->instruction;
  uint32_t size = ir_size(access->type), fit = widest_fit(access, size);
  /* A load may take a part of an element, if it is known which. A store may not: its neighbours could be lost. */
  uint32_t allowed = writes(value) ? fit : access->modulus;
  uint32_t wanted = size == 12 ? widest_fit(access, WIDEST_ELEMENT) : fit;
  if (allowed < array->allowed_width) array->allowed_width = allowed;
  if (wanted > array->wanted_width) array->wanted_width = wanted;
  array->is_written |= writes(value);
  array->has_integers |= access->type.kind != IR_F32 || fit < 4;
  if (region->group == GROUP_PRIVATE) return;
  array->is_atomic |= is_atomic(value) || value->flags & IR_VOLATILE || (writes(value) && fit < 4);
  array->is_ordered |= m->fences & (region->group == GROUP_LOCAL ? IR_FENCE_LOCAL : IR_FENCE_GLOBAL);
  array->has_signed_order |= value->op == IR_ATOMIC_SMIN || value->op == IR_ATOMIC_SMAX;
  array->has_unsigned_order |= value->op == IR_ATOMIC_UMIN || value->op == IR_ATOMIC_UMAX;
}

void choose_elements(Memory *m) {
  for (uint32_t i = 0; i < m->accesses.count; i++) {
    Region *regions[GROUP_COUNT];
    const Access *access = &m->accesses.items[i];
    for (uint32_t j = candidate_regions(m, access, regions); j--;) constrain(m, access, regions[j]);
  }
  for (uint32_t i = 0; i < m->s->arrays.count; i++) {
    Array *array = m->s->arrays.items[i];
    /* What nobody writes needs no atomics to be read. */
    array->is_ordered &= array->is_written;
    array->is_atomic = array->is_ordered || (array->is_atomic && array->is_written);
    if (array->is_ordered && (!m->s->ordered || array->kind == ARRAY_STORAGE)) m->s->ordered = array;
    array->has_integers |= array->is_atomic;
    if (array->kind == ARRAY_STORAGE && array->is_written) m->s->result.writable_bindings |= 1U << array->binding;
  }
}
