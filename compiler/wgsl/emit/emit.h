/* Writes WGSL: module.c the declarations, statements.c the control flow, variables.c what that keeps, and expressions.c
 * the values. */
#ifndef WCL_WGSL_EMIT_H
#define WCL_WGSL_EMIT_H

#include "compiler/support/buffer.h"
#include "compiler/wgsl/emit/control.h"
#include "compiler/wgsl/loops/counted.h"

/* What the emitter knows about one value or construct. */
typedef struct Spelling {
  const char *name;
  /* It has no statement of its own, and is written out where it is used. */
  bool is_inline;
  /* It is a variable, which has been declared. */
  bool is_declared;
  /* It lies in a flat construct, and may be read in a later state. */
  bool spans_states;
  /* The head of a `for` declares and steps it. */
  bool is_counter;
  /* Of a result: the carried value or the outer result whose variable it shares. */
  IrValue *shares;
  /* Of a break: its operands are what the variables of the results start with. */
  bool is_preset;
  /* Of an if whose test is in the head of a `for`: the body that is left. */
  IrBody *remainder;
  /* Of a construct: some `break` has been written for it, and the names of its flags. A flat one has `states`. */
  bool is_left;
  const char *flags[2];
  uint32_t states;
  /* The last `continue` whose operands were found to mention this carried value. */
  const IrValue *mentioned_by;
} Spelling;

enum { POOL_KINDS = 3 };

/* Of variables, by their type. */
typedef struct PoolCounts {
  uint32_t counts[POOL_KINDS];
} PoolCounts;

typedef struct Pool {
  bool is_used;
  PoolCounts taken, most;
  uint32_t counters;
} Pool;

typedef struct Emitter {
  Shader *s;
  Buffer out;
  /* By index. */
  const char **function_names;
  /* Bit i is set once helper i has been used. */
  uint32_t helpers;
  uint32_t indent;

  IrFunction *function;
  Map names;
  Plan *plans;
  const Loops *loops;
  /* By id. */
  Spelling *spellings;
  uint32_t *uses;
  Pool pool;
} Emitter;

/* expressions.c */
void choose_inline_values(Emitter *e);
const char *type_name(Emitter *e, IrType type);
/* Claims a name on first use. */
const char *value_name(Emitter *e, const IrValue *value);
/* Writes `text` with its placeholders replaced by the values that they number: $0 is one as it stands, #0 the same
 * as an operand of an operator, and @0 that converted to i32. */
void write_text(Emitter *e, const char *text, IrValue *const *values);
/* The operation itself, even if the value has a name. */
void write_operation(Emitter *e, const IrValue *value);
/* The opposite of a condition. */
void write_negation(Emitter *e, IrValue *condition);
void write_helpers(Emitter *e);

/* module.c: the variable, or the member of one, that an intrinsic is about. */
const char *subject_name(Emitter *e, const Intrinsic *intrinsic);

/* variables.c */
void plan_variables(Emitter *e);
/* Starts a variable at `initial`, or else at zero, and returns its name. */
const char *open_variable(Emitter *e, const char *wanted, IrType type, IrValue *initial);
/* Behind a construct: frees the variables that it has opened. */
void close_variables(Emitter *e, const IrValue *construct, PoolCounts taken_before);
/* Whether there is room for one more `for`. */
bool claim_counter(Emitter *e);
/* Once the body has been written. */
void declare_pool(Emitter *e);

/* statements.c */
void write_line(Emitter *e, const char *format, ...) PRINTF_LIKE(2);
void write_assignment(Emitter *e, const char *keyword, const char *name, IrValue *value);
void write_function_body(Emitter *e);

#endif
