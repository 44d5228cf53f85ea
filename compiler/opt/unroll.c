/* Unrolls loops whose number of iterations follows from constants, or from the distance between their ends. It pays
 * most where the counter indexes a private array, which can then live in registers. The tests stay in the copies, for
 * the folder to decide:
 *
 *   loop L1 (%i = 0) {                           block L1 {
 *     if (slt %i, 1) {} else { break L1 }          if (slt 0, 1) {} else { break L1 }
 *     work(%i)                            =>       work(0)
 *     continue L1 (add %i, 1)                      if (slt (add 0, 1), 1) {} else { break L1 }
 *   }                                              ... } */
#include "compiler/analysis/addresses.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/clone.h"
#include "compiler/ir/traits.h"
#include "compiler/opt/cells.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"

/* Sizes of the unrolled code. */
enum { PLAIN_BUDGET = 256, ARRAY_BUDGET = 5000, HINTED_BUDGET = 12000, FUNCTION_BUDGET = 30000 };
enum { SHADER_BUDGET = 1000, STAGES_BUDGET = 600, SOFT_BUDGET = 160 };
enum { MAX_ITERATIONS = 256, WIDEST_WINDOW = 64, MAX_EXPRESSION_DEPTH = 6 };

typedef struct Choice {
  IrValue *loop;
  uint32_t copies;
  /* See count_window. */
  const LoopTest *window;
} Choice;

typedef struct Unroller {
  IrFunction *function;
  const Loops *loops;
  uint32_t size;
  LIST(Choice) choices;
} Unroller;

/* Whether the value is made of constants and of the counters of loops that start at constants, `loop`'s among them. */
static bool follows_counters(const IrValue *value, const IrValue *loop, bool *uses_own, uint32_t depth) {
  if (value->op == IR_CARRIED) {
    *uses_own |= value->target == loop;
    return depth && follows_counters(value->target->operands[value->immediate], loop, uses_own, depth - 1);
  }
  if (!ir_is_constant(value) && (!depth || !ir_op_is_lanewise(value->op))) return false;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!follows_counters(value->operands[i], loop, uses_own, depth - 1)) return false;
  return true;
}

static bool indexes_small_array(IrValue *value, const IrValue *loop) {
  if (value->op != IR_OFFSET || value->type.space != IR_PRIVATE) return false;
  const IrValue *base = pointer_base(value);
  bool uses_own = false;
  return base->op == IR_ADDRESS && base->variable->size <= CELLS_MAX_VARIABLE_SIZE / 2 &&
         follows_counters(value->operands[1], loop, &uses_own, MAX_EXPRESSION_DEPTH) && uses_own;
}

static bool indexes_table(IrValue *value, const IrValue *loop) {
  bool uses_own = false;
  return value->op == IR_OFFSET && value->type.space == IR_CONSTANT_SPACE && pointer_base(value)->op == IR_ADDRESS &&
         follows_counters(value->operands[1], loop, &uses_own, MAX_EXPRESSION_DEPTH) && uses_own;
}

static bool divides_by_counter(const IrValue *value, const IrValue *loop) {
  bool uses_own = false;
  return value->op >= IR_UDIV && value->op <= IR_SREM &&
         follows_counters(value->operands[1], loop, &uses_own, MAX_EXPRESSION_DEPTH) && uses_own;
}

/* The size that the loop may grow to; 0 if it is to stay. */
static uint32_t budget_for(const IrModule *module, const Loop *described) {
  const IrValue *loop = described->construct;
  uint32_t hint = loop->construct->unroll;
  if (hint == 1 || !described->latch) return 0;
  uint32_t budget = PLAIN_BUDGET;
  bool holds_loop = described->holds_loop, is_soft = false, reads_table = false, has_stages = false;
  bool is_shader = traits_of(module)->has_shader_compiler;
  for (IrValue *value = ir_walk_next(loop); value != described->latch; value = ir_walk_next(value)) {
    if (indexes_small_array(value, loop)) budget = ARRAY_BUDGET;
    reads_table |= indexes_table(value, loop);
    /* Work-items that reach one barrier in different iterations would no longer meet. */
    holds_loop |= value->op == IR_BARRIER && (!is_shader || value->parent->owner != loop);
    /* Of a reduction, a scan or a transform, whose strides then become constants. */
    has_stages |= value->op == IR_BARRIER || divides_by_counter(value, loop);
    is_soft |= computes_soft_doubles(module, value);
  }
  /* Shader compilers inline every call, so each copy costs much time to compile. Only freeing an array repays that. */
  if (is_soft) return budget == ARRAY_BUDGET ? SOFT_BUDGET : 1;
  if (hint == IR_UNROLL_FULLY)
    return is_shader && budget == PLAIN_BUDGET && !reads_table ? SHADER_BUDGET : HINTED_BUDGET;
  if (budget != PLAIN_BUDGET) return budget;
  return holds_loop ? 0 : has_stages ? STAGES_BUDGET : budget;
}

/* How often the body begins if a counter runs through a window, as from x - 1 to x + 1; else 0. Only the first test
 * can fail early, where the window wraps around. A signed counter may not wrap itself. */
static uint32_t count_window(const Loop *loop) {
  const LoopCounter *counter = &loop->counter;
  if (!counter->induction || !counter->stride || counter->order == COUNTER_DIFFERS ||
      (counter->may_wrap && !counter->is_signed) || counter->rest || counter->limit->type.kind != IR_I32)
    return 0;
  Address first = index_terms(counter->induction->first, MAX_EXPRESSION_DEPTH),
          limit = index_terms(counter->limit, MAX_EXPRESSION_DEPTH);
  uint32_t width;
  if (!first.term_count || !address_distance(&first, &limit, &width)) return 0;
  uint64_t span =
      (uint64_t)(counter->rises ? width : 0 - width) - counter->tests_next * counter->stride - !counter->is_inclusive;
  return span < WIDEST_WINDOW ? (uint32_t)(span / counter->stride) + 2 : 0;
}

static bool choose(Unroller *u, IrValue *loop) {
  Compilation *c = u->function->module->c;
  const Loop *described = loop_of(u->loops, loop);
  uint32_t window = count_window(described);
  bool starts_known = window;
  for (uint32_t i = 0; i < loop->operand_count; i++) starts_known |= ir_is_constant(loop->operands[i]);
  uint32_t budget = starts_known ? budget_for(u->function->module, described) : 0;
  if (!budget) return false;
  uint32_t size = extent_of(ir_body(loop, 0)).size + 1, limit = budget / size;
  /* The last copy ends at its test. */
  uint32_t copies = loop_max_trips(c, described, 1 + (limit > MAX_ITERATIONS ? MAX_ITERATIONS : limit ? limit : 1));
  bool is_window = !copies && window && window <= limit + 1;
  if (is_window) copies = window;
  if (!copies) return false;
  uint32_t growth = copies > 2 ? (copies - 2) * size : 0;
  if (growth && u->size + growth > FUNCTION_BUDGET) return false;
  u->size += growth;
  SCRATCH_PUSH(c, u->choices, (Choice){loop, copies, is_window ? described->counter.test : NULL});
  return true;
}

/* Inner loops first: one around a chosen loop waits for the next run, which sees its new size. */
static bool choose_in(Unroller *u, const IrBody *body) {
  bool chosen = false;
  IR_EACH(value, body) {
    bool chosen_inside = false;
    for (uint32_t i = 0; i < ir_body_count(value); i++) chosen_inside |= choose_in(u, ir_body(value, i));
    chosen |= chosen_inside || (value->op == IR_LOOP && choose(u, value));
  }
  return chosen;
}

/* The loop becomes a block, which its breaks still leave. */
static void unroll(IrFunction *function, const IrCloner *cloner, Choice choice) {
  IrValue *loop = choice.loop;
  IrValueList *carried = &loop->construct->carried;
  IrBody original = {0};
  ir_move_rest(ir_body(loop, 0)->first, &original, NULL);
  IrBuilder b = {function, ir_body(loop, 0), NULL, loop->position};
  for (uint32_t copy = 0; copy < choice.copies; copy++) {
    for (uint32_t i = 0; i < carried->count; i++) cloner->values[carried->items[i]->id] = loop->operands[i];
    for (const IrValue *value = original.first; value->next; value = value->next) {
      IrValue *clone = ir_clone(cloner, &b, value);
      if (copy && choice.window && value == choice.window->branch)
        clone->operands[0] = ir_bool(&b, choice.window->leaves_if == (copy + 1 == choice.copies));
    }
    for (uint32_t i = 0; i < carried->count; i++) loop->operands[i] = ir_cloned(cloner, &b, original.last->operands[i]);
  }
  /* The last copy has left by now. */
  IrValue *end = ir_break(&b, loop, 0, NULL);
  const IrValueList *results = &loop->construct->results;
  for (uint32_t i = 0; i < results->count; i++)
    ir_add_operand(function, end, ir_constant(&b, results->items[i]->type, 0));
  loop->op = IR_BLOCK;
  loop->operand_count = carried->count = 0;
}

bool opt_unroll_loops(IrFunction *function) {
  Analyses analyses = analyses_of(function);
  Unroller u = {.function = function, .loops = require_loops(&analyses), .size = extent_of(&function->body).size};
  if (!choose_in(&u, &function->body)) return false;
  IrCloner cloner = {.values = SCRATCH_ARRAY(function->module->c, IrValue *, function->value_count)};
  for (uint32_t i = 0; i < u.choices.count; i++) unroll(function, &cloner, u.choices.items[i]);
  return true;
}
