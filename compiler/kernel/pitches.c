/* In `bytes[y * width + x]`, only the width keeps the compiler from knowing which part of a word is meant. So an
 * argument counts as a pitch if its product with an id or a counter goes into an address. Others cause no variants. */
#include "compiler/kernel/pitches.h"

#include "compiler/kernel/specialization.h"

/* The first arguments may be pitches, and the width of the range comes after them. */
enum { RANGE_WIDTH = 9, CANDIDATES, ALL = (1 << CANDIDATES) - 1, BITS_FOR_EACH = 3, MOST_ZEROS = 4 };

/* CANDIDATES for a value that is none. */
static uint32_t candidate_of(const WclKernel *kernel, const IrValue *value) {
  if (value->op == IR_GLOBAL_SIZE && !value->immediate) return RANGE_WIDTH;
  for (uint32_t i = 0; value->op == IR_ARGUMENT && i < kernel->argument_count && i < RANGE_WIDTH; i++)
    if (kernel->arguments[i].offset == value->immediate && value->type.lanes == 1 && ir_is_integer(value->type))
      return i;
  return CANDIDATES;
}

uint32_t find_pitches(IrFunction *entry) {
  enum { VARIES = 1 << 2 * CANDIDATES };
  /* By id: the candidates of which a value is a multiple, above them those that it has as pitches, and VARIES. */
  uint32_t *sources = SCRATCH_ARRAY(entry->module->c, uint32_t, entry->value_count), found = 0;
  IR_WALK(value, entry) {
    IrOp op = value->op;
    uint32_t own = (1U << candidate_of(entry->kernel, value) & ALL) | (ir_op_is(op, IR_AT_ITEM) ? VARIES : 0);
    for (uint32_t i = 0; i < value->operand_count; i++)
      own |= value->operands[i]->op == IR_CARRIED ? VARIES : sources[value->operands[i]->id];
    if (op == IR_MUL && own & VARIES) own |= (own & ALL) << CANDIDATES;
    if (value->operand_count && (own & VARIES || (op != IR_MUL && ir_ops[op].shape != IR_SHAPE_CONVERT))) own &= ~ALL;
    if (op == IR_OFFSET && value->type.space != IR_LOCAL && value->immediate < 1 << MOST_ZEROS) found |= own;
    sources[value->id] = op == IR_LOAD ? VARIES : own;
  }
  return found >> CANDIDATES & ALL;
}

uint32_t measure_pitches(const WclKernel *kernel, const uint8_t *arguments, uint32_t range_width) {
  uint32_t zeros = 0;
  for (uint32_t i = 0; i < CANDIDATES; i++) {
    if (!(kernel->pitches >> i & 1) || (i < RANGE_WIDTH && i >= kernel->argument_count)) continue;
    uint32_t low = i < RANGE_WIDTH ? arguments[kernel->arguments[i].offset] : range_width;
    zeros |= ((uint32_t)__builtin_ctz(low | 1 << MOST_ZEROS) & ~1U) << BITS_FOR_EACH * i;
  }
  return zeros;
}

IrValue *align_pitch(IrBuilder *b, const IrValue *value, uint32_t pitch_zeros) {
  uint32_t zeros = pitch_zeros >> BITS_FOR_EACH * candidate_of(b->function->kernel, value) & 7;
  if (!zeros) return NULL;
  IrValue *number = ir_emit_immediate(b, value->op, value->type, value->immediate, 0, NULL);
  return ir_binary_bits(b, IR_AND, number, UINT64_MAX << zeros);
}
