/* The forms in which the emitter holds values, and which of them each value needs. */
#include "compiler/wasm/select/emit.h"

/* The longest chain of guarded values that is computed again, as vectors, where a guard fails. */
enum { MAX_DEFERRED = 24 };

ValueType value_type(IrType type) {
  return type.kind == IR_I64 ? I64 : type.kind == IR_F32 ? F32 : type.kind == IR_F64 ? F64 : I32;
}

Local *new_parts(const Emitter *e, uint32_t count) { return SCRATCH_ARRAY(e->unit->c, Local, count); }

Local launch_field(Emitter *e, uint32_t offset) { return code_load(e->code, I32_LOAD, I32, e->launch, offset); }

Local state_start(Emitter *e) {
  if (e->state) return e->state;
  e->code->in_prologue = true;
  e->state = code_int(e->code, I32_ADD, e->scratch, launch_field(e, offsetof(WasmLaunch, local_end)));
  e->code->in_prologue = false;
  return e->state;
}

static Local variable_address(Emitter *e, const IrVariable *variable) {
  if (variable == e->unit->state_start) return state_start(e);
  e->code->in_prologue = true;
  Local offset = variable == e->unit->scratch_end ? launch_field(e, offsetof(WasmLaunch, scratch_size))
                                                  : code_i32(e->code, variable->segment_offset);
  Local address = code_int(e->code, I32_ADD, e->scratch, offset);
  e->code->in_prologue = false;
  return address;
}

Local scalar_of(Emitter *e, const IrValue *value) {
  Local *scalar = &e->forms[value->id].scalar;
  if (!*scalar && value->op == IR_CONSTANT) *scalar = code_constant(e->code, value_type(value->type), value->bits);
  if (!*scalar && value->op == IR_ADDRESS) *scalar = variable_address(e, value->variable);
  return *scalar;
}

Parts spread(Emitter *e, Local scalar, IrType type, uint32_t count) {
  LocalInfo info = *code_info(e->code, scalar);
  if (type.kind == IR_BOOL)
    scalar = info.is_constant ? code_i32(e->code, 0 - (uint32_t)info.bits)
                              : code_int(e->code, I32_SUB, code_i32(e->code, 0), scalar);
  Local *parts = new_parts(e, count);
  for (uint32_t i = 0; i < count; i++) parts[i] = i ? parts[0] : code_splat(e->code, scalar);
  return parts;
}

Local stride_of(Emitter *e, Variation variation) {
  Local stride = code_i32(e->code, (uint32_t)variation.stride);
  return variation.factor ? code_int(e->code, I32_MUL, scalar_of(e, variation.factor), stride) : stride;
}

Parts line_vector(Emitter *e, Local base, Variation variation) {
  Code *code = e->code;
  Local *parts = new_parts(e, e->width / 4);
  Local start = code_splat(code, base);
  Local factor = variation.factor ? code_splat(code, scalar_of(e, variation.factor)) : 0;
  for (uint32_t i = 0; i < e->width / 4; i++) {
    Wide steps;
    for (uint32_t lane = 0; lane < 4; lane++) steps.words[lane] = (4 * i + lane) * (uint32_t)variation.stride;
    Local offsets = code_wide_constant(code, steps);
    if (factor) offsets = code_simd(code, I32X4_MUL, offsets, factor);
    parts[i] = variation.stride ? code_simd(code, I32X4_ADD, start, offsets) : start;
  }
  return parts;
}

Parts vector_of(Emitter *e, const IrValue *value) {
  Forms *forms = &e->forms[value->id];
  if (forms->vector) return forms->vector;
  Variation its = shape(e, value);
  if (its.kind == VARIATION_GUARDED)
    forms->vector = emit_simd(e, value);
  else if (its.stride)
    forms->vector = line_vector(e, scalar_of(e, value), its);
  else
    forms->vector = spread(e, scalar_of(e, value), value->type, total_parts(e, value->type));
  SCRATCH_PUSH(e->unit->c, e->made_on_path, value->id);
  return forms->vector;
}

Local lane_of(Emitter *e, const IrValue *value, uint32_t lane) {
  Variation its = shape(e, value);
  if (ir_is_constant(value) || (value->type.lanes == 1 && is_uniform(its))) return scalar_of(e, value);
  if (value->type.lanes == 1 && its.kind == VARIATION_LINEAR) {
    its.stride = (int32_t)((uint32_t)its.stride * lane);
    return code_int(e->code, I32_ADD, scalar_of(e, value), stride_of(e, its));
  }
  uint32_t per_part = 16 / lane_size(value->type);
  Local scalar = code_extract(e->code, value_type(value->type), vector_of(e, value)[lane / per_part], lane % per_part);
  return value->type.kind == IR_BOOL ? code_int(e->code, I32_AND, scalar, code_i32(e->code, 1)) : scalar;
}

void end_path(Emitter *e, uint32_t path) {
  while (e->made_on_path.count > path) e->forms[e->made_on_path.items[--e->made_on_path.count]].vector = NULL;
}

bool set_cold(Emitter *e, bool is_cold) {
  bool was_cold = e->is_cold;
  e->is_cold = is_cold;
  e->code->hoists_constants = !is_cold && e->loop_depth;
  return was_cold;
}

ColdPath begin_cold_else(Emitter *e) {
  code_else(e->code);
  return (ColdPath){begin_path(e), set_cold(e, true)};
}

void end_cold_else(Emitter *e, ColdPath cold) {
  set_cold(e, cold.was_cold);
  end_path(e, cold.path);
  code_end(e->code);
}

void add_note(Emitter *e, const IrValue *value, NoteKind kind) {
  if (kind == NOTE_GATHER || kind == NOTE_SCATTER) emit_gather_count(e, value);
  if (e->unit->options->report && e->width > 1 && !e->is_cold && value->position.line)
    LIST_PUSH(e->unit->c, e->unit->notes, (Note){value->position, kind});
}

static Local combine(Emitter *e, Parts mask, Opcode opcode) {
  uint32_t count = e->width / 4;
  Local half = count > 1 ? code_simd(e->code, opcode, mask[0], mask[1]) : mask[0];
  return count > 2 ? code_simd(e->code, opcode, half, code_simd(e->code, opcode, mask[2], mask[3])) : half;
}

Local any_lane(Emitter *e, Parts mask) { return code_int(e->code, I32X4_BITMASK, combine(e, mask, V128_OR), 0); }

Local all_lanes(Emitter *e, Parts mask) {
  Local bits = code_int(e->code, I32X4_BITMASK, combine(e, mask, V128_AND), 0);
  return code_int(e->code, I32_EQ, bits, code_i32(e->code, 15));
}

Local lane_bits(Emitter *e, Parts mask) {
  Local bits = code_int(e->code, I32X4_BITMASK, mask[0], 0);
  for (uint32_t i = 1; i < e->width / 4; i++) {
    Local more = code_int(e->code, I32X4_BITMASK, mask[i], 0);
    bits = code_int(e->code, I32_OR, bits, code_int(e->code, I32_SHL, more, code_i32(e->code, 4 * i)));
  }
  return bits;
}

Local mask_part(Emitter *e, Parts mask, uint32_t size, uint32_t part) {
  if (size == 4) return mask[part];
  uint32_t low = 2 * (part % 2);
  return code_shuffle(e->code, mask[part / 2], mask[part / 2], low, low, low + 1, low + 1);
}

Local blend(Emitter *e, Local mask, Local if_on, Local if_off) {
  Local inverse = code_info(e->code, mask)->inverse;
  if (inverse) return blend(e, inverse, if_off, if_on);
  return code_apply(e->code, e->is_relaxed ? RELAXED_SELECT32 : V128_BITSELECT, V128, if_on, if_off, mask);
}

static void need(Emitter *e, const IrValue *value, bool as_vector) {
  e->forms[value->id].needs_vector |= as_vector;
  e->forms[value->id].needs_scalar |= !as_vector;
}

static void need_handed(Emitter *e, const IrValue *user, const IrValueList *to) {
  /* Where a break brings a scalar, it is spread there: most loops leave less often than they go round. */
  for (uint32_t i = 0; i < user->operand_count; i++)
    need(e, user->operands[i],
         is_simd(e, to->items[i]) && (user->op != IR_BREAK || !is_uniform(shape(e, user->operands[i])) ||
                                      user->operands[i]->id < user->target->id));
}

static void need_for_memory(Emitter *e, const IrValue *access) {
  uint32_t offset;
  const IrValue *address = peel_offset(access->operands[0], &offset);
  need(e, address, is_varying(shape(e, address)));
  if (access->op == IR_STORE && !is_uniform(shape(e, address))) need(e, access->operands[1], true);
}

static void need_operands(Emitter *e, const IrValue *user) {
  const Forms *forms = &e->forms[user->id];
  if (user->op == IR_LOAD || user->op == IR_STORE) {
    need_for_memory(e, user);
  } else if (user->op == IR_IF || user->op == IR_PROBE) {
    need(e, user->operands[0], false);
  } else if (user->op == IR_LOOP || user->op == IR_CONTINUE) {
    need_handed(e, user, &(user->op == IR_LOOP ? user : user->target)->construct->carried);
  } else if (user->op == IR_BREAK) {
    need_handed(e, user, &user->target->construct->results);
  } else if (ir_op_is(user->op, IR_PURE)) {
    bool is_guarded = shape(e, user).kind == VARIATION_GUARDED;
    for (uint32_t i = 0; i < user->operand_count; i++) {
      /* Even a scalar one is done as a vector, which a load can fill at no cost. */
      if (user->op == IR_MAD && e->is_relaxed && user->operands[i]->op == IR_LOAD) need(e, user->operands[i], true);
      if (is_guarded && forms->needs_scalar) need(e, user->operands[i], false);
      if (is_simd(e, user) || (is_guarded && forms->needs_vector && !is_guarded_division(e, user)))
        need(e, user->operands[i], !takes_scalar(e, user, i));
    }
  }
}

void find_needs(Emitter *e) {
  Compilation *c = e->unit->c;
  uint32_t *deferred = SCRATCH_ARRAY(c, uint32_t, e->function->value_count);
  IrValueList order = {0};
  IR_WALK(value, e->function) {
    SCRATCH_PUSH(c, order, value);
    if (shape(e, value).kind != VARIATION_GUARDED || !ir_op_is(value->op, IR_PURE)) continue;
    uint32_t cost = 1;
    for (uint32_t i = 0; i < value->operand_count; i++) cost += deferred[value->operands[i]->id];
    Forms *forms = &e->forms[value->id];
    forms->needs_scalar = is_guarded_division(e, value);
    forms->needs_vector = forms->needs_scalar || cost > MAX_DEFERRED;
    deferred[value->id] = forms->needs_vector ? 0 : cost;
  }
  while (order.count) need_operands(e, order.items[--order.count]);
}
