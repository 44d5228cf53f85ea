/* Decides what to inline, and takes each function of a module through the pipeline.
 *
 * A build does only what pays for any launch, and never grows the program by much. The rest waits for a kernel's
 * launch, whose constants decide how large a callee really is. */
#include "compiler/analysis/addresses.h"
#include "compiler/ir/traits.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"

/* Sizes. Engines take more than linear time over one function, so a caller stops growing at some point. */
enum {
  TINY_CALLEE = 24,
  SMALL_CALLEE = 700,
  POINTER_TAKING_CALLEE = 2500,
  ROOMY_CALLER = 5000,
  FULL_CALLER = 12000,
  FORCED_CALLER = 40000,
  MAX_OPTIONAL_DEPTH = 64,
  MAX_ROUNDS = 4
};

typedef struct Callee {
  Extent extent;
  uint32_t call_count;
} Callee;

typedef struct Inliner {
  IrFunction *caller;
  /* By function. */
  Callee *callees;
  bool (*policy)(const struct Inliner *inliner, const IrValue *call);
} Inliner;

static const Callee *callee_of(const Inliner *inliner, const IrValue *call) {
  return &inliner->callees[call->callee->index];
}

static bool fits(const Inliner *inliner, const IrValue *call, uint32_t limit) {
  Extent extent = callee_of(inliner, call)->extent;
  return call->callee->inlining != IR_INLINE_NEVER &&
         inliner->callees[inliner->caller->index].extent.size + extent.size <= limit &&
         nesting_of(call) + extent.depth <= MAX_OPTIONAL_DEPTH;
}

static bool is_only_call(const Inliner *inliner, const IrValue *call) {
  return callee_of(inliner, call)->call_count == 1 && fits(inliner, call, FULL_CALLER);
}

static bool is_required_or_tiny(const Inliner *inliner, const IrValue *call) {
  if (call->callee->has_barrier) return true;
  return inliner->caller->module->optimize && callee_of(inliner, call)->extent.size <= TINY_CALLEE &&
         fits(inliner, call, UINT32_MAX);
}

static bool is_in_loop(const IrValue *value) {
  while (value && value->op != IR_LOOP) value = value->parent->owner;
  return value != NULL;
}

static bool is_worth_its_size(const Inliner *inliner, const IrValue *call) {
  if (is_only_call(inliner, call) || is_required_or_tiny(inliner, call)) return true;
  if (call->callee->inlining == IR_INLINE_ALWAYS) return fits(inliner, call, FORCED_CALLER);
  /* A variable whose address is passed cannot live in registers. */
  bool takes_variable = false;
  for (uint32_t i = 0; i < call->operand_count; i++)
    takes_variable |= pointer_base(call->operands[i])->op == IR_ADDRESS;
  return callee_of(inliner, call)->extent.size <= (takes_variable ? POINTER_TAKING_CALLEE : SMALL_CALLEE) &&
         fits(inliner, call, takes_variable || is_in_loop(call) ? FULL_CALLER : ROOMY_CALLER);
}

/* Even unoptimized, each call keeps its own pointers, so that a stray store cannot reach those of another. */
static bool is_worth_it_for_pointers(const Inliner *inliner, const IrValue *call) {
  bool has_pointers = call->type.kind == IR_POINTER;
  for (uint32_t i = 0; i < call->operand_count; i++) has_pointers |= call->operands[i]->type.kind == IR_POINTER;
  return has_pointers && traits_of(inliner->caller->module)->has_flat_addresses && is_worth_its_size(inliner, call);
}

static void count_calls(Inliner *inliner, const IrFunction *function, uint32_t step) {
  IR_WALK(value, function) {
    if (value->op == IR_CALL) inliner->callees[value->callee->index].call_count += step;
  }
}

static bool decide(IrValue *call, void *state) {
  Inliner *inliner = state;
  if (!inliner->policy(inliner, call)) return false;
  Callee *callee = &inliner->callees[call->callee->index];
  inliner->callees[inliner->caller->index].extent.size += callee->extent.size;
  if (--callee->call_count) count_calls(inliner, call->callee, 1);
  return true;
}

static bool inline_into(Inliner *inliner, IrFunction *caller, bool (*policy)(const Inliner *, const IrValue *)) {
  inliner->caller = caller;
  inliner->policy = policy;
  return opt_inline_where(caller, decide, inliner);
}

static void run_counting(Inliner *inliner, IrFunction *function, void (*passes)(IrFunction *)) {
  count_calls(inliner, function, UINT32_MAX);
  passes(function);
  count_calls(inliner, function, 1);
  inliner->callees[function->index].extent = extent_of(&function->body);
}

static bool is_called(const Inliner *inliner, const IrFunction *function) {
  return function->kernel || inliner->callees[function->index].call_count;
}

/* Lists the functions that the kernels reach, callees first. */
static IrFunction **survey(Inliner *inliner, IrModule *module, uint32_t *count) {
  IrFunction **order = ir_reachable_from_kernels(module, count);
  inliner->callees = SCRATCH_ARRAY(module->c, Callee, module->functions.count);
  for (uint32_t i = 0; i < *count; i++) {
    inliner->callees[order[i]->index].extent = extent_of(&order[i]->body);
    count_calls(inliner, order[i], 1);
  }
  return order;
}

static void drop_unreachable(IrModule *module) {
  Inliner inliner;
  uint32_t count;
  survey(&inliner, module, &count);
  count = module->functions.count;
  module->functions.count = 0;
  for (uint32_t i = 0; i < count; i++) {
    IrFunction *function = module->functions.items[i];
    if (!is_called(&inliner, function)) continue;
    function->index = module->functions.count;
    module->functions.items[module->functions.count++] = function;
  }
  /* It may name functions that are gone. */
  module->library = NULL;
}

void opt_program(IrModule *module) {
  Arena mark = scratch_begin(module->c);
  Inliner inliner;
  uint32_t count;
  IrFunction **order = survey(&inliner, module, &count);
  /* Callers first, so that a chain of calls is copied once and not once for each link. */
  for (uint32_t i = count; module->optimize && i--;)
    if (is_called(&inliner, order[i])) inline_into(&inliner, order[i], is_only_call);
  for (uint32_t i = 0; i < count; i++) {
    if (!is_called(&inliner, order[i])) continue;
    inline_into(&inliner, order[i], is_required_or_tiny);
    run_counting(&inliner, order[i], opt_simplify);
  }
  drop_unreachable(module);
  scratch_end(module->c, mark);
}

void opt_kernel(IrModule *module) {
  Arena mark = scratch_begin(module->c);
  Inliner inliner;
  uint32_t count;
  IrFunction **order = survey(&inliner, module, &count);
  for (uint32_t i = count; i--;) {
    if (!is_called(&inliner, order[i])) continue;
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
      if (!inline_into(&inliner, order[i], module->optimize ? is_worth_its_size : is_worth_it_for_pointers)) break;
      run_counting(&inliner, order[i], opt_simplify);
    }
    run_counting(&inliner, order[i], opt_function);
  }
  drop_unreachable(module);
  scratch_end(module->c, mark);
}
