/* Keeps a place in memory in a variable while a loop runs, when every iteration accesses it at the same address and
 * nothing else in the loop can: `sums[i] += x[k]`, or a bound that is read from a buffer.
 *
 * The address may be wild if the loop runs no iteration, so the accesses around it repeat the loop's first test.
 *
 *   loop L1 (%k = 0) {                            if (slt 0, %n) { store &v, (load %p) }
 *     if (slt %k, %n) {} else { break L1 }        loop L1 (%k = 0) {
 *     store %p, (add (load %p), ...)       =>       ... store &v, (add (load &v), ...) ...
 *     continue L1 (add %k, 1)                     }
 *   }                                             if (slt 0, %n) { store %p, (load &v) } */
#include "compiler/analysis/addresses.h"
#include "compiler/analysis/aliases.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/clone.h"
#include "compiler/opt/opt.h"

/* Bounds the comparisons between accesses, and the registers that a loop gives up. */
enum { MAX_LOOP_SIZE = 400, MAX_PLACES = 16 };

typedef struct Keeper {
  IrFunction *function;
  const Loops *loops;
  const Origin *origins;
  IrCloner cloner;
  bool changed;
} Keeper;

typedef struct Candidate {
  const Loop *shape;
  IrValue *construct;
  /* The `if` that may end the loop before anything but pure instructions and loads has run. */
  IrValue *test;
  IrValueList accesses;
  /* The classes that other instructions than loads and stores may read or write. */
  uint64_t opaque;
} Candidate;

static bool survey(const Keeper *k, Candidate *loop) {
  uint32_t size = 0;
  for (IrValue *value = loop->construct; value != loop->construct->next; value = ir_walk_next(value)) {
    if (++size > MAX_LOOP_SIZE || value->op == IR_PROBE) return false;
    if (value->op == IR_LOAD || value->op == IR_STORE)
      SCRATCH_PUSH(k->function->module->c, loop->accesses, value);
    else
      loop->opaque |=
          alias_changed_by(value, k->origins) | (value->op == IR_COPY ? k->origins[value->operands[1]->id].classes : 0);
  }
  return true;
}

/* The earlier of `end` and the first instruction of the body that holds one of the jumps, the test aside. */
static const IrValue *end_at_jumps(const Candidate *loop, const IrValueList *jumps, const IrValue *end) {
  for (uint32_t i = 0; i < jumps->count; i++) {
    const IrValue *holder = ir_ancestor_in(jumps->items[i], end->parent);
    if (holder != loop->test && holder->id < end->id) end = holder;
  }
  return end;
}

/* Whether the loop gets past its test on the first iteration. */
static IrValue *enters(const Keeper *k, IrBuilder *b, const Candidate *loop) {
  if (!loop->test) return ir_bool(b, true);
  const IrValueList *carried = &loop->construct->construct->carried;
  for (uint32_t i = 0; i < carried->count; i++) k->cloner.values[carried->items[i]->id] = loop->construct->operands[i];
  for (const IrValue *value = loop->test->parent->first; value != loop->test; value = value->next)
    ir_clone(&k->cloner, b, value);
  IrValue *condition = ir_cloned(&k->cloner, b, loop->test->operands[0]);
  return loop->shape->tests.items[0].leaves_if ? ir_unary(b, IR_NOT, condition) : condition;
}

static bool is_same_place(const IrValue *a, const IrValue *b) {
  return a->operands[0] == b->operands[0] && ir_same_type(accessed_type(a), accessed_type(b));
}

typedef struct Place {
  IrValue *load;
  bool is_written;
  /* Accessed only once the test is passed. */
  bool is_guarded;
} Place;

/* `sure_end` is the first instruction of the loop's body that an iteration past the test might not reach. */
static bool can_keep(const Keeper *k, const Candidate *loop, const IrValue *sure_end, Place *place) {
  Footprint footprint = alias_footprint(place->load, k->origins);
  if (footprint.classes & loop->opaque) return false;
  bool is_shared = false;
  bool is_surely_written = false;
  for (uint32_t i = 0; i < loop->accesses.count; i++) {
    const IrValue *other = loop->accesses.items[i];
    bool writes = other->op == IR_STORE;
    if (is_same_place(other, place->load)) {
      if (other->flags & IR_VOLATILE) return false;
      /* The test, and all before it, also run when the variable has not been loaded. */
      if (place->is_guarded && other->id < loop->test->next->id) return false;
      place->is_written |= writes;
      is_surely_written |= writes && other->parent == place->load->parent && other->id < sure_end->id;
    } else if (alias_may_overlap(footprint, alias_footprint(other, k->origins))) {
      if (writes) return false;
      is_shared = true;
    }
  }
  /* A store that the program would not have made could undo another work-item's. */
  return !place->is_written ||
         (is_surely_written && !is_shared && !loop->shape->has_far_exit && place->is_guarded == !!loop->test);
}

static void copy_if(IrBuilder *b, IrValue *condition, IrValue *to, IrValue *from, const IrValue *load) {
  IrValue *branch = ir_begin_if(b, condition);
  ir_store(b, to, ir_load(b, load->type, from, load->align), load->align);
  ir_end(b, branch);
}

static void keep(Keeper *k, const Candidate *loop, const Place *places, uint32_t count) {
  IrBuilder before = ir_builder_before(k->function, loop->construct);
  IrBuilder after = {k->function, loop->construct->parent, loop->construct->next, loop->construct->position};
  IrValue *is_entered = enters(k, &before, loop);
  for (uint32_t i = 0; i < count; i++) {
    IrValue model = *places[i].load;
    IrValue *pointer = model.operands[0];
    model.operands = &pointer;
    IrValue *variable = ir_address(&before, ir_new_private(k->function, model.name, ir_size(model.type), model.align));
    IrValue *condition = places[i].is_guarded ? is_entered : ir_bool(&before, true);
    ir_store(&before, variable, ir_constant(&before, model.type, 0), model.align);
    copy_if(&before, condition, variable, pointer, &model);
    if (places[i].is_written) copy_if(&after, condition, pointer, variable, &model);
    for (uint32_t n = 0; n < loop->accesses.count; n++)
      if (is_same_place(loop->accesses.items[n], &model)) loop->accesses.items[n]->operands[0] = variable;
  }
  k->changed = true;
}

static bool keep_places(Keeper *k, IrValue *construct) {
  const Loop *shape = loop_of(k->loops, construct);
  Candidate loop = {.shape = shape, .construct = construct};
  if (!survey(k, &loop)) return false;
  const LoopTest *first = shape->tests.items;
  if (first && first->is_first && first->only_tests) loop.test = first->branch;
  const IrValue *sure_end = end_at_jumps(&loop, &shape->exits, ir_body(construct, 0)->last);
  sure_end = end_at_jumps(&loop, &shape->continues, sure_end);
  Place places[MAX_PLACES];
  uint32_t count = 0;
  for (IrValue *value = ir_body(construct, 0)->first; value != sure_end && count < MAX_PLACES; value = value->next) {
    if (value->op != IR_LOAD || ir_is_inside(value->operands[0], construct)) continue;
    bool is_new = true;
    for (uint32_t i = 0; i < count; i++) is_new &= !is_same_place(places[i].load, value);
    places[count] = (Place){value, false, loop.test && value->id > loop.test->id};
    count += is_new && can_keep(k, &loop, sure_end, &places[count]);
  }
  if (count) keep(k, &loop, places, count);
  return count > 0;
}

/* Returns whether the body has changed: the tables then no longer cover the loops around it. */
static bool keep_in_body(Keeper *k, const IrBody *body) {
  bool changed = false;
  for (IrValue *value = body->first, *next; value; value = next) {
    next = value->next;
    bool changed_inside = false;
    for (uint32_t i = 0; i < ir_body_count(value); i++) changed_inside |= keep_in_body(k, ir_body(value, i));
    changed |= changed_inside || (value->op == IR_LOOP && keep_places(k, value));
  }
  return changed;
}

bool opt_keep_memory_in_loops(IrFunction *function) {
  Analyses analyses = analyses_of(function);
  const Loops *loops = require_loops(&analyses);
  Keeper k = {function,
              loops,
              alias_classes(function),
              {.values = SCRATCH_ARRAY(function->module->c, IrValue *, function->value_count)},
              false};
  keep_in_body(&k, &function->body);
  return k.changed;
}
