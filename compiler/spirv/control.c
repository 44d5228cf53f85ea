/* Blocks and branches, as labels and gotos for ir_structurize. A phi is a variable: each predecessor stores to it
 * before it branches, and the phi reads it. */
#include "compiler/spirv/reader.h"

static Entry *next_label(Reader *r) {
  Entry *label = next_of_kind(r, ENTRY_LABEL);
  require(r, label->function == r->b.function, "a label is in another function");
  return label;
}

static void find_label(Reader *r) {
  Entry *label = next_result(r);
  label->kind = ENTRY_LABEL;
  label->function = r->b.function;
  label->label = ir_new_label(r->b.function);
}

static void find_phi(Reader *r) {
  const Type *type = next_value_type(r);
  Entry *phi = next_result(r);
  require(r, !phi->phi_variable, "an id is defined twice");
  phi->type = type;
  phi->phi_variable = new_temporary(r, type)->variable;
  while (has_more(r)) {
    Handover handover = {phi, next_word(r)};
    Entry *predecessor = next_label(r);
    LIST_PUSH(r->c, predecessor->handovers, handover);
  }
}

static void find_each(Reader *r, SpvOp op, void (*find)(Reader *)) {
  Cursor start = r->cursor;
  do {
    if (!next_instruction(r)) refuse(r, "the module is truncated");
    if (r->cursor.op == op) find(r);
  } while (r->cursor.op != SpvOpFunctionEnd);
  r->cursor = start;
}

void find_blocks(Reader *r) {
  find_each(r, SpvOpLabel, find_label);
  find_each(r, SpvOpPhi, find_phi);
}

IrValue *emit_phi(Reader *r, const Type *type, const Entry *result) {
  return load_value(r, type, ir_address(&r->b, result->phi_variable), type->align);
}

static void hand_over(Reader *r) {
  for (uint32_t i = 0; i < r->block->handovers.count; i++) {
    Handover handover = r->block->handovers.items[i];
    const Type *type = handover.phi->type;
    IrValue *value = operand_of(r, entry_of(r, handover.value_id)).value;
    store_value(r, ir_address(&r->b, handover.phi->phi_variable),
                (Operand){type, is_aggregate(type) ? value : fitted(r, value, type->ir)}, type->align);
  }
}

static void go_to_if(Reader *r, IrValue *condition) {
  IrValue *branch = ir_begin_if(&r->b, condition);
  ir_goto(&r->b, next_label(r)->label);
  ir_end(&r->b, branch);
}

static void emit_switch(Reader *r) {
  IrValue *selector = next_value(r);
  uint32_t otherwise = next_label(r)->label;
  while (has_more(r)) {
    uint64_t literal = next_word(r);
    if (selector->type.kind == IR_I64) literal |= (uint64_t)next_word(r) << 32;
    go_to_if(r, ir_binary_bits(&r->b, IR_EQ, selector, literal));
  }
  ir_goto(&r->b, otherwise);
}

static void emit_return(Reader *r) {
  const Type *type = r->function->type->element;
  IrFunction *function = r->b.function;
  IrValue *value = NULL;
  if (r->cursor.op == SpvOpReturnValue) {
    require(r, type->kind != TYPE_VOID, "a function without a result returns a value");
    value = next_operand(r).value;
  }
  if (is_aggregate(type) && value) store_value(r, function->parameters.items[0], (Operand){type, value}, type->align);
  if (function->result.kind == IR_VOID)
    ir_return(&r->b, NULL);
  else
    ir_return(&r->b, value ? fitted(r, value, type->ir) : ir_constant(&r->b, type->ir, 0));
}

static void read_loop_hint(Reader *r) {
  next_label(r);
  next_label(r);
  uint32_t control = next_word(r);
  if (control & SpvLoopControlUnrollMask) r->block_start->align = IR_UNROLL_FULLY;
  if (control & SpvLoopControlDontUnrollMask) r->block_start->align = 1;
}

bool emit_control(Reader *r) {
  SpvOp op = r->cursor.op;
  if (op == SpvOpLabel) {
    require(r, !r->block, "a block has no branch at its end");
    r->block = next_label(r);
    ir_label(&r->b, r->block->label);
    r->block_start = r->b.body->last;
    return true;
  }
  require(r, r->block, "an instruction is outside any block");
  if (op >= SpvOpBranch && op <= SpvOpSwitch) hand_over(r);
  switch (op) {
  case SpvOpLoopMerge: read_loop_hint(r); return true;
  case SpvOpSelectionMerge: return true;
  case SpvOpBranchConditional:
    go_to_if(r, next_value(r));
    ir_goto(&r->b, next_label(r)->label);
    break;
  case SpvOpBranch: ir_goto(&r->b, next_label(r)->label); break;
  case SpvOpSwitch: emit_switch(r); break;
  case SpvOpReturn:
  case SpvOpReturnValue:
  case SpvOpUnreachable: emit_return(r); break;
  default: return false;
  }
  r->block = NULL;
  return true;
}
