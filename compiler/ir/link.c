#include <string.h>

#include "compiler/ir/clone.h"
#include "compiler/ir/kernel.h"

typedef struct Linker {
  IrModule *into;
  IrCloner cloner;
  /* What `into` has that is not internal, by name. */
  Map functions, variables;
} Linker;

static void report(Compilation *c, const char *name, const char *problem) {
  c->error_count++;
  compilation_log(c, "error: '%s' %s\n", name, problem);
}

/* Whether the arriving definition takes the place of the present one. */
static bool overrides(Compilation *c, const char *name, IrLinkage present, IrLinkage arriving) {
  if (present == IR_EXPORTED && arriving == IR_EXPORTED) report(c, name, "is defined in more than one program");
  return arriving < present;
}

static IrLinkage function_linkage(const IrFunction *function) {
  return function->body.first ? function->linkage : IR_IMPORTED;
}

static bool same_signature(const IrFunction *a, const IrFunction *b) {
  if (!ir_same_type(a->result, b->result) || a->parameters.count != b->parameters.count) return false;
  for (uint32_t i = 0; i < a->parameters.count; i++)
    if (!ir_same_type(a->parameters.items[i]->type, b->parameters.items[i]->type)) return false;
  return true;
}

static const WclChecks *clone_checks(const IrCloner *cloner, Compilation *c, const WclChecks *from) {
  WclChecks *checks = arena_copy(c, from, sizeof *from);
  WclProbe *probes = arena_copy(c, from->probes, from->probe_count * sizeof *probes);
  const char **objects = NEW_ARRAY(c, const char *, from->object_count);
  for (uint32_t i = 0; i < from->probe_count; i++) probes[i].place = ir_clone_name(cloner, c, probes[i].place);
  for (uint32_t i = 0; i < from->object_count; i++) objects[i] = ir_clone_name(cloner, c, from->objects[i]);
  checks->probes = probes;
  checks->objects = objects;
  return checks;
}

static WclKernel *clone_kernel(const IrCloner *cloner, Compilation *c, const WclKernel *from) {
  WclKernel *kernel = arena_copy(c, from, sizeof *from);
  kernel->name = ir_clone_name(cloner, c, from->name);
  kernel->attributes = ir_clone_name(cloner, c, from->attributes);
  if (from->checks) kernel->checks = clone_checks(cloner, c, from->checks);
  kernel->slots = arena_copy(c, from->slots, from->slot_count * sizeof *from->slots);
  kernel->arguments = arena_copy(c, from->arguments, from->argument_count * sizeof *from->arguments);
  for (uint32_t i = 0; i < kernel->argument_count; i++) {
    WclArgument *argument = &kernel->arguments[i];
    argument->name = ir_clone_name(cloner, c, argument->name);
    argument->type_name = ir_clone_name(cloner, c, argument->type_name);
    argument->layout = ir_clone_name(cloner, c, argument->layout);
  }
  return kernel;
}

/* Finds or makes the function's counterpart, and returns whether that is to get its body. */
static bool declare_function(Linker *linker, const IrFunction *from) {
  Compilation *c = linker->into->c;
  IrFunction **copy = &linker->cloner.functions[from->index];
  *copy = from->linkage == IR_INTERNAL ? NULL : map_get(&linker->functions, from->name, strlen(from->name));
  if (*copy && same_signature(*copy, from))
    return overrides(c, from->name, function_linkage(*copy), function_linkage(from));
  if (*copy) report(c, from->name, "is declared with different types in the programs being linked");
  *copy = ir_clone_declaration(&linker->cloner, linker->into, from);
  if (from->kernel) (*copy)->kernel = clone_kernel(&linker->cloner, c, from->kernel);
  return from->body.first != NULL;
}

static bool declare_variable(Linker *linker, const IrVariable *from) {
  Compilation *c = linker->into->c;
  IrVariable **copy = &linker->cloner.variables[from->index];
  *copy = from->linkage == IR_INTERNAL ? NULL : map_get(&linker->variables, from->name, strlen(from->name));
  if (*copy && (*copy)->space == from->space) return overrides(c, from->name, (*copy)->linkage, from->linkage);
  if (*copy) report(c, from->name, "is in different address spaces in the programs being linked");
  *copy = ir_new_module_variable(linker->into, from->space, ir_clone_name(&linker->cloner, c, from->name), 0, 1);
  return true;
}

static void define_variable(const Linker *linker, const IrVariable *from) {
  Compilation *c = linker->into->c;
  IrVariable *variable = linker->cloner.variables[from->index];
  *variable = (IrVariable){.name = variable->name,
                           .index = variable->index,
                           .space = from->space,
                           .linkage = from->linkage,
                           .size = from->size,
                           .align = from->align,
                           .initial = from->initial ? arena_copy(c, from->initial, from->size) : NULL,
                           .segment_offset = from->segment_offset};
  for (uint32_t i = 0; i < from->relocations.count; i++) {
    IrRelocation relocation = from->relocations.items[i];
    relocation.target = linker->cloner.variables[relocation.target->index];
    LIST_PUSH(c, variable->relocations, relocation);
  }
}

static void index_names(Linker *linker) {
  IrModule *module = linker->into;
  for (uint32_t i = 0; i < module->functions.count; i++) {
    IrFunction *function = module->functions.items[i];
    if (function->linkage != IR_INTERNAL)
      *map_slot(module->c, &linker->functions, function->name, strlen(function->name)) = function;
  }
  for (uint32_t i = 0; i < module->variables.count; i++) {
    IrVariable *variable = module->variables.items[i];
    if (variable->linkage != IR_INTERNAL)
      *map_slot(module->c, &linker->variables, variable->name, strlen(variable->name)) = variable;
  }
}

void ir_link(IrModule *into, const IrModule *from) {
  Compilation *c = into->c;
  Arena mark = scratch_begin(c);
  bool is_first = !into->functions.count;
  into->optimize = from->optimize && (is_first || into->optimize);
  into->forbids_contraction |= from->forbids_contraction;
  into->fast_math = from->fast_math && (is_first || into->fast_math);
  into->rounds_divide_sqrt |= from->rounds_divide_sqrt;
  into->checked |= from->checked;
  into->profiled |= from->profiled;
  into->uniform_work_groups |= from->uniform_work_groups;

  uint16_t *files = SCRATCH_ARRAY(c, uint16_t, from->files.count);
  for (uint32_t i = 0; i < from->files.count; i++) files[i] = ir_add_file(into, from->files.items[i]);
  for (uint32_t i = 0; i < from->types.count; i++)
    LIST_PUSH(c, into->types, arena_format(c, "%s", from->types.items[i]));
  for (uint32_t i = 0; i < from->counted.count; i++) {
    IrPosition at = from->counted.items[i];
    LIST_PUSH(c, into->counted, (IrPosition){at.line, at.column, files[at.file]});
  }
  Linker linker = {.into = into,
                   .cloner = {.variables = SCRATCH_ARRAY(c, IrVariable *, from->variables.count),
                              .functions = SCRATCH_ARRAY(c, IrFunction *, from->functions.count),
                              .files = files,
                              .copies_names = true}};
  index_names(&linker);

  bool *defines = SCRATCH_ARRAY(c, bool, from->variables.count + from->functions.count);
  for (uint32_t i = 0; i < from->variables.count; i++) defines[i] = declare_variable(&linker, from->variables.items[i]);
  for (uint32_t i = 0; i < from->variables.count; i++)
    if (defines[i]) define_variable(&linker, from->variables.items[i]);
  for (uint32_t i = 0; i < from->functions.count; i++) defines[i] = declare_function(&linker, from->functions.items[i]);
  for (uint32_t i = 0; i < from->functions.count; i++)
    if (defines[i]) ir_clone_definition(linker.cloner, linker.cloner.functions[i], from->functions.items[i]);
  scratch_end(c, mark);
}
