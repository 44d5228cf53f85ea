/* Reads constant memory in place of a private variable that only ever holds a copy of it: a table with an
 * initializer, or a struct that a kernel takes by value. Also drops the writes to variables that are never read.
 *
 *   copy &table, @initializer
 *   use(load (offset &table, %i))    =>    use(load (offset @initializer, %i)) */
#include "compiler/analysis/addresses.h"
#include "compiler/ir/builder.h"
#include "compiler/opt/opt.h"

typedef struct Usage {
  IrValue *last_write, *source;
  uint32_t write_count;
  bool is_read, escapes;
} Usage;

static void note_use(Usage *usage, IrValue *user, uint32_t operand) {
  if (user->op == IR_LOAD || (user->op == IR_COPY && operand == 1)) {
    usage->is_read = true;
  } else if (operand == 0 && (user->op == IR_STORE || user->op == IR_COPY || user->op == IR_ZERO)) {
    usage->last_write = user;
    usage->write_count++;
  } else if (user->op != IR_OFFSET) {
    usage->escapes = true;
  }
}

/* The constant memory that the variable mirrors, as a pointer that the whole function sees; or NULL. */
static IrValue *find_source(IrFunction *function, const IrVariable *variable, const Usage *usage) {
  const IrValue *copy = usage->last_write;
  if (usage->escapes || usage->write_count != 1 || copy->op != IR_COPY) return NULL;
  if (copy->operands[0]->op != IR_ADDRESS || copy->immediate != variable->size) return NULL;
  uint32_t offset = 0;
  IrValue *base = pointer_strip_constants(copy->operands[1], &offset);
  if (base->type.space != IR_CONSTANT_SPACE || copy->align < variable->align) return NULL;
  IrBuilder b = ir_builder_before(function, function->body.first);
  if (base->op == IR_ARGUMENT_ADDRESS)
    base = ir_emit_immediate(&b, IR_ARGUMENT_ADDRESS, base->type, base->immediate, 0, NULL);
  else if (base->op != IR_ADDRESS)
    return NULL;
  return ir_offset_bytes(&b, base, offset);
}

bool opt_forward_copies(IrFunction *function) {
  if (!function->variables.count) return false;
  Compilation *c = function->module->c;
  uint32_t value_count = function->value_count;
  Usage *usages = SCRATCH_ARRAY(c, Usage, function->variables.count);
  Usage **pointees = SCRATCH_ARRAY(c, Usage *, value_count);
  for (uint32_t i = 0; i < function->leaves.count; i++) {
    const IrValue *leaf = function->leaves.items[i];
    if (leaf->op == IR_ADDRESS && leaf->type.space == IR_PRIVATE) pointees[leaf->id] = &usages[leaf->variable->index];
  }
  IR_WALK(value, function) {
    for (uint32_t i = 0; i < value->operand_count; i++)
      if (pointees[value->operands[i]->id]) note_use(pointees[value->operands[i]->id], value, i);
    if (value->op == IR_OFFSET) pointees[value->id] = pointees[value->operands[0]->id];
  }
  for (uint32_t i = 0; i < function->variables.count; i++)
    usages[i].source = find_source(function, function->variables.items[i], &usages[i]);

  bool changed = false;
  for (IrValue *value = function->body.first, *next; value; value = next) {
    next = ir_walk_next(value);
    for (uint32_t i = 0; i < value->operand_count && value->id < value_count; i++) {
      const Usage *usage = pointees[value->operands[i]->id];
      if (!usage || usage->escapes || (usage->is_read && !usage->source)) continue;
      changed = true;
      if (i == 0 && ir_op_is(value->op, IR_WRITES)) {
        ir_remove(value);
        break;
      }
      if (usage->source && value->operands[i]->op == IR_ADDRESS) value->operands[i] = usage->source;
      if (value->op == IR_OFFSET) value->type = value->operands[0]->type;
    }
  }
  return changed;
}
