/* Only the entry knows which work-item is running, so a callee gets the ids that it asks for as parameters. */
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
  }
  ir_rewrite(unit->entry, pass_ids, &ids);
}
