/* What the back ends share of sub-groups. */
#ifndef WCL_KERNEL_SUB_GROUPS_H
#define WCL_KERNEL_SUB_GROUPS_H

#include "compiler/ir/builder.h"

/* A shader that does not know its local size has room for this many work-items, at 10 bytes and a bit each. */
enum { MAX_EXCHANGING_ITEMS = 1024, MAX_EXCHANGE_BYTES = 10 * MAX_EXCHANGING_ITEMS + MAX_EXCHANGING_ITEMS / 8 };

/* The `immediate` of an IR_SUB_GROUP_REDUCE: an operation and flags. The built-in library repeats these numbers. */
typedef enum Reduction {
  REDUCE_ADD,
  REDUCE_MIN,
  REDUCE_MAX,
  REDUCE_MUL,
  REDUCE_AND,
  REDUCE_OR,
  REDUCE_XOR,
  REDUCE_SIGNED = 8,
  /* Without this, all of the sub-group gets there. */
  REDUCE_NON_UNIFORM = 16
} Reduction;

/* Whether an operation depends on which work-items of the sub-group get there. */
static inline bool is_non_uniform(const IrValue *value) {
  return value->op == IR_SUB_GROUP_BALLOT ||
         (value->op == IR_SUB_GROUP_REDUCE && value->immediate & REDUCE_NON_UNIFORM);
}

IrOp reduction_arithmetic(const IrValue *reduction);
/* `type` may be a vector of the reduction's. */
IrValue *reduction_identity(IrBuilder *b, const IrValue *reduction, IrType type);

/* The size of the running work-group, as a constant where that is known. */
IrValue *group_extent(IrBuilder *b, uint32_t dimension);
/* What an IR_LOCAL_ID or an IR_GLOBAL_ID gives in the work-item with that number in its group. */
IrValue *id_from_number(IrBuilder *b, const IrValue *query, IrValue *number);

/* What a target does without memory: it shuffles, ballots and reduces numbers of up to `bits` among each `count`
 * consecutive work-items. */
typedef struct Lanes {
  uint32_t count, bits;
} Lanes;

/* Turns the sub-group operations of an extracted kernel that are too much for the lanes into local memory and
 * IR_BARRIERs. Only part of the work-group may reach those, so the back end has to run it in lockstep: no work-item
 * passes a barrier while another is still at an earlier place, or in an earlier iteration.
 *
 * Where a sub-group is several runs of lanes, each run's share of a reduction stays an IR_SUB_GROUP_REDUCE. */
void exchange_through_memory(IrFunction *entry, Lanes lanes);

#endif
