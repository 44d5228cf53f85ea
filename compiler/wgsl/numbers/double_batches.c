/* Most of the code of an operation on doubles is for subnormal numbers, overflow and NaN. Its branches keep a GPU from
 * overlapping operations, and it crowds the instruction cache. So a run of arithmetic does without, and is done again,
 * mostly from a table, if an exponent has left the ordinary range:
 *
 *   %a = fmul %x, %y              %a = quick_fmul %x, %y; %quick = quick_fadd %a, %z
 *   %b = fadd %a, %z        =>    %b = if (%x, %y, %z and %a are ordinary) %quick else the table's result
 *
 * A shader compiler inlines every call, and takes some ten milliseconds over each operation. So a kernel with very many
 * has the quick form only of some, those in its innermost loops first. */
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/numbers/soft.h"

/* A table runs at a fifth of the speed of inlined code, which is worth seconds of compiling only to a launch that fills
 * the GPU. SwiftShader can take minutes and gigabytes over 64 inlined operations. */
enum { MOST_INLINED_IN_LARGE = 320, MOST_INLINED = 160, MOST_INLINED_IN_SOFTWARE = 48 };
enum { LOOP_LEVELS = 4 };
/* A table is as much code as four operations. A kernel with few can afford to have each twice instead. */
enum { SHORTEST_BATCH = 4, FEW_OPERATIONS = 36, LONG_BATCH = 12 };
/* The inputs stay in registers until the batch ends. */
enum { MOST_QUICK_INPUTS = 24 };
/* Sums go unchecked: they are exact where they underflow, and this exponent leaves them room to grow. */
enum { LAST_ORDINARY = 2046 - MAX_BATCH_VALUES - 1 };
/* No product of ordinary numbers has an exponent this far below 1, and zero has. */
enum { DEEPEST_UNDERFLOW = 4096 };

typedef struct Batcher {
  Shader *s;
  IrFunction *function;
  /* The kernel has few operations. */
  bool is_small;
  /* By the number of loops around them: how many more steps may be quick. */
  uint32_t allowances[LOOP_LEVELS];
  bool has_only_table;
  /* By id. A place counts only where the batch has that value there. */
  const uint32_t *uses;
  const bool *is_computed;
  uint32_t *places;
  Batch batch;
  uint32_t input_count, costly_count;
} Batcher;

static BatchValue *find_in_batch(Batcher *t, const IrValue *value) {
  BatchValue *found = &t->batch.values[t->places[value->id]];
  return t->places[value->id] < t->batch.count && found->value == value ? found : NULL;
}

static bool is_cheap(IrOp op) { return op == IR_FNEG || op == IR_FABS || op == IR_FMIN || op == IR_FMAX; }

/* The name of a shorter form of `op` for this operand, if it has one. */
static const char *shortcut_for(IrOp op, const IrValue *operand) {
  if (!ir_is_constant(operand)) return NULL;
  if (op == IR_FADD && operand->bits == 0) return "quick_add_zero";
  return op == IR_FMUL && operand->bits << 12 == 0 && operand->bits << 1 != 0 ? "quick_scale" : NULL;
}

static IrValue *compute(IrBuilder *b, const BatchValue *member, IrValue *const *parts, bool is_quick) {
  IrValue *value = member->value, *operands[3];
  if (!member->is_step)
    return is_quick && member->is_packed ? call_soft(b, "quick_unpack", value->type, 1, &value)
                                         : double_parts(b, value);
  for (uint32_t i = 0; i < value->operand_count; i++) operands[i] = parts[member->operands[i]];
  for (uint32_t i = 0; is_quick && i < value->operand_count; i++) {
    const char *shortcut = shortcut_for(value->op, value->operands[i]);
    if (shortcut) return call_soft(b, shortcut, value->type, 2, (IrValue *[]){operands[1 - i], operands[i]});
  }
  const char *name = ir_ops[value->op].name;
  if (is_quick && value->op <= IR_FDIV) name = arena_format(b->function->module->c, "quick_%s", name);
  return call_soft(b, name, value->type, value->operand_count, operands);
}

static IrValueList wanted_later(const Batcher *t, IrValue *const *parts) {
  IrValueList results = {0};
  for (uint32_t i = 0; i < t->batch.count; i++)
    if (t->batch.values[i].is_wanted_later) SCRATCH_PUSH(t->s->c, results, parts[i]);
  return results;
}

/* Computes the inputs or the steps, and returns whether all went well. */
static IrValue *run_quickly(const Batcher *t, IrBuilder *b, IrValue **parts, bool takes_steps) {
  IrValue *highest = ir_i32(b, 0), *shallowest = highest;
  for (uint32_t i = 0; i < t->batch.count; i++) {
    const BatchValue *member = &t->batch.values[i];
    if (member->is_step != takes_steps) continue;
    parts[i] = compute(b, member, parts, true);
    IrOp op = member->value->op;
    if (takes_steps && (op == IR_FADD || op == IR_FSUB || is_cheap(op))) continue;
    IrValue *exponent = ir_extract(b, parts[i], 2);
    highest = ir_binary(b, IR_SMAX, highest, exponent);
    if (takes_steps && op <= IR_FDIV)
      shallowest = ir_binary(b, IR_UMAX, shallowest, ir_binary_bits(b, IR_SUB, exponent, 1));
  }
  IrValue *none_is_tiny = ir_binary_bits(b, IR_ULT, shallowest, 0U - DEEPEST_UNDERFLOW);
  return ir_binary(b, IR_AND, none_is_tiny, ir_binary_bits(b, IR_SLE, highest, LAST_ORDINARY));
}

static IrValueList run_with_care(const Batcher *t, IrBuilder *b) {
  if (!t->is_small) return run_from_table(t->s, b, &t->batch, true);
  IrValue *parts[MAX_BATCH_VALUES];
  for (uint32_t i = 0; i < t->batch.count; i++) parts[i] = compute(b, &t->batch.values[i], parts, false);
  return wanted_later(t, parts);
}

/* Ends an `if` whose first arm gives `results`, which become the construct's. */
static void join(IrBuilder *b, IrValue *branch, IrValueList results, IrValue *const *others) {
  ir_break(b, branch, results.count, others);
  ir_end(b, branch);
  for (uint32_t i = 0; i < results.count; i++)
    results.items[i] = ir_add_result(b->function, branch, results.items[i]->type);
}

static IrValueList run_both_ways(const Batcher *t, IrBuilder *b) {
  IrValue *parts[MAX_BATCH_VALUES], *inputs_fit = run_quickly(t, b, parts, false);
  /* A value that has overflowed often stays so, turn after turn of a loop. */
  IrValue *attempt = t->costly_count >= LONG_BATCH ? ir_begin_if(b, inputs_fit) : NULL;
  IrValue *went_well = ir_binary(b, IR_AND, inputs_fit, run_quickly(t, b, parts, true));
  IrValueList results = wanted_later(t, parts);
  if (attempt) {
    SCRATCH_PUSH(t->s->c, results, went_well);
    ir_break(b, attempt, results.count, results.items);
    ir_begin_else(b, attempt);
    for (uint32_t i = 0; i < results.count; i++) parts[i] = ir_constant(b, results.items[i]->type, 0);
    join(b, attempt, results, parts);
    went_well = results.items[--results.count];
  }
  IrValue *branch = ir_begin_if(b, went_well);
  ir_break(b, branch, results.count, results.items);
  ir_begin_else(b, branch);
  join(b, branch, results, run_with_care(t, b).items);
  return results;
}

static void replace_steps(Batcher *t, IrValue *before) {
  IrBuilder b = ir_builder_before(t->function, before);
  for (uint32_t i = 0; i < t->batch.count; i++) {
    BatchValue *member = &t->batch.values[i];
    member->is_wanted_later = member->is_step && t->uses[member->value->id] > member->reads;
  }
  IrValue **results = (t->has_only_table ? run_from_table(t->s, &b, &t->batch, false) : run_both_ways(t, &b)).items;
  for (uint32_t i = 0; i < t->batch.count; i++) {
    const BatchValue *member = &t->batch.values[i];
    if (member->is_wanted_later)
      ir_replace(member->value, ir_emit(&b, IR_PACK, IR_TYPE_F64, 1, results++));
    else if (member->is_step)
      ir_remove(member->value);
  }
}

/* The steps are pure, and nothing has used their results yet, so they can all be taken just before `before`. */
static void end_batch(Batcher *t, IrValue *before) {
  if (t->costly_count >= (t->is_small ? 2 : SHORTEST_BATCH)) replace_steps(t, before);
  t->batch.count = t->input_count = t->costly_count = 0;
}

static BatchValue *add_value(Batcher *t, IrValue *value) {
  BatchValue *added = &t->batch.values[t->places[value->id] = t->batch.count++];
  *added = (BatchValue){.value = value};
  return added;
}

/* Whether it is defined in the innermost loop around `user`, if there is one. */
static bool changes_with(const IrValue *operand, const IrValue *user) {
  const IrValue *loop = user->parent->owner;
  while (loop && loop->op != IR_LOOP) loop = loop->parent->owner;
  return !loop || ir_is_inside(operand, loop);
}

static uint32_t level_of(const IrValue *value) {
  uint32_t loops = loops_around(value);
  return loops < LOOP_LEVELS ? loops : LOOP_LEVELS - 1;
}

static void add_step(Batcher *t, IrValue *value) {
  uint32_t *allowance = &t->allowances[level_of(value)];
  if (t->batch.count + value->operand_count >= MAX_BATCH_VALUES ||
      (!t->has_only_table && (t->input_count >= MOST_QUICK_INPUTS || !*allowance)))
    end_batch(t, value);
  t->has_only_table = !*allowance;
  *allowance -= *allowance != 0;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    IrValue *operand = value->operands[i];
    if (find_in_batch(t, operand)) continue;
    bool is_variable = !ir_is_constant(operand);
    /* What a loop does not change is better taken apart ahead of it. */
    add_value(t, operand)->is_packed =
        is_variable && !t->is_computed[operand->id] && (t->has_only_table || changes_with(operand, value));
    t->input_count += is_variable;
  }
  BatchValue *step = add_value(t, value);
  step->is_step = true;
  for (uint32_t i = 0; i < value->operand_count; i++)
    t->batch.values[step->operands[i] = t->places[value->operands[i]->id]].reads++;
  t->costly_count += !is_cheap(value->op);
}

/* A huge constant would send every work-item to the table. */
static bool is_step(const Batcher *t, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count && t->allowances[level_of(value)]; i++) {
    const IrValue *operand = value->operands[i];
    if (ir_is_constant(operand) && operand->bits << 1 >> 53 > LAST_ORDINARY) return false;
  }
  return is_table_step(value);
}

static bool ends_batch(Batcher *t, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const BatchValue *member = find_in_batch(t, value->operands[i]);
    if (member && member->is_step) return true;
  }
  return ir_op_is(value->op, IR_CONSTRUCT) || ir_op_is(value->op, IR_JUMP);
}

static IrValue *split_mad(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->op != IR_MAD || value->type.kind != IR_F64) return NULL;
  IrValue *product = ir_binary(b, IR_FMUL, value->operands[0], value->operands[1]), *addend = value->operands[2];
  return addend->op == IR_FNEG ? ir_binary(b, IR_FSUB, product, addend->operands[0])
                               : ir_binary(b, IR_FADD, product, addend);
}

/* The deepest loops get theirs first, and levels below the least get none. */
static void share_allowance(Batcher *t, uint32_t allowance, uint32_t least_level) {
  IR_WALK(value, t->function) if (is_table_step(value)) t->allowances[level_of(value)]++;
  for (uint32_t level = LOOP_LEVELS; level--;) {
    if (level < least_level) allowance = 0;
    if (t->allowances[level] > allowance) t->allowances[level] = allowance;
    allowance -= t->allowances[level];
  }
}

static void batch_function(Shader *s, IrFunction *function, uint32_t total, uint32_t most) {
  if (ir_rewrite(function, split_mad, NULL)) OPT_RUN(function, opt_remove_dead_code);
  Arena mark = scratch_begin(s->c);
  Batcher *t = SCRATCH_ARRAY(s->c, Batcher, 1);
  t->s = s;
  t->function = function;
  t->is_small = total <= (s->launch->is_hardware ? FEW_OPERATIONS : FEW_OPERATIONS / 2);
  if (total <= most)
    share_allowance(t, UINT32_MAX, 0);
  else if (function == s->entry)
    share_allowance(t, most / 2, s->launch->scale == WGSL_SMALL || !s->launch->is_hardware);
  t->uses = ir_count_uses(function);
  t->is_computed = find_computed_doubles(function);
  t->places = SCRATCH_ARRAY(s->c, uint32_t, function->value_count);
  IR_WALK(value, function) {
    if (is_step(t, value))
      add_step(t, value);
    else if (ends_batch(t, value))
      end_batch(t, value);
  }
  ir_resolve_all(function);
  scratch_end(s->c, mark);
}

bool batch_doubles(Shader *s) {
  uint32_t count, most = !s->launch->is_hardware          ? MOST_INLINED_IN_SOFTWARE
                         : s->launch->scale == WGSL_LARGE ? MOST_INLINED_IN_LARGE
                                                          : MOST_INLINED;
  IrFunction **functions = defined_functions(s, &count);
  uint32_t *inlined = NEW_ARRAY(s->c, uint32_t, s->module->functions.count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t *own = &inlined[functions[i]->index];
    IR_WALK(value, functions[i]) {
      if (*own > most) break;
      *own += value->op == IR_CALL ? inlined[value->callee->index]
                                   : computes_soft_doubles(s->module, value) * (1U + (value->op == IR_MAD));
    }
  }
  uint32_t total = inlined[s->entry->index];
  for (uint32_t i = 0; i < count && total; i++) batch_function(s, functions[i], total, most);
  return total != 0;
}
