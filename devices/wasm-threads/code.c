#include "devices/wasm-threads/code.h"

#include "compiler/driver/program.h"
#include "devices/launch.h"
#include "devices/wasm-threads/block.h"
#include "devices/wasm-threads/engine.h"
#include "runtime/host.h"

#include <stdlib.h>
#include <string.h>

enum {
  /* A kernel that keeps meeting new local sizes gets code that serves them all. */
  MAX_SPECIALIZED_VARIANTS = 12,
  /* Once precompiled code has run for this many nanoseconds, specializing is worth the compiler's time. */
  READY_CODE_TIME = 20000000
};

static uint32_t vector_width;

void code_set_vector_width(uint32_t width) { vector_width = width; }

static bool has_distinct_buffers(const WclKernel *kernel, const DeviceBinding *bindings) {
  for (uint32_t i = 0; i < kernel->slot_count; i++) {
    uint64_t start = binding_address(&bindings[i]);
    if (kernel->slots[i].space == WCL_LOCAL || !start) continue;
    /* An SVM pointer has no known extent. */
    if (!bindings[i].memory) return false;
    for (uint32_t j = 0; j < i; j++) {
      if (!bindings[j].memory || !(kernel->slots[i].writes || kernel->slots[j].writes)) continue;
      uint64_t other = binding_address(&bindings[j]);
      if (start < other + bindings[j].size && other < start + bindings[i].size) return false;
    }
  }
  return true;
}

Specialization code_specialization(const DeviceLaunch *launch, const uint32_t local_size[3]) {
  const WclKernel *kernel = launch_kernel(launch);
  Specialization known =
      specialize_for(kernel, local_size, launch->global_size, launch->global_offset, launch->arguments);
  known.short_rows = launch->global_size[0] < LONG_RUN;
  known.magnitudes = measure_arguments(kernel, launch->arguments);
  known.distinct_buffers = has_distinct_buffers(kernel, launch->bindings);
  return known;
}

static CodeKey key_of(Specialization *known) { return (CodeKey){(uint32_t *)known, SPECIALIZATION_WORDS}; }

static void destroy(CachedCode *cached) {
  ((Code *)cached)->id = 0;
  free(((Code *)cached)->bytes);
  free(((Code *)cached)->proof);
  free(cached);
}

/* Takes the bytes and the proof. */
static Code *add_code(const DeviceLaunch *launch, CodeKey key, WasmCode made) {
  Code *code = malloc(sizeof *code);
  if (!code) {
    free(made.bytes);
    free(made.proof);
    return NULL;
  }
  *code = (Code){{.destroy = destroy}, engine_new_id(), made.bytes, made.size, made.needs,
                 made.is_straight,     made.proof,      -1,         0};
  code_cache_add(launch, key, &code->cached);
  return code;
}

static Code *adopt(const DeviceLaunch *launch, CodeKey key, const uint8_t *ready, size_t size) {
  WasmNeeds needs;
  uint8_t *bytes = malloc(size);
  if (bytes && wasm_adopt(memcpy(bytes, ready, size), size, HOST_HAS_THREADS, &needs))
    return add_code(launch, key, (WasmCode){.bytes = bytes, .size = size, .needs = needs});
  free(bytes);
  return NULL;
}

static Code *find_ready_code(const DeviceLaunch *launch) {
  size_t size = 0;
  const uint8_t *ready = program_ready_wasm(launch->program->program, launch->kernel_index, &size);
  if (!ready || vector_width) return NULL;
  CodeKey key = {.words = (uint32_t[]){0}, .count = 1};
  Code *code = (Code *)code_cache_find(launch, key);
  if (!code) return adopt(launch, key, ready, size);
  if (code->busy_nanoseconds < READY_CODE_TIME) return code;
  code_release(&code->cached);
  return NULL;
}

/* Once a launch fails a proof, launches like it have a second variant, which needs none. */
static Code *find_specialized(const DeviceLaunch *launch, Specialization *known, const LaunchFacts *facts) {
  known->guards_stores = false;
  Code *code = (Code *)code_cache_find(launch, key_of(known));
  if (!code || !code->proof || store_proof_holds(code->proof, launch_kernel(launch), facts)) return code;
  code_release(&code->cached);
  known->guards_stores = true;
  return (Code *)code_cache_find(launch, key_of(known));
}

Code *code_find(const DeviceLaunch *launch, Specialization *known, const LaunchFacts *facts) {
  Code *code = find_specialized(launch, known, facts);
  if (!code) code = find_ready_code(launch);
  if (code || code_cache_variants(launch) < MAX_SPECIALIZED_VARIANTS) return code;
  memset(known->local_size, 0, sizeof known->local_size);
  known->uniform_groups = false;
  known->magnitudes = 0;
  return find_specialized(launch, known, facts);
}

Code *code_generate(Job *job, Specialization *known, const LaunchFacts *facts) {
  const DeviceLaunch *launch = &job->command->launch;
  WasmOptions options = {.known = *known,
                         .launch = known->guards_stores ? NULL : facts,
                         .width = vector_width,
                         .shared_memory = HOST_HAS_THREADS,
                         .cancelled = &job->command->cancelled};
  WasmCode made = program_generate_wasm(launch->program->program, launch->kernel_index, &options);
  Code *code = made.status == WCL_OK ? add_code(launch, key_of(known), made) : NULL;
  const char *name = launch_kernel(launch)->name;
  if (!code && job->command->cancelled)
    job_fail(job, DEVICE_CANCELLED, "kernel %s was cancelled", name);
  else if (made.status == WCL_FAILED)
    job_fail(job, DEVICE_FAULT, "no code could be made for kernel %s: %s", name, made.log);
  else if (!code)
    job_fail(job, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while compiling kernel %s", name);
  if (made.status != WCL_OK) {
    free(made.bytes);
    free(made.proof);
  }
  free(made.log);
  return code;
}
