/* The compiler as a native command, for debugging it and for running it under sanitizers. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/precompile.h"
#include "compiler/driver/program.h"
#include "compiler/front/front.h"
#include "compiler/front/preprocessor/preprocessor.h"
#include "compiler/spirv/spirv.h"
#include "compiler/wasm/wasm.h"
#include "tools/files.h"

static const char usage[] =
    "usage: wasmcl-compiler [FLAG...] FILE... [-- BUILD OPTIONS]\n"
    "Compiles each FILE (OpenCL C, .spv or .clbin) on its own, with the IR validated after every pass.\n"
    "  --emit STAGE   tokens: preprocessed; front: the IR before it is optimized; ir: after (the default);\n"
    "                 kernel: the IR that a back end starts from; vector: the vectorizer's IR;\n"
    "                 wasm, report, wgsl, binary; none: generate and discard\n"
    "  --gpu          compile for the GPU device, as --emit wgsl does\n"
    "  --kernel NAME  only this kernel; wasm takes the first by default\n"
    "  --width N      work-items at a step on the CPU device\n"
    "  --local X,Y,Z  specialize for this local size, with uniform groups, no offset and distinct buffers\n"
    "  --fma          the target has fused multiply-add and relaxed SIMD\n"
    "  --lp64         size_t has 64 bits\n"
    "  --no-validate  as the runtime compiles\n"
    "  --list         print each file's name and exit status after its output\n"
    "  -o FILE        instead of the standard output\n";

typedef struct Job {
  const char *stage, *kernel;
  WclTarget target;
  WasmOptions wasm;
  bool validates, lists;
  WclInput input;
  const WclProgram *program;
} Job;

static bool is_stage(const Job *job, const char *stage) { return !strcmp(job->stage, stage); }

static bool has_suffix(const char *name, const char *suffix) {
  return strlen(name) >= strlen(suffix) && !strcmp(name + strlen(name) - strlen(suffix), suffix);
}

static void print_log(char *log) {
  if (log) (void)fputs(log, stderr);
  free(log);
}

static void print_tokens(IrModule *module, const WclInput *input, const Options *options) {
  Sources *sources = sources_new(module, options);
  Preprocessor *preprocessor = preprocessor_new(sources, input);
  uint32_t line = 0;
  for (Token token; (token = preprocessor_next(preprocessor)).kind != TOKEN_END;) {
    uint32_t next_line = sources_position(sources, token.location).line;
    if (line) (void)putchar(next_line == line && token.kind != TOKEN_PRAGMA ? ' ' : '\n');
    (void)printf("%s%.*s", token.kind == TOKEN_PRAGMA ? "#pragma" : "", (int)token.length, token.text);
    line = token.kind == TOKEN_PRAGMA_END ? UINT32_MAX : next_line;
  }
  (void)putchar('\n');
}

static void print_early_stage(Compilation *c, void *data) {
  const Job *job = data;
  Options options;
  if (!options_parse(c, job->input.options, OPTIONS_COMPILE, &options)) compilation_stop(c, OUTCOME_ERRORS);
  IrModule *module = ir_new_module(c, &job->target);
  if (is_stage(job, "tokens")) {
    print_tokens(module, &job->input, &options);
    return;
  }
  if (job->input.is_spirv)
    spirv_read(module, &job->input, &options);
  else
    front_compile(module, &job->input, &options, true);
  if (c->error_count) return;
  (void)fputs(ir_print_module(c, module), stdout);
  for (uint32_t i = 0; c->validate && i < module->functions.count; i++)
    if (module->functions.items[i]->body.first) ir_validate(module->functions.items[i], "the front end");
}

static bool is_chosen(const Job *job, uint32_t index) {
  if (job->kernel) return !strcmp(wcl_kernel(job->program, index)->name, job->kernel);
  return !index || !is_stage(job, "wasm");
}

static void print_ir(Compilation *c, void *data) {
  const Job *job = data;
  const IrModule *module = program_module(c, job->program);
  c->validate = module->c->validate;
  if (is_stage(job, "ir")) (void)fputs(ir_print_module(c, module), stdout);
  for (uint32_t i = 0; is_stage(job, "kernel") && i < wcl_kernel_count(job->program); i++)
    if (is_chosen(job, i))
      (void)fputs(ir_print_module(c, extract_kernel(c, module, i, &job->wasm.known)->module), stdout);
}

static bool run(void (*work)(Compilation *, void *), Job *job) {
  Compilation c = {0};
  Outcome outcome = compilation_run(&c, work, job);
  if (c.log) (void)fputs(c.log, stderr);
  compilation_destroy(&c);
  return outcome == OUTCOME_OK;
}

static bool print_code(const Job *job, uint32_t index) {
  if (job->target.back_end == WCL_WGSL) {
    WgslShader shader = program_generate_wgsl(job->program, index, NULL);
    if (shader.text && is_stage(job, "wgsl")) (void)fputs(shader.text, stdout);
    free(shader.text);
    print_log(shader.log);
    return shader.status == WCL_OK;
  }
  WasmCode code = program_generate_wasm(job->program, index, &job->wasm);
  if (code.bytes && is_stage(job, "wasm")) (void)fwrite(code.bytes, 1, code.size, stdout);
  if (code.report) (void)fputs(code.report, stdout);
  free(code.bytes);
  free(code.report);
  print_log(code.log);
  return code.status == WCL_OK;
}

static bool print_binary(const Job *job) {
  Precompiled binary = precompile(&job->input, 1, job->target.is_lp64, NULL);
  print_log(binary.log);
  if (!binary.bytes) return false;
  (void)fwrite(binary.bytes, 1, binary.size, stdout);
  free(binary.bytes);
  return true;
}

static bool compile(Job *job) {
  if (is_stage(job, "binary")) return print_binary(job);
  if (is_stage(job, "tokens") || is_stage(job, "front")) return run(print_early_stage, job);
  WclResult result = has_suffix(job->input.name, ".clbin")
                         ? wcl_load_binary(&job->target, job->input.bytes, job->input.length)
                         : wcl_build(&job->target, &job->input);
  print_log(result.log);
  if (result.status != WCL_OK) return false;
  job->program = result.program;
  bool succeeded = true;
  if (is_stage(job, "ir") || is_stage(job, "kernel"))
    succeeded = run(print_ir, job);
  else
    for (uint32_t i = 0; i < wcl_kernel_count(result.program); i++)
      succeeded &= !is_chosen(job, i) || print_code(job, i);
  wcl_free_program(result.program);
  return succeeded;
}

static bool compile_file(Job *job, const char *path) {
  char *bytes = read_whole_file(NULL, path, &job->input.length);
  if (!bytes) (void)fprintf(stderr, "error: cannot read '%s'\n", path);
  job->input.bytes = bytes;
  job->input.name = path;
  job->input.is_spirv = has_suffix(path, ".spv");
  bool succeeded = bytes && compile(job);
  free(bytes);
  if (job->lists) {
    (void)fprintf(stderr, "== %s %d\n", path, !succeeded);
    (void)printf("== %s %d\n", path, !succeeded);
  }
  return succeeded;
}

static void read_local_size(Specialization *known, char *text) {
  *known = (Specialization){
      {1, 1, 1}, .uniform_groups = true, .zero_offset = true, .small_range = true, .distinct_buffers = true};
  for (int i = 0; i < 3 && *text; i++, text += *text == ',') known->local_size[i] = (uint32_t)strtoul(text, &text, 10);
}

static bool read_flags(Job *job, int count, char **words) {
  static const struct option flags[] = {{"emit", 1, NULL, 'e'},        {"gpu", 0, NULL, 'g'},
                                        {"kernel", 1, NULL, 'k'},      {"width", 1, NULL, 'w'},
                                        {"local", 1, NULL, 'l'},       {"fma", 0, NULL, 'f'},
                                        {"list", 0, NULL, 's'},        {"lp64", 0, NULL, '6'},
                                        {"no-validate", 0, NULL, 'n'}, {0}};
  for (int flag; (flag = getopt_long(count, words, "o:", flags, NULL)) != -1;) {
    switch (flag) {
    case 'e': job->stage = optarg; break;
    case 'g': job->target.back_end = WCL_WGSL; break;
    case 'k': job->kernel = optarg; break;
    case 'w': job->wasm.width = (uint32_t)strtoul(optarg, NULL, 10); break;
    case 'l': read_local_size(&job->wasm.known, optarg); break;
    case 'f': job->target.has_fma = job->target.has_relaxed_simd = true; break;
    case '6': job->target.is_lp64 = true; break;
    case 's': job->lists = true; break;
    case 'n': job->validates = false; break;
    default:
      if (flag != 'o' || !freopen(optarg, "wb", stdout)) return false;
    }
  }
  if (is_stage(job, "wgsl")) job->target.back_end = WCL_WGSL;
  job->wasm.listing = is_stage(job, "report")   ? WASM_REPORT
                      : is_stage(job, "vector") ? WASM_VECTOR_IR
                                                : WASM_NO_LISTING;
  static const char *const stages[] = {"tokens", "front",  "ir",   "kernel", "vector",
                                       "wasm",   "report", "wgsl", "binary", "none"};
  for (uint32_t i = 0; i < COUNT_OF(stages); i++)
    if (is_stage(job, stages[i])) return optind < count;
  return false;
}

int main(int count, char **words) {
  Job job = {.stage = "ir", .validates = true, .input.read_file = read_whole_file};
  int own_count = 1;
  while (own_count < count && strcmp(words[own_count], "--") != 0) own_count++;
  if (!read_flags(&job, own_count, words)) return fputs(usage, stderr), 2;

  char *options = NULL;
  size_t options_length = 0;
  FILE *joined = open_memstream(&options, &options_length);
  if (!joined) return 2;
  if (job.validates) (void)fputs("-wasmcl-validate", joined);
  for (int i = own_count + 1; i < count; i++) (void)fprintf(joined, " %s", words[i]);
  (void)fclose(joined);
  job.input.options = options;

  bool succeeded = true;
  for (int i = optind; i < own_count; i++) succeeded &= compile_file(&job, words[i]);
  free(options);
  return !succeeded;
}
