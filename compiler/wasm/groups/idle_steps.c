/* Ends a loop over work-items early when the rest have nothing to do, as under `if (id < stride)` in a reduction.
 *
 * Every effect in the loop has to be behind such a test, or be one that the first step has had already: a store of
 * the same value to the same place. */
#include "compiler/wasm/unit.h"

enum { MAX_LIMITS = 4, MAX_CONJUNCTION_DEPTH = 3 };

/* Only ids for which `id op bound` holds are busy. */
typedef struct Limit {
  IrOp op;
  IrValue *bound;
} Limit;

typedef struct Search {
  Divergence divergence;
  IrValue *loop;
  /* By id: whether an instruction in the loop gives the same in every step. */
  bool *is_steady;
  Limit limits[MAX_LIMITS];
  uint32_t limit_count;
  /* Some steps may have jumped past what follows. */
  bool has_parted;
} Search;

static bool is_steady(const Search *s, const IrValue *value) {
  return is_uniform(variation_of(&s->divergence, value)) && (value->id < s->loop->id || s->is_steady[value->id]);
}

static bool has_steady_operands(const Search *s, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!is_steady(s, value->operands[i])) return false;
  return true;
}

static bool is_id(const Search *s, const IrValue *value) {
  const IrValue *start = s->loop->construct->carried.items[0];
  if (value->op != IR_ADD) return value == start;
  return value->operands[value->operands[0] != start] == start &&
         value->operands[value->operands[0] == start]->op == IR_LANE;
}

/* Whether `test` can have the given outcome only up to some id. */
static bool find_limit(const Search *s, const IrValue *test, bool outcome, uint32_t depth, Limit *limit) {
  if (test->operand_count != 2) return false;
  IrValue *x = test->operands[0];
  IrValue *y = test->operands[1];
  if (test->op == (outcome ? IR_AND : IR_OR))
    return depth && (find_limit(s, x, outcome, depth - 1, limit) || find_limit(s, y, outcome, depth - 1, limit));
  if (test->op == (outcome ? IR_EQ : IR_NE)) {
    *limit = (Limit){IR_ULE, is_id(s, x) ? y : x};
    return (is_id(s, x) || is_id(s, y)) && is_steady(s, limit->bound);
  }
  if (test->op < IR_ULT || test->op > IR_SLE) return false;
  /* !(bound <= id) is id < bound, and !(bound < id) is id <= bound. */
  *limit = outcome ? (Limit){test->op, y} : (Limit){IR_ULT + ((test->op - IR_ULT) ^ 1), x};
  return is_id(s, outcome ? x : y) && is_steady(s, limit->bound);
}

static bool escapes(const IrBody *body, const IrValue *construct) {
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_JUMP) && (!value->target || value->target->id < construct->id)) return true;
    for (uint32_t i = 0; i < ir_body_count(value); i++)
      if (escapes(ir_body(value, i), construct)) return true;
  }
  return false;
}

static bool goes_idle(Search *s, const IrBody *body, bool is_alike);

static bool construct_goes_idle(Search *s, const IrValue *construct, bool is_alike) {
  if (construct->op == IR_LOOP && !(construct->flags & IR_BOUNDED)) return false;
  bool parts = construct->op == IR_IF && !is_steady(s, construct->operands[0]);
  for (uint32_t i = 0; i < ir_body_count(construct); i++) {
    const IrBody *body = ir_body(construct, i);
    bool is_limited = parts && s->limit_count < MAX_LIMITS &&
                      find_limit(s, construct->operands[0], !i, MAX_CONJUNCTION_DEPTH, &s->limits[s->limit_count]);
    if (is_limited)
      s->limit_count++;
    else if (!goes_idle(s, body, is_alike && !parts))
      return false;
    s->has_parted |= parts && escapes(body, construct);
  }
  return true;
}

/* With `is_alike`, all steps get to the body or none does. */
static bool goes_idle(Search *s, const IrBody *body, bool is_alike) {
  IR_EACH(value, body) {
    s->is_steady[value->id] = ir_op_is(value->op, IR_PURE) && has_steady_operands(s, value);
    if (ir_op_is(value->op, IR_CONSTRUCT) && !construct_goes_idle(s, value, is_alike)) return false;
    bool repeats = value->op == IR_STORE && has_steady_operands(s, value) && is_alike && !s->has_parted &&
                   value->flags & IR_IDEMPOTENT;
    if (ir_op_is(value->op, IR_WRITES) && !repeats) return false;
  }
  return true;
}

static void hoist(IrValue *value, IrValue *loop) {
  if (!value->parent || !ir_is_inside(value, loop)) return;
  for (uint32_t i = 0; i < value->operand_count; i++) hoist(value->operands[i], loop);
  ir_remove(value);
  ir_insert(loop->parent, loop, value);
}

static void shorten(IrFunction *function, IrValue *loop, uint32_t width) {
  IrValue *again = ir_body(loop, 0)->last;
  if (again->op != IR_CONTINUE || again->target != loop || again->operand_count != 1) return;
  Search s = {.divergence = analyze_divergence(function, SCOPE_STEP, width, NULL), .loop = loop};
  s.is_steady = SCRATCH_ARRAY(function->module->c, bool, function->value_count);
  if (!goes_idle(&s, ir_body(loop, 0), true)) return;
  IrBuilder b = ir_builder_before(function, again);
  IrValue *is_busy = ir_bool(&b, false);
  for (uint32_t i = 0; i < s.limit_count; i++) {
    hoist(s.limits[i].bound, loop);
    IrValue *is_within = ir_binary(&b, s.limits[i].op, again->operands[0], s.limits[i].bound);
    is_busy = i ? ir_binary(&b, IR_OR, is_busy, is_within) : is_within;
  }
  IrValue *branch = ir_begin_if(&b, is_busy);
  ir_begin_else(&b, branch);
  ir_break(&b, loop, 0, NULL);
  ir_end(&b, branch);
}

void skip_idle_steps(IrFunction *region, uint32_t width) {
  Arena mark = scratch_begin(region->module->c);
  IR_WALK(value, region) {
    if (value->op == IR_LOOP && value->flags & IR_BOUNDED && !value->construct->results.count)
      shorten(region, value, width);
  }
  scratch_end(region->module->c, mark);
  check_lowering(region, __func__);
}
