/* Between the front end's types and the built-in library's. */
#include <string.h>

#include "compiler/front/sema/sema.h"

typedef struct CallKey {
  const Name *name;
  LibraryType arguments[LIBRARY_MAX_PARAMETERS];
} CallKey;

/* Fills a zeroed description member by member, as its bytes are a key. */
static void describe(const Expr *argument, LibraryType *description) {
  const Type *type = argument->type;
  description->is_null_constant = expr_is_null(argument) && type->kind != TYPE_POINTER;
  description->is_pointer = type->kind == TYPE_POINTER;
  if (description->is_pointer) {
    type = type->base;
    description->space = type_space(type);
    description->is_const = type->qualifiers.is_const;
    description->is_volatile = type->qualifiers.is_volatile;
  }
  description->base = type->kind <= TYPE_IMAGE ? (LibraryBase)type->kind : LIBRARY_OTHER;
  description->lanes = type->lanes;
  description->is_atomic = type->is_atomic;
  description->image_kind = type->image_kind;
  description->access = type->access;
}

static Type *described_type(Front *f, const LibraryType *description) {
  if (description->base == LIBRARY_IMAGE) return type_image(f, description->image_kind, description->access);
  TypeKind kind = description->base == LIBRARY_OTHER ? TYPE_VOID : (TypeKind)description->base;
  Type *type = type_of(f, kind, description->lanes ? description->lanes : 1);
  if (!description->is_pointer) return type;
  if (description->is_atomic) {
    type = type_copy(f, type);
    type->is_atomic = true;
  }
  Qualifiers qualifiers = qualifiers_in(description->space);
  qualifiers.is_const = description->is_const;
  qualifiers.is_volatile = description->is_volatile;
  return type_pointer(f, type_qualify(f, type, qualifiers));
}

Symbol *builtin_symbol(Front *f, const LibraryOverload *overload) {
  size_t length = strlen(overload->symbol);
  Symbol *symbol = map_get(&f->builtins, overload->symbol, length);
  if (symbol) return symbol;
  Signature *signature = NEW(f->c, Signature);
  for (uint32_t i = 0; i < overload->parameter_count; i++)
    LIST_PUSH(f->c, signature->parameters,
              symbol_new(f, SYMBOL_VARIABLE, NULL, described_type(f, &overload->parameters[i]), 0));
  Type *type = type_function(f, described_type(f, &overload->result), signature);
  symbol = symbol_new(f, SYMBOL_FUNCTION, sources_name(f->sources, overload->symbol, length), type, 0);
  symbol->is_defined = true;
  symbol->function = NEW(f->c, Function);
  symbol->function->overload = arena_copy(f->c, overload, sizeof *overload);
  return *map_slot(f->c, &f->builtins, overload->symbol, length) = symbol;
}

Symbol *builtin_resolve(Front *f, const char *name, const ExprList *arguments, LibraryMatch *match) {
  *match = LIBRARY_NO_MATCH;
  if (arguments->count > LIBRARY_MAX_PARAMETERS) return NULL;
  CallKey key;
  memset(&key, 0, sizeof key);
  key.name = sources_name(f->sources, name, strlen(name));
  for (uint32_t i = 0; i < arguments->count; i++) describe(arguments->items[i], &key.arguments[i]);
  size_t length = offsetof(CallKey, arguments) + arguments->count * sizeof(LibraryType);
  Symbol *symbol = map_get(&f->resolved_calls, &key, length);
  LibraryOverload overload = {0};
  *match = symbol ? LIBRARY_FOUND : library_resolve(f->module, name, key.arguments, arguments->count, &overload);
  if (symbol || *match != LIBRARY_FOUND) return symbol;
  symbol = builtin_symbol(f, &overload);
  return *map_slot(f->c, &f->resolved_calls, &key, length) = symbol;
}
