/* Writes each address as a sum whose terms come in the order of their definitions, with the constant last. A loop
 * then hoists the part that it does not change, and neighbouring accesses share all but an offset:
 *
 *   a[(%row + %k + 1) * 4 + %column]   =>   ((a + %row * 4 + %column) + %k * 4) + 4 */
#include "compiler/analysis/addresses.h"
#include "compiler/wasm/unit.h"

static IrValue *order_terms(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->op != IR_LOAD && value->op != IR_STORE) return NULL;
  IrType type = value->operands[0]->type;
  Address sum = address_terms(value->operands[0], TERMS_OF_INTEGERS);
  IrValue *address = sum.base;
  for (uint32_t i = 0; i < sum.term_count; i++) {
    IrValue *term = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, sum.terms[i].value);
    address = address ? ir_offset(b, address, term, sum.terms[i].scale)
                      : ir_convert(b, IR_INT_TO_POINTER, type, ir_binary_bits(b, IR_MUL, term, sum.terms[i].scale));
  }
  if (!address) return NULL;
  value->operands[0] = ir_offset_bytes(b, address, sum.constant);
  return value;
}

bool order_address_terms(IrFunction *function) {
  ir_renumber(function);
  return ir_rewrite(function, order_terms, NULL);
}

const IrValue *peel_offset(const IrValue *address, uint32_t *offset) {
  *offset = 0;
  if (address->op != IR_OFFSET || !ir_is_constant(address->operands[1])) return address;
  uint32_t bytes = (uint32_t)address->operands[1]->bits * address->immediate;
  if (bytes > (is_in_scratch(address) ? MAX_SCRATCH_OFFSET : MAX_GLOBAL_OFFSET)) return address;
  *offset = bytes;
  return address->operands[0];
}
