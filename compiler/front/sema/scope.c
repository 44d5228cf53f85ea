/* Scopes. Each Name points at its innermost binding, so a look-up costs nothing. */
#include "compiler/front/state.h"

struct Binding {
  Symbol *symbol;
  uint32_t depth;
  /* What the name meant before, and the binding that was made before. */
  Binding *hidden, *older;
};

static void **slot_of(const Symbol *symbol) {
  return symbol->kind == SYMBOL_TAG ? &symbol->name->tag : &symbol->name->symbol;
}

void scope_open(Front *f) { f->scope_depth++; }

void scope_close(Front *f) {
  while (f->bindings && f->bindings->depth == f->scope_depth) {
    Binding *binding = f->bindings;
    *slot_of(binding->symbol) = binding->hidden;
    f->bindings = binding->older;
    binding->older = f->spare_bindings;
    f->spare_bindings = binding;
  }
  f->scope_depth--;
}

Symbol *symbol_new(Front *f, SymbolKind kind, Name *name, Type *type, Location location) {
  Symbol *symbol = NEW(f->c, Symbol);
  *symbol = (Symbol){.kind = kind, .name = name, .type = type, .location = location};
  return symbol;
}

void scope_bind(Front *f, Symbol *symbol) {
  Binding *binding = f->spare_bindings ? f->spare_bindings : NEW(f->c, Binding);
  f->spare_bindings = binding->older;
  *binding = (Binding){symbol, f->scope_depth, *slot_of(symbol), f->bindings};
  *slot_of(symbol) = f->bindings = binding;
  if (f->scope_depth == FILE_SCOPE && (symbol->kind == SYMBOL_TYPEDEF || symbol->kind == SYMBOL_TAG))
    LIST_PUSH(f->c, f->type_names, symbol);
}

Symbol *scope_find(const void *binding) { return binding ? ((const Binding *)binding)->symbol : NULL; }

Symbol *scope_find_here(const Front *f, const void *binding) {
  return binding && ((const Binding *)binding)->depth == f->scope_depth ? scope_find(binding) : NULL;
}
