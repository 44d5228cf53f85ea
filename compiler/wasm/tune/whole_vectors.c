/* Finds the short vectors whose components are never told apart between their loads and their stores. They need not be
 * split into scalars: the work-items' vectors lie side by side, as in memory, and nothing has to be transposed.
 *
 *   store %q, (umax (load i8x4 %p), %x)     =>     store %q, (umax (load i8x64 %p), %x)      at width 16 */
#include "compiler/analysis/addresses.h"
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/unit.h"

static uint32_t find_root(uint32_t *parents, uint32_t id) {
  while (parents[id] != id) id = parents[id] = parents[parents[id]];
  return id;
}

static bool is_short(IrType type) { return type.lanes == 2 || type.lanes == 4; }

/* Such a vector serves either way, so it does not tie its users together. */
static bool is_free(const IrValue *value) {
  bool is_constant = value->op == IR_VECTOR;
  for (uint32_t i = 0; i < value->operand_count; i++) is_constant &= ir_is_constant(value->operands[i]);
  return value->type.lanes == 1 || value->op == IR_ARGUMENT ||
         (value->type.kind != IR_BOOL && (is_constant || common_scalar(value))) || ir_is_constant(value);
}

static bool can_stay_whole(const IrValue *value) {
  if (value->op != IR_LOAD && value->op != IR_STORE)
    return is_short(value->type) && (ir_op_is_lanewise(value->op) ||
                                     (value->op == IR_BITCAST && value->operands[0]->type.lanes == value->type.lanes));
  IrSpace space = value->operands[0]->type.space;
  return is_short(accessed_type(value)) && ir_size(accessed_type(value)) <= 16 && space != IR_PRIVATE &&
         space != IR_GENERIC && !(value->flags & IR_VOLATILE);
}

void mark_whole_vectors(IrFunction *function) {
  ir_renumber(function);
  /* Sets of values that feed each other. That of `split` holds those which cannot stay whole. */
  uint32_t split = function->value_count;
  uint32_t *parents = SCRATCH_ARRAY(function->module->c, uint32_t, split + 1);
  for (uint32_t id = 0; id <= split; id++) parents[id] = split;
  IR_WALK(value, function) {
    if (can_stay_whole(value)) parents[value->id] = value->id;
    for (uint32_t i = 0; i < value->operand_count; i++) {
      if (is_free(value->operands[i])) continue;
      uint32_t own = find_root(parents, value->id), other = find_root(parents, value->operands[i]->id);
      parents[own < other ? own : other] = own < other ? other : own;
    }
  }
  IR_WALK(value, function) if (find_root(parents, value->id) != split) value->flags |= IR_WHOLE;
}
