/* Constructs and jumps, which are wasm's own. What a jump brings goes through locals. */
#include "compiler/wasm/select/emitter.h"

struct Target {
  Label end, head;
  /* The locals of each result, and of each carried value. */
  Held *results, *carried;
};

static bool is_mask(const IrValue *value) { return value->type.kind == IR_BOOL && value->type.lanes > 1; }

static uint32_t slot_parts(const IrValue *value, const Held *slot) {
  return count_parts(value->type.lanes, is_mask(value) ? slot->mask_size : lane_size(value->type));
}

static Held *new_slots(Emitter *e, const IrValueList *values) {
  Held *slots = SCRATCH_ARRAY(e->unit->c, Held, values->count);
  for (uint32_t i = 0; i < values->count; i++) {
    const IrValue *value = values->items[i];
    Held *slot = &slots[i];
    *slot = e->held[value->id];
    if (is_mask(value) && !slot->mask_size) slot->mask_size = 4;
    /* Only vectors have a fused multiply-add, so a scalar sum of products stays in one between iterations. */
    if (value->type.lanes == 1)
      slot->scalar = code_local(e->code, slot->sums_products && e->is_relaxed ? V128 : value_type(value->type));
    if (value->type.lanes == 1) continue;
    Local *parts = new_parts(e, slot_parts(value, slot));
    for (uint32_t k = 0; k < slot_parts(value, slot); k++) parts[k] = code_local(e->code, V128);
    slot->parts = parts;
  }
  return slots;
}

static bool holds_splat(const Emitter *e, const Held *slot) {
  return slot->scalar && code_info(e->code, slot->scalar)->type == V128;
}

/* All at once, as some may read what others set. */
static void fill_slots(Emitter *e, const Held *slots, const IrValue *giver) {
  LIST(Local) from = {0}, to = {0};
  for (uint32_t i = 0; i < giver->operand_count; i++) {
    const IrValue *operand = giver->operands[i];
    const Held *slot = &slots[i];
    if (slot->scalar) {
      Local scalar = local_of(e, operand);
      SCRATCH_PUSH(e->unit->c, from, holds_splat(e, slot) ? splat_of(e, scalar, operand->type) : scalar);
      SCRATCH_PUSH(e->unit->c, to, slot->scalar);
      continue;
    }
    Parts parts = is_mask(operand) ? mask_of(e, operand, operand->type.lanes, slot->mask_size) : parts_of(e, operand);
    for (uint32_t k = 0; k < slot_parts(operand, slot); k++) {
      if (parts[k] == slot->parts[k]) continue;
      SCRATCH_PUSH(e->unit->c, from, parts[k]);
      SCRATCH_PUSH(e->unit->c, to, slot->parts[k]);
    }
  }
  for (uint32_t i = 0; i < from.count; i++) code_get(e->code, from.items[i]);
  for (uint32_t i = to.count; i--;) code_set(e->code, to.items[i]);
}

static void read_slots(Emitter *e, const Held *slots, const IrValueList *values) {
  for (uint32_t i = 0; i < values->count; i++) {
    IrType type = values->items[i]->type;
    Held *held = &e->held[values->items[i]->id];
    *held = slots[i];
    if (holds_splat(e, held)) held->scalar = code_unsplat(e->code, value_type(type), lane_size(type), held->scalar);
  }
}

static void emit_jump(Emitter *e, const IrValue *jump) {
  const Target *target = e->targets[jump->target->id];
  fill_slots(e, jump->op == IR_BREAK ? target->results : target->carried, jump);
  bool falls_out = jump->op == IR_BREAK && jump->target == jump->parent->owner;
  if (!falls_out) code_branch(e->code, jump->op == IR_BREAK ? target->end : target->head);
}

static bool only_ends(const IrBody *arm) {
  return arm->first->op == IR_BREAK && arm->first->target == arm->owner && !arm->first->operand_count;
}

static Local opposite_of(Emitter *e, const IrValue *test) {
  static const uint8_t opposites[] = {IR_NE, IR_EQ, IR_ULE, IR_ULT, IR_SLE, IR_SLT};
  if (test->op == IR_NOT) return local_of(e, test->operands[0]);
  if (ir_ops[test->op].shape == IR_SHAPE_COMPARE)
    return emit_integer(e, opposites[test->op - IR_EQ], local_of(e, test->operands[1]), local_of(e, test->operands[0]));
  /* An `eqz` would be folded into the branch, whose ways would then change places. */
  return code_int(e->code, I32_XOR, local_of(e, test), code_i32(e->code, 1));
}

/* Compares again at the branch, where engines can fuse the two. */
static void branch_unless(Emitter *e, const IrValue *test, Label rare, uint32_t depth) {
  for (uint32_t i = 0; test->op == IR_AND && depth && i < 2; i++) branch_unless(e, test->operands[i], rare, depth - 1);
  if (test->op != IR_AND || !depth) code_branch_if(e->code, rare, opposite_of(e, test), UNLIKELY);
}

/* An engine that ignores hints lays out the way that a branch takes last, with the registers that the other has left.
 * So a likely `if` is two blocks, and the branches are to its rare arm. */
static void emit_likely_if(Emitter *e, const IrValue *branch, Target *target) {
  enum { MAX_CONJUNCTION_DEPTH = 3 };
  target->end = code_open(e->code, BLOCK);
  branch_unless(e, branch->operands[0], code_open(e->code, BLOCK), MAX_CONJUNCTION_DEPTH);
  emit_body(e, ir_body(branch, 0));
  code_branch(e->code, target->end);
  code_end(e->code);
  bool was_cold = set_cold(e, true);
  emit_body(e, ir_body(branch, 1));
  set_cold(e, was_cold);
}

static void emit_if(Emitter *e, const IrValue *branch, Target *target) {
  const IrValue *condition = branch->operands[0];
  if (ir_is_constant(condition)) {
    target->end = code_open(e->code, BLOCK);
    emit_body(e, ir_body(branch, !condition->bits));
    return;
  }
  if (branch->flags & IR_LIKELY) {
    emit_likely_if(e, branch, target);
    return;
  }
  target->end = code_if(e->code, local_of(e, condition));
  emit_body(e, ir_body(branch, 0));
  if (only_ends(ir_body(branch, 1))) return;
  code_else(e->code);
  emit_body(e, ir_body(branch, 1));
}

static void emit_loop(Emitter *e, const IrValue *loop, Target *target) {
  target->carried = new_slots(e, &loop->construct->carried);
  fill_slots(e, target->carried, loop);
  target->end = code_open(e->code, BLOCK);
  target->head = code_open(e->code, LOOP);
  e->loop_depth++;
  set_cold(e, e->is_cold);
  read_slots(e, target->carried, &loop->construct->carried);
  emit_body(e, ir_body(loop, 0));
  e->loop_depth--;
  set_cold(e, e->is_cold);
  code_end(e->code);
}

static void emit_construct(Emitter *e, const IrValue *construct) {
  Target *target = e->targets[construct->id] = SCRATCH_ARRAY(e->unit->c, Target, 1);
  target->results = new_slots(e, &construct->construct->results);
  if (construct->op == IR_IF) {
    emit_if(e, construct, target);
  } else if (construct->op == IR_LOOP) {
    emit_loop(e, construct, target);
  } else {
    target->end = code_open(e->code, BLOCK);
    emit_body(e, ir_body(construct, 0));
  }
  code_end(e->code);
  read_slots(e, target->results, &construct->construct->results);
}

void emit_body(Emitter *e, const IrBody *body) {
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_CONSTRUCT))
      emit_construct(e, value);
    else if (value->op == IR_BREAK || value->op == IR_CONTINUE)
      emit_jump(e, value);
    else
      emit_instruction(e, value);
  }
}
