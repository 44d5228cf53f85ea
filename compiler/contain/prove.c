/* Finds the stores that need no guard. A pointer's range is its offset in the object that it was made from, so a store
 * fits if that range does, in each object that the pointer may have come from. */
#include <string.h>

#include "compiler/analysis/ranges.h"
#include "compiler/contain/container.h"
#include "compiler/contain/proof.h"

/* Every launch pays for the proof's steps. */
enum { MAX_STEPS = 256, MAX_CLAIMS = 64, MAX_STEP_DEPTH = 48 };

/* The bytes of its variable that surely lie before a pointer, and from it on. Either may be negative. */
typedef struct Room {
  int64_t before, after;
} Room;

static const Room NO_ROOM = {INT32_MIN, INT32_MIN};

typedef struct Prover {
  Container *k;
  const LaunchFacts *launch;
  /* By a function's index, for each parameter: the least that any call gives it. */
  Room **rooms;
  LIST(ProofStep) steps;
  LIST(Claim) claims;

  /* Of the function in hand. By step: its range in the launch, and 1 + its place in the proof. */
  IrFunction *function;
  Ranges *ranges;
  const RangeStep *formula;
  Range *launched;
  uint32_t *places;
} Prover;

static Origin origin_of(const Prover *p, const IrValue *pointer) {
  return p->k->origins.values[p->function->index][pointer->id];
}

/* Empty if the pointer may point anywhere else. */
static ObjectList sure_objects(const Prover *p, const IrValue *pointer) {
  Origin origin = origin_of(p, pointer);
  ObjectList objects = origin.classes & LOST ? (ObjectList){0} : objects_of(p->k, origin);
  for (uint32_t i = 0; i < objects.count; i++)
    if (!can_reach(pointer, objects.items[i]->space)) objects.count = 0;
  return objects;
}

static Range sum_of_terms(const Prover *p, const Address *address, const IrValue *user) {
  Range sum = range_exactly(32, address->constant);
  for (uint32_t i = 0; i < address->term_count; i++) {
    AddressTerm term = address->terms[i];
    Range scaled = range_operate(IR_MUL, 32, range_at(p->ranges, term.value, user), range_exactly(32, term.scale));
    sum = range_operate(IR_ADD, 32, sum, scaled);
  }
  return sum;
}

/* In any launch. */
static Room room_of(const Prover *p, IrValue *pointer, const IrValue *user) {
  ObjectList objects = sure_objects(p, pointer);
  Room room = {0, INT32_MAX};
  for (uint32_t i = 0; i < objects.count; i++) {
    if (!objects.items[i]->variable) return NO_ROOM;
    if (objects.items[i]->variable->size < room.after) room.after = objects.items[i]->variable->size;
  }
  if (!objects.count) return NO_ROOM;
  Address address = address_terms(pointer, TERMS_OF_OFFSETS);
  bool is_passed = address.base->op == IR_PARAMETER;
  if (is_passed) room = p->rooms[p->function->index][address.base->immediate];
  Range offsets = is_passed ? sum_of_terms(p, &address, user) : range_at(p->ranges, pointer, user);
  return (Room){room.before + offsets.smin, room.after - offsets.smax};
}

static void pass_rooms(const Prover *p, const IrValue *call) {
  Room **rooms = &p->rooms[call->callee->index];
  bool is_first = !*rooms;
  if (is_first) *rooms = NEW_ARRAY(p->k->c, Room, call->operand_count);
  for (uint32_t i = 0; i < call->operand_count; i++) {
    if (call->operands[i]->type.kind != IR_POINTER) continue;
    Room room = room_of(p, call->operands[i], call), *least = &(*rooms)[i];
    if (is_first || room.before < least->before) least->before = room.before;
    if (is_first || room.after < least->after) least->after = room.after;
  }
}

static bool is_same_step(const ProofStep *a, const ProofStep *b) {
  return is_same_range(a->range, b->range) && a->step.rule == b->step.rule && a->step.op == b->step.op &&
         a->step.width == b->step.width && a->step.bits == b->step.bits &&
         !memcmp(a->step.operands, b->step.operands, sizeof a->step.operands);
}

/* Copies a step of the formula into the proof, with what it needs. Returns 1 + its place, or 0 without room. */
static uint32_t take_step(Prover *p, uint32_t index, uint32_t depth) {
  if (p->places[index] || !depth) return p->places[index];
  ProofStep step = {.range = p->launched[index]};
  step.is_fixed = is_same_range(range_of_step(p->ranges, index), step.range);
  if (!step.is_fixed) step.step = p->formula[index];
  for (uint32_t i = 0; i < RANGE_STEP_OPERANDS; i++) {
    uint32_t place = step.step.operands[i] ? take_step(p, step.step.operands[i], depth - 1) : 1;
    if (!place) return 0;
    step.step.operands[i] = place - 1;
  }
  uint32_t place = 0;
  while (place < p->steps.count && !is_same_step(&p->steps.items[place], &step)) place++;
  if (place == MAX_STEPS) return 0;
  if (place == p->steps.count) LIST_PUSH(p->k->c, p->steps, step);
  return p->places[index] = place + 1;
}

static bool add_claim(Prover *p, Claim claim) {
  for (uint32_t i = 0; i < p->claims.count; i++) {
    Claim *old = &p->claims.items[i];
    if (old->step != claim.step || old->size != claim.size || old->slot != claim.slot) continue;
    if (claim.low < old->low) old->low = claim.low;
    if (claim.high > old->high) old->high = claim.high;
    return true;
  }
  if (p->claims.count == MAX_CLAIMS) return false;
  LIST_PUSH(p->k->c, p->claims, claim);
  return true;
}

static Claim claim_on(const Object *object, const Store *store, uint32_t step) {
  return (Claim){store->offset, (int64_t)store->offset + store->size, step,
                 object->variable ? object->variable->size : 0, object->slot};
}

/* `step` gives the offsets of the store's base. */
static bool prove_for_launch(Prover *p, const Store *store, uint32_t step) {
  ObjectList objects = sure_objects(p, store->instruction->operands[0]);
  for (uint32_t i = 0; i < objects.count; i++) {
    Claim claim = claim_on(objects.items[i], store, step);
    if (objects.items[i]->variable && !claim.size) return false;
    if (!claim_holds(&claim, p->launched[step], p->k->entry->kernel, p->launch)) return false;
  }
  uint32_t place = objects.count ? take_step(p, step, MAX_STEP_DEPTH) : 0;
  for (uint32_t i = 0; place && i < objects.count; i++)
    if (!add_claim(p, claim_on(objects.items[i], store, place - 1))) return false;
  return place;
}

static void try_launch(Prover *p, StoreList *stores) {
  Compilation *c = p->k->c;
  uint32_t *steps = SCRATCH_ARRAY(c, uint32_t, stores->count), step_count, left = 0;
  for (uint32_t i = 0; i < stores->count; i++)
    steps[i] = range_step_at(p->ranges, stores->items[i].base, stores->items[i].instruction);
  p->formula = range_steps(p->ranges, &step_count);
  p->launched = SCRATCH_ARRAY(c, Range, step_count);
  p->places = SCRATCH_ARRAY(c, uint32_t, step_count);
  for (uint32_t i = 0; i < step_count; i++)
    p->launched[i] = evaluate_range_step(&p->formula[i], p->launched, p->launch);
  for (uint32_t i = 0; i < stores->count; i++)
    if (!prove_for_launch(p, &stores->items[i], steps[i])) stores->items[left++] = stores->items[i];
  stores->count = left;
}

/* The bytes that the instruction writes through its first operand, or 0. */
static uint32_t written_size(Compilation *c, const IrValue *value) {
  if (!ir_op_is(value->op, IR_WRITES) || value->op == IR_ATOMIC_LOAD || value->op == IR_CALL) return 0;
  if (value->op == IR_STORE || ir_ops[value->op].shape == IR_SHAPE_ATOMIC) return ir_size(accessed_type(value));
  if (value->op == IR_COPY || value->op == IR_ZERO) return value->immediate;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (value->operands[i]->type.kind == IR_POINTER)
      compilation_fail(c, "internal: what '%s' writes cannot be contained", ir_ops[value->op].name);
  return 0;
}

static bool has_pointers_to_follow(const IrFunction *function) {
  IR_WALK(value, function) {
    if (ir_op_is(value->op, IR_WRITES)) return true;
  }
  return false;
}

static void prove_function(Prover *p) {
  Container *k = p->k;
  StoreList *stores = &k->unproved[p->function->index];
  Arena mark = scratch_begin(k->c);
  Analyses analyses = analyses_of(p->function);
  p->ranges = require_ranges(&analyses);
  IR_WALK(value, p->function) {
    if (value->op == IR_CALL) pass_rooms(p, value);
    uint32_t size = written_size(k->c, value), offset = 0;
    if (!size) continue;
    Origin origin = origin_of(p, value->operands[0]);
    /* A checked build's probes miss only that. */
    if (k->entry->kernel->checks && !(origin.classes & LOST)) continue;
    Room room = room_of(p, value->operands[0], value);
    if (room.before >= 0 && room.after >= size) continue;
    IrValue *base = pointer_strip_constants(value->operands[0], &offset);
    LIST_PUSH(k->c, *stores, (Store){value, base, (int32_t)offset, size, origin});
  }
  if (p->launch && stores->count) try_launch(p, stores);
  scratch_end(k->c, mark);
}

StoreProof *prove_stores(Container *k, const LaunchFacts *launch) {
  Prover p = {.k = k, .launch = launch, .rooms = SCRATCH_ARRAY(k->c, Room *, k->entry->module->functions.count)};
  for (uint32_t i = k->function_count; i--;) {
    p.function = k->functions[i];
    if (has_pointers_to_follow(p.function)) prove_function(&p);
  }
  if (!p.claims.count) return NULL;
  StoreProof header = {p.steps.count, p.claims.count};
  StoreProof *proof = arena_allocate(k->c, &k->c->arena, 1, store_proof_size(&header));
  *proof = header;
  memcpy(proof->steps, p.steps.items, p.steps.count * sizeof(ProofStep));
  memcpy(proof->steps + p.steps.count, p.claims.items, p.claims.count * sizeof(Claim));
  return proof;
}
