/* Takes each access's address apart, and from the accesses chooses each array's type of element. */
#include "compiler/analysis/ranges.h"
#include "compiler/wgsl/memory/memory.h"

static bool is_atomic(const IrValue *value) { return ir_ops[value->op].shape == IR_SHAPE_ATOMIC; }

static bool writes(const IrValue *value) { return value->op != IR_LOAD && value->op != IR_ATOMIC_LOAD; }

/* The stated alignment is believed up to a word. Programs that cast a float pointer to float4 often lack more. */
static void take_apart(Compilation *c, Access *access, const Address *address, Ranges *ranges, uint32_t root_bits) {
  access->terms = arena_copy(c, address->terms, address->term_count * sizeof *address->terms);
  access->term_count = address->term_count;
  access->constant = address->constant;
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
  Address address = address_terms(value->operands[0], TERMS_OF_OFFSETS);
  Origin origin = m->origins[analyses->function->index][address.base->id];
  Access access = {.function = analyses->function,
                   .instruction = value,
                   .root = address.base,
                   .groups = origin.classes & groups_in(value->operands[0]->type.space),
                   .object = origin.object,
                   .is_direct = object_at(m, address.base) != NULL,
                   .has_aligned_root = origin.offset_bits % 4 == 0,
                   .type = accessed_type(value)};
  if (is_atomic(value) && access.type.kind == IR_I64)
    compilation_fail(c, "kernel '%s' uses 64-bit atomics, which the GPU device does not have", m->s->entry->name);
  if (writes(value)) access.groups &= ~(GROUP_BIT(GROUP_ARGUMENTS) | GROUP_BIT(GROUP_CONSTANTS));
  take_apart(c, &access, &address, require_ranges(analyses), origin.offset_bits);
  /* An index stays whole, unless its parts show which part of a word or a vec4 it means, as in `4 * i + 1`. */
  bool is_narrow = access.modulus < 4 || ir_size(access.type) % 4;
  if (is_narrow || (!writes(value) && ir_size(access.type) < WIDEST_ELEMENT)) {
    Access split = access;
    split.may_wrap = true;
    address = address_terms(value->operands[0], TERMS_OF_SUMS);
    take_apart(c, &split, &address, require_ranges(analyses), origin.offset_bits);
    if (!is_narrow) split.unsplit = arena_copy(c, &access, sizeof access);
    if (split.modulus >= (is_narrow ? 4 : WIDEST_ELEMENT) && address.base == access.root) access = split;
  }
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
  if (size < WIDEST_ELEMENT) array->placed_loads += access->modulus == WIDEST_ELEMENT ? 1 : -1;
  if (allowed < array->allowed_width) array->allowed_width = allowed;
  if (wanted > array->wanted_width) array->wanted_width = wanted;
  array->is_written |= writes(value);
  array->has_integers |= access->type.kind != IR_F32 || fit < 4;
  /* A store in a loop, or of several pieces, counts as two. */
  if (writes(value) && fit < 4) array->narrow_stores += 1 + (size > fit || loops_around(value));
  uint32_t lane = ir_size(ir_lane_type(access->type));
  if (value->op != IR_STORE && lane > array->widest_lane) array->widest_lane = lane;
  array->fits |= fit;
  array->has_distant_access |= access->function != m->s->entry || region->in_scratch;
  if (region->group == GROUP_PRIVATE) return;
  array->needs_atomics |= is_atomic(value) || value->flags & IR_VOLATILE;
  array->is_atomic |= array->needs_atomics || (writes(value) && fit < 4);
  array->is_ordered |= m->fences & (region->group == GROUP_LOCAL ? IR_FENCE_LOCAL : IR_FENCE_GLOBAL);
  array->has_signed_order |= value->op == IR_ATOMIC_SMIN || value->op == IR_ATOMIC_SMAX;
  array->has_unsigned_order |= value->op == IR_ATOMIC_UMIN || value->op == IR_ATOMIC_UMAX;
}

/* A small array of bytes or shorts takes a word for each, which saves a narrow store its load or its atomics. */
static void choose_cells(Memory *m, Array *array) {
  enum { LARGEST_PRIVATE = 512 };
  Shader *s = m->s;
  uint32_t cell = array->fits & -array->fits;
  if (!array->narrow_stores || array->widest_lane > cell || !array->size) return;
  uint32_t size = array->size * (4 / cell), growth = size - array->size;
  if (array->kind == ARRAY_PRIVATE) {
    if (size > LARGEST_PRIVATE || growth > m->private_room) return;
    m->private_room -= growth;
  } else {
    if (s->is_generic || s->used_storage + s->reserved_storage + growth > DEFAULT_WORKGROUP_STORAGE) return;
    s->used_storage += growth;
  }
  array->cell = cell;
  array->size = size;
  array->is_atomic = false;
}

/* Loads from the same vec4 become one. The others choose a component as they run, which only a buffer that the shader
 * does not write allows. */
static void widen(Array *array) {
  enum { LEAST_PLACED_LOADS = 3 };
  if (array->kind != ARRAY_STORAGE || array->is_written || array->placed_loads < LEAST_PLACED_LOADS) return;
  array->has_integers |= array->allowed_width < WIDEST_ELEMENT;
  array->wanted_width = array->allowed_width = WIDEST_ELEMENT;
}

void choose_elements(Memory *m) {
  for (uint32_t i = 0; i < m->accesses.count; i++) {
    Region *regions[GROUP_COUNT];
    const Access *access = &m->accesses.items[i];
    for (uint32_t j = candidate_regions(m, access, regions); j--;) constrain(m, access, regions[j]);
  }
  for (uint32_t i = 0; i < m->s->arrays.count; i++) {
    Array *array = m->s->arrays.items[i];
    widen(array);
    /* What nobody writes needs no atomics to be read. */
    array->is_ordered &= array->is_written;
    array->is_atomic = array->is_ordered || (array->is_atomic && array->is_written);
    if (array->is_ordered && (!m->s->ordered || array->kind == ARRAY_STORAGE)) m->s->ordered = array;
    array->has_integers |= array->is_atomic;
    if (!array->needs_atomics && !array->is_ordered) {
      choose_cells(m, array);
      array->combines_stores = array->kind == ARRAY_STORAGE && array->narrow_stores > 1 && !array->has_distant_access;
    }
    if (array->kind == ARRAY_STORAGE && array->is_written) m->s->result.writable_bindings |= 1U << array->binding;
  }
}
