/* Unrolls loops whose number of iterations follows from constants. It pays most where the counter indexes a private
 * array, which can then live in registers. */
#include "compiler/ir/clone.h"
#include "compiler/ir/evaluate.h"
#include "compiler/opt/cells.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"

/* Sizes of the unrolled code. */
enum { PLAIN_BUDGET = 256, ARRAY_BUDGET = 5000, HINTED_BUDGET = 12000, FUNCTION_BUDGET = 30000 };
enum { MAX_ITERATIONS = 256, MAX_EXPRESSION_DEPTH = 6 };

typedef struct Known {
  uint64_t bits;
  bool is_known;
} Known;

typedef struct Choice {
  IrValue *loop;
  uint32_t copies;
} Choice;

typedef struct Unroller {
  IrFunction *function;
  uint32_t size;
  LIST(Choice) choices;
} Unroller;

static Known evaluate(const IrValue *value, const IrValue *loop, const Known *carried, uint32_t depth) {
  if (value->type.lanes != 1) return (Known){0};
  if (ir_is_constant(value)) return (Known){value->bits, true};
  if (value->op == IR_CARRIED && value->target == loop) return carried[value->immediate];
  if (!depth || !ir_op_is_lanewise(value->op)) return (Known){0};
  uint64_t operands[3] = {0};
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Known operand = evaluate(value->operands[i], loop, carried, depth - 1);
    if (!operand.is_known) return operand;
    operands[i] = operand.bits;
  }
  if (value->op == IR_SELECT) return (Known){operands[operands[0] ? 1 : 2], true};
  Known result = {0};
  result.is_known = ir_evaluate(value->op, value->type, value->operands[0]->type, operands, &result.bits);
  return result;
}

/* Whether an `if` surely leaves the loop. A test joined by && to an unknown one still bounds the iterations. */
static bool is_decided(const IrValue *condition, bool truth, const IrValue *loop, const Known *carried,
                       uint32_t depth) {
  if (depth && condition->op == (truth ? IR_OR : IR_AND))
    return is_decided(condition->operands[0], truth, loop, carried, depth - 1) ||
           is_decided(condition->operands[1], truth, loop, carried, depth - 1);
  Known known = evaluate(condition, loop, carried, MAX_EXPRESSION_DEPTH);
  return known.is_known && known.bits == truth;
}

static bool is_exit(const IrBody *arm) {
  IR_EACH(value, arm) {
    if (ir_op_is(value->op, IR_CONSTRUCT)) return false;
  }
  return arm->last->op == IR_RETURN || (arm->last->target != arm->owner);
}

/* How many times the body begins, or 0. The loop's only `continue` is its last instruction. */
static uint32_t count_iterations(Compilation *c, const IrValue *loop, const Known *first, uint32_t limit) {
  const IrBody *body = ir_body(loop, 0);
  uint32_t count = loop->operand_count;
  Known *states = SCRATCH_ARRAY(c, Known, 2 * (size_t)count);
  const Known *carried = first;
  for (uint32_t iteration = 1; iteration <= limit + 1; iteration++) {
    IR_EACH(value, body) {
      for (uint32_t arm = 0; arm < 2 && value->op == IR_IF; arm++)
        if (is_exit(ir_body(value, arm)) && is_decided(value->operands[0], !arm, loop, carried, 3)) return iteration;
    }
    Known *next = states + (size_t)(iteration % 2) * count;
    bool any_known = false;
    for (uint32_t i = 0; i < count; i++) {
      next[i] = evaluate(body->last->operands[i], loop, carried, MAX_EXPRESSION_DEPTH);
      any_known |= next[i].is_known;
    }
    if (!any_known) return 0;
    carried = next;
  }
  return 0;
}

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
  const IrValue *base = ir_pointer_base(value);
  bool uses_own = false;
  return base->op == IR_ADDRESS && base->variable->size <= CELLS_MAX_VARIABLE_SIZE / 2 &&
         follows_counters(value->operands[1], loop, &uses_own, MAX_EXPRESSION_DEPTH) && uses_own;
}

/* The size that the loop may grow to; 0 if it is to stay. */
static uint32_t budget_for(const IrModule *module, const IrValue *loop) {
  const IrValue *last = ir_body(loop, 0)->last;
  uint32_t hint = loop->construct->unroll;
  if (hint == 1 || last->op != IR_CONTINUE || last->target != loop) return 0;
  uint32_t budget = PLAIN_BUDGET;
  bool holds_loop = false, is_soft = false;
  for (IrValue *value = ir_walk_next(loop); value != last; value = ir_walk_next(value)) {
    if (value->op == IR_CONTINUE && value->target == loop) return 0;
    if (indexes_small_array(value, loop)) budget = ARRAY_BUDGET;
    holds_loop |= value->op == IR_LOOP || value->op == IR_BARRIER;
    is_soft |= computes_soft_doubles(module, value);
  }
  /* Shader compilers inline every call, so each copy would cost much time to compile and save none to run. */
  if (is_soft) return 1;
  if (hint == IR_UNROLL_FULLY) return HINTED_BUDGET;
  return holds_loop && budget == PLAIN_BUDGET ? 0 : budget;
}

static bool choose(Unroller *u, IrValue *loop) {
  Compilation *c = u->function->module->c;
  Known *first = SCRATCH_ARRAY(c, Known, loop->operand_count);
  bool any_known = false;
  for (uint32_t i = 0; i < loop->operand_count; i++) {
    first[i] = evaluate(loop->operands[i], NULL, NULL, 0);
    any_known |= first[i].is_known;
  }
  if (!any_known) return false;
  uint32_t size = extent_of(ir_body(loop, 0)).size + 1;
  uint32_t limit = size > HINTED_BUDGET ? 0 : budget_for(u->function->module, loop) / size;
  uint32_t copies = count_iterations(c, loop, first, limit > MAX_ITERATIONS ? MAX_ITERATIONS : limit ? limit : 1);
  if (!copies || (!limit && !budget_for(u->function->module, loop))) return false;
  uint32_t growth = copies > 2 ? (copies - 2) * size : 0;
  if (growth && u->size + growth > FUNCTION_BUDGET) return false;
  u->size += growth;
  SCRATCH_PUSH(c, u->choices, (Choice){loop, copies});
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
    for (const IrValue *value = original.first; value->next; value = value->next) ir_clone(cloner, &b, value);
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
  Unroller u = {.function = function, .size = extent_of(&function->body).size};
  if (!choose_in(&u, &function->body)) return false;
  IrCloner cloner = {.values = SCRATCH_ARRAY(function->module->c, IrValue *, function->value_count)};
  for (uint32_t i = 0; i < u.choices.count; i++) unroll(function, &cloner, u.choices.items[i]);
  return true;
}
