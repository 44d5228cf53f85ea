/* Macros whose value depends on where they are used, and the operators of #if. */
#include <string.h>

#include "compiler/front/preprocessor/state.h"

void define_computed_macros(Preprocessor *pp) {
  static const struct {
    const char *name;
    MacroKind kind;
  } computed[] = {{"__FILE__", MACRO_FILE},
                  {"__LINE__", MACRO_LINE},
                  {"__COUNTER__", MACRO_COUNTER},
                  {"__INCLUDE_LEVEL__", MACRO_INCLUDE_LEVEL},
                  {"_Pragma", MACRO_PRAGMA},
                  {"__has_include", MACRO_HAS_INCLUDE},
                  {"__has_attribute", MACRO_HAS_ATTRIBUTE},
                  {"__has_builtin", MACRO_HAS_BUILTIN},
                  {"__has_feature", MACRO_HAS_FEATURE},
                  {"__has_extension", MACRO_HAS_FEATURE}};
  for (uint32_t i = 0; i < COUNT_OF(computed); i++) {
    Macro *macro = NEW(pp->c, Macro);
    macro->kind = computed[i].kind;
    macro->name = sources_name(pp->sources, computed[i].name, strlen(computed[i].name));
    set_macro(pp, macro->name, macro);
  }
}

static Token with_number(Preprocessor *pp, Token token, uint32_t number) {
  token.kind = TOKEN_NUMBER;
  token.name = NULL;
  token.text = arena_format(pp->c, "%u", number);
  token.length = (uint32_t)strlen(token.text);
  return token;
}

Token expand_defined(Preprocessor *pp, Token token) {
  Token operand = next_unexpanded(pp);
  bool has_parentheses = operand.kind == '(';
  if (has_parentheses) operand = next_unexpanded(pp);
  bool is_name = check_macro_name(pp, &operand);
  if (is_name && has_parentheses && next_unexpanded(pp).kind != ')')
    diagnose(pp->sources, SEVERITY_ERROR, token.location, "missing ')' after 'defined'");
  return with_number(pp, token, is_name && find_macro(pp, operand.name));
}

/* `words` has a space on each side of each. */
static bool is_among(Preprocessor *pp, const char *words, const Name *name) {
  bool is_wrapped = name->length > 4 && !strncmp(name->text, "__", 2) && !strcmp(name->text + name->length - 2, "__");
  int margin = is_wrapped ? 2 : 0;
  return strstr(words, arena_format(pp->c, " %.*s ", (int)name->length - 2 * margin, name->text + margin));
}

static bool answer(Preprocessor *pp, MacroKind question, const Token *operator_name, const TokenList *operand) {
  if (question == MACRO_HAS_INCLUDE) return has_include(pp, operand->items, operand->count, operator_name->location);
  const Name *name = operand->count == 1 ? operand->items[0].name : NULL;
  if (!name) {
    diagnose(pp->sources, SEVERITY_ERROR, operator_name->location, "'%s' takes one name", operator_name->name->text);
    return false;
  }
  if (question == MACRO_HAS_FEATURE) return is_among(pp, " attribute_overloadable c_static_assert ", name);
  if (question == MACRO_HAS_BUILTIN)
    return is_among(pp, " __builtin_expect __builtin_huge_val __builtin_huge_valf __builtin_inff __builtin_nanf ",
                    name);
  return is_among(pp,
                  " aligned always_inline noinline opencl_unroll_hint overloadable packed reqd_work_group_size unused "
                  "vec_type_hint work_group_size_hint ",
                  name);
}

static bool ask(Preprocessor *pp, MacroKind question, const Token *operator_name) {
  TokenList *operand = take_list(pp);
  Token token = next_unexpanded(pp);
  for (uint32_t depth = token.kind == '('; depth && token.kind != TOKEN_END;) {
    token = next_unexpanded(pp);
    depth += (uint32_t)((token.kind == '(') - (token.kind == ')'));
    if (depth) append_token(pp, operand, token);
  }
  if (token.kind != ')')
    diagnose(pp->sources, SEVERITY_FATAL, operator_name->location, "'%s' needs an operand in parentheses",
             operator_name->name->text);
  bool result = answer(pp, question, operator_name, operand);
  release_list(pp, operand);
  return result;
}

Token expand_computed(Preprocessor *pp, const Macro *macro, Token token) {
  /* In a macro's body, the place is where the outermost call ends. */
  Place place = sources_place(pp->sources, token.location < FIRST_MACRO_LOCATION ? token.location : pp->last_location);
  switch (macro->kind) {
  case MACRO_FILE: {
    Token string = quote_text(pp, place.name, token.location);
    string.flags = token.flags;
    return string;
  }
  case MACRO_LINE: return with_number(pp, token, place.line);
  case MACRO_COUNTER: return with_number(pp, token, pp->counter++);
  case MACRO_INCLUDE_LEVEL: return with_number(pp, token, pp->inputs.count - 1);
  default: return with_number(pp, token, ask(pp, macro->kind, &token));
  }
}
