/* Where a kernel looks whether it has been cancelled: after each call, and at the end of each iteration of a loop that
 * constants do not bound. In a short counting loop that would be a good part of the work, so it runs in strips:
 *
 *   loop (%i = %first) {                  loop (%start = %first) {
 *     ...                                   %end = min (%start + 1024, %n)
 *     if (not (%i + 1 < %n)) break   =>     loop (%i = %start) { ...; if (not (%i + 1 < %end)) break; continue }
 *     continue (%i + 1)                     if (not (%i + 1 < %n)) break
 *   }                                       poll
 *                                           continue (%i + 1)
 *                                         } */
#include "compiler/opt/cost.h"
#include "compiler/wasm/tune/tune.h"

/* A loop that constants bound needs no poll, while it and those around it run at most this often. */
enum { MAX_UNPOLLED_TRIPS = 4096 };
enum { STRIP_TRIPS = 1024, MAX_STRIDE = 1 << 16, MAX_BODY_SIZE = 48 };

/* Returns how often the innermost code of `body` may run between two polls. */
static uint32_t mark_in_body(Compilation *c, const Loops *loops, const IrBody *body) {
  uint32_t most = 1;
  IR_EACH(value, body) {
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      uint32_t runs = mark_in_body(c, loops, ir_body(value, i));
      uint32_t trips = value->op == IR_LOOP ? loop_max_trips(c, loop_of(loops, value), MAX_UNPOLLED_TRIPS / runs) : 0;
      if (trips) value->flags |= IR_BOUNDED;
      if (trips) runs *= trips;
      /* It may run in strips, of which the first has no poll. */
      if (value->op == IR_LOOP && !trips && runs < STRIP_TRIPS) runs = STRIP_TRIPS;
      if (runs > most) most = runs;
    }
  }
  return most;
}

bool mark_bounded_loops(IrFunction *function) {
  Analyses analyses = analyses_of(function);
  return mark_in_body(function->module->c, require_loops(&analyses), &function->body) > 1;
}

static bool can_run_in_strips(const Divergence *divergence, const Loop *loop) {
  const LoopCounter *counter = &loop->counter;
  if (loop->construct->flags & IR_BOUNDED || !counter->induction || !loop->latch || loop->holds_loop) return false;
  const LoopTest *test = counter->test;
  if (loop->exits.count != 1 || loop->has_far_exit || !test->is_last || !test->only_tests || !test->exit) return false;
  if (counter->rest || counter->order != COUNTER_BELOW || !counter->tests_next || counter->limit->type.kind != IR_I32)
    return false;
  IR_EACH(value, ir_body(loop->construct, 0)) if (value->op == IR_CALL) return false;
  return counter->stride && counter->stride <= MAX_STRIDE &&
         extent_of(ir_body(loop->construct, 0)).size <= MAX_BODY_SIZE &&
         is_uniform(variation_of(divergence, counter->comparison));
}

static IrValue *goes_on(IrBuilder *b, const LoopCounter *counter, IrValue *next, IrValue *limit) {
  IrOp op = counter->is_signed ? (counter->is_inclusive ? IR_SLE : IR_SLT) : counter->is_inclusive ? IR_ULE : IR_ULT;
  return ir_binary(b, op, next, limit);
}

static void cut_into_strips(IrFunction *function, const Loop *loop) {
  const LoopCounter *counter = &loop->counter;
  IrValue *inner = loop->construct, *leave = counter->test->exit, *limit = ir_resolve(counter->limit);
  uint32_t count = inner->operand_count, index = counter->induction->value->immediate;
  IrBuilder b = ir_builder_before(function, inner);
  IrValue *outer = ir_begin_loop(&b);
  for (uint32_t i = 0; i < count; i++) inner->operands[i] = ir_add_carried(function, outer, inner->operands[i]);
  /* If the sum wraps, the strip only ends sooner. */
  IrValue *end = ir_binary_bits(&b, IR_ADD, inner->operands[index], STRIP_TRIPS * counter->stride);
  end = ir_binary(&b, counter->is_signed ? IR_SMIN : IR_UMIN, end, limit);
  ir_remove(inner);
  ir_insert(b.body, NULL, inner);
  inner->flags |= IR_BOUNDED;

  /* The outer loop takes over the results. A strip gives them too, and then what the next one starts from. */
  IrValueList *results = &inner->construct->results;
  uint32_t result_count = results->count;
  outer->construct->results = *results;
  *results = (IrValueList){0};
  for (uint32_t i = 0; i < result_count; i++) outer->construct->results.items[i]->target = outer;
  for (uint32_t i = 0; i < count; i++) ir_add_operand(function, leave, loop->latch->operands[i]);
  for (uint32_t i = 0; i < result_count + count; i++) ir_add_result(function, inner, leave->operands[i]->type);
  IrValue *more = ir_begin_if(&b, goes_on(&b, counter, results->items[result_count + index], limit));
  ir_begin_else(&b, more);
  ir_break(&b, outer, result_count, results->items);
  ir_end(&b, more);
  ir_continue(&b, outer, count, results->items + result_count);

  b = ir_builder_before(function, counter->test->branch);
  IrValue *within = goes_on(&b, counter, counter->induction->next, end);
  counter->test->branch->operands[0] = counter->test->leaves_if ? ir_unary(&b, IR_NOT, within) : within;
}

bool poll_between_strips(const Divergence *divergence) {
  Analyses analyses = analyses_of(divergence->function);
  const Loops *loops = require_loops(&analyses);
  LIST(const Loop *) chosen = {0};
  for (uint32_t i = 0; i < loops->all.count; i++)
    if (can_run_in_strips(divergence, loops->all.items[i]))
      SCRATCH_PUSH(divergence->function->module->c, chosen, loops->all.items[i]);
  for (uint32_t i = 0; i < chosen.count; i++) cut_into_strips(divergence->function, chosen.items[i]);
  return chosen.count;
}

bool insert_polls(IrFunction *function) {
  IR_WALK(value, function) {
    /* Calls multiply bounded loops, and a tree of them can run for ever with no loop at all. */
    bool needs_poll = value->op == IR_CALL || (value->op == IR_CONTINUE && !(value->target->flags & IR_BOUNDED));
    if (!needs_poll) continue;
    IrBuilder b = ir_builder_before(function, value->op == IR_CALL ? value->next : value);
    ir_emit(&b, IR_POLL, IR_TYPE_VOID, 0, NULL);
  }
  return true;
}
