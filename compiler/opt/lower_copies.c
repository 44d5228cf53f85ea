#include "compiler/ir/builder.h"
#include "compiler/opt/opt.h"

enum { MAX_STRAIGHT_PIECES = 32 };

static void move_piece(IrBuilder *b, const IrValue *copy, IrValue *index, uint32_t scale, uint32_t size) {
  IrType type = ir_type(size == 4 ? IR_I32 : size == 2 ? IR_I16 : IR_I8, 1);
  IrValue *piece = copy->op == IR_ZERO ? ir_constant(b, type, 0)
                                       : ir_load(b, type, ir_offset(b, copy->operands[1], index, scale), size);
  ir_store(b, ir_offset(b, copy->operands[0], index, scale), piece, size);
}

static void move_in_loop(IrBuilder *b, const IrValue *copy, uint32_t count, uint32_t size) {
  IrValue *loop = ir_begin_loop(b);
  loop->construct->unroll = 1;
  IrValue *index = ir_add_carried(b->function, loop, ir_i32(b, 0));
  IrValue *done = ir_begin_if(b, ir_binary(b, IR_ULE, ir_i32(b, count), index));
  ir_break(b, loop, 0, NULL);
  ir_end(b, done);
  move_piece(b, copy, index, size, size);
  IrValue *next = ir_binary_bits(b, IR_ADD, index, 1);
  ir_continue(b, loop, 1, &next);
  ir_end(b, loop);
}

static IrValue *lower(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->op != IR_COPY && value->op != IR_ZERO) return NULL;
  uint32_t size = value->align < 4 ? value->align : 4;
  uint32_t count = value->immediate / size;
  uint32_t offset = count > MAX_STRAIGHT_PIECES ? count * size : 0;
  if (offset) move_in_loop(b, value, count, size);
  for (; offset < value->immediate; offset += size) {
    while (offset + size > value->immediate) size /= 2;
    move_piece(b, value, ir_i32(b, offset), 1, size);
  }
  return ir_bool(b, true);
}

bool lower_copies(IrFunction *function) { return ir_rewrite(function, lower, NULL); }
