/* Data races on local memory, and barriers that only part of a work-group reaches.
 *
 * Each local object is followed by its shadow: for every unit of its bytes, the stamps of the last write and the last
 * read. A stamp names a work-item and how many barriers it has passed. Work-items that run side by side in the lanes of
 * a vector all see the old stamp, so a write is also read back, to see whether a neighbour has overwritten it. Writing
 * the value that is there already counts as harmless, since real kernels set flags that way. */
#include "compiler/check/probes.h"

enum { ITEM_BITS = 13, SEVERAL_ITEMS = (1 << ITEM_BITS) - 1, STAMPS_SIZE = 8, LARGEST_UNIT = 16 };

uint32_t wcl_checked_local_size(const WclChecks *checks, uint32_t size) {
  uint32_t unit = checks->shadow_unit;
  return unit ? align_up(size, LARGEST_UNIT) + align_up(size, LARGEST_UNIT) / unit * STAMPS_SIZE : size;
}

static IrValue *padded(IrBuilder *b, IrValue *size) {
  return ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_ADD, size, LARGEST_UNIT - 1), ~(LARGEST_UNIT - 1U));
}

static void wait_for_group(IrBuilder *b) {
  ir_emit(b, IR_BARRIER, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(b, IR_FENCE_LOCAL)});
}

static void clear_together(const Checker *k, IrBuilder *b, IrValue *item, IrValue *words, IrValue *count) {
  IrValue *loop = ir_begin_loop(b);
  IrValue *index = ir_add_carried(b->function, loop, item);
  IrValue *done = ir_begin_if(b, ir_binary(b, IR_ULE, count, index));
  ir_break(b, loop, 0, NULL);
  ir_end(b, done);
  ir_store(b, ir_offset(b, words, index, 4), ir_i32(b, 0), 4);
  ir_continue(b, loop, 1, (IrValue *[]){ir_binary(b, IR_ADD, index, k->group_size)});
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
  IrValue *count = ir_binary_bits(b, IR_MUL, ir_binary_bits(b, IR_UDIV, size, k->checks->shadow_unit), STAMPS_SIZE / 4);
  clear_together(k, b, item, ir_offset(b, object->address, size, 1), count);
}

void races_prepare(Checker *k, IrBuilder *b) {
  uint32_t sizes = 0;
  uint32_t barrier_count = 0;
  k->neighbours = find_neighbouring_accesses(k->entry);
  k->is_doubtful = find_doubtful_barriers(k->entry);
  IR_WALK(value, k->entry) {
    barrier_count += value->op == IR_BARRIER && k->is_doubtful[value->id];
    if (is_plain_local_access(value)) sizes |= ir_size(accessed_type(value)) | value->align | LARGEST_UNIT;
  }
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
  ir_store(b, k->epoch, ir_i32(b, 1 << ITEM_BITS), 4);
}

/* Whether another work-item has left the stamp since the last barrier. */
static IrValue *conflicts(IrBuilder *b, IrValue *stamp, IrValue *own) {
  return ir_binary_bits(b, IR_ULT, ir_binary_bits(b, IR_SUB, ir_binary(b, IR_XOR, stamp, own), 1), SEVERAL_ITEMS);
}

static IrValue *item_of(IrBuilder *b, IrValue *stamp) {
  IrValue *item = ir_binary_bits(b, IR_AND, stamp, SEVERAL_ITEMS);
  return ir_select(b, ir_binary_bits(b, IR_EQ, item, SEVERAL_ITEMS), ir_i32(b, WCL_UNKNOWN_ITEM), item);
}

static IrValue *bits_of(IrBuilder *b, IrValue *value) {
  if (!ir_is_float(value->type)) return value;
  return ir_convert(b, IR_BITCAST, ir_type(value->type.kind == IR_F32 ? IR_I32 : IR_I64, value->type.lanes), value);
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

void races_check_access(Checker *k, IrBuilder *b, IrValue *access, Bounds bounds) {
  uint8_t neighbours = k->neighbours[access->id];
  if (!(neighbours & NEIGHBOURS_STORE)) return;
  uint32_t size = ir_size(accessed_type(access));
  uint32_t unit = k->checks->shadow_unit;
  IrValue *own = ir_binary(b, IR_ADD, ir_load(b, IR_TYPE_I32, k->epoch, 4), k->item);
  IrValue *shadow = ir_offset(b, access->operands[0], ir_binary(b, IR_SUB, padded(b, bounds.size), bounds.offset), 1);
  IrValue *units = ir_binary_bits(b, IR_UDIV, padded(b, bounds.size), unit);
  IrValue *first = ir_offset(b, shadow, ir_binary_bits(b, IR_UDIV, bounds.offset, unit), 4);
  IrValue *changes = access->op == IR_STORE ? memory_differs(b, access) : NULL;
  for (uint32_t i = 0; i < size / unit; i++) {
    IrValue *write_stamp = ir_offset_bytes(b, first, i * 4);
    IrValue *read_stamp = ir_offset(b, write_stamp, units, 4);
    IrValue *writer = load_afresh(b, IR_TYPE_I32, write_stamp, 4);
    IrValue *reader = neighbours & NEIGHBOURS_LOAD ? load_afresh(b, IR_TYPE_I32, read_stamp, 4) : own;
    IrValue *was_written = conflicts(b, writer, own);
    IrValue *was_read = conflicts(b, reader, own);
    if (!changes) {
      probe_stop_if(k, b, was_written, WCL_PROBE_READ_AFTER_WRITE, size, bounds, item_of(b, writer));
      ir_store(b, read_stamp, ir_select(b, was_read, ir_binary_bits(b, IR_OR, own, SEVERAL_ITEMS), own), 4);
      continue;
    }
    probe_stop_if(k, b, ir_binary(b, IR_AND, was_written, changes), WCL_PROBE_WRITE_AFTER_WRITE, size, bounds,
                  item_of(b, writer));
    probe_stop_if(k, b, ir_binary(b, IR_AND, was_read, changes), WCL_PROBE_WRITE_AFTER_READ, size, bounds,
                  item_of(b, reader));
    ir_store(b, write_stamp, own, 4);
  }
  b->before = access->next;
  if (changes)
    probe_stop_if(k, b, memory_differs(b, access), WCL_PROBE_WRITE_AFTER_WRITE, size, bounds,
                  ir_i32(b, WCL_UNKNOWN_ITEM));
}

/* Each barrier counts arrivals in two words by turns, as some may be back before others have looked at the count. */
void races_check_barrier(Checker *k, IrBuilder *b, IrValue *barrier) {
  IrValue *epoch = ir_load(b, IR_TYPE_I32, k->epoch, 4);
  ir_store(b, k->epoch, ir_binary_bits(b, IR_ADD, epoch, 1 << ITEM_BITS), 4);
  if (!k->is_doubtful[barrier->id]) return;
  IrValue *turn = ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_USHR, epoch, ITEM_BITS), 1);
  IrValue *count = ir_offset(b, ir_offset_bytes(b, k->arrivals, k->barrier_count++ * 8), turn, 4);
  ir_emit(b, IR_ATOMIC_ADD, IR_TYPE_I32, 2, (IrValue *[]){count, ir_i32(b, 1)});
  b->before = barrier->next;
  IrValue *arrived = ir_binary(b, IR_UREM, ir_load(b, IR_TYPE_I32, count, 4), k->group_size);
  Bounds none = {{ir_i32(b, 0), arrived, NULL}};
  probe_stop_if(k, b, ir_binary_bits(b, IR_NE, arrived, 0), WCL_PROBE_BARRIER, 0, none, k->group_size);
}
