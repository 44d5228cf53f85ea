/* Loads and stores. Wasm has only whole vectors and single lanes, so anything else goes element by element. Inactive
 * lanes of a gather read address 0, and those of a store write to the state's header, so neither needs a branch. */
#include "compiler/wasm/select/emitter.h"

/* Where the elements of an access lie. */
typedef struct Elements {
  uint32_t count, size;
  /* Element i is at `base` + i * `stride`, or + i * `step` if there is one, or else at lane i of `each`. */
  Local base, step;
  int32_t stride;
  Parts each;
  uint32_t offset;
  /* Unless it is 0, a bit for each active element; the others go to `spare`. */
  Local active, spare;
} Elements;

static Local base_of(Emitter *e, const IrValue *address, uint32_t *offset) {
  bool adds_constant = address->op == IR_OFFSET && ir_is_constant(address->operands[1]);
  const Held *held = &e->held[(adds_constant ? address->operands[0] : address)->id];
  *offset = held->setback + (adds_constant ? (uint32_t)address->operands[1]->bits * address->immediate : 0);
  return held->set_back && *offset <= MAX_GLOBAL_OFFSET ? held->set_back : local_of(e, peel_offset(address, offset));
}

/* Elements are asked for in order. */
static Local element_address(Emitter *e, Elements *a, uint32_t index, uint32_t *offset) {
  Code *code = e->code;
  *offset = a->offset;
  if (a->each) return code_extract(code, I32, 4, a->each[index / 4], index % 4);
  if (a->step && index) a->base = code_int(code, I32_ADD, a->base, a->step);
  uint32_t distance = index * (uint32_t)a->stride;
  uint32_t reach = a->active ? STATE_NEXT_REGION - a->size : MAX_SCRATCH_OFFSET * WASM_MAX_WIDTH;
  Local address = a->base;
  if (a->stride >= 0 && distance <= reach && a->stride <= MAX_SCRATCH_OFFSET)
    *offset += distance;
  else
    address = code_add(code, address, distance);
  if (!a->active) return address;
  return code_apply(code, SELECT, I32, address, a->spare,
                    code_int(code, I32_AND, a->active, code_i32(code, 1U << index)));
}

/* Puts `size` bytes, a power of two, at byte `at` of a part that is 0 until something has been loaded. */
static void load_piece(Emitter *e, Local *parts, uint32_t at, uint32_t size, Local address, uint32_t offset) {
  Code *code = e->code;
  Local *part = &parts[at / 16];
  if (!*part && size >= 4) {
    Opcode opcode = size == 16 ? V128_LOAD : size == 8 ? V128_LOAD64_ZERO : V128_LOAD32_ZERO;
    *part = code_load(code, opcode, V128, address, offset);
    return;
  }
  Local earlier = *part ? *part : code_repeated(code, 4, 0);
  code_get(code, address);
  code_get(code, earlier);
  code_emit(code, V128_LOAD8_LANE + __builtin_ctz(size), at % 16 / size, offset);
  *part = code_pop(code, V128);
}

static void store_piece(Emitter *e, Parts parts, uint32_t at, uint32_t size, Local address, uint32_t offset) {
  Opcode opcode = size == 16 ? V128_STORE : V128_STORE8_LANE + __builtin_ctz(size);
  code_store(e->code, opcode, address, offset, parts[at / 16], at % 16 / size);
}

/* The largest piece that one instruction moves, from byte `at` of a vector with `left` bytes to go. */
static uint32_t piece_size(uint32_t at, uint32_t left) {
  uint32_t size = 16;
  while (size > left || at % size) size /= 2;
  return size;
}

static Parts load_elements(Emitter *e, Elements a) {
  Local *parts = new_parts(e, count_parts(a.count, a.size));
  for (uint32_t i = 0; i < a.count; i++) {
    uint32_t offset;
    Local address = element_address(e, &a, i, &offset);
    for (uint32_t done = 0, size; done < a.size; done += size) {
      size = piece_size(i * a.size + done, a.size - done);
      load_piece(e, parts, i * a.size + done, size, address, offset + done);
    }
  }
  return parts;
}

static void store_elements(Emitter *e, Elements a, Parts parts) {
  for (uint32_t i = 0; i < a.count; i++) {
    uint32_t offset;
    Local address = element_address(e, &a, i, &offset);
    for (uint32_t done = 0, size; done < a.size; done += size) {
      size = piece_size(i * a.size + done, a.size - done);
      store_piece(e, parts, i * a.size + done, size, address, offset + done);
    }
  }
}

static bool is_contiguous(const Elements *a) { return !a->each && !a->step && a->stride == (int32_t)a->size; }

static Elements as_one_block(Elements a) {
  return is_contiguous(&a) ? (Elements){1, a.count * a.size, a.base, .offset = a.offset} : a;
}

/* Loads whole vectors from the first element's start to the last one's end, and picks the elements out of them. */
static Parts load_dense(Emitter *e, Elements a, uint32_t span) {
  Code *code = e->code;
  uint32_t before = a.stride < 0 ? span - a.size : 0;
  Local start = code_add(code, a.base, 0 - before);
  Local *loaded = new_parts(e, (span + 15) / 16);
  for (uint32_t at = 0; at < span; at += 16)
    loaded[at / 16] = code_load(code, V128_LOAD, V128, start, a.offset + (at + 16 > span ? span - 16 : at));
  Local *parts = new_parts(e, count_parts(a.count, a.size));
  for (uint32_t part = 0, per_part = 16 / a.size; part < count_parts(a.count, a.size); part++) {
    BytePick picks[16] = {0};
    for (uint32_t i = 0; i < per_part && part * per_part + i < a.count; i++) {
      uint32_t at = before + (part * per_part + i) * (uint32_t)a.stride;
      pick_lane(picks, i, a.size, loaded[at / 16], (at | 15) >= span ? at - (span - 16) : at % 16);
    }
    parts[part] = shuffle_bytes(e, picks);
  }
  return parts;
}

static Opcode scalar_opcode(IrType type, bool loads) {
  if (type.kind == IR_I8) return loads ? I32_LOAD8_U : I32_STORE8;
  if (type.kind == IR_I16) return loads ? I32_LOAD16_U : I32_STORE16;
  return (loads ? I32_LOAD : I32_STORE) + (I32 - value_type(type));
}

void load_from(Emitter *e, const IrValue *value, Local address, uint32_t offset, uint32_t align) {
  Held *held = &e->held[value->id];
  IrType type = value->type;
  uint32_t size = lane_size(type);
  held->is_loaded_wide = type.kind == IR_I8 && type.lanes % 8 == 0 && held->uses <= USE_WITH_ZEROS;
  if (held->is_loaded_wide) {
    Local *parts = new_parts(e, type.lanes / 8);
    for (uint32_t i = 0; i < type.lanes / 8U; i++)
      parts[i] = code_load(e->code, V128_LOAD8X8_S + (held->uses == USE_WITH_ZEROS), V128, address, offset + 8 * i);
    held->parts = parts;
  } else if (type.lanes > 1) {
    /* An aligned vector of three has room for four. */
    uint32_t lanes = type.lanes == 3 && align >= 4 * size ? 4 : type.lanes;
    held->parts = load_elements(e, (Elements){1, lanes * size, address, .offset = offset});
  } else if (held->is_splatted && type.kind != IR_POINTER && (ir_is_float(type) || !held->is_used_alone)) {
    Local all = code_load(e->code, V128_LOAD8_SPLAT + __builtin_ctz(size), V128, address, offset);
    held->scalar = code_unsplat(e->code, value_type(type), size, all);
  } else {
    held->scalar = code_load(e->code, scalar_opcode(type, true), value_type(type), address, offset);
  }
}

static Elements describe(Emitter *e, const IrValue *access, IrType type, const IrValue *stride) {
  Elements a = {e->function->width, ir_size(type) / e->function->width, .offset = access->immediate};
  if (!stride) return a;
  a.base = base_of(e, access->operands[0], &a.offset);
  if (ir_is_constant(stride))
    a.stride = (int32_t)stride->bits;
  else
    a.step = local_of(e, stride);
  return a;
}

/* Inactive lanes get `spare`, or 0 if there is none. */
static Parts masked_addresses(Emitter *e, const IrValue *addresses, const IrValue *mask, Local spare) {
  Parts each = parts_of(e, addresses);
  if (ir_is_bits(mask, 1)) return each;
  Parts active = mask_of(e, mask, mask->type.lanes, 4);
  Local *safe = new_parts(e, part_count(addresses->type));
  for (uint32_t i = 0; i < part_count(addresses->type); i++)
    safe[i] = spare ? blend(e, 4, active[i], each[i], spare) : code_simd(e->code, V128_AND, each[i], active[i]);
  return safe;
}

void emit_load(Emitter *e, const IrValue *load) {
  if (load->op == IR_LOAD) {
    uint32_t offset;
    Local base = base_of(e, load->operands[0], &offset);
    load_from(e, load, base, offset, load->align);
    return;
  }
  Elements a = describe(e, load, load->type, load->op == IR_STRIDED_LOAD ? load->operands[1] : NULL);
  if (load->op == IR_GATHER) a.each = masked_addresses(e, load->operands[0], load->operands[1], 0);
  uint32_t span = (uint32_t)(a.stride < 0 ? -(int64_t)a.stride : a.stride) * (a.count - 1) + a.size;
  e->held[load->id].parts = is_dense(a.stride, a.size) && span >= 16 ? load_dense(e, a, span) : load_elements(e, a);
}

/* One worker owns the scratch memory, so inactive lanes may be written back as they were. */
static Parts blend_with_memory(Emitter *e, Elements a, Parts parts, const IrValue *mask) {
  Parts old = load_elements(e, as_one_block(a));
  Parts active = mask_of(e, mask, a.count, a.size);
  Local *blended = new_parts(e, count_parts(a.count, a.size));
  for (uint32_t i = 0; i < count_parts(a.count, a.size); i++)
    blended[i] = blend(e, a.size, active[i], parts[i], old[i]);
  return blended;
}

static Local spare_address(Emitter *e, const Elements *a) { return code_add(e->code, state_start(e), 0 - a->offset); }

static void store_strided(Emitter *e, const IrValue *store, Parts parts) {
  const IrValue *mask = store->operands[3];
  Elements a = describe(e, store, store->operands[1]->type, store->operands[2]);
  bool can_blend = is_in_scratch(store->operands[0]) && is_contiguous(&a) && a.size <= 8 && !(a.size & (a.size - 1));
  if (ir_is_bits(mask, 1) || can_blend) {
    store_elements(e, as_one_block(a), ir_is_bits(mask, 1) ? parts : blend_with_memory(e, a, parts, mask));
    return;
  }
  code_if(e->code, test_mask(e, IR_ALL, mask));
  store_elements(e, as_one_block(a), parts);
  code_else(e->code);
  a.active = test_mask(e, IR_MASK_BITS, mask);
  a.spare = spare_address(e, &a);
  store_elements(e, a, parts);
  code_end(e->code);
}

void emit_store(Emitter *e, const IrValue *store) {
  const IrValue *value = store->operands[1];
  if (store->op == IR_STRIDED_STORE) {
    store_strided(e, store, parts_of(e, value));
    return;
  }
  if (store->op == IR_SCATTER) {
    const IrValue *mask = store->operands[2];
    Elements a = describe(e, store, value->type, NULL);
    a.each = masked_addresses(e, store->operands[0], mask,
                              ir_is_bits(mask, 1) ? 0 : code_splat(e->code, 4, spare_address(e, &a)));
    store_elements(e, a, parts_of(e, value));
    return;
  }
  uint32_t offset;
  Local base = base_of(e, store->operands[0], &offset);
  if (value->type.lanes > 1)
    store_elements(e, (Elements){1, ir_size(value->type), base, .offset = offset}, parts_of(e, value));
  else
    code_store(e->code, scalar_opcode(value->type, false), base, offset, local_of(e, value), 0);
}
