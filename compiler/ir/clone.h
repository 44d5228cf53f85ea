/* Copies instructions, within a function or from another one, without writing to the originals. */
#ifndef WCL_IR_CLONE_H
#define WCL_IR_CLONE_H

#include "compiler/ir/builder.h"

typedef struct IrCloner {
  /* By the original's id: its copy. A value that has none stands for itself, and a leaf for its like. */
  IrValue **values;
  /* By index. Where a table or its entry is NULL, the copy names the original. */
  IrVariable **privates, **variables;
  IrFunction **functions;
  const uint16_t *files;
  /* The copy is in another compilation, so it needs its own strings. */
  bool copies_names;
} IrCloner;

IrValue *ir_cloned(const IrCloner *cloner, IrBuilder *b, IrValue *original);
/* Copies one instruction, with its bodies, to the cursor. One without a position takes the builder's. */
IrValue *ir_clone(const IrCloner *cloner, IrBuilder *b, const IrValue *original);
/* Sets `values` and `privates` for copying the code of `from` into `into`, which gets the private variables. */
void ir_begin_cloning(IrCloner *cloner, IrFunction *into, const IrFunction *from);
/* A function with the same signature and no body. */
IrFunction *ir_clone_declaration(const IrCloner *cloner, IrModule *module, const IrFunction *from);
void ir_clone_definition(IrCloner cloner, IrFunction *into, const IrFunction *from);
const char *ir_clone_name(const IrCloner *cloner, Compilation *c, const char *name);

#endif
