/* Splits the entry at its barriers. A region is a copy of all the code that a work-item can run from one barrier, or
 * from the start, until it meets the next, inside the loops over the group's work-items.
 *
 * To start in the middle of a loop, a region runs the rest of that iteration and then a copy of the whole loop. */
#include "compiler/kernel/sub_groups.h"
#include "compiler/wasm/unit.h"

/* Many barriers that can each be skipped make many long regions. */
enum { MAX_COPIED_INSTRUCTIONS = 2000000 };

/* What one region has made of a value or a construct. */
typedef struct Copy {
  uint32_t region;
  /* The latest copy, and the value that an earlier region left. */
  IrValue *latest, *inherited;
  /* Of a loop: the block that stands for the rest of its iteration, while that is being copied. */
  IrValue *iteration;
  /* Whether any copied jump reaches the construct's end, or the end of that block. */
  bool is_left, is_continued;
} Copy;

typedef struct Splitter {
  Unit *unit;
  LiveValues live;
  /* By a barrier's id: the region after it. */
  uint32_t *region_numbers;
  uint32_t copied;

  Step step;
  IrValue *block;
  /* A work-item leaves the region by a break of `finished`. What it needs from earlier ones is made before that. */
  IrValue *finished, *first_loop;
  uint32_t region;
  /* By id. */
  Copy *copies;
} Splitter;

static Copy *copy_of(const Splitter *s, const IrValue *original) {
  Copy *copy = &s->copies[original->id];
  if (copy->region != s->region) *copy = (Copy){.region = s->region};
  return copy;
}

static IrType stored_type(IrType type) {
  return type.kind == IR_BOOL || ir_size(type) < 4 ? ir_type(IR_I32, type.lanes) : type;
}

/* Each component of a vector has its own row of lanes. */
static IrValue *slot_address(const Splitter *s, IrBuilder *b, const LiveValue *live, uint32_t offset, IrType type) {
  if (live->keeping == KEPT_BY_GROUP) return state_address(s->unit, b, live->offset + offset);
  IrValue *row = live->keeping == KEPT_BY_ITEM ? ir_offset(b, s->block, s->step.lane, ir_size(type)) : s->block;
  return ir_offset_bytes(b, row, (live->offset + offset) * s->unit->width);
}

static uint32_t piece_count(const Splitter *s, IrType type) { return s->unit->width > 1 ? type.lanes : 1; }

static IrValue *along_lanes(const Splitter *s, IrBuilder *b, IrValue *value, uint32_t stride) {
  if (value->type.kind == IR_POINTER) return ir_offset(b, value, ir_binary_bits(b, IR_MUL, s->step.lane, stride), 1);
  return ir_binary(b, IR_ADD, value, ir_binary_bits(b, IR_MUL, s->step.lane, stride));
}

static void store_slot(Splitter *s, const LiveValue *live, IrValue *value) {
  IrBuilder *b = &s->step.b;
  if (live->keeping == KEPT_BY_STEP && live->stride) value = along_lanes(s, b, value, 0 - live->stride);
  value = ir_convert(b, IR_ZEXT, stored_type(value->type), value);
  uint32_t count = piece_count(s, value->type);
  for (uint32_t i = 0; i < count; i++) {
    IrValue *piece = count > 1 ? ir_extract(b, value, i) : value;
    ir_store(b, slot_address(s, b, live, i * ir_size(piece->type), piece->type), piece, 4)->flags = IR_IDEMPOTENT;
  }
}

static IrValue *load_slot(const Splitter *s, IrBuilder *b, const LiveValue *live, IrType type) {
  IrType stored = stored_type(type);
  uint32_t count = piece_count(s, type);
  IrType piece = count > 1 ? ir_lane_type(stored) : stored;
  IrValue *pieces[IR_MAX_LANES] = {0};
  for (uint32_t i = 0; i < count; i++)
    pieces[i] = ir_load(b, piece, slot_address(s, b, live, i * ir_size(piece), piece), 4);
  IrValue *value = ir_vector(b, count, pieces);
  value = type.kind == IR_BOOL ? ir_binary_bits(b, IR_NE, value, 0) : ir_convert(b, IR_NARROW, type, value);
  return live->keeping == KEPT_BY_STEP && live->stride ? along_lanes(s, b, value, live->stride) : value;
}

typedef IrValue *Lookup(Splitter *s, IrBuilder *b, IrValue *original);

static IrValue *copy_instruction(Splitter *s, IrBuilder *b, const IrValue *original, Lookup *lookup) {
  IrValue *copy = step_query(&s->step, original);
  if (copy) return copy;
  if (++s->copied > MAX_COPIED_INSTRUCTIONS)
    compilation_fail(s->unit->c, "kernel '%s' has too much code between barriers that it may skip",
                     s->unit->entry->name);
  copy = ir_new_value(b->function, original->op, original->type, original->operand_count);
  for (uint32_t i = 0; i < original->operand_count; i++) copy->operands[i] = lookup(s, b, original->operands[i]);
  copy->flags = original->flags;
  copy->position = original->position;
  if (original->op == IR_CALL) {
    copy->callee = original->callee;
  } else if (!ir_op_is(original->op, IR_CONSTRUCT)) {
    copy->immediate = original->immediate;
    copy->align = original->align;
  }
  ir_insert(b->body, b->before, copy);
  return copy;
}

static IrValue *inherit(Splitter *s, IrBuilder *user, IrValue *original) {
  if (ir_is_constant(original)) return ir_constant(user, original->type, original->bits);
  IrValue **value = &copy_of(s, original)->inherited;
  if (*value) return *value;
  const LiveValue *live = &s->live.values[original->id];
  /* A step may store the group's next value while others still need this one, so it is read before them all. */
  IrBuilder b = ir_builder_before(user->function, live->keeping == KEPT_BY_GROUP ? s->first_loop : s->finished);
  if (original->op != IR_ADDRESS)
    *value = live->keeping == RECOMPUTED ? copy_instruction(s, &b, original, inherit)
                                         : load_slot(s, &b, live, original->type);
  else if (original->variable->space == IR_PRIVATE)
    *value = private_address(s->unit, &b, original->variable, s->block);
  else
    *value = ir_address(&b, original->variable);
  return *value;
}

static IrValue *look_up(Splitter *s, IrBuilder *b, IrValue *original) {
  return copy_of(s, original)->latest ? copy_of(s, original)->latest : inherit(s, b, original);
}

static LiveValue place_slot(const Splitter *s) {
  return (LiveValue){.keeping = KEPT_BY_ITEM, .offset = s->live.place_offset};
}

/* In lockstep, regions are numbered from the last barrier to the first, and the highest that is named runs next. */
static void name_next_region(Splitter *s, IrValue *number) {
  IrBuilder *b = &s->step.b;
  IrValue *word = state_address(s->unit, b, STATE_NEXT_REGION);
  if (s->unit->runs_in_lockstep && s->live.may_straggle) {
    if (s->unit->width > 1 && !ir_is_constant(number))
      number = ir_emit_immediate(b, IR_SUB_GROUP_REDUCE, IR_TYPE_I32, REDUCE_MAX, 1, &number);
    number = ir_binary(b, IR_UMAX, number, ir_load(b, IR_TYPE_I32, word, 4));
  }
  ir_store(b, word, number, 4)->flags = IR_IDEMPOTENT;
}

static const IrValue *barrier_before(const Splitter *s, uint32_t region) {
  const IrValueList *barriers = &s->live.barriers;
  return barriers->items[s->unit->runs_in_lockstep ? barriers->count - region : region - 1];
}

/* Region 0 stands for the kernel's end. */
static void finish(Splitter *s, uint32_t next_region) {
  IrBuilder *b = &s->step.b;
  LiveValue place = place_slot(s);
  if (s->live.may_straggle) store_slot(s, &place, ir_i32(b, next_region));
  if (next_region) name_next_region(s, ir_i32(b, next_region));
  ir_break(b, s->finished, 0, NULL);
}

static void stop_at(Splitter *s, const IrValue *barrier) {
  for (uint32_t i = 0; i < s->live.kept.count; i++) {
    const IrValue *kept = s->live.kept.items[i];
    const LiveValue *live = &s->live.values[kept->id];
    if (kept->id < barrier->id && barrier->id < live->last_use && copy_of(s, kept)->latest)
      store_slot(s, live, copy_of(s, kept)->latest);
  }
  finish(s, s->region_numbers[barrier->id]);
}

static void copy_jump(Splitter *s, const IrValue *jump) {
  Copy *target = copy_of(s, jump->target);
  IrValue *copy = copy_instruction(s, &s->step.b, jump, look_up);
  bool ends_iteration = jump->op == IR_CONTINUE && target->iteration;
  copy->target = ends_iteration ? target->iteration : target->latest;
  target->is_continued |= ends_iteration;
  target->is_left |= jump->op == IR_BREAK;
  if (ends_iteration) copy->op = IR_BREAK;
}

static void add_results(Splitter *s, IrValue *copy, const IrValueList *originals) {
  for (uint32_t i = 0; i < originals->count; i++)
    copy_of(s, originals->items[i])->latest = ir_add_result(s->step.b.function, copy, originals->items[i]->type);
}

static void copy_from(Splitter *s, const IrValue *value);

/* The operands of `copy` are set. */
static void copy_bodies(Splitter *s, const IrValue *original, IrValue *copy) {
  IrBuilder *b = &s->step.b;
  const IrValueList *carried = &original->construct->carried;
  copy_of(s, original)->latest = copy;
  copy_of(s, original)->is_left = false;
  if (copy->op == IR_LOOP) copy->operand_count = 0;
  for (uint32_t i = 0; i < carried->count; i++)
    copy_of(s, carried->items[i])->latest = ir_add_carried(b->function, copy, copy->operands[i]);
  for (uint32_t i = 0; i < ir_body_count(original); i++) {
    *b = ir_builder_at_end(b->function, ir_body(copy, i));
    copy_from(s, ir_body(original, i)->first);
  }
  ir_end(b, copy);
  add_results(s, copy, &original->construct->results);
}

/* Copies to the end of the body, or as far as control can get. */
static void copy_from(Splitter *s, const IrValue *value) {
  for (; !ir_op_is(value->op, IR_JUMP); value = value->next) {
    if (value->op == IR_BARRIER) {
      stop_at(s, value);
      return;
    }
    copy_of(s, value)->latest = copy_instruction(s, &s->step.b, value, look_up);
    if (!ir_op_is(value->op, IR_CONSTRUCT)) continue;
    copy_bodies(s, value, copy_of(s, value)->latest);
    if (!copy_of(s, value)->is_left) break;
  }
  if (value->op == IR_BREAK || value->op == IR_CONTINUE)
    copy_jump(s, value);
  else if (value->op == IR_RETURN)
    finish(s, 0);
  else
    ir_break(&s->step.b, s->finished, 0, NULL);
}

/* Opens a block for each construct around `value`, and for the iteration of each loop. */
static void open_around(Splitter *s, const IrValue *value) {
  const IrValue *outer = value->parent->owner;
  if (!outer) return;
  open_around(s, outer);
  copy_of(s, outer)->latest = ir_begin_block(&s->step.b);
  if (outer->op == IR_LOOP) copy_of(s, outer)->iteration = ir_begin_block(&s->step.b);
}

/* Follows the rest of an iteration with the whole loop. */
static void resume_loop(Splitter *s, const IrValue *loop) {
  IrBuilder *b = &s->step.b;
  IrValue *iteration = copy_of(s, loop)->iteration;
  IrValue *block = copy_of(s, loop)->latest;
  bool was_left = copy_of(s, loop)->is_left;
  copy_of(s, loop)->iteration = NULL;
  ir_end(b, iteration);
  if (!copy_of(s, loop)->is_continued) {
    ir_break(b, s->finished, 0, NULL);
    return;
  }
  add_results(s, iteration, &loop->construct->carried);
  IrValue *copy = ir_emit(b, IR_LOOP, IR_TYPE_VOID, loop->operand_count, iteration->construct->results.items);
  copy->position = loop->position;
  copy_bodies(s, loop, copy);
  if (copy_of(s, loop)->is_left)
    ir_break(b, block, copy->construct->results.count, copy->construct->results.items);
  else
    ir_break(b, s->finished, 0, NULL);
  copy_of(s, loop)->latest = block;
  copy_of(s, loop)->is_left |= was_left;
}

static void copy_after(Splitter *s, const IrValue *barrier) {
  open_around(s, barrier);
  copy_from(s, barrier->next);
  for (const IrValue *outer = barrier->parent->owner; outer; outer = outer->parent->owner) {
    if (outer->op == IR_LOOP) resume_loop(s, outer);
    ir_end(&s->step.b, copy_of(s, outer)->latest);
    add_results(s, copy_of(s, outer)->latest, &outer->construct->results);
    if (copy_of(s, outer)->is_left)
      copy_from(s, outer->next);
    else
      ir_break(&s->step.b, s->finished, 0, NULL);
  }
}

/* Lets in only the work-items that wait for this region. The others ask for theirs again. */
static IrValue *admit(Splitter *s, uint32_t region) {
  IrBuilder *b = &s->step.b;
  LiveValue slot = place_slot(s);
  IrValue *place = load_slot(s, b, &slot, IR_TYPE_I32);
  place->flags |= IR_MOSTLY_UNIFORM;
  IrValue *elsewhere = ir_begin_if(b, ir_binary_bits(b, IR_NE, place, region));
  IrValue *waiting = ir_begin_if(b, ir_binary_bits(b, IR_NE, place, 0));
  name_next_region(s, place);
  ir_end(b, waiting);
  ir_begin_else(b, elsewhere);
  return elsewhere;
}

static void build_region(Splitter *s, uint32_t region) {
  Unit *unit = s->unit;
  s->region = region;
  s->step = begin_region(unit);
  IrBuilder *b = &s->step.b;
  IrValue *last_before_steps = ir_query(b, IR_WORK_DIM, 0);
  begin_steps(&s->step);
  s->first_loop = last_before_steps->next;
  s->block = s->live.barriers.count ? step_block(unit, b, s->step.first_item) : NULL;
  IrValue *admission = region && s->live.may_straggle ? admit(s, region) : NULL;
  s->finished = ir_begin_block(b);
  if (region)
    copy_after(s, barrier_before(s, region));
  else
    copy_from(s, unit->entry->body.first);
  ir_end(b, s->finished);
  if (admission) ir_end(b, admission);
  end_steps(&s->step);
  check_lowering(b->function, __func__);
}

void build_regions(Unit *unit) {
  Arena mark = scratch_begin(unit->c);
  Splitter s = {.unit = unit, .live = find_live_values(unit)};
  lay_out_private_memory(unit, s.live.barriers.count > 0);
  s.copies = SCRATCH_ARRAY(unit->c, Copy, unit->entry->value_count);
  s.region_numbers = SCRATCH_ARRAY(unit->c, uint32_t, unit->entry->value_count);
  for (uint32_t i = 1; i <= s.live.barriers.count; i++) s.region_numbers[barrier_before(&s, i)->id] = i;
  for (uint32_t region = 0; region <= s.live.barriers.count; region++) build_region(&s, region);
  scratch_end(unit->c, mark);
}
