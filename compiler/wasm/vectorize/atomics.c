/* Atomics become scalar ones: one for each active lane in turn, or one for all where they update the same word. */
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/vectorize/vectorizer.h"

/* The lanes' operands are combined first, and each lane sees what those before it left. */
static IrValue *update_together(Vectorizer *v, const IrValue *atomic, IrOp arithmetic) {
  IrBuilder *b = &v->b;
  IrOp combining = arithmetic == IR_SUB ? IR_ADD : arithmetic;
  IrValue *totals[IR_MAX_LANES + 1] = {ir_constant(b, atomic->type, ir_identity(combining, atomic->type))};
  IrValue *operands = vector_of(v, atomic->operands[1]);
  if (v->mask) operands = ir_select(b, v->mask, operands, broadcast(v, totals[0]));
  for (uint32_t lane = 0; lane < v->width; lane++)
    totals[lane + 1] = ir_binary(b, combining, totals[lane], ir_extract(b, operands, lane));
  IrValue *old =
      ir_emit(b, atomic->op, atomic->type, 2, (IrValue *[]){scalar_of(v, atomic->operands[0]), totals[v->width]});
  return ir_binary(b, arithmetic, broadcast(v, old), ir_vector(b, v->width, totals));
}

static IrValue *update_in_turn(Vectorizer *v, const IrValue *atomic) {
  IrBuilder *b = &v->b;
  bool has_result = atomic->type.kind != IR_VOID;
  IrValue *active = v->mask ? test_lanes(v, IR_MASK_BITS, v->mask) : NULL;
  IrValue *results[IR_MAX_LANES];
  add_note(v, atomic, NOTE_BY_LANE);
  for (uint32_t lane = 0; lane < v->width; lane++) {
    IrValue *operands[3];
    for (uint32_t i = 0; i < atomic->operand_count; i++) operands[i] = lane_of(v, atomic->operands[i], lane);
    IrValue *branch =
        active ? ir_begin_if(b, ir_binary_bits(b, IR_NE, ir_binary_bits(b, IR_AND, active, 1U << lane), 0)) : NULL;
    results[lane] = ir_emit(b, atomic->op, atomic->type, atomic->operand_count, operands);
    if (!branch) continue;
    if (has_result) {
      ir_break(b, branch, 1, &results[lane]);
      ir_begin_else(b, branch);
      ir_break(b, branch, 1, (IrValue *[]){ir_constant(b, atomic->type, 0)});
      results[lane] = ir_add_result(b->function, branch, atomic->type);
    }
    ir_end(b, branch);
  }
  return has_result ? ir_vector(b, v->width, results) : results[0];
}

void vectorize_atomic(Vectorizer *v, const IrValue *atomic) {
  IrOp arithmetic = ir_atomic_arithmetic(atomic->op);
  if (!is_widened(v, atomic))
    define(v, atomic, copy_as_scalar(v, atomic));
  else if (arithmetic != IR_OP_COUNT && is_uniform(variation(v, atomic->operands[0])))
    define(v, atomic, update_together(v, atomic, arithmetic));
  else
    define(v, atomic, update_in_turn(v, atomic));
}
