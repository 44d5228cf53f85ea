/* Calls, and the choice between overloads. A program's own function competes with the built-ins of its name. */
#include "compiler/front/sema/sema.h"
#include "compiler/support/buffer.h"

static Type *parameter_type(const Symbol *function, uint32_t index) {
  return function->type->signature->parameters.items[index]->type;
}

/* An aggregate goes as a pointer to a copy, and comes back through a pointer that is passed first. */
static Expr *call_symbol(Front *f, Symbol *callee, const ExprList *arguments) {
  Location location = f->location;
  uint32_t expected = callee->type->signature->parameters.count;
  Type *result = callee->type->base;
  f->is_poisoned |= callee->is_invalid;
  callee->use_count++;
  if (arguments->count != expected)
    return expr_error(f, "too %s arguments to function call, expected %u, have %u",
                      arguments->count < expected ? "few" : "many", expected, arguments->count);
  if (result->kind != TYPE_VOID && !type_is_complete(result))
    return expr_error(f, "calling '%s' with incomplete return type '%s'", callee->name->text, type_text(f, result));
  ExprList passed = {0};
  Expr *returned = type_is_aggregate(result) ? expr_variable(f, variable_temporary(f, result)) : NULL;
  if (returned) SCRATCH_PUSH(f->c, passed, returned->operands[0]);
  for (uint32_t i = 0; i < expected; i++) {
    Expr *x = arguments->items[i];
    Type *type = parameter_type(callee, i);
    f->location = x->location;
    x = callee->function->overload ? expr_convert(f, x, type) : expr_implicit(f, x, type, FOR_ARGUMENT);
    SCRATCH_PUSH(f->c, passed, type_is_aggregate(type) ? expr_materialize(f, x)->operands[0] : x);
  }
  f->location = location;
  Expr *call = expr_new(f, EXPR_CALL, returned ? type_of(f, TYPE_VOID, 1) : result, passed.count, passed.items);
  call->symbol = callee;
  return returned ? expr_then(f, call, expr_load(f, returned)) : call;
}

static bool is_viable(const Symbol *function, const ExprList *arguments) {
  if (function->type->signature->parameters.count != arguments->count) return false;
  for (uint32_t i = 0; i < arguments->count; i++)
    if (conversion_rank(arguments->items[i], parameter_type(function, i)) == RANK_NONE) return false;
  return true;
}

static bool is_better(const Symbol *a, const Symbol *b, const ExprList *arguments) {
  bool wins = false;
  for (uint32_t i = 0; i < arguments->count; i++) {
    Rank rank_a = conversion_rank(arguments->items[i], parameter_type(a, i));
    Rank rank_b = conversion_rank(arguments->items[i], parameter_type(b, i));
    if (rank_a > rank_b) return false;
    wins |= rank_a < rank_b;
  }
  return wins;
}

static Symbol *choose_overload(Symbol *first, const ExprList *arguments, LibraryMatch *match) {
  Symbol *best = NULL;
  for (Symbol *each = first; each; each = each->function->next_overload)
    if (is_viable(each, arguments) && (!best || is_better(each, best, arguments))) best = each;
  *match = best ? LIBRARY_FOUND : LIBRARY_NO_MATCH;
  for (Symbol *each = first; best && each; each = each->function->next_overload) {
    if (each == best || !is_viable(each, arguments) || is_better(best, each, arguments)) continue;
    *match = LIBRARY_AMBIGUOUS;
    return NULL;
  }
  return best;
}

static Expr *report_no_choice(Front *f, const char *name, const ExprList *arguments, LibraryMatch match) {
  Buffer types = {.c = f->c};
  for (uint32_t i = 0; i < arguments->count; i++)
    buffer_format(&types, "%s%s", i ? ", " : "", type_text(f, arguments->items[i]->type));
  if (match == LIBRARY_AMBIGUOUS)
    return expr_error(f, "call to '%s' is ambiguous for arguments (%s)", name, buffer_string(&types));
  return expr_error(f, "no matching function for call to '%s' with arguments (%s)", name, buffer_string(&types));
}

Expr *expr_call_builtin(Front *f, const char *name, const ExprList *arguments) {
  LibraryMatch match = LIBRARY_NO_MATCH;
  Symbol *builtin = builtin_resolve(f, name, arguments, &match);
  return builtin ? call_symbol(f, builtin, arguments) : report_no_choice(f, name, arguments, match);
}

Expr *expr_call(Front *f, Expr *function, const ExprList *arguments) {
  if (function->kind != EXPR_FUNCTION)
    return expr_error(f, "called object type '%s' is not a function", type_text(f, function->type));
  const char *name = function->name->text;
  Symbol *own = scope_find(function->name->symbol);
  if (!own || own->kind != SYMBOL_FUNCTION || own->type->signature->is_variadic)
    return (intrinsic_exists(f, name) ? expr_call_intrinsic : expr_call_builtin)(f, name, arguments);
  LibraryMatch match = LIBRARY_NO_MATCH;
  LibraryMatch builtin_match = LIBRARY_NO_MATCH;
  Symbol *best = choose_overload(own, arguments, &match);
  Symbol *builtin = library_has(name) ? builtin_resolve(f, name, arguments, &builtin_match) : NULL;
  if (builtin && (!best || is_better(builtin, best, arguments))) best = builtin;
  if (!best && !own->function->next_overload && !own->function->attributes.is_overloadable) best = own;
  return best ? call_symbol(f, best, arguments) : report_no_choice(f, name, arguments, match);
}
