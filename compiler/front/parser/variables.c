/* Declarations of variables, and the address spaces that they may be in (OpenCL C 6.7). */
#include "compiler/front/parser/parser.h"

static IrSpace static_space(Front *f, const Specifiers *specifiers, const Type *type, const char *kind) {
  if (type->kind == TYPE_SAMPLER) return IR_CONSTANT_SPACE;
  IrSpace implied = specifiers->place.space == IR_CONSTANT_SPACE ? IR_CONSTANT_SPACE : IR_GLOBAL;
  IrSpace space = type->qualifiers.has_space ? type_space(type) : implied;
  if (space == IR_CONSTANT_SPACE || (space == IR_GLOBAL && f->version >= 200) || f->is_library) return space;
  expr_error(f, "%s variable must reside in %sconstant address space", kind, f->version >= 200 ? "global or " : "");
  return IR_GLOBAL;
}

static IrSpace automatic_space(Front *f, const Type *type) {
  IrSpace space = type_space(type);
  if (space == IR_PRIVATE || f->is_library) return space;
  if (space == IR_GLOBAL || space == IR_GENERIC)
    expr_error(f, "function scope variable cannot be declared in %s address space", space_name(space));
  else if (space == IR_LOCAL && !f->current.symbol->function->is_kernel)
    expr_error(f, "non-kernel function variable cannot be declared in local address space");
  else if (space == IR_LOCAL && f->scope_depth != FUNCTION_SCOPE)
    expr_error(f,
               "variables in the local address space can only be declared in the outermost scope of a kernel function");
  else
    return space;
  return IR_PRIVATE;
}

static Type *placed_type(Front *f, const Specifiers *specifiers, Type *type) {
  TypeKind innermost = type_innermost(type)->kind;
  if (innermost == TYPE_IMAGE)
    expr_error(f, "type '%s' can only be used as a function parameter in OpenCL", type_text(f, type));
  else if (specifiers->is_kernel || specifiers->is_inline)
    expr_error(f, "'%s' can only appear on functions", specifiers->is_kernel ? "kernel" : "inline");
  IrSpace space = !f->current.symbol                      ? static_space(f, specifiers, type, "program scope")
                  : specifiers->storage == KEYWORD_STATIC ? static_space(f, specifiers, type, "static local")
                  : specifiers->storage == KEYWORD_EXTERN ? static_space(f, specifiers, type, "extern")
                                                          : automatic_space(f, type);
  return type_qualify(f, type, qualifiers_in(space));
}

/* Joins a variable with linkage to its earlier declarations. */
static Symbol *link(Front *f, Symbol *variable, Keyword storage) {
  Symbol **slot = external_slot(f, variable->name);
  Symbol *earlier = *slot;
  variable->linkage = storage == KEYWORD_STATIC ? IR_INTERNAL : IR_EXPORTED;
  if (!earlier) {
    LIST_PUSH(f->c, f->definitions, variable);
    return *slot = variable;
  }
  if (earlier->kind != SYMBOL_VARIABLE || !type_same(earlier->type, variable->type) ||
      type_space(earlier->type) != type_space(variable->type)) {
    front_clash(f, variable->location, "conflicting types for", variable->name, earlier->location);
    return variable;
  }
  if (earlier->data && f->token.kind == '=') {
    front_clash(f, variable->location, "redefinition of", variable->name, earlier->location);
    return variable;
  }
  if (!type_is_complete(earlier->type)) earlier->type = variable->type;
  if (variable->align > earlier->align) earlier->align = variable->align;
  return earlier;
}

static void check_uninitialized(Front *f, const Symbol *variable) {
  if (!type_is_complete(variable->type))
    expr_error(f, "variable has incomplete type '%s'", type_text(f, variable->type));
  else if (type_space(variable->type) == IR_CONSTANT_SPACE && !variable->data)
    expr_error(f, "variable in constant address space must be initialized");
}

Stmt *declare_variable(Front *f, const Specifiers *specifiers, const Declarator *declarator) {
  Type *type = declarator->type;
  Expr *deduced = NULL;
  if (!specifiers->type && token_accept(f, '=')) {
    deduced = expr_value(f, parse_assignment(f));
    type = type_qualify(f, deduced->type, specifiers->qualifiers);
  }
  f->location = declarator->location;
  Symbol *variable = symbol_new(f, SYMBOL_VARIABLE, declarator->name, placed_type(f, specifiers, type), f->location);
  variable->align = declarator->attributes.align;
  if (!f->current.symbol || specifiers->storage == KEYWORD_EXTERN) variable = link(f, variable, specifiers->storage);
  /* A header defines its samplers in each program that includes it. */
  bool may_be_repeated = declarator->attributes.is_weak || type->kind == TYPE_SAMPLER;
  if (may_be_repeated && variable->linkage == IR_EXPORTED) variable->linkage = IR_WEAK;
  declare_once(f, variable);

  bool has_initializer = deduced || token_accept(f, '=');
  variable->is_defined |= has_initializer || specifiers->storage != KEYWORD_EXTERN;
  if (!has_initializer) {
    if (specifiers->storage != KEYWORD_EXTERN) check_uninitialized(f, variable);
    variable->is_invalid = f->is_poisoned;
    return NULL;
  }
  if (type_space(variable->type) == IR_LOCAL) expr_error(f, "'__local' variable cannot have an initializer");
  if (!type_is_complete(variable->type) && variable->type->kind != TYPE_ARRAY) {
    Type *substitute = expr_error(f, "variable has incomplete type '%s'", type_text(f, variable->type))->type;
    variable->type = type_qualify(f, substitute, variable->type->qualifiers);
  }
  variable->is_invalid = f->is_poisoned;
  Expr *initialization = parse_initializer(f, variable, deduced);
  if (!initialization) return NULL;
  Stmt *statement = stmt_new(f, STMT_EXPRESSION, initialization);
  statement->variable = variable;
  return statement;
}
