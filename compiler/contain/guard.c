/* Puts each store that is not proved behind a test. Neighbours share one, so that they can still be joined:
 *
 *   store %p, %a                 if (%p - start < size - 7) { store %p, %a; store %p + 4, %b }
 *   store %p + 4, %b     =>      else {
 *                                  if (%p - start < size - 3) { store %p, %a } else { store report, slot }
 *                                  ...
 *                                }
 *
 * A pointer that may come from a few objects is tested against each. Beyond that it is tested against all of its
 * space that the launch has: the table of global memory, the group's local memory, or the pool of private variables. */
#include "compiler/contain/container.h"

enum { MAX_TESTED_OBJECTS = 4, MAX_SHARED_BYTES = 64, MAX_SHARING_STORES = 16 };

/* What a store is tested against. */
typedef struct Targets {
  ObjectList objects;
  /* By IrSpace. */
  bool is_anywhere_in[IR_GENERIC];
} Targets;

/* Two i32 values. */
typedef struct Extent {
  IrValue *start, *size;
} Extent;

typedef struct Guard {
  Container *k;
  IrFunction *function, *table_test;
  /* By the id that a pointer had before the guards: the span of the table that it lies in. */
  Extent *looked_up;
  uint32_t value_count;
} Guard;

static Targets targets_of(const Container *k, const Store *store) {
  const IrValue *pointer = store->instruction->operands[0];
  ObjectList all = objects_of(k, store->origin);
  /* An address may also be counted from null. */
  bool is_lost = store->origin.classes & LOST || !store->origin.classes;
  uint32_t counts[IR_GENERIC] = {0};
  for (uint32_t i = 0; i < all.count; i++) counts[all.items[i]->space]++;
  Targets targets = {0};
  for (IrSpace space = 0; space < IR_GENERIC; space++)
    targets.is_anywhere_in[space] = can_reach(pointer, space) && space != IR_CONSTANT_SPACE &&
                                    (counts[space] > MAX_TESTED_OBJECTS || (is_lost && space != IR_PRIVATE));
  for (uint32_t i = 0; i < all.count; i++) {
    Object *object = all.items[i];
    if (!can_reach(pointer, object->space)) continue;
    if (!targets.is_anywhere_in[object->space])
      SCRATCH_PUSH(k->c, targets.objects, object);
    else
      object->is_pooled |= object->space == IR_PRIVATE;
  }
  return targets;
}

static IrValue *as_integer(IrBuilder *b, IrValue *pointer) {
  return ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, pointer);
}

static IrValue *read_block(IrBuilder *b, IrType type, uint32_t offset) {
  return ir_emit_immediate(b, IR_ARGUMENT, type, offset, 0, NULL);
}

static IrValue *lies_in(IrBuilder *b, IrValue *address, uint32_t size, Extent extent) {
  IrValue *starts = ir_binary_bits(b, IR_SUB, ir_binary_bits(b, IR_UMAX, extent.size, size - 1), size - 1);
  return ir_binary(b, IR_ULT, ir_binary(b, IR_SUB, address, extent.start), starts);
}

static Extent extent_of_object(const Guard *g, IrBuilder *b, const Object *object) {
  const WclKernel *kernel = g->k->entry->kernel;
  if (object->variable) {
    IrValue *start = object->is_pooled ? ir_offset_bytes(b, g->k->pools[g->function->index], object->pool_offset)
                                       : ir_address(b, object->variable);
    return (Extent){as_integer(b, start), ir_i32(b, object->variable->size)};
  }
  IrValue *start = object->space == IR_LOCAL
                       ? as_integer(b, read_block(b, ir_pointer_type(IR_LOCAL), kernel->slots[object->slot].offset))
                       : read_block(b, IR_TYPE_I32, span_field(kernel, object->slot, offsetof(StoreSpan, start)));
  return (Extent){start, read_block(b, IR_TYPE_I32, span_field(kernel, object->slot, offsetof(StoreSpan, size)))};
}

/* The last span of the table that starts at or before the address, by a binary search of a fixed length. */
static Extent search_table(const WclKernel *kernel, IrBuilder *b, IrValue *address) {
  IrValue *table = ir_emit_immediate(b, IR_ARGUMENT_ADDRESS, ir_pointer_type(IR_CONSTANT_SPACE),
                                     span_field(kernel, kernel->slot_count, 0), 0, NULL);
  IrValue *length = read_block(b, IR_TYPE_I32, bounds_field(kernel, offsetof(StoreBounds, table_length)));
  IrValue *loop = ir_begin_loop(b);
  loop->flags |= IR_BOUNDED;
  IrValue *at = ir_add_carried(b->function, loop, ir_i32(b, 0));
  IrValue *half = ir_binary_bits(b, IR_USHR, ir_add_carried(b->function, loop, length), 1);
  IrValue *done = ir_begin_if(b, ir_binary_bits(b, IR_EQ, half, 0));
  ir_break(b, loop, 1, &at);
  ir_end(b, done);
  IrValue *middle = ir_binary(b, IR_ADD, at, half);
  IrValue *start = ir_load(b, IR_TYPE_I32, ir_offset(b, table, middle, sizeof(StoreSpan)), 4);
  ir_continue(b, loop, 2, (IrValue *[]){ir_select(b, ir_binary(b, IR_ULE, start, address), middle, at), half});
  ir_end(b, loop);
  IrValue *span = ir_offset(b, table, ir_add_result(b->function, loop, IR_TYPE_I32), sizeof(StoreSpan));
  start = ir_load(b, IR_TYPE_I32, span, 4);
  return (Extent){start, ir_load(b, IR_TYPE_I32, ir_offset_bytes(b, span, offsetof(StoreSpan, size)), 4)};
}

/* (address) -> how many bytes from there on may be written. */
static IrFunction *new_table_test(const IrFunction *entry) {
  IrFunction *function = ir_new_function(entry->module, "writable_bytes", IR_TYPE_I32);
  IrBuilder b = ir_builder_at_end(function, &function->body);
  IrValue *address = ir_add_parameter(function, IR_TYPE_I32, "address");
  Extent span = search_table(entry->kernel, &b, address);
  IrValue *passed = ir_binary(&b, IR_UMIN, ir_binary(&b, IR_SUB, address, span.start), span.size);
  ir_return(&b, ir_binary(&b, IR_SUB, span.size, passed));
  function->is_pure = true;
  return function;
}

static IrValue *first_after(const IrFunction *function, const IrValue *value) {
  if (value->op == IR_RESULT) return value->target->next;
  return value->parent ? value->next : function->body.first;
}

/* The span of what the pointer started as, looked up where that is defined. It is only a guess at the store's. */
static Extent guess_span(const Guard *g, IrValue *pointer) {
  IrValue *root = address_terms(pointer, TERMS_OF_INTEGERS).base;
  if (!root) root = pointer;
  for (root = pointer_base(root); root->op == IR_CARRIED;) root = pointer_base(root->target->operands[root->immediate]);
  Extent unlisted = {0}, *span = root->id < g->value_count ? &g->looked_up[root->id] : &unlisted;
  IrBuilder b = ir_builder_before(g->function, first_after(g->function, root));
  if (!span->start) *span = search_table(g->k->entry->kernel, &b, as_integer(&b, root));
  return *span;
}

static IrValue *is_in_space(IrBuilder *b, IrValue *address, IrSpace space) {
  /* An integer that turns generic would keep private memory from being interleaved. */
  IrValue *pointer = ir_convert(b, IR_INT_TO_POINTER, ir_pointer_type(IR_LOCAL), address);
  return ir_emit_immediate(b, IR_IN_SPACE, IR_TYPE_BOOL, space, 1, &pointer);
}

/* Whether `size` bytes at `offset` from the store's base fit. With a `guess` it may say no where they do. */
static IrValue *test(Guard *g, IrBuilder *b, const Store *store, const Targets *targets, const Extent *guess) {
  IrValue *address = ir_binary_bits(b, IR_ADD, as_integer(b, ir_resolve(store->base)), (uint32_t)store->offset);
  IrValue *fits[IR_GENERIC];
  for (IrSpace space = 0; space < IR_GENERIC; space++) fits[space] = ir_bool(b, false);
  if (targets->is_anywhere_in[IR_PRIVATE]) {
    Extent pool = {as_integer(b, g->k->pools[g->function->index]), ir_i32(b, g->k->pool_size)};
    fits[IR_PRIVATE] = lies_in(b, address, store->size, pool);
  }
  if (targets->is_anywhere_in[IR_LOCAL])
    fits[IR_LOCAL] = ir_binary(b, IR_AND, is_in_space(b, address, IR_LOCAL),
                               is_in_space(b, ir_binary_bits(b, IR_ADD, address, store->size - 1), IR_LOCAL));
  if (targets->is_anywhere_in[IR_GLOBAL] && guess) {
    fits[IR_GLOBAL] = lies_in(b, address, store->size, *guess);
  } else if (targets->is_anywhere_in[IR_GLOBAL]) {
    if (!g->table_test) g->table_test = new_table_test(g->k->entry);
    fits[IR_GLOBAL] = ir_binary(b, IR_ULE, ir_i32(b, store->size), ir_call(b, g->table_test, 1, &address));
  }
  for (uint32_t i = 0; i < targets->objects.count; i++) {
    const Object *object = targets->objects.items[i];
    IrValue *inside = lies_in(b, address, store->size, extent_of_object(g, b, object));
    fits[object->space] = ir_binary(b, IR_OR, fits[object->space], inside);
  }
  /* Unless some private pointer is made generic, a private variable's number need not be a true address. */
  if (store->instruction->operands[0]->type.space == IR_GENERIC && store->origin.classes & LOST)
    fits[IR_PRIVATE] = ir_binary(b, IR_AND, fits[IR_PRIVATE], is_in_space(b, address, IR_PRIVATE));
  return ir_binary(b, IR_OR, ir_binary(b, IR_OR, fits[IR_GLOBAL], fits[IR_LOCAL]), fits[IR_PRIVATE]);
}

static uint32_t stray_of(const Store *store, const Targets *targets) {
  const Object *object = targets->objects.count ? targets->objects.items[0] : NULL;
  if (object && !object->variable && store->origin.object) return WCL_STRAY_SLOT + object->slot;
  IrSpace space = object ? object->space : store->instruction->operands[0]->type.space;
  return space == IR_PRIVATE ? WCL_STRAY_PRIVATE : space == IR_LOCAL ? WCL_STRAY_LOCAL : WCL_STRAY_GLOBAL;
}

/* Returns what stands for the store's value. An exchange seems to succeed, or its loop would never end. */
static IrValue *drop(const Guard *g, IrBuilder *b, const Store *store, const Targets *targets) {
  IrValue *report =
      read_block(b, ir_pointer_type(IR_GLOBAL), bounds_field(g->k->entry->kernel, offsetof(StoreBounds, report)));
  ir_store(b, report, ir_i32(b, stray_of(store, targets)), 4);
  const IrValue *dropped = store->instruction;
  if (dropped->type.kind == IR_VOID) return NULL;
  return dropped->op == IR_ATOMIC_COMPARE_EXCHANGE ? dropped->operands[1] : ir_constant(b, dropped->type, 0);
}

static IrValue *repeat(IrBuilder *b, const IrValue *store) {
  IrValue *copy = ir_emit_immediate(b, store->op, store->type, store->immediate, store->operand_count, store->operands);
  copy->align = store->align;
  copy->flags = store->flags;
  copy->position = store->position;
  return store->type.kind == IR_VOID ? NULL : copy;
}

static IrValue *begin_guard(IrBuilder *b, IrValue *fits, const Store *stores, uint32_t count) {
  IrValue *branch = ir_begin_if(b, fits), *result = NULL;
  branch->flags |= IR_LIKELY;
  for (uint32_t i = 0; i < count; i++) result = repeat(b, stores[i].instruction);
  ir_break(b, branch, result != NULL, &result);
  ir_begin_else(b, branch);
  return branch;
}

static IrValue *end_guard(IrBuilder *b, IrValue *branch, IrValue *result) {
  ir_break(b, branch, result != NULL, &result);
  ir_end(b, branch);
  return result ? ir_add_result(b->function, branch, result->type) : NULL;
}

/* `hull` covers the stores, which have the same targets. */
static void guard_together(Guard *g, const Store *stores, uint32_t count, const Store *hull, const Targets *targets) {
  IrValue *last = stores[count - 1].instruction, *result = NULL;
  bool guesses = targets->is_anywhere_in[IR_GLOBAL] && g->function->module->optimize;
  Extent guess = guesses ? guess_span(g, ir_resolve(hull->base)) : (Extent){0};
  IrBuilder b = ir_builder_before(g->function, last);
  IrValue *shared = NULL;
  if (count > 1 || guesses)
    shared = begin_guard(&b, test(g, &b, hull, targets, guesses ? &guess : NULL), stores, count);
  for (uint32_t i = 0; i < count; i++) {
    IrValue *own = begin_guard(&b, test(g, &b, &stores[i], targets, NULL), &stores[i], 1);
    result = end_guard(&b, own, drop(g, &b, &stores[i], targets));
  }
  if (shared) result = end_guard(&b, shared, result);
  if (result) ir_replace(last, result);
  for (uint32_t i = 0; !result && i < count; i++) ir_remove(stores[i].instruction);
}

/* Widens the hull to take in the next store, if that may share a test with `previous`. */
static bool takes_in(Store *hull, const Store *previous, const Store *next) {
  const IrValue *first = previous->instruction, *second = next->instruction, *between = first->next;
  if (first->op != IR_STORE || second->op != IR_STORE || hull->base != next->base ||
      first->operands[0]->type.space != second->operands[0]->type.space)
    return false;
  while (ir_op_is(between->op, IR_PURE)) between = between->next;
  int64_t low = hull->offset < next->offset ? hull->offset : next->offset;
  int64_t old_high = (int64_t)hull->offset + hull->size, high = (int64_t)next->offset + next->size;
  if (old_high > high) high = old_high;
  if (between != second || high - low > MAX_SHARED_BYTES) return false;
  hull->offset = (int32_t)low;
  hull->size = (uint32_t)(high - low);
  return true;
}

static void guard_function(Guard *g, const Targets *targets) {
  const StoreList *stores = &g->k->unproved[g->function->index];
  g->value_count = g->function->value_count;
  g->looked_up = SCRATCH_ARRAY(g->k->c, Extent, g->value_count);
  for (uint32_t first = 0, end; first < stores->count; first = end) {
    Store hull = stores->items[first];
    for (end = first + 1; end < stores->count && end - first < MAX_SHARING_STORES; end++)
      if (!takes_in(&hull, &stores->items[end - 1], &stores->items[end])) break;
    guard_together(g, &stores->items[first], end - first, &hull, &targets[first]);
  }
  ir_renumber(g->function);
}

/* Marks the private variables that the function cannot name. */
static Targets *find_targets(const Container *k, const IrFunction *function) {
  const StoreList *stores = &k->unproved[function->index];
  Targets *targets = SCRATCH_ARRAY(k->c, Targets, stores->count);
  for (uint32_t i = 0; i < stores->count; i++) {
    targets[i] = targets_of(k, &stores->items[i]);
    for (uint32_t n = 0; n < targets[i].objects.count; n++) {
      Object *object = targets[i].objects.items[n];
      object->is_pooled |= object->space == IR_PRIVATE && object->owner != function;
    }
  }
  return targets;
}

static bool tests_against_pool(const Targets *targets, uint32_t count) {
  bool tests = false;
  for (uint32_t i = 0; i < count; i++) {
    tests |= targets[i].is_anywhere_in[IR_PRIVATE];
    for (uint32_t n = 0; n < targets[i].objects.count; n++) tests |= targets[i].objects.items[n]->is_pooled;
  }
  return tests;
}

void guard_stores(Container *k) {
  Targets **targets = SCRATCH_ARRAY(k->c, Targets *, k->function_count);
  bool *wants_pool = SCRATCH_ARRAY(k->c, bool, k->entry->module->functions.count);
  for (uint32_t i = 0; i < k->function_count; i++) targets[i] = find_targets(k, k->functions[i]);
  for (uint32_t i = 0; i < k->function_count; i++)
    wants_pool[k->functions[i]->index] = tests_against_pool(targets[i], k->unproved[k->functions[i]->index].count);
  pool_private_variables(k, wants_pool);
  Guard g = {.k = k};
  for (uint32_t i = 0; i < k->function_count; i++) {
    g.function = k->functions[i];
    guard_function(&g, targets[i]);
  }
}
