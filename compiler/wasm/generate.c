/* The order of the back end's steps. */
#include "compiler/ir/print.h"
#include "compiler/opt/opt.h"
#include "compiler/wasm/encode/module.h"
#include "compiler/wasm/unit.h"

#include <stdlib.h>
#include <string.h>

typedef struct Job {
  const IrModule *module;
  uint32_t kernel_index;
  WasmOptions options;
  /* Empty if a function came out too large. */
  Buffer bytes;
  WasmNeeds needs;
  bool is_straight;
  const StoreProof *proof;
  const char *report;
} Job;

static bool is_straight(const IrFunction *function) {
  IR_WALK(value, function) {
    if (value->op == IR_LOOP || value->op == IR_CALL) return false;
  }
  return true;
}

static void list_callees(Unit *unit) {
  Arena mark = scratch_begin(unit->c);
  uint32_t count;
  IrFunction **functions = ir_reachable_functions(unit->entry, &count);
  for (uint32_t i = 0; i + 1 < count; i++) LIST_PUSH(unit->c, unit->callees, functions[i]);
  scratch_end(unit->c, mark);
}

static IrVariable *new_marker(Unit *unit, const char *name) {
  return ir_new_module_variable(unit->module, IR_LOCAL, name, INT32_MAX, WASM_SCRATCH_ALIGN);
}

static void lay_out_local_memory(Unit *unit) {
  uint64_t end = SCRATCH_PADDING;
  for (uint32_t i = 0; i < unit->module->variables.count; i++) {
    IrVariable *variable = unit->module->variables.items[i];
    if (variable->space != IR_LOCAL) continue;
    variable->segment_offset = align_up((uint32_t)end, variable->align > 16   ? variable->align
                                                       : variable->size >= 64 ? 64
                                                                              : 16);
    end = (uint64_t)variable->segment_offset + variable->size;
    if (end > INT32_MAX)
      compilation_fail(unit->c, "kernel '%s' needs more than 2 GiB of local memory", unit->entry->name);
  }
  unit->needs.local_bytes = align_up((uint32_t)end, WASM_SCRATCH_ALIGN);
  unit->scratch_start = new_marker(unit, "scratch");
  unit->state_start = new_marker(unit, "state");
  unit->scratch_end = new_marker(unit, "scratch_end");
}

static void lower_to_scalars(IrFunction *function) {
  OPT_RUN(function, lower_vectors);
  OPT_RUN(function, split_accesses);
  opt_clean(function);
}

static void finish_function(Unit *unit, IrFunction *function) {
  function->stage = IR_STAGE_STEP;
  function->width = unit->width;
  lower_private_memory(unit, function);
  OPT_RUN(function, lower_long_high_products);
  opt_clean(function);
  if (unit->module->optimize) {
    OPT_RUN(function, opt_hoist_invariants);
    OPT_RUN(function, order_address_terms);
    opt_clean(function);
    OPT_RUN(function, opt_hoist_invariants);
    OPT_RUN(function, opt_number_values);
  }
  OPT_RUN(function, join_returns);
}

/* Control flow is left alone: its shape says which paths are rare. */
static void tidy_vector_code(const Unit *unit, IrFunction *function) {
  bool changed = OPT_RUN(function, legalize);
  if (!unit->module->optimize || (function->width == 1 && !changed)) return;
  if (unit->width > 1 && !unit->options->known.short_rows) OPT_RUN(function, split_off_interior);
  OPT_RUN(function, opt_fold);
  OPT_RUN(function, opt_number_values);
  /* Folding may have undone some of it. */
  OPT_RUN(function, legalize);
  OPT_RUN(function, opt_remove_dead_code);
}

static const char *print_functions(Compilation *c, IrFunction *const *functions, uint32_t count) {
  Buffer out = {.c = c};
  for (uint32_t i = 0; i < count; i++) buffer_text(&out, ir_print_function(c, functions[i]));
  return buffer_string(&out);
}

/* A tile that the user chose is kept, for the caches' sake, unless it would leave lanes idle. */
static bool should_join_groups(const Unit *unit) {
  const uint32_t *size = unit->module->local_size;
  return can_join_groups(unit) && (size[1] * size[2] <= 1 || size[0] % unit->width);
}

static void generate(Compilation *c, void *data) {
  Job *job = data;
  Unit unit = {.c = c, .options = &job->options, .frames_start = STATE_HEADER_BYTES};
  unit.entry = extract_kernel(c, job->module, job->kernel_index, &job->options.known);
  unit.module = unit.entry->module;
  job->is_straight = is_straight(unit.entry);
  job->proof = contain_stores(unit.entry, job->options.launch);
  list_callees(&unit);
  OPT_RUN(unit.entry, lower_copies);
  for (uint32_t i = 0; i < unit.callees.count; i++) OPT_RUN(unit.callees.items[i], lower_copies);
  pass_ids_to_callees(&unit);
  if (unit.module->optimize) mark_whole_vectors(unit.entry);
  job->needs.width = unit.needs.width = unit.width = choose_width(&unit);
  if (unit.entry->kernel->uses_sub_groups) fit_sub_groups(&unit);
  unit.joins_groups = should_join_groups(&unit);
  if (unit.width > 1) pass_vectors_as_scalars(&unit);
  for (uint32_t i = 0; unit.width > 1 && i <= unit.callees.count; i++)
    lower_to_scalars(i < unit.callees.count ? unit.callees.items[i] : unit.entry);
  unit.granule = unit.width > 1 ? choose_granule(&unit) : 0;
  lay_out_local_memory(&unit);
  build_regions(&unit);
  build_run(&unit);

  for (uint32_t i = 0; i < unit.callees.count; i++) finish_function(&unit, unit.callees.items[i]);
  for (uint32_t i = 0; i < unit.regions.count; i++) {
    finish_function(&unit, unit.regions.items[i]);
    if (unit.module->optimize && !unit.joins_groups) skip_idle_steps(unit.regions.items[i], unit.width);
  }
  uint32_t count;
  IrFunction **functions = ir_reachable_functions(unit.run, &count);
  vectorize_functions(&unit, functions, count);
  for (uint32_t i = 0; i < count; i++) tidy_vector_code(&unit, functions[i]);
  EncodedFunction *encoded = emit_functions(&unit, functions, count);
  if (!encoded && unit.width == 1)
    compilation_fail(c, "kernel '%s' has a function that is too large for WebAssembly", unit.entry->name);
  if (!encoded) return;
  job->needs = unit.needs;
  job->bytes = encode_module(c, encoded, count, &unit.needs, job->options.shared_memory);
  if (job->options.listing == WASM_REPORT) job->report = write_report(&unit);
  if (job->options.listing == WASM_VECTOR_IR) job->report = print_functions(c, functions, count);
}

static void *duplicate(const void *bytes, size_t size, WasmCode *code) {
  void *copy = malloc(size);
  if (!copy) code->status = WCL_OUT_OF_MEMORY;
  return copy ? memcpy(copy, bytes, size) : NULL;
}

WasmCode wasm_generate(const IrModule *module, uint32_t kernel_index, const WasmOptions *options) {
  Job job = {.module = module, .kernel_index = kernel_index, .options = *options};
  Compilation c = {.cancelled = options->cancelled};
  Outcome outcome = compilation_run(&c, generate, &job);
  while (outcome == OUTCOME_OK && !job.bytes.length) {
    job.options.width = job.needs.width > 4 ? 4 : 1;
    compilation_destroy(&c);
    c = (Compilation){.cancelled = options->cancelled};
    outcome = compilation_run(&c, generate, &job);
  }
  WasmCode code = {.status = outcome == OUTCOME_OK       ? WCL_OK
                             : outcome == OUTCOME_ERRORS ? WCL_FAILED
                                                         : WCL_OUT_OF_MEMORY};
  if (outcome == OUTCOME_OK) {
    code.bytes = duplicate(job.bytes.bytes, job.bytes.length, &code);
    code.size = job.bytes.length;
    code.needs = job.needs;
    code.is_straight = job.is_straight;
    if (job.proof) code.proof = duplicate(job.proof, store_proof_size(job.proof), &code);
    if (job.report) code.report = duplicate(job.report, strlen(job.report) + 1, &code);
  }
  code.log = c.log;
  c.log = NULL;
  compilation_destroy(&c);
  return code;
}

uint64_t wasm_scratch_size(const WasmNeeds *needs, const WasmLaunch *launch) {
  uint64_t row = ((uint64_t)launch->local_size[0] + needs->width - 1) / needs->width * needs->width;
  uint64_t items = row * launch->local_size[1] * launch->local_size[2];
  uint64_t size = (uint64_t)launch->local_end + needs->worker_bytes + items * needs->item_bytes;
  return (size + WASM_SCRATCH_ALIGN - 1) / WASM_SCRATCH_ALIGN * WASM_SCRATCH_ALIGN;
}
