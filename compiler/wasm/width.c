/* Chooses how many work-items run at a step.
 *
 * Vectors across work-items are weighed against running one at a time, by the costs in the table of instructions.
 * Wider steps then share more of the scalar work and hide more latency, until the registers run out. */
#include "compiler/analysis/addresses.h"
#include "compiler/wasm/loops/plan.h"
#include "compiler/wasm/select/table.h"
#include "compiler/wasm/tune/tune.h"

enum { ASSUMED_TRIPS = 16, MAX_COUNTED_TRIPS = 64, MAX_UPDATE_DEPTH = 5 };
/* Live v128s for four work-items. x86 has 16 registers, but a few spills cost less than the latency that they hide. */
enum { MOST_LIVE_AT_16 = 6, MOST_LIVE_AT_8 = 9 };
/* Vector instructions for four work-items. Larger code misses the caches, and engines take long to compile it. */
enum { LARGEST_AT_16 = 2500, LARGEST_AT_8 = 6000 };
/* Masks make a branch ten times as large, and an engine copies its state at each. */
enum { MAX_SPLITS = 1000 };
/* Vectors divide integers little faster than scalars do, so there is no gain to pay for idle lanes with. */
enum { RAGGED_DIVISION_COST = 40 };
static const float MAX_WEIGHT = 1e6F;

typedef struct Estimate {
  Divergence divergence;
  const Loops *loops;
  /* May be NULL. */
  const Narrowing *narrowings;
  LoopPlan **loop_plans;
  bool has_loop_plan;
  /* Instructions for four work-items: one at a time; and together, in the scalar and the vector unit. */
  float alone, shared, across;
  /* The sum over vector instructions of the v128s that are live there, for four work-items. */
  float crowding;
  /* The part of `across` that is inside loops which work-items leave at different times. */
  float ragged;
  /* The part of `across` that is accesses in loops, in which each work-item follows a row of its own. */
  float streaming;
  /* `across` with each instruction counted once. */
  float size;
  /* Branches at which work-items may part ways. */
  uint32_t splits;
  /* By id: the bytes for each work-item that die there. */
  uint32_t *dying;
  uint32_t live;
  /* By function: how often it is called. */
  float *call_weights;
} Estimate;

static uint32_t lane_bytes(const Estimate *e, const IrValue *value) {
  IrKind narrow = e->narrowings ? e->narrowings[value->id].kind : IR_VOID;
  if (narrow) return ir_lane_bits(ir_type(narrow, 1)) / 8;
  if (ir_op_is_lanewise(value->op)) return widest_lane(value);
  return value->type.kind > IR_BOOL ? ir_lane_bits(value->type) / 8 : 4;
}

static bool has_common_second(const Estimate *e, const IrValue *value) {
  if (value->operand_count != 2) return false;
  return is_uniform(variation_of(&e->divergence, value->operands[1]));
}

/* For four work-items. */
static float cost_across(const Estimate *e, const IrValue *value) {
  if (!ir_op_is_lanewise(value->op)) return value->op == IR_OFFSET ? 1 : 0;
  uint32_t size = lane_bytes(e, value);
  return (float)(vector_cost(value, size, has_common_second(e, value)) * size * value->type.lanes) / 4;
}

static float cost_alone(const Estimate *e, const IrValue *value) {
  bool is_access = value->op == IR_LOAD || value->op == IR_STORE;
  IrType type = is_access ? accessed_type(value) : value->type;
  uint32_t moves = (ir_size(type) + 15) / 16;
  if (value->op == IR_VECTOR) return common_scalar(value) ? 1 : (float)type.lanes / 2;
  if (!ir_op_is_lanewise(value->op)) return value->op == IR_IF ? 2 : is_access && moves > 1 ? (float)moves : 1;
  /* Fewer units take floats than integers, and one work-item seldom has enough to hide their latency. */
  if (type.lanes == 1) return (float)scalar_cost(value) + (ir_ops[value->op].shape == IR_SHAPE_FLOAT ? 0.5F : 0);
  uint32_t size = lane_bytes(e, value), parts = (type.lanes * size + 15) / 16;
  return (float)(parts * vector_cost(value, size, value->operand_count == 2 && common_scalar(value->operands[1])));
}

static float access_cost(const Divergence *divergence, const IrValue *access) {
  IrType type = accessed_type(access);
  Variation address = variation_of(divergence, access->operands[0]);
  float words = (float)ir_size(type) / 4;
  bool is_interleaved = access->operands[0]->type.space == IR_PRIVATE && is_uniform(address);
  bool is_line = !is_varying(address) && !address.factor;
  /* A vector's components have to be told apart: by a transposition, and narrow ones then by shifts. */
  float apart = type.lanes == 1 || access->flags & IR_WHOLE
                    ? 0
                    : (words < 2 ? 0 : 2 * words) + (ir_lane_bits(type) < 32 ? (float)type.lanes : 0);
  if (is_interleaved) return words;
  if (is_line && (uint32_t)address.stride <= ir_size(type)) return words + apart;
  if (is_line && is_dense(address.stride, ir_size(type))) return 3;
  return (is_varying(address) ? 12 : words < 1 ? 9 : 6) + (words < 2 ? 0 : words) + apart;
}

static bool is_division(const IrValue *value) {
  return ir_op_is(value->op, IR_SLOW) && ir_is_integer(value->type) && !ir_is_constant(value->operands[1]);
}

static bool is_in_loop(const IrValue *value) {
  for (const IrValue *outer = value->parent->owner; outer; outer = outer->parent->owner)
    if (outer->op == IR_LOOP) return true;
  return false;
}

static void weigh(Estimate *e, const IrValue *value, float weight, bool is_ragged) {
  bool is_access = value->op == IR_LOAD || value->op == IR_STORE;
  bool is_split = value->op == IR_IF && e->divergence.flows[value->id].waits;
  float alone = 4 * weight * cost_alone(e, value);
  e->alone += alone;
  if (value->op == IR_CALL) e->call_weights[value->callee->index] += weight;
  float cost = 0;
  if (is_access && is_varying(variation_of(&e->divergence, value)))
    cost = access_cost(&e->divergence, value);
  else if (is_split)
    cost = 4;
  else if (ir_ops[value->op].shape == IR_SHAPE_ATOMIC)
    cost = value->op == IR_ATOMIC_COMPARE_EXCHANGE ? 40 : 12;
  else if (is_ragged && is_division(value) && !is_uniform(variation_of(&e->divergence, value)))
    cost = RAGGED_DIVISION_COST;
  else if (ir_op_is(value->op, IR_PURE) && is_varying(variation_of(&e->divergence, value)))
    cost = cost_across(e, value);
  else
    e->shared += weight * (float)(value->type.lanes ? value->type.lanes : 1);
  e->size += cost;
  e->splits += is_split;
  e->across += weight * cost;
  e->crowding += weight * cost * (float)e->live / 4;
  if (is_ragged) e->ragged += weight * cost;
  if (is_access && variation_of(&e->divergence, value->operands[0]).factor && is_in_loop(value))
    e->streaming += weight * cost;
}

static void define(Estimate *e, const IrValue *value, const uint32_t *last_uses) {
  if (!is_varying(variation_of(&e->divergence, value))) return;
  if (!last_uses[value->id] || value->op == IR_EXTRACT) return;
  uint32_t bytes = value->type.lanes * lane_bytes(e, value);
  e->live += bytes;
  e->dying[last_uses[value->id]] += bytes;
}

/* As in `for (i = id; i < n; i += size)`, where neighbours leave together in all steps but one. */
static bool leaves_by_id(const Estimate *e, const Loop *loop) {
  return loop->exits.count == 1 && loop->tests.count == 1 &&
         !is_varying(variation_of(&e->divergence, loop->tests.items[0].branch->operands[0]));
}

static void weigh_body(Estimate *e, const IrBody *body, const uint32_t *last_uses, float weight, bool is_ragged) {
  IR_EACH(value, body) {
    e->live -= e->dying[value->id];
    if (!ir_op_is(value->op, IR_CONSTRUCT)) define(e, value, last_uses);
    if (!ir_op_is(value->op, IR_JUMP) && value->op != IR_BLOCK) weigh(e, value, weight, is_ragged);
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    const Flow *flow = &e->divergence.flows[value->id];
    const IrConstruct *lists = value->construct;
    for (uint32_t i = 0; i < lists->carried.count; i++) define(e, lists->carried.items[i], last_uses);
    float inner = weight;
    if (value->op == IR_LOOP && weight < MAX_WEIGHT) {
      uint32_t trips = loop_max_trips(e->divergence.function->module->c, loop_of(e->loops, value), MAX_COUNTED_TRIPS);
      inner *= (float)(trips ? trips : e->loop_plans[value->id] ? MAX_COUNTED_TRIPS : ASSUMED_TRIPS);
    }
    bool parts_ways =
        value->op == IR_LOOP && (flow->waits || flow->loses) && !leaves_by_id(e, loop_of(e->loops, value));
    float before = e->alone;
    for (uint32_t i = 0; i < ir_body_count(value); i++)
      weigh_body(e, ir_body(value, i), last_uses, inner, is_ragged || parts_ways);
    const LoopPlan *plan = e->loop_plans[value->id];
    if (plan) e->alone = before + (e->alone - before) * plan->cost_ratio;
    e->has_loop_plan |= plan != NULL;
    for (uint32_t i = 0; i < lists->results.count; i++) define(e, lists->results.items[i], last_uses);
  }
}

static void weigh_function(Estimate *e, IrFunction *function, uint32_t width) {
  Compilation *c = function->module->c;
  Variation *parameters = SCRATCH_ARRAY(c, Variation, function->parameters.count);
  for (uint32_t i = 0; i < function->parameters.count; i++)
    parameters[i].kind = function->parameters.items[i]->type.kind == IR_POINTER ? VARIATION_LINEAR : VARIATION_VARYING;
  e->divergence = analyze_divergence(function, SCOPE_ROW, width, parameters);
  Analyses analyses = analyses_of(function);
  e->loops = require_loops(&analyses);
  e->narrowings = plan_narrowing(&e->divergence, &analyses);
  e->loop_plans = plan_loops(&analyses);
  e->dying = SCRATCH_ARRAY(c, uint32_t, function->value_count);
  e->live = 0;
  weigh_body(e, &function->body, find_last_uses(function), e->call_weights[function->index], false);
}

static bool is_computed_from(const IrValue *value, const IrValue *source, uint32_t depth) {
  for (uint32_t i = 0; depth && i < value->operand_count && !ir_is_constant(source); i++)
    if (value->operands[i] == source || is_computed_from(value->operands[i], source, depth - 1)) return true;
  return false;
}

/* A work-item that spins until another has run would wait for ever in a step with it. A loop that retries a
 * compare-exchange to update what it last read waits for no one. */
static bool may_spin(const IrFunction *function) {
  bool loads = false;
  bool retries = false;
  IR_WALK(value, function) {
    if (ir_ops[value->op].shape != IR_SHAPE_ATOMIC || (function->kernel && !is_in_loop(value))) continue;
    bool compares = value->op == IR_ATOMIC_COMPARE_EXCHANGE;
    if (value->op == IR_ATOMIC_EXCHANGE ||
        (compares && !is_computed_from(value->operands[2], value->operands[1], MAX_UPDATE_DEPTH)))
      return true;
    loads |= value->op == IR_ATOMIC_LOAD;
    retries |= compares;
  }
  return loads && !retries;
}

static const char *reason_to_stay_scalar(const Unit *unit) {
  const WclKernel *kernel = unit->entry->kernel;
  if (kernel->prints) return "printf keeps the order of the work-items";
  for (uint32_t i = 0; i <= unit->callees.count; i++)
    if (may_spin(i < unit->callees.count ? unit->callees.items[i] : unit->entry))
      return "a loop with an atomic exchange or load may be a lock";
  return NULL;
}

static uint32_t run_alone(Unit *unit, const char *reason) {
  unit->scalar_reason = reason;
  return 1;
}

uint32_t choose_width(Unit *unit) {
  uint32_t asked = unit->options->width;
  if (asked && asked != 1 && asked != 4 && asked != 8 && asked != 16)
    compilation_fail(unit->c, "the vector width is %u, but it must be 1, 4, 8 or 16", asked);
  if (asked) return asked;
  if (!unit->module->optimize) return run_alone(unit, "optimization is off");
  const WclKernel *kernel = unit->entry->kernel;
  unit->has_lanes_in_loops = !kernel->uses_sub_groups;
  if (reason_to_stay_scalar(unit)) return run_alone(unit, reason_to_stay_scalar(unit));
  uint32_t sub_group = kernel->sub_group_size;
  if (kernel->uses_sub_groups) return sub_group < 4 ? 4 : sub_group < WASM_MAX_WIDTH ? sub_group : WASM_MAX_WIDTH;
  uint32_t row = unit->module->local_size[0];
  /* The device gives a kernel that cannot tell short rows only where there are no longer ones. */
  bool has_long_rows = !row || (can_join_groups(unit) && unit->entry->kernel->sees_groups);
  uint32_t widest = has_long_rows || row > 8 ? 16 : row > 4 ? 8 : 4;
  if (row && row < 3 && widest == 4) return run_alone(unit, "the work-groups are too narrow");
  if (widest == 16 && row % 16 && row % 8 == 0 && !can_join_groups(unit)) widest = 8;

  Arena mark = scratch_begin(unit->c);
  Estimate e = {.call_weights = SCRATCH_ARRAY(unit->c, float, unit->module->functions.count)};
  e.call_weights[unit->entry->index] = 1;
  weigh_function(&e, unit->entry, widest);
  for (uint32_t i = unit->callees.count; i--;) weigh_function(&e, unit->callees.items[i], widest);
  scratch_end(unit->c, mark);

  if (e.splits > MAX_SPLITS) return run_alone(unit, "it has too many branches");
  float live = e.across > 0 ? e.crowding / e.across : 0;
  uint32_t width = widest;
  /* Rows often lie a power of two apart, and a cache has room for only about eight such lines. */
  bool has_many_streams = e.streaming > e.across / 2;
  if ((live > MOST_LIVE_AT_16 || e.size > LARGEST_AT_16 || has_many_streams) && width > 8) width = 8;
  if (live > MOST_LIVE_AT_8 || e.size > LARGEST_AT_8) width = 4;

  if (e.across + e.ragged / 4 + e.shared * 4 / (float)width > e.alone)
    return run_alone(unit, e.has_loop_plan ? "its own loops run several iterations at a time"
                                           : "vectors across work-items would be slower");
  unit->has_lanes_in_loops = false;
  return width;
}
