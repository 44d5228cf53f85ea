/* A guard in one function cannot name a private variable of another. Such variables move into one variable of the
 * entry, the pool, whose address is passed down. There is no recursion, so each can have a fixed place in it.
 *
 *   entry: call f(&a)                     entry: call f(&pool + 0, &pool)
 *   f(%p): store (%p + %i), 1       =>    f(%p, %pool): store (%p + %i), 1, where `a` is known to lie at %pool + 0 */
#include "compiler/contain/container.h"

static uint32_t lay_out(Container *k, bool *is_wanted) {
  uint64_t end = 0;
  uint32_t align = 1;
  for (uint32_t i = 0; i < k->objects.count; i++) {
    Object *object = k->objects.items[i];
    if (!object->is_pooled) continue;
    object->pool_offset = align_up((uint32_t)end, object->variable->align);
    end = (uint64_t)object->pool_offset + object->variable->size;
    if (end > INT32_MAX) compilation_fail(k->c, "kernel '%s' needs more than 2 GiB of private memory", k->entry->name);
    if (object->variable->align > align) align = object->variable->align;
    is_wanted[object->owner->index] = true;
  }
  k->pool_size = (uint32_t)end;
  return align;
}

static void move_variables(const Container *k, IrFunction *function) {
  IrBuilder b = ir_builder_before(function, function->body.first);
  for (uint32_t i = 0; i < k->objects.count; i++) {
    const Object *object = k->objects.items[i];
    if (object->is_pooled && object->owner == function)
      ir_replace(ir_address(&b, object->variable), ir_offset_bytes(&b, k->pools[function->index], object->pool_offset));
  }
  IR_WALK(value, function) {
    ir_resolve_operands(value);
    if (value->op == IR_CALL && k->pools[value->callee->index])
      ir_add_operand(function, value, k->pools[function->index]);
  }
}

void pool_private_variables(Container *k, bool *is_wanted) {
  uint32_t align = lay_out(k, is_wanted);
  for (uint32_t i = 0; k->pool_size && i < k->function_count; i++) {
    IrFunction *function = k->functions[i];
    IR_WALK(value, function) is_wanted[function->index] |= value->op == IR_CALL && k->pools[value->callee->index];
    if (!is_wanted[function->index]) continue;
    IrBuilder b = {.function = function};
    k->pools[function->index] = function == k->entry
                                    ? ir_address(&b, ir_new_private(function, "pool", k->pool_size, align))
                                    : ir_add_parameter(function, ir_pointer_type(IR_PRIVATE), "pool");
    move_variables(k, function);
  }
}
