/* The objects that pointers may point into, for analysis/origins.h, whose classes are here the groups. */
#include "compiler/wgsl/memory/memory.h"

static Object *intern_object(Memory *m, const void *identity, Object contents) {
  Compilation *c = m->s->c;
  void **slot = map_slot(c, &m->object_map, (const void *)&identity, sizeof identity);
  if (*slot) return *slot;
  Object *object = *slot = arena_copy(c, &contents, sizeof contents);
  LIST_PUSH(c, m->objects, object);
  return object;
}

Object *argument_block(Memory *m) {
  const WclKernel *kernel = m->s->launch->kernel;
  return intern_object(m, kernel, (Object){.group = GROUP_ARGUMENTS, .size = kernel->block_size, .slot = -1});
}

static Object *slot_object(Memory *m, uint32_t index) {
  const WgslLaunch *launch = m->s->launch;
  const WclSlot *slot = &launch->kernel->slots[index];
  Object object = {.group = GROUP_BUFFERS + launch->places[index].binding, .slot = (int32_t)index};
  if (slot->space != WCL_LOCAL && launch->places[index].binding == WGSL_NO_BINDING) return NULL;
  if (slot->space == WCL_LOCAL) {
    object.group = GROUP_LOCAL;
    object.size = launch->places[index].size;
    object.align = launch->kernel->arguments[slot->argument].align;
  }
  if (launch_segment_address(slot))
    object.group = slot->offset == WCL_BLOCK_CONSTANTS ? GROUP_CONSTANTS : GROUP_GLOBALS;
  object.name = slot->argument >= 0               ? launch->kernel->arguments[slot->argument].name
                : object.group == GROUP_CONSTANTS ? "constants"
                : object.group == GROUP_GLOBALS   ? "globals"
                                                  : "printf_records";
  return intern_object(m, slot, object);
}

Object *object_at(Memory *m, const IrValue *value) {
  if (value->op == IR_ARGUMENT_ADDRESS && !value->immediate) return argument_block(m);
  if (value->op == IR_ADDRESS) {
    const IrVariable *v = value->variable;
    uint32_t group = v->space == IR_LOCAL ? GROUP_LOCAL : GROUP_PRIVATE;
    return intern_object(m, v,
                         (Object){.name = v->name, .group = group, .size = v->size, .align = v->align, .slot = -1});
  }
  if (value->op != IR_ARGUMENT || value->type.kind != IR_POINTER) return NULL;
  const WclKernel *kernel = m->s->launch->kernel;
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    if (kernel->slots[i].offset == value->immediate) return slot_object(m, i);
  return NULL;
}

uint64_t groups_in(IrSpace space) {
  uint64_t own = GROUP_BIT(GROUP_PRIVATE) | GROUP_BIT(GROUP_LOCAL);
  switch (space) {
  case IR_PRIVATE: return GROUP_BIT(GROUP_PRIVATE);
  case IR_LOCAL: return GROUP_BIT(GROUP_LOCAL);
  case IR_GENERIC: return UINT64_MAX;
  default: return ~own;
  }
}

static Origin only(Object *object) { return object ? (Origin){GROUP_BIT(object->group), object, 0} : (Origin){0}; }

static Origin origin_of_root(const IrFunction *function, const IrValue *root, void *state) {
  (void)function;
  const Memory *m = state;
  Object *object = object_at(state, root);
  Origin origin = only(object);
  if (object && object->group >= GROUP_BUFFERS)
    origin.offset_bits = place_alignment(&m->s->launch->places[object->slot]);
  return origin;
}

static void pool(void *object, void *state) {
  (void)state;
  ((Object *)object)->is_pooled = true;
}

/* Whether the value depends on where the buffers lie in the address space. */
static bool uses_buffer_addresses(const IrValue *value, const Origin *origins) {
  uint64_t groups = 0;
  for (uint32_t i = 0; i < value->operand_count; i++) groups |= origins[value->operands[i]->id].classes;
  if (value->op == IR_LOAD || value->op == IR_INT_TO_POINTER)
    if (value->type.kind == IR_POINTER && groups_in(value->type.space) >> GROUP_BUFFERS) return true;
  if (value->op == IR_POINTER_TO_INT) return groups >> GROUP_BUFFERS != 0;
  bool spans_buffers = groups >> GROUP_CONSTANTS && groups & (groups - 1);
  return spans_buffers && (ir_ops[value->op].shape == IR_SHAPE_COMPARE || is_access(value));
}

void trace_pointers(Memory *m) {
  OriginModel model = {.of_root = origin_of_root, .state = m, .on_mixed = pool};
  for (IrSpace space = 0; space <= IR_GENERIC; space++) model.space_classes[space] = groups_in(space);
  /* The segments hold addresses from the start. */
  Origin segments[WCL_SEGMENT_COUNT];
  uint32_t segment_count = 0;
  const WclKernel *kernel = m->s->launch->kernel;
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    Object *object = slot_object(m, i);
    if (launch_segment_address(&kernel->slots[i])) segments[segment_count++] = only(object);
  }
  m->origins = trace_kernel_origins(m->functions, m->function_count, &model, segments, segment_count).values;
  for (uint32_t i = 0; i < m->function_count; i++) {
    const Origin *origins = m->origins[m->functions[i]->index];
    IR_WALK(value, m->functions[i]) m->s->result.uses_addresses |= uses_buffer_addresses(value, origins);
  }
}
