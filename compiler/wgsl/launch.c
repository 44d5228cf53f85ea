/* The work done for each launch: its cache key, its dispatches and its uniform block. */
#include "compiler/wgsl/launch.h"

#include "compiler/kernel/sub_groups.h"
#include "compiler/support/compilation.h"

#include <string.h>

enum { MAX_GROUPS_PER_DIMENSION = 65535, KEY_ALIGNMENT_SHIFT = 8 };

uint32_t launch_segment_address(const WclSlot *slot) {
  if (slot->offset == WCL_BLOCK_CONSTANTS) return WGSL_CONSTANTS_ADDRESS;
  return slot->offset == WCL_BLOCK_GLOBALS ? WGSL_GLOBALS_ADDRESS : 0;
}

bool launch_has_uniform_groups(const WgslLaunch *launch) {
  for (uint32_t d = 0; d < 3; d++)
    if (launch->global_size[d] % launch->local_size[d]) return false;
  return true;
}

Fit launch_fit(const WgslLaunch *launch, uint32_t dimension) {
  enum { LEAST_GROUP = 32 * MOST_ITEMS_PER_INVOCATION, LEAST_GROUPS_WITH_A_PART = 8 };
  const uint32_t *local = launch->local_size;
  uint32_t global = launch->global_size[dimension], grown = local[dimension] * MOST_ITEMS_PER_INVOCATION;
  if (launch->scale < WGSL_LARGE || (!dimension && launch->global_offset[0] % MOST_ITEMS_PER_INVOCATION))
    return FIT_NOT;
  if (!launch->kernel->sees_groups)
    return global % grown == 0 ? FIT_WHOLLY : global / grown >= LEAST_GROUPS_WITH_A_PART ? FIT_PARTLY : FIT_NOT;
  bool divides = local[dimension] % MOST_ITEMS_PER_INVOCATION == 0;
  return divides && local[0] * local[1] * local[2] >= LEAST_GROUP ? FIT_WHOLLY : FIT_NOT;
}

/* The margins are for padding, and for the copies of a function's variables that inlining makes. */
bool launch_allows_scratch(const WgslLaunch *launch) {
  const WclKernel *kernel = launch->kernel;
  uint64_t local = kernel->local_size + (uint64_t)kernel->uses_sub_groups * MAX_EXCHANGE_BYTES;
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    if (kernel->slots[i].space == WCL_LOCAL) local += launch->places[i].size + (uint64_t)WGSL_OFFSET_ALIGN;
  return kernel->private_size > PRIVATE_STORAGE / 4 || local > launch->workgroup_storage / 4 * 3;
}

uint32_t wgsl_binding_budget(const WgslLaunch *launch, uint32_t storage_buffers) {
  uint32_t budget = storage_buffers < WGSL_MAX_BINDINGS ? storage_buffers : WGSL_MAX_BINDINGS;
  return budget - launch_allows_scratch(launch);
}

static bool has_distinct_buffers(const WgslLaunch *launch) {
  uint32_t used = 0, written = 0;
  for (uint32_t i = 0; i < launch->kernel->slot_count; i++) {
    const WclSlot *slot = &launch->kernel->slots[i];
    if (slot->space == WCL_LOCAL || launch->places[i].binding == WGSL_NO_BINDING) continue;
    uint32_t bit = 1U << launch->places[i].binding;
    if (bit & (slot->writes ? used : written)) return false;
    used |= bit;
    if (slot->writes) written |= bit;
  }
  return true;
}

Specialization launch_specialization(const WgslLaunch *launch) {
  Specialization known =
      specialize_for(launch->kernel, launch->local_size, launch->global_size, NULL, launch->arguments);
  known.distinct_buffers = has_distinct_buffers(launch);
  if (launch->scale >= WGSL_MEDIUM)
    known.pitch_zeros = measure_pitches(launch->kernel, launch->arguments, launch->global_size[0]);
  return known;
}

uint32_t wgsl_key_words(const WclKernel *kernel) { return SPECIALIZATION_WORDS + 2 + kernel->slot_count; }

/* Beyond the specialization, a shader depends on how its memory is laid out. */
void wgsl_key(const WgslLaunch *launch, uint32_t *key) {
  const WclKernel *kernel = launch->kernel;
  Specialization known = launch_specialization(launch);
  memcpy(key, &known, sizeof known);
  key += SPECIALIZATION_WORDS;
  *key++ = launch->workgroup_storage;
  *key++ = launch->scale | launch_fit(launch, 0) << 2 | launch_fit(launch, 1) << 4;
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    const WgslPlace *place = &launch->places[i];
    *key++ = kernel->slots[i].space == WCL_LOCAL
                 ? place->size
                 : place->binding | (place->offset ? place_alignment(place) << KEY_ALIGNMENT_SHIFT : 0);
  }
}

bool wgsl_generic_serves(const WgslLaunch *launch) {
  const WclKernel *kernel = launch->kernel;
  uint32_t bindings = 0;
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    const WgslPlace *place = &launch->places[i];
    if (kernel->slots[i].space == WCL_LOCAL ? !place->size : place->binding != bindings++ || place->offset)
      return false;
  }
  const uint32_t *size = launch->local_size;
  if (kernel->uses_sub_groups && size[0] * size[1] * size[2] > MAX_EXCHANGING_ITEMS) return false;
  /* A shader that has subgroups, or knows the formats of its images, is much faster. */
  if (launch_uses_subgroups(launch)) return false;
  Specialization known = launch_specialization(launch);
  return !known.format_count && known.uniform_groups && !launch_allows_scratch(launch);
}

static uint32_t group_count(const WgslLaunch *launch, uint32_t d) {
  return launch->global_size[d] / launch->local_size[d] + (launch->global_size[d] % launch->local_size[d] != 0);
}

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

bool wgsl_next_dispatch(const WgslLaunch *launch, uint32_t max_groups, WgslDispatch *dispatch) {
  uint32_t counts[3];
  for (uint32_t d = 0; d < 3; d++) counts[d] = group_count(launch, d);
  if (!counts[0] || !counts[1] || !counts[2]) return false;
  if (dispatch->groups[0]) {
    uint32_t d = 0;
    for (; d < 3 && (dispatch->first_group[d] += dispatch->groups[d]) == counts[d]; d++) dispatch->first_group[d] = 0;
    if (d == 3) return false;
  }
  /* A box grows along a dimension only when it spans those below, so `max_groups` may change between calls. */
  uint32_t room = max_groups;
  for (uint32_t d = 0; d < 3; d++) {
    uint32_t groups = smaller(smaller(counts[d] - dispatch->first_group[d], room), MAX_GROUPS_PER_DIMENSION);
    dispatch->groups[d] = groups;
    room = groups == counts[d] ? room / groups : 1;
  }
  return true;
}

uint32_t wgsl_uniform_size(const WclKernel *kernel) {
  return (uint32_t)(sizeof(UniformRange) + kernel->slot_count * sizeof(UniformPlace)) + kernel->block_size;
}

static void fill_range(const WgslLaunch *launch, const WgslDispatch *dispatch, UniformRange *range) {
  *range = (UniformRange){.work_dim = launch->dimensions};
  for (uint32_t d = 0; d < 3; d++) {
    range->first_item[d] = launch->global_offset[d] + dispatch->first_group[d] * launch->local_size[d];
    range->first_group[d] = dispatch->first_group[d];
    range->global_size[d] = launch->global_size[d];
    range->global_offset[d] = launch->global_offset[d];
    range->group_count[d] = group_count(launch, d);
    range->dispatch_size[d] = dispatch->groups[d];
  }
}

static bool is_bound(const WgslLaunch *launch, uint32_t slot) {
  return launch->kernel->slots[slot].space != WCL_LOCAL && launch->places[slot].binding != WGSL_NO_BINDING;
}

/* Lays the bindings out in order. Where they do not fit, returns false and puts each at the lowest address. */
static bool lay_out_bindings(const WgslLaunch *launch, uint32_t *origins) {
  uint64_t extents[WGSL_MAX_BINDINGS] = {0};
  bool fits = true;
  for (uint32_t i = 0; i < launch->kernel->slot_count; i++) {
    if (!is_bound(launch, i)) continue;
    const WgslPlace *place = &launch->places[i];
    /* A segment's room is as large as its address. */
    uint32_t segment = launch_segment_address(&launch->kernel->slots[i]);
    uint64_t end = (uint64_t)place->offset + place->size;
    if (segment) fits &= place->size <= segment;
    if (!segment && end > extents[place->binding]) extents[place->binding] = end;
  }
  uint64_t next = WGSL_BUFFERS_ADDRESS;
  for (uint32_t i = 0; i < WGSL_MAX_BINDINGS; i++) {
    origins[i] = (uint32_t)next;
    next += (extents[i] / WGSL_OFFSET_ALIGN + 1) * WGSL_OFFSET_ALIGN;
  }
  fits &= next <= UINT32_MAX;
  for (uint32_t i = 0; i < WGSL_MAX_BINDINGS && !fits; i++) origins[i] = WGSL_BUFFERS_ADDRESS;
  return fits;
}

const char *wgsl_fill_uniform(const WgslShader *shader, const WgslLaunch *launch, const WgslDispatch *dispatch,
                              void *block) {
  const WclKernel *kernel = launch->kernel;
  uint32_t origins[WGSL_MAX_BINDINGS];
  if (!lay_out_bindings(launch, origins) && shader->uses_addresses)
    return "the kernel stores, compares or chooses between pointers to its buffers, and together they do not fit in "
           "a 32-bit address space";
  UniformRange *range = block;
  fill_range(launch, dispatch, range);
  UniformPlace *places = (UniformPlace *)(range + 1);
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    const WgslPlace *place = &launch->places[i];
    places[i] = (UniformPlace){0};
    if (!is_bound(launch, i)) continue;
    uint32_t segment = launch_segment_address(&kernel->slots[i]);
    uint32_t origin = segment ? segment - place->offset : origins[place->binding];
    places[i] = (UniformPlace){origin + place->offset, place->offset / place_alignment(place), origin, 0};
  }
  memcpy(places + kernel->slot_count, launch->arguments, kernel->block_size);
  return NULL;
}
