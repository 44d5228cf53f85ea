/* Where pointers come from, and which accesses may touch the same bytes. All tables are in the scratch arena. */
#ifndef WCL_OPT_POINTERS_H
#define WCL_OPT_POINTERS_H

#include "compiler/ir/ir.h"

/* Strips constant offsets and casts, and adds the offsets to `bytes`. */
IrValue *pointer_strip_constants(IrValue *pointer, uint32_t *bytes);

/* A set of up to 64 origins, for a pointer that is not made from another one. */
typedef uint64_t OriginOf(const IrFunction *function, const IrValue *root, const void *state);
/* By id: the union of the origins that a pointer may be made from. */
uint64_t *pointer_origins(IrFunction *function, OriginOf *origin_of, const void *state);

/* Origins such that pointers with none in common never reach the same bytes. Constant memory has none. */
uint64_t *alias_classes(IrFunction *function);
/* The classes whose contents this work-item may see changed after the instruction. */
uint64_t alias_changed_by(const IrValue *value, const uint64_t *classes);

/* The bytes of an access. Without a base they are anywhere in the classes. */
typedef struct Footprint {
  uint64_t classes;
  const IrValue *base;
  uint32_t offset, size;
} Footprint;

/* Of a load or a store. */
Footprint alias_footprint(const IrValue *access, const uint64_t *classes);
bool alias_may_overlap(Footprint a, Footprint b);

#endif
