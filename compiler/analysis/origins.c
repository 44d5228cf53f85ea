#include "compiler/analysis/origins.h"

#include "compiler/analysis/ranges.h"

typedef struct Tracer {
  const OriginModel *model;
  /* NULL within one function. */
  KernelOrigins *kernel;
  IrFunction *function;
  Origin *origins;
  /* Something has grown that an instruction before the present one may use. */
  bool is_stale;
} Tracer;

static uint32_t lowest_bit(uint32_t bits) { return bits & -bits; }

/* Returns whether `into` grew. */
static bool join(const Tracer *t, Origin *into, Origin from) {
  if (!from.classes) return false;
  Origin joined = {into->classes | from.classes, from.object, lowest_bit(into->offset_bits | from.offset_bits)};
  if (into->classes && into->object != from.object) {
    if (into->object && t->model->on_mixed) t->model->on_mixed(into->object, t->model->state);
    if (from.object && t->model->on_mixed) t->model->on_mixed(from.object, t->model->state);
    joined.object = NULL;
  }
  bool grew =
      joined.classes != into->classes || joined.object != into->object || joined.offset_bits != into->offset_bits;
  *into = joined;
  return grew;
}

static Origin within(const Tracer *t, Origin origin, IrSpace space) {
  if (t->kernel) origin.classes &= t->model->space_classes[space];
  return origin;
}

static void escape(Tracer *t, Origin origin) {
  origin.offset_bits = 1;
  for (IrSpace space = 0; space < IR_GENERIC; space++)
    if (space != IR_CONSTANT_SPACE) t->is_stale |= join(t, &t->kernel->escaped[space], within(t, origin, space));
}

static bool hand_over(const Tracer *t, const IrValue *from, Origin *table, const IrValueList *to) {
  bool grew = false;
  for (uint32_t i = 0; i < to->count; i++)
    if (to->items[i]->type.kind == IR_POINTER)
      grew |= join(t, &table[to->items[i]->id], t->origins[from->operands[i]->id]);
  return grew;
}

static void trace_root(const Tracer *t, const IrValue *root) {
  Origin *own = &t->origins[root->id];
  if (t->kernel && root->op == IR_CALL) {
    join(t, own, t->kernel->returned[root->callee->index]);
    return;
  }
  join(t, own, t->model->of_root(t->function, root, t->model->state));
  for (IrSpace space = 0; t->kernel && root->operand_count && space < IR_GENERIC; space++)
    join(t, own, within(t, t->kernel->escaped[space], root->type.space));
}

static void trace_pointer(const Tracer *t, const IrValue *value) {
  Origin *own = &t->origins[value->id];
  IrValue *const *operands = value->operands;
  if (value->op == IR_OFFSET) {
    Origin from = t->origins[operands[0]->id];
    uint32_t zeros = t->kernel ? range_trailing_zeros(range_of_expression(t->function->module, operands[1])) : 32;
    from.offset_bits |= (uint32_t)((uint64_t)value->immediate << zeros);
    join(t, own, from);
  } else if (value->op == IR_POINTER_CAST) {
    join(t, own, within(t, t->origins[operands[0]->id], value->type.space));
  } else if (value->op == IR_SELECT) {
    for (uint32_t i = 1; i <= 2; i++) join(t, own, t->origins[operands[i]->id]);
  } else {
    trace_root(t, value);
  }
}

static void trace_between_functions(Tracer *t, const IrValue *value) {
  KernelOrigins *kernel = t->kernel;
  if (value->op == IR_STORE || value->op == IR_POINTER_TO_INT)
    escape(t, t->origins[value->operands[value->op == IR_STORE]->id]);
  /* Callers are walked first. */
  if (value->op == IR_CALL) hand_over(t, value, kernel->values[value->callee->index], &value->callee->parameters);
  if (value->op == IR_RETURN && value->operand_count)
    t->is_stale |= join(t, &kernel->returned[t->function->index], t->origins[value->operands[0]->id]);
}

static void trace_roots(const Tracer *t, const IrValueList *roots) {
  for (uint32_t i = 0; i < roots->count; i++)
    if (roots->items[i]->type.kind == IR_POINTER) trace_root(t, roots->items[i]);
}

static void trace_function(Tracer *t) {
  trace_roots(t, &t->function->leaves);
  IR_WALK(value, t->function) {
    if (value->type.kind == IR_POINTER) trace_pointer(t, value);
    if (value->op == IR_LOOP) hand_over(t, value, t->origins, &value->construct->carried);
    if (value->op == IR_BREAK) hand_over(t, value, t->origins, &value->target->construct->results);
    if (value->op == IR_CONTINUE) t->is_stale |= hand_over(t, value, t->origins, &value->target->construct->carried);
    if (t->kernel) trace_between_functions(t, value);
  }
}

Origin *trace_origins(IrFunction *function, const OriginModel *model) {
  Tracer t = {model, NULL, function, SCRATCH_ARRAY(function->module->c, Origin, function->value_count), true};
  trace_roots(&t, &function->parameters);
  while (t.is_stale) {
    t.is_stale = false;
    trace_function(&t);
  }
  return t.origins;
}

KernelOrigins trace_kernel_origins(IrFunction *const *functions, uint32_t count, const OriginModel *model,
                                   const Origin *in_memory, uint32_t in_memory_count) {
  const IrModule *module = functions[0]->module;
  KernelOrigins kernel = {.values = SCRATCH_ARRAY(module->c, Origin *, module->functions.count),
                          .returned = SCRATCH_ARRAY(module->c, Origin, module->functions.count)};
  for (uint32_t i = 0; i < count; i++) {
    ir_renumber(functions[i]);
    kernel.values[functions[i]->index] = SCRATCH_ARRAY(module->c, Origin, functions[i]->value_count);
  }
  Tracer t = {.model = model, .kernel = &kernel};
  for (uint32_t i = 0; i < in_memory_count; i++) escape(&t, in_memory[i]);
  do {
    t.is_stale = false;
    for (uint32_t i = count; i--;) {
      t.function = functions[i];
      t.origins = kernel.values[t.function->index];
      trace_function(&t);
    }
  } while (t.is_stale);
  return kernel;
}
