/* A batch of arithmetic on doubles as a loop with one copy of each operation, which takes its steps from a table and
 * keeps the values in an array.
 *
 *   %a = fmul %x, %y              slots[0] = %x; slots[1] = %y; slots[2] = %z
 *   %b = fadd %a, %z        =>    for each step in the table: slots[step.result] = step.op(slots[step.operands])
 *   %c = fmul %b, %b; ...         %c = slots[0] */
#include "compiler/wgsl/numbers/soft.h"

/* A step is a word: from its lowest bit, the slots of the result and of three operands, and the operation. */
enum { SLOT_BITS = 7, KIND_SHIFT = 4 * SLOT_BITS };
_Static_assert(MAX_BATCH_VALUES <= 1 << SLOT_BITS, "each value can have a slot");
/* A difference shares the code of a sum. */
static const IrOp kinds[] = {IR_FSUB, IR_FADD, IR_FMUL, IR_FMA,  IR_FNEG,  IR_FABS,
                             IR_FMIN, IR_FMAX, IR_FDIV, IR_SQRT, IR_UNPACK};

typedef struct Runner {
  Shader *s;
  IrBuilder *b;
  Array *slots;
} Runner;

/* Its place in `kinds`, or their number. */
static uint32_t kind_of(IrOp op) {
  uint32_t kind = 0;
  while (kind < COUNT_OF(kinds) && kinds[kind] != op) kind++;
  return kind;
}

bool is_table_step(const IrValue *value) {
  return ir_same_type(value->type, IR_TYPE_F64) && kind_of(value->op) < COUNT_OF(kinds);
}

static IrValue *read_slot(const Runner *r, IrValue *slot) {
  return call_intrinsic(r->s, r->b, INTRINSIC_LOAD, r->slots->index, IR_TYPE_PARTS, &slot);
}

static void write_slot(const Runner *r, IrValue *slot, IrValue *parts) {
  call_intrinsic(r->s, r->b, INTRINSIC_STORE, r->slots->index, IR_TYPE_VOID, (IrValue *[]){slot, parts});
}

static IrValue *slot_in(IrBuilder *b, IrValue *step, uint32_t field) {
  return ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_USHR, step, (uint64_t)field * SLOT_BITS), (1 << SLOT_BITS) - 1);
}

/* A double that is still packed lies in the first two words of its slot. */
static IrValue *as_slot(IrBuilder *b, IrValue *packed) {
  IrValue *words = ir_convert(b, IR_BITCAST, ir_type(IR_I32, 2), packed), *low = ir_extract(b, words, 0);
  return ir_vector(b, 3, (IrValue *[]){low, ir_extract(b, words, 1), low});
}

static IrValue *as_packed(IrBuilder *b, IrValue *slot) {
  IrValue *low = ir_extract(b, slot, 0);
  return ir_convert(b, IR_BITCAST, IR_TYPE_F64, ir_vector(b, 2, (IrValue *[]){low, ir_extract(b, slot, 1)}));
}

static IrValue *operate(const Runner *r, IrValue *step, IrOp op) {
  IrBuilder *b = r->b;
  IrValue *operands[3] = {0};
  uint32_t count = ir_ops[op].operand_count;
  for (uint32_t i = 0; i < count; i++) operands[i] = read_slot(r, slot_in(b, step, i + 1));
  if (op == IR_UNPACK) return double_parts(b, as_packed(b, operands[0]));
  if (op == IR_FADD) {
    IrValue *negates = ir_binary_bits(b, IR_ULT, step, 1 << KIND_SHIFT);
    operands[1] = ir_select(b, negates, call_soft(b, "fneg", IR_TYPE_F64, 1, &operands[1]), operands[1]);
  }
  return call_soft(b, ir_ops[op].name, IR_TYPE_F64, count, operands);
}

/* Performs the step, which is of one of the `used` kinds. */
static IrValue *perform(const Runner *r, IrValue *step, uint32_t used) {
  IrBuilder *b = r->b;
  uint32_t kind = (uint32_t)__builtin_ctz(used), others = used & (used - 1);
  if (!others) return operate(r, step, kinds[kind]);
  IrValue *branch = ir_begin_if(b, ir_binary_bits(b, IR_ULT, step, (kind + 1ULL) << KIND_SHIFT));
  IrValue *result = operate(r, step, kinds[kind]);
  ir_break(b, branch, 1, &result);
  ir_begin_else(b, branch);
  result = perform(r, step, others);
  ir_break(b, branch, 1, &result);
  ir_end(b, branch);
  return ir_add_result(b->function, branch, IR_TYPE_PARTS);
}

static void emit_loop(const Runner *r, const uint32_t *steps, uint32_t count) {
  Array *table = new_array(r->s, ARRAY_TABLE, "steps");
  table->words = steps;
  table->size = count * (uint32_t)sizeof *steps;
  table->wanted_width = sizeof *steps;
  table->has_integers = true;
  uint32_t used = 0;
  for (uint32_t i = 0; i < count; i++)
    used |= 1U << (steps[i] >> KIND_SHIFT ? steps[i] >> KIND_SHIFT : kind_of(IR_FADD));

  IrBuilder *b = r->b;
  /* A driver that knew the count might unroll the loop. */
  IrValue *limit = ir_binary_bits(b, IR_ADD, read_launch(r->s, b, offsetof(UniformRange, zero_bits)), count);
  IrValue *loop = ir_begin_loop(b);
  loop->construct->unroll = 1;
  IrValue *index = ir_add_carried(b->function, loop, ir_i32(b, 0));
  IrValue *done = ir_begin_if(b, ir_binary(b, IR_ULE, limit, index));
  ir_break(b, loop, 0, NULL);
  ir_end(b, done);
  IrValue *step = call_intrinsic(r->s, b, INTRINSIC_ELEMENT, table->index, IR_TYPE_I32, &index);
  IrValue *result = perform(r, step, used);
  write_slot(r, slot_in(b, step, 0), result);
  IrValue *next = ir_binary_bits(b, IR_ADD, index, 1);
  ir_continue(b, loop, 1, &next);
  ir_end(b, loop);
}

static Array *new_slots(Shader *s, const IrFunction *owner) {
  Array *slots = new_array(s, ARRAY_PRIVATE, "doubles");
  slots->owner = owner;
  slots->wanted_width = ir_size(IR_TYPE_PARTS);
  slots->has_integers = true;
  return slots;
}

static void fill_slot(const Runner *r, uint32_t slot, IrValue *parts) {
  uint32_t end = (slot + 1) * r->slots->wanted_width;
  if (end > r->slots->size) r->slots->size = end;
  if (parts) write_slot(r, ir_i32(r->b, slot), parts);
}

/* The array stays small, and so in the GPU's cache, because a slot is free again after its last read. */
static IrValueList run(const Runner *r, const Batch *batch, IrValue *const *inputs) {
  uint32_t places[MAX_BATCH_VALUES], reads[MAX_BATCH_VALUES] = {0}, spare[MAX_BATCH_VALUES];
  uint32_t *steps = NEW_ARRAY(r->s->c, uint32_t, batch->count), step_count = 0, slot_count = 0, spare_count = 0;
  for (uint32_t i = 0; i < batch->count; i++) {
    if (batch->values[i].is_step) continue;
    uint32_t slot = places[i] = slot_count++;
    fill_slot(r, slot, inputs[slot]);
    if (batch->values[i].is_packed) steps[step_count++] = kind_of(IR_UNPACK) << KIND_SHIFT | slot << SLOT_BITS | slot;
  }
  for (uint32_t i = 0; i < batch->count; i++) {
    const BatchValue *step = &batch->values[i];
    if (!step->is_step) continue;
    uint32_t word = kind_of(step->value->op) << KIND_SHIFT;
    for (uint32_t k = 0; k < step->value->operand_count; k++) {
      uint32_t at = step->operands[k];
      word |= places[at] << (k + 1) * SLOT_BITS;
      if (++reads[at] == batch->values[at].reads && !batch->values[at].is_wanted_later)
        spare[spare_count++] = places[at];
    }
    places[i] = spare_count ? spare[--spare_count] : slot_count++;
    steps[step_count++] = word | places[i];
  }
  fill_slot(r, slot_count - 1, NULL);
  emit_loop(r, steps, step_count);
  IrValueList results = {0};
  for (uint32_t i = 0; i < batch->count; i++)
    if (batch->values[i].is_wanted_later) SCRATCH_PUSH(r->s->c, results, read_slot(r, ir_i32(r->b, places[i])));
  return results;
}

/* WGSL zeroes an array when its function starts, so a table that is rarely run gets a function with one of its own. The
 * shader's array then only hands the results over, at fixed places, and a driver keeps it in registers. */
IrValueList run_from_table(Shader *s, IrBuilder *b, const Batch *batch, bool is_rare) {
  if (!s->doubles) s->doubles = new_slots(s, NULL);
  Runner caller = {s, b, s->doubles};
  IrValueList inputs = {0};
  for (uint32_t i = 0; i < batch->count; i++) {
    const BatchValue *input = &batch->values[i];
    if (!input->is_step)
      SCRATCH_PUSH(s->c, inputs, input->is_packed ? as_slot(b, input->value) : double_parts(b, input->value));
  }
  if (!is_rare) return run(&caller, batch, inputs.items);

  IrFunction *function = ir_new_function(s->module, "run_table", IR_TYPE_VOID);
  function->inlining = IR_INLINE_NEVER;
  for (uint32_t i = 0; i < inputs.count; i++) ir_add_parameter(function, IR_TYPE_PARTS, NULL);
  IrBuilder inside = ir_builder_at_end(function, &function->body);
  IrValueList results = run(&(Runner){s, &inside, new_slots(s, function)}, batch, function->parameters.items);
  ir_call(b, function, inputs.count, inputs.items);
  for (uint32_t i = 0; i < results.count; i++) {
    fill_slot(&(Runner){s, &inside, s->doubles}, i, results.items[i]);
    results.items[i] = read_slot(&caller, ir_i32(b, i));
  }
  ir_return(&inside, NULL);
  return results;
}
