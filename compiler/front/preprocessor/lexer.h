/* Characters into preprocessing tokens (C99 6.4). */
#ifndef WCL_FRONT_PREPROCESSOR_LEXER_H
#define WCL_FRONT_PREPROCESSOR_LEXER_H

#include "compiler/front/preprocessor/sources.h"

typedef enum TokenFlag {
  TOKEN_AFTER_SPACE = 1,
  TOKEN_STARTS_LINE = 2,
  /* A name that is never to be expanded. */
  TOKEN_IS_FINAL = 4
} TokenFlag;

typedef struct Lexer {
  Sources *sources;
  /* The text ends with a NUL. */
  const char *start, *next;
  Location base;
  /* The text is in no file, so every token has the location `base`. */
  bool is_detached;
  /* The end of the line gives TOKEN_END. */
  bool in_directive;
  /* Nobody will use the tokens, so they need neither names nor warnings. */
  bool is_skipping;
  bool at_line_start;
} Lexer;

Lexer lexer_for_file(Sources *sources, const File *file);
Lexer lexer_for_string(Sources *sources, const char *text, Location location);
Token lexer_next(Lexer *lexer);
/* Says what is wrong with a TOKEN_STRAY. */
void lexer_report_stray(Sources *sources, const Token *token);

bool token_is(const Token *token, const char *spelling);
/* A copy with a NUL after it. */
const char *token_spelling(Compilation *c, const Token *token);

#endif
