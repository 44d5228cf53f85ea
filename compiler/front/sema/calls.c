/* Calls, and the choice between overloads. A program's own function competes with the built-ins of its name, if its
 * version of the language has them. */
#include <string.h>

#include "compiler/front/sema/sema.h"
#include "compiler/support/buffer.h"

/* Each of `prefixes` has a space after it. */
static bool has_prefix_among(const char *name, const char *prefixes) {
  for (const char *end; (end = strchr(prefixes, ' ')); prefixes = end + 1)
    if (!strncmp(name, prefixes, (size_t)(end - prefixes))) return true;
  return false;
}

static Type *parameter_type(const Symbol *function, uint32_t index) {
  return function->type->signature->parameters.items[index]->type;
}

/* The library spells size_t as uint. */
static bool gives_size(const char *builtin) {
  return has_prefix_among(builtin,
                          "get_global_ get_local_ get_group_id get_num_groups get_enqueued_local_ get_image_array_ ");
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

static Expr *call_builtin(Front *f, const char *name, Symbol *builtin, const ExprList *arguments) {
  Expr *call = call_symbol(f, builtin, arguments);
  return !f->is_library && gives_size(name) ? expr_convert(f, call, type_address_sized(f, false)) : call;
}

Expr *expr_call_builtin(Front *f, const char *name, const ExprList *arguments) {
  LibraryMatch match = LIBRARY_NO_MATCH;
  Symbol *builtin = builtin_resolve(f, name, arguments, &match);
  return builtin ? call_builtin(f, name, builtin, arguments) : report_no_choice(f, name, arguments, match);
}

/* The version of OpenCL C that took the name for a built-in. */
static uint32_t version_of_builtin(const char *name) {
  enum { EXTENSION = 999 };
  static const struct {
    uint16_t version;
    const char *prefixes;
  } additions[] = {
      {EXTENSION, "convert_half read_imageh write_imageh intel_sub_group_ "
                  "sub_group_ get_sub_group_ get_max_sub_ get_num_sub_ get_enqueued_num_ bit_reverse bitfield_ dot_ "},
      {200, "ctz work_group_ get_enqueued_ get_global_linear get_local_linear atomic_init atomic_load atomic_store "
            "atomic_exchange atomic_compare_ atomic_fetch_ atomic_flag_ atomic_work_item_ "},
      {120, "popcount get_image_array_size "},
      {110, "atomic_ maxmag minmag shuffle get_global_offset async_work_group_strided_ "}};
  for (size_t i = 0; i < COUNT_OF(additions); i++)
    if (has_prefix_among(name, additions[i].prefixes)) return additions[i].version;
  return 100;
}

static bool agrees_with_builtin(const Type *own, const Type *builtin) {
  if (own->kind == TYPE_POINTER) return builtin->kind == TYPE_POINTER;
  return type_same(own, builtin) || (own->is_address_sized && type_is_integer(builtin));
}

Stmt *stmt_forward_to_builtin(Front *f, const Symbol *prototype) {
  const char *name = prototype->name->text;
  ExprList parameters = {0};
  for (uint32_t i = 0; i < prototype->type->signature->parameters.count; i++) {
    Expr *parameter = expr_new(f, EXPR_PARAMETER, type_plain(f, parameter_type(prototype, i)), 0, NULL);
    parameter->immediate = i;
    SCRATCH_PUSH(f->c, parameters, parameter);
  }
  LibraryMatch match = LIBRARY_NO_MATCH;
  Symbol *builtin = library_has(name) ? builtin_resolve(f, name, &parameters, &match) : NULL;
  if (!builtin || !agrees_with_builtin(prototype->type->base, builtin->type->base)) return NULL;
  for (uint32_t i = 0; i < parameters.count; i++)
    if (!agrees_with_builtin(parameter_type(prototype, i), parameter_type(builtin, i))) return NULL;
  Expr *call = expr_convert(f, call_symbol(f, builtin, &parameters), prototype->type->base);
  return stmt_new(f, call->type->kind == TYPE_VOID ? STMT_EXPRESSION : STMT_RETURN, call);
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
  bool competes = library_has(name) && (!best || version_of_builtin(name) <= f->version);
  Symbol *builtin = competes ? builtin_resolve(f, name, arguments, &builtin_match) : NULL;
  if (builtin && (!best || is_better(builtin, best, arguments))) return call_builtin(f, name, builtin, arguments);
  if (!best && !own->function->next_overload && !own->function->attributes.is_overloadable) best = own;
  return best ? call_symbol(f, best, arguments) : report_no_choice(f, name, arguments, match);
}
