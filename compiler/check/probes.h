/* What the parts of the checked build share while they work on one kernel. */
#ifndef WCL_CHECK_PROBES_H
#define WCL_CHECK_PROBES_H

#include "compiler/analysis/addresses.h"
#include "compiler/analysis/origins.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/traits.h"

/* A buffer or a variable. Its number is its index plus one, and 0 stands for one that is not known. */
typedef struct Object {
  IrValue *address, *size;
  /* The offset that `address` has in it. */
  IrValue *start;
} Object;

/* Where a pointer points: three i32 values that travel with it. */
typedef union Bounds {
  struct {
    IrValue *object, *offset, *size;
  };
  IrValue *parts[3];
} Bounds;

typedef struct Checker {
  IrFunction *entry, *recorder;
  WclChecks *checks;
  LIST(WclProbe) probes;
  LIST(Object) objects;
  LIST(const char *) object_names;
  /* For the probes of local memory and barriers, which only the CPU device has. NULL without them. */
  IrValue *epoch, *item, *group_size, *arrivals;
  /* From intervals.c and races.c. */
  const bool *meets_store, *is_doubtful;
  uint32_t barrier_count;
} Checker;

/* Only for shaders. */
void probe_record(Checker *k, IrBuilder *b, WclProbeKind kind, uint32_t size, Bounds bounds, IrValue *detail);
/* Records the fault and ends the work-item, or on the CPU the launch, if `is_wrong`. */
void probe_stop_if(Checker *k, IrBuilder *b, IrValue *is_wrong, WclProbeKind kind, uint32_t size, Bounds bounds,
                   IrValue *detail);
IrFunction *probe_new_recorder(IrModule *module);

/* bounds.c */
void bounds_list_objects(Checker *k, IrBuilder *b);
void bounds_check_accesses(Checker *k, IrValue *first, const Origin *may_be_lost);
Origin *bounds_find_lost_pointers(IrFunction *function);

/* races.c */
/* By a barrier's id: whether part of a work-group may miss it. The others need no probe. Renumbers the function. */
bool *races_find_doubtful_barriers(IrFunction *entry);
void races_prepare(Checker *k, IrBuilder *b);
/* The cursor is before the instruction. */
void races_check_access(Checker *k, IrBuilder *b, IrValue *access, Bounds bounds);
void races_check_barrier(Checker *k, IrBuilder *b, IrValue *barrier);

/* intervals.c. By the id of a plain local access: whether a store may come between the same two barriers. */
bool *find_accesses_beside_stores(IrFunction *function);

static inline bool is_plain_local_access(const IrValue *value) {
  return (value->op == IR_LOAD || value->op == IR_STORE) && value->operands[0]->type.space == IR_LOCAL;
}

#endif
