/* The high half of a 64-bit product, from four products of 32 bits. Wasm has no instruction for it. */
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/unit.h"

static IrValue *low_half(IrBuilder *b, IrValue *x) { return ir_binary_bits(b, IR_AND, x, UINT32_MAX); }
static IrValue *high_half(IrBuilder *b, IrValue *x) { return ir_binary_bits(b, IR_USHR, x, 32); }

static IrValue *multiply_high64(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
  IrValue *x0 = low_half(b, x);
  IrValue *x1 = high_half(b, x);
  IrValue *y0 = low_half(b, y);
  IrValue *y1 = high_half(b, y);
  IrValue *first = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x1, y0), high_half(b, ir_binary(b, IR_MUL, x0, y0)));
  IrValue *second = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x0, y1), low_half(b, first));
  IrValue *carries = ir_binary(b, IR_ADD, high_half(b, first), high_half(b, second));
  IrValue *high = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x1, y1), carries);
  if (op == IR_UMUL_HIGH) return high;
  high = ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, ir_binary_bits(b, IR_SSHR, x, 63), y));
  return ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, ir_binary_bits(b, IR_SSHR, y, 63), x));
}

static IrValue *lower(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  return is_long_high_product(value) ? multiply_high64(b, value->op, value->operands[0], value->operands[1]) : NULL;
}

bool lower_long_high_products(IrFunction *function) { return ir_rewrite(function, lower, NULL); }
