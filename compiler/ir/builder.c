#include "compiler/ir/builder.h"

#include "compiler/ir/evaluate.h"

IrBuilder ir_builder_at_end(IrFunction *function, IrBody *body) {
  return (IrBuilder){.function = function, .body = body};
}

IrBuilder ir_builder_before(IrFunction *function, IrValue *value) {
  return (IrBuilder){function, value->parent, value, value->position};
}

IrValue *ir_emit(IrBuilder *b, IrOp op, IrType type, uint32_t operand_count, IrValue *const *operands) {
  IrValue *value = ir_new_value(b->function, op, type, operand_count);
  for (uint32_t i = 0; i < operand_count; i++) value->operands[i] = operands[i];
  value->position = b->position;
  ir_insert(b->body, b->before, value);
  return value;
}

IrValue *ir_emit_immediate(IrBuilder *b, IrOp op, IrType type, uint32_t immediate, uint32_t operand_count,
                           IrValue *const *operands) {
  IrValue *value = ir_emit(b, op, type, operand_count, operands);
  value->immediate = immediate;
  return value;
}

static IrValue *intern_leaf(IrFunction *function, IrOp op, IrType type, uint64_t identity) {
  Compilation *c = function->module->c;
  uint8_t key[12] = {(uint8_t)op, type.kind, type.lanes, type.space};
  for (uint32_t i = 0; i < 8; i++) key[4 + i] = (uint8_t)(identity >> 8 * i);
  void **slot = map_slot(c, &function->leaf_map, key, sizeof key);
  IrValue *leaf = *slot;
  /* A pass that has replaced a leaf may ask for an equal one. */
  if (!leaf || leaf->replacement)
    *slot = leaf = ir_new_value(function, op, type, 0);
  else if (leaf->id == IR_FORGOTTEN)
    leaf->id = function->value_count++;
  else
    return leaf;
  LIST_PUSH(c, function->leaves, leaf);
  return leaf;
}

IrValue *ir_constant(IrBuilder *b, IrType type, uint64_t bits) {
  bits &= ir_lane_mask(type);
  IrValue *constant = intern_leaf(b->function, IR_CONSTANT, type, bits);
  constant->bits = bits;
  return constant;
}

IrValue *ir_float(IrBuilder *b, IrType type, double number) {
  return ir_constant(b, type, ir_float_to_bits(type, number));
}

IrValue *ir_address(IrBuilder *b, IrVariable *variable) {
  IrValue *address = intern_leaf(b->function, IR_ADDRESS, ir_pointer_type(variable->space), (uintptr_t)variable);
  address->variable = variable;
  return address;
}

IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x) { return ir_emit(b, op, x->type, 1, &x); }

IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
  bool compares = ir_ops[op].shape == IR_SHAPE_COMPARE || ir_ops[op].shape == IR_SHAPE_FLOAT_COMPARE;
  return ir_emit(b, op, compares ? ir_type(IR_BOOL, x->type.lanes) : x->type, 2, (IrValue *[]){x, y});
}

IrValue *ir_ternary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y, IrValue *z) {
  return ir_emit(b, op, z->type, 3, (IrValue *[]){x, y, z});
}

IrValue *ir_binary_bits(IrBuilder *b, IrOp op, IrValue *x, uint64_t bits) {
  return ir_binary(b, op, x, ir_constant(b, x->type, bits));
}

IrValue *ir_select(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false) {
  return ir_ternary(b, IR_SELECT, condition, if_true, if_false);
}

IrValue *ir_convert(IrBuilder *b, IrOp op, IrType type, IrValue *x) {
  return ir_same_type(type, x->type) ? x : ir_emit(b, op, type, 1, &x);
}

IrValue *ir_resize(IrBuilder *b, IrValue *x, IrKind kind, bool is_signed) {
  IrOp op = kind < x->type.kind ? IR_NARROW : is_signed ? IR_SEXT : IR_ZEXT;
  return ir_convert(b, op, ir_type(kind, x->type.lanes), x);
}

IrValue *ir_vector(IrBuilder *b, uint32_t count, IrValue *const *lanes) {
  return count == 1 ? lanes[0] : ir_emit(b, IR_VECTOR, ir_type(lanes[0]->type.kind, count), count, lanes);
}

IrValue *ir_splat(IrBuilder *b, IrValue *scalar, uint32_t count) {
  if (count == 1) return scalar;
  if (ir_is_constant(scalar)) return ir_constant(b, ir_type(scalar->type.kind, count), scalar->bits);
  IrValue *lanes[IR_MAX_LANES] = {scalar};
  for (uint32_t i = 1; i < count; i++) lanes[i] = scalar;
  return ir_vector(b, count, lanes);
}

IrValue *ir_extract(IrBuilder *b, IrValue *vector, uint32_t lane) {
  if (vector->type.lanes == 1) return vector;
  return ir_emit_immediate(b, IR_EXTRACT, ir_lane_type(vector->type), lane, 1, &vector);
}

IrValue *ir_query(IrBuilder *b, IrOp op, uint32_t dimension) {
  return ir_emit_immediate(b, op, IR_TYPE_I32, op == IR_WORK_DIM ? 0 : dimension, 0, NULL);
}

IrValue *ir_offset(IrBuilder *b, IrValue *pointer, IrValue *index, uint32_t scale) {
  return ir_emit_immediate(b, IR_OFFSET, pointer->type, scale, 2, (IrValue *[]){pointer, index});
}

IrValue *ir_offset_bytes(IrBuilder *b, IrValue *pointer, uint32_t bytes) {
  return bytes ? ir_offset(b, pointer, ir_i32(b, bytes), 1) : pointer;
}

static IrValue *aligned(IrValue *access, uint32_t align) {
  access->align = align;
  return access;
}

IrValue *ir_load(IrBuilder *b, IrType type, IrValue *pointer, uint32_t align) {
  return aligned(ir_emit(b, IR_LOAD, type, 1, &pointer), align);
}

IrValue *ir_store(IrBuilder *b, IrValue *pointer, IrValue *value, uint32_t align) {
  return aligned(ir_emit(b, IR_STORE, IR_TYPE_VOID, 2, (IrValue *[]){pointer, value}), align);
}

IrValue *ir_copy(IrBuilder *b, IrValue *to, IrValue *from, uint32_t size, uint32_t align) {
  return aligned(ir_emit_immediate(b, IR_COPY, IR_TYPE_VOID, size, 2, (IrValue *[]){to, from}), align);
}

IrValue *ir_zero(IrBuilder *b, IrValue *pointer, uint32_t size, uint32_t align) {
  return aligned(ir_emit_immediate(b, IR_ZERO, IR_TYPE_VOID, size, 1, &pointer), align);
}

IrValue *ir_call(IrBuilder *b, IrFunction *callee, uint32_t count, IrValue *const *arguments) {
  IrValue *call = ir_emit(b, IR_CALL, callee->result, count, arguments);
  call->callee = callee;
  return call;
}

static IrValue *enter(IrBuilder *b, IrValue *construct, uint32_t body) {
  b->body = ir_body(construct, body);
  b->before = NULL;
  return construct;
}

IrValue *ir_begin_block(IrBuilder *b) { return enter(b, ir_emit(b, IR_BLOCK, IR_TYPE_VOID, 0, NULL), 0); }

IrValue *ir_begin_loop(IrBuilder *b) { return enter(b, ir_emit(b, IR_LOOP, IR_TYPE_VOID, 0, NULL), 0); }

IrValue *ir_begin_if(IrBuilder *b, IrValue *condition) {
  return enter(b, ir_emit(b, IR_IF, IR_TYPE_VOID, 1, &condition), 0);
}

void ir_begin_else(IrBuilder *b, IrValue *branch) { enter(b, branch, 1); }

void ir_end(IrBuilder *b, IrValue *construct) {
  for (uint32_t i = 0; i < ir_body_count(construct); i++) {
    enter(b, construct, i);
    if (ir_after_jump(b)) continue;
    if (construct->op == IR_LOOP)
      ir_continue(b, construct, 0, NULL);
    else
      ir_break(b, construct, 0, NULL);
  }
  b->body = construct->parent;
  b->before = construct->next;
}

static IrValue *jump(IrBuilder *b, IrOp op, IrValue *target, uint32_t count, IrValue *const *values) {
  IrValue *value = ir_emit(b, op, IR_TYPE_VOID, count, values);
  value->target = target;
  return value;
}

IrValue *ir_break(IrBuilder *b, IrValue *target, uint32_t count, IrValue *const *results) {
  return jump(b, IR_BREAK, target, count, results);
}

IrValue *ir_continue(IrBuilder *b, IrValue *loop, uint32_t count, IrValue *const *carried) {
  return jump(b, IR_CONTINUE, loop, count, carried);
}

IrValue *ir_return(IrBuilder *b, IrValue *value) { return jump(b, IR_RETURN, NULL, value != NULL, &value); }

void ir_label(IrBuilder *b, uint32_t label) { ir_emit_immediate(b, IR_LABEL, IR_TYPE_VOID, label, 0, NULL); }

void ir_goto(IrBuilder *b, uint32_t label) { ir_emit_immediate(b, IR_GOTO, IR_TYPE_VOID, label, 0, NULL); }

bool ir_after_jump(const IrBuilder *b) {
  const IrValue *previous = b->before ? b->before->previous : b->body->last;
  return previous && ir_op_is(previous->op, IR_JUMP);
}

bool ir_rewrite(IrFunction *function, IrRewriter *rewriter, void *state) {
  bool changed = false;
  for (IrValue *value = function->body.first; value;) {
    ir_resolve_operands(value);
    IrValue *next = ir_walk_next(value);
    IrBuilder b = ir_builder_before(function, value);
    IrValue *result = rewriter(&b, value, state);
    changed |= result != NULL;
    if (result && result != value) {
      if (ir_op_is(value->op, IR_CONSTRUCT)) next = value->next;
      ir_replace(value, result);
    }
    value = next;
  }
  return changed;
}
