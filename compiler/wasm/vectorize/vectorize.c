/* Functions and calls. Each function is vectorized once, for all of its callers. */
#include "compiler/opt/opt.h"
#include "compiler/wasm/vectorize/vectorizer.h"

/* Code may be written twice, for the case that all lanes are on, up to this much beyond twice its size. */
enum { EXTRA_COPY_BUDGET = 1000, MAX_COPY_BUDGET = 20000 };

static void vectorize_call(Vectorizer *v, const IrValue *call) {
  const Signature *signature = &v->signatures[call->callee->index];
  IrValue **arguments = SCRATCH_ARRAY(v->unit->c, IrValue *, call->operand_count + 1);
  uint32_t count = 0;
  if (signature->runs_lanes) arguments[count++] = active_lanes(v);
  for (uint32_t i = 0; i < call->operand_count; i++)
    arguments[count++] = (is_varying(signature->parameters[i]) ? vector_of : scalar_of)(v, call->operands[i]);
  define(v, call, ir_call(&v->b, signature->vectorized, count, arguments));
}

void vectorize_return(Vectorizer *v, const IrValue *jump) {
  bool runs_lanes = v->signatures[v->divergence.function->index].runs_lanes;
  ir_return(&v->b, jump->operand_count ? (runs_lanes ? vector_of : scalar_of)(v, jump->operands[0]) : NULL);
}

void vectorize_instruction(Vectorizer *v, const IrValue *value) {
  switch (value->op) {
  case IR_LOAD: vectorize_load(v, value); break;
  case IR_STORE: vectorize_store(v, value); break;
  case IR_CALL: vectorize_call(v, value); break;
  case IR_PROBE: vectorize_probe(v, value); break;
  case IR_COUNT: vectorize_count(v, value); break;
  case IR_SUB_GROUP_SHUFFLE: vectorize_shuffle(v, value); break;
  case IR_SUB_GROUP_REDUCE: vectorize_reduction(v, value); break;
  case IR_SUB_GROUP_BALLOT: vectorize_ballot(v, value); break;
  case IR_SUB_GROUP_BARRIER: break;
  case IR_POLL: copy_as_scalar(v, value); break;
  case IR_FENCE:
    /* One worker runs a whole work-group, so its local memory needs none. */
    if (!ir_is_bits(value->operands[0], IR_FENCE_LOCAL))
      ir_emit(&v->b, IR_FENCE, IR_TYPE_VOID, 1, (IrValue *[]){ir_i32(&v->b, IR_FENCE_GLOBAL)});
    break;
  default:
    if (ir_op_is(value->op, IR_PURE))
      vectorize_pure(v, value);
    else if (ir_ops[value->op].shape == IR_SHAPE_ATOMIC)
      vectorize_atomic(v, value);
    else
      fail_at_operation(v->unit->c, value);
  }
}

static IrFunction *vectorize_function(Unit *unit, const Signature *signatures, IrFunction *function) {
  Compilation *c = unit->c;
  const Signature *signature = &signatures[function->index];
  Vectorizer v = {.unit = unit, .signatures = signatures, .width = function->width};
  Analyses analyses = analyses_of(function);
  v.loops = require_loops(&analyses);
  v.divergence = analyze_lanes(unit, function, signature->parameters);
  v.forms = SCRATCH_ARRAY(c, Forms, function->value_count);
  v.joins = SCRATCH_ARRAY(c, Joins *, function->value_count);
  v.copy_budget = 2 * function->value_count + EXTRA_COPY_BUDGET;
  if (v.copy_budget > MAX_COPY_BUDGET) v.copy_budget = MAX_COPY_BUDGET;

  IrFunction *made = ir_new_function(unit->module, function->name,
                                     signature->runs_lanes ? wide_type(&v, function->result) : function->result);
  made->stage = IR_STAGE_VECTOR;
  made->width = v.width;
  v.b = ir_builder_at_end(made, &made->body);
  v.ssa.b = &v.b;
  if (signature->runs_lanes) v.mask = ir_add_parameter(made, wide_type(&v, IR_TYPE_BOOL), "mask");
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    const IrValue *parameter = function->parameters.items[i];
    IrType type = is_widened(&v, parameter) ? wide_type(&v, parameter->type) : parameter->type;
    define(&v, parameter, ir_add_parameter(made, type, NULL));
  }
  vectorize_body(&v, &function->body);
  OPT_RUN(made, opt_remove_dead_code);
  return made;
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

static bool has_calls(const IrFunction *function) {
  IR_WALK(value, function) if (value->op == IR_CALL) return true;
  return false;
}

void vectorize_functions(Unit *unit, IrFunction **functions, uint32_t count) {
  Compilation *c = unit->c;
  Signature *signatures = NEW_ARRAY(c, Signature, unit->module->functions.count);
  for (uint32_t i = 0; i + 1 < count; i++)
    signatures[functions[i]->index].parameters = NEW_ARRAY(c, Variation, functions[i]->parameters.count);
  for (uint32_t i = 0; i < unit->callees.count; i++)
    signatures[unit->callees.items[i]->index].runs_lanes = unit->width > 1;
  for (uint32_t i = count; i--;) {
    Arena mark = scratch_begin(c);
    const Variation *parameters = signatures[functions[i]->index].parameters;
    tune_function(unit, functions[i], parameters);
    if (has_calls(functions[i])) {
      Divergence divergence = analyze_lanes(unit, functions[i], parameters);
      note_calls(&divergence, signatures);
    }
    scratch_end(c, mark);
  }
  for (uint32_t i = 0; i < count; i++) {
    Arena mark = scratch_begin(c);
    Signature *signature = &signatures[functions[i]->index];
    functions[i] = signature->vectorized = vectorize_function(unit, signatures, functions[i]);
    scratch_end(c, mark);
  }
}
