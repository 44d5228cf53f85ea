/* A shader compiler inlines every call, and takes tens of milliseconds over each operation on soft doubles. So where a
 * kernel has many, each run of them becomes a loop with one copy of each operation, which takes its steps from a table
 * and keeps the values in a private array.
 *
 *   %a = fmul %x, %y              slots[0] = %x; slots[1] = %y; slots[2] = %z
 *   %b = fadd %a, %z        =>    for each step in the table: slots[step.result] = step.op(slots[step.operands])
 *   %c = fmul %b, %b; ...         %c = slots[0] */
#include "compiler/opt/cost.h"
#include "compiler/wgsl/shader.h"

/* The loop runs at a third of the speed of inlined code, until that outgrows the GPU's instruction cache.
 * But SwiftShader can take minutes and gigabytes over 64 inlined operations. */
enum { MOST_INLINED_ON_HARDWARE = 160, MOST_INLINED = 48, SHORTEST_BATCH = 4 };

/* A step is a word: from its lowest bit, the slots of the result and of three operands, whether the second operand is
 * negated, and the operation. */
enum { SLOT_BITS = 7, MAX_SLOTS = 1 << SLOT_BITS, NEGATES_SHIFT = 4 * SLOT_BITS, KIND_SHIFT = NEGATES_SHIFT + 1 };
static const IrOp kinds[] = {IR_FADD, IR_FMUL, IR_FMA, IR_FNEG, IR_FABS, IR_FDIV, IR_SQRT};

/* What a batch knows of a value that it reads or makes. */
typedef struct Allocation {
  /* The batch that the rest is about. */
  uint32_t batch;
  uint32_t slot, reads_left;
  bool is_made, is_wanted_later;
} Allocation;

typedef struct Batcher {
  Shader *s;
  IrFunction *function;
  IrVariable *slots;
  /* By id. */
  const uint32_t *uses;
  Allocation *allocations;
  uint32_t batch;
  IrValueList steps, inputs;
} Batcher;

/* Its place in `kinds`, or -1. */
static int kind_of(const IrValue *value) {
  for (uint32_t i = 0; i < COUNT_OF(kinds) && ir_same_type(value->type, IR_TYPE_F64); i++)
    if (kinds[i] == (value->op == IR_FSUB ? IR_FADD : value->op)) return (int)i;
  return -1;
}

static IrValue *slot_address(Batcher *t, IrBuilder *b, IrValue *slot) {
  if (!t->slots) t->slots = ir_new_private(t->function, "doubles", sizeof(double), sizeof(double));
  return ir_offset(b, ir_address(b, t->slots), slot, sizeof(double));
}

static IrValue *field_address(Batcher *t, IrBuilder *b, IrValue *step, uint32_t field) {
  IrValue *shifted = ir_binary_bits(b, IR_USHR, step, (uint64_t)field * SLOT_BITS);
  return slot_address(t, b, ir_binary_bits(b, IR_AND, shifted, MAX_SLOTS - 1));
}

/* Performs the step, which is of one of the `used` kinds. */
static IrValue *perform(Batcher *t, IrBuilder *b, IrValue *step, uint32_t used) {
  uint32_t kind = (uint32_t)__builtin_ctz(used), others = used & (used - 1);
  IrValue *branch = NULL, *operands[3];
  if (others) branch = ir_begin_if(b, ir_binary_bits(b, IR_ULT, step, (kind + 1ULL) << KIND_SHIFT));
  uint32_t count = ir_ops[kinds[kind]].operand_count;
  for (uint32_t i = 0; i < count; i++) {
    operands[i] = ir_load(b, IR_TYPE_F64, field_address(t, b, step, i + 1), sizeof(double));
    if (i != 1 || kinds[kind] != IR_FADD) continue;
    IrValue *negates = ir_binary_bits(b, IR_NE, ir_binary_bits(b, IR_AND, step, 1 << NEGATES_SHIFT), 0);
    operands[i] = ir_select(b, negates, ir_unary(b, IR_FNEG, operands[i]), operands[i]);
  }
  IrValue *result = ir_emit(b, kinds[kind], IR_TYPE_F64, count, operands);
  if (!branch) return result;
  ir_break(b, branch, 1, &result);
  ir_begin_else(b, branch);
  result = perform(t, b, step, others);
  ir_break(b, branch, 1, &result);
  ir_end(b, branch);
  return ir_add_result(b->function, branch, IR_TYPE_F64);
}

static void emit_loop(Batcher *t, IrBuilder *b, const Array *table, uint32_t used) {
  IrValue *loop = ir_begin_loop(b);
  loop->construct->unroll = 1;
  IrValue *index = ir_add_carried(b->function, loop, ir_i32(b, 0));
  IrValue *done = ir_begin_if(b, ir_binary(b, IR_ULE, ir_i32(b, t->steps.count), index));
  ir_break(b, loop, 0, NULL);
  ir_end(b, done);
  IrValue *step = call_intrinsic(t->s, b, INTRINSIC_ELEMENT, table->index, IR_TYPE_I32, &index);
  IrValue *result = perform(t, b, step, used);
  ir_store(b, field_address(t, b, step, 0), result, sizeof(double));
  IrValue *next = ir_binary_bits(b, IR_ADD, index, 1);
  ir_continue(b, loop, 1, &next);
  ir_end(b, loop);
}

/* Gives the results their slots, and returns the table. The array stays small, and so in the GPU's cache,
 * because a slot is free again after its last read. */
static const Array *plan_steps(Batcher *t, uint32_t *slot_count) {
  uint32_t spare[MAX_SLOTS], spare_count = 0;
  uint32_t *words = NEW_ARRAY(t->s->c, uint32_t, t->steps.count);
  for (uint32_t i = 0; i < t->steps.count; i++) {
    const IrValue *value = t->steps.items[i];
    uint32_t word = (uint32_t)kind_of(value) << KIND_SHIFT | (uint32_t)(value->op == IR_FSUB) << NEGATES_SHIFT;
    for (uint32_t k = 0; k < value->operand_count; k++) {
      Allocation *operand = &t->allocations[value->operands[k]->id];
      word |= operand->slot << (k + 1) * SLOT_BITS;
      if (!--operand->reads_left && !operand->is_wanted_later) spare[spare_count++] = operand->slot;
    }
    Allocation *own = &t->allocations[value->id];
    own->is_wanted_later = t->uses[value->id] > own->reads_left;
    own->slot = spare_count ? spare[--spare_count] : (*slot_count)++;
    words[i] = word | own->slot;
  }
  Array *table = new_array(t->s, ARRAY_TABLE, "steps");
  table->words = words;
  table->size = t->steps.count * (uint32_t)sizeof *words;
  table->wanted_width = sizeof *words;
  table->has_integers = true;
  return table;
}

static void replace_steps(Batcher *t, IrValue *before, uint32_t used) {
  IrBuilder b = ir_builder_before(t->function, before);
  uint32_t slot_count = t->inputs.count;
  for (uint32_t i = 0; i < t->inputs.count; i++)
    ir_store(&b, slot_address(t, &b, ir_i32(&b, i)), t->inputs.items[i], sizeof(double));
  emit_loop(t, &b, plan_steps(t, &slot_count), used);
  if (slot_count * sizeof(double) > t->slots->size) t->slots->size = slot_count * (uint32_t)sizeof(double);
  for (uint32_t i = 0; i < t->steps.count; i++) {
    IrValue *value = t->steps.items[i];
    const Allocation *own = &t->allocations[value->id];
    if (own->is_wanted_later)
      ir_replace(value, ir_load(&b, IR_TYPE_F64, slot_address(t, &b, ir_i32(&b, own->slot)), sizeof(double)));
    else
      ir_remove(value);
  }
}

/* The steps are pure, and nothing has used their results yet, so they can all be taken just before `before`. */
static void end_batch(Batcher *t, IrValue *before) {
  uint32_t used = 0, costly = 0;
  for (uint32_t i = 0; i < t->steps.count; i++) {
    const IrValue *value = t->steps.items[i];
    used |= 1U << (uint32_t)kind_of(value);
    costly += value->op != IR_FNEG && value->op != IR_FABS;
  }
  if (costly >= SHORTEST_BATCH) replace_steps(t, before, used);
  t->steps.count = t->inputs.count = 0;
  t->batch++;
}

static void add_step(Batcher *t, IrValue *value) {
  if (t->inputs.count + t->steps.count + value->operand_count >= MAX_SLOTS) end_batch(t, value);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Allocation *operand = &t->allocations[value->operands[i]->id];
    if (operand->batch != t->batch) {
      *operand = (Allocation){.batch = t->batch, .slot = t->inputs.count};
      SCRATCH_PUSH(t->s->c, t->inputs, value->operands[i]);
    }
    operand->reads_left++;
  }
  t->allocations[value->id] = (Allocation){.batch = t->batch, .is_made = true};
  SCRATCH_PUSH(t->s->c, t->steps, value);
}

static bool ends_batch(const Batcher *t, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const Allocation *operand = &t->allocations[value->operands[i]->id];
    if (operand->batch == t->batch && operand->is_made) return true;
  }
  return ir_op_is(value->op, IR_CONSTRUCT) || ir_op_is(value->op, IR_JUMP);
}

static IrValue *split_mad(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->op != IR_MAD || value->type.kind != IR_F64) return NULL;
  return ir_binary(b, IR_FADD, ir_binary(b, IR_FMUL, value->operands[0], value->operands[1]), value->operands[2]);
}

static void batch_function(Shader *s, IrFunction *function) {
  ir_rewrite(function, split_mad, NULL);
  Arena mark = scratch_begin(s->c);
  Batcher t = {.s = s, .function = function, .uses = ir_count_uses(function), .batch = 1};
  t.allocations = SCRATCH_ARRAY(s->c, Allocation, function->value_count);
  IR_WALK(value, function) {
    if (kind_of(value) >= 0)
      add_step(&t, value);
    else if (ends_batch(&t, value))
      end_batch(&t, value);
  }
  ir_resolve_all(function);
  scratch_end(s->c, mark);
}

void batch_soft_doubles(Shader *s) {
  uint32_t most = s->launch->is_hardware ? MOST_INLINED_ON_HARDWARE : MOST_INLINED, count;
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
  for (uint32_t i = 0; i < count && inlined[s->entry->index] > most; i++) batch_function(s, functions[i]);
}
