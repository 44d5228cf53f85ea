/* Calls of builtins/soft, which has what WGSL lacks and is too long to write out. */
#ifndef WCL_WGSL_SOFT_H
#define WCL_WGSL_SOFT_H

#include "compiler/wgsl/shader.h"

/* lower_soft.c. Calls __soft_NAME, which takes and gives floats as their bits. A double comes back in parts if it gives
 * those. */
IrValue *call_soft(IrBuilder *b, const char *name, IrType result, uint32_t count, IrValue *const *operands);
/* The function for the instruction's operation, on other operands. */
IrValue *call_soft_operation(IrBuilder *b, const IrValue *value, IrValue *const *operands);
/* Readies the functions that calls have brought into the module since it had `known` of them. */
void optimize_soft_functions(Shader *s, uint32_t known);

/* double_parts.c. By id, in the scratch arena: whether a value is to be kept in parts. */
bool *find_computed_doubles(IrFunction *function);
IrValue *double_parts(IrBuilder *b, IrValue *value);

/* A run of arithmetic on doubles in one body, whose results nothing else uses before its end. */
enum { MAX_BATCH_VALUES = 128 };

typedef struct BatchValue {
  /* An input or a step, as a double. */
  IrValue *value;
  /* Of a step: its operands' places in the batch. */
  uint32_t operands[3];
  /* How many operands of steps it is. */
  uint32_t reads;
  bool is_step, is_wanted_later;
  /* An input that is taken apart in the batch. */
  bool is_packed;
} BatchValue;

typedef struct Batch {
  BatchValue values[MAX_BATCH_VALUES];
  uint32_t count;
} Batch;

/* double_tables.c. Whether a table can hold the instruction. */
bool is_table_step(const IrValue *value);
/* Takes the batch's steps in a loop. Gives the parts of what is wanted later, in order. */
IrValueList run_from_table(Shader *s, IrBuilder *b, const Batch *batch, bool is_rare);

/* double_batches.c. Leaves no IR_MAD on doubles. False if the kernel does not compute with doubles. */
bool batch_doubles(Shader *s);

#endif
