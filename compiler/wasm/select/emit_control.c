/* Control flow. Where all active lanes go one way, a construct is wasm's own. Where they may part, both ways run,
 * under masks: a lane that jumps is added to the mask of its target, and takes part again when control gets there.
 *
 * A branch on a guarded condition, and the code after one that may have sent lanes away, are written twice: without
 * a mask for the usual case, and with one for the edges. */
#include "compiler/wasm/select/emit.h"

/* A body of at most this many cheap instructions runs even if no lane needs it. */
enum { MAX_UNTESTED = 6 };

/* A place that jumps go to. */
typedef struct Join {
  Label label;
  /* The lanes that have arrived, if that is not known beforehand. */
  Parts mask;
  /* The values that they bring, and where those go. */
  const IrValueList *values;
  Forms *slots;
  /* For each result of a loop: what an iteration adds to it, if it is counted that way rather than brought. */
  uint32_t *increments;
  /* Lanes arrive at different times; no jump to it has been written yet. */
  bool waits, is_fresh;
  uint32_t loop_depth;
} Join;

/* A construct's end; a loop's head; and the end of its iteration, where lanes wait to go back to the head. */
struct Joins {
  Join end, head, next;
};

static void emit_from(Emitter *e, const IrValue *value);

static uint32_t mask_parts(const Emitter *e) { return e->width / 4; }
static const Flow *flow_of(const Emitter *e, const IrValue *construct) { return &e->divergence.flows[construct->id]; }

static Parts new_locals(Emitter *e, uint32_t count, bool are_zeroed) {
  Local *parts = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++)
    parts[i] = are_zeroed ? code_copy(e->code, code_repeated(e->code, 4, 0)) : code_local(e->code, V128);
  return parts;
}

/* With `waits`, lanes arrive at different times, so all starts as zeros. */
static Join new_join(Emitter *e, const IrValueList *values, bool waits, bool has_mask) {
  Join join = {
      .values = values, .slots = SCRATCH_ARRAY(e->unit->c, Forms, values->count), .waits = waits, .is_fresh = true};
  join.increments = SCRATCH_ARRAY(e->unit->c, uint32_t, values->count);
  if (has_mask) join.mask = new_locals(e, mask_parts(e), waits);
  for (uint32_t i = 0; i < values->count; i++) {
    IrType type = values->items[i]->type;
    if (is_simd(e, values->items[i]))
      join.slots[i].vector = new_locals(e, total_parts(e, type), waits);
    else
      join.slots[i].scalar = waits ? code_copy(e->code, code_constant(e->code, value_type(type), 0))
                                   : code_local(e->code, value_type(type));
  }
  return join;
}

void add_move(Emitter *e, Moves *moves, Local to, Local from) { SCRATCH_PUSH(e->unit->c, *moves, (Move){to, from}); }

void emit_moves(Emitter *e, const Moves *moves) {
  for (uint32_t i = 0; i < moves->count; i++) code_get(e->code, moves->items[i].from);
  for (uint32_t i = moves->count; i--;) code_set(e->code, moves->items[i].to);
}

static bool is_splat(const Emitter *e, const Forms *slot) { return code_info(e->code, slot->scalar)->type == V128; }

/* Only vectors have a fused multiply-add, so a scalar sum of products stays in one from each iteration to the next. */
static void splat_sums(Emitter *e, const Join *head) {
  for (uint32_t i = 0; e->is_relaxed && i < head->values->count; i++) {
    const IrValue *next = e->divergence.sources[head->values->items[i]->id];
    if (head->slots[i].scalar && next && next->op == IR_MAD) head->slots[i].scalar = code_local(e->code, V128);
  }
}

/* The active lanes bring `brought`. With `merges`, those that came earlier keep theirs. */
static void arrive(Emitter *e, const Join *join, const Forms *brought, bool merges) {
  Moves moves = {0};
  for (uint32_t i = 0; i < join->values->count; i++) {
    const Forms *slot = &join->slots[i];
    IrType type = join->values->items[i]->type;
    if (slot->scalar)
      add_move(e, &moves, slot->scalar, is_splat(e, slot) ? code_splat(e->code, brought[i].scalar) : brought[i].scalar);
    for (uint32_t part = 0; slot->vector && !join->increments[i] && part < total_parts(e, type); part++) {
      Local value = brought[i].vector[part];
      if (merges)
        value = blend(e, mask_part(e, e->mask, lane_size(type), part % part_count(e, type)), value, slot->vector[part]);
      add_move(e, &moves, slot->vector[part], value);
    }
  }
  for (uint32_t part = 0; join->mask && part < mask_parts(e); part++) {
    Local active = e->mask ? e->mask[part] : code_repeated(e->code, 8, UINT64_MAX);
    if (merges) active = code_simd(e->code, V128_OR, active, join->mask[part]);
    add_move(e, &moves, join->mask[part], active);
  }
  emit_moves(e, &moves);
}

static void hand_operands(Emitter *e, const Join *join, const IrValue *giver, bool merges) {
  Forms *brought = SCRATCH_ARRAY(e->unit->c, Forms, giver->operand_count);
  for (uint32_t i = 0; i < giver->operand_count; i++) {
    if (join->increments[i]) continue;
    if (join->slots[i].vector)
      brought[i].vector = vector_of(e, giver->operands[i]);
    else
      brought[i].scalar = scalar_of(e, giver->operands[i]);
  }
  arrive(e, join, brought, merges);
}

static void define_values(Emitter *e, const Join *join) {
  for (uint32_t i = 0; i < join->values->count; i++) {
    Forms *forms = &e->forms[join->values->items[i]->id];
    forms->scalar = join->slots[i].scalar;
    if (is_splat(e, forms))
      forms->scalar = code_unsplat(e->code, value_type(join->values->items[i]->type), forms->scalar);
    forms->vector = join->slots[i].vector;
    complete_forms(e, join->values->items[i]);
  }
}

static void emit_jump(Emitter *e, const IrValue *jump) {
  Joins *joins = e->joins[jump->target->id];
  Join *join = jump->op == IR_BREAK ? &joins->end : joins->next.waits && e->mask ? &joins->next : &joins->head;
  bool waits = join->waits && e->mask;
  if (join == &joins->head && !(jump->target->flags & IR_BOUNDED)) emit_poll(e);
  hand_operands(e, join, jump, waits && !(join->is_fresh && join->loop_depth == e->loop_depth));
  join->is_fresh = false;
  code_branch(e->code, waits ? e->resume : join->label);
}

static void emit_path(Emitter *e, const IrValue *first, Parts mask) {
  uint32_t path = begin_path(e);
  e->mask = mask;
  emit_from(e, first);
  end_path(e, path);
}

static void emit_uniform_if(Emitter *e, const IrValue *branch) {
  Parts mask = e->mask;
  code_if(e->code, scalar_of(e, branch->operands[0]), EITHER);
  emit_path(e, ir_body(branch, 0)->first, mask);
  code_else(e->code);
  emit_path(e, ir_body(branch, 1)->first, mask);
  code_end(e->code);
}

/* Whether a body does no harm, and takes little time, with no lane on. */
static bool can_run_empty(const IrBody *body) {
  uint32_t count = 0;
  for (const IrValue *value = body->first; value != body->last; value = value->next)
    if (!ir_op_is(value->op, IR_PURE) || ir_op_is(value->op, IR_SLOW) || ++count > MAX_UNTESTED) return false;
  return true;
}

static void emit_masked_if(Emitter *e, const IrValue *branch) {
  Code *code = e->code;
  Parts mask = e->mask;
  Label resume = e->resume;
  Parts condition = vector_of(e, branch->operands[0]);
  if (is_varying(shape(e, branch->operands[0]))) add_note(e, branch, NOTE_DIVERGES);
  /* The first side to arrive needs no blending, so it should be one that always runs. */
  uint32_t first = can_run_empty(ir_body(branch, 1)) && branch->construct->results.count;
  for (uint32_t turn = 0; turn < 2; turn++) {
    uint32_t side = first ^ turn;
    Local *taken = new_parts(e, mask_parts(e));
    for (uint32_t i = 0; i < mask_parts(e); i++) {
      if (mask)
        taken[i] = code_simd(code, side ? V128_ANDNOT : V128_AND, mask[i], condition[i]);
      else
        taken[i] = side ? code_simd(code, V128_NOT, condition[i], 0) : condition[i];
    }
    e->resume = code_open(code, BLOCK);
    if (!can_run_empty(ir_body(branch, side)))
      code_branch_if(code, e->resume, code_int(code, I32_EQZ, any_lane(e, taken), 0), EITHER);
    emit_path(e, ir_body(branch, side)->first, taken);
    code_end(code);
  }
  e->resume = resume;
}

static bool spend_on_copy(Emitter *e, uint32_t size) {
  if (e->is_cold || size > e->copy_budget) return false;
  e->copy_budget -= size;
  return true;
}

static void emit_if(Emitter *e, const IrValue *branch) {
  const IrValue *condition = branch->operands[0];
  if (is_uniform(shape(e, condition))) {
    emit_uniform_if(e, branch);
  } else if (e->mask || is_varying(shape(e, condition)) ||
             !spend_on_copy(e, ir_body(branch, 1)->last->id - branch->id)) {
    emit_masked_if(e, branch);
  } else {
    code_if(e->code, e->forms[condition->id].guard, LIKELY);
    emit_uniform_if(e, branch);
    ColdPath cold = begin_cold_else(e);
    e->mask = NULL;
    emit_masked_if(e, branch);
    end_cold_else(e, cold);
  }
}

/* Lanes that leave with the loop's uniform counter would each blend it into their result. Adding to the active lanes
 * in every iteration is cheaper. */
static void start_counting(Emitter *e, Join *end) {
  for (uint32_t i = 0; end->waits && i < end->values->count; i++) {
    Counted counted = find_counted(&e->divergence, end->values->items[i]);
    if (!counted.increment) continue;
    Local start =
        code_splat(e->code, code_add(e->code, scalar_of(e, counted.first), counted.offset - counted.increment));
    for (uint32_t part = 0; part < mask_parts(e); part++) code_move(e->code, end->slots[i].vector[part], start);
    end->increments[i] = counted.increment;
  }
}

static void count_iteration(Emitter *e, const Join *end) {
  for (uint32_t i = 0; i < end->values->count; i++) {
    for (uint32_t part = 0; end->increments[i] && part < mask_parts(e); part++) {
      Local count = end->slots[i].vector[part];
      Local less = e->mask[part];
      if (end->increments[i] != 1)
        less = code_simd(e->code, V128_AND, less, code_repeated(e->code, 4, 0 - end->increments[i]));
      code_move(e->code, count, code_simd(e->code, I32X4_SUB, count, less));
    }
  }
}

static void emit_loop(Emitter *e, const IrValue *loop, Joins *joins) {
  Code *code = e->code;
  const Flow *flow = flow_of(e, loop);
  const IrValueList *carried = &loop->construct->carried;
  Label resume = e->resume;
  uint32_t path = begin_path(e);
  joins->head = new_join(e, carried, false, flow->waits || flow->loses);
  splat_sums(e, &joins->head);
  hand_operands(e, &joins->head, loop, false);
  start_counting(e, &joins->end);
  Parts mask = e->mask = joins->head.mask ? joins->head.mask : e->mask;
  joins->head.label = code_open(code, LOOP);
  e->loop_depth++;
  set_cold(e, e->is_cold);
  count_iteration(e, &joins->end);
  define_values(e, &joins->head);
  if (flow->waits_to_continue) {
    joins->next = new_join(e, carried, true, joins->head.mask);
    joins->next.loop_depth = e->loop_depth;
    e->resume = code_open(code, BLOCK);
  }
  emit_path(e, ir_body(loop, 0)->first, mask);
  if (flow->waits_to_continue) {
    code_end(code);
    e->mask = joins->next.mask ? joins->next.mask : mask;
    if (joins->next.mask) code_branch_if(code, resume, code_int(code, I32_EQZ, any_lane(e, e->mask), 0), EITHER);
    if (!(loop->flags & IR_BOUNDED)) emit_poll(e);
    arrive(e, &joins->head, joins->next.slots, false);
    code_branch(code, joins->head.label);
  }
  e->loop_depth--;
  set_cold(e, e->is_cold);
  code_end(code);
  end_path(e, path);
}

/* Returns whether any jump reaches its end. */
static bool emit_construct(Emitter *e, const IrValue *construct) {
  Code *code = e->code;
  const Flow *flow = flow_of(e, construct);
  Parts mask = e->mask;
  Label resume = e->resume;
  if (construct->flags & WASM_STRIP) emit_poll(e);
  Joins joins = {.end = new_join(e, &construct->construct->results, flow->waits, flow->loses)};
  e->joins[construct->id] = &joins;
  joins.end.loop_depth = e->loop_depth;
  joins.end.label = code_open(code, BLOCK);
  if (flow->waits) e->resume = joins.end.label;
  if (construct->op == IR_IF)
    emit_if(e, construct);
  else if (construct->op == IR_LOOP && e->width == TWIN_WIDTH && is_twin_loop(&e->divergence, construct))
    emit_path(e, emit_twin_loop(e, construct), mask);
  else if (construct->op == IR_LOOP)
    emit_loop(e, construct, &joins);
  else
    emit_path(e, ir_body(construct, 0)->first, mask);
  code_end(code);
  e->joins[construct->id] = NULL;
  e->resume = resume;
  e->mask = flow->loses ? joins.end.mask : mask;
  if (joins.end.is_fresh) {
    if (flow->waits && flow->loses) code_branch(code, resume);
    return false;
  }
  if (flow->waits && flow->loses)
    code_branch_if(code, resume, code_int(code, I32_EQZ, any_lane(e, e->mask), 0), EITHER);
  define_values(e, &joins.end);
  return true;
}

/* Writes the rest of the body for the case that all lanes are still on. The caller writes it for the other. */
static void emit_unmasked_rest(Emitter *e, const IrValue *construct) {
  Parts mask = e->mask;
  code_if(e->code, all_lanes(e, mask), LIKELY);
  emit_path(e, construct->next, NULL);
  code_end(e->code);
  e->mask = mask;
  set_cold(e, true);
}

static void emit_from(Emitter *e, const IrValue *value) {
  bool was_cold = e->is_cold;
  for (; !ir_op_is(value->op, IR_JUMP); value = value->next) {
    if (!ir_op_is(value->op, IR_CONSTRUCT)) {
      emit_instruction(e, value);
      continue;
    }
    bool was_unmasked = !e->mask;
    if (!emit_construct(e, value)) break;
    bool lost_by_id = was_unmasked && e->mask && !flow_of(e, value)->loses_by_data;
    if (lost_by_id && spend_on_copy(e, value->parent->last->id - value->next->id)) emit_unmasked_rest(e, value);
  }
  if (value->op == IR_RETURN)
    emit_return(e, value);
  else if (ir_op_is(value->op, IR_JUMP))
    emit_jump(e, value);
  else
    code_emit(e->code, UNREACHABLE, 0, 0);
  set_cold(e, was_cold);
}

void emit_body(Emitter *e, const IrBody *body) { emit_from(e, body->first); }
