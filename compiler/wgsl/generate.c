/* From a kernel and a launch to a shader: the order of the passes. */
#include "compiler/kernel/kernel.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/shader.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 255, VOTE_STORAGE = 16 };

typedef struct Request {
  const IrModule *module;
  uint32_t kernel_index;
  /* NULL for the generic shader. */
  const WgslLaunch *launch;
  WgslShader result;
  const char *text;
} Request;

static bool is_too_wide(IrType type) { return ir_size(type) > IR_MAX_LANES * 4; }

static bool has_unspeakable_signature(IrValue *call, void *state) {
  (void)state;
  bool is_unspeakable = call->operand_count > MAX_PARAMETERS || is_too_wide(call->type);
  for (uint32_t i = 0; i < call->operand_count; i++) is_unspeakable |= is_too_wide(call->operands[i]->type);
  return is_unspeakable;
}

static void extract(Shader *s, const IrModule *module, uint32_t kernel_index) {
  Specialization known = launch_specialization(s->launch);
  if (s->is_generic) memset(known.local_size, 0, sizeof known.local_size);
  s->entry = extract_kernel(s->c, module, kernel_index, &known);
  s->module = s->entry->module;
  /* The lowerings count on being tidied up after, whatever the build options said. */
  s->module->optimize = true;
}

static void tidy(Shader *s, IrFunction *function) {
  (void)s;
  OPT_RUN(function, lower_vectors);
  opt_clean(function);
  /* Folding may have put vectors together again. */
  OPT_RUN(function, lower_vectors);
}

static void fit_signatures(Shader *s, IrFunction *function) {
  (void)s;
  opt_inline_where(function, has_unspeakable_signature, NULL);
}

static void expand_copies(Shader *s, IrFunction *function) {
  (void)s;
  lower_copies(function);
}

typedef struct Pass {
  const char *name;
  void (*on_shader)(Shader *s);
  void (*on_function)(Shader *s, IrFunction *function);
} Pass;

#define ON_SHADER(pass) \
  { #pass, pass, NULL }
#define ON_EACH_FUNCTION(pass) \
  { #pass, NULL, pass }

static const Pass passes[] = {
    /* Leave loads, stores and calls that WGSL could make, and arithmetic on scalars. */
    ON_SHADER(lower_sub_groups),
    ON_EACH_FUNCTION(fit_signatures),
    ON_EACH_FUNCTION(expand_copies),
    ON_EACH_FUNCTION(tidy),
    /* Decide which work-items an invocation runs, and how many turns of a loop at once. */
    ON_SHADER(coarsen),
    ON_SHADER(unroll_counted_loops),
    /* Leave arithmetic on doubles to builtins/soft, and bound the copies of that which a driver will make. */
    ON_SHADER(split_doubles),
    /* Leave no memory and no launch but WGSL's arrays and inputs. Pointers are only numbers afterwards. */
    ON_EACH_FUNCTION(merge_accesses),
    ON_SHADER(lower_memory),
    ON_EACH_FUNCTION(lower_fences),
    ON_EACH_FUNCTION(lower_launch),
    ON_EACH_FUNCTION(tidy),
    /* Leave booleans, i32 and f32: what is long-winded becomes a call of builtins/soft, and the rest is written out. */
    ON_SHADER(lower_soft),
    ON_EACH_FUNCTION(lower_widths),
    ON_EACH_FUNCTION(tidy),
    /* This comes late, when equal indices have become one value and known masks constants. */
    ON_SHADER(combine_stores),
    /* Keep drivers from regrouping floats, and give loops the forms that they run fast. */
    ON_EACH_FUNCTION(pin_roundings),
    ON_EACH_FUNCTION(move_end_tests),
    ON_EACH_FUNCTION(repeat_tight_loops),
    /* Make WGSL's analysis find each barrier in uniform control flow. That depends on the very text, so it is last. */
    ON_SHADER(lower_barriers),
};

static void run_pass(Shader *s, const Pass *pass) {
  Arena mark = scratch_begin(s->c);
  if (pass->on_shader) pass->on_shader(s);
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) {
    scratch_end(s->c, mark);
    if (pass->on_function) pass->on_function(s, functions[i]);
    if (s->c->validate) ir_validate(functions[i], pass->name);
  }
  scratch_end(s->c, mark);
}

/* Each slot in a binding of its own. */
static const WgslLaunch *generic_launch(Compilation *c, const WclKernel *kernel) {
  WgslPlace *places = NEW_ARRAY(c, WgslPlace, kernel->slot_count);
  uint32_t bindings = 0;
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    if (kernel->slots[i].space != WCL_LOCAL) places[i].binding = bindings++;
  if (bindings > WGSL_MAX_BINDINGS)
    compilation_fail(c, "kernel '%s' has more buffers than a shader has bindings", kernel->name);
  WgslLaunch launch = {.kernel = kernel,
                       .dimensions = 3,
                       .global_size = {1, 1, 1},
                       .local_size = {1, 1, 1},
                       .places = places,
                       .workgroup_storage = DEFAULT_WORKGROUP_STORAGE};
  return arena_copy(c, &launch, sizeof launch);
}

static void generate(Compilation *c, void *data) {
  Request *request = data;
  const IrModule *module = request->module;
  c->validate = module->c->validate;
  const WgslLaunch *launch = request->launch;
  if (!launch) launch = generic_launch(c, find_kernel_entry(module, request->kernel_index)->kernel);
  bool uses_subgroups = launch_uses_subgroups(launch);
  /* Whether the barriers need a variable of their own is known only once the local memory has been laid out. */
  for (uint32_t reserved = 0;; reserved = VOTE_STORAGE) {
    Shader s = {.c = c,
                .launch = launch,
                .is_generic = !request->launch,
                .uses_subgroups = uses_subgroups,
                .items_per_invocation = 1,
                .reserved_storage = reserved};
    extract(&s, module, request->kernel_index);
    reserve_names(&s);
    for (uint32_t i = 0; i < COUNT_OF(passes); i++) run_pass(&s, &passes[i]);
    if (s.votes && !reserved && s.used_storage + VOTE_STORAGE > launch->workgroup_storage) continue;
    if (uses_subgroups && !keeps_subgroups_together(&s)) {
      uses_subgroups = false;
      continue;
    }
    request->text = emit_module(&s);
    request->result = s.result;
    return;
  }
}

WgslShader wgsl_generate(const IrModule *module, uint32_t kernel_index, const WgslLaunch *launch) {
  Request request = {.module = module, .kernel_index = kernel_index, .launch = launch};
  Compilation c = {0};
  Outcome outcome = compilation_run(&c, generate, &request);
  WgslShader shader = request.result;
  size_t size = outcome == OUTCOME_OK ? strlen(request.text) + 1 : 0;
  shader.text = size ? malloc(size) : NULL;
  if (shader.text) memcpy(shader.text, request.text, size);
  shader.status = shader.text ? WCL_OK : outcome == OUTCOME_ERRORS ? WCL_FAILED : WCL_OUT_OF_MEMORY;
  shader.log = c.log;
  c.log = NULL;
  compilation_destroy(&c);
  return shader;
}
