/* Finds the uses of macros and collects their arguments (C99 6.10.3). */
#include "compiler/front/preprocessor/state.h"

/* What the record of an expansion costs, measured in tokens. */
enum { EXPANSION_OVERHEAD = 12 };

static void mark_argument(Preprocessor *pp, const Arguments *arguments) {
  append_token(pp, arguments->starts, (Token){.length = arguments->tokens->count});
}

static bool check_argument_count(Preprocessor *pp, const Macro *macro, const Arguments *arguments, Location close) {
  uint32_t given = arguments->starts->count - 1;
  if (macro->is_variadic && given + 1 == macro->parameter_count) {
    mark_argument(pp, arguments);
    return true;
  }
  if (given == macro->parameter_count || (!macro->parameter_count && given == 1 && !arguments->tokens->count))
    return true;
  diagnose(pp->sources, SEVERITY_ERROR, close, "too %s arguments for macro '%s', which takes %u",
           given > macro->parameter_count ? "many" : "few", macro->name->text, macro->parameter_count);
  diagnose(pp->sources, SEVERITY_NOTE, macro->location, "macro '%s' is defined here", macro->name->text);
  return false;
}

static bool collect_arguments(Preprocessor *pp, const Macro *macro, const Token *name, const Arguments *arguments) {
  next_unexpanded(pp);
  mark_argument(pp, arguments);
  for (uint32_t depth = 0;;) {
    Token token = next_unexpanded(pp);
    if (token.kind == TOKEN_END)
      diagnose(pp->sources, SEVERITY_FATAL, name->location, "unterminated call of macro '%s'", macro->name->text);
    if (token.kind == ')' && !depth) {
      mark_argument(pp, arguments);
      return check_argument_count(pp, macro, arguments, token.location);
    }
    depth += (uint32_t)((token.kind == '(') - (token.kind == ')'));
    bool takes_commas = macro->is_variadic && arguments->starts->count == macro->parameter_count;
    if (token.kind == ',' && !depth && !takes_commas)
      mark_argument(pp, arguments);
    else
      append_token(pp, arguments->tokens, token);
  }
}

static void replace(Preprocessor *pp, Macro *macro, const Token *name, const Arguments *arguments) {
  charge_expansion(pp, EXPANSION_OVERHEAD + (uint64_t)macro->body_count / 4);
  TokenList *list = substitute(pp, macro, arguments, name->location);
  if (list->count) list->items[0].flags &= (uint8_t)~TOKEN_AFTER_SPACE;
  pp->owes_space = name->flags & TOKEN_AFTER_SPACE;
  push_context(pp, list, macro);
}

static void call(Preprocessor *pp, Macro *macro, const Token *name) {
  Arguments arguments = {take_list(pp), take_list(pp)};
  if (collect_arguments(pp, macro, name, &arguments)) replace(pp, macro, name, &arguments);
  release_list(pp, arguments.starts);
  release_list(pp, arguments.tokens);
}

Token next_expanded(Preprocessor *pp) {
  for (;;) {
    Token token = next_unexpanded(pp);
    if (token.kind != TOKEN_NAME || token.flags & TOKEN_IS_FINAL) return token;
    Macro *macro = find_macro(pp, token.name);
    if (!macro) return pp->in_condition && token_is(&token, "defined") ? expand_defined(pp, token) : token;
    if (macro->kind == MACRO_OBJECT)
      replace(pp, macro, &token, NULL);
    else if (macro->kind == MACRO_FUNCTION && next_is_parenthesis(pp))
      call(pp, macro, &token);
    else if (macro->kind == MACRO_PRAGMA && !pp->expansion_depth)
      run_pragma_operator(pp, &token);
    else
      return macro->kind == MACRO_FUNCTION || macro->kind == MACRO_PRAGMA ? token : expand_computed(pp, macro, token);
  }
}
