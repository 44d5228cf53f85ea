/* Takes the cancel poll out of a short counting loop, where it would be a good part of the work: the loop runs in
 * strips of a bounded length, inside another that polls before each. */
#include "compiler/opt/cost.h"
#include "compiler/wasm/unit.h"

enum { STRIP_TRIPS = 1024, MAX_INCREMENT = 1 << 16, MAX_BODY_SIZE = 24 };

/* A loop that ends in `if (!(counter + increment < bound)) break; continue`. */
typedef struct Counting {
  IrValue *loop, *test, *leave;
  uint32_t counter, increment;
} Counting;

static bool is_straight(const IrBody *body, const IrValue *test) {
  for (const IrValue *value = body->first; value != test; value = value->next)
    if (ir_op_is(value->op, IR_CONSTRUCT) || value->op == IR_CALL) return false;
  return true;
}

static Counting find_counting(const Divergence *divergence, IrValue *loop) {
  const IrBody *body = ir_body(loop, 0);
  IrValue *test = body->last->previous;
  Counting found = {loop, test, test ? loop_exit_of(test, loop) : NULL, 0, 0};
  if (!found.leave || found.leave->parent != ir_body(test, 1) || !is_straight(body, test)) return found;
  const IrValue *condition = test->operands[0];
  if (body->last->op != IR_CONTINUE || body->last->target != loop || extent_of(body).size > MAX_BODY_SIZE) return found;
  if (condition->op != IR_SLT && condition->op != IR_ULT) return found;
  const IrValue *next = condition->operands[0];
  const IrValue *bound = condition->operands[1];
  if (next->op != IR_ADD || next->type.kind != IR_I32 || !ir_is_constant(next->operands[1])) return found;
  const IrValue *counter = next->operands[0];
  if (counter->op != IR_CARRIED || counter->target != loop || body->last->operands[counter->immediate] != next)
    return found;
  if (bound->id > loop->id || !is_uniform(variation_of(divergence, bound)) ||
      !is_uniform(variation_of(divergence, counter)))
    return found;
  found.counter = counter->immediate;
  if (next->operands[1]->bits <= MAX_INCREMENT) found.increment = (uint32_t)next->operands[1]->bits;
  return found;
}

static void cut_into_strips(IrFunction *function, Counting counting) {
  IrValue *inner = counting.loop;
  IrValue *again = ir_body(inner, 0)->last;
  IrValue *condition = counting.test->operands[0];
  IrValue *bound = ir_resolve(condition->operands[1]);
  uint32_t count = inner->operand_count;
  IrBuilder b = ir_builder_before(function, inner);
  IrValue *outer = ir_begin_loop(&b);
  for (uint32_t i = 0; i < count; i++) inner->operands[i] = ir_add_carried(function, outer, inner->operands[i]);
  /* If the sum wraps, the strip only ends sooner. */
  IrValue *end =
      ir_binary_bits(&b, IR_ADD, inner->operands[counting.counter], (uint64_t)STRIP_TRIPS * counting.increment);
  end = ir_binary(&b, condition->op == IR_SLT ? IR_SMIN : IR_UMIN, end, bound);
  ir_remove(inner);
  ir_insert(b.body, NULL, inner);
  inner->flags |= IR_BOUNDED | WASM_STRIP;
  outer->flags |= IR_BOUNDED;

  /* The outer loop takes over the results. A strip gives them too, and then what the next one starts from. */
  IrValueList *results = &inner->construct->results;
  uint32_t result_count = results->count;
  outer->construct->results = *results;
  *results = (IrValueList){0};
  for (uint32_t i = 0; i < result_count; i++) outer->construct->results.items[i]->target = outer;
  for (uint32_t i = 0; i < count; i++) ir_add_operand(function, counting.leave, again->operands[i]);
  for (uint32_t i = 0; i < result_count + count; i++) ir_add_result(function, inner, counting.leave->operands[i]->type);
  IrValue *more = ir_begin_if(&b, ir_binary(&b, condition->op, results->items[result_count + counting.counter], bound));
  ir_begin_else(&b, more);
  ir_break(&b, outer, result_count, results->items);
  ir_end(&b, more);
  ir_continue(&b, outer, count, results->items + result_count);

  b = ir_builder_before(function, counting.test);
  counting.test->operands[0] = ir_binary(&b, condition->op, condition->operands[0], end);
}

void poll_between_strips(const Divergence *divergence) {
  LIST(Counting) loops = {0};
  IR_WALK(value, divergence->function) {
    Counting counting =
        value->op == IR_LOOP && !(value->flags & IR_BOUNDED) ? find_counting(divergence, value) : (Counting){0};
    if (counting.increment) SCRATCH_PUSH(divergence->function->module->c, loops, counting);
  }
  for (uint32_t i = 0; i < loops.count; i++) cut_into_strips(divergence->function, loops.items[i]);
}
