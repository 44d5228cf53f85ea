/* The profiling build: a counter wherever a source line begins in a body. Counters are placed before any inlining or
 * unrolling, so the copies of one add up. */
#include "compiler/check/check.h"

#include "compiler/ir/builder.h"

static void add_counters(IrFunction *function, IrBody *body) {
  IrModule *module = function->module;
  IrPosition last = {0};
  IR_EACH(value, body) {
    for (uint32_t i = 0; i < ir_body_count(value); i++) add_counters(function, ir_body(value, i));
    IrPosition at = value->position;
    bool is_implied = ir_op_is(value->op, IR_JUMP) && !value->operand_count;
    if (!at.line || is_implied || (at.line == last.line && at.file == last.file)) continue;
    IrBuilder b = ir_builder_before(function, value);
    ir_emit(&b, IR_COUNT, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(&b, module->counted.count)});
    LIST_PUSH(module->c, module->counted, at);
    last = at;
  }
}

void check_add_counters(IrModule *module) {
  uint32_t count;
  IrFunction **functions = ir_reachable_from_kernels(module, &count);
  for (uint32_t i = 0; i < count; i++)
    if (!functions[i]->kernel) add_counters(functions[i], &functions[i]->body);
}
