/* What the parts of the preprocessor share.
 *
 * Tokens come from the innermost context, and from the innermost input when there is none. A macro's replacement is
 * pushed as a context, and the macro is off until that has been read. */
#ifndef WCL_FRONT_PREPROCESSOR_STATE_H
#define WCL_FRONT_PREPROCESSOR_STATE_H

#include "compiler/front/preprocessor/lexer.h"

/* Comes from take_list and goes back through release_list, so that expansions reuse their memory. */
typedef struct TokenList {
  Token *items;
  uint32_t count, capacity;
  struct TokenList *next_free;
} TokenList;

typedef enum MacroKind {
  MACRO_OBJECT,
  MACRO_FUNCTION,
  /* Hides a predefined macro from a piece of the library. */
  MACRO_UNDEFINED,
  /* The rest are computed. */
  MACRO_FILE,
  MACRO_LINE,
  MACRO_COUNTER,
  MACRO_INCLUDE_LEVEL,
  MACRO_PRAGMA,
  MACRO_HAS_INCLUDE,
  MACRO_HAS_ATTRIBUTE,
  MACRO_HAS_BUILTIN,
  MACRO_HAS_FEATURE
} MacroKind;

/* A kind of token that only bodies hold. Its `length` is the parameter's index. */
enum { TOKEN_PARAMETER = TOKEN_STRAY + 1 };

typedef struct Macro {
  MacroKind kind;
  Name *name;
  Location location;
  uint32_t parameter_count, body_count;
  Token *body;
  bool is_variadic;
  /* The preprocessor that is reading its replacement. Predefined macros are shared between them. */
  const Preprocessor *active_in;
  /* Of a predefined macro that has not been asked for yet: the text of its body. */
  const char *unread;
  /* In Name.library_macro: the piece that defined it, or NULL for all, and the definition that it hides. */
  const Preprocessor *owner;
  struct Macro *hidden;
} Macro;

typedef struct Context {
  const Token *next, *end;
  /* Released with the context. NULL marks a closed context, whose end gives TOKEN_END. */
  TokenList *list;
  Macro *macro;
  const Preprocessor *was_active_in;
} Context;

typedef struct Conditional {
  Location location;
  bool was_taken, has_else;
} Conditional;

/* A file that is being read. */
typedef struct Input {
  Lexer lexer;
  File *file;
  uint32_t outer_conditionals;
  /* Where #include_next goes on in the include folders. */
  uint32_t next_folder;
  /* The macro of an #ifndef that has held everything in the file so far. */
  Name *guard;
  bool is_untouched;
} Input;

typedef enum Audience { FOR_USER = 1, FOR_LIBRARY = 2, FOR_ONE_PIECE = 4 } Audience;

struct Preprocessor {
  Compilation *c;
  Sources *sources;
  /* NULL for the compiler's own text. */
  const WclInput *input;
  /* Who sees the macros that it defines. */
  Audience audience;
  LIST(Input) inputs;
  LIST(Context) contexts;
  LIST(Conditional) conditionals;
  LIST(Name *) own_names;
  TokenList *free_lists;
  /* By path: each WclHeader, each Text that was read, and those with #pragma once. */
  Map headers, texts, once_only;
  /* By name: what #pragma push_macro has saved. */
  Map saved_macros;
  uint64_t expansion_cost, inclusion_cost;
  /* What expansion had cost when the last token came from a file. */
  uint64_t cost_at_last_token;
  uint32_t expansion_depth, counter;
  /* Of the last token that came from a file. */
  Location last_location;
  /* A macro that expanded to nothing leaves its leading space to the next token. */
  bool owes_space;
  bool in_condition;
};

static inline Input *current_input(const Preprocessor *pp) { return &pp->inputs.items[pp->inputs.count - 1]; }

/* preprocessor.c */
void push_input(Preprocessor *pp, File *file);
/* The next token of the files, after the directives before it. */
Token next_from_input(Preprocessor *pp);

/* stream.c */
TokenList *take_list(Preprocessor *pp);
void release_list(Preprocessor *pp, TokenList *list);
void append_token(Preprocessor *pp, TokenList *list, Token token);
/* Counts towards the limit on macro expansion, in tokens. */
void charge_expansion(Preprocessor *pp, uint64_t cost);
/* The list is read next, and then released. `macro` may be NULL. */
void push_context(Preprocessor *pp, TokenList *list, Macro *macro);
Token next_unexpanded(Preprocessor *pp);
bool next_is_parenthesis(Preprocessor *pp);
/* Expands the tokens with no regard to what follows them. */
TokenList *expand_alone(Preprocessor *pp, const Token *tokens, uint32_t count);

/* expand.c */
Token next_expanded(Preprocessor *pp);

/* substitute.c. Argument i is tokens[starts[i].length] up to tokens[starts[i + 1].length]. */
typedef struct Arguments {
  TokenList *tokens, *starts;
} Arguments;
TokenList *substitute(Preprocessor *pp, const Macro *macro, const Arguments *arguments, Location used_at);
/* A string literal that spells the text. */
Token quote_text(Preprocessor *pp, const char *text, Location location);

/* computed.c */
void define_computed_macros(Preprocessor *pp);
Token expand_computed(Preprocessor *pp, const Macro *macro, Token token);
Token expand_defined(Preprocessor *pp, Token token);

/* macro.c. A directive's line starts after its name, and has a TOKEN_END after its last token. */
Macro *find_macro(const Preprocessor *pp, const Name *name);
/* NULL undefines. */
void set_macro(Preprocessor *pp, Name *name, Macro *macro);
void forget_own_macros(Preprocessor *pp);
/* Reports a token that cannot name a macro. */
bool check_macro_name(Preprocessor *pp, const Token *token);
void define_macro(Preprocessor *pp, const Token *line, uint32_t count);

/* directive.c */
void run_directive(Preprocessor *pp);
/* The rest of the directive. */
TokenList *read_line(Preprocessor *pp);
void warn_of_extra_tokens(Preprocessor *pp, const Token *rest, const Token *directive);

/* conditional.c. Returns false for a directive that is not conditional. */
bool run_conditional(Preprocessor *pp, const Token *directive);

/* condition.c */
bool evaluate_condition(Preprocessor *pp, const Token *line, uint32_t count);

/* include.c */
void run_include(Preprocessor *pp, const Token *directive);
bool has_include(Preprocessor *pp, const Token *tokens, uint32_t count, Location location);
void include_only_once(Preprocessor *pp);

/* pragma.c */
void run_pragma(Preprocessor *pp, Lexer *lexer, Location location);
void run_pragma_operator(Preprocessor *pp, const Token *keyword);

/* predefined.c: #define lines for exactly that audience. */
const char *predefined_macros(Sources *sources, Audience audience);
/* Those of cl_khr_fp16. Until a program enables that, their names are its own. */
const char *predefined_half_macros(Compilation *c);
void predefine_half_macros(Sources *sources);

#endif
