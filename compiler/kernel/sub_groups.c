/* The portable form of sub-group operations. Each work-item has a slot in local memory:
 *
 *                                          store (slots + item), %x
 *   %y = sub_group_shuffle %x, %id   =>    barrier
 *                                          %y = load (slots + first item of the sub-group + %id)
 *                                          barrier
 *
 * In a reduction each work-item combines all of its sub-group's slots, which costs less than a tree's barriers. */
#include "compiler/kernel/sub_groups.h"

#include "compiler/opt/opt.h"

typedef struct Exchange {
  IrValue *slots;
  uint32_t slot_size, sub_group_size, lanes;
  /* The work-item's number in the group, that of the first in its sub-group, and how many the sub-group has. */
  IrValue *item, *first, *count;
} Exchange;

IrOp reduction_arithmetic(const IrValue *reduction) {
  static const IrOp on_integers[] = {IR_ADD, IR_UMIN, IR_UMAX, IR_ADD, IR_SMIN, IR_SMAX};
  static const IrOp on_floats[] = {IR_FADD, IR_FMIN, IR_FMAX};
  return ir_is_float(reduction->type) ? on_floats[reduction->immediate % 3] : on_integers[reduction->immediate];
}

IrValue *group_extent(IrBuilder *b, uint32_t dimension) {
  const IrModule *module = b->function->module;
  uint32_t size = module->local_size[dimension];
  return size == 1 || (size && module->uniform_work_groups) ? ir_i32(b, size) : ir_query(b, IR_LOCAL_SIZE, dimension);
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

static IrValue *read_slot(const Exchange *e, IrBuilder *b, IrType type, IrValue *member) {
  IrValue *slot = ir_offset(b, e->slots, ir_binary(b, IR_ADD, e->first, member), e->slot_size);
  return ir_load(b, type, slot, e->slot_size);
}

static IrValue *combine_slots(const Exchange *e, IrBuilder *b, const IrValue *reduction) {
  IrValue *start = read_slot(e, b, reduction->type, ir_i32(b, 0));
  IrValue *loop = ir_begin_loop(b);
  IrValue *member = ir_add_carried(b->function, loop, ir_i32(b, e->lanes));
  IrValue *total = ir_add_carried(b->function, loop, start);
  IrValue *done = ir_begin_if(b, ir_binary(b, IR_ULE, e->count, member));
  ir_break(b, loop, 1, &total);
  ir_end(b, done);
  total = ir_binary(b, reduction_arithmetic(reduction), total, read_slot(e, b, reduction->type, member));
  ir_continue(b, loop, 2, (IrValue *[]){ir_binary_bits(b, IR_ADD, member, e->lanes), total});
  ir_end(b, loop);
  return ir_add_result(b->function, loop, reduction->type);
}

static void wait_for_slots(IrBuilder *b) {
  ir_emit(b, IR_BARRIER, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(b, IR_FENCE_LOCAL)});
}

static IrValue *exchange(IrBuilder *b, IrValue *value, void *state) {
  const Exchange *e = state;
  if (value->op == IR_SUB_GROUP_BARRIER) return ir_emit(b, IR_BARRIER, IR_TYPE_VOID, 1, value->operands);
  bool reduces = value->op == IR_SUB_GROUP_REDUCE;
  if (!reduces && value->op != IR_SUB_GROUP_SHUFFLE) return NULL;
  IrValue *own = value->operands[0];
  if (reduces && e->lanes > 1) own = ir_emit_immediate(b, value->op, value->type, value->immediate, 1, &own);
  ir_store(b, ir_offset(b, e->slots, e->item, e->slot_size), own, e->slot_size);
  wait_for_slots(b);
  IrValue *result =
      reduces ? combine_slots(e, b, value)
              : read_slot(e, b, value->type, ir_binary_bits(b, IR_AND, value->operands[1], e->sub_group_size - 1));
  wait_for_slots(b);
  return result;
}

void exchange_through_memory(IrFunction *entry, uint32_t lanes) {
  IrModule *module = entry->module;
  uint32_t size = entry->kernel->sub_group_size;
  Exchange e = {.slot_size = 4, .sub_group_size = size, .lanes = lanes < size ? lanes : 1};
  IR_WALK(value, entry) if (value->op == IR_SUB_GROUP_REDUCE && ir_size(value->type) == 8) e.slot_size = 8;
  uint32_t items = module->local_size[0] * module->local_size[1] * module->local_size[2];
  uint32_t bytes = e.slot_size * (items ? align_up(items, size) : MAX_EXCHANGING_ITEMS);
  IrBuilder b = ir_builder_before(entry, entry->body.first);
  e.slots = ir_address(&b, ir_new_module_variable(module, IR_LOCAL, "sub_group_slots", bytes, e.slot_size));
  locate_item(&e, &b);
  ir_rewrite(entry, exchange, &e);
  opt_function(entry);
}
