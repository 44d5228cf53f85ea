#include "compiler/driver/precompile.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/driver/driver.h"
#include "compiler/wasm/wasm.h"

/* Each has macros and built-ins of its own, so each gets its own build. Other targets use the portable form. */
static const WclTarget targets[] = {{.back_end = WCL_WASM, .has_fma = true, .has_relaxed_simd = true},
                                    {.back_end = WCL_WASM},
                                    {.back_end = WCL_WGSL, .has_fma = true},
                                    {.back_end = WCL_WGSL},
                                    {.back_end = WCL_WGSL, .has_fma = true, .embedded_profile = true},
                                    {.back_end = WCL_WGSL, .embedded_profile = true}};

typedef struct Variant {
  uint32_t targets;
  Buffer code;
} Variant;

typedef struct Job {
  WasmOptimizer *optimize;
  bool is_lp64;
  uint32_t count;
  Recording *recordings;
  WclInput *inputs;
  LIST(Variant) variants;
  /* What has been logged, since most targets have the same to say. */
  LIST(const char *) logs;
  /* Held here while they are outside the arena, so that they are freed however the work ends. */
  WclProgram *program;
  void *code;
  char *log;
  Precompiled result;
} Job;

static void release_code(Job *job) {
  free(job->code);
  free(job->log);
  job->code = job->log = NULL;
}

/* Logs what is new in `job->log`. */
static void take_log(Compilation *c, Job *job, const char *heading) {
  if (!job->log) return;
  const char *rest = job->log;
  for (uint32_t i = 0; i < job->logs.count; i++)
    if (!strncmp(rest, job->logs.items[i], strlen(job->logs.items[i]))) rest += strlen(job->logs.items[i]);
  if (!*rest) return;
  compilation_log(c, "%s%s", heading, rest);
  LIST_PUSH(c, job->logs, arena_string(c, rest, strlen(rest)));
}

/* Returns whether there is something to keep. */
static bool check(Compilation *c, Job *job, const WclTarget *target, WclStatus status) {
  if (status == WCL_OUT_OF_MEMORY) compilation_stop(c, OUTCOME_OUT_OF_MEMORY);
  bool is_fatal = status != WCL_OK && target->back_end == WCL_WASM;
  take_log(c, job,
           status == WCL_OK || is_fatal
               ? ""
               : "warning: the binary has no ready code for the GPU device, because of this:\n");
  if (is_fatal) compilation_stop(c, OUTCOME_ERRORS);
  return status == WCL_OK;
}

static void optimize_wasm(Compilation *c, Job *job, size_t *size) {
  uint8_t *optimized = job->optimize ? job->optimize(job->code, size) : NULL;
  if (!optimized) return;
  free(job->code);
  job->code = optimized;
  WasmNeeds needs;
  if (!wasm_adopt(optimized, *size, true, &needs)) compilation_fail(c, "the optimizer has damaged a wasm module");
}

static ReadyKernel generate(Compilation *c, Job *job, uint32_t index) {
  const WclTarget *target = &job->program->target;
  ReadyKernel ready = {0};
  size_t size = 0;
  if (target->back_end == WCL_WASM) {
    WasmCode code = program_generate_wasm(job->program, index, &(WasmOptions){.shared_memory = true});
    job->code = code.bytes;
    job->log = code.log;
    size = code.size;
    if (check(c, job, target, code.status)) optimize_wasm(c, job, &size);
  } else {
    ready.shader = program_generate_wgsl(job->program, index, NULL);
    job->code = ready.shader.text;
    job->log = ready.shader.log;
    if (check(c, job, target, ready.shader.status)) size = strlen(ready.shader.text);
  }
  if (job->code) ready.code = (Bytes){arena_copy(c, job->code, size), size};
  release_code(job);
  return ready;
}

static void add_variant(Compilation *c, Job *job) {
  uint32_t count = wcl_kernel_count(job->program);
  /* Builds that check or count are for debugging, and are left to the portable form. */
  if (job->program->module->checked || job->program->module->profiled) return;
  ReadyKernel *kernels = NEW_ARRAY(c, ReadyKernel, count);
  for (uint32_t i = 0; i < count; i++) kernels[i] = generate(c, job, i);
  Variant variant = {ready_target_bit(&job->program->target), {.c = c}};
  write_ready_code(&variant.code, job->program, kernels);
  for (Variant *other = job->variants.items; other && other < job->variants.items + job->variants.count; other++) {
    if (other->code.length != variant.code.length ||
        memcmp(other->code.bytes, variant.code.bytes, variant.code.length) != 0)
      continue;
    other->targets |= variant.targets;
    return;
  }
  LIST_PUSH(c, job->variants, variant);
}

static void build(Compilation *c, WclProgram *program, const void *data, WclStatus *status) {
  const Job *job = data;
  compile_inputs(c, program, job->inputs, job->count, status);
}

static void work(Compilation *c, void *data) {
  Job *job = data;
  job->inputs = NEW_ARRAY(c, WclInput, job->count);
  for (uint32_t i = 0; i < job->count; i++) job->inputs[i] = job->recordings[i].input;
  for (uint32_t i = 0; i < COUNT_OF(targets); i++) {
    WclTarget target = targets[i];
    target.is_lp64 = job->is_lp64;
    WclResult result = make_program(&target, WCL_EXECUTABLE, build, job);
    job->program = result.program;
    job->log = result.log;
    bool is_built = check(c, job, &target, result.status);
    release_code(job);
    if (is_built) add_variant(c, job);
    wcl_free_program(job->program);
    job->program = NULL;
  }
  /* By now the recordings have the files that any of the targets includes. */
  Buffer units = {.c = c}, sections = {.c = c};
  for (uint32_t i = 0; i < job->count; i++) write_unit(&units, &job->recordings[i]);
  for (uint32_t i = 0; i < job->variants.count; i++)
    write_ready_section(&sections, job->variants.items[i].targets, buffer_bytes(&job->variants.items[i].code));
  job->result.bytes = seal_container(WCL_EXECUTABLE, buffer_bytes(&units), buffer_bytes(&sections), &job->result.size);
}

Precompiled precompile(const WclInput *inputs, uint32_t count, bool is_lp64, WasmOptimizer *optimize) {
  Job job = {.optimize = optimize, .is_lp64 = is_lp64, .count = count, .recordings = calloc(count, sizeof(Recording))};
  if (!job.recordings) return job.result;
  for (uint32_t i = 0; i < count; i++) recording_start(&job.recordings[i], &inputs[i]);
  Compilation c = {0};
  compilation_run(&c, work, &job);
  job.result.log = c.log;
  c.log = NULL;
  compilation_destroy(&c);
  release_code(&job);
  wcl_free_program(job.program);
  for (uint32_t i = 0; i < count; i++) recording_end(&job.recordings[i]);
  free(job.recordings);
  return job.result;
}
