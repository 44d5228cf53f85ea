/* Moves pure instructions out of the loops in which they do not change. Sums are regrouped first, so that their
 * unchanging terms meet.
 *
 *   loop L1 (%i = 0) {                  %t = add %a, %b
 *     use(add (add %a, %i), %b)    =>   loop L1 (%i = 0) {
 *     ...                                 use(add %t, %i) */
#include "compiler/ir/builder.h"
#include "compiler/ir/traits.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"

/* A larger arm of an `if` is likely to be a rare case, whose values would only crowd the loop's registers. */
enum { MAX_SPECULATED_ARM = 48 };
/* A hoisted value lives across all of the loop's branches, and the compiler that follows pays for each such pair. */
enum { MAX_CROSSINGS = 1 << 18 };

typedef struct Hoister {
  IrFunction *function;
  /* The loops around the instruction in hand, outermost first. */
  IrValueList loops;
  /* By id: how many loops hold the definition. It grows with the values that regrouping adds. */
  LIST(uint32_t) levels;
  uint32_t *uses, value_count;
  /* How many more instructions may move. */
  uint32_t allowance;
  bool changed;
} Hoister;

static uint32_t *level_of(Hoister *h, const IrValue *value) {
  while (h->levels.count <= value->id) SCRATCH_PUSH(h->function->module->c, h->levels, 0);
  return &h->levels.items[value->id];
}

static void set_levels(Hoister *h, const IrValueList *values) {
  for (uint32_t i = 0; i < values->count; i++) *level_of(h, values->items[i]) = h->loops.count;
}

/* Moves the instruction as far out as its operands allow, but not to a level below `floor`. */
static IrValue *place(Hoister *h, IrValue *value, uint32_t floor) {
  uint32_t level = h->allowance ? floor : h->loops.count;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (*level_of(h, value->operands[i]) > level) level = *level_of(h, value->operands[i]);
  *level_of(h, value) = level;
  if (level == h->loops.count) return value;
  ir_remove(value);
  ir_insert(h->loops.items[level]->parent, h->loops.items[level], value);
  h->allowance--;
  h->changed = true;
  return value;
}

/* Whether `sum` is used only here, and has one term from outside the loop; if so, which. */
static bool has_outer_term(Hoister *h, const IrValue *sum, uint32_t *term) {
  if (sum->op != IR_ADD || *level_of(h, sum) < h->loops.count) return false;
  if (sum->id < h->value_count && h->uses[sum->id] > 1) return false;
  *term = *level_of(h, sum->operands[1]) < h->loops.count;
  return *level_of(h, sum->operands[*term]) < h->loops.count;
}

static void regroup(Hoister *h, IrValue *value, uint32_t floor) {
  IrBuilder b = ir_builder_before(h->function, value);
  bool is_address = value->op == IR_OFFSET && traits_of(h->function->module)->has_flat_addresses;
  if (value->op != IR_ADD && !is_address) return;
  uint32_t outer = !is_address && *level_of(h, value->operands[1]) < h->loops.count;
  const IrValue *sum = value->operands[!outer];
  uint32_t term;
  if (*level_of(h, value->operands[outer]) == h->loops.count || !has_outer_term(h, sum, &term)) return;
  /* Constants stay outermost, where addresses absorb them. */
  if (ir_is_constant(sum->operands[term]) || ir_is_constant(value->operands[outer])) return;
  IrValue *operands[] = {value->operands[outer], sum->operands[term]};
  value->operands[outer] =
      place(h, ir_emit_immediate(&b, value->op, value->type, value->immediate, 2, operands), floor);
  value->operands[!outer] = sum->operands[!term];
}

/* Cheap instructions may go down to level `floor`, and costly ones to `costly_floor`. */
static void hoist_body(Hoister *h, IrBody *body, uint32_t floor, uint32_t costly_floor) {
  for (IrValue *value = body->first, *next; value; value = next) {
    next = value->next;
    if (ir_op_is(value->op, IR_PURE)) {
      if (floor < h->loops.count && h->allowance) regroup(h, value, floor);
      place(h, value, cost_to_run(h->function->module, value) > value->type.lanes ? costly_floor : floor);
      continue;
    }
    *level_of(h, value) = h->loops.count;
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    set_levels(h, &value->construct->results);
    if (value->op == IR_LOOP) SCRATCH_PUSH(h->function->module->c, h->loops, value);
    set_levels(h, &value->construct->carried);
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      IrBody *inner = ir_body(value, i);
      bool is_rare = value->op == IR_IF && floor < h->loops.count && extent_of(inner).size > MAX_SPECULATED_ARM;
      hoist_body(h, inner, is_rare ? h->loops.count : floor, value->op == IR_IF ? h->loops.count : costly_floor);
    }
    if (value->op == IR_LOOP) h->loops.count--;
  }
}

bool opt_hoist_invariants(IrFunction *function) {
  Hoister h = {.function = function, .uses = ir_count_uses(function), .value_count = function->value_count};
  uint32_t constructs = 1;
  IR_WALK(value, function) constructs += ir_op_is(value->op, IR_CONSTRUCT);
  h.allowance = MAX_CROSSINGS / constructs;
  hoist_body(&h, &function->body, 0, 0);
  return h.changed;
}
