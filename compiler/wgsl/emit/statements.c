/* A function's bodies as WGSL statements, by the plan of control.h. Results and carried values are variables. */
#include "compiler/wgsl/emit/emit.h"

/* WGSL promises 1,023. */
enum { CASES_IN_A_SWITCH = 1000 };

static void begin_line(Emitter *e) {
  for (uint32_t i = 0; i < e->indent; i++) buffer_text(&e->out, "  ");
}

void write_line(Emitter *e, const char *format, ...) {
  begin_line(e);
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&e->out, format, arguments);
  va_end(arguments);
  buffer_byte(&e->out, '\n');
}

static void open_brace(Emitter *e, const char *head) {
  write_line(e, "%s {", head);
  e->indent++;
}

static void close_brace(Emitter *e) {
  e->indent--;
  write_line(e, "}");
}

static void open_if(Emitter *e, IrValue *condition, bool is_negated) {
  begin_line(e);
  buffer_text(&e->out, "if ");
  if (is_negated)
    write_negation(e, condition);
  else
    write_text(e, "$0", &condition);
  buffer_text(&e->out, " {\n");
  e->indent++;
}

void write_assignment(Emitter *e, const char *keyword, const char *name, IrValue *value) {
  begin_line(e);
  buffer_format(&e->out, "%s%s = ", keyword, name);
  write_text(e, "$0", &value);
  buffer_text(&e->out, ";\n");
}

/* `initial` may be NULL. */
static void declare(Emitter *e, const IrValue *value, IrValue *initial) {
  Spelling *spelling = &e->spellings[value->id];
  if (!spelling->is_declared)
    spelling->name = open_variable(e, value->name, value->type, initial);
  else if (initial)
    write_assignment(e, "", value_name(e, value), initial);
  spelling->is_declared = true;
}

static void declare_all(Emitter *e, const IrValueList *values) {
  for (uint32_t i = 0; i < values->count; i++) declare(e, values->items[i], NULL);
}

static void write_instruction(Emitter *e, const IrValue *value) {
  const Spelling *spelling = &e->spellings[value->id];
  if (spelling->is_inline) return;
  if (value->op == IR_BARRIER) {
    bool is_local = ir_is_constant(value->operands[0]) && value->operands[0]->bits <= IR_FENCE_LOCAL;
    /* Local memory may lie in the scratch buffer. */
    if (!is_local || e->s->result.scratch_per_group) write_line(e, "storageBarrier();");
    write_line(e, "workgroupBarrier();");
    return;
  }
  begin_line(e);
  if (value->type.kind != IR_VOID && !e->uses[value->id])
    buffer_text(&e->out, "_ = ");
  else if (value->type.kind != IR_VOID)
    buffer_format(&e->out, spelling->is_declared ? "%s = " : "let %s = ", value_name(e, value));
  write_operation(e, value);
  buffer_text(&e->out, ";\n");
}

static void note_mentions(Emitter *e, const IrValue *value, const IrValue *jump) {
  e->spellings[value->id].mentioned_by = jump;
  if (!e->spellings[value->id].is_inline) return;
  for (uint32_t i = 0; i < value->operand_count; i++) note_mentions(e, value->operands[i], jump);
}

/* The value whose variable gets the jump's operand, or NULL if that needs no assignment. */
static IrValue *receiver(const Emitter *e, const IrValue *jump, uint32_t index) {
  if (e->spellings[jump->id].is_preset) return NULL;
  const IrConstruct *target = jump->target->construct;
  IrValue *to = (jump->op == IR_BREAK ? target->results : target->carried).items[index];
  if (e->spellings[to->id].shares) to = e->spellings[to->id].shares;
  const IrValue *from = jump->operands[index];
  return to == from || to == e->spellings[from->id].shares || e->spellings[to->id].is_counter ? NULL : to;
}

static bool assigns(const Emitter *e, const IrValue *jump) {
  for (uint32_t i = 0; i < jump->operand_count; i++)
    if (receiver(e, jump, i)) return true;
  return false;
}

/* A result that is only handed on, as along a chain of `else if`, needs no variable of its own. */
static void share_forwarded_results(Emitter *e, const IrValue *construct) {
  const IrValue *jump = construct->next;
  if (construct->op == IR_LOOP || jump->op != IR_BREAK || jump->target->op == IR_LOOP) return;
  for (uint32_t i = 0; i < jump->operand_count; i++) {
    const IrValue *result = jump->operands[i];
    if (result->op != IR_RESULT || result->target != construct || e->uses[result->id] != 1) continue;
    IrValue *outer = receiver(e, jump, i);
    e->spellings[result->id] = (Spelling){.is_declared = true, .shares = outer};
  }
}

/* All values are handed over at once, so a variable that a later operand still reads is assigned last. */
static void hand_over(Emitter *e, const IrValue *jump) {
  const char **postponed = SCRATCH_ARRAY(e->s->c, const char *, jump->operand_count);
  for (uint32_t i = jump->operand_count; i--;) {
    IrValue *to = receiver(e, jump, i);
    if (!to) continue;
    if (e->spellings[to->id].mentioned_by == jump)
      postponed[i] = claim_name(e->s, &e->names, arena_format(e->s->c, "next_%s", value_name(e, to)));
    note_mentions(e, jump->operands[i], jump);
  }
  for (uint32_t i = 0; i < jump->operand_count; i++) {
    IrValue *to = receiver(e, jump, i), *from = jump->operands[i];
    if (to) write_assignment(e, postponed[i] ? "let " : "", postponed[i] ? postponed[i] : value_name(e, to), from);
  }
  for (uint32_t i = 0; i < jump->operand_count; i++)
    if (postponed[i]) write_line(e, "%s = %s;", value_name(e, receiver(e, jump, i)), postponed[i]);
}

static const char *flag_of(const Emitter *e, const IrValue *jump) {
  return e->spellings[jump->target->id].flags[jump->op == IR_CONTINUE];
}

/* The statement that makes the jump from `place`, or that gets it one construct further. */
static const char *step_towards(Emitter *e, const IrValue *place, const IrValue *jump) {
  if (jump->op == IR_CONTINUE && is_direct(e->plans, place, jump)) return "continue;";
  e->spellings[innermost_breakable(e->plans, place)->id].is_left = true;
  return "break;";
}

static const IrValue *flat_root_around(const Emitter *e, const IrValue *value) {
  return value->parent->owner ? e->plans[value->parent->owner->id].flat_root : NULL;
}

/* The states of a flat construct: the start of a loop or of an else, and the end of a construct. */
static uint32_t inner_state(const IrValue *construct) { return 2 * construct->id + 1; }
static uint32_t end_state(const IrValue *construct) { return 2 * construct->id + 2; }

/* Whether the end of a construct within a flat one only leads to the end of another, so that it needs no state. */
static bool leads_on(const Emitter *e, const IrValue *construct) {
  const IrValue *jump = construct->next;
  return flat_root_around(e, construct) && jump->op == IR_BREAK && e->plans[jump->target->id].flat_root &&
         !assigns(e, jump);
}

static void go_to_state(Emitter *e, const IrValue *root, uint32_t state) {
  write_line(e, "%s = %uu;", e->spellings[root->id].name, state);
  write_line(e, "continue;");
}

static void write_jump(Emitter *e, const IrValue *jump) {
  const IrValue *root = flat_root_around(e, jump);
  bool is_implied = falls_through(e->plans, jump);
  if (jump->op != IR_RETURN) hand_over(e, jump);
  if (root && jump->target && e->plans[jump->target->id].flat_root) {
    while (jump->op == IR_BREAK && leads_on(e, jump->target)) jump = jump->target->next;
    if (jump->op == IR_BREAK && jump->target == root)
      write_line(e, "break;");
    else
      go_to_state(e, root, jump->op == IR_BREAK ? end_state(jump->target) : inner_state(jump->target));
  } else if (is_implied) {
    if (root) write_line(e, "break;");
  } else if (jump->op == IR_RETURN) {
    begin_line(e);
    write_text(e, jump->operand_count ? "return $0;\n" : "return;\n", jump->operands);
  } else {
    if (!is_direct(e->plans, jump, jump)) write_line(e, "%s = true;", flag_of(e, jump));
    write_line(e, "%s", step_towards(e, jump, jump));
  }
}

static void write_construct(Emitter *e, IrValue *construct);

/* Returns the last instruction that can be reached. */
static const IrValue *write_from(Emitter *e, IrValue *value) {
  for (;; value = value->next) {
    if (ir_op_is(value->op, IR_JUMP)) {
      write_jump(e, value);
      return value;
    }
    if (!ir_op_is(value->op, IR_CONSTRUCT)) {
      write_instruction(e, value);
      continue;
    }
    write_construct(e, value);
    if (!e->plans[value->id].has_breaks || leads_on(e, value)) return value;
  }
}

static void write_body(Emitter *e, const IrValue *construct, uint32_t index) {
  write_from(e, ir_body(construct, index)->first);
}

static bool is_silent(const Emitter *e, const IrBody *body) {
  const IrValue *jump = body->first;
  return jump == body->last && falls_through(e->plans, jump) && !assigns(e, jump);
}

static bool is_straight(const IrBody *body) {
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_CONSTRUCT)) return false;
  }
  return true;
}

static bool jumps_away(const Emitter *e, const IrBody *body) {
  return is_straight(body) && !falls_through(e->plans, body->last);
}

static bool only_gives_constants(const Emitter *e, const IrValue *branch, const IrValue *jump) {
  if (jump->op != IR_BREAK || jump->target != branch) return false;
  for (uint32_t i = 0; i < jump->operand_count; i++)
    if (!ir_is_constant(jump->operands[i]) || e->spellings[branch->construct->results.items[i]->id].is_declared)
      return false;
  return true;
}

/* Leaves `a && b` without an else. With them, SwiftShader compiles a chain of && in a loop in exponential time. */
static void preset_results(Emitter *e, const IrValue *branch) {
  for (uint32_t arm = 2; arm--;) {
    const IrValue *jump = ir_body(branch, arm)->first;
    if (!only_gives_constants(e, branch, jump)) continue;
    for (uint32_t i = 0; i < jump->operand_count; i++)
      declare(e, branch->construct->results.items[i], jump->operands[i]);
    e->spellings[jump->id].is_preset = true;
    return;
  }
}

static void write_if(Emitter *e, const IrValue *branch) {
  if (e->spellings[branch->id].remainder) {
    write_from(e, e->spellings[branch->id].remainder->first);
    return;
  }
  const IrBody *yes = ir_body(branch, 0), *no = ir_body(branch, 1);
  bool is_swapped = is_silent(e, yes) || (jumps_away(e, no) && !jumps_away(e, yes));
  open_if(e, branch->operands[0], is_swapped);
  write_body(e, branch, is_swapped);
  bool has_else = !is_silent(e, is_swapped ? yes : no) && !jumps_away(e, is_swapped ? no : yes);
  e->indent--;
  write_line(e, has_else ? "} else {" : "}");
  e->indent += has_else;
  write_body(e, branch, !is_swapped);
  if (has_else) close_brace(e);
}

static void start_carried(Emitter *e, const IrValue *loop) {
  for (uint32_t i = 0; i < loop->operand_count; i++) {
    const IrValue *carried = loop->construct->carried.items[i];
    if (!e->spellings[carried->id].is_counter) declare(e, carried, loop->operands[i]);
  }
}

/* Not left to WGSL's own zeroing, which has been seen to happen only in a loop's first turn. */
static const char *open_at_zero(Emitter *e, const char *name, IrType type) {
  IrValue zero = {.op = IR_CONSTANT, .type = type};
  return open_variable(e, name, type, &zero);
}

static void declare_flag(Emitter *e, const IrValue *construct, bool restarts) {
  if (e->plans[construct->id].has_flag[restarts])
    e->spellings[construct->id].flags[restarts] = open_at_zero(e, restarts ? "restart" : "leave", IR_TYPE_BOOL);
}

static void prepare_results(Emitter *e, const IrValue *loop, const IrValue *exit) {
  for (uint32_t i = 0; i < exit->operand_count; i++) {
    IrValue *result = loop->construct->results.items[i], *value = exit->operands[i];
    if (ir_is_inside(value, loop))
      e->spellings[result->id] = (Spelling){.shares = value};
    else
      declare(e, result, value);
  }
}

/* The head of the `for` takes the counter's test over. */
static void drop_test(Emitter *e, const LoopCounter *counter) {
  IrValue *branch = counter->test->branch, *condition = branch->operands[0];
  if (counter->rest)
    branch->operands[0] = counter->rest;
  else
    e->spellings[branch->id].remainder = staying_arm(counter->test);
  e->spellings[condition->id].is_inline |= e->uses[condition->id] == 1;
}

/* Whether the counter itself can be the variable of the `for`, which reads best. */
static bool counts_plainly(const LoopCounter *counter) {
  const IrValue *first = counter->induction->first, *limit = counter->limit, *exit = counter->test->exit;
  if (counter->stride != 1 || !counter->rises || counter->is_inclusive || !ir_is_constant(limit)) return false;
  for (uint32_t i = 0; i < exit->operand_count; i++)
    if (exit->operands[i] == counter->induction->value) return false;
  return !counter->is_signed || (ir_is_constant(first) && (first->bits | limit->bits) <= INT32_MAX);
}

static void write_trips(Emitter *e, const LoopCounter *c) {
  IrValue *value = c->induction->value, *ends[] = {c->rises ? value : c->limit, c->rises ? c->limit : value};
  if (c->stride == 1 && !c->is_inclusive && ir_is_bits(c->rises ? c->induction->first : c->limit, 0)) {
    write_text(e, c->is_signed ? "u32(max(@1, 0i))" : "#1", ends);
    return;
  }
  const char *order = c->is_inclusive ? "<=" : "<";
  const char *enters = arena_format(e->s->c, c->is_signed ? "@0 %s @1" : "#0 %s #1", order);
  write_text(e, arena_format(e->s->c, "trips($0, $1, %uu, %uu, (%s))", !c->is_inclusive, (uint32_t)c->stride, enters),
             ends);
}

static void open_for(Emitter *e, const IrValue *loop, Counting counting) {
  const LoopCounter *counter = counting.counter;
  const Recurrence *plain = counter && counts_plainly(counter) ? counter->induction : NULL;
  if (plain) e->spellings[plain->value->id].is_counter = true;
  if (counter) drop_test(e, counter);
  e->spellings[loop->id].is_left = true;
  prepare_results(e, loop, counting.test->exit);
  start_carried(e, loop);
  begin_line(e);
  const char *name = plain ? value_name(e, plain->value) : claim_name(e->s, &e->names, "turns");
  buffer_format(&e->out, "for (var %s = ", name);
  if (plain) {
    write_text(e, arena_format(e->s->c, "$0; %s < $1; %s++) {\n", name, name),
               (IrValue *[]){plain->first, counter->limit});
  } else {
    if (counter)
      write_trips(e, counter);
    else
      buffer_text(&e->out, "0xffffffffu");
    buffer_format(&e->out, "; %s > 0u; %s--) {\n", name, name);
  }
  e->indent++;
}

static void write_loop(Emitter *e, const IrValue *loop) {
  Counting counting = find_counting(loop_of(e->loops, loop));
  if (counting.test && !e->plans[counting.test->branch->id].flat_root && claim_counter(e)) {
    open_for(e, loop, counting);
  } else {
    declare_all(e, &loop->construct->results);
    start_carried(e, loop);
    open_brace(e, "loop");
  }
  declare_flag(e, loop, true);
  write_body(e, loop, 0);
  /* WGSL refuses a loop that has no way out. */
  if (!e->spellings[loop->id].is_left) write_line(e, "continuing { break if false; }");
  close_brace(e);
}

static void declare_inside(Emitter *e, const IrValue *construct) {
  declare_all(e, &construct->construct->carried);
  declare_all(e, &construct->construct->results);
  for (uint32_t i = 0; i < ir_body_count(construct); i++) {
    IR_EACH(value, ir_body(construct, i)) {
      if (ir_op_is(value->op, IR_CONSTRUCT)) declare_inside(e, value);
      if (e->spellings[value->id].spans_states) declare(e, value, NULL);
    }
  }
}

static void open_switch(Emitter *e, const IrValue *root) {
  open_brace(e, arena_format(e->s->c, "switch %s", e->spellings[root->id].name));
  write_line(e, "default: {}");
}

/* A state that leaves its switch by `break` is in none of those that follow. */
static void next_state(Emitter *e, const IrValue *root, uint32_t state) {
  close_brace(e);
  if (++e->spellings[root->id].states % CASES_IN_A_SWITCH == 0) {
    close_brace(e);
    open_switch(e, root);
  }
  open_brace(e, arena_format(e->s->c, "case %uu:", state));
}

static void write_states(Emitter *e, const IrValue *construct, const IrValue *root) {
  if (construct->op == IR_LOOP) {
    start_carried(e, construct);
    go_to_state(e, root, inner_state(construct));
    next_state(e, root, inner_state(construct));
  }
  if (construct->op == IR_IF) {
    bool is_swapped = !is_straight(ir_body(construct, 0)), needs_state = !is_straight(ir_body(construct, is_swapped));
    open_if(e, construct->operands[0], is_swapped);
    if (needs_state)
      go_to_state(e, root, inner_state(construct));
    else
      write_body(e, construct, is_swapped);
    close_brace(e);
    write_body(e, construct, !is_swapped);
    if (needs_state) next_state(e, root, inner_state(construct));
    if (needs_state) write_body(e, construct, is_swapped);
  } else {
    write_body(e, construct, 0);
  }
  if (construct != root && e->plans[construct->id].has_breaks && !leads_on(e, construct))
    next_state(e, root, end_state(construct));
}

static void write_flat(Emitter *e, const IrValue *root) {
  declare_inside(e, root);
  e->spellings[root->id].name = open_at_zero(e, "state", IR_TYPE_I32);
  open_brace(e, "loop");
  open_switch(e, root);
  open_brace(e, "case 0u:");
  write_states(e, root, root);
  close_brace(e);
  close_brace(e);
  write_line(e, "break;");
  close_brace(e);
}

static void write_construct(Emitter *e, IrValue *construct) {
  const Plan *plan = &e->plans[construct->id];
  if (plan->flat_root && plan->flat_root != construct) {
    write_states(e, construct, plan->flat_root);
    return;
  }
  PoolCounts taken = e->pool.taken;
  if (construct->op == IR_IF && !plan->flat_root) preset_results(e, construct);
  if (construct->op != IR_LOOP) declare_all(e, &construct->construct->results);
  declare_flag(e, construct, false);
  if (plan->flat_root) {
    write_flat(e, construct);
  } else if (construct->op == IR_LOOP) {
    write_loop(e, construct);
  } else {
    if (plan->is_breakable) open_brace(e, "switch 0u { default:");
    if (construct->op == IR_IF)
      write_if(e, construct);
    else
      write_body(e, construct, 0);
    e->indent -= plan->is_breakable;
    if (plan->is_breakable) write_line(e, "} }");
  }
  for (uint32_t i = 0; i < plan->passing.count; i++) {
    const IrValue *jump = plan->passing.items[i];
    write_line(e, "if %s { %s }", flag_of(e, jump), step_towards(e, construct, jump));
  }
  close_variables(e, construct, taken);
}

void write_function_body(Emitter *e) {
  IR_WALK(value, e->function) {
    if (ir_op_is(value->op, IR_CONSTRUCT)) share_forwarded_results(e, value);
  }
  plan_variables(e);
  Buffer head = e->out;
  e->out = (Buffer){.c = e->s->c};
  const IrValue *last = write_from(e, e->function->body.first);
  if (last->op != IR_RETURN && e->function->result.kind != IR_VOID)
    write_line(e, "return %s();", type_name(e, e->function->result));
  const char *body = buffer_string(&e->out);
  e->out = head;
  declare_pool(e);
  buffer_text(&e->out, body);
}
