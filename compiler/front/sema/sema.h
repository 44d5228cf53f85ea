/* The type checker: builds expressions at Front.location from checked operands. Where it reports an error, it gives
 * some other expression to go on with. */
#ifndef WCL_FRONT_SEMA_H
#define WCL_FRONT_SEMA_H

#include "compiler/front/state.h"

/* nodes.c: these check nothing, and fold what is constant. */
Expr *expr_new(Front *f, ExprKind kind, Type *type, uint32_t count, Expr *const *operands);
Stmt *stmt_new(Front *f, StmtKind kind, Expr *expr);
/* The same bits in every lane. */
Expr *expr_constant(Front *f, Type *type, uint64_t bits);
Expr *expr_int(Front *f, int32_t number);
Expr *expr_float(Front *f, Type *type, double number);
Expr *expr_void(Front *f);
Expr *expr_operation(Front *f, IrOp op, Type *type, uint32_t immediate, uint32_t count, Expr *const *operands);
Expr *expr_operation1(Front *f, IrOp op, Type *type, Expr *x);
Expr *expr_operation2(Front *f, IrOp op, Type *type, Expr *x, Expr *y);
/* Evaluates the operands in order, and passes the first one last. */
Expr *expr_rotated(Front *f, IrOp op, Type *type, uint32_t immediate, uint32_t count, Expr *const *operands);
/* The same value under another type, always as a new node. */
Expr *expr_retype(Front *f, Expr *x, Type *type);
Expr *expr_then(Front *f, Expr *first, Expr *second);
Expr *expr_branch(Front *f, Expr *condition, Expr *if_true, Expr *if_false);
Expr *expr_lane(Front *f, Expr *vector, uint32_t lane);
/* One lane gives that scalar. */
Expr *expr_vector(Front *f, uint32_t count, Expr *const *lanes);
Expr *expr_address(Front *f, Symbol *variable);
/* A pointer to a `pointee` that lies `bytes` further on. */
Expr *expr_offset(Front *f, Expr *pointer, Type *pointee, uint32_t bytes);
static inline bool expr_is_integer_constant(const Expr *x) {
  return x->kind == EXPR_CONSTANT && type_is_integer(x->type);
}
/* An integer constant, extended according to its type. */
int64_t expr_integer(const Expr *constant);
bool expr_is_null(const Expr *x);

/* conversions.c */
/* Loads an object, or takes an array's address. The functions below do this to their operands. */
Expr *expr_value(Front *f, Expr *x);
/* For an expression whose value is not wanted. */
Expr *expr_discard(Front *f, Expr *x);
Expr *expr_promote(Front *f, Expr *x);
/* Between numbers, pointers and vectors, without asking whether the language allows it. */
Expr *expr_convert(Front *f, Expr *x, Type *type);
/* A bool for each lane: whether it differs from zero. */
Expr *expr_truth(Front *f, Expr *x);
Expr *expr_condition(Front *f, Expr *x);
typedef enum Purpose { FOR_ASSIGNMENT, FOR_INITIALIZATION, FOR_ARGUMENT, FOR_RETURN } Purpose;
Expr *expr_implicit(Front *f, Expr *x, Type *type, Purpose purpose);
Expr *expr_cast(Front *f, Expr *x, Type *type);
/* as_type. */
Expr *expr_reinterpret(Front *f, Expr *x, Type *type);
/* How good an implicit conversion is, best first. */
typedef enum Rank { RANK_EXACT, RANK_PROMOTION, RANK_CONVERSION, RANK_SPLAT, RANK_DOUBTFUL, RANK_NONE } Rank;
Rank conversion_rank(const Expr *x, const Type *type);
bool space_holds(IrSpace outer, IrSpace inner);

/* lvalues.c */
Symbol *variable_temporary(Front *f, Type *type);
Expr *expr_variable(Front *f, Symbol *variable);
Expr *expr_string(Front *f, const char *bytes, uint32_t length);
/* The part of an object that has this type and offset. */
Expr *expr_part(Front *f, Expr *object, Type *type, uint32_t offset);
Expr *expr_dereference(Front *f, Expr *pointer);
Expr *expr_address_of(Front *f, Expr *object);
Expr *expr_member(Front *f, Expr *x, Name *name);
Expr *expr_subscript(Front *f, Expr *x, Expr *index);
/* Reports an object that may not be assigned to. */
bool expr_check_modifiable(Front *f, const Expr *object);
const Field *record_member(const Record *record, const Name *name);

/* access.c: the value has the object's type already. */
Expr *expr_load(Front *f, Expr *object);
Expr *expr_store(Front *f, Expr *object, Expr *value);
Expr *expr_clear(Front *f, Expr *object);
/* An object that holds a copy of the value. */
Expr *expr_materialize(Front *f, Expr *value);

/* vectors.c */
Expr *expr_swizzle(Front *f, Expr *vector, const Name *name);
Expr *expr_select_lanes(Front *f, Expr *vector, uint64_t selection, uint32_t count);
static inline uint32_t selected_lane(uint64_t selection, uint32_t index) { return selection >> 4 * index & 15; }
/* In braces, lanes that are left out are zero. */
Expr *expr_vector_literal(Front *f, Type *type, const ExprList *parts, bool is_braced);

/* operators.c: `op` is a TokenKind. */
Expr *expr_unary(Front *f, int op, Expr *x);
Expr *expr_binary(Front *f, int op, Expr *x, Expr *y);
Expr *expr_add_to_pointer(Front *f, Expr *pointer, Expr *index, bool index_comes_first);
/* Brings two numbers or vectors to one type. Returns false when that cannot be done. */
bool expr_balance(Front *f, Expr **x, Expr **y);

/* assignments.c: `op` is '=' or the binary operator. */
Expr *expr_assign(Front *f, int op, Expr *object, Expr *value);
Expr *expr_increment(Front *f, int op, Expr *object, bool is_postfix);

/* conditional.c */
Expr *expr_conditional(Front *f, Expr *condition, Expr *if_true, Expr *if_false);

/* calls.c: the arguments are values. */
Expr *expr_call(Front *f, Expr *function, const ExprList *arguments);
Expr *expr_call_builtin(Front *f, const char *name, const ExprList *arguments);
/* A body for a function that is only declared, if it repeats the declaration of a built-in. Else NULL. */
Stmt *stmt_forward_to_builtin(Front *f, const Symbol *prototype);

/* builtin_calls.c */
/* NULL unless `match` is LIBRARY_FOUND. */
Symbol *builtin_resolve(Front *f, const char *name, const ExprList *arguments, LibraryMatch *match);
Symbol *builtin_symbol(Front *f, const LibraryOverload *overload);

/* intrinsics.c: functions that the front end implements itself. */
bool intrinsic_exists(Front *f, const char *name);
Expr *expr_call_intrinsic(Front *f, const char *name, const ExprList *arguments);

/* memory_builtins.c: takes three arguments. */
Expr *expr_move_bytes(Front *f, const char *name, Expr *const *arguments);

/* overflow.c: stores `x op y`, and gives whether it does not fit. */
Expr *expr_overflows(Front *f, const char *name, int op, Expr *x, Expr *y, Expr *pointer);

/* static_data.c */
/* Returns false when the value is not constant. A NULL value writes zeros. */
bool data_write(Front *f, StaticData *data, uint32_t offset, uint32_t size, const Expr *value);
void data_copy(Front *f, StaticData *to, uint32_t offset, const StaticData *from, uint32_t from_offset, uint32_t size);
void data_reserve(Front *f, StaticData *data, uint32_t size);
/* The value that an address constant points to, or NULL when that is not known for good. */
Expr *data_read(Front *f, const Expr *address, Type *type);
/* The string at an address constant, or NULL. */
const char *data_text(const Expr *address);

#endif
