/* Control flow. Where all active lanes go one way, a construct stays as it is. Where they may part, both ways run,
 * under masks: a lane that jumps is added to the mask of its target, and takes part again when control gets there.
 *
 *   %r = loop (%x = %a) {                 %r = loop (%x = %a, %mask = true, %left = 0) {
 *     if (done %x) { break (%x) }           %leaves = and %mask, done %x
 *     continue (next %x)            =>      %left' = select %leaves, %x, %left
 *   }                                       %stays = and %mask, not %leaves
 *                                           if (not any %stays) { break (%left') }
 *                                           continue (next %x, %stays, %left')
 *                                         }
 *
 * A branch on a guarded condition, and the code after one that may have sent lanes away, are written twice: without
 * a mask for the usual case, and with one for the edges. */
#include "compiler/wasm/vectorize/vectorizer.h"

/* A body of at most this many cheap instructions runs even if no lane needs it. */
enum { MAX_UNTESTED = 6 };
/* Each second copy of the rest of a body nests the code deeper. */
enum { MAX_COPY_DEPTH = 64 };

/* A place that jumps go to. They bring `values`, and with `has_mask` then the lanes that arrive. */
typedef struct Join {
  const IrValueList *values;
  bool has_mask;
  /* Lanes arrive at different times, so what they bring gathers in the variables from `first_variable` on. */
  bool waits;
  SsaVariable first_variable;
  /* For each result of a loop: what an iteration adds to it, if it is counted that way rather than brought. */
  uint32_t *increments;
  bool is_reached;
  uint32_t loop_depth;
} Join;

/* A construct's end; a loop's head; and the end of its iteration, where lanes wait to go back to the head. */
struct Joins {
  SsaScope scope;
  Join end, head, next;
};

static void vectorize_from(Vectorizer *v, const IrValue *value);

static const Flow *flow_of(const Vectorizer *v, const IrValue *construct) {
  return &v->divergence.flows[construct->id];
}
static uint32_t brought_count(const Join *join) { return join->values->count + join->has_mask; }

static Join new_join(Vectorizer *v, const IrValueList *values, bool waits, bool has_mask) {
  Join join = {values, has_mask, waits, v->ssa.variables.count, .loop_depth = v->loop_depth};
  join.increments = SCRATCH_ARRAY(v->unit->c, uint32_t, values->count);
  for (uint32_t i = 0; waits && i < values->count; i++) {
    IrType type = values->items[i]->type;
    ssa_declare(&v->ssa, ir_constant(&v->b, is_widened(v, values->items[i]) ? wide_type(v, type) : type, 0));
  }
  if (waits && has_mask) ssa_declare(&v->ssa, ir_constant(&v->b, wide_type(v, IR_TYPE_BOOL), 0));
  return join;
}

/* What a jump or a loop's start brings to a join. */
static IrValue **bring(Vectorizer *v, const Join *join, const IrValue *giver) {
  IrValue **brought = SCRATCH_ARRAY(v->unit->c, IrValue *, brought_count(join));
  for (uint32_t i = 0; i < giver->operand_count; i++) {
    const IrValue *operand = giver->operands[i];
    if (join->increments[i]) continue;
    /* A scalar is broadcast as it leaves a construct: most loops leave less often than they go round. */
    bool is_late = giver->op == IR_BREAK && is_uniform(variation(v, operand)) && operand->id > giver->target->id &&
                   !v->forms[operand->id].vector;
    brought[i] = !is_widened(v, join->values->items[i]) ? scalar_of(v, operand)
                 : is_late                              ? broadcast(v, scalar_of(v, operand))
                                                        : vector_of(v, operand);
  }
  if (join->has_mask) brought[giver->operand_count] = active_lanes(v);
  return brought;
}

/* With `merges`, the lanes that came earlier keep what they brought. */
static void arrive_and_wait(Vectorizer *v, const Join *join, IrValue *const *brought, bool merges) {
  for (uint32_t i = 0; i < brought_count(join); i++) {
    IrValue *earlier = ssa_get(&v->ssa, join->first_variable + i);
    IrValue *value = brought[i];
    if (!value) continue;
    if (merges && i == join->values->count)
      value = ir_binary(&v->b, IR_OR, earlier, value);
    else if (merges && is_widened(v, join->values->items[i]))
      value = blend_lanes(v, v->mask, value, earlier);
    ssa_set(&v->ssa, join->first_variable + i, value);
  }
}

static IrValue **waiting_values(Vectorizer *v, const Join *join) {
  IrValue **values = SCRATCH_ARRAY(v->unit->c, IrValue *, brought_count(join));
  for (uint32_t i = 0; i < brought_count(join); i++) values[i] = ssa_get(&v->ssa, join->first_variable + i);
  v->ssa.variables.count = join->first_variable;
  return values;
}

static void vectorize_jump(Vectorizer *v, const IrValue *jump) {
  Joins *joins = v->joins[jump->target->id];
  Join *join = jump->op == IR_BREAK ? &joins->end : joins->next.waits && v->mask ? &joins->next : &joins->head;
  IrValue **brought = bring(v, join, jump);
  if (join->waits) {
    arrive_and_wait(v, join, brought, v->mask && (join->is_reached || join->loop_depth != v->loop_depth));
    ssa_break(&v->ssa, v->mask ? v->resume : &joins->scope, 0, NULL);
  } else {
    (jump->op == IR_BREAK ? ssa_break : ssa_continue)(&v->ssa, &joins->scope, brought_count(join), brought);
  }
  join->is_reached = true;
}

static void vectorize_path(Vectorizer *v, const IrValue *first, IrValue *mask) {
  uint32_t path = begin_path(v);
  v->mask = mask;
  vectorize_from(v, first);
  end_path(v, path);
}

static void trap(Vectorizer *v) { ir_emit(&v->b, IR_TRAP, IR_TYPE_VOID, 0, NULL); }

static void leave_if_idle(Vectorizer *v, SsaScope *resume) {
  IrValue *branch = ir_begin_if(&v->b, test_lanes(v, IR_ANY, v->mask));
  ir_begin_else(&v->b, branch);
  if (resume)
    ssa_break(&v->ssa, resume, 0, NULL);
  else
    trap(v);
  ir_end(&v->b, branch);
}

/* Fills an open `if`. */
static void write_uniform_arms(Vectorizer *v, const IrValue *branch, SsaScope *scope) {
  IrValue *mask = v->mask;
  scope->construct->flags |= branch->flags & IR_LIKELY;
  vectorize_path(v, ir_body(branch, 0)->first, mask);
  ssa_begin_else(&v->ssa, scope);
  vectorize_path(v, ir_body(branch, 1)->first, mask);
}

/* Whether a body does no harm, and takes little time, with no lane on. */
static bool can_run_empty(const IrBody *body) {
  uint32_t count = 0;
  for (const IrValue *value = body->first; value != body->last; value = value->next)
    if (!ir_op_is(value->op, IR_PURE) || ir_op_is(value->op, IR_SLOW) || ++count > MAX_UNTESTED) return false;
  return true;
}

static void write_masked_arms(Vectorizer *v, const IrValue *branch) {
  IrValue *mask = v->mask;
  SsaScope *resume = v->resume;
  IrValue *condition = vector_of(v, branch->operands[0]);
  if (is_varying(variation(v, branch->operands[0]))) add_note(v, branch, NOTE_DIVERGES);
  /* The first side to arrive needs no blending, so it should be one that always runs. */
  uint32_t first = can_run_empty(ir_body(branch, 1)) && branch->construct->results.count;
  for (uint32_t turn = 0; turn < 2; turn++) {
    const IrBody *arm = ir_body(branch, first ^ turn);
    v->mask = mask;
    IrValue *taken = among_active(v, first ^ turn ? ir_unary(&v->b, IR_NOT, condition) : condition);
    SsaScope side = ssa_open(&v->ssa, can_run_empty(arm) ? ir_begin_block(&v->b)
                                                         : ir_begin_if(&v->b, test_lanes(v, IR_ANY, taken)));
    v->resume = &side;
    vectorize_path(v, arm->first, taken);
    ssa_close(&v->ssa, &side);
  }
  v->resume = resume;
}

static bool spend_on_copy(Vectorizer *v, uint32_t size) {
  if (v->is_cold || size > v->copy_budget) return false;
  v->copy_budget -= size;
  return true;
}

static void open_scope(Vectorizer *v, Joins *joins, IrValue *construct) {
  joins->scope = ssa_open(&v->ssa, construct);
  if (joins->end.waits) v->resume = &joins->scope;
}

static void vectorize_if(Vectorizer *v, const IrValue *branch, Joins *joins) {
  IrBuilder *b = &v->b;
  const IrValue *condition = branch->operands[0];
  if (is_uniform(variation(v, condition))) {
    open_scope(v, joins, ir_begin_if(b, scalar_of(v, condition)));
    write_uniform_arms(v, branch, &joins->scope);
    return;
  }
  bool was_cold = v->is_cold;
  bool has_scalar_test = !v->mask && !is_varying(variation(v, condition));
  bool is_guard = branch->flags & IR_LIKELY && joins->end.waits && !joins->end.has_mask;
  if (!(has_scalar_test || is_guard) || !spend_on_copy(v, ir_body(branch, 1)->last->id - branch->id)) {
    open_scope(v, joins, ir_begin_block(b));
  } else if (!has_scalar_test) {
    /* While no lane fails a store's guard, the mask stays as it is. */
    IrValue *mask = v->mask, *failing = among_active(v, ir_unary(b, IR_NOT, vector_of(v, condition)));
    open_scope(v, joins, ir_begin_if(b, ir_unary(b, IR_NOT, test_lanes(v, IR_ANY, failing))));
    joins->scope.construct->flags |= IR_LIKELY;
    vectorize_path(v, ir_body(branch, 0)->first, mask);
    ssa_begin_else(&v->ssa, &joins->scope);
    v->is_cold = true;
    v->mask = mask;
  } else {
    open_scope(v, joins, ir_begin_if(b, v->forms[condition->id].guard));
    joins->scope.construct->flags |= IR_LIKELY;
    SsaScope uniform = ssa_open(&v->ssa, ir_begin_if(b, scalar_of(v, condition)));
    write_uniform_arms(v, branch, &uniform);
    ssa_close(&v->ssa, &uniform);
    trap(v);
    ssa_begin_else(&v->ssa, &joins->scope);
    v->is_cold = true;
    v->mask = NULL;
  }
  uint32_t path = begin_path(v);
  write_masked_arms(v, branch);
  end_path(v, path);
  v->is_cold = was_cold;
}

/* Lanes that leave with the loop's uniform counter would each blend it into their result. Adding to the active lanes
 * in every iteration is cheaper. */
static void start_counting(Vectorizer *v, const Loop *loop, Join *end) {
  for (uint32_t i = 0; end->waits && i < end->values->count; i++) {
    const IrValue *result = end->values->items[i], *brought = loop_result_source(loop, i);
    if (!brought || !ir_same_type(result->type, IR_TYPE_I32) || !is_varying(variation(v, result))) continue;
    const Recurrence *counter = loop_recurrence(loop, brought);
    if (!counter || !counter->step || !ir_is_constant(counter->step) || !is_uniform(variation(v, counter->value)))
      continue;
    uint32_t increment = end->increments[i] = (uint32_t)(counter->step->bits * (uint64_t)counter->scale);
    IrValue *start =
        ir_binary_bits(&v->b, IR_SUB, scalar_of(v, counter->first), brought == counter->value ? increment : 0);
    ssa_set(&v->ssa, end->first_variable + i, broadcast(v, start));
  }
}

static void count_iteration(Vectorizer *v, const Join *end) {
  for (uint32_t i = 0; i < end->values->count; i++) {
    if (!end->increments[i]) continue;
    IrValue *less = ir_resize(&v->b, v->mask, IR_I32, true);
    less = ir_binary_bits(&v->b, IR_AND, less, 0 - end->increments[i]);
    SsaVariable count = end->first_variable + i;
    ssa_set(&v->ssa, count, ir_binary(&v->b, IR_SUB, ssa_get(&v->ssa, count), less));
  }
}

static void define_all(Vectorizer *v, const IrValueList *values, IrValue *const *made) {
  for (uint32_t i = 0; i < values->count; i++) define(v, values->items[i], made[i]);
}

/* An iteration at whose end the lanes wait for each other. */
static void write_joined_iteration(Vectorizer *v, const IrValue *loop, Joins *joins) {
  IrValue *mask = v->mask;
  SsaScope *resume = v->resume;
  joins->next = new_join(v, joins->head.values, true, joins->head.has_mask);
  SsaScope iteration = ssa_open(&v->ssa, ir_begin_block(&v->b));
  v->resume = &iteration;
  vectorize_path(v, ir_body(loop, 0)->first, mask);
  ssa_close(&v->ssa, &iteration);
  IrValue **carried = waiting_values(v, &joins->next);
  if (joins->next.has_mask) {
    v->mask = carried[joins->next.values->count];
    leave_if_idle(v, resume);
  }
  ssa_continue(&v->ssa, &joins->scope, brought_count(&joins->next), carried);
}

static void vectorize_loop(Vectorizer *v, const IrValue *loop, Joins *joins) {
  const Flow *flow = flow_of(v, loop);
  joins->head = new_join(v, &loop->construct->carried, false, flow->waits || flow->loses);
  IrValue **carried = bring(v, &joins->head, loop);
  start_counting(v, loop_of(v->loops, loop), &joins->end);
  open_scope(v, joins, ir_begin_loop(&v->b));
  joins->scope.construct->flags |= loop->flags & IR_BOUNDED;
  for (uint32_t i = 0; i < brought_count(&joins->head); i++)
    carried[i] = ir_add_carried(v->b.function, joins->scope.construct, carried[i]);
  ssa_carry(&v->ssa, &joins->scope, flow->loses ? 0 : joins->end.first_variable);
  if (joins->head.has_mask) v->mask = carried[loop->operand_count];
  v->loop_depth++;
  count_iteration(v, &joins->end);
  define_all(v, joins->head.values, carried);
  if (flow->waits_to_continue)
    write_joined_iteration(v, loop, joins);
  else
    vectorize_path(v, ir_body(loop, 0)->first, v->mask);
  v->loop_depth--;
}

/* Returns whether any jump reaches its end. If none does, the body is ended. */
static bool vectorize_construct(Vectorizer *v, const IrValue *construct) {
  const Flow *flow = flow_of(v, construct);
  IrValue *mask = v->mask;
  SsaScope *resume = v->resume;
  Joins *joins = v->joins[construct->id] = SCRATCH_ARRAY(v->unit->c, Joins, 1);
  Join *end = &joins->end;
  *end = new_join(v, &construct->construct->results, flow->waits, flow->loses);
  if (construct->op == IR_IF) {
    vectorize_if(v, construct, joins);
  } else if (construct->op == IR_LOOP) {
    vectorize_loop(v, construct, joins);
  } else {
    open_scope(v, joins, ir_begin_block(&v->b));
    vectorize_path(v, ir_body(construct, 0)->first, mask);
  }
  ssa_close(&v->ssa, &joins->scope);
  v->resume = resume;
  IrValue *const *results = end->waits ? waiting_values(v, end) : joins->scope.construct->construct->results.items;
  bool may_be_empty = flow->waits && flow->loses;
  if (!end->is_reached) {
    if (may_be_empty && resume)
      ssa_break(&v->ssa, resume, 0, NULL);
    else
      trap(v);
    return false;
  }
  v->mask = flow->loses ? results[end->values->count] : mask;
  if (may_be_empty) leave_if_idle(v, resume);
  define_all(v, end->values, results);
  return true;
}

/* Writes the rest of the body for the case that all lanes are still on, and then for the other. */
static void write_rest_twice(Vectorizer *v, const IrValue *first) {
  IrValue *mask = v->mask;
  bool was_cold = v->is_cold;
  SsaScope branch = ssa_open(&v->ssa, ir_begin_if(&v->b, test_lanes(v, IR_ALL, mask)));
  branch.construct->flags |= IR_LIKELY;
  vectorize_path(v, first, NULL);
  ssa_begin_else(&v->ssa, &branch);
  v->is_cold = true;
  vectorize_path(v, first, mask);
  v->is_cold = was_cold;
  ssa_close(&v->ssa, &branch);
  trap(v);
}

static void vectorize_from(Vectorizer *v, const IrValue *value) {
  for (;; value = value->next) {
    v->b.position = value->position;
    if (ir_op_is(value->op, IR_JUMP)) break;
    if (!ir_op_is(value->op, IR_CONSTRUCT)) {
      vectorize_instruction(v, value);
      continue;
    }
    bool was_unmasked = !v->mask;
    if (!vectorize_construct(v, value)) return;
    bool lost_by_id = was_unmasked && v->mask && !flow_of(v, value)->loses_by_data;
    if (lost_by_id && v->copy_depth < MAX_COPY_DEPTH && spend_on_copy(v, value->parent->last->id - value->next->id)) {
      v->copy_depth++;
      write_rest_twice(v, value->next);
      v->copy_depth--;
      return;
    }
  }
  if (value->op == IR_RETURN)
    vectorize_return(v, value);
  else
    vectorize_jump(v, value);
}

void vectorize_body(Vectorizer *v, const IrBody *body) { vectorize_from(v, body->first); }
