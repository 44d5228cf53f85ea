/* Gives every object a region, and every region an array and an address. */
#include "compiler/wgsl/memory/memory.h"

enum { OWN_PRIVATE_STORAGE = 64 };

typedef struct Piece {
  Region *region;
  const char *name;
  int32_t slot;
} Piece;
typedef LIST(Piece) Pieces;

static Region *new_region(Shader *s, uint32_t group) {
  Region *region = NEW(s->c, Region);
  region->group = group;
  return region;
}

static void place_buffers(Memory *m) {
  Shader *s = m->s;
  Array *bindings[WGSL_MAX_BINDINGS] = {0};
  for (uint32_t i = 0; i < m->objects.count; i++) {
    Object *object = m->objects.items[i];
    if (object->group < GROUP_CONSTANTS) continue;
    uint32_t binding = s->launch->places[object->slot].binding;
    if (!bindings[binding]) bindings[binding] = new_array(s, ARRAY_STORAGE, object->name);
    bindings[binding]->binding = binding;
    if (binding >= s->result.binding_count) s->result.binding_count = binding + 1;
    Region **region = &m->groups[object->group];
    if (!*region) *region = new_region(s, object->group);
    object->region = *region;
    object->region->array = bindings[binding];
    object->region->slot = (uint32_t)object->slot;
  }
}

static void place_arguments(Memory *m) {
  Object *block = argument_block(m);
  m->groups[GROUP_ARGUMENTS] = block->region = new_region(m->s, GROUP_ARGUMENTS);
  block->region->array = new_array(m->s, ARRAY_UNIFORM, "launch.arguments");
  block->region->array->size = block->size;
  block->region->address = ARGUMENTS_ADDRESS;
}

static uint32_t alignment_of(const Object *object) {
  return object->align > WIDEST_ELEMENT ? object->align : WIDEST_ELEMENT;
}

static uint32_t padded_size(const Object *object) { return align_up(object->size ? object->size : 1, WIDEST_ELEMENT); }

static void require_room(const Memory *m, uint32_t group, uint64_t size) {
  uint32_t room = group == GROUP_LOCAL ? WGSL_CONSTANTS_ADDRESS - LOCAL_ADDRESS : LOCAL_ADDRESS - PRIVATE_ADDRESS;
  if (size > room)
    compilation_fail(m->s->c, "kernel '%s' needs more than the %u MiB of %s memory that the GPU device can give it",
                     m->s->entry->name, room >> 20, group == GROUP_LOCAL ? "local" : "private");
}

/* Addresses go to the pooled objects first, which makes them one region. */
static Pieces form_regions(Memory *m, uint32_t group) {
  Shader *s = m->s;
  Pieces pieces = {0};
  uint32_t base = group == GROUP_LOCAL ? LOCAL_ADDRESS : PRIVATE_ADDRESS, next = 0;
  for (int pooled = 1; pooled >= 0; pooled--) {
    for (uint32_t i = 0; i < m->objects.count; i++) {
      Object *object = m->objects.items[i];
      if (object->group != group || object->is_pooled != pooled) continue;
      require_room(m, group, (uint64_t)next + object->size + object->align);
      next = align_up(next, alignment_of(object));
      object->region = pooled ? m->groups[group] : NULL;
      if (!object->region) {
        object->region = new_region(s, group);
        object->region->address = base + next;
        const char *pool = group == GROUP_LOCAL ? "local_memory" : "private_memory";
        LIST_PUSH(s->c, pieces, (Piece){object->region, pooled ? pool : object->name, pooled ? -1 : object->slot});
      }
      if (pooled) m->groups[group] = object->region;
      if (pooled && s->is_generic && object->slot >= 0)
        compilation_fail(s->c, "the shader of kernel '%s' depends on the sizes of its local arguments", s->entry->name);
      object->offset = base + next - object->region->address;
      object->region->size = object->offset + padded_size(object);
      bool has_open_size = s->is_generic && object->slot >= 0;
      next += has_open_size ? DEFAULT_WORKGROUP_STORAGE * 16 : padded_size(object);
    }
  }
  return pieces;
}

/* Moves the largest regions to the scratch buffer until the rest fit. Returns the bytes that it moved. */
static uint32_t spill(const Pieces *pieces, uint32_t limit, uint32_t *kept) {
  uint32_t spilled = 0;
  while (*kept > limit) {
    Region *largest = NULL;
    for (uint32_t i = 0; i < pieces->count; i++) {
      Region *region = pieces->items[i].region;
      if (!region->in_scratch && (!largest || region->size > largest->size)) largest = region;
    }
    if (!largest) break;
    largest->in_scratch = true;
    largest->scratch_offset = spilled;
    spilled += largest->size;
    *kept -= largest->size;
  }
  return spilled;
}

static uint32_t place_variables(Memory *m, uint32_t group, uint32_t limit, Array **scratch) {
  Shader *s = m->s;
  Pieces pieces = form_regions(m, group);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < pieces.count; i++) kept += pieces.items[i].region->size;
  /* The device keeps a binding free only when the launch allows scratch, but every device has the default number. */
  bool may_spill = launch_allows_scratch(s->launch) || s->result.binding_count < DEFAULT_STORAGE_BUFFERS;
  uint32_t spilled = may_spill && !s->is_generic ? spill(&pieces, limit, &kept) : 0;
  if (group == GROUP_LOCAL) s->used_storage = kept;
  if (group == GROUP_PRIVATE) m->private_room = kept < limit ? limit - kept : 0;
  if (spilled && !*scratch) *scratch = new_array(s, ARRAY_STORAGE, "scratch");
  for (uint32_t i = 0; i < pieces.count; i++) {
    const Piece *piece = &pieces.items[i];
    Region *region = piece->region;
    region->array = region->in_scratch
                        ? *scratch
                        : new_array(s, group == GROUP_LOCAL ? ARRAY_WORKGROUP : ARRAY_PRIVATE, piece->name);
    if (s->is_generic && piece->slot >= 0)
      region->array->size_override = s->size_overrides[piece->slot];
    else if (!region->in_scratch)
      region->array->size = region->size;
  }
  return spilled;
}

static void name_overrides(Shader *s) {
  const WclKernel *kernel = s->launch->kernel;
  s->size_overrides = NEW_ARRAY(s->c, const char *, kernel->slot_count);
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    if (kernel->slots[i].space == WCL_LOCAL) s->size_overrides[i] = claim_name(s, &s->names, "local_bytes");
}

void lay_out_memory(Memory *m) {
  Shader *s = m->s;
  place_arguments(m);
  place_buffers(m);
  if (s->is_generic) name_overrides(s);
  Array *scratch = NULL;
  m->local_scratch = place_variables(m, GROUP_LOCAL, s->launch->workgroup_storage - s->reserved_storage, &scratch);
  /* The shader has private variables of its own for fences, and for the ids that other functions than the entry read.
   */
  uint32_t room = PRIVATE_STORAGE - (m->fences || m->function_count > 1 ? OWN_PRIVATE_STORAGE : 0);
  if (s->doubles) room -= s->doubles->size / s->doubles->wanted_width * WIDEST_ELEMENT;
  m->item_scratch = place_variables(m, GROUP_PRIVATE, room, &scratch);
  if (!scratch) return;
  const uint32_t *size = s->launch->local_size;
  uint64_t per_group = m->local_scratch + (uint64_t)m->item_scratch * size[0] * size[1] * size[2];
  if (per_group > INT32_MAX)
    compilation_fail(s->c, "a work-group of kernel '%s' needs more than 2 GiB of private memory", s->entry->name);
  s->result.scratch_per_group = (uint32_t)per_group;
  scratch->binding = s->result.binding_count++;
  scratch->is_written = true;
}
