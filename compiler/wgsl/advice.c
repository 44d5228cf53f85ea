/* The build log's hint about double literals. */
#include "compiler/ir/ir.h"
#include "compiler/wgsl/wgsl.h"

enum { MAX_WARNINGS = 5 };

static bool is_double(const IrValue *value) { return value->type.kind == IR_F64; }

/* Whether the function gets a double from anywhere but a literal or a conversion: then its author wants doubles. */
static bool has_double_data(const IrFunction *function) {
  IR_WALK(value, function) {
    if ((value->op == IR_LOAD || value->op == IR_ARGUMENT) && is_double(value)) return true;
    if (value->op == IR_STORE && is_double(value->operands[1])) return true;
  }
  return false;
}

void wgsl_log_advice(const IrModule *module) {
  if (module->target.back_end != WCL_WGSL) return;
  Compilation *c = module->c;
  Arena mark = scratch_begin(c);
  LIST(IrFunction *) kernels = {0};
  for (uint32_t i = 0; i < module->functions.count; i++)
    if (module->functions.items[i]->kernel) SCRATCH_PUSH(c, kernels, module->functions.items[i]);
  uint32_t count;
  IrFunction **functions = ir_reachable_from((IrModule *)module, kernels.items, kernels.count, &count);
  Map warned = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (has_double_data(functions[i])) continue;
    IR_WALK(value, functions[i]) {
      IrPosition at = value->position;
      if (value->op != IR_FCONVERT || !(value->flags & IR_DOUBLE_LITERAL) || !at.line) continue;
      uint32_t line[] = {at.file, at.line};
      if (warned.count == MAX_WARNINGS || map_get(&warned, line, sizeof line)) continue;
      *map_slot(c, &warned, line, sizeof line) = value;
      compilation_log(c,
                      "%s:%u:%u: warning: a literal without the suffix 'f' makes this arithmetic double, which is slow "
                      "on the GPU; add the suffix, or build with -cl-single-precision-constant\n",
                      module->files.items[at.file], at.line, at.column);
    }
  }
  scratch_end(c, mark);
}
