#include "compiler/opt/cost.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/traits.h"

static uint32_t size_of(const IrValue *value) {
  if (value->op == IR_VECTOR || value->op == IR_EXTRACT || ir_op_is(value->op, IR_JUMP)) return 0;
  return ir_op_is_lanewise(value->op) ? value->type.lanes : 1;
}

static bool has_soft_doubles(const IrModule *module, const IrValue *value) {
  bool has_doubles = value->type.kind == IR_F64 || (value->operand_count && value->operands[0]->type.kind == IR_F64);
  return !traits_of(module)->has_hardware_doubles && has_doubles && value->op != IR_SELECT && value->op != IR_BITCAST;
}

bool computes_soft_doubles(const IrModule *module, const IrValue *value) {
  return has_soft_doubles(module, value) && (ir_op_is_lanewise(value->op) || value->op == IR_CALL);
}

uint32_t cost_to_run(const IrModule *module, const IrValue *value) {
  enum { SLOW = 8, EMULATED = 40, LONG_PRODUCT = 16, LONG_SHIFT = 8 };
  bool is_slow = ir_op_is(value->op, IR_SLOW);
  if (is_slow && !ir_is_float(value->type)) return size_of(value) * EMULATED;
  if (has_soft_doubles(module, value)) return size_of(value) * EMULATED;
  if (value->type.kind == IR_I64 && !traits_of(module)->divides_64_bits) {
    if (value->op >= IR_MUL && value->op <= IR_SMUL_HIGH) return size_of(value) * LONG_PRODUCT;
    if (value->op >= IR_SHL && value->op <= IR_CTZ && !ir_is_constant(value->operands[value->operand_count - 1]))
      return size_of(value) * LONG_SHIFT;
  }
  return size_of(value) * (is_slow ? SLOW : 1);
}

Extent extent_of(const IrBody *body) {
  Extent extent = {0};
  IR_EACH(value, body) {
    extent.size += size_of(value);
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      Extent inner = extent_of(ir_body(value, i));
      extent.size += inner.size;
      if (inner.depth >= extent.depth) extent.depth = inner.depth + 1;
    }
  }
  return extent;
}

uint32_t nesting_of(const IrValue *value) {
  uint32_t depth = 0;
  for (; value->parent->owner; value = value->parent->owner) depth++;
  return depth;
}
