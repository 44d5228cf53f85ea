/* Where work-items run one at a time, gives the lanes to the iterations of their loops. The vectorizer does the rest.
 * The old loop stays, to give its results, and to run everything where accesses turn out to overlap.
 *
 *   loop (%i = %first, %sum = %s) {       %trips = %n - %first
 *     if (not (%i < %n)) break     =>     %part = loop (%done = 0, %part = 0) {
 *     continue (%i + 1, %sum + f %i)        if (not (%done < (%trips & -16))) break (%part)
 *   }                                       continue (%done + 16, %part + f (%first + %done + lane))
 *                                         }
 *                                         if (lane < (%trips & 15)) %part += f (%first + %done + lane)
 *                                         loop (%i = %first + %trips, %sum = %s + reduce[add] %part) { ... } */
#include "compiler/analysis/addresses.h"
#include "compiler/analysis/ranges.h"
#include "compiler/ir/clone.h"
#include "compiler/ir/evaluate.h"
#include "compiler/wasm/loops/plan.h"
#include "compiler/wasm/unit.h"

/* A reduction whose only step, in every iteration, takes a narrow term. */
typedef struct Shortcut {
  /* The partial results have this kind, or with IR_VOID the reduction's own. */
  IrKind kind;
  bool is_signed;
  /* The step, and its term; of a sum, the term's two 16-bit factors, of which the second may be NULL for 1. */
  const IrValue *step;
  IrValue *terms[2];
} Shortcut;

typedef struct Widener {
  IrBuilder b;
  IrCloner cloner;
  Ranges *ranges;
  const LoopPlan *plan;
  /* For each carried value. */
  Shortcut *shortcuts;
} Widener;

static bool fits(const Widener *w, const IrValue *value, uint32_t bits, bool is_signed) {
  Range range = range_of(w->ranges, value);
  return is_signed ? range_fits_signed(range, bits) : range_fits_unsigned(range, bits);
}

static Shortcut find_shortcut(const Widener *w, uint32_t index) {
  const Recurrence *recurrence = &w->plan->loop->recurrences[index];
  const IrValue *step = recurrence->next;
  IrOp op = w->plan->reductions[index];
  if (step->op != op || step->type.kind != IR_I32 || w->plan->width < 16) return (Shortcut){0};
  uint32_t own = step->operands[1] == recurrence->value;
  IrValue *term = step->operands[!own];
  if (step->operands[own] != recurrence->value) return (Shortcut){0};
  if (op == IR_ADD && term->op == IR_MUL && fits(w, term->operands[0], 16, true) &&
      fits(w, term->operands[1], 16, true))
    return (Shortcut){.step = step, .terms = {term->operands[0], term->operands[1]}};
  if (op == IR_ADD) return fits(w, term, 16, true) ? (Shortcut){.step = step, .terms = {term}} : (Shortcut){0};
  for (IrKind kind = IR_I8; kind <= IR_I16; kind++)
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++)
      if (fits(w, term, ir_lane_bits(ir_type(kind, 1)), is_signed)) return (Shortcut){kind, is_signed, step, {term}};
  return (Shortcut){0};
}

/* Numbers that are not negative have the same order with a sign and without. */
static IrOp partial_op(const Widener *w, uint32_t index) {
  IrOp op = w->plan->reductions[index];
  if (!w->shortcuts[index].kind || w->shortcuts[index].is_signed) return op;
  return op == IR_SMIN ? IR_UMIN : op == IR_SMAX ? IR_UMAX : op;
}

static IrValue *advanced(IrBuilder *b, const Recurrence *induction, IrValue *from, IrValue *iterations) {
  IrValue *steps = ir_binary(b, IR_MUL, iterations, ir_resolve(induction->step));
  if (from->type.kind == IR_POINTER) return ir_offset(b, from, steps, (uint32_t)induction->scale);
  return ir_binary(b, induction->scale < 0 ? IR_SUB : IR_ADD, from, steps);
}

static IrValue *take_shortcut(Widener *w, uint32_t index, IrValue *partial, bool has_all_lanes) {
  IrBuilder *b = &w->b;
  const Shortcut *shortcut = &w->shortcuts[index];
  IrValue *terms[2];
  for (uint32_t i = 0; i < 2; i++)
    terms[i] = ir_resize(b, shortcut->terms[i] ? ir_cloned(&w->cloner, b, shortcut->terms[i]) : ir_i32(b, 1),
                         shortcut->kind ? shortcut->kind : IR_I16, false);
  if (shortcut->kind) return ir_binary(b, partial_op(w, index), partial, terms[0]);
  if (has_all_lanes) return ir_emit(b, IR_DOT, IR_TYPE_I32, 3, (IrValue *[]){partial, terms[0], terms[1]});
  return ir_cloned(&w->cloner, b, (IrValue *)shortcut->step);
}

/* Runs the iterations from `values` on, and leaves there the reductions' next partial results. */
static void copy_iteration(Widener *w, IrValue **values, bool has_all_lanes) {
  IrBuilder *b = &w->b;
  const Loop *loop = w->plan->loop;
  uint32_t count = loop->construct->operand_count;
  IrValue *lane = ir_query(b, IR_LANE, 0);
  for (uint32_t i = 0; i < count; i++) {
    const Recurrence *recurrence = &loop->recurrences[i];
    w->cloner.values[recurrence->value->id] = w->plan->reductions[i] == IR_OP_COUNT
                                                  ? advanced(b, recurrence, values[i], lane)
                                                  : ir_resize(b, values[i], recurrence->value->type.kind, false);
  }
  for (const IrValue *value = ir_body(loop->construct, 0)->first; value != loop->latch; value = value->next)
    if (value != loop->counter.test->branch) ir_clone(&w->cloner, b, value);
  for (uint32_t i = 0; i < count; i++) {
    if (w->plan->reductions[i] == IR_OP_COUNT) continue;
    values[i] = w->shortcuts[i].step ? take_shortcut(w, i, values[i], has_all_lanes)
                                     : ir_cloned(&w->cloner, b, loop->latch->operands[i]);
  }
}

/* As an integer, in the first iteration. */
static IrValue *first_address(IrBuilder *b, const Loop *loop, const IrValue *access) {
  Address sum = address_terms(access->operands[0], TERMS_OF_INTEGERS);
  IrValue *address = ir_i32(b, sum.constant);
  for (uint32_t i = 0; i < sum.term_count + (sum.base != NULL); i++) {
    AddressTerm term = i < sum.term_count ? sum.terms[i] : (AddressTerm){sum.base, 1};
    if (!is_loop_invariant(loop, term.value)) term.value = loop_recurrence(loop, term.value)->first;
    term.value = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, term.value);
    address = ir_binary(b, IR_ADD, address, ir_binary_bits(b, IR_MUL, term.value, term.scale));
  }
  return address;
}

static IrValue *can_run_in_lanes(Widener *w, IrValue *trips) {
  IrBuilder *b = &w->b;
  IrValue *holds = ir_binary_bits(b, IR_NE, trips, 0);
  for (const OverlapTest *test = w->plan->tests; test < w->plan->tests + w->plan->test_count; test++) {
    IrValue *stored = first_address(b, w->plan->loop, test->store);
    IrValue *distance = ir_binary(b, IR_SUB, first_address(b, w->plan->loop, test->other), stored);
    uint32_t reach = b->function->width * test->stride;
    IrValue *is_far = ir_binary(b, IR_ULE, ir_i32(b, 2 * reach - 1), ir_binary_bits(b, IR_ADD, distance, reach - 1));
    holds = ir_binary(b, IR_AND, holds, ir_binary(b, IR_OR, is_far, ir_binary_bits(b, IR_EQ, distance, 0)));
  }
  return holds;
}

/* `values` has room for one more, the number of iterations done. */
static void run_whole_steps(Widener *w, IrValue **values, IrValue *iterations) {
  IrBuilder *b = &w->b;
  const Loop *loop = w->plan->loop;
  uint32_t count = loop->construct->operand_count;
  IrValue *steps = ir_begin_loop(b), *width = ir_i32(b, b->function->width);
  values[count] = ir_i32(b, 0);
  for (uint32_t i = 0; i <= count; i++) values[i] = ir_add_carried(b->function, steps, values[i]);
  IrValue *more = ir_begin_if(b, ir_binary(b, IR_ULT, values[count], iterations));
  ir_begin_else(b, more);
  ir_break(b, steps, count, values);
  ir_end(b, more);
  copy_iteration(w, values, true);
  for (uint32_t i = 0; i < count; i++)
    if (w->plan->reductions[i] == IR_OP_COUNT) values[i] = advanced(b, &loop->recurrences[i], values[i], width);
  values[count] = ir_binary(b, IR_ADD, values[count], width);
  ir_continue(b, steps, count + 1, values);
  ir_end(b, steps);
  for (uint32_t i = 0; i < count; i++) values[i] = ir_add_result(b->function, steps, values[i]->type);
}

static void run_partial_step(Widener *w, IrValue **values, IrValue *iterations) {
  IrBuilder *b = &w->b;
  uint32_t count = w->plan->loop->construct->operand_count;
  /* Compared as bytes, the lanes vary: the vectorizer would else add a copy for the case that all of them are on. */
  IrValue *lane = ir_resize(b, ir_query(b, IR_LANE, 0), IR_I8, false);
  IrValue *branch = ir_begin_if(b, ir_binary(b, IR_SLT, lane, ir_resize(b, iterations, IR_I8, false)));
  branch->position.line = 0;
  ir_begin_else(b, branch);
  ir_break(b, branch, count, values);
  *b = (IrBuilder){b->function, ir_body(branch, 0), NULL, b->position};
  copy_iteration(w, values, false);
  ir_break(b, branch, count, values);
  ir_end(b, branch);
  for (uint32_t i = 0; i < count; i++) values[i] = ir_add_result(b->function, branch, values[i]->type);
}

static void widen_loop(Widener *w) {
  IrBuilder *b = &w->b;
  const Loop *loop = w->plan->loop;
  IrValue *const *firsts = loop->construct->operands;
  uint32_t count = loop->construct->operand_count, width = b->function->width;
  IrValue **values = SCRATCH_ARRAY(b->function->module->c, IrValue *, count + 1);
  IrValue *trips = loop_emit_trips(b, loop);
  IrValue *branch = ir_begin_if(b, can_run_in_lanes(w, trips));
  for (uint32_t i = 0; i < count; i++) {
    IrType type = w->shortcuts[i].kind ? ir_type(w->shortcuts[i].kind, 1) : firsts[i]->type;
    values[i] =
        w->plan->reductions[i] == IR_OP_COUNT ? firsts[i] : ir_constant(b, type, ir_identity(partial_op(w, i), type));
  }
  run_whole_steps(w, values, ir_binary_bits(b, IR_AND, trips, 0 - width));
  run_partial_step(w, values, ir_binary_bits(b, IR_AND, trips, width - 1));
  for (uint32_t i = 0; i < count; i++) {
    if (w->plan->reductions[i] == IR_OP_COUNT) {
      values[i] = advanced(b, &loop->recurrences[i], firsts[i], trips);
      continue;
    }
    IrValue *all = ir_emit_immediate(b, IR_REDUCE, values[i]->type, partial_op(w, i), 1, &values[i]);
    all = ir_resize(b, all, firsts[i]->type.kind, w->shortcuts[i].is_signed);
    values[i] = ir_binary(b, w->plan->reductions[i], firsts[i], all);
  }
  ir_break(b, branch, count, values);
  ir_begin_else(b, branch);
  ir_break(b, branch, count, firsts);
  ir_end(b, branch);
  for (uint32_t i = 0; i < count; i++)
    loop->construct->operands[i] = ir_add_result(b->function, branch, firsts[i]->type);
}

bool run_loops_in_lanes(IrFunction *function) {
  Compilation *c = function->module->c;
  Analyses analyses = analyses_of(function);
  LoopPlan **plans = plan_loops(&analyses);
  LIST(Widener) wideners = {0};
  for (uint32_t i = 0; i < analyses.loops->all.count; i++) {
    Widener w = {.plan = plans[analyses.loops->all.items[i]->construct->id]};
    if (!w.plan) continue;
    uint32_t count = w.plan->loop->construct->operand_count;
    w.ranges = require_ranges(&analyses);
    w.shortcuts = SCRATCH_ARRAY(c, Shortcut, count);
    for (uint32_t k = 0; k < count; k++) w.shortcuts[k] = find_shortcut(&w, k);
    if (w.plan->width > function->width) function->width = w.plan->width;
    SCRATCH_PUSH(c, wideners, w);
  }
  IrValue **copies = SCRATCH_ARRAY(c, IrValue *, wideners.count ? function->value_count : 0);
  for (Widener *w = wideners.items; wideners.count && w < wideners.items + wideners.count; w++) {
    w->b = ir_builder_before(function, w->plan->loop->construct);
    w->cloner.values = copies;
    widen_loop(w);
  }
  return wideners.count;
}
