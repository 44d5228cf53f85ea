/* Compiling, linking and building. The work happens in a compilation of its own; a program keeps only the result. */
#include "compiler/driver/driver.h"
#include "compiler/front/front.h"
#include "compiler/ir/indirect_calls.h"
#include "compiler/ir/kernel.h"
#include "compiler/kernel/kernel.h"
#include "compiler/spirv/spirv.h"

static void stop_after_errors(Compilation *c) {
  if (c->error_count) compilation_stop(c, OUTCOME_ERRORS);
}

static Options read_options(Compilation *c, const char *text, OptionsUse use, WclStatus *status) {
  Options options;
  if (options_parse(c, text, use, &options)) return options;
  *status = WCL_INVALID_OPTIONS;
  compilation_stop(c, OUTCOME_ERRORS);
}

static IrModule *compile_input(Compilation *c, const WclTarget *target, const WclInput *input, const Options *options,
                               bool is_whole_program) {
  IrModule *module = ir_new_module(c, target);
  module->optimize = !options->no_optimization;
  module->fast_math = options->unsafe_math;
  module->rounds_divide_sqrt = options->rounds_divide_sqrt;
  module->uniform_work_groups = options->uniform_work_groups;
  module->checked = options->checked || target->checks_all;
  module->profiled = options->profiled || target->profiles_all;
  if (input->is_spirv)
    spirv_read(module, input, options);
  else
    front_compile(module, input, options, is_whole_program);
  stop_after_errors(c);
  for (uint32_t i = 0; c->validate && i < module->functions.count; i++)
    if (module->functions.items[i]->body.first) ir_validate(module->functions.items[i], "the front end");
  return module;
}

/* Those that are linked come first, and so hide one module's own of the same name. */
static void keep_symbols(WclProgram *program) {
  LIST(WclSymbol) symbols = {0};
  for (int is_internal = 0; is_internal < 2; is_internal++) {
    for (uint32_t i = 0; i < program->module->variables.count; i++) {
      const IrVariable *variable = program->module->variables.items[i];
      if (variable->space != IR_GLOBAL || variable->linkage == IR_IMPORTED || !variable->name) continue;
      bool is_tag = variable->name[0] == IR_TAG_PREFIX[0];
      if ((variable->linkage == IR_INTERNAL) == is_internal)
        LIST_PUSH(&program->c, symbols,
                  (WclSymbol){variable->name + is_tag, variable->segment_offset, variable->size, is_tag});
    }
  }
  program->interface.symbols = symbols.items;
  program->interface.symbol_count = symbols.count;
}

static void keep_interface(WclProgram *program, const WclSegment *segments) {
  Compilation *own = &program->c;
  LIST(WclKernel) kernels = {0};
  for (uint32_t i = 0; i < program->module->functions.count; i++) {
    const WclKernel *kernel = program->module->functions.items[i]->kernel;
    if (kernel) LIST_PUSH(own, kernels, *kernel);
  }
  Buffer types = {.c = own};
  buffer_byte(&types, '{');
  for (uint32_t i = 0; i < program->module->types.count; i++)
    buffer_format(&types, "%s%s", i ? "," : "", program->module->types.items[i]);
  buffer_byte(&types, '}');
  program->interface = (Interface){kernels.items, kernels.count, .types = buffer_string(&types)};
  for (uint32_t i = 0; i < WCL_SEGMENT_COUNT; i++) {
    WclSegment segment = segments[i];
    if (segment.bytes) segment.bytes = arena_copy(own, segment.bytes, segment.size);
    segment.relocations = arena_copy(own, segment.relocations, segment.relocation_count * sizeof(WclRelocation));
    program->interface.segments[i] = segment;
  }
}

/* Moves the module into the program, and so leaves behind the memory of the front end and the optimizer. */
static void keep_module(Compilation *c, WclProgram *program, IrModule *module, bool gives_advice) {
  WclSegment segments[WCL_SEGMENT_COUNT] = {0};
  stop_after_errors(c);
  if (program->kind == WCL_EXECUTABLE) {
    module->load_builtin = front_load_builtin;
    finish_module(module, segments);
    stop_after_errors(c);
    if (gives_advice && program->target.back_end == WCL_WGSL) wgsl_log_advice(module);
  }
  program->c.validate = c->validate;
  program->module = ir_new_module(&program->c, &program->target);
  ir_link(program->module, module);
  program->module->load_builtin = module->load_builtin;
  keep_interface(program, segments);
  keep_symbols(program);
}

void compile_inputs(Compilation *c, WclProgram *program, const WclInput *inputs, uint32_t count, WclStatus *status) {
  IrModule *linked = count == 1 ? NULL : ir_new_module(c, &program->target);
  bool gives_advice = true;
  for (uint32_t i = 0; i < count; i++) {
    Options options = read_options(c, inputs[i].options, OPTIONS_COMPILE, status);
    gives_advice &= !options.no_warnings;
    IrModule *module =
        compile_input(c, &program->target, &inputs[i], &options, !linked && program->kind == WCL_EXECUTABLE);
    if (linked)
      ir_link(linked, module);
    else
      linked = module;
  }
  keep_module(c, program, linked, gives_advice);
}

static void keep_units(WclProgram *program, const Buffer *units) {
  program->units = (Bytes){arena_copy(&program->c, units->bytes, units->length), units->length};
}

static void compile_recorded(Compilation *c, WclProgram *program, const void *data, WclStatus *status) {
  const Recording *recording = data;
  compile_inputs(c, program, &recording->input, 1, status);
  Buffer units = {.c = c};
  write_unit(&units, recording);
  keep_units(program, &units);
}

static WclResult compile_to(WclProgramKind kind, const WclTarget *target, const WclInput *input) {
  Recording recording;
  recording_start(&recording, input);
  WclResult result = make_program(target, kind, compile_recorded, &recording);
  recording_end(&recording);
  return result;
}

WclResult wcl_compile(const WclTarget *target, const WclInput *input) { return compile_to(WCL_OBJECT, target, input); }
WclResult wcl_build(const WclTarget *target, const WclInput *input) {
  return compile_to(WCL_EXECUTABLE, target, input);
}

typedef struct Linking {
  const WclProgram *const *programs;
  uint32_t count;
  const char *options;
} Linking;

static void link_programs(Compilation *c, WclProgram *program, const void *data, WclStatus *status) {
  const Linking *linking = data;
  Options options = read_options(c, linking->options, OPTIONS_LINK, status);
  if (options.create_library) program->kind = WCL_LIBRARY;
  IrModule *module = ir_new_module(c, &program->target);
  Buffer units = {.c = c};
  for (uint32_t i = 0; i < linking->count; i++) {
    const WclProgram *part = linking->programs[i];
    if (part->kind == WCL_EXECUTABLE) compilation_fail(c, "only compiled objects and libraries can be linked");
    c->validate |= part->c.validate;
    ir_link(module, part->module);
    buffer_append(&units, part->units.start, part->units.size);
  }
  keep_module(c, program, module, !options.no_warnings);
  keep_units(program, &units);
}

WclResult wcl_link(const WclTarget *target, const WclProgram *const *programs, uint32_t count, const char *options) {
  return make_program(target, WCL_EXECUTABLE, link_programs, &(Linking){programs, count, options});
}
