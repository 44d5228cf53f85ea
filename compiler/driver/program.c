/* The life of a WclProgram, and what can be asked of one. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/driver.h"

typedef struct Making {
  WclProgram *program;
  ProgramMaker *work;
  const void *data;
  WclStatus status;
} Making;

static void run_maker(Compilation *c, void *data) {
  Making *making = data;
  /* When the program's own arena runs out, the work ends too. */
  making->program->c.escape = c->escape;
  making->work(c, making->program, making->data, &making->status);
}

WclResult make_program(const WclTarget *target, WclProgramKind kind, ProgramMaker *work, const void *data) {
  WclProgram *program = calloc(1, sizeof *program);
  if (!program) return (WclResult){.status = WCL_OUT_OF_MEMORY};
  program->target = *target;
  program->kind = kind;
  Compilation c = {0};
  Making making = {program, work, data, WCL_FAILED};
  Outcome outcome = compilation_run(&c, run_maker, &making);
  program->c.escape = NULL;
  if (program->c.outcome != OUTCOME_OK) outcome = OUTCOME_OUT_OF_MEMORY;
  WclResult result = {WCL_OK, program, c.log};
  c.log = NULL;
  compilation_destroy(&c);
  if (outcome == OUTCOME_OK) return result;
  wcl_free_program(program);
  return (WclResult){outcome == OUTCOME_ERRORS ? making.status : WCL_OUT_OF_MEMORY, NULL, result.log};
}

void wcl_free_program(WclProgram *program) {
  if (!program) return;
  wcl_free_program(atomic_load(&program->rebuilt));
  compilation_destroy(&program->c);
  free(program);
}

WclProgramKind wcl_program_kind(const WclProgram *program) { return program->kind; }
uint32_t wcl_kernel_count(const WclProgram *program) { return program->interface.kernel_count; }
const char *wcl_types(const WclProgram *program) { return program->interface.types; }
const WclKernel *wcl_kernel(const WclProgram *program, uint32_t index) { return &program->interface.kernels[index]; }

const WclSegment *wcl_segment(const WclProgram *program, WclSegmentKind kind) {
  return &program->interface.segments[kind];
}

const WclSymbol *wcl_find_symbol(const WclProgram *program, const char *name, bool is_function) {
  for (uint32_t i = 0; i < program->interface.symbol_count; i++) {
    const WclSymbol *symbol = &program->interface.symbols[i];
    if (symbol->is_function == is_function && !strcmp(symbol->name, name)) return symbol;
  }
  return NULL;
}

static void rebuild(Compilation *c, WclProgram *twin, const void *data, WclStatus *status) {
  const WclProgram *program = data;
  uint32_t count = 0;
  const WclInput *inputs = read_units(c, program->units, &count);
  compile_inputs(c, twin, inputs, count, status);
  if (!same_interface(c, &program->interface, &twin->interface))
    compilation_fail(c, "the binary's ready code was not compiled from its portable form");
}

/* Gives the program that holds the module. */
static WclResult with_module(const WclProgram *program) {
  _Atomic(WclProgram *) *rebuilt = &((WclProgram *)program)->rebuilt;
  WclProgram *twin = program->module ? (WclProgram *)program : atomic_load(rebuilt);
  if (twin) return (WclResult){WCL_OK, twin, NULL};
  WclResult result = make_program(&program->target, program->kind, rebuild, program);
  if (result.status != WCL_OK)
    return (WclResult){result.status == WCL_OUT_OF_MEMORY ? WCL_OUT_OF_MEMORY : WCL_FAILED, NULL, result.log};
  free(result.log);
  if (atomic_compare_exchange_strong(rebuilt, &twin, result.program)) return (WclResult){WCL_OK, result.program, NULL};
  /* Another thread was quicker. */
  wcl_free_program(result.program);
  return (WclResult){WCL_OK, twin, NULL};
}

const IrModule *program_module(Compilation *c, const WclProgram *program) {
  WclResult result = with_module(program);
  if (result.status == WCL_OK) return result.program->module;
  free(c->log);
  c->log = result.log;
  c->log_length = c->log_capacity = c->log ? strlen(c->log) : 0;
  compilation_stop(c, result.status == WCL_OUT_OF_MEMORY ? OUTCOME_OUT_OF_MEMORY : OUTCOME_ERRORS);
}

WasmCode program_generate_wasm(const WclProgram *program, uint32_t kernel_index, const WasmOptions *options) {
  WclResult result = with_module(program);
  if (result.status != WCL_OK) return (WasmCode){.status = result.status, .log = result.log};
  return wasm_generate(result.program->module, kernel_index, options);
}

WgslShader program_generate_wgsl(const WclProgram *program, uint32_t kernel_index, const WgslLaunch *launch) {
  WclResult result = with_module(program);
  if (result.status != WCL_OK) return (WgslShader){.status = result.status, .log = result.log};
  return wgsl_generate(result.program->module, kernel_index, launch);
}

const uint8_t *program_ready_wasm(const WclProgram *program, uint32_t kernel_index, size_t *size) {
  if (!program->ready || program->target.back_end != WCL_WASM) return NULL;
  *size = program->ready[kernel_index].code.size;
  return program->ready[kernel_index].code.start;
}

const WgslShader *program_ready_wgsl(const WclProgram *program, uint32_t kernel_index) {
  if (!program->ready || program->target.back_end != WCL_WGSL) return NULL;
  const WgslShader *shader = &program->ready[kernel_index].shader;
  return shader->text ? shader : NULL;
}
