#include "compiler/analysis/loops.h"

#include "compiler/ir/evaluate.h"

typedef struct Finder {
  Compilation *c;
  Loops *loops;
  /* By the id of an `if`: a bit for each arm from which control may get behind it, or to its loop's next iteration. */
  uint8_t *staying_arms;
} Finder;

static void note_staying(const Finder *f, const IrValue *branch, const IrValue *jump) {
  if (branch->op == IR_IF) f->staying_arms[branch->id] |= jump->id < ir_body(branch, 1)->first->id ? 1 : 2;
}

static void note_jump(const Finder *f, Loop *innermost, IrValue *jump) {
  const IrValue *target = ir_op_is(jump->op, IR_EXITS) ? NULL : jump->target;
  if (jump->op == IR_BREAK) note_staying(f, target, jump);
  for (Loop *loop = innermost; loop && (!target || target->id <= loop->construct->id); loop = loop->outer) {
    if (jump->op == IR_CONTINUE && target == loop->construct) {
      SCRATCH_PUSH(f->c, loop->continues, jump);
      note_staying(f, ir_ancestor_in(jump, ir_body(target, 0)), jump);
    } else {
      SCRATCH_PUSH(f->c, loop->exits, jump);
      loop->has_far_exit |= target != loop->construct;
    }
  }
}

static bool is_same_step(const IrValue *a, const IrValue *b) {
  if (a == b) return true;
  return a->op == b->op && (a->op == IR_ADD || a->op == IR_SUB || a->op == IR_OFFSET) && a->immediate == b->immediate &&
         a->operands[0] == b->operands[0] && a->operands[1] == b->operands[1];
}

static Recurrence find_recurrence(const Loop *loop, uint32_t index) {
  Recurrence found = {.value = loop->construct->construct->carried.items[index],
                      .first = loop->construct->operands[index]};
  IrValue *next = loop->continues.count ? loop->continues.items[0]->operands[index] : NULL;
  for (uint32_t i = 1; next && i < loop->continues.count; i++)
    if (!is_same_step(next, loop->continues.items[i]->operands[index])) next = NULL;
  found.next = next;
  if (!next || (next->op != IR_ADD && next->op != IR_SUB && next->op != IR_OFFSET)) return found;
  uint32_t own = next->op == IR_ADD && next->operands[1] == found.value;
  if (next->operands[own] != found.value || !is_loop_invariant(loop, next->operands[!own])) return found;
  found.step = next->operands[!own];
  found.scale = next->op == IR_OFFSET ? (int64_t)next->immediate : next->op == IR_SUB ? -1 : 1;
  return found;
}

static void find_tests(const Finder *f, Loop *loop) {
  bool is_first = true, follows_loads = false;
  IR_EACH(value, ir_body(loop->construct, 0)) {
    if (loop->continues.count && loop->continues.items[0]->id < value->id) break;
    uint8_t staying = f->staying_arms[value->id];
    if (staying == 1 || staying == 2) {
      LoopTest test = {value, staying == 2, NULL, false, is_first, follows_loads, value->next == loop->latch};
      IrValue *leave = leaving_arm(&test)->first;
      const IrValue *stay = staying_arm(&test)->first;
      test.exit = leave->next ? NULL : leave;
      test.only_tests = stay->op == IR_BREAK && stay->target == value && !stay->operand_count;
      SCRATCH_PUSH(f->c, loop->tests, test);
    }
    follows_loads |= value->op == IR_LOAD;
    is_first &= ir_op_is(value->op, IR_PURE) || (value->op == IR_LOAD && !(value->flags & IR_VOLATILE));
  }
}

static void find_stride(LoopCounter *counter) {
  const Recurrence *induction = counter->induction;
  IrType type = induction->value->type;
  counter->may_wrap = true;
  if (!ir_is_constant(induction->step)) return;
  uint64_t all = ir_lane_mask(type), step = induction->step->bits * (uint64_t)induction->scale & all;
  counter->rises = step <= all >> 1;
  if (counter->order != COUNTER_DIFFERS && counter->rises != (counter->order == COUNTER_BELOW)) return;
  counter->stride = counter->rises ? step : -step & all;
  /* How far past the limit the counter may get, and how far that is from wrapping. */
  uint64_t overshoot = counter->stride - !counter->is_inclusive, room = 0;
  if (ir_is_constant(counter->limit) && counter->order != COUNTER_DIFFERS) {
    uint64_t from_lowest = counter->limit->bits ^ (counter->is_signed ? all ^ all >> 1 : 0);
    room = counter->rises ? all - from_lowest : from_lowest;
  }
  counter->may_wrap = !counter->stride || overshoot > room;
}

static bool find_counter_in(Loop *loop, const LoopTest *test, IrValue *comparison, IrValue *rest) {
  IrOp op = comparison->op;
  if (ir_ops[op].shape != IR_SHAPE_COMPARE || op == (test->leaves_if ? IR_NE : IR_EQ)) return false;
  uint32_t side = is_loop_invariant(loop, comparison->operands[0]);
  const Recurrence *induction = loop_recurrence(loop, comparison->operands[side]);
  IrValue *limit = comparison->operands[!side];
  if (!induction || !induction->step || !is_loop_invariant(loop, limit)) return false;
  bool is_equality = op == IR_EQ || op == IR_NE;
  loop->counter = (LoopCounter){.induction = induction,
                                .test = test,
                                .comparison = comparison,
                                .limit = limit,
                                .rest = rest,
                                .order = is_equality               ? COUNTER_DIFFERS
                                         : side == test->leaves_if ? COUNTER_BELOW
                                                                   : COUNTER_ABOVE,
                                .is_signed = op == IR_SLT || op == IR_SLE,
                                .is_inclusive = !is_equality && (op == IR_ULE || op == IR_SLE) != test->leaves_if,
                                .tests_next = comparison->operands[side] != induction->value};
  find_stride(&loop->counter);
  return true;
}

static bool find_counter(Loop *loop, const LoopTest *test) {
  IrValue *condition = test->branch->operands[0];
  if (condition->op != (test->leaves_if ? IR_OR : IR_AND)) return find_counter_in(loop, test, condition, NULL);
  return find_counter_in(loop, test, condition->operands[0], condition->operands[1]) ||
         find_counter_in(loop, test, condition->operands[1], condition->operands[0]);
}

static void describe(const Finder *f, Loop *loop) {
  IrValue *last = ir_body(loop->construct, 0)->last;
  if (loop->continues.count == 1 && loop->continues.items[0] == last) loop->latch = last;
  loop->recurrences = SCRATCH_ARRAY(f->c, Recurrence, loop->construct->operand_count);
  for (uint32_t i = 0; i < loop->construct->operand_count; i++) loop->recurrences[i] = find_recurrence(loop, i);
  find_tests(f, loop);
  for (uint32_t i = 0; i < loop->tests.count && !find_counter(loop, &loop->tests.items[i]);) i++;
}

static void find_in_body(const Finder *f, const IrBody *body, Loop *around) {
  IR_EACH(value, body) {
    Loop *loop = NULL;
    if (value->op == IR_LOOP) {
      loop = f->loops->by_id[value->id] = SCRATCH_ARRAY(f->c, Loop, 1);
      *loop = (Loop){.construct = value, .outer = around};
      if (around) around->holds_loop = true;
      SCRATCH_PUSH(f->c, f->loops->all, loop);
    }
    for (uint32_t i = 0; i < ir_body_count(value); i++) find_in_body(f, ir_body(value, i), loop ? loop : around);
    if (loop) describe(f, loop);
  }
  note_jump(f, around, body->last);
}

const Loops *require_loops(Analyses *analyses) {
  if (analyses->loops) return analyses->loops;
  IrFunction *function = analyses->function;
  Compilation *c = function->module->c;
  ir_renumber(function);
  Finder f = {c, SCRATCH_ARRAY(c, Loops, 1), SCRATCH_ARRAY(c, uint8_t, function->value_count)};
  f.loops->by_id = SCRATCH_ARRAY(c, Loop *, function->value_count);
  find_in_body(&f, &function->body, NULL);
  return analyses->loops = f.loops;
}

const Recurrence *loop_recurrence(const Loop *loop, const IrValue *value) {
  if (value->op == IR_CARRIED && value->target == loop->construct) return &loop->recurrences[value->immediate];
  const Recurrence *found = NULL;
  for (uint32_t i = 0; i < loop->construct->operand_count; i++) {
    const Recurrence *recurrence = &loop->recurrences[i];
    if (recurrence->next && is_same_step(recurrence->next, value) && (!found || recurrence->step)) found = recurrence;
  }
  return found;
}

IrValue *loop_result_source(const Loop *loop, uint32_t index) {
  IrValue *source = NULL;
  for (uint32_t i = 0; i < loop->exits.count; i++) {
    const IrValue *exit = loop->exits.items[i];
    if (exit->op != IR_BREAK || exit->target != loop->construct) continue;
    if (source && source != exit->operands[index]) return NULL;
    source = exit->operands[index];
  }
  return source;
}
