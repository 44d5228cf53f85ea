/* Functions, calls and single instructions.
 *
 * Every function takes the launch and the scratch memory first. One that the kernel calls then takes the mask, and
 * gives its result as a vector. */
#include "compiler/opt/opt.h"
#include "compiler/wasm/select/emit.h"

/* A loop that constants bound needs no cancel poll, while it and those around it run at most this often. */
enum { MAX_UNPOLLED_TRIPS = 4096 };
/* Code may be written twice, for the case that all lanes are on, up to this much beyond twice its size. */
enum { EXTRA_COPY_BUDGET = 1000, MAX_COPY_BUDGET = 20000 };

static bool passes_vector(IrType type, Variation variation) { return type.lanes > 1 || is_varying(variation); }
static bool returns_vector(const Emitter *e, const IrFunction *function) {
  return function->result.kind && function != e->unit->run && (e->width > 1 || function->result.lanes > 1);
}

void emit_poll(Emitter *e) {
  Code *code = e->code;
  code->in_prologue = true;
  if (!e->cancel) e->cancel = launch_field(e, offsetof(WasmLaunch, cancel));
  code->in_prologue = false;
  code_branch_if(code, e->cancelled, code_load(code, I32_LOAD, I32, e->cancel, 0), UNLIKELY);
}

static void push_vector(Emitter *e, Parts parts, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) code_get(e->code, parts[i]);
}

static void emit_call(Emitter *e, const IrValue *call) {
  Code *code = e->code;
  const Signature *signature = &e->signatures[call->callee->index];
  for (uint32_t i = 0; i < call->operand_count; i++)
    if (passes_vector(call->operands[i]->type, signature->parameters[i])) vector_of(e, call->operands[i]);
  Parts mask = e->mask || !signature->takes_mask ? e->mask : spread(e, code_i32(code, 1), IR_TYPE_BOOL, e->width / 4);
  code_get(code, e->launch);
  code_get(code, e->scratch);
  if (signature->takes_mask) push_vector(e, mask, e->width / 4);
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const IrValue *operand = call->operands[i];
    if (passes_vector(operand->type, signature->parameters[i]))
      push_vector(e, vector_of(e, operand), total_parts(e, operand->type));
    else
      code_get(code, scalar_of(e, operand));
  }
  code_emit(code, CALL, 0, signature->number);
  if (returns_vector(e, call->callee)) {
    Local *parts = new_parts(e, total_parts(e, call->type));
    for (uint32_t i = total_parts(e, call->type); i--;) parts[i] = code_pop(code, V128);
    e->forms[call->id].vector = parts;
  } else if (call->type.kind) {
    e->forms[call->id].scalar = code_pop(code, value_type(call->type));
  }
  /* Calls multiply bounded loops, and a tree of them can run for ever with no loop at all. */
  emit_poll(e);
}

void emit_return(Emitter *e, const IrValue *value) {
  if (returns_vector(e, e->function))
    push_vector(e, vector_of(e, value->operands[0]), total_parts(e, e->function->result));
  else if (value->operand_count)
    code_get(e->code, scalar_of(e, value->operands[0]));
  code_emit(e->code, RETURN, 0, 0);
}

void complete_forms(Emitter *e, const IrValue *value) {
  const Forms *forms = &e->forms[value->id];
  if (shape(e, value).kind == VARIATION_GUARDED && forms->needs_scalar) emit_guard(e, value);
  if (is_guarded_division(e, value) && forms->needs_vector) emit_guarded_vector(e, value);
  if (forms->needs_vector) vector_of(e, value);
}

static void emit_pure(Emitter *e, const IrValue *value) {
  Forms *forms = &e->forms[value->id];
  if (!value->operand_count) {
    emit_launch_value(e, value);
  } else if (is_simd(e, value)) {
    forms->vector = emit_simd(e, value);
  } else if (value->op == IR_EXTRACT) {
    forms->scalar = lane_of(e, value->operands[0], value->immediate);
  } else if (shape(e, value).kind != VARIATION_GUARDED || forms->needs_scalar) {
    Local operands[3];
    for (uint32_t i = 0; i < value->operand_count; i++) operands[i] = scalar_of(e, value->operands[i]);
    forms->scalar = emit_scalar(e, value, operands);
  }
}

void emit_instruction(Emitter *e, const IrValue *value) {
  e->forms[value->id].vector = NULL;
  if (ir_op_is(value->op, IR_PURE))
    emit_pure(e, value);
  else if (value->op == IR_LOAD)
    emit_load(e, value);
  else if (value->op == IR_STORE)
    emit_store(e, value);
  else if (value->op == IR_CALL)
    emit_call(e, value);
  else if (value->op == IR_PROBE)
    emit_probe(e, value);
  else if (value->op == IR_COUNT)
    emit_count(e, value);
  else if (value->op != IR_FENCE)
    emit_atomic(e, value);
  else if (!ir_is_bits(value->operands[0], IR_FENCE_LOCAL))
    code_emit(e->code, ATOMIC_FENCE, 0, 0);
  complete_forms(e, value);
}

/* Returns how often the innermost code of `body` may run between two polls. */
static uint32_t mark_bounded_loops(const IrBody *body) {
  uint32_t most = 1;
  IR_EACH(value, body) {
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      uint32_t runs = mark_bounded_loops(ir_body(value, i));
      uint32_t trips = value->op == IR_LOOP ? count_trips(value, MAX_UNPOLLED_TRIPS / runs) : 0;
      if (trips) value->flags |= IR_BOUNDED;
      if (trips) runs *= trips;
      if (runs > most) most = runs;
    }
  }
  return most;
}

static Parts declare_vector(Emitter *e, uint32_t count) {
  Local *parts = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++) parts[i] = code_parameter(e->code, V128);
  return parts;
}

static void declare_signature(Emitter *e) {
  const IrFunction *function = e->function;
  e->launch = code_parameter(e->code, I32);
  e->scratch = e->code->spare_address = code_parameter(e->code, I32);
  if (e->signatures[function->index].takes_mask) e->mask = declare_vector(e, e->width / 4);
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    const IrValue *parameter = function->parameters.items[i];
    if (is_simd(e, parameter))
      e->forms[i].vector = declare_vector(e, total_parts(e, parameter->type));
    else
      e->forms[i].scalar = code_parameter(e->code, value_type(parameter->type));
  }
  uint32_t count = returns_vector(e, function) ? total_parts(e, function->result) : function->result.kind != IR_VOID;
  for (uint32_t i = 0; i < count; i++)
    SCRATCH_PUSH(e->unit->c, e->code->results, returns_vector(e, function) ? V128 : value_type(function->result));
}

static bool emit_function(Unit *unit, Signature *signatures, IrFunction *function, EncodedFunction *encoded) {
  Compilation *c = unit->c;
  Code code = {.c = c};
  Emitter e = {.unit = unit, .signatures = signatures, .function = function, .code = &code, .width = unit->width};
  e.is_relaxed = unit->module->target.has_relaxed_simd;
  e.divergence = analyze_divergence(function, SCOPE_STEP, unit->width, signatures[function->index].parameters);
  e.forms = SCRATCH_ARRAY(c, Forms, function->value_count);
  e.joins = SCRATCH_ARRAY(c, Joins *, function->value_count);
  e.copy_budget = 2 * function->value_count + EXTRA_COPY_BUDGET;
  if (e.copy_budget > MAX_COPY_BUDGET) e.copy_budget = MAX_COPY_BUDGET;

  find_needs(&e);
  declare_signature(&e);
  e.resume = e.cancelled = code_open(&code, BLOCK);
  for (uint32_t i = 0; i < function->parameters.count; i++) complete_forms(&e, function->parameters.items[i]);
  for (uint32_t i = 0; i < function->leaves.count; i++)
    if (function->leaves.items[i]->op == IR_ADDRESS) complete_forms(&e, function->leaves.items[i]);
  emit_body(&e, &function->body);
  code_end(&code);
  /* `run` gives 1 when it is cancelled, and nothing reads what the others give. */
  for (uint32_t i = 0; i < code.results.count; i++)
    code_get(&code, code.results.items[i] == V128 ? code_repeated(&code, 4, 0)
                                                  : code_constant(&code, code.results.items[i], 1));
  return encode_function(&code, encoded);
}

/* The last rewrites, which need the divergence of the parameters. */
static void tune(const Unit *unit, IrFunction *function, const Variation *parameters) {
  if (unit->width > 1) {
    Divergence divergence = analyze_divergence(function, SCOPE_STEP, unit->width, parameters);
    use_lane_idioms(&divergence);
    divergence = analyze_divergence(function, SCOPE_STEP, unit->width, parameters);
    join_accesses(&divergence);
  }
  OPT_RUN(function, rotate_loops);
  Divergence divergence = analyze_divergence(function, SCOPE_STEP, unit->width, parameters);
  poll_between_strips(&divergence);
  if (unit->width > 1) {
    divergence = analyze_divergence(function, SCOPE_STEP, unit->width, parameters);
    split_loop_exits(&divergence);
  }
  OPT_RUN(function, opt_remove_dead_code);
}

/* A parameter stays a scalar if all callers pass the same kind of line. */
static void note_calls(const Divergence *divergence, Signature *signatures) {
  IR_WALK(value, divergence->function) {
    for (uint32_t i = 0; value->op == IR_CALL && i < value->operand_count; i++) {
      Variation *parameter = &signatures[value->callee->index].parameters[i];
      *parameter = join_variations(*parameter, variation_of(divergence, value->operands[i]));
      if (parameter->kind == VARIATION_GUARDED || parameter->factor)
        *parameter = (Variation){.kind = VARIATION_VARYING};
    }
  }
}

EncodedFunction *emit_functions(Unit *unit, IrFunction *const *functions, uint32_t count) {
  Compilation *c = unit->c;
  Signature *signatures = NEW_ARRAY(c, Signature, unit->module->functions.count);
  for (uint32_t i = 0; i < count; i++) {
    Variation *parameters = NEW_ARRAY(c, Variation, functions[i]->parameters.count);
    signatures[functions[i]->index] =
        (Signature){.number = i, .parameters = functions[i] == unit->run ? NULL : parameters};
  }
  for (uint32_t i = 0; i < unit->callees.count; i++)
    signatures[unit->callees.items[i]->index].takes_mask = unit->width > 1;
  for (uint32_t i = count; i--;) {
    Arena mark = scratch_begin(c);
    const Variation *parameters = signatures[functions[i]->index].parameters;
    mark_bounded_loops(&functions[i]->body);
    if (unit->module->optimize) tune(unit, functions[i], parameters);
    Divergence divergence = analyze_divergence(functions[i], SCOPE_STEP, unit->width, parameters);
    note_calls(&divergence, signatures);
    scratch_end(c, mark);
  }
  EncodedFunction *encoded = NEW_ARRAY(c, EncodedFunction, count);
  for (uint32_t i = 0; i < count; i++) {
    Arena mark = scratch_begin(c);
    if (!emit_function(unit, signatures, functions[i], &encoded[i])) return NULL;
    scratch_end(c, mark);
  }
  return encoded;
}
