/* Moves lanes about. V8 makes short work of only some of `i8x16.shuffle`'s patterns, and builds the indices of the
 * others on the stack each time. So anything but a shuffle of words or a zip is done with swizzles. */
#include "compiler/wasm/select/emitter.h"

enum { PICKS_ZERO = 0x80 };

Local zip(Emitter *e, Local x, Local y, uint32_t size, uint32_t half) {
  Wide picks;
  for (uint32_t i = 0; i < 16; i++)
    picks.bytes[i] = (uint8_t)(i / size % 2 * 16 + 8 * half + i / (2 * size) * size + i % size);
  return code_shuffle_bytes(e->code, x, y, picks);
}

/* Gives the first byte of each word, if every word is one of a source's. */
static bool picks_words(const BytePick *picks, BytePick *words) {
  for (uint32_t i = 0; i < 16; i++) {
    BytePick word = {picks[i].source, picks[i].byte & 12};
    BytePick *known = &words[i / 4];
    if (!word.source) continue;
    if (picks[i].byte % 4 != i % 4 || (known->source && (known->source != word.source || known->byte != word.byte)))
      return false;
    *known = word;
  }
  return true;
}

static Local shuffle_words(Emitter *e, const BytePick *words, const Local *sources, uint32_t source_count) {
  Local result = sources[0];
  for (uint32_t s = source_count > 1; s < source_count; s++) {
    uint32_t at[4];
    for (uint32_t i = 0; i < 4; i++) {
      bool is_new = words[i].source == sources[s] && s;
      at[i] = is_new ? 4U + words[i].byte / 4 : words[i].source == sources[0] && s < 2 ? words[i].byte / 4U : i;
    }
    if (at[0] != 0 || at[1] != 1 || at[2] != 2 || at[3] != 3)
      result = code_shuffle(e->code, result, sources[s], at[0], at[1], at[2], at[3]);
  }
  return result;
}

static bool picks_zip(const BytePick *picks, Local x, Local y, uint32_t size, uint32_t half) {
  for (uint32_t i = 0; i < 16; i++) {
    bool fits =
        picks[i].source == (i / size % 2 ? y : x) && picks[i].byte == 8 * half + i / (2 * size) * size + i % size;
    if (picks[i].source && !fits) return false;
  }
  return true;
}

Local shuffle_bytes(Emitter *e, const BytePick picks[16]) {
  Local sources[16] = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < 16; i++) {
    uint32_t s = 0;
    while (s < count && sources[s] != picks[i].source) s++;
    if (s == count && picks[i].source) sources[count++] = picks[i].source;
  }
  BytePick words[4] = {0};
  if (picks_words(picks, words)) return shuffle_words(e, words, sources, count);
  for (uint32_t size = 1; size <= 2 && count <= 2; size++)
    for (uint32_t half = 0; half < 2; half++)
      if (picks_zip(picks, sources[0], sources[count - 1], size, half))
        return zip(e, sources[0], sources[count - 1], size, half);
  Local result = 0;
  for (uint32_t s = 0; s < count; s++) {
    Wide indices;
    for (uint32_t i = 0; i < 16; i++) indices.bytes[i] = picks[i].source == sources[s] ? picks[i].byte : PICKS_ZERO;
    Local taken = code_simd(e->code, I8X16_SWIZZLE, sources[s], code_wide_constant(e->code, indices));
    result = s ? code_simd(e->code, V128_OR, result, taken) : taken;
  }
  return result;
}

static void pick_from(BytePick *picks, uint32_t to, uint32_t size, Parts parts, uint32_t from) {
  pick_lane(picks, to, size, parts[from * size / 16], from * size % 16);
}

/* Starts from a shuffle of the lanes that other vectors give, or else from the constants, and inserts the rest. */
static Local build_part(Emitter *e, const IrValue *vector, uint32_t size, uint32_t first, uint32_t count) {
  IrValue *const *lanes = vector->operands + first;
  bool is_mask = vector->type.kind == IR_BOOL;
  BytePick picks[16] = {0};
  Wide constants = {0};
  uint32_t extracted = 0, constant = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (lanes[i]->op == IR_EXTRACT && !is_mask) {
      pick_from(picks, i, size, parts_of(e, lanes[i]->operands[0]), lanes[i]->immediate);
      extracted |= 1U << i;
    } else if (ir_is_constant(lanes[i])) {
      constants.halves[i * size / 8] |= (is_mask && lanes[i]->bits ? UINT32_MAX : lanes[i]->bits)
                                        << (8 * i * size % 64);
      constant |= 1U << i;
    }
  }
  bool shuffles = __builtin_popcount(extracted) * 2 > __builtin_popcount(constant);
  uint32_t done = shuffles ? extracted : constant;
  Local result = shuffles   ? shuffle_bytes(e, picks)
                 : constant ? code_wide_constant(e->code, constants)
                            : splat_of(e, local_of(e, lanes[0]), lanes[0]->type);
  for (uint32_t i = 0; i < count; i++) {
    if (done ? done >> i & 1 : lanes[i] == lanes[0]) continue;
    Local scalar = local_of(e, lanes[i]);
    if (is_mask) scalar = code_int(e->code, I32_SUB, code_i32(e->code, 0), scalar);
    result = code_replace(e->code, size, result, i, scalar);
  }
  return result;
}

static Local regroup_part(Emitter *e, const IrValue *value, uint32_t first, uint32_t count) {
  BytePick picks[16] = {0};
  uint32_t size = lane_size(value->type);
  uint32_t ways =
      value->op == IR_INTERLEAVE ? value->operand_count : value->operands[0]->type.lanes / value->type.lanes;
  Parts sources[IR_MAX_LANES];
  for (uint32_t i = 0; i < value->operand_count; i++) sources[i] = parts_of(e, value->operands[i]);
  for (uint32_t i = 0, lane = first; i < count; i++, lane++)
    pick_from(picks, i, size, sources[lane % value->operand_count],
              value->op == IR_INTERLEAVE ? lane / ways : lane * ways + value->immediate);
  return shuffle_bytes(e, picks);
}

Parts emit_shuffle(Emitter *e, const IrValue *value) {
  uint32_t size = value->type.kind == IR_BOOL ? e->held[value->id].mask_size : lane_size(value->type);
  Local *parts = new_parts(e, count_parts(value->type.lanes, size));
  for (uint32_t first = 0; first < value->type.lanes; first += 16 / size) {
    uint32_t count = value->type.lanes - first < 16 / size ? value->type.lanes - first : 16 / size;
    parts[first * size / 16] =
        value->op == IR_VECTOR ? build_part(e, value, size, first, count) : regroup_part(e, value, first, count);
  }
  return parts;
}
