/* The stack of contexts that tokens are read from, and the limits on it. */
#include "compiler/front/preprocessor/state.h"

enum {
  MAX_EXPANSION_COST = 64 << 20,
  MAX_COST_OF_ONE_USE = 8 << 20,
  MAX_LIST_TOKENS = 2 << 20,
  MAX_EXPANSION_DEPTH = 512
};

TokenList *take_list(Preprocessor *pp) {
  TokenList *list = pp->free_lists;
  if (!list) return NEW(pp->c, TokenList);
  pp->free_lists = list->next_free;
  list->count = 0;
  return list;
}

void release_list(Preprocessor *pp, TokenList *list) {
  list->next_free = pp->free_lists;
  pp->free_lists = list;
}

void charge_expansion(Preprocessor *pp, uint64_t cost) {
  pp->expansion_cost += cost;
  if (pp->expansion_cost > MAX_EXPANSION_COST)
    diagnose(pp->sources, SEVERITY_FATAL, pp->last_location, "macro expansion exceeds the limit of %d tokens in all",
             MAX_EXPANSION_COST);
  if (pp->expansion_cost - pp->cost_at_last_token > MAX_COST_OF_ONE_USE)
    diagnose(pp->sources, SEVERITY_FATAL, pp->last_location,
             "macro expansion exceeds the limit of %d tokens for one use of a macro", MAX_COST_OF_ONE_USE);
}

void append_token(Preprocessor *pp, TokenList *list, Token token) {
  if (list->count == MAX_LIST_TOKENS)
    diagnose(pp->sources, SEVERITY_FATAL, pp->last_location,
             "a macro expansion or a directive exceeds the limit of %d tokens", MAX_LIST_TOKENS);
  charge_expansion(pp, 1);
  LIST_PUSH(pp->c, *list, token);
}

void push_context(Preprocessor *pp, TokenList *list, Macro *macro) {
  if (!list->count) {
    release_list(pp, list);
    return;
  }
  Context context = {list->items, list->items + list->count, list, macro, macro ? macro->active_in : NULL};
  LIST_PUSH(pp->c, pp->contexts, context);
  if (macro) macro->active_in = pp;
}

/* Drops the contexts that have been read. Returns the one to read from, or NULL for the input. */
static Context *current_context(Preprocessor *pp) {
  for (; pp->contexts.count; pp->contexts.count--) {
    Context *context = &pp->contexts.items[pp->contexts.count - 1];
    if (context->next != context->end || !context->list) return context;
    if (context->macro) context->macro->active_in = context->was_active_in;
    release_list(pp, context->list);
  }
  return NULL;
}

Token next_unexpanded(Preprocessor *pp) {
  Context *context = current_context(pp);
  Token token;
  if (!context)
    token = next_from_input(pp);
  else if (context->next != context->end)
    token = *context->next++;
  else
    token = (Token){.kind = TOKEN_END, .location = pp->last_location, .text = ""};
  if (pp->owes_space) token.flags |= TOKEN_AFTER_SPACE;
  pp->owes_space = false;
  /* C99 6.10.3.4: a name met inside its own replacement stays as it is for good. */
  if (context && token.kind == TOKEN_NAME) {
    const Macro *macro = find_macro(pp, token.name);
    if (macro && macro->active_in == pp) token.flags |= TOKEN_IS_FINAL;
  }
  return token;
}

bool next_is_parenthesis(Preprocessor *pp) {
  const Context *context = current_context(pp);
  if (context) return context->next != context->end && context->next->kind == '(';
  Lexer ahead = current_input(pp)->lexer;
  ahead.is_skipping = true;
  return lexer_next(&ahead).kind == '(';
}

TokenList *expand_alone(Preprocessor *pp, const Token *tokens, uint32_t count) {
  TokenList *list = take_list(pp);
  if (!count) return list;
  if (++pp->expansion_depth > MAX_EXPANSION_DEPTH)
    diagnose(pp->sources, SEVERITY_FATAL, tokens->location, "macro calls are nested more than %d deep",
             MAX_EXPANSION_DEPTH);
  LIST_PUSH(pp->c, pp->contexts, (Context){.next = tokens, .end = tokens + count});
  for (Token token; (token = next_expanded(pp)).kind != TOKEN_END;) append_token(pp, list, token);
  pp->contexts.count--;
  pp->expansion_depth--;
  return list;
}
