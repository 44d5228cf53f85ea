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

/* Opens a loop whose carried value counts from 0. */
static IrValue *begin_counting(IrBuilder *b, IrValue **index) {
  IrValue *loop = ir_begin_loop(b);
  *index = ir_add_carried(b->function, loop, ir_i32(b, 0));
  return loop;
}

static void break_if(IrBuilder *b, IrValue *condition, IrValue *loop, IrValue *result) {
  IrValue *branch = ir_begin_if(b, condition);
  ir_break(b, loop, result != NULL, &result);
  ir_end(b, branch);
}

static void end_counting(IrBuilder *b, IrValue *loop, IrValue *index) {
  ir_continue(b, loop, 1, (IrValue *[]){ir_binary_bits(b, IR_ADD, index, 1)});
  ir_end(b, loop);
}

static IrValue *character_at(IrBuilder *b, IrValue *text, IrValue *index) {
  return ir_resize(b, ir_load(b, ir_type(IR_I8, 1), ir_offset(b, text, index, 1), 1), IR_I32, false);
}

static IrValue *is_null(IrBuilder *b, IrValue *pointer) { return ir_binary_bits(b, IR_EQ, pointer, 0); }

static IrValue *measure_text(IrBuilder *b, IrValue *text, IrValue *longest) {
  longest = ir_select(b, is_null(b, text), ir_i32(b, 0), longest);
  IrValue *index = NULL, *loop = begin_counting(b, &index);
  break_if(b, ir_binary(b, IR_ULE, longest, index), loop, index);
  break_if(b, ir_binary_bits(b, IR_EQ, character_at(b, text, index), 0), loop, index);
  end_counting(b, loop, index);
  return ir_add_result(b->function, loop, IR_TYPE_I32);
}

/* Returns the place behind the text. */
static IrValue *put_text(IrBuilder *b, IrValue *record, uint32_t offset, IrValue *text, IrValue *length) {
  put_word(b, record, &offset, ir_i32(b, PRINTF_TEXT));
  put_word(b, record, &offset, ir_select(b, is_null(b, text), ir_i32(b, PRINTF_NO_TEXT), length));
  IrValue *words = ir_offset_bytes(b, record, offset);
  IrValue *index = NULL, *loop = begin_counting(b, &index);
  break_if(b, ir_binary(b, IR_ULE, length, index), loop, NULL);
  ir_store(b, ir_offset(b, words, index, 4), character_at(b, text, index), 4);
  end_counting(b, loop, index);
  return ir_offset(b, words, length, 4);
}

typedef struct Record {
  uint32_t count;
  IrValue *const *arguments;
  /* By argument: the length of a text that is to be copied, or NULL. */
  IrValue **lengths;
  IrValue *size;
} Record;

/* Text that is as long as `capacity` does not fit, so its end need not be found. */
static Record measure_record(IrBuilder *b, const char *format, uint32_t count, IrValue *const *arguments,
                             IrValue *capacity) {
  Record record = {count, arguments, NEW_ARRAY(b->function->module->c, IrValue *, count), ir_i32(b, 0)};
  uint32_t fixed_size = PRINTF_RECORD_HEADER;
  for (uint32_t i = 1; i < count; i++) {
    IrValue *argument = arguments[i];
    fixed_size += 4 + argument->type.lanes * printf_lane_size(argument->type);
    int precision = 0;
    bool is_literal = argument->op == IR_ADDRESS && argument->variable->space == IR_CONSTANT_SPACE;
    if (argument->type.kind != IR_POINTER || is_literal || !format || !printf_takes_text(format, i - 1, &precision))
      continue;
    bool is_given = precision == PRINTF_PRECISION_BEFORE && ir_same_type(arguments[i - 1]->type, IR_TYPE_I32);
    IrValue *longest = is_given ? arguments[i - 1] : ir_i32(b, (uint32_t)precision);
    record.lengths[i] = measure_text(b, argument, ir_binary(b, IR_UMIN, longest, capacity));
    record.size = ir_binary(b, IR_ADD, record.size, ir_binary_bits(b, IR_SHL, record.lengths[i], 2));
  }
  record.size = ir_binary_bits(b, IR_ADD, record.size, fixed_size);
  return record;
}

static void put_record(IrBuilder *b, IrValue *place, const Record *record) {
  uint32_t offset = 0;
  put_word(b, place, &offset, record->size);
  put_lane(b, place, &offset, record->arguments[0]);
  for (uint32_t i = 1; i < record->count; i++) {
    IrValue *argument = record->arguments[i];
    if (record->lengths[i]) {
      place = put_text(b, place, offset, argument, record->lengths[i]);
      offset = 0;
      continue;
    }
    if (argument->type.kind == IR_F16)
      argument = ir_convert(b, IR_FCONVERT, ir_type(IR_F32, argument->type.lanes), argument);
    put_word(b, place, &offset, ir_i32(b, argument->type.kind | (uint32_t)argument->type.lanes << PRINTF_LANES_SHIFT));
    for (uint32_t lane = 0; lane < argument->type.lanes; lane++)
      put_lane(b, place, &offset, ir_extract(b, argument, lane));
  }
}

static IrValue *atomic(IrBuilder *b, IrOp op, IrValue *pointer, IrValue *operand) {
  return ir_emit(b, op, IR_TYPE_I32, operand ? 2 : 1, (IrValue *[]){pointer, operand});
}

IrValue *printf_emit(IrBuilder *b, const char *format, uint32_t count, IrValue *const *arguments) {
  IrValue *used = ir_emit_immediate(b, IR_ARGUMENT, ir_pointer_type(IR_GLOBAL), WCL_BLOCK_PRINTF, 0, NULL);
  IrValue *capacity = ir_load(b, IR_TYPE_I32, ir_offset_bytes(b, used, offsetof(WclPrintfHeader, capacity)), 4);
  Record contents = measure_record(b, format, count, arguments, capacity);

  /* Once the buffer is full `used` stays as it is, so that it never wraps. */
  IrValue *is_open = ir_begin_if(b, ir_binary(b, IR_ULE, atomic(b, IR_ATOMIC_LOAD, used, NULL), capacity));
  IrValue *start = atomic(b, IR_ATOMIC_ADD, used, contents.size);
  IrValue *record =
      ir_offset(b, ir_offset_bytes(b, used, sizeof(WclPrintfHeader)), ir_binary_bits(b, IR_USHR, start, 2), 4);
  IrValue *fits = ir_begin_if(b, ir_binary(b, IR_ULE, ir_binary(b, IR_ADD, start, contents.size), capacity));
  put_record(b, record, &contents);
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
