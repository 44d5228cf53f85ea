/* Data races on local memory, and barriers that only part of a work-group reaches.
 *
 * Each local object is followed by its shadow: for every unit of its bytes, the stamp of the last access. Work-items
 * that run side by side in the lanes of a vector all see the old stamp, so a write is also read back, to see whether a
 * neighbour has overwritten it. Writing the value that is there already counts as harmless, since real kernels set
 * flags that way. */
#include "compiler/analysis/divergence.h"
#include "compiler/check/probes.h"
#include "compiler/check/stamps.h"

enum { LARGEST_UNIT = 16 };

uint32_t wcl_checked_local_size(const WclChecks *checks, uint32_t size) {
  uint32_t unit = checks->shadow_unit;
  return unit ? align_up(size, LARGEST_UNIT) + align_up(size, LARGEST_UNIT) / unit * STAMP_SIZE : size;
}

static IrValue *padded(IrBuilder *b, IrValue *size) {
  return ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_ADD, size, LARGEST_UNIT - 1), ~(LARGEST_UNIT - 1U));
}

static void wait_for_group(IrBuilder *b) {
  ir_emit(b, IR_BARRIER, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(b, IR_FENCE_LOCAL)});
}

static void clear_together(const Checker *k, IrBuilder *b, IrValue *item, IrValue *words, IrValue *count) {
  IrValue *loop = ir_begin_loop(b);
  IrValue *start = ir_add_carried(b->function, loop, ir_i32(b, 0));
  IrValue *done = ir_begin_if(b, ir_binary(b, IR_ULE, count, start));
  ir_break(b, loop, 0, NULL);
  ir_end(b, done);
  IrValue *index = ir_binary(b, IR_ADD, start, item);
  IrValue *is_within = ir_begin_if(b, ir_binary(b, IR_ULT, index, count));
  ir_store(b, ir_offset(b, words, index, 4), ir_i32(b, 0), 4);
  ir_end(b, is_within);
  ir_continue(b, loop, 1, (IrValue *[]){ir_binary(b, IR_ADD, start, k->group_size)});
  ir_end(b, loop);
}

static void clear_shadow(const Checker *k, IrBuilder *b, IrValue *item, const Object *object) {
  if (object->address->op == IR_ADDRESS) {
    IrVariable *variable = object->address->variable;
    k->checks->local_size = align_up(k->checks->local_size, variable->align) + variable->size;
    variable->size = wcl_checked_local_size(k->checks, variable->size);
    if (variable->align < 4) variable->align = 4;
  }
  if (!k->checks->shadow_unit) return;
  IrValue *size = padded(b, object->size);
  IrValue *count = ir_binary_bits(b, IR_UDIV, size, k->checks->shadow_unit);
  clear_together(k, b, item, ir_offset(b, object->address, size, 1), count);
}

bool *races_find_doubtful_barriers(IrFunction *entry) {
  Divergence in_group = analyze_divergence(entry, SCOPE_GROUP, IR_MAX_LANES, NULL);
  bool *is_doubtful = SCRATCH_ARRAY(entry->module->c, bool, entry->value_count);
  const IrValue *loop;
  IR_WALK(value, entry) is_doubtful[value->id] = value->op == IR_BARRIER && may_be_missed(&in_group, value, &loop);
  return is_doubtful;
}

void races_prepare(Checker *k, IrBuilder *b) {
  uint32_t sizes = 0;
  uint32_t barrier_count = 0;
  k->meets_store = find_accesses_beside_stores(k->entry);
  IR_WALK(value, k->entry) {
    barrier_count += value->op == IR_BARRIER && k->is_doubtful[value->id];
    if (is_plain_local_access(value)) sizes |= ir_size(accessed_type(value)) | value->align | LARGEST_UNIT;
  }
  /* A stamp cannot tell that the barrier of a sub-group has come between two accesses. */
  if (ir_reaches_op(k->entry, IR_SUB_GROUP_BARRIER)) sizes = 0;
  if (!sizes && !barrier_count) return;
  k->checks->shadow_unit = sizes & -sizes;
  IrValue *item = ir_i32(b, 0);
  k->group_size = ir_i32(b, 1);
  for (uint32_t d = 3; d--;) {
    IrValue *size = ir_query(b, IR_LOCAL_SIZE, d);
    item = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, item, size), ir_query(b, IR_LOCAL_ID, d));
    k->group_size = ir_binary(b, IR_MUL, k->group_size, size);
  }
  for (uint32_t i = 0; i < k->objects.count; i++)
    if (k->objects.items[i].address->type.space == IR_LOCAL) clear_shadow(k, b, item, &k->objects.items[i]);
  if (barrier_count) {
    k->arrivals = ir_address(b, ir_new_module_variable(k->entry->module, IR_LOCAL, "arrivals", barrier_count * 8, 4));
    clear_together(k, b, item, k->arrivals, ir_i32(b, barrier_count * 2));
  }
  wait_for_group(b);
  k->item = item;
  k->epoch = ir_address(b, ir_new_private(k->entry, "epoch", 4, 4));
  ir_store(b, k->epoch, ir_i32(b, STAMP_EPOCH), 4);
}

/* For the bits in which two stamps differ: whether only their work-items do. It is a signed comparison because
 * x86 has no unsigned one for vectors. */
static IrValue *is_other_item(IrBuilder *b, IrValue *difference) {
  return ir_binary_bits(b, IR_SLT, ir_binary_bits(b, IR_ADD, difference, INT32_MAX), (1U << 31) + STAMP_SEVERAL_ITEMS);
}

static IrValue *bits_of(IrBuilder *b, IrValue *value) {
  if (!ir_is_float(value->type)) return value;
  return ir_convert(b, IR_BITCAST, ir_type(value->type.kind - IR_F16 + IR_I16, value->type.lanes), value);
}

/* The optimizer assumes that there are no races, and would reuse what this work-item has stored. */
static IrValue *load_afresh(IrBuilder *b, IrType type, IrValue *pointer, uint32_t align) {
  IrValue *loaded = ir_load(b, type, pointer, align);
  loaded->flags = IR_VOLATILE;
  return loaded;
}

static IrValue *memory_differs(IrBuilder *b, const IrValue *store) {
  IrValue *present = load_afresh(b, store->operands[1]->type, store->operands[0], store->align);
  IrValue *lanes = ir_binary(b, IR_NE, bits_of(b, present), bits_of(b, store->operands[1]));
  IrValue *any = ir_extract(b, lanes, 0);
  for (uint32_t i = 1; i < lanes->type.lanes; i++) any = ir_binary(b, IR_OR, any, ir_extract(b, lanes, i));
  return any;
}

static IrValue *first_stamp(const Checker *k, IrBuilder *b, IrValue *pointer, Bounds bounds) {
  uint32_t unit = k->checks->shadow_unit;
  IrValue *past = ir_offset(b, pointer, padded(b, bounds.size), 1);
  /* In this form the vectorizer sees that the stamps lie as the data does. */
  if (unit == STAMP_SIZE) return past;
  IrValue *shadow = ir_offset(b, past, ir_binary(b, IR_SUB, ir_i32(b, 0), bounds.offset), 1);
  return ir_offset(b, shadow, ir_binary_bits(b, IR_UDIV, bounds.offset, unit), STAMP_SIZE);
}

void races_check_access(Checker *k, IrBuilder *b, IrValue *access, Bounds bounds) {
  if (!k->checks->shadow_unit || !k->meets_store[access->id]) return;
  uint32_t size = ir_size(accessed_type(access));
  IrValue *reading = ir_binary(b, IR_ADD, ir_load(b, IR_TYPE_I32, k->epoch, 4), k->item);
  IrValue *writing = ir_binary_bits(b, IR_ADD, reading, STAMP_WROTE);
  IrValue *first = first_stamp(k, b, access->operands[0], bounds);
  IrValue *changes = access->op == IR_STORE ? memory_differs(b, access) : NULL;
  for (uint32_t i = 0; i < size / k->checks->shadow_unit; i++) {
    IrValue *place = ir_offset_bytes(b, first, i * STAMP_SIZE);
    IrValue *last = load_afresh(b, IR_TYPE_I32, place, STAMP_SIZE);
    IrValue *next = writing;
    if (changes) {
      IrValue *was_used = is_other_item(b, ir_binary(b, IR_XOR, ir_binary_bits(b, IR_OR, last, STAMP_WROTE), writing));
      probe_stop_if(k, b, ir_binary(b, IR_AND, was_used, changes), WCL_PROBE_RACING_WRITE, size, bounds, last);
    } else {
      probe_stop_if(k, b, is_other_item(b, ir_binary(b, IR_XOR, last, writing)), WCL_PROBE_RACING_READ, size, bounds,
                    last);
      IrValue *was_read = is_other_item(b, ir_binary(b, IR_XOR, last, reading));
      next = ir_select(b, was_read, ir_binary_bits(b, IR_OR, last, STAMP_SEVERAL_ITEMS), reading);
      next = ir_select(b, ir_binary(b, IR_EQ, last, writing), last, next);
    }
    ir_store(b, place, next, STAMP_SIZE);
  }
  b->before = access->next;
  if (changes)
    probe_stop_if(k, b, memory_differs(b, access), WCL_PROBE_RACING_WRITE, size, bounds,
                  ir_i32(b, STAMP_WROTE | STAMP_SEVERAL_ITEMS));
}

/* Each barrier counts arrivals in two words by turns, as some may be back before others have looked at the count. */
void races_check_barrier(Checker *k, IrBuilder *b, IrValue *barrier) {
  IrValue *epoch = ir_load(b, IR_TYPE_I32, k->epoch, 4);
  ir_store(b, k->epoch, ir_binary_bits(b, IR_ADD, epoch, STAMP_EPOCH), 4);
  if (!k->is_doubtful[barrier->id]) return;
  IrValue *turn = ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_UDIV, epoch, STAMP_EPOCH), 1);
  IrValue *count = ir_offset(b, ir_offset_bytes(b, k->arrivals, k->barrier_count++ * 8), turn, 4);
  ir_emit(b, IR_ATOMIC_ADD, IR_TYPE_I32, 2, (IrValue *[]){count, ir_i32(b, 1)});
  b->before = barrier->next;
  IrValue *arrived = ir_binary(b, IR_UREM, ir_load(b, IR_TYPE_I32, count, 4), k->group_size);
  Bounds none = {{ir_i32(b, 0), arrived, NULL}};
  probe_stop_if(k, b, ir_binary_bits(b, IR_NE, arrived, 0), WCL_PROBE_BARRIER, 0, none, k->group_size);
}
