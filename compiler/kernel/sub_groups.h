/* What the back ends share of sub-groups. */
#ifndef WCL_KERNEL_SUB_GROUPS_H
#define WCL_KERNEL_SUB_GROUPS_H

#include "compiler/ir/builder.h"

/* Code that does not know its local size has room for this many work-items, at 8 bytes or fewer each. */
enum { MAX_EXCHANGING_ITEMS = 1024, MAX_EXCHANGE_BYTES = 8 * MAX_EXCHANGING_ITEMS };

/* The arithmetic of an IR_SUB_GROUP_REDUCE. */
IrOp reduction_arithmetic(const IrValue *reduction);
/* The size of the running work-group, as a constant where that is known. */
IrValue *group_extent(IrBuilder *b, uint32_t dimension);

/* Turns the sub-group operations of an extracted kernel into local memory and IR_BARRIERs. Only part of the work-group
 * may reach those, so the back end has to run it in lockstep: no work-item passes a barrier while another is still at
 * an earlier place, or in an earlier iteration.
 *
 * Where the target runs `lanes` consecutive work-items together, and a sub-group is several such steps, each step's
 * share of a reduction stays an IR_SUB_GROUP_REDUCE. */
void exchange_through_memory(IrFunction *entry, uint32_t lanes);

#endif
