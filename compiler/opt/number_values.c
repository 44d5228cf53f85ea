/* Reuses an equal value that is already visible: a pure instruction or `if`, a load, what a store has just written, or
 * the condition of a branch that was taken to get here.
 *
 *   store %p, %x                          store %p, %x
 *   if %c { use(load %p, %c) }      =>    if %c { use(%x, true) } */
#include "compiler/analysis/aliases.h"
#include "compiler/ir/builder.h"
#include "compiler/opt/opt.h"

/* A load is compared with this many writes at most, which keeps the pass linear. */
enum { WRITES_CHECKED = 96 };
enum { MAX_CHOICE_SIZE = 24, MAX_COMPARED_CHOICES = 8 };

typedef struct Entry {
  /* A store stands for a load of what it wrote, and a branch's entry has only a condition. */
  IrValue *value, *condition;
  uint32_t hash, older, writes_before;
} Entry;

typedef struct Numberer {
  IrFunction *function;
  /* A stack, whose entries chain to older ones of their bucket. Links count from 1. */
  LIST(Entry) entries;
  uint32_t *buckets, bucket_mask;
  /* By id. */
  IrValue **truths;
  const Origin *origins;
  uint64_t *changed_inside;
  LIST(Footprint) writes;
  bool changed;
} Numberer;

static bool is_access(const IrValue *value) { return value->op == IR_LOAD || value->op == IR_STORE; }
static bool is_pure(const IrValue *value) {
  return value->op == IR_CALL ? value->callee->is_pure : ir_op_is(value->op, IR_PURE);
}
static IrValue *given(IrValue *value) { return value->op == IR_STORE ? value->operands[1] : value; }

static uint32_t hash_of(const IrValue *value) {
  if (is_access(value) || value->op == IR_IF) return value->operands[0]->id * 0x9e3779b1U;
  uint32_t hash = value->op * 31U + (value->op == IR_CALL ? value->callee->index : value->immediate) * 977U;
  uint32_t factor = ir_op_is(value->op, IR_COMMUTES) ? 1 : 33;
  uint32_t operands = 0;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    uint32_t mixed = value->operands[i]->id * 0x85ebca6bU;
    operands = operands * factor + (mixed ^ mixed >> 13);
  }
  return (hash + operands) * 0x9e3779b1U;
}

/* How far into its arm an operand is defined, from 1; 0 if it comes from outside. */
static uint32_t place_in(const IrBody *arm, const IrValue *operand) {
  uint32_t place = 0;
  for (const IrValue *value = operand; operand->parent == arm && value; value = value->previous) place++;
  return place;
}

/* An `if` that only picks between two short computations, as a function's rare case does. */
static bool is_pure_choice(const IrValue *branch) {
  for (uint32_t i = 0, size = 0; i < 2; i++) {
    IR_EACH(value, ir_body(branch, i)) {
      bool fits = value->next ? is_pure(value) : value->op == IR_BREAK && value->target == branch;
      if (!fits || ++size > MAX_CHOICE_SIZE) return false;
    }
  }
  return branch->construct->results.count;
}

static bool are_equal_arms(const IrBody *old_arm, const IrBody *arm) {
  for (const IrValue *old = old_arm->first, *value = arm->first; value; old = old->next, value = value->next) {
    if (old->op != value->op || !ir_same_type(old->type, value->type) || old->operand_count != value->operand_count)
      return false;
    if (value->op == IR_CALL ? old->callee != value->callee : old->immediate != value->immediate) return false;
    for (uint32_t i = 0; i < value->operand_count; i++) {
      uint32_t place = place_in(arm, value->operands[i]);
      if (place ? place != place_in(old_arm, old->operands[i]) : old->operands[i] != value->operands[i]) return false;
    }
  }
  return true;
}

static bool is_equal(IrValue *old, IrValue *value) {
  if (value->op == IR_IF)
    return old->op == IR_IF && old->operands[0] == value->operands[0] &&
           are_equal_arms(ir_body(old, 0), ir_body(value, 0)) && are_equal_arms(ir_body(old, 1), ir_body(value, 1));
  if (!ir_same_type(given(old)->type, value->type)) return false;
  if (is_access(value)) return is_access(old) && old->operands[0] == value->operands[0];
  if (old->op != value->op || old->operand_count != value->operand_count) return false;
  if (value->op == IR_CALL ? old->callee != value->callee : old->immediate != value->immediate) return false;
  if (ir_op_is(value->op, IR_COMMUTES) && old->operands[0] == value->operands[1])
    return old->operands[1] == value->operands[0];
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (old->operands[i] != value->operands[i]) return false;
  return true;
}

static bool is_still_in_memory(const Numberer *n, const Entry *entry) {
  Footprint footprint = alias_footprint(entry->value, n->origins);
  if (!footprint.classes) return true;
  if (n->writes.count - entry->writes_before > WRITES_CHECKED) return false;
  for (uint32_t i = entry->writes_before; i < n->writes.count; i++)
    if (alias_may_overlap(footprint, n->writes.items[i])) return false;
  return true;
}

static uint32_t *bucket_of(const Numberer *n, uint32_t hash) { return &n->buckets[(hash >> 8) & n->bucket_mask]; }

static IrValue *find(const Numberer *n, IrValue *value, uint32_t hash) {
  for (uint32_t link = *bucket_of(n, hash), compared = 0; link && compared < MAX_COMPARED_CHOICES;) {
    compared += value->op == IR_IF;
    const Entry *entry = &n->entries.items[link - 1];
    if (entry->hash == hash && is_equal(entry->value, value))
      return !is_access(value) || is_still_in_memory(n, entry) ? given(entry->value) : NULL;
    link = entry->older;
  }
  return NULL;
}

static void remember(Numberer *n, IrValue *value, uint32_t hash) {
  uint32_t *bucket = bucket_of(n, hash);
  SCRATCH_PUSH(n->function->module->c, n->entries, (Entry){value, NULL, hash, *bucket, n->writes.count});
  *bucket = n->entries.count;
}

static void assume(Numberer *n, IrValue *condition, bool truth, uint32_t depth) {
  if (ir_is_constant(condition) || n->truths[condition->id]) return;
  IrBuilder b = {.function = n->function};
  n->truths[condition->id] = ir_bool(&b, truth);
  SCRATCH_PUSH(n->function->module->c, n->entries, (Entry){.condition = condition});
  if (depth < 4 && (condition->op == IR_NOT || condition->op == (truth ? IR_AND : IR_OR)))
    for (uint32_t i = 0; i < condition->operand_count; i++)
      assume(n, condition->operands[i], truth != (condition->op == IR_NOT), depth + 1);
}

static void forget_since(Numberer *n, uint32_t count) {
  while (n->entries.count > count) {
    const Entry *entry = &n->entries.items[--n->entries.count];
    if (entry->condition)
      n->truths[entry->condition->id] = NULL;
    else
      *bucket_of(n, entry->hash) = entry->older;
  }
}

static void note_write(Numberer *n, Footprint footprint) {
  if (footprint.classes) SCRATCH_PUSH(n->function->module->c, n->writes, footprint);
}

static void number_instruction(Numberer *n, IrValue *value) {
  if (value->op == IR_STORE)
    note_write(n, alias_footprint(value, n->origins));
  else
    note_write(n, (Footprint){.classes = alias_changed_by(value, n->origins)});
  if (!is_pure(value) && (!is_access(value) || (value->flags & IR_VOLATILE))) return;
  uint32_t hash = hash_of(value);
  IrValue *old = value->op == IR_STORE ? NULL : find(n, value, hash);
  if (old)
    ir_replace(value, old);
  else
    remember(n, value, hash);
  n->changed |= old != NULL;
}

static void number_choice(Numberer *n, IrValue *branch) {
  uint32_t hash = hash_of(branch);
  const IrValue *old = find(n, branch, hash);
  if (!old) remember(n, branch, hash);
  const IrValueList *results = &branch->construct->results;
  for (uint32_t i = 0; old && i < results->count; i++)
    if (!results->items[i]->replacement) ir_replace(results->items[i], old->construct->results.items[i]);
  n->changed |= old != NULL;
}

static bool holds_break_to(const IrBody *body, const IrValue *target) {
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_CONSTRUCT) || (value->op == IR_BREAK && value->target == target)) return true;
  }
  return false;
}

static void number_body(Numberer *n, IrBody *body) {
  IR_EACH(value, body) {
    ir_resolve_operands(value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
      IrValue *truth = n->truths[value->operands[i]->id];
      if (truth) value->operands[i] = truth;
      n->changed |= truth != NULL;
    }
    if (!ir_op_is(value->op, IR_CONSTRUCT)) {
      number_instruction(n, value);
      continue;
    }
    if (value->op == IR_LOOP) note_write(n, (Footprint){.classes = n->changed_inside[value->id]});
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      uint32_t count = n->entries.count;
      if (value->op == IR_IF) assume(n, value->operands[0], i == 0, 0);
      number_body(n, ir_body(value, i));
      forget_since(n, count);
    }
    if (value->op == IR_IF && is_pure_choice(value)) number_choice(n, value);
    for (uint32_t i = 0; i < 2 && value->op == IR_IF; i++)
      if (!holds_break_to(ir_body(value, i), value)) assume(n, value->operands[0], i == 1, 0);
  }
}

static uint64_t find_changes(const Numberer *n, const IrBody *body) {
  uint64_t changed = 0;
  IR_EACH(value, body) {
    for (uint32_t i = 0; i < ir_body_count(value); i++)
      n->changed_inside[value->id] |= find_changes(n, ir_body(value, i));
    changed |= n->changed_inside[value->id] | alias_changed_by(value, n->origins);
  }
  return changed;
}

bool opt_number_values(IrFunction *function) {
  Compilation *c = function->module->c;
  /* The two truths need ids before the tables are made. */
  IrBuilder b = {.function = function};
  for (uint32_t truth = 0; truth < 2; truth++) ir_bool(&b, truth);
  uint32_t bucket_count = 16;
  while (bucket_count < function->value_count) bucket_count *= 2;
  Numberer n = {.function = function,
                .buckets = SCRATCH_ARRAY(c, uint32_t, bucket_count),
                .bucket_mask = bucket_count - 1,
                .truths = SCRATCH_ARRAY(c, IrValue *, function->value_count),
                .origins = alias_classes(function),
                .changed_inside = SCRATCH_ARRAY(c, uint64_t, function->value_count)};
  find_changes(&n, &function->body);
  number_body(&n, &function->body);
  return n.changed;
}
