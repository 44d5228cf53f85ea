/* The grammar of OpenCL C. Each function starts at Front.token, and leaves it behind what it has read. */
#ifndef WCL_FRONT_PARSER_H
#define WCL_FRONT_PARSER_H

#include "compiler/front/sema/sema.h"

/* Those from KEYWORD_VOID to KEYWORD_ALIGNAS may start a declaration. */
typedef enum Keyword {
  KEYWORD_NONE,
  KEYWORD_VOID,
  KEYWORD_BOOL,
  KEYWORD_CHAR,
  KEYWORD_INT,
  KEYWORD_HALF,
  KEYWORD_FLOAT,
  KEYWORD_DOUBLE,
  KEYWORD_SHORT,
  KEYWORD_LONG,
  KEYWORD_SIGNED,
  KEYWORD_UNSIGNED,
  KEYWORD_STRUCT,
  KEYWORD_UNION,
  KEYWORD_ENUM,
  KEYWORD_TYPEOF,
  KEYWORD_AUTO_TYPE,
  KEYWORD_CONST,
  KEYWORD_VOLATILE,
  KEYWORD_RESTRICT,
  KEYWORD_PRIVATE, /* these five in the order of IrSpace */
  KEYWORD_GLOBAL,
  KEYWORD_CONSTANT,
  KEYWORD_LOCAL,
  KEYWORD_GENERIC,
  KEYWORD_READ_ONLY, /* these three in the order of WclAccess */
  KEYWORD_WRITE_ONLY,
  KEYWORD_READ_WRITE,
  KEYWORD_ATTRIBUTE,
  KEYWORD_TYPEDEF,
  KEYWORD_EXTERN,
  KEYWORD_STATIC,
  KEYWORD_AUTO,
  KEYWORD_INLINE,
  KEYWORD_NORETURN,
  KEYWORD_KERNEL,
  KEYWORD_ALIGNAS,
  KEYWORD_STATIC_ASSERT,
  KEYWORD_EXTENSION,
  KEYWORD_ASM,
  KEYWORD_IF,
  KEYWORD_ELSE,
  KEYWORD_SWITCH,
  KEYWORD_CASE,
  KEYWORD_DEFAULT,
  KEYWORD_FOR,
  KEYWORD_WHILE,
  KEYWORD_DO,
  KEYWORD_GOTO,
  KEYWORD_BREAK,
  KEYWORD_CONTINUE,
  KEYWORD_RETURN,
  KEYWORD_SIZEOF,
  KEYWORD_ALIGNOF,
  KEYWORD_VEC_STEP,
  KEYWORD_TRUE,
  KEYWORD_FALSE,
  KEYWORD_FUNCTION_NAME,
  KEYWORD_SELECTION, /* from here on, what parse_special_form reads */
  KEYWORD_OFFSETOF,
  KEYWORD_TYPES_COMPATIBLE,
  KEYWORD_CHOOSE_EXPR,
  KEYWORD_ASTYPE,
  KEYWORD_CONVERTVECTOR,
  KEYWORD_IR
} Keyword;

/* keywords.c: for the present language version, and for the user's code or the library's. */
void keywords_install(Front *f);

/* tokens.c */
void token_start(Front *f, Preprocessor *preprocessor);
/* Gives the token that it leaves. */
Token token_advance(Front *f);
const Token *token_peek(Front *f);
bool token_accept(Front *f, int kind);
void token_expect(Front *f, int kind);
/* A missing semicolon at the end of a line is reported, and then taken as read. */
void token_expect_semicolon(Front *f, const char *after);
/* After a syntax error, gives a name that nothing declares. */
Name *token_expect_name(Front *f);
bool token_accept_keyword(Front *f, Keyword keyword);
/* Where `typeof` cannot be GNU's keyword it is the program's own name, and stays so. Returns whether it was met. */
bool token_release_typeof(Front *f);
/* From an opening parenthesis to behind its partner. */
void token_skip_parentheses(Front *f);
static inline Keyword token_keyword(const Token *token) {
  return token->kind == TOKEN_NAME ? (Keyword)token->name->keyword : KEYWORD_NONE;
}
static inline bool token_is_identifier(const Token *token) {
  return token->kind == TOKEN_NAME && !token->name->keyword;
}
void syntax_error(Front *f, const char *format, ...) PRINTF_LIKE(2);
/* After a syntax error, skips to the end of the statement or declaration that lies within this many braces. */
void token_recover(Front *f, int32_t braces);

/* pragmas.c: reads a pragma from its name to its end, straight from the preprocessor. */
void pragma_obey(Front *f, Token name);

/* attributes.c: reads any number of attribute lists. */
void parse_attributes(Front *f, Attributes *attributes);
uint32_t parse_alignment(Front *f);
/* Applies ext_vector_type and vector_size. */
Type *attributes_apply(Front *f, Type *type, const Attributes *attributes);

/* specifiers.c */
typedef struct Specifiers {
  /* NULL for __auto_type, whose qualifiers are then all that is known. */
  Type *type;
  Qualifiers qualifiers;
  /* The space of the object that typeof was given. `typeof(*p) *q` points there, but `typeof(*p) x` is a copy. */
  Qualifiers place;
  /* KEYWORD_TYPEDEF to KEYWORD_AUTO, or none. */
  Keyword storage;
  bool is_inline, is_kernel;
  /* They hold a struct, a union or an enum, which may be all that is declared. */
  bool has_tag;
  Attributes attributes;
} Specifiers;
bool token_starts_specifiers(const Token *token);
Specifiers parse_specifiers(Front *f);
/* Reads one qualifier, if there is one. */
bool parse_qualifier(Front *f, Qualifiers *qualifiers);

/* tags.c */
Type *parse_record(Front *f);
Type *parse_enum(Front *f);

/* declarators.c */
typedef struct Declarator {
  /* NULL in an abstract declarator. */
  Name *name;
  Location location;
  Type *type;
  /* With those of the specifiers. */
  Attributes attributes;
} Declarator;
Declarator parse_declarator(Front *f, const Specifiers *specifiers, bool needs_name);
Type *parse_type_name(Front *f);
/* The declarations between `f(a, b)` and its body. */
void parse_old_style_parameters(Front *f, const Signature *signature);

/* declarations.c */
void parse_translation_unit(Front *f);
bool starts_declaration(Front *f);
void parse_static_assert(Front *f);
/* The list of statements that initialize what it declares, or NULL. `leading` are attributes read already. */
Stmt *parse_declaration(Front *f, const Attributes *leading);
/* Reports a name that the innermost scope has declared already. */
void declare_once(Front *f, Symbol *symbol);
/* The function or variable with linkage that has this name, or NULL. */
Symbol **external_slot(Front *f, const Name *name);

/* variables.c: reads the initializer too. */
Stmt *declare_variable(Front *f, const Specifiers *specifiers, const Declarator *declarator);

/* functions.c */
Symbol *declare_function(Front *f, const Specifiers *specifiers, const Declarator *declarator);
void parse_function_body(Front *f, Symbol *function, const Declarator *declarator);

/* initializers.c: completes the variable's type. Gives what has to run, or NULL. `value` is one read already. */
Expr *parse_initializer(Front *f, Symbol *variable, Expr *value);
Expr *parse_compound_literal(Front *f, Type *type);

/* statements.c */
/* In the present scope. With `value`, an expression that comes last is left out and given there. */
Stmt *parse_block(Front *f, Expr **value);
Stmt *parse_statement(Front *f);

/* labels.c */
bool starts_label(Front *f);
Stmt *parse_label(Front *f);
Stmt *label_named(Front *f, Name *name, Location location);
void check_cases(Front *f, Cases *cases);

/* expressions.c */
Expr *parse_expression(Front *f);
Expr *parse_assignment(Front *f);
/* Gives an integer constant, after an error too. */
Expr *parse_integer_constant(Front *f, const char *what);
/* Up to and with the closing parenthesis. */
ExprList parse_arguments(Front *f);

/* primaries.c */
Expr *parse_primary(Front *f);
/* Joins the string literals that follow each other. */
const char *parse_string(Front *f, uint32_t *length);

/* special_forms.c */
Expr *parse_special_form(Front *f);

#endif
