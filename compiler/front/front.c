/* Parses a whole program, then lowers what its kernels reach. A built-in is parsed when its turn comes.
 *
 *   text - preprocessor/ - tokens - parser/, which has sema/ check each construct - ast/ - lower/ - IR */
#include "compiler/front/front.h"

#include <string.h>

#include "compiler/front/lower/lower.h"
#include "compiler/front/parser/parser.h"
#include "compiler/ir/kernel.h"

static Front *new_front(IrModule *module, const Options *options) {
  Front *f = NEW(module->c, Front);
  f->c = module->c;
  f->module = module;
  f->sources = sources_new(module, options);
  predefine_names(f);
  return module->library = f;
}

static void parse_text(Front *f, Preprocessor *preprocessor) {
  f->externals = (Map){0};
  f->definitions = (SymbolList){0};
  scope_open(f);
  token_start(f, preprocessor);
  parse_translation_unit(f);
  scope_close(f);
}

static void enter_library(Front *f) {
  if (f->is_library) return;
  f->is_library = f->has_generic_space = true;
  f->contracts = f->single_precision_constants = false;
  f->version = 300;
  f->pack = 0;
  keywords_install(f);
}

static void define_builtin(Front *f, Symbol *builtin) {
  const char *text = library_source(f->module, builtin->function->overload);
  uint32_t errors = f->c->error_count;
  parse_text(f, preprocessor_new_library(f->sources, text, strlen(text)));
  const Symbol *definition = *external_slot(f, builtin->name);
  if (f->c->error_count != errors || !definition || !definition->is_defined)
    compilation_fail(f->c, "internal: the built-in '%s' does not compile", builtin->name->text);
  lower_function(f, builtin, definition);
}

/* Weakly, since a program that is linked in may have a definition. */
static void define_as_builtin(Front *f, Symbol *prototype) {
  prototype->function->body = stmt_forward_to_builtin(f, prototype);
  if (!prototype->function->body) return;
  prototype->is_defined = true;
  prototype->function->ir->linkage = IR_WEAK;
}

static void define_own(Front *f) {
  for (uint32_t i = 0; i < f->pending.count; i++) {
    Symbol *symbol = f->pending.items[i];
    if (symbol->kind == SYMBOL_FUNCTION && !symbol->is_defined) define_as_builtin(f, symbol);
    if (symbol->kind == SYMBOL_FUNCTION && symbol->function->body) lower_function(f, symbol, symbol);
    if (symbol->kind == SYMBOL_VARIABLE) lower_data(f, symbol);
  }
}

/* The pending variables before `first_variable` are the program's own, and have their contents. */
static void define_builtins(Front *f, uint32_t first_variable) {
  enter_library(f);
  for (uint32_t i = 0; i < f->pending.count; i++) {
    Symbol *symbol = f->pending.items[i];
    if (symbol->kind == SYMBOL_VARIABLE && i >= first_variable) lower_data(f, symbol);
    if (symbol->kind == SYMBOL_FUNCTION && symbol->function->overload) define_builtin(f, symbol);
  }
  f->pending.count = 0;
}

static void report_undefined(Front *f) {
  for (uint32_t i = 0; i < f->pending.count; i++) {
    const Symbol *symbol = f->pending.items[i];
    if (!symbol->is_defined)
      front_name_error(f, symbol->location, "%s '%s' is used but never defined",
                       symbol->kind == SYMBOL_FUNCTION ? "function" : "variable", symbol->name->text);
  }
}

/* A depth-first search of the calls, in which `calls_visited` is each function's place. */
static void report_recursion(Front *f) {
  SymbolList path = {0};
  for (uint32_t i = 0; i < f->pending.count; i++) {
    if (f->pending.items[i]->kind == SYMBOL_FUNCTION) SCRATCH_PUSH(f->c, path, f->pending.items[i]);
    while (path.count) {
      Function *caller = path.items[path.count - 1]->function;
      caller->is_being_visited = caller->calls_visited < caller->calls.count;
      if (!caller->is_being_visited) {
        path.count--;
        continue;
      }
      const Call *call = &caller->calls.items[caller->calls_visited++];
      if (call->callee->function->is_being_visited)
        front_name_error(f, call->location, "recursive call to '%s': OpenCL does not allow recursion",
                         call->callee->name->text);
      else
        SCRATCH_PUSH(f->c, path, call->callee);
    }
  }
}

static void add_roots(Front *f, const Options *options, bool is_whole_program) {
  for (uint32_t i = 0; i < f->definitions.count; i++) {
    Symbol *symbol = f->definitions.items[i];
    if (!symbol->is_defined) continue;
    if (symbol->kind == SYMBOL_FUNCTION && symbol->function->is_kernel) {
      WclKernel *kernel = describe_kernel(f, symbol);
      kernel->needs_uniform_groups = f->version < 200 || options->uniform_work_groups;
      ir_new_kernel_entry(lower_function_symbol(f, symbol), kernel);
    } else if (symbol->kind == SYMBOL_FUNCTION) {
      if (!is_whole_program && symbol->linkage != IR_INTERNAL) lower_function_symbol(f, symbol);
    } else if (type_space(symbol->type) == IR_GLOBAL || (!is_whole_program && symbol->linkage != IR_INTERNAL)) {
      /* A host can ask how much memory the global variables take. */
      lower_variable_symbol(f, NULL, symbol);
    }
  }
}

void front_compile(IrModule *module, const WclInput *input, const Options *options, bool is_whole_program) {
  Compilation *c = module->c;
  Arena mark = scratch_begin(c);
  Front *f = new_front(module, options);
  f->version = options->language_version;
  f->has_generic_space = f->version >= 200;
  f->single_precision_constants = options->single_precision_constants;
  f->contracts = true;
  keywords_install(f);
  parse_text(f, preprocessor_new(f->sources, input));
  if (!c->error_count) {
    add_roots(f, options, is_whole_program);
    describe_types(f);
    define_own(f);
    if (is_whole_program) report_undefined(f);
    report_recursion(f);
  }
  if (!c->error_count) define_builtins(f, f->pending.count);
  scratch_end(c, mark);
}

IrFunction *front_load_builtin(IrModule *module, const char *name, const LibraryType *arguments, uint32_t count,
                               LibraryOverload *overload) {
  LibraryOverload found = {0};
  if (library_resolve(module, name, arguments, count, &found) != LIBRARY_FOUND) return NULL;
  if (overload) *overload = found;
  Front *f = module->library;
  if (!f) {
    Options *options = NEW(module->c, Options);
    *options = (Options){.language_version = 300, .fast_relaxed_math = module->fast_math};
    f = new_front(module, options);
  }
  Arena mark = scratch_begin(module->c);
  IrFunction *function = lower_function_symbol(f, builtin_symbol(f, &found));
  define_builtins(f, 0);
  scratch_end(module->c, mark);
  return function;
}
