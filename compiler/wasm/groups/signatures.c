/* Changes what callees take and give. Only the entry knows which work-item is running, so a callee gets the ids that it
 * asks for as parameters. Where there are lanes, it takes a vector as scalars, and gives one through a pointer. */
#include "compiler/opt/opt.h"
#include "compiler/wasm/unit.h"

static const IrOp ID_OPS[] = {IR_GLOBAL_ID, IR_LOCAL_ID, IR_GROUP_ID, IR_LOCAL_SIZE};
enum { ID_COUNT = 3 * COUNT_OF(ID_OPS) };

typedef struct Ids {
  /* By function: a bit for each id that it takes. */
  uint32_t *taken;
  IrValue *parameters[ID_COUNT];
} Ids;

static uint32_t id_number(const IrValue *value) {
  for (uint32_t i = 0; i < COUNT_OF(ID_OPS); i++)
    if (value->op == ID_OPS[i]) return 3 * i + value->immediate;
  return ID_COUNT;
}

static IrValue *pass_ids(IrBuilder *b, IrValue *value, void *state) {
  const Ids *ids = state;
  if (value->op != IR_CALL) return NULL;
  for (uint32_t i = 0; i < ID_COUNT; i++)
    if (ids->taken[value->callee->index] >> i & 1)
      ir_add_operand(b->function, value, ir_query(b, ID_OPS[i / 3], i % 3));
  return value;
}

static IrValue *read_parameter(IrBuilder *b, IrValue *value, void *state) {
  const Ids *ids = state;
  (void)b;
  return id_number(value) < ID_COUNT ? ids->parameters[id_number(value)] : NULL;
}

void pass_ids_to_callees(Unit *unit) {
  Ids ids = {.taken = NEW_ARRAY(unit->c, uint32_t, unit->module->functions.count)};
  for (uint32_t i = 0; i < unit->callees.count; i++) {
    IrFunction *function = unit->callees.items[i];
    uint32_t *taken = &ids.taken[function->index];
    ir_rewrite(function, pass_ids, &ids);
    IR_WALK(value, function) *taken |= 1U << id_number(value);
    for (uint32_t id = 0; id < ID_COUNT; id++)
      if (*taken >> id & 1) ids.parameters[id] = ir_add_parameter(function, IR_TYPE_I32, NULL);
    ir_rewrite(function, read_parameter, &ids);
    check_lowering(function, __func__);
  }
  ir_rewrite(unit->entry, pass_ids, &ids);
  check_lowering(unit->entry, __func__);
}

static IrValue *pass_scalars(IrBuilder *b, IrValue *value, void *state) {
  IrValue *place = state;
  if (value->op == IR_RETURN && place) {
    ir_store(b, place, value->operands[0], ir_size(ir_lane_type(value->operands[0]->type)));
    value->operand_count = 0;
    return value;
  }
  if (value->op != IR_CALL) return NULL;
  IrValue *call = ir_call(b, value->callee, 0, NULL);
  IrBuilder before = ir_builder_before(b->function, call);
  for (uint32_t i = 0; i < value->operand_count; i++)
    for (uint32_t lane = 0; lane < value->operands[i]->type.lanes; lane++)
      ir_add_operand(b->function, call, ir_extract(&before, value->operands[i], lane));
  if (value->type.lanes < 2) return call;
  uint32_t align = ir_size(ir_lane_type(value->type));
  IrValue *result = ir_address(b, ir_new_private(b->function, "result", ir_size(value->type), align));
  ir_add_operand(b->function, call, result);
  return ir_load(b, value->type, result, align);
}

/* Its callees have been through this. */
static bool split_signature(IrFunction *function) {
  IrValueList parameters = function->parameters;
  IrBuilder b = ir_builder_before(function, function->body.first);
  function->parameters = (IrValueList){0};
  for (uint32_t i = 0; i < parameters.count; i++) {
    IrValue *whole = parameters.items[i], *lanes[IR_MAX_LANES];
    for (uint32_t lane = 0; lane < whole->type.lanes; lane++)
      lanes[lane] = ir_add_parameter(function, ir_lane_type(whole->type), whole->name);
    ir_replace(whole, ir_vector(&b, whole->type.lanes, lanes));
  }
  IrValue *place = function->result.lanes > 1 ? ir_add_parameter(function, ir_pointer_type(IR_PRIVATE), NULL) : NULL;
  if (place) function->result = IR_TYPE_VOID;
  function->is_pure &= !place;
  ir_rewrite(function, pass_scalars, place);
  return true;
}

void pass_vectors_as_scalars(Unit *unit) {
  for (uint32_t i = 0; i < unit->callees.count; i++) OPT_RUN(unit->callees.items[i], split_signature);
  if (unit->callees.count) OPT_RUN(unit->entry, split_signature);
}
