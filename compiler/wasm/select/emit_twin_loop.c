/* A loop that is mostly 64-bit multiplication, as a random number generator's is.
 *
 * Wasm's vectors take eight instructions for two such products, and the scalar unit one for each, so that either alone
 * is slow. Half of the lanes therefore run as vectors and half as scalars, side by side, which keeps both units busy.
 */
#include "compiler/wasm/select/emit.h"

enum { HALF = TWIN_WIDTH / 2, LONG_PRODUCT_COST = 16 };
/* Each takes a general register for every scalar lane, and x86 has about 12 to spare. */
enum { MAX_CARRIED_INTEGERS = 2 };

static bool is_long_product(const IrValue *value) {
  return value->op == IR_MUL && value->type.kind == IR_I64 &&
         !(fits_in_bits(value->operands[0], 32) && fits_in_bits(value->operands[1], 32)) &&
         !(ir_is_constant(value->operands[1]) && has_two_terms(value->operands[1]->bits));
}

static bool can_twin(const Divergence *divergence, const IrValue *value) {
  Variation its = variation_of(divergence, value);
  if (value->op == IR_LOAD) return is_uniform(its);
  return ir_op_is(value->op, IR_PURE) && value->type.lanes == 1 && its.kind != VARIATION_GUARDED;
}

bool is_twin_loop(const Divergence *divergence, const IrValue *loop) {
  const IrBody *body = ir_body(loop, 0);
  const IrValueList *carried = &loop->construct->carried;
  if (body->last->op != IR_CONTINUE || body->last->target != loop) return false;
  uint32_t integers = 0;
  for (uint32_t i = 0; i < carried->count; i++) {
    const IrValue *value = carried->items[i];
    if (value->type.lanes > 1 || variation_of(divergence, value).kind == VARIATION_GUARDED) return false;
    integers += is_varying(variation_of(divergence, value)) && !ir_is_float(value->type);
  }
  uint32_t exits = 0;
  uint32_t products = 0;
  uint32_t others = 0;
  for (const IrValue *value = body->first; value != body->last; value = value->next) {
    bool is_exit = loop_exit_of(value, loop) && is_uniform(variation_of(divergence, value->operands[0]));
    if (!is_exit && !can_twin(divergence, value)) return false;
    if (is_exit)
      exits++;
    else if (is_varying(variation_of(divergence, value)))
      *(is_long_product(value) ? &products : &others) += ir_op_is(value->op, IR_SLOW) ? LONG_PRODUCT_COST : 1;
  }
  return exits == 1 && integers <= MAX_CARRIED_INTEGERS && products && others <= 2 * LONG_PRODUCT_COST * products;
}

/* Takes the upper half of each varying value from before the loop out of its vector. */
static void take_lanes(Emitter *e, const IrValue *loop, const IrValue *user) {
  for (uint32_t i = 0; i < user->operand_count; i++) {
    const IrValue *operand = user->operands[i];
    if (operand->id > loop->id || shape(e, operand).kind == VARIATION_LINEAR) continue;
    Local *lanes = e->forms[operand->id].upper_lanes = new_parts(e, HALF);
    for (uint32_t lane = 0; lane < HALF; lane++) lanes[lane] = lane_of(e, operand, HALF + lane);
  }
}

static Local upper_lane(Emitter *e, const IrValue *value, uint32_t lane) {
  return shape(e, value).kind == VARIATION_LINEAR ? lane_of(e, value, HALF + lane)
                                                  : e->forms[value->id].upper_lanes[lane];
}

/* Undoes what lane_idioms.c did for the vectors' sake. */
static Local emit_upper_lane(Emitter *e, const IrValue *value, uint32_t lane) {
  Local operands[3] = {0};
  for (uint32_t i = 0; i < value->operand_count; i++) operands[i] = upper_lane(e, value->operands[i], lane);
  const IrValue *second = value->operands[value->operand_count - 1];
  if (value->op == IR_SUB && second->op == IR_SEXT && second->operands[0]->type.kind == IR_BOOL &&
      value->type.kind == IR_I32 && is_simd(e, second) && second->parent == value->parent)
    return emit_integer(e, IR_ADD, operands[0], upper_lane(e, second->operands[0], lane));
  return emit_scalar(e, value, operands);
}

/* Writes the code up to the next branch, and returns that. Going lane by lane keeps few registers in use. */
static const IrValue *emit_straight_code(Emitter *e, const IrValue *first) {
  const IrValue *end = first;
  for (; end->op != IR_IF && end->op != IR_CONTINUE; end = end->next) {
    emit_instruction(e, end);
    if (is_simd(e, end)) e->forms[end->id].upper_lanes = new_parts(e, HALF);
  }
  for (uint32_t lane = 0; lane < HALF; lane++)
    for (const IrValue *value = first; value != end; value = value->next)
      if (is_simd(e, value)) e->forms[value->id].upper_lanes[lane] = emit_upper_lane(e, value, lane);
  return end;
}

static void new_slots(Emitter *e, const IrValue *carried) {
  Forms *forms = &e->forms[carried->id];
  if (!is_simd(e, carried)) {
    forms->scalar = code_local(e->code, value_type(carried->type));
    forms->vector = NULL;
    return;
  }
  Local *parts = new_parts(e, part_count(e, carried->type));
  for (uint32_t i = 0; i < part_count(e, carried->type); i++) parts[i] = code_local(e->code, V128);
  forms->vector = parts;
  forms->upper_lanes = new_parts(e, HALF);
  for (uint32_t lane = 0; lane < HALF; lane++)
    forms->upper_lanes[lane] = code_local(e->code, value_type(carried->type));
}

static void carry(Emitter *e, const IrValueList *carried, const IrValue *giver) {
  Moves moves = {0};
  for (uint32_t i = 0; i < carried->count; i++) {
    const Forms *slots = &e->forms[carried->items[i]->id];
    const IrValue *operand = giver->operands[i];
    if (!is_simd(e, carried->items[i])) {
      add_move(e, &moves, slots->scalar, scalar_of(e, operand));
      continue;
    }
    for (uint32_t part = 0; part < part_count(e, operand->type); part++)
      add_move(e, &moves, slots->vector[part], vector_of(e, operand)[part]);
    for (uint32_t lane = 0; lane < HALF; lane++)
      add_move(e, &moves, slots->upper_lanes[lane], upper_lane(e, operand, lane));
  }
  emit_moves(e, &moves);
}

/* Gives a value of the loop its whole vector form. */
static void join_halves(Emitter *e, const IrValue *value) {
  Forms *forms = &e->forms[value->id];
  uint32_t per_part = 16 / lane_size(value->type);
  Local *parts = new_parts(e, part_count(e, value->type));
  for (uint32_t i = 0; i < HALF / per_part; i++) parts[i] = forms->vector[i];
  for (uint32_t lane = 0; lane < HALF; lane++) {
    Local *part = &parts[(HALF + lane) / per_part];
    Local scalar = forms->upper_lanes[lane];
    if (value->type.kind == IR_BOOL) scalar = code_int(e->code, I32_SUB, code_i32(e->code, 0), scalar);
    *part = *part ? code_replace(e->code, *part, lane % per_part, scalar) : code_splat(e->code, scalar);
  }
  forms->vector = parts;
}

const IrValue *emit_twin_loop(Emitter *e, const IrValue *loop) {
  Code *code = e->code;
  const IrBody *body = ir_body(loop, 0);
  const IrValueList *carried = &loop->construct->carried;
  take_lanes(e, loop, loop);
  IR_EACH(value, body) take_lanes(e, loop, value);
  uint32_t path = begin_path(e);
  e->width = HALF;
  for (uint32_t i = 0; i < carried->count; i++) new_slots(e, carried->items[i]);
  carry(e, carried, loop);
  Label end = code_open(code, BLOCK);
  Label head = code_open(code, LOOP);
  e->loop_depth++;
  set_cold(e, e->is_cold);
  const IrValue *test = emit_straight_code(e, body->first);
  const IrValue *leave = loop_exit_of(test, loop);
  Local condition = scalar_of(e, test->operands[0]);
  code_branch_if(code, end, leave->parent == ir_body(test, 1) ? code_int(code, I32_EQZ, condition, 0) : condition,
                 EITHER);
  emit_straight_code(e, test->next);
  if (!(loop->flags & IR_BOUNDED)) emit_poll(e);
  carry(e, carried, body->last);
  code_branch(code, head);
  e->loop_depth--;
  set_cold(e, e->is_cold);
  code_end(code);
  code_end(code);
  end_path(e, path);
  e->width = TWIN_WIDTH;
  for (uint32_t i = 0; i < leave->operand_count; i++) {
    const IrValue *operand = leave->operands[i];
    if (operand->id < loop->id) continue;
    if (is_simd(e, operand))
      join_halves(e, operand);
    else
      e->forms[operand->id].vector = NULL;
  }
  return leave;
}
