/* Which accesses may touch the same bytes. */
#ifndef WCL_ANALYSIS_ALIASES_H
#define WCL_ANALYSIS_ALIASES_H

#include "compiler/analysis/origins.h"

/* Origins such that pointers with no class in common never reach the same bytes. Constant memory has none. */
Origin *alias_classes(IrFunction *function);
/* The classes whose contents this work-item may see changed after the instruction. */
uint64_t alias_changed_by(const IrValue *value, const Origin *origins);

/* The bytes of an access. Without a base they are anywhere in the classes. */
typedef struct Footprint {
  uint64_t classes;
  const IrValue *base;
  uint32_t offset, size;
} Footprint;

/* Of a load or a store. */
Footprint alias_footprint(const IrValue *access, const Origin *origins);
bool alias_may_overlap(Footprint a, Footprint b);

#endif
