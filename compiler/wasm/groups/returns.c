/* Leaves a function one return, as its last instruction. The others become breaks of a block around the body, where
 * the lanes that return early wait for the rest. */
#include "compiler/wasm/unit.h"

bool join_returns(IrFunction *function) {
  bool is_joined = true;
  IR_WALK(value, function) is_joined &= value->op != IR_RETURN || value == function->body.last;
  if (is_joined) return false;
  IrValue *block = ir_new_value(function, IR_BLOCK, IR_TYPE_VOID, 0);
  ir_move_rest(function->body.first, ir_body(block, 0), NULL);
  ir_insert(&function->body, NULL, block);
  IR_WALK(value, function) {
    if (value->op != IR_RETURN) continue;
    value->op = IR_BREAK;
    value->target = block;
  }
  IrBuilder b = ir_builder_at_end(function, &function->body);
  ir_return(&b, function->result.kind ? ir_add_result(function, block, function->result) : NULL);
  return true;
}
