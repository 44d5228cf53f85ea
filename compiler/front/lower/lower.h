/* The checked tree into the IR. Variables stay in memory: the optimizer promotes them. */
#ifndef WCL_FRONT_LOWER_H
#define WCL_FRONT_LOWER_H

#include "compiler/front/sema/sema.h"
#include "compiler/ir/builder.h"

/* Deeper than this, a chain of `else if` or `?:` goes on flat. */
enum { DEEPEST_CHAIN = 24 };

/* An expression whose first `done` operands have their values, in the order in which the instruction takes them. */
typedef struct Waiting {
  Expr *expr;
  IrValue **operands;
  uint32_t done;
} Waiting;

typedef struct Lowering {
  Front *f;
  Symbol *function;
  IrBuilder b;
  LIST(Waiting) waiting;
  Location location;
  /* Open constructs. */
  uint32_t depth;
} Lowering;

void lower_locate(Lowering *l, Location location);
/* Counts a construct that has just been opened. */
IrValue *lower_open(Lowering *l, IrValue *construct);
void lower_close(Lowering *l, IrValue *construct);

/* NULL for void. */
IrValue *lower_expression(Lowering *l, Expr *x);
void lower_statement(Lowering *l, Stmt *statement);
void lower_switch(Lowering *l, Stmt *statement);
uint32_t lower_label(Lowering *l, Stmt *label);

/* These give a symbol's counterpart, and add to Front.pending what is still to be defined. */
IrFunction *lower_function_symbol(Front *f, Symbol *function);
IrVariable *lower_variable_symbol(Front *f, IrFunction *owner, Symbol *variable);
/* `definition` is the function itself, or the parsed text of a built-in. */
void lower_function(Front *f, Symbol *function, const Symbol *definition);
void lower_data(Front *f, const Symbol *variable);

/* kernel_info.c */
WclKernel *describe_kernel(Front *f, const Symbol *kernel);
/* Gives the module the layouts of the structs and unions among Front.type_names. */
void describe_types(Front *f);

#endif
