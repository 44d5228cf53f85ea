/* The device's half of printf: writes a record. */
#include "compiler/front/printf/printf.h"

static void put_word(IrBuilder *b, IrValue *record, uint32_t *offset, IrValue *word) {
  ir_store(b, ir_offset_bytes(b, record, *offset), word, 4);
  *offset += 4;
}

static void put_lane(IrBuilder *b, IrValue *record, uint32_t *offset, IrValue *lane) {
  IrType bits = printf_lane_size(lane->type) == 8 ? IR_TYPE_I64 : IR_TYPE_I32;
  if (lane->type.kind == IR_POINTER) lane = ir_convert(b, IR_POINTER_TO_INT, bits, lane);
  if (ir_is_float(lane->type)) lane = ir_convert(b, IR_BITCAST, bits, lane);
  put_word(b, record, offset, ir_resize(b, lane, IR_I32, false));
  if (bits.kind == IR_I64)
    put_word(b, record, offset, ir_resize(b, ir_binary_bits(b, IR_USHR, lane, 32), IR_I32, false));
}

static void put_record(IrBuilder *b, IrValue *record, uint32_t size, uint32_t count, IrValue *const *arguments) {
  uint32_t offset = 0;
  put_word(b, record, &offset, ir_i32(b, size));
  put_lane(b, record, &offset, arguments[0]);
  for (uint32_t i = 1; i < count; i++) {
    IrType type = arguments[i]->type;
    put_word(b, record, &offset, ir_i32(b, type.kind | (uint32_t)type.lanes << PRINTF_LANES_SHIFT));
    for (uint32_t lane = 0; lane < type.lanes; lane++) put_lane(b, record, &offset, ir_extract(b, arguments[i], lane));
  }
}

static IrValue *atomic(IrBuilder *b, IrOp op, IrValue *pointer, IrValue *operand) {
  return ir_emit(b, op, IR_TYPE_I32, operand ? 2 : 1, (IrValue *[]){pointer, operand});
}

IrValue *printf_emit(IrBuilder *b, uint32_t count, IrValue *const *arguments) {
  uint32_t size = PRINTF_RECORD_HEADER;
  for (uint32_t i = 1; i < count; i++) size += 4 + arguments[i]->type.lanes * printf_lane_size(arguments[i]->type);
  IrValue *used = ir_emit_immediate(b, IR_ARGUMENT, ir_pointer_type(IR_GLOBAL), WCL_BLOCK_PRINTF, 0, NULL);
  IrValue *capacity = ir_load(b, IR_TYPE_I32, ir_offset_bytes(b, used, offsetof(WclPrintfHeader, capacity)), 4);

  /* Once the buffer is full `used` stays as it is, so that it never wraps. */
  IrValue *is_open = ir_begin_if(b, ir_binary(b, IR_ULE, atomic(b, IR_ATOMIC_LOAD, used, NULL), capacity));
  IrValue *start = atomic(b, IR_ATOMIC_ADD, used, ir_i32(b, size));
  IrValue *record =
      ir_offset(b, ir_offset_bytes(b, used, sizeof(WclPrintfHeader)), ir_binary_bits(b, IR_USHR, start, 2), 4);
  IrValue *fits = ir_begin_if(b, ir_binary(b, IR_ULE, ir_binary_bits(b, IR_ADD, start, size), capacity));
  put_record(b, record, size, count, arguments);
  ir_break(b, is_open, 1, (IrValue *[]){ir_i32(b, 0)});
  ir_end(b, fits);

  /* The first record that does not fit marks the end with a size of 0. */
  IrValue *has_room = ir_begin_if(b, ir_binary(b, IR_ULE, ir_binary_bits(b, IR_ADD, start, 4), capacity));
  ir_store(b, record, ir_i32(b, 0), 4);
  ir_end(b, has_room);
  IrValue *failure = ir_i32(b, UINT32_MAX);
  ir_break(b, is_open, 1, &failure);
  ir_begin_else(b, is_open);
  ir_break(b, is_open, 1, &failure);
  ir_end(b, is_open);
  return ir_add_result(b->function, is_open, IR_TYPE_I32);
}
