/* Source text into tokens, and diagnostics that point back at the text. */
#ifndef WCL_FRONT_PREPROCESSOR_H
#define WCL_FRONT_PREPROCESSOR_H

#include "compiler/front/options.h"
#include "compiler/ir/ir.h"

/* A place in a file or in a macro's expansion; 0 is nowhere. Only the functions below can tell more. */
typedef uint32_t Location;

/* An identifier, interned for the life of a Sources. */
typedef struct Name {
  const char *text;
  uint32_t length;
  /* The parser's own: which keyword it is, whether it has been found among the built-ins, and what it declares in the
   * current scope. */
  uint32_t keyword;
  bool is_builtin;
  void *symbol, *tag;
  /* The preprocessor's own. */
  void *macro, *library_macro;
} Name;

typedef enum TokenKind {
  TOKEN_END,
  TOKEN_NAME,
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  /* A pragma that is the parser's business (OPENCL, unroll, nounroll, pack, STDC): its tokens follow, with macros
   * expanded in those of unroll and pack, and then TOKEN_PRAGMA_END. */
  TOKEN_PRAGMA,
  TOKEN_PRAGMA_END,
  /* A punctuator of one character has that character as its kind. */
  TOKEN_ARROW = 128,
  TOKEN_INCREMENT,
  TOKEN_DECREMENT,
  TOKEN_SHIFT_LEFT,
  TOKEN_SHIFT_RIGHT,
  TOKEN_LESS_EQUAL,
  TOKEN_GREATER_EQUAL,
  TOKEN_EQUAL,
  TOKEN_NOT_EQUAL,
  TOKEN_LOGICAL_AND,
  TOKEN_LOGICAL_OR,
  TOKEN_ELLIPSIS,
  TOKEN_MULTIPLY_ASSIGN,
  TOKEN_DIVIDE_ASSIGN,
  TOKEN_REMAINDER_ASSIGN,
  TOKEN_ADD_ASSIGN,
  TOKEN_SUBTRACT_ASSIGN,
  TOKEN_SHIFT_LEFT_ASSIGN,
  TOKEN_SHIFT_RIGHT_ASSIGN,
  TOKEN_AND_ASSIGN,
  TOKEN_XOR_ASSIGN,
  TOKEN_OR_ASSIGN,
  TOKEN_PASTE,
  /* A character that starts no token. The preprocessor reports it, so the parser never sees one. */
  TOKEN_STRAY
} TokenKind;

typedef struct Token {
  uint8_t kind;
  /* The preprocessor's own. */
  uint8_t flags;
  Location location;
  /* The spelling, without line splices and with no NUL after it. */
  uint32_t length;
  const char *text;
  Name *name;
} Token;

/* The files, macro expansions and names of one compilation. */
typedef struct Sources Sources;
typedef struct Preprocessor Preprocessor;

Sources *sources_new(IrModule *module, const Options *options);
Name *sources_name(Sources *sources, const char *text, size_t length);
/* Where the outermost macro was used. None for library text. */
IrPosition sources_position(Sources *sources, Location location);
/* Just past a token; a token from a macro's body gives its own location. */
Location sources_after(Sources *sources, const Token *token);

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_FATAL } Severity;

/* Logs the message with its position, the source line, a caret, and the include and macro trail. Obeys -w and
 * -Werror. A fatal error, and the twentieth error, stop the compilation. */
void diagnose(Sources *sources, Severity severity, Location location, const char *format, ...) PRINTF_LIKE(4);

/* Reads the user's program, with the predefined macros and those of the options. */
Preprocessor *preprocessor_new(Sources *sources, const WclInput *input);
/* Reads a piece of the built-in library, at any time, also while another preprocessor is in use. It sees the
 * predefined macros and __WASMCL_WASM__ or __WASMCL_WGSL__, __WASMCL_FMA__ and __FAST_RELAXED_MATH__ where they
 * apply, but none of the user's; what it defines ends with it. */
Preprocessor *preprocessor_new_library(Sources *sources, const char *text, size_t length);
/* Gives TOKEN_END for ever at the end. */
Token preprocessor_next(Preprocessor *preprocessor);

typedef struct Number {
  bool is_float;
  /* Integers. */
  uint64_t value;
  bool is_decimal, is_unsigned;
  uint8_t long_count;
  /* Floats: the value rounded once to each type, and 'f', 'h', 'l' or 0. */
  double as_double;
  float as_float;
  char float_suffix;
} Number;

/* Each reports a malformed literal itself, and then gives some value. */
Number literal_number(Sources *sources, const Token *token);
int32_t literal_character(Sources *sources, const Token *token);
/* The bytes between the quotes with escapes decoded, and a NUL that `length` does not count. */
char *literal_string(Sources *sources, const Token *token, uint32_t *length);

#endif
