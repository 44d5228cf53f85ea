/* Decides how each value that is live at a barrier gets to the other side: computed again if that is cheap, else
 * stored once for the group, once for a step, or for each work-item. */
#include "compiler/wasm/unit.h"

enum { MAX_RECOMPUTED = 32, MAX_COPIES = 4 };

typedef struct Finder {
  Unit *unit;
  LiveValues found;
  Divergence in_group, in_row;
  /* By id: the value, and how many instructions it takes to compute again, or 0 if it is not worth that. */
  IrValue **values;
  uint32_t *costs;
  /* By id: the barriers up to it, and whether work-items at one barrier may be in different iterations around it. */
  uint32_t *barriers_before;
  bool *is_out_of_step;
} Finder;

static void list_values(Finder *f, const IrValueList *list) {
  for (uint32_t i = 0; i < list->count; i++) f->values[list->items[i]->id] = list->items[i];
}

uint32_t *find_last_uses(const IrFunction *function) {
  uint32_t *last_uses = SCRATCH_ARRAY(function->module->c, uint32_t, function->value_count);
  IR_WALK(user, function) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
      uint32_t id = user->operands[i]->id;
      uint32_t last = user->id;
      for (const IrValue *outer = user->parent->owner; outer && outer->id > id; outer = outer->parent->owner)
        if (outer->op == IR_LOOP) last = ir_body(outer, 0)->last->id;
      if (last > last_uses[id]) last_uses[id] = last;
    }
  }
  return last_uses;
}

static uint32_t cost_to_recompute(const Finder *f, const IrValue *value) {
  if (!ir_op_is(value->op, IR_PURE) || ir_op_is(value->op, IR_SLOW)) return 0;
  /* Without lanes every value looks uniform, but then it is only worth it for one that follows from the ids. */
  bool takes_kept = f->unit->width > 1 || !ir_is_float(value->type);
  uint32_t cost = 1;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrValue *operand = value->operands[i];
    bool is_shared = is_uniform(variation_of(&f->in_group, operand)) && takes_kept;
    if (!f->costs[operand->id] && !is_shared && !ir_op_is(operand->op, IR_LEAF)) return 0;
    cost += f->costs[operand->id];
  }
  bool is_cheap = !is_varying(variation_of(&f->in_row, value)) || cost <= 3;
  return is_cheap && cost <= MAX_RECOMPUTED ? cost : 0;
}

static void check_barrier(Finder *f, const IrValue *barrier) {
  const IrValue *loop = NULL;
  f->found.may_straggle |= may_be_missed(&f->in_group, barrier, &loop);
  if (!loop || f->is_out_of_step[loop->id]) return;
  for (uint32_t id = loop->id; id < ir_body(loop, 0)->last->id; id++) f->is_out_of_step[id] = true;
}

static void add_barrier_before(IrFunction *function, IrValue *value) {
  IrBuilder b = ir_builder_before(function, value);
  ir_emit(&b, IR_BARRIER, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(&b, 0)});
}

/* Native CPU drivers start a loop of barriers with one of their own, and programs count on that when they set up local
 * memory before such a loop. `has_stored` tracks the stores to it since the last barrier. Returns whether the body has
 * a barrier. */
static bool finish_set_ups(const Divergence *in_group, const IrBody *body, bool *has_stored) {
  bool has_barrier = false;
  IR_EACH(value, body) {
    if (value->op == IR_STORE && value->operands[0]->type.space == IR_LOCAL) *has_stored = true;
    if (value->op == IR_BARRIER) *has_stored = false;
    has_barrier |= value->op == IR_BARRIER;
    bool before = *has_stored, after = false;
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      bool inside = before && value->op != IR_LOOP;
      bool waits = finish_set_ups(in_group, ir_body(value, i), &inside);
      if (waits && before && value->op == IR_LOOP && !may_be_missed(in_group, value, &(const IrValue *){NULL}))
        add_barrier_before(in_group->function, value);
      *has_stored = after |= inside || (before && !waits);
      has_barrier |= waits;
    }
  }
  return has_barrier;
}

/* Code is copied into the region of each barrier that leads to it. One more barrier, where all work-items pass anyway,
 * keeps those few. Takes and returns the number of regions that run on. */
static uint32_t limit_copies(const Divergence *in_group, const IrBody *body, uint32_t regions) {
  IR_EACH(value, body) {
    const IrValue *loop = NULL;
    if (regions > MAX_COPIES && value->op != IR_BARRIER && !may_be_missed(in_group, value, &loop)) {
      add_barrier_before(in_group->function, value);
      regions = 1;
    }
    if (value->op == IR_BARRIER) regions = 1;
    uint32_t from_inside = 0;
    for (uint32_t i = 0; i < ir_body_count(value); i++) from_inside += limit_copies(in_group, ir_body(value, i), 0);
    regions += from_inside;
  }
  return regions;
}

static uint32_t reserve(uint32_t *end, IrType type) {
  uint32_t size = type.kind == IR_BOOL || ir_size(type) < 4 ? 4 * type.lanes : ir_size(type);
  uint32_t offset = align_up(*end, size >= 16 ? 16 : 4);
  *end = offset + size;
  return offset;
}

static void keep(Finder *f, IrValue *value, LiveValue *live) {
  Variation variation = variation_of(&f->in_row, value);
  bool is_in_step = !f->is_out_of_step[value->id];
  if (is_in_step && is_uniform(variation_of(&f->in_group, value))) {
    live->keeping = KEPT_BY_GROUP;
    live->offset = reserve(&f->unit->frames_start, value->type);
  } else {
    /* The divergence take private pointers to be the same in every lane. */
    bool is_line = variation.kind == VARIATION_LINEAR && !variation.factor && f->unit->granule;
    live->keeping = is_in_step && is_line ? KEPT_BY_STEP : KEPT_BY_ITEM;
    live->offset = reserve(&f->unit->needs.item_bytes, value->type);
    live->stride = (uint32_t)variation.stride;
  }
  SCRATCH_PUSH(f->unit->c, f->found.kept, value);
}

/* Users come before their operands, as a value that is computed again keeps those alive instead. */
static void decide(Finder *f) {
  for (uint32_t id = f->unit->entry->value_count; id--;) {
    IrValue *value = f->values[id];
    LiveValue *live = &f->found.values[id];
    if (!value || !live->last_use || f->barriers_before[live->last_use - 1] == f->barriers_before[id]) continue;
    if (!f->costs[id]) {
      keep(f, value, live);
      continue;
    }
    live->keeping = RECOMPUTED;
    for (uint32_t i = 0; i < value->operand_count; i++) {
      LiveValue *operand = &f->found.values[value->operands[i]->id];
      if (operand->last_use < live->last_use) operand->last_use = live->last_use;
    }
  }
}

LiveValues find_live_values(Unit *unit) {
  Compilation *c = unit->c;
  IrFunction *entry = unit->entry;
  Finder f = {.unit = unit};
  if (entry->has_barrier) {
    f.in_group = analyze_divergence(entry, SCOPE_GROUP, WASM_MAX_WIDTH, NULL);
    finish_set_ups(&f.in_group, &entry->body, &(bool){false});
    limit_copies(&f.in_group, &entry->body, 1);
  }
  IR_WALK(value, entry) if (value->op == IR_BARRIER) SCRATCH_PUSH(c, f.found.barriers, value);
  ir_renumber(entry);
  uint32_t count = entry->value_count;
  f.found.values = SCRATCH_ARRAY(c, LiveValue, count);
  if (!f.found.barriers.count) return f.found;

  f.in_group = analyze_divergence(entry, SCOPE_GROUP, WASM_MAX_WIDTH, NULL);
  f.in_row = analyze_divergence(entry, SCOPE_ROW, unit->width > 1 ? unit->width : 4, NULL);
  f.values = SCRATCH_ARRAY(c, IrValue *, count);
  f.costs = SCRATCH_ARRAY(c, uint32_t, count);
  f.barriers_before = SCRATCH_ARRAY(c, uint32_t, count);
  f.is_out_of_step = SCRATCH_ARRAY(c, bool, count);
  IR_WALK(value, entry) {
    f.values[value->id] = value;
    f.costs[value->id] = cost_to_recompute(&f, value);
    if (value->op == IR_BARRIER) check_barrier(&f, value);
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    list_values(&f, &value->construct->carried);
    list_values(&f, &value->construct->results);
  }
  for (uint32_t id = 1; id < count; id++)
    f.barriers_before[id] = f.barriers_before[id - 1] + (f.values[id] && f.values[id]->op == IR_BARRIER);
  const uint32_t *last_uses = find_last_uses(entry);
  for (uint32_t id = 0; id < count; id++) f.found.values[id].last_use = last_uses[id];
  decide(&f);
  if (f.found.may_straggle) f.found.place_offset = reserve(&unit->needs.item_bytes, IR_TYPE_I32);
  return f.found;
}
