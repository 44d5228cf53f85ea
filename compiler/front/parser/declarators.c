/* Declarators (C99 6.7.5). */
#include "compiler/front/parser/parser.h"

/* One step from the specifiers' type toward the declared one. */
typedef struct Derivation Derivation;
struct Derivation {
  TypeKind kind;
  Location location;
  /* Of a pointer, or of the pointer that an array parameter becomes. */
  Qualifiers qualifiers;
  int64_t length;
  Signature *signature;
  Derivation *next;
};

typedef enum Naming { NAME_NEEDED, NAME_OPTIONAL, NAME_OF_PARAMETER } Naming;

static Declarator parse_named(Front *f, const Specifiers *specifiers, Naming naming);

static Derivation *new_derivation(Front *f, TypeKind kind) {
  Derivation *step = SCRATCH_ARRAY(f->c, Derivation, 1);
  step->kind = kind;
  step->location = token_advance(f).location;
  return step;
}

static Type *parameter_type(Front *f, const Declarator *declarator) {
  Type *type = declarator->type;
  f->location = declarator->location;
  if (type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION)
    type = expr_error(f, "parameter may not have type '%s'", type_text(f, type))->type;
  else if (type_space(type) != IR_PRIVATE && type->kind != TYPE_IMAGE)
    expr_error(f, "parameter may not be qualified with an address space");
  return type_qualify(f, type, qualifiers_in(IR_PRIVATE));
}

static void parse_parameter(Front *f, Signature *signature) {
  Location location = f->token.location;
  if (f->token.kind != TOKEN_NAME) {
    syntax_error(f, "expected parameter declarator");
    return;
  }
  Specifiers specifiers = signature->is_old_style ? (Specifiers){.type = type_of(f, TYPE_INT, 1)} : parse_specifiers(f);
  if (specifiers.storage && specifiers.storage != KEYWORD_AUTO)
    front_error(f, location, "invalid storage class specifier in function declarator");
  Declarator declarator = parse_named(f, &specifiers, signature->is_old_style ? NAME_NEEDED : NAME_OF_PARAMETER);
  if (declarator.type->kind == TYPE_VOID && !declarator.name && !signature->parameters.count && f->token.kind == ')')
    return;
  Symbol *parameter =
      symbol_new(f, SYMBOL_VARIABLE, declarator.name, parameter_type(f, &declarator), declarator.location);
  parameter->is_invalid = f->is_poisoned;
  if (parameter->name) declare_once(f, parameter);
  LIST_PUSH(f->c, signature->parameters, parameter);
}

static Signature *parse_parameters(Front *f) {
  Signature *signature = NEW(f->c, Signature);
  signature->is_unspecified = f->token.kind == ')';
  signature->is_old_style = token_is_identifier(&f->token) && !token_starts_specifiers(&f->token) &&
                            (token_peek(f)->kind == ',' || token_peek(f)->kind == ')');
  scope_open(f);
  while (!signature->is_unspecified) {
    signature->is_variadic = token_accept(f, TOKEN_ELLIPSIS);
    if (!signature->is_variadic) parse_parameter(f, signature);
    if (signature->is_variadic || !token_accept(f, ',')) break;
  }
  scope_close(f);
  token_expect(f, ')');
  return signature;
}

void parse_old_style_parameters(Front *f, const Signature *signature) {
  scope_open(f);
  for (uint32_t i = 0; i < signature->parameters.count; i++) scope_bind(f, signature->parameters.items[i]);
  while (token_starts_specifiers(&f->token)) {
    Specifiers specifiers = parse_specifiers(f);
    do {
      Declarator declarator = parse_named(f, &specifiers, NAME_OF_PARAMETER);
      Symbol *parameter = declarator.name ? scope_find_here(f, declarator.name->symbol) : NULL;
      if (parameter && parameter->kind == SYMBOL_VARIABLE)
        parameter->type = parameter_type(f, &declarator);
      else
        front_error(f, declarator.location, "this declares none of the function's parameters");
    } while (token_accept(f, ','));
    token_expect_semicolon(f, "at end of declaration");
  }
  scope_close(f);
  if (f->token.kind != '{') syntax_error(f, "a parameter list without types is only allowed in a function definition");
}

static int64_t parse_length(Front *f, Qualifiers *qualifiers) {
  while (parse_qualifier(f, qualifiers) || token_accept_keyword(f, KEYWORD_STATIC)) {
  }
  if (token_accept(f, ']')) return UNKNOWN_LENGTH;
  Location location = f->token.location;
  Expr *x = expr_value(f, parse_assignment(f));
  token_expect(f, ']');
  if (!type_is_integer(x->type))
    front_error(f, location, "size of array has non-integer type '%s'", type_text(f, x->type));
  else if (x->kind != EXPR_CONSTANT)
    front_error(f, location, "variable length arrays are not supported in OpenCL");
  else if (expr_integer(x) < 0)
    front_error(f, location, "array size is negative");
  else
    return expr_integer(x);
  return 1;
}

/* Whether the parenthesis at hand holds a declarator, and no parameters. */
static bool opens_declarator(Front *f, Naming naming) {
  if (f->token.kind != '(' || naming == NAME_NEEDED) return f->token.kind == '(';
  const Token *next = token_peek(f);
  return next->kind != ')' && (!token_starts_specifiers(next) || token_keyword(next) == KEYWORD_ATTRIBUTE);
}

/* Gives the steps in the order in which they apply: the pointers, the suffixes from the right, then what is inside. */
static Derivation *parse_derivations(Front *f, Declarator *declarator, Naming naming) {
  front_nest(f);
  Derivation *first = NULL;
  Derivation **rest = &first;
  parse_attributes(f, &declarator->attributes);
  while (f->token.kind == '*') {
    Derivation *pointer = *rest = new_derivation(f, TYPE_POINTER);
    rest = &pointer->next;
    do parse_attributes(f, &declarator->attributes);
    while (parse_qualifier(f, &pointer->qualifiers));
  }
  declarator->location = f->token.location;
  if (opens_declarator(f, naming)) {
    token_advance(f);
    *rest = parse_derivations(f, declarator, naming);
    token_expect(f, ')');
  } else if (naming == NAME_NEEDED || (naming == NAME_OF_PARAMETER && token_is_identifier(&f->token))) {
    declarator->name = token_expect_name(f);
  }
  while (f->token.kind == '[' || f->token.kind == '(') {
    Derivation *suffix = new_derivation(f, f->token.kind == '[' ? TYPE_ARRAY : TYPE_FUNCTION);
    if (suffix->kind == TYPE_ARRAY)
      suffix->length = parse_length(f, &suffix->qualifiers);
    else
      suffix->signature = parse_parameters(f);
    suffix->next = *rest;
    *rest = suffix;
  }
  front_unnest(f);
  return first;
}

static Type *derive(Front *f, Type *type, const Derivation *step) {
  f->location = step->location;
  if (step->kind == TYPE_POINTER) {
    if (type->kind == TYPE_FUNCTION) return expr_error(f, "pointers to functions are not allowed")->type;
    if (type->kind == TYPE_IMAGE) expr_error(f, "pointer to type '%s' is invalid in OpenCL", type_text(f, type));
    return type_qualify(f, type_pointer(f, type), step->qualifiers);
  }
  if (step->kind == TYPE_ARRAY) {
    if (!type_is_complete(type) || type->kind == TYPE_IMAGE)
      type = expr_error(f, "array has %s element type '%s'", type->kind == TYPE_IMAGE ? "invalid" : "incomplete",
                        type_text(f, type))
                 ->type;
    return type_array(f, type, step->length);
  }
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION || type->kind == TYPE_IMAGE)
    type = expr_error(f, "function cannot return type '%s'", type_text(f, type))->type;
  return type_function(f, type, step->signature);
}

static Declarator parse_named(Front *f, const Specifiers *specifiers, Naming naming) {
  Declarator declarator = {.type = specifiers->type, .attributes = specifiers->attributes};
  const Derivation *step = parse_derivations(f, &declarator, naming);
  parse_attributes(f, &declarator.attributes);
  f->location = declarator.location;
  if (!declarator.type) {
    if (step || naming != NAME_NEEDED || f->token.kind != '=' || specifiers->storage == KEYWORD_TYPEDEF)
      expr_error(f, "'__auto_type' needs a plain variable with an initializer");
    declarator.type = type_of(f, TYPE_INT, 1);
  }
  declarator.type = attributes_apply(f, declarator.type, &declarator.attributes);
  const Derivation *inner = step;
  while (inner && inner->kind == TYPE_ARRAY) inner = inner->next;
  if (inner && inner->kind == TYPE_POINTER) declarator.type = type_qualify(f, declarator.type, specifiers->place);
  Qualifiers decayed = {0};
  for (; step; step = step->next) {
    declarator.type = derive(f, declarator.type, step);
    decayed = step->qualifiers;
  }
  if (naming == NAME_OF_PARAMETER && declarator.type->kind == TYPE_ARRAY)
    declarator.type = type_qualify(f, type_pointer(f, declarator.type->base), decayed);
  return declarator;
}

Declarator parse_declarator(Front *f, const Specifiers *specifiers, bool needs_name) {
  return parse_named(f, specifiers, needs_name ? NAME_NEEDED : NAME_OPTIONAL);
}

Type *parse_type_name(Front *f) {
  Location location = f->token.location;
  if (!token_starts_specifiers(&f->token)) syntax_error(f, "expected a type");
  Specifiers specifiers = parse_specifiers(f);
  if (specifiers.storage) front_error(f, location, "type name does not allow storage class to be specified");
  return parse_declarator(f, &specifiers, false).type;
}
