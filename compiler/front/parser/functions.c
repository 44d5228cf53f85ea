/* Declarations and definitions of functions, and what kernels may take (OpenCL C 6.9 and 6.11). */
#include <string.h>

#include "compiler/front/parser/parser.h"

static void check_kernel_parameter(Front *f, const Symbol *parameter) {
  const Type *type = parameter->type;
  f->location = parameter->location;
  if (type->kind == TYPE_BOOL || type->kind == TYPE_EVENT || type->is_address_sized) {
    expr_error(f, "'%s' cannot be used as the type of a kernel parameter", type_text(f, type));
  } else if (type->kind == TYPE_POINTER) {
    if (type_space(type->base) == IR_PRIVATE || type_space(type->base) == IR_GENERIC)
      expr_error(f, "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' "
                    "address space");
    else if (type->base->kind == TYPE_POINTER && f->version < 200)
      expr_error(f, "kernel parameter cannot be declared as a pointer to a pointer");
  }
}

static void check_kernel(Front *f, const Specifiers *specifiers, const Declarator *declarator) {
  const Signature *signature = declarator->type->signature;
  if (declarator->type->base->kind != TYPE_VOID) expr_error(f, "kernel must have void return type");
  if (specifiers->storage == KEYWORD_STATIC) expr_error(f, "kernel functions cannot be declared static");
  for (uint32_t i = 0; i < signature->parameters.count; i++) check_kernel_parameter(f, signature->parameters.items[i]);
}

static bool has_same_parameters(const Type *a, const Type *b) {
  Type with_other_result = *a;
  with_other_result.base = b->base;
  return a->signature->parameters.count == b->signature->parameters.count && type_same(&with_other_result, b);
}

/* The earlier declaration of the same function, if any. */
static Symbol *find_earlier(Symbol *first, const Declarator *declarator) {
  for (Symbol *each = first; each; each = each->function->next_overload) {
    bool overloads = each->function->attributes.is_overloadable || declarator->attributes.is_overloadable;
    if (!overloads || has_same_parameters(each->type, declarator->type)) return each;
  }
  return NULL;
}

static void merge_attributes(Attributes *into, const Attributes *from) {
  if (from->required_size[0]) memcpy(into->required_size, from->required_size, sizeof into->required_size);
  if (from->sub_group_size) into->sub_group_size = from->sub_group_size;
  if (from->text) into->text = from->text;
  if (from->inlining) into->inlining = from->inlining;
  into->is_overloadable |= from->is_overloadable;
  into->is_weak |= from->is_weak;
}

static Symbol *new_function(Front *f, const Specifiers *specifiers, const Declarator *declarator) {
  Symbol *symbol = symbol_new(f, SYMBOL_FUNCTION, declarator->name, declarator->type, declarator->location);
  symbol->function = NEW(f->c, Function);
  symbol->linkage = specifiers->storage == KEYWORD_STATIC ? IR_INTERNAL : IR_EXPORTED;
  LIST_PUSH(f->c, f->definitions, symbol);
  return symbol;
}

Symbol *declare_function(Front *f, const Specifiers *specifiers, const Declarator *declarator) {
  f->location = declarator->location;
  if (declarator->type->signature->is_variadic && strcmp(declarator->name->text, "printf") != 0)
    expr_error(f, "invalid prototype, variadic arguments are not allowed in OpenCL");
  if (specifiers->is_kernel) check_kernel(f, specifiers, declarator);

  Symbol **first = external_slot(f, declarator->name);
  Symbol *symbol = *first && (*first)->kind == SYMBOL_FUNCTION ? find_earlier(*first, declarator) : *first;
  if (!symbol) {
    symbol = new_function(f, specifiers, declarator);
    Function *head = *first ? (*first)->function : NULL;
    symbol->function->next_overload = head ? head->next_overload : NULL;
    *(head ? &head->next_overload : first) = symbol;
  } else if (!type_same(symbol->type, declarator->type)) {
    front_clash(f, declarator->location, "conflicting types for", declarator->name, symbol->location);
    symbol = new_function(f, specifiers, declarator);
    symbol->is_invalid = true;
  } else if (symbol->type->signature->is_unspecified && !symbol->is_defined) {
    if (symbol->use_count && declarator->type->signature->parameters.count)
      front_clash(f, declarator->location, "conflicting types for", declarator->name, symbol->location);
    symbol->type = declarator->type;
  }
  symbol->is_invalid |= f->is_poisoned && !specifiers->is_kernel;
  merge_attributes(&symbol->function->attributes, &declarator->attributes);
  symbol->function->is_kernel |= specifiers->is_kernel;
  /* Several programs may have the same inline function, and any copy will do. */
  if (symbol->linkage == IR_EXPORTED && (specifiers->is_inline || declarator->attributes.is_weak))
    symbol->linkage = IR_WEAK;
  declare_once(f, (*first)->kind == SYMBOL_FUNCTION ? *first : symbol);
  return symbol;
}

/* Moves each parameter into its variable. */
static Stmt **receive_parameters(Front *f, const Type *type, Stmt **end) {
  uint32_t index = type_is_aggregate(type->base);
  for (uint32_t i = 0; i < type->signature->parameters.count; i++, index++) {
    Symbol *parameter = type->signature->parameters.items[i];
    f->location = parameter->location;
    if (parameter->name) scope_bind(f, parameter);
    if (!type_is_complete(parameter->type))
      expr_error(f, "variable has incomplete type '%s'", type_text(f, parameter->type));
    if (type_is_aggregate(parameter->type)) {
      parameter->passed_in = index + 1;
      continue;
    }
    Expr *value = expr_new(f, EXPR_PARAMETER, type_plain(f, parameter->type), 0, NULL);
    value->immediate = index;
    *end = stmt_new(f, STMT_EXPRESSION, expr_store(f, expr_variable(f, parameter), value));
    end = &(*end)->next;
  }
  return end;
}

void parse_function_body(Front *f, Symbol *function, const Declarator *declarator) {
  if (f->current.symbol || declarator->type->alias || declarator->type->signature->is_variadic) {
    syntax_error(f, "function definition is not allowed here");
    return;
  }
  const Type *result = declarator->type->base;
  f->location = declarator->location;
  if (function->is_defined) front_clash(f, f->location, "redefinition of", function->name, function->location);
  if (function->type->signature->parameters.count != declarator->type->signature->parameters.count)
    front_clash(f, f->location, "conflicting types for", function->name, function->location);
  if (result->kind != TYPE_VOID && !type_is_complete(result))
    expr_error(f, "incomplete result type '%s' in function definition", type_text(f, result));
  function->is_defined = true;
  function->location = declarator->location;
  function->type = declarator->type;
  function->type->signature->is_unspecified = false;

  f->current = (FunctionState){.symbol = function};
  uint32_t errors = f->c->error_count;
  scope_open(f);
  Stmt **end = receive_parameters(f, function->type, &function->function->body);
  *end = parse_block(f, NULL);
  scope_close(f);
  for (uint32_t i = 0; i < f->current.label_list.count; i++) {
    const Stmt *label = f->current.label_list.items[i];
    if (!label->is_defined) front_name_error(f, label->location, "use of undeclared label '%s'", label->name->text);
  }
  if (result->kind != TYPE_VOID && !(*end)->never_ends && errors == f->c->error_count)
    front_warning(f, f->stream.previous.location, "non-void function does not return a value in all control paths");
  f->current = (FunctionState){0};
}
