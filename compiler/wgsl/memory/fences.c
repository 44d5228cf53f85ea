/* WGSL has no fence, so one is made of dependences. Each access that a fence orders is an atomic that gives a value,
 * and so has taken place once that arrives. A fence branches on all those values, which makes the GPU wait for them,
 * and makes of them a zero that the index of each later access needs, which keeps the driver from moving it.
 *
 *   store %data, %x               order_seen |= atomicExchange(&data[i + order_gate], x)
 *   fence                   =>    order_gate = order_seen & launch.zero_bits; if order_gate != 0 { a store }
 *   atomic_store %flag, 1         order_seen |= atomicExchange(&flag[order_gate], 1)
 *
 * A barrier is a fence too, since another item's fence after it has to cover what came before it. */
#include "compiler/wgsl/memory/memory.h"

IrValue *access_array(Shader *s, IrBuilder *b, IntrinsicKind kind, const Array *array, IrType result,
                      IrValue **operands) {
  if (!array->is_ordered) return call_intrinsic(s, b, kind, array->index, result, operands);
  operands[0] = ir_binary(b, IR_ADD, operands[0], call_intrinsic(s, b, INTRINSIC_ORDER_GATE, 0, IR_TYPE_I32, NULL));
  if (kind == INTRINSIC_ATOMIC_STORE) kind = INTRINSIC_ATOMIC_EXCHANGE;
  IrValue *outcome = call_intrinsic(s, b, kind, array->index, IR_TYPE_I32, operands);
  call_intrinsic(s, b, INTRINSIC_NOTE_OUTCOME, 0, IR_TYPE_VOID, &outcome);
  return outcome;
}

void lower_fences(Shader *s, IrFunction *function) {
  IR_WALK(value, function) {
    if (value->op != IR_FENCE && value->op != IR_BARRIER) continue;
    IrBuilder b = ir_builder_before(function, value);
    if (s->ordered && (value->op == IR_FENCE || s->ordered->kind == ARRAY_STORAGE))
      call_intrinsic(s, &b, INTRINSIC_FENCE, 0, IR_TYPE_VOID, NULL);
    if (value->op == IR_FENCE) ir_remove(value);
  }
}
