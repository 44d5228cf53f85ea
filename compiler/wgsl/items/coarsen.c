/* Gives an invocation up to four work-items of a large range. A GPU starts only about one group in a cycle, and one
 * load for each invocation does not keep its memory busy. Which items go together depends on the kernel:
 *
 *   - Where each stores less than a word: neighbours in a row, so that memory/combine_stores.c can store whole words.
 *   - Else items of a column, which share most, or items a quarter of a group apart. The accesses of neighbouring
 *     invocations then stay neighbours.
 *
 * A kernel that cannot tell gets larger groups. Any other keeps its groups, which get fewer invocations. */
#include "compiler/opt/opt.h"
#include "compiler/wgsl/items/items.h"

/* Beside more work than this the gain hardly counts, and the copies would be slow to compile. */
enum { MOST_COST = 300, MOST_NARROW_COST = 600 };
enum { LONGEST_STRIDE = 16, SIMD_INVOCATIONS = 32, LEAST_INVOCATIONS = 64 };

typedef struct Survey {
  uint32_t cost;
  /* The fewest items whose narrow stores fill whole words. */
  uint32_t narrow_items;
  /* A bit for each dimension whose id another function than the entry reads. */
  uint32_t distant_ids;
  bool has_barrier;
  /* It has atomics, fences or volatile accesses, by which one item may wait for another. */
  bool synchronizes;
  /* Items come back to lines of the cache, for the next field or in the next turn, and more items would crowd it. */
  bool needs_cache;
} Survey;

static bool is_id(const IrValue *value) { return value->op == IR_GLOBAL_ID || value->op == IR_LOCAL_ID; }

static void survey_access(Survey *survey, const IrValue *access, Variation address) {
  bool is_scattered = is_varying(address) || address.factor;
  bool is_sparse = !is_scattered && (address.stride < -LONGEST_STRIDE || address.stride > LONGEST_STRIDE);
  uint32_t loops = loops_around(access);
  survey->needs_cache |= is_sparse || (is_scattered && loops) || (loops > 1 && !is_uniform(address));
  if (is_scattered || is_sparse || access->op != IR_STORE) return;
  uint32_t needed = address.stride % 2 ? 4 : address.stride % 4 ? 2 : 1;
  if (needed > survey->narrow_items) survey->narrow_items = needed;
}

static Survey survey_kernel(const Shader *s) {
  Survey survey = {.narrow_items = 1};
  Divergence row = analyze_divergence(s->entry, SCOPE_ROW, MOST_ITEMS_PER_INVOCATION, NULL);
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) {
    IR_WALK(value, functions[i]) {
      IrOp op = value->op;
      survey.has_barrier |= op == IR_BARRIER;
      survey.synchronizes |= op == IR_FENCE || ir_ops[op].shape == IR_SHAPE_ATOMIC || value->flags & IR_VOLATILE;
      if (functions[i] != s->entry) {
        if (is_id(value) || op == IR_BARRIER)
          survey.distant_ids |= op == IR_BARRIER ? UINT32_MAX : 1U << value->immediate;
        continue;
      }
      survey.cost += cost_to_compile(s->module, value);
      if ((op == IR_LOAD || op == IR_STORE) && value->operands[0]->type.space == IR_GLOBAL)
        survey_access(&survey, value, variation_of(&row, value->operands[0]));
    }
  }
  return survey;
}

static IrValue *take_ids_from_parameters(IrBuilder *b, IrValue *value, void *dimension) {
  bool is_own = is_id(value) && value->immediate == *(const uint32_t *)dimension;
  return is_own ? b->function->parameters.items[value->op == IR_LOCAL_ID ? ITEM_LOCAL_ID : ITEM_GLOBAL_ID] : NULL;
}

/* The entry as a function of its ids in one dimension, for groups of this launch. */
static IrFunction *item_function(Shader *s, const WgslLaunch *launch, uint32_t dimension) {
  IrCloner cloner = {0};
  IrFunction *item = ir_clone_declaration(&cloner, s->module, s->entry);
  ir_clone_definition(cloner, item, s->entry);
  dismiss_surplus_items(s, item, launch);
  for (uint32_t i = 0; i < ITEM_IDS; i++) ir_add_parameter(item, IR_TYPE_I32, NULL);
  ir_rewrite(item, take_ids_from_parameters, &dimension);
  return item;
}

/* Of the invocation's first item. Returns how far apart the items are. */
static uint32_t first_ids(Shader *s, IrBuilder *b, bool is_narrow, IrValue **ids) {
  uint32_t d = s->item_dimension, count = s->items_per_invocation, size = s->launch->local_size[d];
  IrValue *first = READ_RANGE(s, b, first_item, d), *local = read_builtin(s, b, BUILTIN_LOCAL_ID, d);
  if (!is_narrow && (!d || s->launch->local_size[0] < SIMD_INVOCATIONS)) {
    IrValue *before = ir_binary_bits(b, IR_MUL, read_builtin(s, b, BUILTIN_GROUP_ID, d), size);
    ids[ITEM_LOCAL_ID] = ir_binary_bits(b, IR_UMIN, local, size / count - 1);
    ids[ITEM_GLOBAL_ID] = ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, first, before), local);
    return size / count;
  }
  /* The mask shows that the first id is a multiple. */
  if (is_narrow) first = ir_binary_bits(b, IR_AND, first, 0U - MOST_ITEMS_PER_INVOCATION);
  ids[ITEM_LOCAL_ID] = ir_binary_bits(b, IR_MUL, local, count);
  ids[ITEM_GLOBAL_ID] =
      ir_binary(b, IR_ADD, first, ir_binary_bits(b, IR_MUL, read_builtin(s, b, BUILTIN_GLOBAL_ID, d), count));
  return 1;
}

static void call_in_loop(IrBuilder *b, IrFunction *item, IrValue *const *first, uint32_t step, uint32_t count) {
  IrValue *loop = ir_begin_loop(b), *k = ir_add_carried(b->function, loop, ir_i32(b, 0)), *ids[ITEM_IDS];
  IrValue *test = ir_begin_if(b, ir_binary_bits(b, IR_ULT, k, count));
  ir_begin_else(b, test);
  ir_break(b, loop, 0, NULL);
  ir_end(b, test);
  for (uint32_t i = 0; i < ITEM_IDS; i++) ids[i] = ir_binary(b, IR_ADD, first[i], ir_binary_bits(b, IR_MUL, k, step));
  ir_call(b, item, ITEM_IDS, ids);
  k = ir_binary_bits(b, IR_ADD, k, 1);
  ir_continue(b, loop, 1, &k);
  ir_end(b, loop);
  loop->construct->unroll = 1;
}

static bool calls(IrValue *call, void *callee) { return call->callee == callee; }

static void write_entry(Shader *s, Interleaving *plan) {
  s->entry->body = (IrBody){0};
  IrBuilder b = ir_builder_at_end(s->entry, &s->entry->body);
  IrValue *ids[MOST_ITEMS_PER_INVOCATION][ITEM_IDS];
  uint32_t step = first_ids(s, &b, plan->is_narrow, ids[0]);
  for (uint32_t k = 1; k < plan->count; k++)
    for (uint32_t i = 0; i < ITEM_IDS; i++) ids[k][i] = ir_binary_bits(&b, IR_ADD, ids[0][i], (uint64_t)k * step);
  if (plan->is_possible) {
    interleave(plan, &b, ids);
    if (plan->test_count) call_in_loop(&b, plan->item, ids[0], step, plan->count);
  } else {
    for (uint32_t k = 0; k < plan->count; k++) ir_call(&b, plan->item, ITEM_IDS, ids[k]);
  }
  ir_return(&b, NULL);
  opt_inline_where(s->entry, calls, plan->item);
  opt_clean(s->entry);
}

static bool try_coarsening(Shader *s) {
  const WgslLaunch *launch = s->launch;
  const WclKernel *kernel = launch->kernel;
  bool fits_row = launch_fit(launch, 0), fits_column = launch_fit(launch, 1);
  if ((!fits_row && !fits_column) || kernel->uses_sub_groups || s->entry->variables.count) return false;
  Survey survey = survey_kernel(s);
  bool is_narrow = survey.narrow_items > 1 && fits_row;
  uint32_t dimension = !is_narrow && fits_column, count = is_narrow ? survey.narrow_items : MOST_ITEMS_PER_INVOCATION;
  const uint32_t *size = launch->local_size;
  if (!is_narrow && kernel->sees_groups && size[0] * size[1] * size[2] < count * LEAST_INVOCATIONS) count /= 2;
  if (survey.cost > (is_narrow ? MOST_NARROW_COST : MOST_COST) || survey.distant_ids >> dimension & 1) return false;

  WgslLaunch *grown = arena_copy(s->c, launch, sizeof *launch);
  if (!kernel->sees_groups) grown->local_size[dimension] *= count;
  /* The key tells only whether the largest growth leaves whole groups, so stand in a range that never has them. */
  if (launch_fit(launch, dimension) == FIT_PARTLY) grown->global_size[dimension] = 1;
  Interleaving plan = {.item = item_function(s, grown, dimension), .count = count, .is_narrow = is_narrow};
  plan_interleaving(&plan, survey.has_barrier);
  plan.is_possible &= !survey.synchronizes;
  if (!plan.is_possible && survey.has_barrier) return false;
  if (!is_narrow && (!plan.is_possible || !plan.shares_loops || survey.needs_cache)) return false;

  s->launch = grown;
  s->items_per_invocation = count;
  s->item_dimension = dimension;
  s->module->local_size[dimension] = s->result.local_size[dimension] = grown->local_size[dimension];
  write_entry(s, &plan);
  return true;
}

/* A group holds its registers until its last item ends, and a large one may leave no room for another. So where items
 * work long enough to hide the start of a group, small groups keep the GPU fuller. */
static void shrink_groups(Shader *s) {
  enum { LONG_WORK = 8000, SMALL_GROUP = 128 };
  if (s->launch->scale < WGSL_MEDIUM || s->launch->kernel->sees_groups || s->launch->kernel->uses_sub_groups) return;
  uint32_t cost = 0;
  IR_WALK(value, s->entry) cost += cost_to_compile(s->module, value);
  if (cost < LONG_WORK) return;
  WgslLaunch *shrunk = arena_copy(s->c, s->launch, sizeof *shrunk);
  uint32_t *size = shrunk->local_size;
  /* As above, since the shader will serve other ranges. */
  for (uint32_t d = 0; d < 3 && !launch_has_uniform_groups(s->launch); d++) shrunk->global_size[d] = 1;
  for (uint32_t d = 0; d < 2; d++) {
    while (size[0] * size[1] * size[2] > SMALL_GROUP && size[d] % (d ? 2 : 2 * SIMD_INVOCATIONS) == 0) size[d] /= 2;
    s->module->local_size[d] = s->result.local_size[d] = size[d];
  }
  s->launch = shrunk;
}

void coarsen(Shader *s) {
  if (try_coarsening(s)) return;
  shrink_groups(s);
  dismiss_surplus_items(s, s->entry, s->launch);
}
