/* A function that makes an indirect call may seem to reach itself, as one virtual function that calls another does, and
 * the back ends have no stack. So such functions are copied for each level of nesting, and each level calls the next.
 */
#include "compiler/ir/indirect_calls.h"

#include <string.h>

#include "compiler/ir/clone.h"

enum { MAX_LEVELS = 8 };

static const char call_name[] = "(indirect call)", target_name[] = "(indirect target)";

IrFunction *ir_new_indirect_call(IrModule *module, IrType result) { return ir_new_function(module, call_name, result); }

static IrValue *address_of(IrBuilder *b, IrVariable *tag) {
  return ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, ir_address(b, tag));
}

IrBuilder ir_begin_indirect_target(IrModule *module, IrType result, IrVariable *tag) {
  IrFunction *function = ir_new_function(module, target_name, result);
  IrBuilder b = ir_builder_at_end(function, &function->body);
  address_of(&b, tag);
  return b;
}

static bool is_indirect_call(const IrFunction *function) {
  return !function->body.first && !strcmp(function->name, call_name);
}

/* NULL unless the function is a target. */
static IrVariable *tag_of(const IrFunction *function) {
  const IrValue *first = function->body.first;
  bool is_target = first && first->op == IR_POINTER_TO_INT && first->operands[0]->op == IR_ADDRESS;
  return is_target && !strcmp(function->name, target_name) ? first->operands[0]->variable : NULL;
}

static bool fits(const IrFunction *call, const IrFunction *target) {
  if (!ir_same_type(call->result, target->result) || call->parameters.count != target->parameters.count + 1)
    return false;
  for (uint32_t i = 0; i < target->parameters.count; i++)
    if (!ir_same_type(call->parameters.items[i + 1]->type, target->parameters.items[i]->type)) return false;
  return true;
}

/* `callees` is by index, and NULL for a target that would nest too deep. */
static void define_call(IrFunction *call, IrFunction *const *targets, uint32_t count, IrFunction *const *callees) {
  IrBuilder b = ir_builder_at_end(call, &call->body);
  bool has_result = call->result.kind != IR_VOID;
  for (uint32_t i = 0; i < count; i++) {
    IrFunction *callee = callees[targets[i]->index];
    if (!callee || !fits(call, callee)) continue;
    IrValue *is_it = ir_binary(&b, IR_EQ, call->parameters.items[0], address_of(&b, tag_of(targets[i])));
    IrValue *branch = ir_begin_if(&b, is_it);
    IrValue *result = ir_call(&b, callee, callee->parameters.count, call->parameters.items + 1);
    ir_return(&b, has_result ? result : NULL);
    ir_end(&b, branch);
  }
  /* No memory has this word, so the launch fails. */
  ir_load(&b, IR_TYPE_I32, ir_constant(&b, ir_pointer_type(IR_GLOBAL), UINT32_MAX), 1)->flags |= IR_VOLATILE;
  ir_return(&b, has_result ? ir_constant(&b, call->result, 0) : NULL);
}

/* By index: whether a target reaches the function, and the function reaches an indirect call. */
static bool *find_nesting(IrModule *module, IrFunction *const *targets, uint32_t target_count) {
  bool *nests = SCRATCH_ARRAY(module->c, bool, module->functions.count);
  uint32_t count;
  IrFunction **order = ir_reachable_from(module, targets, target_count, &count);
  for (uint32_t i = 0; i < count; i++) {
    bool *own = &nests[order[i]->index];
    *own = is_indirect_call(order[i]);
    IR_WALK(value, order[i]) *own |= value->op == IR_CALL && nests[value->callee->index];
  }
  return nests;
}

/* By the index of each of the first `count` functions: itself, or if it nests a new copy, or NULL when `is_last`. */
static IrFunction **copy_level(IrModule *module, uint32_t count, const bool *nests, bool is_last) {
  IrCloner cloner = {.functions = SCRATCH_ARRAY(module->c, IrFunction *, count)};
  for (uint32_t i = 0; i < count; i++) {
    IrFunction *function = module->functions.items[i];
    cloner.functions[i] = !nests[i] ? function : is_last ? NULL : ir_clone_declaration(&cloner, module, function);
    if (nests[i] && !is_last) cloner.functions[i]->linkage = IR_INTERNAL;
  }
  for (uint32_t i = 0; i < count && !is_last; i++)
    if (nests[i] && module->functions.items[i]->body.first)
      ir_clone_definition(cloner, cloner.functions[i], module->functions.items[i]);
  return cloner.functions;
}

void ir_resolve_indirect_calls(IrModule *module) {
  Compilation *c = module->c;
  uint32_t count = module->functions.count, depth = 0;
  LIST(IrFunction *) calls = {0}, targets = {0};
  for (uint32_t i = 0; i < count; i++) {
    IrFunction *function = module->functions.items[i];
    if (is_indirect_call(function)) SCRATCH_PUSH(c, calls, function);
    if (tag_of(function)) SCRATCH_PUSH(c, targets, function);
  }
  if (!calls.count) return;
  const bool *nests = find_nesting(module, targets.items, targets.count);
  /* Without recursion, a chain of calls passes each target once at most. */
  for (uint32_t i = 0; i < targets.count; i++) depth += nests[targets.items[i]->index] && depth < MAX_LEVELS;
  IrFunction **levels[MAX_LEVELS + 1];
  for (uint32_t level = 0; level <= depth; level++) levels[level] = copy_level(module, count, nests, level == depth);
  for (uint32_t i = 0; i < calls.count; i++) {
    IrFunction *call = calls.items[i];
    define_call(call, targets.items, targets.count, levels[0]);
    for (uint32_t level = 0; level < depth && nests[call->index]; level++)
      define_call(levels[level][call->index], targets.items, targets.count, levels[level + 1]);
  }
}
