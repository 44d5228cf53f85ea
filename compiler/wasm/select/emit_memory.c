/* Loads and stores.
 *
 * A lane moves an element of 1 to 16 bytes. Those of less than 4 sit in a 32-bit lane each; those with several
 * components are moved as they lie in memory, and transposed. Inactive lanes of a gather read address 0, and those of
 * a scatter write to the state's header, so neither needs a branch. */
#include "compiler/wasm/select/emit.h"

/* Nothing lies below these addresses, so one that is less than this past a pointer has not wrapped around. */
enum { MAX_GLOBAL_OFFSET = 1024, MAX_SCRATCH_OFFSET = 32768 };
/* The most that the lanes of a partly active load may spread, for it to go without its mask. */
enum { MAX_UNMASKED_SPAN = 4096, PAGE_BITS = 16, CACHE_LINE = 64 };

typedef struct Access {
  const IrValue *instruction;
  /* The elements, and the bytes in each. */
  uint32_t count, size;
  /* Lane i is at `base` + i * `stride` (times `factor`, if there is one), or else at lane i of `each`; plus `offset`.
   */
  Local base, factor;
  int32_t stride;
  Parts each;
  uint32_t offset;
  /* Unless it is 0, a bit for each active lane; the others take `spare` for their base. */
  Local active, spare;
} Access;

static bool is_scratch(const IrValue *pointer) {
  return pointer->type.space == IR_LOCAL || pointer->type.space == IR_PRIVATE;
}

const IrValue *peel_offset(const IrValue *address, uint32_t *offset) {
  *offset = 0;
  if (address->op != IR_OFFSET || !ir_is_constant(address->operands[1])) return address;
  uint32_t bytes = (uint32_t)address->operands[1]->bits * address->immediate;
  if (bytes > (is_scratch(address) ? MAX_SCRATCH_OFFSET : MAX_GLOBAL_OFFSET)) return address;
  *offset = bytes;
  return address->operands[0];
}

static uint32_t lanes_per_part(const Access *a) { return a->size < 4 ? 4 : 16 / a->size; }
static uint32_t row_count(const Access *a) { return (a->count + lanes_per_part(a) - 1) / lanes_per_part(a); }
static bool is_contiguous(const Access *a) {
  return !a->each && !a->active && !a->factor && a->stride == (int32_t)a->size;
}

/* Lanes are asked for in order. */
static Local lane_address(Emitter *e, Access *a, uint32_t lane, uint32_t *offset) {
  *offset = a->offset;
  if (a->each) return code_extract(e->code, I32, a->each[lane / 4], lane % 4);
  if (a->active) {
    Local is_on = code_int(e->code, I32_AND, a->active, code_i32(e->code, 1U << lane));
    *offset += lane * (uint32_t)a->stride;
    return code_apply(e->code, SELECT, I32, a->base, a->spare, is_on);
  }
  if (a->factor && lane) a->base = code_int(e->code, I32_ADD, a->base, a->factor);
  if (a->factor) return a->base;
  if (a->stride < 0 || a->stride > MAX_SCRATCH_OFFSET) return code_add(e->code, a->base, lane * (uint32_t)a->stride);
  *offset += lane * (uint32_t)a->stride;
  return a->base;
}

static int log2_size(const Access *a) { return __builtin_ctz(a->size); }
/* The lane as an instruction for elements of this size numbers it. */
static uint32_t lane_number(const Access *a, uint32_t index) { return a->size < 4 ? index * 4 / a->size : index; }

static Local load_contiguous(Emitter *e, const Access *a, uint32_t offset) {
  Code *code = e->code;
  if (a->size > 1) return code_load(code, a->size == 2 ? V128_LOAD16X4_U : V128_LOAD, V128, a->base, offset);
  Local bytes = code_load(code, V128_LOAD32_ZERO, V128, a->base, offset);
  return code_simd(code, I32X4_EXTEND_LOW_U, code_simd(code, I16X8_EXTEND_LOW_U, bytes, 0), 0);
}

static Local load_row(Emitter *e, Access *a, uint32_t row) {
  Code *code = e->code;
  uint32_t first = row * lanes_per_part(a);
  uint32_t count = a->count - first < lanes_per_part(a) ? a->count - first : lanes_per_part(a);
  if (is_contiguous(a) && count == lanes_per_part(a)) return load_contiguous(e, a, a->offset + first * a->size);
  if (is_contiguous(a) && a->size == 4 && count == 2)
    return code_load(code, V128_LOAD64_ZERO, V128, a->base, a->offset + 4 * first);
  Local result = a->size < 4 ? code_repeated(code, 4, 0) : 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t offset;
    Local address = lane_address(e, a, first + i, &offset);
    if (!result) {
      result = code_load(code,
                         a->size == 16  ? V128_LOAD
                         : a->size == 8 ? V128_LOAD64_ZERO
                                        : V128_LOAD32_ZERO,
                         V128, address, offset);
      continue;
    }
    code_get(code, address);
    code_get(code, result);
    code_emit(code, V128_LOAD8_LANE + log2_size(a), lane_number(a, i), offset);
    result = code_pop(code, V128);
  }
  return result;
}

/* Four bytes or shorts from each row, packed. Returns the number of rows that it stored. */
static uint32_t store_narrow_rows(Emitter *e, const Access *a, Parts rows, uint32_t row) {
  Code *code = e->code;
  uint32_t left = a->count / 4 - row;
  uint32_t count = left >= 4 && a->size == 1 ? 4 : left >= 2 ? 2 : 1;
  Local low_bits = code_repeated(code, 4, (1U << 8 * a->size) - 1);
  Local clean[4];
  for (uint32_t i = 0; i < 4; i++) clean[i] = i < count ? code_simd(code, V128_AND, rows[row + i], low_bits) : clean[0];
  Local packed = code_simd(code, I16X8_NARROW_U, clean[0], clean[1]);
  if (a->size == 1)
    packed = code_simd(code, I8X16_NARROW_U, packed,
                       count > 2 ? code_simd(code, I16X8_NARROW_U, clean[2], clean[3]) : packed);
  uint32_t bytes = 4 * count * a->size;
  code_store(code,
             bytes == 16  ? V128_STORE
             : bytes == 8 ? V128_STORE64_LANE
                          : V128_STORE32_LANE,
             a->base, a->offset + 4 * row * a->size, packed, 0);
  return count;
}

static void store_rows(Emitter *e, Access a, Parts rows) {
  uint32_t per_part = lanes_per_part(&a);
  for (uint32_t lane = 0; lane < a.count;) {
    uint32_t row = lane / per_part;
    bool is_whole = is_contiguous(&a) && lane + per_part <= a.count && lane % per_part == 0;
    if (is_whole && a.size < 4) {
      lane += 4 * store_narrow_rows(e, &a, rows, row);
      continue;
    }
    uint32_t offset;
    Local address = lane_address(e, &a, lane, &offset);
    bool is_pair = !is_whole && is_contiguous(&a) && a.size == 4 && lane % 4 == 0 && lane + 2 <= a.count;
    int lane_store = is_pair ? V128_STORE64_LANE : V128_STORE8_LANE + log2_size(&a);
    Opcode opcode = is_whole || a.size == 16 ? V128_STORE : lane_store;
    code_store(e->code, opcode, address, offset, rows[row], lane_number(&a, lane % per_part));
    lane += is_whole ? per_part : 1U + is_pair;
  }
}

static void transpose4(Emitter *e, const Local *in, uint32_t in_step, Local *out, uint32_t out_step) {
  Local pairs[2][2];
  for (size_t i = 0; i < 2; i++)
    for (uint32_t half = 0; half < 2; half++)
      pairs[half][i] = code_shuffle(e->code, in[2 * i * in_step], in[(2 * i + 1) * in_step], 2 * half, 2 * half + 4,
                                    2 * half + 1, 2 * half + 5);
  for (size_t i = 0; i < 4; i++) {
    uint32_t low = 2 * (i % 2);
    out[i * out_step] = code_shuffle(e->code, pairs[i / 2][0], pairs[i / 2][1], low, low + 1, low + 4, low + 5);
  }
}

/* Between the elements as they lie in memory, and a vector form with one component after the other. */
static Parts transpose(Emitter *e, IrType type, Parts in, bool to_memory) {
  if (e->width == 1 || type.lanes == 1) return in;
  static const uint8_t PICKS[3][2][4] = {
      {{0, 2, 4, 6}, {1, 3, 5, 7}}, {{0, 4, 1, 5}, {2, 6, 3, 7}}, {{0, 1, 4, 5}, {2, 3, 6, 7}}};
  uint32_t count = part_count(e, type);
  Local *out = new_parts(e, total_parts(e, type));
  uint32_t in_step = to_memory ? count : 1;
  uint32_t out_step = to_memory ? 1 : count;
  for (size_t i = 0; i < count; i++) {
    const Local *from = &in[to_memory ? i : i * type.lanes];
    Local *to = &out[to_memory ? i * type.lanes : i];
    if (type.lanes == 4) transpose4(e, from, in_step, to, out_step);
    for (size_t j = 0; j < 2 && type.lanes == 2; j++) {
      const uint8_t *pick = PICKS[lane_size(type) == 8 ? 2 : to_memory][j];
      to[j * out_step] = code_shuffle(e->code, from[0], from[in_step], pick[0], pick[1], pick[2], pick[3]);
    }
  }
  return out;
}

static Opcode scalar_opcode(IrType type, bool loads) {
  if (type.kind == IR_I8) return loads ? I32_LOAD8_U : I32_STORE8;
  if (type.kind == IR_I16) return loads ? I32_LOAD16_U : I32_STORE16;
  return (loads ? I32_LOAD : I32_STORE) + (I32 - value_type(type));
}

static Access own_vector(IrType type, Local address, uint32_t offset) {
  uint32_t size = ir_lane_bits(type) / 8;
  return (Access){.count = type.lanes, .size = size, .base = address, .stride = (int32_t)size, .offset = offset};
}

void load_uniform(Emitter *e, const IrValue *value, Local address, uint32_t offset, uint32_t align) {
  Forms *forms = &e->forms[value->id];
  IrType type = value->type;
  Local *parts = new_parts(e, total_parts(e, type));
  if (type.lanes > 1) {
    Access a = own_vector(type, address, offset);
    /* An aligned vector of three has room for four. */
    if (a.count == 3 && align >= 4 * a.size) a.count = 4;
    for (uint32_t i = 0; i < row_count(&a); i++) parts[i] = load_row(e, &a, i);
    forms->vector = parts;
  } else if (forms->needs_vector && ir_is_float(type)) {
    Local all = code_load(e->code, type.kind == IR_F32 ? V128_LOAD32_SPLAT : V128_LOAD64_SPLAT, V128, address, offset);
    for (uint32_t i = 0; i < total_parts(e, type); i++) parts[i] = all;
    forms->vector = parts;
    forms->scalar = code_unsplat(e->code, value_type(type), all);
  } else {
    forms->scalar = code_load(e->code, scalar_opcode(type, true), value_type(type), address, offset);
  }
}

static Access along_line(Emitter *e, const IrValue *address, Access a) {
  Variation its = shape(e, address);
  a.base = scalar_of(e, address);
  a.stride = its.stride;
  if (its.factor) a.factor = stride_of(e, its);
  if (!is_scratch(address) && (its.factor || its.stride >= CACHE_LINE)) e->unit->needs.prefers_tiles = true;
  return a;
}

/* With `spare`, inactive lanes go there instead. */
static Access lane_by_lane(Emitter *e, const IrValue *address, Access a, Local spare) {
  Parts each = vector_of(e, address);
  Local *safe = new_parts(e, e->width / 4);
  for (uint32_t i = 0; i < e->width / 4 && e->mask; i++)
    safe[i] = spare ? blend(e, e->mask[i], each[i], spare) : code_simd(e->code, V128_AND, each[i], e->mask[i]);
  a.each = e->mask ? safe : each;
  return a;
}

/* Whether reading a little past the active lanes is sure not to trap. */
static Local is_in_memory(Emitter *e, Local base) {
  Code *code = e->code;
  if (!e->last_safe_address) {
    code->in_prologue = true;
    code_emit(code, MEMORY_SIZE, 0, 0);
    Local end = code_int(code, I32_SHL, code_pop(code, I32), code_i32(code, PAGE_BITS));
    e->last_safe_address = code_add(code, end, 0U - (MAX_UNMASKED_SPAN + MAX_GLOBAL_OFFSET));
    code->in_prologue = false;
  }
  return code_int(code, I32_LE_U, base, e->last_safe_address);
}

static void load_rows_into(Emitter *e, Access a, Parts rows) {
  if (a.stride || a.each) {
    if (!is_contiguous(&a)) add_note(e, a.instruction, NOTE_GATHER);
    for (uint32_t i = 0; i < row_count(&a); i++) code_move(e->code, rows[i], load_row(e, &a, i));
    return;
  }
  /* All lanes read one element. */
  Local row = a.size == 4 ? code_load(e->code, V128_LOAD32_SPLAT, V128, a.base, a.offset) : load_row(e, &a, 0);
  for (uint32_t i = 0; i < row_count(&a); i++) code_move(e->code, rows[i], row);
}

static Access describe(Emitter *e, const IrValue *instruction, IrType type, const IrValue **address) {
  Access a = {.instruction = instruction, .count = e->width, .size = ir_size(type)};
  *address = peel_offset(instruction->operands[0], &a.offset);
  return a;
}

void emit_load(Emitter *e, const IrValue *load) {
  const IrValue *address;
  Access a = describe(e, load, load->type, &address);
  Variation its = shape(e, address);
  if (e->width == 1 || !is_simd(e, load)) {
    load_uniform(e, load, scalar_of(e, address), a.offset, load->align);
    return;
  }
  Local *rows = new_parts(e, row_count(&a));
  for (uint32_t i = 0; i < row_count(&a); i++) rows[i] = code_local(e->code, V128);
  uint64_t span = (uint64_t)(uint32_t)its.stride * (e->width - 1) + a.size;
  bool is_padded = is_scratch(address) && span <= SCRATCH_PADDING;
  if (is_varying(its) ||
      (e->mask && (its.factor || (!is_padded && (span > MAX_UNMASKED_SPAN || is_scratch(address)))))) {
    load_rows_into(e, lane_by_lane(e, address, a, 0), rows);
  } else {
    Local holds = e->forms[address->id].guard;
    if (e->mask && !is_padded && its.stride) holds = code_both(e->code, holds, is_in_memory(e, scalar_of(e, address)));
    if (holds) code_if(e->code, holds, LIKELY);
    load_rows_into(e, along_line(e, address, a), rows);
    if (holds) {
      ColdPath cold = begin_cold_else(e);
      load_rows_into(e, lane_by_lane(e, address, a, 0), rows);
      end_cold_else(e, cold);
    }
  }
  e->forms[load->id].vector = transpose(e, load->type, rows, false);
}

static void scatter(Emitter *e, const IrValue *address, Access a, Parts rows) {
  Local spare = e->mask ? code_splat(e->code, state_start(e)) : 0;
  if (spare && a.offset) spare = code_simd(e->code, I32X4_SUB, spare, code_repeated(e->code, 4, a.offset));
  add_note(e, a.instruction, NOTE_SCATTER);
  store_rows(e, lane_by_lane(e, address, a, spare), rows);
}

/* One worker owns the scratch memory, so inactive lanes may be written back as they were. */
static Parts blend_with_memory(Emitter *e, Access a, Parts rows) {
  Local *blended = new_parts(e, row_count(&a));
  for (uint32_t i = 0; i < row_count(&a); i++)
    blended[i] = blend(e, mask_part(e, e->mask, a.size == 8 ? 8 : 4, i), rows[i], load_row(e, &a, i));
  return blended;
}

/* A store along a line, which has no gaps if all lanes are on. */
static void store_line(Emitter *e, const IrValue *address, Access line, Parts rows) {
  Code *code = e->code;
  if (!is_contiguous(&line) && line.stride) add_note(e, line.instruction, NOTE_SCATTER);
  if (!e->mask || (is_scratch(address) && is_contiguous(&line) && line.size <= 8)) {
    store_rows(e, line, e->mask ? blend_with_memory(e, line, rows) : rows);
    return;
  }
  code_if(code, all_lanes(e, e->mask), EITHER);
  store_rows(e, line, rows);
  ColdPath cold = begin_cold_else(e);
  if (!line.factor && (uint64_t)(uint32_t)line.stride * (e->width - 1) + line.size <= STATE_NEXT_REGION) {
    line.active = lane_bits(e, e->mask);
    line.spare = code_add(code, state_start(e), 0 - line.offset);
    store_rows(e, line, rows);
  } else {
    scatter(e, address, (Access){line.instruction, line.count, line.size, .offset = line.offset}, rows);
  }
  end_cold_else(e, cold);
}

void emit_store(Emitter *e, const IrValue *store) {
  const IrValue *value = store->operands[1];
  const IrValue *address;
  Access a = describe(e, store, value->type, &address);
  Variation its = shape(e, address);
  if (is_uniform(its) && value->type.lanes == 1 && is_uniform(shape(e, value))) {
    code_store(e->code, scalar_opcode(value->type, false), scalar_of(e, address), a.offset, scalar_of(e, value), 0);
    return;
  }
  Parts rows = transpose(e, value->type, vector_of(e, value), true);
  if (e->width == 1) {
    store_rows(e, own_vector(value->type, scalar_of(e, address), a.offset), rows);
  } else if (is_varying(its)) {
    scatter(e, address, a, rows);
  } else if (its.kind == VARIATION_LINEAR) {
    store_line(e, address, along_line(e, address, a), rows);
  } else {
    code_if(e->code, e->forms[address->id].guard, LIKELY);
    store_line(e, address, along_line(e, address, a), rows);
    ColdPath cold = begin_cold_else(e);
    scatter(e, address, a, rows);
    end_cold_else(e, cold);
  }
}
