/* Gives an invocation several neighbouring work-items of a row, one after the other, where each stores less than a
 * word. memory/combine_stores.c can then store whole words, which need no atomic operations.
 *
 *   %i = global_id 0                  %i = invocation * 4
 *   store i8 %out[%i], f(%i)    =>    store i8 %out[%i], f(%i); ...; store i8 %out[%i + 3], f(%i + 3) */
#include "compiler/analysis/divergence.h"
#include "compiler/ir/clone.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/shader.h"

/* Beside more work than this the atomics hardly count, and the copies would be slow to compile. */
enum { MOST_COST = 600, CALL_COST = 100, LONGEST_STRIDE = 16 };

static bool reads_own_id(const IrValue *value) {
  return (value->op == IR_GLOBAL_ID || value->op == IR_LOCAL_ID) && value->immediate == 0;
}

static bool can_repeat(const Shader *s) {
  uint32_t count, cost = 0;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) {
    IR_WALK(value, functions[i]) {
      if (ir_op_is(value->op, IR_CONVERGENT) || (functions[i] != s->entry && reads_own_id(value))) return false;
      if (functions[i] == s->entry) cost += value->op == IR_CALL ? CALL_COST : cost_to_run(s->module, value);
    }
  }
  return cost <= MOST_COST && !s->entry->variables.count;
}

/* The fewest items whose narrow stores fill whole words. */
static uint32_t choose_items(const Shader *s) {
  Divergence divergence = analyze_divergence(s->entry, SCOPE_ROW, MOST_ITEMS_PER_INVOCATION, NULL);
  uint32_t items = 1;
  IR_WALK(value, s->entry) {
    if (value->op != IR_STORE || value->operands[0]->type.space != IR_GLOBAL) continue;
    Variation address = variation_of(&divergence, value->operands[0]);
    if (is_varying(address) || address.factor || address.stride < -LONGEST_STRIDE || address.stride > LONGEST_STRIDE)
      continue;
    uint32_t needed = address.stride % 2 ? 4 : address.stride % 4 ? 2 : 1;
    if (needed > items) items = needed;
  }
  return items;
}

static IrValue *take_ids_from_parameters(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  return reads_own_id(value) ? b->function->parameters.items[value->op == IR_LOCAL_ID] : NULL;
}

static bool calls(IrValue *call, void *callee) { return call->callee == callee; }

void coarsen(Shader *s) {
  if (s->is_generic || s->uses_subgroups || !launch_allows_coarsening(s->launch) || !can_repeat(s)) return;
  uint32_t items = s->items_per_invocation = choose_items(s);
  if (items == 1) return;
  IrCloner cloner = {0};
  IrFunction *entry = s->entry, *item = ir_clone_declaration(&cloner, s->module, entry);
  ir_clone_definition(cloner, item, entry);
  for (uint32_t i = 0; i < 2; i++) ir_add_parameter(item, IR_TYPE_I32, NULL);
  ir_rewrite(item, take_ids_from_parameters, NULL);

  entry->body = (IrBody){0};
  IrBuilder b = ir_builder_at_end(entry, &entry->body);
  /* Dividing first shows that the first id is a multiple. */
  IrValue *before = ir_binary_bits(&b, IR_UDIV, READ_RANGE(s, &b, first_item, 0), items);
  IrValue *global = ir_binary(&b, IR_ADD, read_builtin(s, &b, BUILTIN_GLOBAL_ID, 0), before);
  IrValue *firsts[] = {ir_binary_bits(&b, IR_MUL, global, items),
                       ir_binary_bits(&b, IR_MUL, read_builtin(s, &b, BUILTIN_LOCAL_ID, 0), items)};
  for (uint32_t k = 0; k < items; k++) {
    IrValue *ids[] = {ir_binary_bits(&b, IR_ADD, firsts[0], k), ir_binary_bits(&b, IR_ADD, firsts[1], k)};
    ir_call(&b, item, 2, ids);
  }
  ir_return(&b, NULL);
  opt_inline_where(entry, calls, item);
  opt_clean(entry);
}
