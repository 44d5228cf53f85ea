/* Emits instructions at a cursor. Nothing is simplified here. */
#ifndef WCL_IR_BUILDER_H
#define WCL_IR_BUILDER_H

#include "compiler/ir/ir.h"

typedef struct IrBuilder {
  IrFunction *function;
  IrBody *body;
  /* New instructions go before this one, or at the end of the body when it is NULL. */
  IrValue *before;
  IrPosition position;
} IrBuilder;

IrBuilder ir_builder_at_end(IrFunction *function, IrBody *body);
/* Takes the instruction's source position. */
IrBuilder ir_builder_before(IrFunction *function, IrValue *value);

IrValue *ir_emit(IrBuilder *b, IrOp op, IrType type, uint32_t operand_count, IrValue *const *operands);
IrValue *ir_emit_immediate(IrBuilder *b, IrOp op, IrType type, uint32_t immediate, uint32_t operand_count,
                           IrValue *const *operands);

/* Truncated to the lane's width, and repeated in every lane. */
IrValue *ir_constant(IrBuilder *b, IrType type, uint64_t bits);
IrValue *ir_float(IrBuilder *b, IrType type, double number);
static inline IrValue *ir_i32(IrBuilder *b, uint32_t number) { return ir_constant(b, IR_TYPE_I32, number); }
static inline IrValue *ir_bool(IrBuilder *b, bool truth) { return ir_constant(b, IR_TYPE_BOOL, truth); }
IrValue *ir_address(IrBuilder *b, IrVariable *variable);
static inline bool ir_is_constant(const IrValue *value) { return value->op == IR_CONSTANT; }
static inline bool ir_is_bits(const IrValue *value, uint64_t bits) {
  return value->op == IR_CONSTANT && value->bits == bits;
}

/* Arithmetic and comparisons: the result's type follows from the operands. */
IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x);
IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);
IrValue *ir_ternary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y, IrValue *z);
/* The second operand is a constant of x's type. */
IrValue *ir_binary_bits(IrBuilder *b, IrOp op, IrValue *x, uint64_t bits);
IrValue *ir_select(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false);
/* Any conversion, bit cast or pointer cast. Gives `x` itself when it has the type already. */
IrValue *ir_convert(IrBuilder *b, IrOp op, IrType type, IrValue *x);
/* Narrows or extends an integer or a boolean to `kind`. */
IrValue *ir_resize(IrBuilder *b, IrValue *x, IrKind kind, bool is_signed);

/* These three treat a scalar as a vector of one lane. */
IrValue *ir_vector(IrBuilder *b, uint32_t count, IrValue *const *lanes);
IrValue *ir_splat(IrBuilder *b, IrValue *scalar, uint32_t count);
IrValue *ir_extract(IrBuilder *b, IrValue *vector, uint32_t lane);

/* `dimension` is ignored for IR_WORK_DIM. */
IrValue *ir_query(IrBuilder *b, IrOp op, uint32_t dimension);
IrValue *ir_offset(IrBuilder *b, IrValue *pointer, IrValue *index, uint32_t scale);
IrValue *ir_offset_bytes(IrBuilder *b, IrValue *pointer, uint32_t bytes);
IrValue *ir_load(IrBuilder *b, IrType type, IrValue *pointer, uint32_t align);
IrValue *ir_store(IrBuilder *b, IrValue *pointer, IrValue *value, uint32_t align);
IrValue *ir_copy(IrBuilder *b, IrValue *to, IrValue *from, uint32_t size, uint32_t align);
IrValue *ir_zero(IrBuilder *b, IrValue *pointer, uint32_t size, uint32_t align);
IrValue *ir_call(IrBuilder *b, IrFunction *callee, uint32_t count, IrValue *const *arguments);

/* Each of these opens a construct and moves the cursor into it; ir_end moves the cursor behind it. A body that has
 * no jump by then gets a `break` of its construct, or in a loop a `continue`, with no values. */
IrValue *ir_begin_block(IrBuilder *b);
IrValue *ir_begin_loop(IrBuilder *b);
IrValue *ir_begin_if(IrBuilder *b, IrValue *condition);
void ir_begin_else(IrBuilder *b, IrValue *branch);
void ir_end(IrBuilder *b, IrValue *construct);

IrValue *ir_break(IrBuilder *b, IrValue *target, uint32_t count, IrValue *const *results);
IrValue *ir_continue(IrBuilder *b, IrValue *loop, uint32_t count, IrValue *const *carried);
/* `value` is NULL for none. */
IrValue *ir_return(IrBuilder *b, IrValue *value);
void ir_label(IrBuilder *b, uint32_t label);
void ir_goto(IrBuilder *b, uint32_t label);
/* Whether the cursor follows a jump. Code emitted there is dropped by ir_structurize, unless it has a label. */
bool ir_after_jump(const IrBuilder *b);

/* Called for each instruction in program order, with its operands resolved and the cursor before it. Returns NULL to
 * keep the instruction, the instruction itself after changing it in place, or another value to replace it; for an
 * instruction that has no value, any other one removes it. What it emits is not visited. */
typedef IrValue *IrRewriter(IrBuilder *b, IrValue *value, void *state);
/* Returns whether anything changed. */
bool ir_rewrite(IrFunction *function, IrRewriter *rewriter, void *state);

#endif
