/* An `int` argument such as a threshold or a gain is mostly as small as the bytes that it is used with. Code that is
 * specialized on that can work on narrow lanes. Only such arguments are looked at, so sizes and counts cause no new
 * variants. */
#include "compiler/kernel/magnitudes.h"

#include "compiler/kernel/specialization.h"

#include <string.h>

enum { BITS_FOR_EACH = 2, MAX_ARGUMENTS = 32 / BITS_FOR_EACH };
typedef enum Magnitude { ANY_NUMBER, UNSIGNED_BYTE, SIGNED_15_BITS } Magnitude;

static uint32_t argument_at(const WclKernel *kernel, uint32_t offset) {
  uint32_t i = 0;
  while (i < kernel->argument_count && kernel->arguments[i].offset != offset) i++;
  return i < kernel->argument_count && kernel->arguments[i].kind == WCL_ARGUMENT_VALUE ? i : MAX_ARGUMENTS;
}

uint32_t find_narrow_arguments(IrFunction *entry) {
  enum { NARROW_DATA = 1 << MAX_ARGUMENTS };
  /* By id: a bit for each argument that an integer is computed from, and whether it is from narrow data. */
  uint32_t *sources = SCRATCH_ARRAY(entry->module->c, uint32_t, entry->value_count);
  uint32_t found = 0;
  IR_WALK(value, entry) {
    uint32_t *own = &sources[value->id];
    if (value->op == IR_ARGUMENT && ir_same_type(value->type, IR_TYPE_I32) &&
        argument_at(entry->kernel, value->immediate) < MAX_ARGUMENTS)
      *own = 1U << argument_at(entry->kernel, value->immediate);
    if (value->op == IR_LOAD && (value->type.kind == IR_I8 || value->type.kind == IR_I16)) *own = NARROW_DATA;
    if (!ir_op_is(value->op, IR_PURE) || value->type.kind > IR_I32) continue;
    for (uint32_t i = 0; i < value->operand_count; i++)
      if (ir_is_integer(value->operands[i]->type)) *own |= sources[value->operands[i]->id];
    if (*own & NARROW_DATA) found |= *own & ~NARROW_DATA;
  }
  return found;
}

uint32_t measure_arguments(const WclKernel *kernel, const uint8_t *arguments) {
  uint32_t magnitudes = 0;
  for (uint32_t i = 0; i < kernel->argument_count && i < MAX_ARGUMENTS && kernel->narrow_arguments >> i; i++) {
    if (!(kernel->narrow_arguments >> i & 1)) continue;
    uint32_t number;
    memcpy(&number, arguments + kernel->arguments[i].offset, sizeof number);
    Magnitude magnitude = number < 256 ? UNSIGNED_BYTE : number + 0x4000 < 0x8000 ? SIGNED_15_BITS : ANY_NUMBER;
    magnitudes |= (uint32_t)magnitude << BITS_FOR_EACH * i;
  }
  return magnitudes;
}

IrValue *bound_argument(IrBuilder *b, const IrValue *argument, uint32_t magnitudes) {
  uint32_t index = argument_at(b->function->kernel, argument->immediate);
  Magnitude magnitude = index < MAX_ARGUMENTS ? magnitudes >> BITS_FOR_EACH * index & 3 : ANY_NUMBER;
  if (magnitude == ANY_NUMBER || !ir_same_type(argument->type, IR_TYPE_I32)) return NULL;
  IrValue *number = ir_emit_immediate(b, IR_ARGUMENT, IR_TYPE_I32, argument->immediate, 0, NULL);
  return magnitude == UNSIGNED_BYTE ? ir_binary_bits(b, IR_AND, number, 0xff)
                                    : ir_binary_bits(b, IR_SSHR, ir_binary_bits(b, IR_SHL, number, 17), 17);
}
