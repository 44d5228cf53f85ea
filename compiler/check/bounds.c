/* Checks each access against the object that its pointer was made from. A pointer that has been through memory or an
 * integer has lost its object, and is checked against whichever one holds its address.
 *
 *   %q = offset[4] %p, %i            %at = add %p.offset, (mul %i, 4)
 *   store %q, %x               =>    probe (%at + 4 > %p.size), %p.object, %at
 *                                    store %q, %x */
#include <stddef.h>

#include "compiler/check/probes.h"

static void add_object(Checker *k, Object object, const char *kind, const char *name) {
  Compilation *c = k->entry->module->c;
  SCRATCH_PUSH(c, k->objects, object);
  LIST_PUSH(c, k->object_names,
            name && *name ? arena_format(c, "%s '%s'", kind, name) : arena_format(c, "an unnamed %s", kind));
}

static IrValue *read_block(IrBuilder *b, IrType type, size_t offset) {
  return ir_emit_immediate(b, IR_ARGUMENT, type, (uint32_t)offset, 0, NULL);
}

static void add_variable(Checker *k, IrBuilder *b, IrVariable *variable) {
  static const char *const kinds[] = {"private variable", "global variable", "constant variable", "local variable"};
  add_object(k, (Object){ir_address(b, variable), ir_i32(b, variable->size), ir_i32(b, 0)}, kinds[variable->space],
             variable->name);
}

void bounds_list_objects(Checker *k, IrBuilder *b) {
  WclKernel *kernel = k->entry->kernel;
  k->checks->bounds_offset = kernel->block_size;
  kernel->block_size += align_up((kernel->argument_count + 1) * (uint32_t)sizeof(WclBounds), 16);
  for (uint32_t i = 0; i < kernel->argument_count; i++) {
    const WclArgument *argument = &kernel->arguments[i];
    if (argument->kind != WCL_ARGUMENT_BUFFER && argument->kind != WCL_ARGUMENT_LOCAL &&
        argument->kind != WCL_ARGUMENT_IMAGE)
      continue;
    IrSpace space = argument->kind == WCL_ARGUMENT_IMAGE ? IR_GLOBAL : (IrSpace)argument->space;
    size_t bounds = k->checks->bounds_offset + i * sizeof(WclBounds);
    Object object = {.address = read_block(b, ir_pointer_type(space), argument->offset)};
    object.size = read_block(b, IR_TYPE_I32, bounds + offsetof(WclBounds, size));
    object.start = space == IR_LOCAL ? ir_i32(b, 0) : read_block(b, IR_TYPE_I32, bounds + offsetof(WclBounds, start));
    add_object(k, object, "argument", argument->name);
  }
  const IrModule *module = k->entry->module;
  for (uint32_t i = 0, count = k->entry->leaves.count; i < count; i++) {
    const IrValue *leaf = k->entry->leaves.items[i];
    if (leaf->op == IR_ADDRESS && (leaf->type.space == IR_PRIVATE || leaf->type.space == IR_LOCAL))
      add_variable(k, b, leaf->variable);
  }
  for (uint32_t i = 0; i < module->variables.count; i++) {
    IrVariable *variable = module->variables.items[i];
    if (variable->space != IR_LOCAL && variable->linkage != IR_IMPORTED) add_variable(k, b, variable);
  }
}

static Origin is_lost(const IrFunction *function, const IrValue *root, void *state) {
  (void)function;
  (void)state;
  return (Origin){.classes = root->op != IR_ADDRESS && root->op != IR_ARGUMENT && root->op != IR_ARGUMENT_ADDRESS};
}

Origin *bounds_find_lost_pointers(IrFunction *function) {
  return trace_origins(function, &(OriginModel){.of_root = is_lost});
}

typedef struct Tracker {
  Checker *k;
  /* By id, for the values that were there before the probes. */
  Bounds *bounds;
  const IrValue **last_access;
  const Origin *may_be_lost;
  bool can_stop;
} Tracker;

static Bounds bounds_of_object(IrBuilder *b, const Checker *k, uint32_t index) {
  return (Bounds){{ir_i32(b, index + 1), k->objects.items[index].start, k->objects.items[index].size}};
}

/* For the compiler's own pointers. */
static Bounds boundless(IrBuilder *b) { return (Bounds){{ir_i32(b, UINT32_MAX), ir_i32(b, 0), ir_i32(b, UINT32_MAX)}}; }

static Bounds bounds_of(const Tracker *t, IrBuilder *b, const IrValue *pointer) {
  Bounds known = t->bounds[pointer->id];
  return known.object ? known : (Bounds){{ir_i32(b, 0), ir_i32(b, 0), ir_i32(b, 0)}};
}

static Bounds choose(IrBuilder *b, IrValue *condition, Bounds if_true, Bounds if_false) {
  for (uint32_t i = 0; i < 3; i++) if_true.parts[i] = ir_select(b, condition, if_true.parts[i], if_false.parts[i]);
  return if_true;
}

static Bounds look_up(const Checker *k, IrBuilder *b, IrValue *pointer) {
  IrSpace space = pointer->type.space;
  IrValue *address = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, pointer);
  Bounds found = {{ir_i32(b, 0), address, ir_i32(b, 0)}};
  size_t elsewhere = k->checks->bounds_offset + k->entry->kernel->argument_count * sizeof(WclBounds);
  if (space != IR_PRIVATE && space != IR_LOCAL)
    found.size = read_block(b, IR_TYPE_I32, elsewhere + offsetof(WclBounds, size));
  for (uint32_t i = 0; i < k->objects.count; i++) {
    const Object *object = &k->objects.items[i];
    if (space != IR_GENERIC && object->address->type.space != space) continue;
    Bounds candidate = bounds_of_object(b, k, i);
    IrValue *distance = ir_binary(b, IR_SUB, address, ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, object->address));
    candidate.offset = ir_binary(b, IR_ADD, candidate.offset, distance);
    found = choose(b, ir_binary(b, IR_ULT, candidate.offset, candidate.size), candidate, found);
  }
  return found;
}

/* A shader cannot leave a work-group that has barriers ahead, so there the access is skipped and a load gives 0. */
static void skip_if(const Tracker *t, IrBuilder *b, IrValue *is_outside, IrValue *access, WclProbeKind kind,
                    Bounds bounds) {
  uint32_t count = access->type.kind != IR_VOID;
  IrValue *branch = ir_begin_if(b, is_outside);
  probe_record(t->k, b, kind, ir_size(accessed_type(access)), bounds, bounds.size);
  ir_break(b, branch, count, (IrValue *[]){count ? ir_constant(b, access->type, 0) : NULL});
  ir_begin_else(b, branch);
  IrValue *copy = ir_emit(b, access->op, access->type, access->operand_count, access->operands);
  copy->align = access->align;
  copy->flags = access->flags;
  ir_break(b, branch, count, &copy);
  ir_end(b, branch);
  if (count) {
    /* Later uses have to keep an id that the tables cover. */
    IrValue *result = ir_add_result(b->function, branch, access->type);
    result->id = access->id;
    ir_replace(access, result);
  } else {
    ir_remove(access);
  }
}

static void check_access(const Tracker *t, IrBuilder *b, IrValue *access) {
  IrValue *pointer = access->operands[0];
  uint32_t size = ir_size(accessed_type(access));
  Bounds bounds = bounds_of(t, b, pointer);
  if (t->may_be_lost[pointer->id].classes)
    bounds = choose(b, ir_binary_bits(b, IR_EQ, bounds.object, 0), look_up(t->k, b, pointer), bounds);
  IrValue *starts = ir_binary_bits(b, IR_SUB, ir_binary_bits(b, IR_UMAX, bounds.size, size - 1), size - 1);
  IrValue *is_outside = ir_binary(b, IR_ULE, starts, bounds.offset);
  WclProbeKind kind = access->op == IR_LOAD || access->op == IR_ATOMIC_LOAD ? WCL_PROBE_READ : WCL_PROBE_WRITE;
  if (!t->can_stop) {
    skip_if(t, b, is_outside, access, kind, bounds);
    return;
  }
  const IrValue *earlier = t->last_access[pointer->id];
  if (!earlier || ir_size(accessed_type(earlier)) < size || !ir_ancestor_in(access, earlier->parent))
    probe_stop_if(t->k, b, is_outside, kind, size, bounds, bounds.size);
  t->last_access[pointer->id] = access;
  if (t->k->epoch && is_plain_local_access(access)) races_check_access(t->k, b, access, bounds);
}

static Bounds bounds_of_argument(const Checker *k, IrBuilder *b, const IrValue *argument) {
  for (uint32_t i = 0; i < k->objects.count && k->objects.items[i].address->op == IR_ARGUMENT; i++)
    if (k->objects.items[i].address->immediate == argument->immediate) return bounds_of_object(b, k, i);
  return boundless(b);
}

static void track_pointer(const Tracker *t, IrBuilder *b, const IrValue *value) {
  Bounds *bounds = &t->bounds[value->id];
  IrValue *const *operands = value->operands;
  if (value->op == IR_ARGUMENT || value->op == IR_ARGUMENT_ADDRESS) *bounds = bounds_of_argument(t->k, b, value);
  if (value->op == IR_OFFSET || value->op == IR_POINTER_CAST) *bounds = bounds_of(t, b, operands[0]);
  if (value->op == IR_OFFSET)
    bounds->offset = ir_binary(b, IR_ADD, bounds->offset, ir_binary_bits(b, IR_MUL, operands[1], value->immediate));
  if (value->op == IR_SELECT)
    *bounds = choose(b, operands[0], bounds_of(t, b, operands[1]), bounds_of(t, b, operands[2]));
}

static void track_construct(const Tracker *t, IrBuilder *b, IrValue *construct) {
  const IrConstruct *lists = construct->construct;
  for (uint32_t i = 0, count = lists->carried.count; i < count; i++) {
    if (lists->carried.items[i]->type.kind != IR_POINTER) continue;
    Bounds bounds = bounds_of(t, b, construct->operands[i]);
    for (uint32_t n = 0; n < 3; n++) bounds.parts[n] = ir_add_carried(b->function, construct, bounds.parts[n]);
    t->bounds[lists->carried.items[i]->id] = bounds;
  }
  for (uint32_t i = 0, count = lists->results.count; i < count; i++)
    for (uint32_t n = 0; n < 3 && lists->results.items[i]->type.kind == IR_POINTER; n++)
      t->bounds[lists->results.items[i]->id].parts[n] = ir_add_result(b->function, construct, IR_TYPE_I32);
}

static void track_jump(const Tracker *t, IrBuilder *b, IrValue *jump) {
  for (uint32_t i = 0, count = jump->operand_count; i < count; i++)
    for (uint32_t n = 0; n < 3 && jump->operands[i]->type.kind == IR_POINTER; n++)
      ir_add_operand(b->function, jump, bounds_of(t, b, jump->operands[i]).parts[n]);
}

void bounds_check_accesses(Checker *k, IrValue *first, const Origin *may_be_lost) {
  IrFunction *entry = k->entry;
  Tracker t = {k, SCRATCH_ARRAY(entry->module->c, Bounds, entry->value_count),
               SCRATCH_ARRAY(entry->module->c, const IrValue *, entry->value_count), may_be_lost,
               traits_of(entry->module)->can_trap || !ir_reaches_op(entry, IR_BARRIER)};
  IrBuilder b = ir_builder_before(entry, first);
  for (uint32_t i = 0; i < k->objects.count; i++)
    t.bounds[k->objects.items[i].address->id] = bounds_of_object(&b, k, i);
  for (IrValue *value = first, *next; value; value = next) {
    next = ir_walk_next(value);
    ir_resolve_operands(value);
    b = ir_builder_before(entry, value);
    if (value->op == IR_LOAD || value->op == IR_STORE || ir_ops[value->op].shape == IR_SHAPE_ATOMIC)
      check_access(&t, &b, value);
    else if (value->op == IR_BARRIER && k->epoch)
      races_check_barrier(k, &b, value);
    else if (ir_op_is(value->op, IR_CONSTRUCT))
      track_construct(&t, &b, value);
    else if (value->op == IR_BREAK || value->op == IR_CONTINUE)
      track_jump(&t, &b, value);
    else if (value->type.kind == IR_POINTER)
      track_pointer(&t, &b, value);
  }
}
