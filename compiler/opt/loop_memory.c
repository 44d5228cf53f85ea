/* Keeps a place in memory in a variable while a loop runs, when every iteration accesses it at the same address and
 * nothing else in the loop can: `sums[i] += x[k]`, or a bound that is read from a buffer.
 *
 * The address may be wild if the loop runs no iteration, so the accesses around it repeat the loop's first test. */
#include "compiler/ir/clone.h"
#include "compiler/opt/opt.h"
#include "compiler/opt/pointers.h"

/* Bounds the comparisons between accesses, and the registers that a loop gives up. */
enum { MAX_LOOP_SIZE = 400, MAX_PLACES = 16 };

typedef struct Keeper {
  IrFunction *function;
  uint64_t *classes;
  IrCloner cloner;
  bool changed;
} Keeper;

typedef struct Loop {
  IrValue *construct;
  /* The `if` that may end the loop before anything but pure instructions and loads has run, and its empty arm. */
  IrValue *test;
  uint32_t staying_arm;
  IrValueList accesses;
  /* The classes that other instructions than loads and stores may read or write. */
  uint64_t opaque;
  bool has_far_exit;
} Loop;

static bool leaves(const IrValue *jump, const IrValue *construct) {
  return jump->op == IR_RETURN || (jump->target != construct && !ir_is_inside(jump->target, construct));
}

static bool may_be_left_early(const IrValue *construct) {
  for (const IrValue *value = construct; value != construct->next; value = ir_walk_next(value))
    if (ir_op_is(value->op, IR_JUMP) && leaves(value, construct)) return true;
  return false;
}

static bool survey(const Keeper *k, Loop *loop) {
  uint32_t size = 0;
  for (IrValue *value = loop->construct; value != loop->construct->next; value = ir_walk_next(value)) {
    if (++size > MAX_LOOP_SIZE || value->op == IR_PROBE) return false;
    ir_resolve_operands(value);
    if (ir_op_is(value->op, IR_JUMP)) loop->has_far_exit |= leaves(value, loop->construct);
    if (value->op == IR_LOAD || value->op == IR_STORE)
      SCRATCH_PUSH(k->function->module->c, loop->accesses, value);
    else
      loop->opaque |=
          alias_changed_by(value, k->classes) | (value->op == IR_COPY ? k->classes[value->operands[1]->id] : 0);
  }
  return true;
}

/* Whether the loop can go on from the branch by another jump than `stay`. */
static bool has_other_way_on(const Loop *loop, const IrValue *branch, const IrValue *stay) {
  for (const IrValue *value = branch; value != branch->next; value = ir_walk_next(value))
    if (ir_op_is(value->op, IR_JUMP) && value != stay &&
        (value->target == branch || (value->op == IR_CONTINUE && value->target == loop->construct)))
      return true;
  return false;
}

static bool find_test(Loop *loop, IrValue *value) {
  for (uint32_t arm = 0; arm < 2 && value->op == IR_IF; arm++) {
    const IrValue *stay = ir_body(value, arm)->first;
    if (stay->op != IR_BREAK || stay->target != value || value->construct->results.count) continue;
    if (has_other_way_on(loop, value, stay)) continue;
    loop->test = value;
    loop->staying_arm = arm;
    return true;
  }
  return false;
}

/* Whether the loop gets past its test on the first iteration. */
static IrValue *enters(const Keeper *k, IrBuilder *b, const Loop *loop) {
  if (!loop->test) return ir_bool(b, true);
  const IrValueList *carried = &loop->construct->construct->carried;
  for (uint32_t i = 0; i < carried->count; i++) k->cloner.values[carried->items[i]->id] = loop->construct->operands[i];
  for (const IrValue *value = loop->test->parent->first; value != loop->test; value = value->next)
    ir_clone(&k->cloner, b, value);
  IrValue *condition = ir_cloned(&k->cloner, b, loop->test->operands[0]);
  return loop->staying_arm ? ir_unary(b, IR_NOT, condition) : condition;
}

static IrType accessed_type(const IrValue *access) {
  return access->op == IR_LOAD ? access->type : access->operands[1]->type;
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
static bool can_keep(const Keeper *k, const Loop *loop, const IrValue *sure_end, Place *place) {
  Footprint footprint = alias_footprint(place->load, k->classes);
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
    } else if (alias_may_overlap(footprint, alias_footprint(other, k->classes))) {
      if (writes) return false;
      is_shared = true;
    }
  }
  /* A store that the program would not have made could undo another work-item's. */
  return !place->is_written ||
         (is_surely_written && !is_shared && !loop->has_far_exit && place->is_guarded == !!loop->test);
}

static void copy_if(IrBuilder *b, IrValue *condition, IrValue *to, IrValue *from, const IrValue *load) {
  IrValue *branch = ir_begin_if(b, condition);
  ir_store(b, to, ir_load(b, load->type, from, load->align), load->align);
  ir_end(b, branch);
}

static void keep(Keeper *k, const Loop *loop, const Place *places, uint32_t count) {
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
  Loop loop = {.construct = construct};
  if (!survey(k, &loop)) return false;
  bool is_repeatable = true;
  IrValue *sure_end = ir_body(construct, 0)->first;
  for (; sure_end->next; sure_end = sure_end->next) {
    if (ir_op_is(sure_end->op, IR_CONSTRUCT) && may_be_left_early(sure_end) &&
        (!is_repeatable || !find_test(&loop, sure_end)))
      break;
    is_repeatable &= ir_op_is(sure_end->op, IR_PURE) || (sure_end->op == IR_LOAD && !(sure_end->flags & IR_VOLATILE));
  }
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
  ir_renumber(function);
  Keeper k = {function,
              alias_classes(function),
              {.values = SCRATCH_ARRAY(function->module->c, IrValue *, function->value_count)},
              false};
  keep_in_body(&k, &function->body);
  return k.changed;
}
