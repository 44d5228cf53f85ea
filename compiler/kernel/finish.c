/* From a linked module to an executable one. */
#include <string.h>

#include "compiler/check/check.h"
#include "compiler/ir/indirect_calls.h"
#include "compiler/ir/traits.h"
#include "compiler/kernel/kernel.h"
#include "compiler/kernel/usage.h"
#include "compiler/opt/opt.h"

enum { MAX_SEGMENT_SIZE = 1 << 29 };

static void report(const IrModule *module, IrPosition position, const char *problem, const char *name) {
  Compilation *c = module->c;
  c->error_count++;
  if (position.line)
    compilation_log(c, "%s:%u:%u: ", module->files.items[position.file], position.line, position.column);
  compilation_log(c, "error: '%s' %s\n", name, problem);
}

static void check_references(IrModule *module) {
  Compilation *c = module->c;
  uint32_t count;
  IrFunction **order = ir_reachable_from_kernels(module, &count);
  /* Callees come first, unless they are on a cycle. */
  bool *is_settled = SCRATCH_ARRAY(c, bool, module->functions.count);
  for (uint32_t i = 0; i < count; i++) {
    IR_WALK(value, order[i]) {
      ir_resolve_operands(value);
      if (value->op != IR_CALL || is_settled[value->callee->index]) continue;
      report(module, value->position,
             value->callee->body.first ? "calls itself, and OpenCL does not allow recursion"
                                       : "is called but never defined",
             value->callee->name);
      is_settled[value->callee->index] = true;
    }
    is_settled[order[i]->index] |= order[i]->body.first != NULL;
  }
}

static bool is_that_call(IrValue *call, void *that) { return call == that; }

static void inline_kernel_code(const IrModule *module) {
  for (uint32_t i = 0; i < module->functions.count; i++) {
    IrFunction *entry = module->functions.items[i];
    if (entry->kernel) opt_inline_where(entry, is_that_call, entry->body.last->previous);
  }
}

static bool has_segment(const IrVariable *variable) {
  return variable->space == IR_GLOBAL || variable->space == IR_CONSTANT_SPACE;
}

static WclSegmentKind segment_of(const IrVariable *variable) {
  return variable->space == IR_GLOBAL ? WCL_SEGMENT_GLOBAL : WCL_SEGMENT_CONSTANT;
}

static void need(Compilation *c, IrVariableList *needed, bool *is_needed, IrVariable *variable) {
  if (!has_segment(variable) || is_needed[variable->index]) return;
  is_needed[variable->index] = true;
  SCRATCH_PUSH(c, *needed, variable);
}

/* The global variables, and the constant ones that code or data points to. */
static IrVariableList find_needed_variables(const IrModule *module) {
  Compilation *c = module->c;
  IrVariableList needed = {0};
  bool *is_needed = SCRATCH_ARRAY(c, bool, module->variables.count);
  for (uint32_t i = 0; i < module->variables.count; i++) {
    IrVariable *variable = module->variables.items[i];
    if (variable->space == IR_GLOBAL && variable->linkage != IR_IMPORTED) need(c, &needed, is_needed, variable);
  }
  for (uint32_t i = 0; i < module->functions.count; i++) {
    const IrValueList *leaves = &module->functions.items[i]->leaves;
    for (uint32_t k = 0; k < leaves->count; k++)
      if (leaves->items[k]->op == IR_ADDRESS) need(c, &needed, is_needed, leaves->items[k]->variable);
  }
  for (uint32_t i = 0; i < needed.count; i++) {
    const IrVariable *variable = needed.items[i];
    if (variable->linkage == IR_IMPORTED) report(module, (IrPosition){0}, "is used but never defined", variable->name);
    for (uint32_t k = 0; k < variable->relocations.count; k++)
      need(c, &needed, is_needed, variable->relocations.items[k].target);
  }
  return needed;
}

static void fill_segment(Compilation *c, IrVariableList variables, WclSegmentKind kind, WclSegment *segment) {
  uint8_t *bytes = NEW_ARRAY(c, uint8_t, segment->size);
  LIST(WclRelocation) relocations = {0};
  for (uint32_t i = 0; i < variables.count; i++) {
    const IrVariable *variable = variables.items[i];
    if (segment_of(variable) != kind) continue;
    if (variable->initial) memcpy(bytes + variable->segment_offset, variable->initial, variable->size);
    for (uint32_t k = 0; k < variable->relocations.count; k++) {
      IrRelocation relocation = variable->relocations.items[k];
      uint32_t at = variable->segment_offset + relocation.offset;
      uint32_t address;
      memcpy(&address, bytes + at, sizeof address);
      address += relocation.target->segment_offset;
      memcpy(bytes + at, &address, sizeof address);
      LIST_PUSH(c, relocations, (WclRelocation){at, segment_of(relocation.target)});
    }
  }
  segment->bytes = bytes;
  segment->relocations = relocations.items;
  segment->relocation_count = relocations.count;
}

static void lay_out_segments(const IrModule *module, WclSegment *segments) {
  IrVariableList variables = find_needed_variables(module);
  for (uint32_t kind = 0; kind < WCL_SEGMENT_COUNT; kind++) segments[kind] = (WclSegment){.align = 1};
  for (uint32_t i = 0; i < variables.count; i++) {
    IrVariable *variable = variables.items[i];
    WclSegment *segment = &segments[segment_of(variable)];
    if ((uint64_t)segment->size + variable->align + variable->size > MAX_SEGMENT_SIZE)
      compilation_fail(module->c, "the program's variables take more than %d MiB, at '%s'", MAX_SEGMENT_SIZE >> 20,
                       variable->name);
    variable->segment_offset = align_up(segment->size, variable->align);
    /* An empty variable still needs an address. */
    segment->size = variable->segment_offset + (variable->size ? variable->size : 1);
    if (variable->align > segment->align) segment->align = variable->align;
  }
  for (uint32_t kind = 0; kind < WCL_SEGMENT_COUNT; kind++) fill_segment(module->c, variables, kind, &segments[kind]);
}

void finish_module(IrModule *module, WclSegment *segments) {
  Compilation *c = module->c;
  Arena mark = scratch_begin(c);
  ir_resolve_indirect_calls(module);
  check_references(module);
  if (c->error_count) compilation_stop(c, OUTCOME_ERRORS);
  if (module->profiled && traits_of(module)->can_count) check_add_counters(module);
  inline_kernel_code(module);
  if (module->checked) check_instrument(module);
  opt_program(module);
  lay_out_segments(module, segments);
  if (c->error_count) compilation_stop(c, OUTCOME_ERRORS);
  describe_kernels(module, segments);
  scratch_end(c, mark);
}
