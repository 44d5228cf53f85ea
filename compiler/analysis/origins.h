/* Which objects each pointer may point into: a forward flow from its roots, to a fixed point. The user says what the
 * objects are, and sorts them into up to 64 classes. The tables go by id, and are in the scratch arena. */
#ifndef WCL_ANALYSIS_ORIGINS_H
#define WCL_ANALYSIS_ORIGINS_H

#include "compiler/ir/ir.h"

typedef struct Origin {
  /* None for a pointer to nothing. */
  uint64_t classes;
  /* The object, if it can be only one. */
  void *object;
  /* Only from trace_kernel_origins: its offset in the object is a multiple of the lowest of these bits, or is 0. */
  uint32_t offset_bits;
} Origin;

typedef struct OriginModel {
  /* Of a pointer that is not made from others. It may be asked several times. */
  Origin (*of_root)(const IrFunction *function, const IrValue *root, void *state);
  void *state;
  /* The rest is for trace_kernel_origins. By IrSpace: the classes that a pointer of that space can reach. */
  uint64_t space_classes[IR_GENERIC + 1];
  /* Hears of each object that shares a pointer with another. May be NULL. */
  void (*on_mixed)(void *object, void *state);
} OriginModel;

/* Within one function, whose parameters, calls and loads are roots too. */
Origin *trace_origins(IrFunction *function, const OriginModel *model);

typedef struct KernelOrigins {
  /* By a function's index: its table, and what it returns. */
  Origin **values, *returned;
  /* By IrSpace, with constant memory under the global: what has been stored or turned into an integer. */
  Origin escaped[IR_GENERIC];
} KernelOrigins;

/* Through the calls among `functions`, which come callees first and are renumbered. A pointer that is loaded or made
 * from an integer has its origin as a root, and that of all that escapes: from the code, or as one of `in_memory`. */
KernelOrigins trace_kernel_origins(IrFunction *const *functions, uint32_t count, const OriginModel *model,
                                   const Origin *in_memory, uint32_t in_memory_count);

#endif
