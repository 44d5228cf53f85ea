/* Which objects each pointer may point into: a forward flow over all functions, to a fixed point. A pointer that is
 * stored or turned into an integer escapes, and one that is loaded or made from an integer may be any that has. */
#include "compiler/wgsl/memory.h"

enum { MAX_MULTIPLE_DEPTH = 4 };

typedef struct Tracer {
  Memory *m;
  IrFunction *function;
  /* Kept apart so that one space's objects do not end up pooled because of another's. */
  Targets escaped_private, escaped_local, escaped_buffers;
  bool changed;
} Tracer;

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

static uint32_t lowest_bit(uint32_t bits) {
  bits |= WIDEST_ELEMENT;
  return bits & -bits;
}

static uint32_t multiple_within(const IrValue *value, uint32_t depth) {
  if (ir_is_constant(value)) return lowest_bit((uint32_t)value->bits);
  if (!depth || value->operand_count != 2 || value->type.kind != IR_I32 || value->op == IR_CALL) return 1;
  const IrValue *right = value->operands[1];
  uint32_t x = multiple_within(value->operands[0], depth - 1), y = multiple_within(right, depth - 1);
  switch (value->op) {
  case IR_ADD:
  case IR_SUB:
  case IR_OR: return lowest_bit(x | y);
  case IR_MUL: return lowest_bit(x * y);
  case IR_AND: return x > y ? x : y;
  case IR_SHL: return ir_is_constant(right) ? lowest_bit(x << (right->bits & 31)) : x;
  default: return 1;
  }
}

uint32_t known_multiple(const IrValue *value) { return multiple_within(value, MAX_MULTIPLE_DEPTH); }

static Targets only(Object *object) { return object ? (Targets){GROUP_BIT(object->group), object, 0} : (Targets){0}; }

Targets targets_of(Memory *m, const IrFunction *function, const IrValue *pointer) {
  if (pointer->op == IR_ADDRESS) return only(object_at(m, pointer));
  return m->targets[function->index][pointer->id];
}

static void join(Tracer *t, Targets *into, Targets from) {
  if (!from.groups) return;
  Targets joined = {into->groups | from.groups, from.object, into->offset_bits | from.offset_bits};
  if (into->groups && into->object != from.object) {
    if (into->object) into->object->is_pooled = true;
    if (from.object) from.object->is_pooled = true;
    joined.object = NULL;
  }
  t->changed |= joined.groups != into->groups || joined.object != into->object ||
                lowest_bit(joined.offset_bits) != lowest_bit(into->offset_bits);
  *into = joined;
}

static Targets within(Targets targets, IrSpace space) {
  targets.groups &= groups_in(space);
  return targets;
}

static void escape(Tracer *t, Targets targets) {
  targets.offset_bits = 1;
  join(t, &t->escaped_private, within(targets, IR_PRIVATE));
  join(t, &t->escaped_local, within(targets, IR_LOCAL));
  join(t, &t->escaped_buffers, within(targets, IR_GLOBAL));
}

static Targets *own_targets(const Tracer *t, const IrFunction *function, const IrValue *value) {
  return &t->m->targets[function->index][value->id];
}

static Targets operand_targets(const Tracer *t, const IrValue *value, uint32_t index) {
  const IrValue *operand = value->operands[index];
  return operand->type.kind == IR_POINTER ? targets_of(t->m, t->function, operand) : (Targets){0};
}

static void pass_operands(Tracer *t, const IrValue *value, const IrFunction *function, const IrValueList *receivers) {
  for (uint32_t i = 0; i < value->operand_count; i++)
    join(t, own_targets(t, function, receivers->items[i]), operand_targets(t, value, i));
}

static void trace_pointer(Tracer *t, const IrValue *value) {
  Targets *own = own_targets(t, t->function, value), from;
  IrSpace space = value->type.space;
  switch (value->op) {
  case IR_ARGUMENT:
  case IR_ARGUMENT_ADDRESS: join(t, own, only(object_at(t->m, value))); break;
  case IR_OFFSET:
    from = operand_targets(t, value, 0);
    from.offset_bits |= value->immediate * known_multiple(value->operands[1]);
    join(t, own, from);
    break;
  case IR_POINTER_CAST: join(t, own, within(operand_targets(t, value, 0), space)); break;
  case IR_SELECT:
    join(t, own, operand_targets(t, value, 1));
    join(t, own, operand_targets(t, value, 2));
    break;
  case IR_CALL: join(t, own, t->m->returned[value->callee->index]); break;
  default:
    join(t, own, within(t->escaped_private, space));
    join(t, own, within(t->escaped_local, space));
    join(t, own, within(t->escaped_buffers, space));
  }
}

static bool spans_buffers(uint64_t groups) { return groups >> GROUP_CONSTANTS && groups & (groups - 1); }

static void trace(Tracer *t, const IrValue *value) {
  bool *uses_addresses = &t->m->s->result.uses_addresses;
  if (value->type.kind == IR_POINTER) trace_pointer(t, value);
  uint64_t compared = 0;
  switch (value->op) {
  case IR_STORE: escape(t, operand_targets(t, value, 1)); break;
  case IR_POINTER_TO_INT:
    escape(t, operand_targets(t, value, 0));
    *uses_addresses |= operand_targets(t, value, 0).groups >> GROUP_BUFFERS != 0;
    break;
  case IR_CALL: pass_operands(t, value, value->callee, &value->callee->parameters); break;
  case IR_LOOP: pass_operands(t, value, t->function, &value->construct->carried); break;
  case IR_CONTINUE: pass_operands(t, value, t->function, &value->target->construct->carried); break;
  case IR_BREAK: pass_operands(t, value, t->function, &value->target->construct->results); break;
  case IR_RETURN:
    if (value->operand_count) join(t, &t->m->returned[t->function->index], operand_targets(t, value, 0));
    break;
  default: break;
  }
  /* This also meets every variable, so that each has an object. */
  for (uint32_t i = 0; i < value->operand_count; i++) compared |= operand_targets(t, value, i).groups;
  if (ir_ops[value->op].shape == IR_SHAPE_COMPARE || value->op == IR_LOAD || value->op == IR_STORE ||
      ir_ops[value->op].shape == IR_SHAPE_ATOMIC)
    *uses_addresses |= spans_buffers(compared);
}

void trace_pointers(Memory *m) {
  Compilation *c = m->s->c;
  m->targets = NEW_ARRAY(c, Targets *, m->s->module->functions.count);
  m->returned = NEW_ARRAY(c, Targets, m->s->module->functions.count);
  for (uint32_t i = 0; i < m->function_count; i++) {
    ir_renumber(m->functions[i]);
    m->targets[m->functions[i]->index] = NEW_ARRAY(c, Targets, m->functions[i]->value_count);
  }
  Tracer t = {.m = m};
  /* The segments hold addresses from the start. */
  const WclKernel *kernel = m->s->launch->kernel;
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    Object *object = slot_object(m, i);
    if (launch_segment_address(&kernel->slots[i])) escape(&t, only(object));
  }
  do {
    t.changed = false;
    for (uint32_t i = m->function_count; i--;) {
      t.function = m->functions[i];
      IR_WALK(value, t.function) trace(&t, value);
    }
  } while (t.changed);
}
