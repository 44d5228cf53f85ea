/* What the parser, the type checker and the lowering share. */
#ifndef WCL_FRONT_STATE_H
#define WCL_FRONT_STATE_H

#include "compiler/front/ast/ast.h"

/* What fits in the 500 KB of stack that the engine has in a worker of Chromium. */
enum { MAX_NESTING = 1000 };

typedef struct Binding Binding;
typedef LIST(Symbol *) SymbolList;

/* Where an initializer is within an aggregate. */
typedef struct Cursor {
  Type *type;
  uint32_t offset, index;
} Cursor;
typedef LIST(Cursor) CursorList;

typedef struct TokenStream {
  Preprocessor *preprocessor;
  Token previous, ahead;
  bool has_ahead;
  /* After a syntax error the parser sees TOKEN_END, and so unwinds to where it can recover. `held` is the real one. */
  bool is_unwinding;
  Token held;
  bool has_reported_end;
  /* A semicolon does not end the statement. */
  bool is_in_for_header;
  int32_t braces, parentheses;
} TokenStream;

typedef struct FunctionState {
  Symbol *symbol;
  /* From a Name's address to its label. */
  Map labels;
  LIST(Stmt *) label_list;
  Stmt *breakable, *loop, *innermost_switch;
  /* Labels and cases so far: code without any can be dropped when it is never entered. */
  uint32_t entry_count;
} FunctionState;

struct Front {
  Compilation *c;
  IrModule *module;
  Sources *sources;
  uint32_t version;
  bool is_library, has_generic_space, single_precision_constants;
  /* From pragmas. */
  bool contracts;
  uint32_t pack;
  LIST(uint32_t) saved_packs;

  Token token;
  TokenStream stream;
  /* Where new expressions and their errors are placed. */
  Location location;
  /* An error was found in this statement or declarator: what stood in for the faulty part must not cause more. */
  bool is_poisoned;
  uint32_t nesting;
  /* Above 0 in code that a constant condition rules out, which gets no warnings. */
  uint32_t dead_depth;

  uint32_t scope_depth;
  Binding *bindings, *spare_bindings;
  /* From a Name's address to the functions or the variable with linkage, in whichever scope it was declared. */
  Map externals;
  SymbolList definitions;
  /* The typedefs and tags of the file's scope. */
  SymbolList type_names;
  FunctionState current;
  /* Compound literals are static here. */
  bool is_in_static_initializer;
  CursorList cursors;

  Type *simple_types[TYPE_IMAGE][IR_MAX_LANES];
  /* Built-ins by their symbol, and by a name with argument types; string literals by their bytes. */
  Map builtins, resolved_calls, strings;
  /* What the lowering has declared and not yet defined. */
  SymbolList pending;
};

/* diagnostics.c. An error poisons the statement; a poisoned statement reports nothing more, apart from
 * front_name_error. */
void front_error(Front *f, Location location, const char *format, ...) PRINTF_LIKE(3);
void front_name_error(Front *f, Location location, const char *format, ...) PRINTF_LIKE(3);
void front_warning(Front *f, Location location, const char *format, ...) PRINTF_LIKE(3);
/* Reports "PROBLEM 'name'", with a note at what it clashes with. */
void front_clash(Front *f, Location location, const char *problem, const Name *name, Location previous);
/* Reports an error at Front.location, and gives an int to go on with. */
Expr *expr_error(Front *f, const char *format, ...) PRINTF_LIKE(2);
void front_check_nesting(Front *f, uint32_t depth);
static inline void front_nest(Front *f) { front_check_nesting(f, ++f->nesting); }
static inline void front_unnest(Front *f) { f->nesting--; }

/* sema/scope.c */
enum { PREDEFINED_SCOPE, FILE_SCOPE, FUNCTION_SCOPE };
void scope_open(Front *f);
void scope_close(Front *f);
Symbol *symbol_new(Front *f, SymbolKind kind, Name *name, Type *type, Location location);
/* A tag goes among the tags. */
void scope_bind(Front *f, Symbol *symbol);
/* These take a Name's `symbol` or `tag`. The second finds only what the innermost scope declares. */
Symbol *scope_find(const void *binding);
Symbol *scope_find_here(const Front *f, const void *binding);

/* sema/predefined.c */
void predefine_names(Front *f);
/* The scalar or vector type with this name, or NULL. */
Type *predefined_number_type(Front *f, const char *name);

#endif
