/* Keeps a work-group together on the paths that hold barriers, by predication. An item that would jump away from the
 * others notes where it is going and comes along inactive, with its effects switched off, until the group gets there.
 * Branches that are the same for all stay real, so an early return before a loop of barriers costs one vote.
 *
 *   if (id >= n) return           waiting = id >= n ? ENDED : ACTIVE
 *   store %p, %x            =>    if (waiting == ACTIVE) store %p, %x
 *   barrier                       barrier
 *
 * What counts here is what WGSL can prove, not what is true, so this cannot use analysis/divergence.h. */
#include "compiler/wgsl/barriers/barriers.h"

/* What an item waits for: nothing, the kernel's end, or one of the two labels of a construct. */
enum { ACTIVE, ENDED };
static uint32_t end_label(const IrValue *construct) { return 2 * construct->id + 2; }
/* The next iteration of a loop, or the else of an if. */
static uint32_t inner_label(const IrValue *construct) { return 2 * construct->id + 3; }

typedef struct Facts {
  /* The id of the last barrier in it, or 0. */
  uint32_t last_barrier;
  bool waits_at_end, waits_inside;
  /* Some items may leave it while others stay. */
  bool loses_items;
  /* Of a result or a carried value that inactive items keep while they wait: the variable's address. */
  IrValue *spill;
} Facts;

typedef struct Lockstep {
  Shader *s;
  /* By id. */
  Facts *facts;
  bool *varies;
  bool changed, may_skip_iterations;
  /* The addresses of two variables. */
  IrValue *waiting, *ticket;
  /* Every item may be inactive here. */
  bool may_be_all_inactive;
} Lockstep;

static void mark(Lockstep *l, bool *fact, bool holds) {
  l->changed |= holds && !*fact;
  *fact |= holds;
}

static Facts *facts_of(const Lockstep *l, const IrValue *value) { return &l->facts[value->id]; }

/* It holds no barrier, so the items that are active run it as it stands and inactive items skip it. */
static bool is_guarded(const Lockstep *l, const IrValue *construct) {
  const Facts *facts = facts_of(l, construct);
  return !facts->last_barrier && (construct->op == IR_LOOP || facts->waits_at_end);
}

/* Whether the group can make the jump for real, without passing a place where inactive items wait. */
static bool is_joint(const Lockstep *l, const IrValue *jump) {
  if (jump->target && facts_of(l, jump->target)->waits_inside) return false;
  for (const IrValue *owner = jump->parent->owner; owner != jump->target; owner = owner->parent->owner)
    if (facts_of(l, owner)->waits_at_end || facts_of(l, owner)->waits_inside || is_guarded(l, owner)) return false;
  return true;
}

static bool has_effect(const Lockstep *l, const IrValue *value) {
  const Intrinsic *intrinsic = intrinsic_of(l->s, value);
  return intrinsic ? intrinsic->info->flags & INTRINSIC_WRITES : value->op == IR_CALL && !value->callee->is_pure;
}

static const IrValueList *receivers(const IrValue *jump) {
  return jump->op == IR_BREAK ? &jump->target->construct->results : &jump->target->construct->carried;
}

static bool is_awaited(const Lockstep *l, const IrValue *jump) {
  const Facts *target = facts_of(l, jump->target);
  return jump->op == IR_BREAK ? target->waits_at_end : target->waits_inside;
}

static void analyze_jump(Lockstep *l, const IrValue *jump) {
  for (uint32_t i = 0; i < jump->operand_count; i++)
    mark(l, &l->varies[receivers(jump)->items[i]->id],
         l->varies[jump->operands[i]->id] || is_awaited(l, jump) || is_guarded(l, jump->target));
  if (is_joint(l, jump)) return;
  for (const IrValue *owner = jump->parent->owner; owner != jump->target; owner = owner->parent->owner)
    facts_of(l, owner)->loses_items = true;
  if (!jump->target) return;
  Facts *target = facts_of(l, jump->target);
  target->loses_items = true;
  mark(l, jump->op == IR_BREAK ? &target->waits_at_end : &target->waits_inside, true);
  if (jump->id < target->last_barrier)
    l->may_skip_iterations |= jump->op == IR_CONTINUE || (jump->target->op != IR_LOOP && loops_around(jump->target));
}

static void analyze(Lockstep *l, const IrValue *value) {
  Facts *facts = facts_of(l, value);
  if (ir_op_is(value->op, IR_JUMP)) {
    analyze_jump(l, value);
  } else if (value->op == IR_LOOP) {
    for (uint32_t i = 0; i < value->operand_count; i++)
      mark(l, &l->varies[value->construct->carried.items[i]->id], l->varies[value->operands[i]->id]);
  } else if (value->op == IR_IF) {
    mark(l, &facts->waits_inside, l->varies[value->operands[0]->id]);
    mark(l, &facts->waits_at_end, facts->waits_inside);
    l->may_skip_iterations |= facts->waits_inside && facts->last_barrier && loops_around(value);
  } else {
    mark(l, &l->varies[value->id], has_effect(l, value));
    for (uint32_t i = 0; i < value->operand_count; i++)
      mark(l, &l->varies[value->id], l->varies[value->operands[i]->id]);
  }
}

static IrValue *waits_for(const Lockstep *l, IrBuilder *b, uint32_t label) {
  return ir_binary_bits(b, IR_EQ, ir_load(b, IR_TYPE_I32, l->waiting, 4), label);
}

static void store_if(IrBuilder *b, IrValue *condition, IrValue *address, IrValue *value) {
  if (value->type.kind == IR_BOOL) value = ir_resize(b, value, IR_I32, false);
  ir_store(b, address, ir_select(b, condition, value, ir_load(b, value->type, address, 4)), 4);
}

static void reactivate(const Lockstep *l, IrBuilder *b, uint32_t label) {
  store_if(b, waits_for(l, b, label), l->waiting, ir_i32(b, ACTIVE));
}

static IrValue *spill_of(const Lockstep *l, IrBuilder *b, const IrValue *value) {
  IrValue **spill = &facts_of(l, value)->spill;
  if (!*spill) *spill = ir_address(b, ir_new_private(b->function, value->name, 4, 4));
  return *spill;
}

static void keep(const Lockstep *l, IrBuilder *b, const IrValueList *values, IrValue *const *contents) {
  IrValue *is_active = waits_for(l, b, ACTIVE);
  for (uint32_t i = 0; i < values->count; i++) store_if(b, is_active, spill_of(l, b, values->items[i]), contents[i]);
}

static void reload(const Lockstep *l, IrBuilder *b, IrValueList *values) {
  for (uint32_t i = 0; i < values->count; i++) {
    IrValue *value = values->items[i];
    bool is_boolean = value->type.kind == IR_BOOL;
    IrValue *kept = ir_load(b, is_boolean ? IR_TYPE_I32 : value->type, spill_of(l, b, value), 4);
    ir_replace(value, is_boolean ? ir_binary_bits(b, IR_NE, kept, 0) : kept);
  }
  values->count = 0;
}

/* Makes the items that are active wait for the jump's target. */
static void deactivate(Lockstep *l, IrBuilder *b, const IrValue *jump) {
  if (jump->target) keep(l, b, receivers(jump), jump->operands);
  uint32_t label = !jump->target ? ENDED : jump->op == IR_BREAK ? end_label(jump->target) : inner_label(jump->target);
  store_if(b, waits_for(l, b, ACTIVE), l->waiting, ir_i32(b, label));
  l->may_be_all_inactive = true;
}

/* Where only inactive items can be, any results will do. */
static void leave_with_zeros(IrBuilder *b, IrValue *construct, bool has_results) {
  IrValue *jump = ir_break(b, construct, 0, NULL);
  const IrValueList *results = &construct->construct->results;
  for (uint32_t i = 0; has_results && i < results->count; i++)
    ir_add_operand(b->function, jump, ir_constant(b, results->items[i]->type, 0));
}

static void leave(const Lockstep *l, IrBuilder *b, IrValue *construct) {
  leave_with_zeros(b, construct, !facts_of(l, construct)->waits_at_end);
}

static void step_jump(Lockstep *l, IrValue *jump) {
  IrBuilder b = ir_builder_before(l->s->entry, jump);
  IrValue *owner = jump->parent->owner;
  bool is_real = is_joint(l, jump);
  if (jump->target ? is_awaited(l, jump) : !is_real) {
    deactivate(l, &b, jump);
    jump->operand_count = 0;
  }
  if (is_real) return;
  if (owner->op == IR_LOOP && facts_of(l, owner)->waits_inside) {
    reactivate(l, &b, inner_label(owner));
    ir_continue(&b, owner, 0, NULL);
  } else {
    leave(l, &b, owner);
  }
  ir_remove(jump);
}

static void guard_instruction(const Lockstep *l, IrValue *call) {
  IrBuilder b = ir_builder_before(l->s->entry, call);
  IrValue *guard = ir_begin_if(&b, waits_for(l, &b, ACTIVE));
  IrValue *copy = ir_call(&b, call->callee, call->operand_count, call->operands);
  bool has_value = call->type.kind != IR_VOID;
  ir_replace(call, has_value ? ir_add_result(b.function, guard, call->type) : copy);
  ir_break(&b, guard, has_value, &copy);
  ir_begin_else(&b, guard);
  leave_with_zeros(&b, guard, true);
}

static void divert_escapes(Lockstep *l, const IrValue *construct, const IrValue *guarded, IrValue *guard) {
  for (uint32_t i = 0; i < ir_body_count(construct); i++) {
    IrValue *jump = ir_body(construct, i)->last;
    IR_EACH(value, ir_body(construct, i)) divert_escapes(l, value, guarded, guard);
    if (jump->target && jump->target->id >= guarded->id) continue;
    IrBuilder b = ir_builder_before(l->s->entry, jump);
    deactivate(l, &b, jump);
    leave_with_zeros(&b, guard, true);
    ir_remove(jump);
  }
}

static void guard_construct(Lockstep *l, IrValue *construct) {
  IrBuilder b = ir_builder_before(l->s->entry, construct);
  IrValue *guard = ir_begin_if(&b, waits_for(l, &b, ACTIVE));
  ir_remove(construct);
  ir_insert(b.body, NULL, construct);
  IrValueList *results = &construct->construct->results, outside = *results;
  *results = (IrValueList){0};
  for (uint32_t i = 0; i < outside.count; i++) {
    ir_add_result(b.function, construct, outside.items[i]->type);
    ir_replace(outside.items[i], ir_add_result(b.function, guard, outside.items[i]->type));
  }
  ir_break(&b, guard, results->count, results->items);
  ir_begin_else(&b, guard);
  leave_with_zeros(&b, guard, true);
  divert_escapes(l, construct, construct, guard);
}

static void step_body(Lockstep *l, IrValue *first);

/* Inactive items alone must not run a loop: it might never end. */
static void step_loop(Lockstep *l, IrValue *loop) {
  const Facts *facts = facts_of(l, loop);
  IrValue *first = ir_body(loop, 0)->first;
  IrBuilder before = ir_builder_before(l->s->entry, loop), head = ir_builder_before(l->s->entry, first);
  if (facts->loses_items || l->may_be_all_inactive) {
    IrBuilder *b = facts->loses_items ? &head : &before;
    IrValue *are_all_inactive = ir_unary(b, IR_NOT, vote(l->s, b, l->ticket, waits_for(l, b, ACTIVE)));
    IrValue *branch = ir_begin_if(&head, are_all_inactive);
    leave(l, &head, loop);
    ir_end(&head, branch);
  }
  l->may_be_all_inactive = false;
  step_body(l, first);
  if (!facts->waits_inside) return;
  keep(l, &before, &loop->construct->carried, loop->operands);
  loop->operand_count = 0;
  head = ir_builder_before(l->s->entry, ir_body(loop, 0)->first);
  reload(l, &head, &loop->construct->carried);
}

/* The group runs one side and then the other. `after` is behind the branch. */
static void step_both_sides(Lockstep *l, IrValue *branch, IrBuilder *after) {
  IrBuilder b = ir_builder_before(l->s->entry, branch);
  IrValue *declines = ir_binary(&b, IR_AND, waits_for(l, &b, ACTIVE), ir_unary(&b, IR_NOT, branch->operands[0]));
  store_if(&b, declines, l->waiting, ir_i32(&b, inner_label(branch)));
  branch->operands[0] = ir_bool(&b, true);
  for (uint32_t i = 0; i < 2; i++) {
    l->may_be_all_inactive = true;
    step_body(l, ir_body(branch, i)->first);
  }
  reactivate(l, after, inner_label(branch));
  IrValue *block = ir_begin_block(after);
  ir_move_rest(ir_body(branch, 1)->first, after->body, NULL);
  after->body->last->target = block;
  ir_end(after, block);
  ir_begin_else(&b, branch);
  ir_break(&b, branch, 0, NULL);
}

static void step_construct(Lockstep *l, IrValue *construct) {
  const Facts *facts = facts_of(l, construct);
  IrBuilder after = ir_builder_before(l->s->entry, construct->next);
  bool was_all_inactive = l->may_be_all_inactive;
  if (construct->op == IR_LOOP) {
    step_loop(l, construct);
  } else if (facts->waits_inside) {
    step_both_sides(l, construct, &after);
  } else {
    for (uint32_t i = 0; i < ir_body_count(construct); i++) {
      l->may_be_all_inactive = was_all_inactive;
      step_body(l, ir_body(construct, i)->first);
    }
  }
  l->may_be_all_inactive = was_all_inactive || facts->loses_items;
  if (!facts->waits_at_end) return;
  reactivate(l, &after, end_label(construct));
  reload(l, &after, &construct->construct->results);
}

static void step_body(Lockstep *l, IrValue *first) {
  for (IrValue *value = first, *next; value; value = next) {
    next = value->next;
    if (ir_op_is(value->op, IR_JUMP))
      step_jump(l, value);
    else if (ir_op_is(value->op, IR_CONSTRUCT))
      (is_guarded(l, value) ? guard_construct : step_construct)(l, value);
    else if (has_effect(l, value))
      guard_instruction(l, value);
  }
}

bool run_in_lockstep(Shader *s) {
  IrFunction *entry = s->entry;
  ir_renumber(entry);
  Arena mark = scratch_begin(s->c);
  Lockstep l = {.s = s, .facts = SCRATCH_ARRAY(s->c, Facts, entry->value_count), .varies = find_varying_calls(s)};
  IR_WALK(value, entry) {
    for (const IrValue *owner = value; value->op == IR_BARRIER && (owner = owner->parent->owner);)
      facts_of(&l, owner)->last_barrier = value->id;
  }
  do {
    l.changed = false;
    IR_WALK(value, entry) analyze(&l, value);
  } while (l.changed);
  /* Lockstep is just what the barriers of sub-groups need. */
  l.may_skip_iterations &= !s->launch->kernel->uses_sub_groups;
  if (!l.may_skip_iterations) {
    IrValue *first = entry->body.first;
    IrBuilder b = ir_builder_before(entry, first);
    l.waiting = ir_address(&b, ir_new_private(entry, "waiting", 4, 4));
    l.ticket = ir_address(&b, ir_new_private(entry, "ticket", 4, 4));
    ir_store(&b, l.waiting, ir_i32(&b, ACTIVE), 4);
    ir_store(&b, l.ticket, ir_i32(&b, 0), 4);
    step_body(&l, first);
    ir_resolve_all(entry);
  }
  scratch_end(s->c, mark);
  return !l.may_skip_iterations;
}
