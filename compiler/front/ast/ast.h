/* A checked program. Type checking has already spelled expressions out as IR operations and folded what is constant,
 * so little is left for the lowering but control flow. Expressions and statements live in the scratch arena. */
#ifndef WCL_FRONT_AST_H
#define WCL_FRONT_AST_H

#include "compiler/builtins/library.h"
#include "compiler/front/ast/types.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef LIST(Expr *) ExprList;

typedef enum ExprKind {
  EXPR_CONSTANT,    /* `bits` for each lane */
  EXPR_ADDRESS,     /* of `symbol`, plus `immediate` bytes */
  EXPR_PARAMETER,   /* number `immediate` of the IR function */
  EXPR_OPERATION,   /* `op` of the operands */
  EXPR_SEQUENCE,    /* evaluates the operands in order, and gives the last one under its own type */
  EXPR_CONDITIONAL, /* (bool, if true, if false) */
  EXPR_CALL,        /* of `symbol` */
  EXPR_PRINTF,
  EXPR_STATEMENTS, /* runs `body` */
  /* The last two become values before they are operands. */
  EXPR_OBJECT,  /* what the operand points to, or a selection of its lanes */
  EXPR_FUNCTION /* all the functions that are called `name` */
} ExprKind;

/* Expressions form a graph: one that is shared is evaluated once, at its first use. The value of an aggregate is the
 * address of its bytes. */
struct Expr {
  uint8_t kind, op;
  /* The operand that is evaluated first is the operation's last. */
  bool is_rotated : 1;
  bool is_volatile : 1;
  /* A double only because of an unsuffixed literal. */
  bool is_from_literal : 1;
  /* Of an object: it is `selection`'s lanes of a vector; it is a temporary, and so no lvalue. */
  bool is_selection : 1, is_temporary : 1;
  /* The source had a comparison or an assignment here, without parentheses. */
  bool is_bare_comparison : 1, is_bare_assignment : 1;
  bool is_string : 1, is_lowered : 1;
  Location location;
  uint32_t operand_count, immediate;
  /* Of an access, an object or an aggregate. On a pointer, a bound below its pointee's alignment, or 0. */
  uint32_t align;
  Type *type;
  IrValue *value;
  union {
    uint64_t *bits;
    Symbol *symbol;
    Name *name;
    Stmt *body;
    /* Four bits for each lane. */
    uint64_t selection;
  };
  Expr *operands[];
};

typedef enum StmtKind {
  STMT_EXPRESSION, /* `expr`, which may initialize `variable` */
  STMT_BLOCK,      /* `body` and what follows it */
  STMT_IF,         /* `expr`, `body`, `otherwise` */
  STMT_LOOP,       /* `expr` or NULL, `body`, `step` or NULL */
  STMT_SWITCH,     /* `expr`, `body`, `cases` */
  STMT_CASE,       /* stands before its statement, as does a label */
  STMT_LABEL,
  STMT_GOTO, /* this and the next two: `target` */
  STMT_BREAK,
  STMT_CONTINUE,
  STMT_RETURN /* `expr` or NULL */
} StmtKind;

/* The bounds are biased, so that they order as unsigned numbers. */
typedef struct Case {
  uint64_t low, high;
  Stmt *label;
} Case;

typedef struct Cases {
  /* Sorted, once the switch has ended. */
  LIST(Case) ranges;
  Stmt *default_label;
  uint64_t bias;
} Cases;

struct Stmt {
  uint8_t kind;
  /* Control never goes on to the next statement. */
  bool never_ends;
  bool tests_last, has_break, has_continue;
  /* Of a label: it has been placed. For the lowering: `number` is an IR label. */
  bool is_defined, has_ir_label;
  /* Of a case that stands in the body of its switch itself. */
  bool starts_stretch;
  Location location;
  /* A loop's unroll hint, an IR label, or which stretch of its switch a case starts. */
  uint32_t number;
  Stmt *next, *body;
  Expr *expr;
  union {
    Stmt *otherwise, *target;
    Expr *step;
    Cases *cases;
    Symbol *variable;
    Name *name;
  };
  IrValue *break_target, *continue_target;
};

typedef struct Attributes {
  uint32_t align, unroll;
  uint32_t vector_lanes, vector_bytes;
  uint32_t required_size[3], sub_group_size;
  /* A kernel's, as CL_KERNEL_ATTRIBUTES gives them. */
  const char *text;
  IrInlining inlining;
  bool is_packed, is_overloadable, is_weak;
} Attributes;

/* The first contents of a variable outside private and local memory. */
typedef struct StaticData {
  uint8_t *bytes;
  uint32_t capacity;
  /* From an offset to the Symbol whose address is added there. `offsets` may list one that has none any more. */
  Map targets;
  LIST(uint32_t) offsets;
} StaticData;

typedef struct Call {
  Symbol *callee;
  Location location;
} Call;

typedef struct Function {
  Attributes attributes;
  Stmt *body;
  Symbol *next_overload;
  /* Of a built-in. */
  LibraryOverload *overload;
  bool is_kernel;
  /* The lowering's. */
  IrFunction *ir;
  LIST(Call) calls;
  uint32_t calls_visited;
  bool is_being_visited;
} Function;

typedef enum SymbolKind { SYMBOL_VARIABLE, SYMBOL_FUNCTION, SYMBOL_TYPEDEF, SYMBOL_ENUMERATOR, SYMBOL_TAG } SymbolKind;

struct Symbol {
  uint8_t kind, linkage;
  bool is_defined;
  /* Its declaration was reported, so errors in its uses would only repeat that. */
  bool is_invalid;
  /* NULL for a temporary, a literal or an unnamed parameter. */
  Name *name;
  Type *type;
  Location location;
  uint32_t align;
  /* Of an aggregate parameter, which needs no variable: 1 more than the index of the pointer to it. */
  uint32_t passed_in;
  /* How often it is named, apart from the reads that go to `table`. */
  uint32_t use_count;
  uint64_t enumerator;
  StaticData *data;
  /* Of a private variable that never changes: its twin in constant memory. */
  Symbol *table;
  Function *function;
  IrVariable *ir;
};

#endif
