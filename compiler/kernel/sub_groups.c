/* The portable form of sub-group operations. Each work-item has a slot in local memory:
 *
 *                                          store (slots + item), %x
 *   %y = sub_group_shuffle %x, %id   =>    barrier
 *                                          %y = load (slots + first item of the sub-group + %id)
 *                                          barrier
 *
 * A reduction needs no more barriers than that: each work-item combines its sub-group's slots, or the subtotals that a
 * quarter of them make between the barriers. Each also has a bit, which is set only while it takes part in a ballot or
 * in a non-uniform reduction. */
#include "compiler/kernel/sub_groups.h"

#include <math.h>

#include "compiler/ir/evaluate.h"
#include "compiler/ir/traits.h"
#include "compiler/opt/opt.h"

enum { SLOTS_IN_SUBTOTAL = 4, LEAST_WITH_SUBTOTALS = 16 };

typedef struct Exchange {
  IrValue *slots, *subtotals, *bits;
  uint32_t slot_size, sub_group_size;
  Lanes lanes;
  /* The work-item's number in the group, that of the first in its sub-group, and how many the sub-group has. */
  IrValue *item, *first, *count;
} Exchange;

IrOp reduction_arithmetic(const IrValue *reduction) {
  static const uint8_t on_integers[] = {IR_ADD, IR_UMIN, IR_UMAX, IR_MUL, IR_AND, IR_OR, IR_XOR};
  static const uint8_t on_floats[] = {IR_FADD, IR_FMIN, IR_FMAX, IR_FMUL};
  IrOp op = (ir_is_float(reduction->type) ? on_floats : on_integers)[reduction->immediate % REDUCE_SIGNED];
  if (!(reduction->immediate & REDUCE_SIGNED)) return op;
  return op == IR_UMIN ? IR_SMIN : op == IR_UMAX ? IR_SMAX : op;
}

IrValue *reduction_identity(IrBuilder *b, const IrValue *reduction, IrType type) {
  IrOp op = reduction_arithmetic(reduction);
  if (!ir_is_float(type)) return ir_constant(b, type, ir_identity(op, type));
  return ir_float(b, type, op == IR_FADD ? -0.0 : op == IR_FMUL ? 1 : op == IR_FMIN ? INFINITY : -INFINITY);
}

IrValue *group_extent(IrBuilder *b, uint32_t dimension) {
  const IrModule *module = b->function->module;
  uint32_t size = module->local_size[dimension];
  return size == 1 || (size && module->uniform_work_groups) ? ir_i32(b, size) : ir_query(b, IR_LOCAL_SIZE, dimension);
}

IrValue *id_from_number(IrBuilder *b, const IrValue *query, IrValue *number) {
  uint32_t dimension = query->immediate;
  for (uint32_t d = 0; d < dimension; d++) number = ir_binary(b, IR_UDIV, number, group_extent(b, d));
  bool is_last = true;
  for (uint32_t d = dimension + 1; d < 3; d++) is_last &= b->function->module->local_size[d] == 1;
  if (!is_last || ir_is_bits(group_extent(b, dimension), 1))
    number = ir_binary(b, IR_UREM, number, group_extent(b, dimension));
  if (query->op == IR_LOCAL_ID) return number;
  IrValue *start =
      ir_binary(b, IR_MUL, ir_query(b, IR_GROUP_ID, dimension), ir_query(b, IR_ENQUEUED_LOCAL_SIZE, dimension));
  return ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, start, ir_query(b, IR_GLOBAL_OFFSET, dimension)), number);
}

static void locate_item(Exchange *e, IrBuilder *b) {
  IrValue *total = ir_i32(b, 1);
  e->item = ir_i32(b, 0);
  for (uint32_t d = 3; d--;) {
    IrValue *extent = group_extent(b, d);
    if (ir_is_bits(extent, 1)) continue;
    e->item = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, e->item, extent), ir_query(b, IR_LOCAL_ID, d));
    total = ir_binary(b, IR_MUL, total, extent);
  }
  e->first = ir_binary_bits(b, IR_AND, e->item, 0 - e->sub_group_size);
  IrValue *most = ir_i32(b, e->sub_group_size);
  IrValue *are_whole = ir_binary_bits(b, IR_EQ, ir_binary_bits(b, IR_AND, total, e->sub_group_size - 1), 0);
  e->count = ir_select(b, are_whole, most, ir_binary(b, IR_UMIN, ir_binary(b, IR_SUB, total, e->first), most));
}

static IrValue *word_of(const Exchange *e, IrBuilder *b, IrValue *item) {
  return ir_offset(b, e->bits, ir_binary_bits(b, IR_USHR, item, 5), 4);
}

/* The bits of the sub-group's work-items from `member` on, as far as they share its word. */
static IrValue *read_bits(const Exchange *e, IrBuilder *b, IrValue *member) {
  IrValue *item = ir_binary(b, IR_ADD, e->first, member);
  return ir_binary(b, IR_USHR, ir_load(b, IR_TYPE_I32, word_of(e, b, item), 4), item);
}

static void flip_bit(const Exchange *e, IrBuilder *b, IrValue *condition) {
  IrValue *bit = ir_binary(b, IR_SHL, ir_resize(b, condition, IR_I32, false), e->item);
  ir_emit(b, IR_ATOMIC_XOR, IR_TYPE_I32, 2, (IrValue *[]){word_of(e, b, e->item), bit});
}

static IrValue *slot_in(const Exchange *e, IrBuilder *b, IrValue *row, IrValue *index) {
  return ir_offset(b, row, index, e->slot_size);
}

static IrValue *read_slot(const Exchange *e, IrBuilder *b, IrType type, IrValue *row, IrValue *index) {
  return ir_load(b, type, slot_in(e, b, row, index), e->slot_size);
}

/* Combines every `step`th of the first `end` slots of the row. */
static IrValue *combine_slots(const Exchange *e, IrBuilder *b, const IrValue *reduction, IrValue *row, uint32_t step,
                              IrValue *end) {
  bool is_partial = is_non_uniform(reduction);
  IrType type = reduction->type;
  IrValue *first = is_partial ? reduction_identity(b, reduction, type) : read_slot(e, b, type, row, ir_i32(b, 0));
  IrValue *loop = ir_begin_loop(b);
  IrValue *member = ir_add_carried(b->function, loop, ir_i32(b, is_partial ? 0 : step));
  IrValue *total = ir_add_carried(b->function, loop, first);
  IrValue *done = ir_begin_if(b, ir_binary(b, IR_ULE, end, member));
  ir_break(b, loop, 1, &total);
  ir_end(b, done);
  IrValue *next = ir_binary(b, reduction_arithmetic(reduction), total, read_slot(e, b, type, row, member));
  if (is_partial)
    next =
        ir_select(b, ir_binary_bits(b, IR_NE, ir_binary_bits(b, IR_AND, read_bits(e, b, member), 1), 0), next, total);
  ir_continue(b, loop, 2, (IrValue *[]){ir_binary_bits(b, IR_ADD, member, step), next});
  ir_end(b, loop);
  return ir_add_result(b->function, loop, type);
}

static void wait_for_slots(IrBuilder *b) {
  ir_emit(b, IR_BARRIER, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(b, IR_FENCE_LOCAL)});
}

/* No barrier has to follow, as a later reduction passes one before it writes its subtotals. */
static IrValue *combine_subtotals(const Exchange *e, IrBuilder *b, const IrValue *reduction, IrValue *row) {
  uint32_t count = e->sub_group_size / SLOTS_IN_SUBTOTAL;
  IrValue *subtotals = slot_in(e, b, e->subtotals, ir_binary_bits(b, IR_UDIV, e->first, SLOTS_IN_SUBTOTAL));
  IrValue *member = ir_binary_bits(b, IR_AND, e->item, e->sub_group_size - 1);
  IrValue *branch = ir_begin_if(b, ir_binary_bits(b, IR_ULT, member, count));
  IrValue *left = ir_select(b, ir_binary_bits(b, IR_EQ, e->count, e->sub_group_size), e->count,
                            ir_binary(b, IR_SUB, e->count, member));
  IrValue *subtotal = combine_slots(e, b, reduction, slot_in(e, b, row, member), count, left);
  ir_store(b, slot_in(e, b, subtotals, member), subtotal, e->slot_size);
  ir_end(b, branch);
  wait_for_slots(b);
  return combine_slots(e, b, reduction, subtotals, 1, ir_binary_bits(b, IR_UMIN, e->count, count));
}

static bool fits_lanes(const Exchange *e, const IrValue *value) { return ir_lane_bits(value->type) <= e->lanes.bits; }

static bool needs_memory(const Exchange *e, const IrValue *value) {
  bool exchanges =
      value->op == IR_SUB_GROUP_SHUFFLE || value->op == IR_SUB_GROUP_REDUCE || value->op == IR_SUB_GROUP_BALLOT;
  return exchanges && (e->lanes.count < e->sub_group_size || !fits_lanes(e, value));
}

static IrValue *exchange(IrBuilder *b, IrValue *value, void *state) {
  const Exchange *e = state;
  if (value->op == IR_SUB_GROUP_BARRIER) return ir_emit(b, IR_BARRIER, IR_TYPE_VOID, 1, value->operands);
  if (!needs_memory(e, value)) return NULL;
  bool reduces = value->op == IR_SUB_GROUP_REDUCE, is_ballot = value->op == IR_SUB_GROUP_BALLOT;
  uint32_t size = e->sub_group_size,
           step = reduces && !is_non_uniform(value) && fits_lanes(e, value) ? e->lanes.count : 1;
  IrValue *own = value->operands[0], *result = NULL;
  IrValue *takes_part = is_ballot ? ir_binary_bits(b, IR_NE, own, 0) : ir_bool(b, true);
  if (step > 1) own = ir_emit_immediate(b, value->op, value->type, value->immediate, 1, &own);
  if (!is_ballot) ir_store(b, slot_in(e, b, e->slots, e->item), own, e->slot_size);
  /* Without real barriers, work-items that wait for a later one have already run all that comes before it. */
  if (is_non_uniform(value) && !traits_of(b->function->module)->has_shader_compiler) wait_for_slots(b);
  if (is_non_uniform(value)) flip_bit(e, b, takes_part);
  wait_for_slots(b);
  IrValue *row = slot_in(e, b, e->slots, e->first);
  if (reduces && !is_non_uniform(value) && step == 1 && size >= LEAST_WITH_SUBTOTALS)
    return combine_subtotals(e, b, value, row);
  if (is_ballot)
    result = ir_binary_bits(b, IR_AND, read_bits(e, b, ir_i32(b, 32 * value->immediate)),
                            size < 32 ? (1U << size) - 1 : UINT32_MAX);
  else if (reduces)
    result = combine_slots(e, b, value, row, step, e->count);
  else
    result = read_slot(e, b, value->type, row, ir_binary_bits(b, IR_AND, value->operands[1], size - 1));
  wait_for_slots(b);
  if (is_non_uniform(value)) flip_bit(e, b, takes_part);
  return result;
}

static IrValue *new_local_array(IrBuilder *b, const char *name, uint32_t count, uint32_t size) {
  return ir_address(b, ir_new_module_variable(b->function->module, IR_LOCAL, name, count * size, size));
}

void exchange_through_memory(IrFunction *entry, Lanes lanes) {
  const uint32_t *local_size = entry->module->local_size;
  Exchange e = {.sub_group_size = entry->kernel->sub_group_size, .lanes = lanes};
  bool has_bits = false;
  IR_WALK(value, entry) {
    if (!needs_memory(&e, value)) continue;
    if (ir_size(value->type) > e.slot_size) e.slot_size = ir_size(value->type);
    has_bits |= is_non_uniform(value);
  }
  uint32_t items = local_size[0] * local_size[1] * local_size[2];
  if (!items) items = traits_of(entry->module)->has_shader_compiler ? MAX_EXCHANGING_ITEMS : WCL_MAX_CPU_GROUP_SIZE;
  items = align_up(items, e.sub_group_size);
  IrBuilder b = ir_builder_before(entry, entry->body.first);
  locate_item(&e, &b);
  if (e.slot_size) e.slots = new_local_array(&b, "sub_group_slots", items, e.slot_size);
  if (e.slot_size && e.sub_group_size >= LEAST_WITH_SUBTOTALS)
    e.subtotals = new_local_array(&b, "sub_group_subtotals", items / SLOTS_IN_SUBTOTAL, e.slot_size);
  if (has_bits) {
    e.bits = new_local_array(&b, "sub_group_bits", (items + 31) / 32, 4);
    for (uint32_t member = 0; member < e.sub_group_size; member += 32)
      ir_store(&b, word_of(&e, &b, ir_binary_bits(&b, IR_ADD, e.first, member)), ir_i32(&b, 0), 4);
    wait_for_slots(&b);
  }
  ir_rewrite(entry, exchange, &e);
  opt_function(entry);
}
