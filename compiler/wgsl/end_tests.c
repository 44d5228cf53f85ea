/* Moves the test of `do ... while (++i < limit)` to the loop's start, where counted.c looks for it. LLVM gives every
 * `for` this form. */
#include "compiler/wgsl/shader.h"

static bool continues_once(const IrValue *loop) {
  const IrValue *last = ir_body(loop, 0)->last;
  for (const IrValue *value = ir_walk_next(loop); value != last; value = ir_walk_next(value))
    if (value->op == IR_CONTINUE && value->target == loop) return false;
  return true;
}

/* The carried value that the jump hands `value` to, or NULL. */
static IrValue *receiver_of(const IrValue *jump, const IrValue *value) {
  for (uint32_t i = 0; i < jump->operand_count; i++)
    if (jump->operands[i] == value) return jump->target->construct->carried.items[i];
  return NULL;
}

/* The side of the test that only leaves the loop, with values that the next turn would have too. */
static IrValue *find_exit(const IrValue *test, const IrValue *jump, bool leaves_if) {
  IrValue *exit = ir_body(test, !leaves_if)->first;
  const IrValue *stay = ir_body(test, leaves_if)->first;
  if (exit->op != IR_BREAK || exit->target != jump->target) return NULL;
  if (stay->op != IR_BREAK || stay->target != test || stay->operand_count) return NULL;
  for (uint32_t i = 0; i < exit->operand_count; i++)
    if (ir_is_inside(exit->operands[i], jump->target) && !receiver_of(jump, exit->operands[i])) return NULL;
  return exit;
}

/* Emits the number of turns before the loop, or returns NULL. */
static IrValue *count_turns(IrBuilder *b, const IrValue *comparison, const IrValue *jump, bool leaves_if) {
  bool is_signed = comparison->op == (leaves_if ? IR_SLE : IR_SLT);
  if (!is_signed && comparison->op != (leaves_if ? IR_ULE : IR_ULT)) return NULL;
  IrValue *next = comparison->operands[leaves_if], *limit = comparison->operands[!leaves_if];
  const IrValue *loop = jump->target, *counter = receiver_of(jump, next);
  if (!counter || next->op != IR_ADD || next->operands[0] != counter || !ir_is_bits(next->operands[1], 1)) return NULL;
  IrValue *first = loop->operands[counter->immediate];
  /* An unsigned counter that starts by wrapping around could make 2^32 turns. */
  bool may_wrap = !is_signed && (!ir_is_constant(first) || first->bits == UINT32_MAX);
  if (may_wrap || ir_is_inside(limit, loop)) return NULL;
  IrValue *end = ir_binary(b, is_signed ? IR_SMAX : IR_UMAX, limit, ir_binary_bits(b, IR_ADD, first, 1));
  return ir_binary(b, IR_SUB, end, first);
}

static bool move_test(IrFunction *function, IrValue *loop, bool leaves_if) {
  IrValue *jump = ir_body(loop, 0)->last, *test = jump->previous;
  if (jump->op != IR_CONTINUE || jump->target != loop || !test || test->op != IR_IF) return false;
  IrValue *exit = find_exit(test, jump, leaves_if);
  IrBuilder b = ir_builder_before(function, loop);
  IrValue *turns = exit && continues_once(loop) ? count_turns(&b, test->operands[0], jump, leaves_if) : NULL;
  if (!turns) return false;
  for (uint32_t i = 0; i < exit->operand_count; i++)
    if (ir_is_inside(exit->operands[i], loop)) exit->operands[i] = receiver_of(jump, exit->operands[i]);
  IrValue *left = ir_add_carried(function, loop, turns);
  left->name = "left";
  b = ir_builder_before(function, jump);
  ir_add_operand(function, jump, ir_binary_bits(&b, IR_ADD, left, UINT32_MAX));
  ir_remove(test);
  ir_insert(ir_body(loop, 0), ir_body(loop, 0)->first, test);
  b = ir_builder_before(function, test);
  IrValue *zero = ir_i32(&b, 0);
  test->operands[0] = leaves_if ? ir_binary(&b, IR_ULE, left, zero) : ir_binary(&b, IR_ULT, zero, left);
  return true;
}

bool move_end_tests(IrFunction *function) {
  bool changed = false;
  IR_WALK(value, function) {
    if (value->op == IR_LOOP) changed |= move_test(function, value, false) || move_test(function, value, true);
  }
  return changed;
}
