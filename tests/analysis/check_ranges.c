/* check-ranges COUNT: the arithmetic on random ranges has to cover what ir_evaluate gives for their members. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/ir/evaluate.h"
#include "tests/analysis/members.h"

enum { MEMBERS = 4 };

typedef struct Sample {
  Range range;
  uint64_t members[MEMBERS];
} Sample;

static uint64_t state;
static uint32_t below(uint32_t count) { return (uint32_t)(next_random(&state) % count); }

/* Mostly near zero, the sign bit or another power of two, where things wrap. */
static uint64_t random_bits(IrType type) {
  uint32_t width = ir_lane_bits(type);
  uint64_t near[] = {0, 0, 1ULL << (width - 1), 1ULL << below(width), next_random(&state)};
  return (near[below(COUNT_OF(near))] + below(40) - 12) & ir_lane_mask(type);
}

static Sample random_sample(IrType type) {
  Sample sample;
  uint64_t start = random_bits(type), spacing = below(4) ? 1ULL << below(4) : random_bits(type);
  uint32_t count = 1 + below(9);
  for (uint32_t i = 0; i < MEMBERS; i++) {
    sample.members[i] = (start + spacing * below(count)) & ir_lane_mask(type);
    Range member = range_exactly(ir_lane_bits(type), sample.members[i]);
    sample.range = i ? range_join(sample.range, member) : member;
  }
  return sample;
}

static void expect(bool holds, const char *what, IrOp op, IrType type, const uint64_t *operands) {
  if (holds) return;
  printf("%s of %s on %u bits misses %#" PRIx64 ", %#" PRIx64 "\n", what, ir_ops[op].name, ir_lane_bits(type),
         operands[0], operands[1]);
  exit(1);
}

static void check_operation(IrOp op, IrType from, IrType to) {
  Sample x = random_sample(from), y = random_sample(from);
  Range result = range_operate(op, ir_lane_bits(to), x.range, y.range);
  for (uint32_t i = 0; i < MEMBERS * MEMBERS; i++) {
    uint64_t operands[3] = {x.members[i / MEMBERS], y.members[i % MEMBERS]}, bits;
    /* What is unspecified may be anything. */
    if (!ir_evaluate(op, to, from, operands, &bits)) bits = next_random(&state) & ir_lane_mask(to);
    expect(is_member(bits, result), "the result", op, from, operands);
    if (is_member(operands[0], y.range))
      expect(is_member(operands[0], range_meet(x.range, y.range)), "the intersection", op, from, operands);
    if (ir_ops[op].shape != IR_SHAPE_COMPARE) continue;
    expect(is_member(operands[0], range_assume(x.range, op, y.range, false, bits)), "the first", op, from, operands);
    expect(is_member(operands[1], range_assume(y.range, op, x.range, true, bits)), "the second", op, from, operands);
  }
}

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  for (long checked = 0; checked < count;) {
    IrOp op = below(IR_OP_COUNT);
    IrShape shape = ir_ops[op].shape;
    IrType from = ir_type(IR_BOOL + below(5), 1), to = ir_type(IR_I8 + below(4), 1);
    bool resizes = op == IR_NARROW ? to.kind < from.kind : (op == IR_ZEXT || op == IR_SEXT) && to.kind > from.kind;
    bool computes = shape == IR_SHAPE_BITS || (from.kind != IR_BOOL && shape == IR_SHAPE_INTEGER);
    if (!resizes && !computes && shape != IR_SHAPE_COMPARE) continue;
    check_operation(op, from, resizes ? to : computes ? from : IR_TYPE_BOOL);
    checked++;
  }
  printf("%ld operations\n", count);
  return 0;
}
