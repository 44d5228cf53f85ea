/* What a kernel may write to, and which of that each pointer is made from. */
#include <string.h>

#include "compiler/contain/container.h"

/* Late objects share this class. */
enum { LAST_CLASS = 62 };

static Object *intern_object(Container *k, const void *identity, Object contents) {
  void **slot = map_slot(k->c, &k->object_map, (const void *)&identity, sizeof identity);
  if (*slot) return *slot;
  contents.class = 1ULL << (k->objects.count < LAST_CLASS ? k->objects.count : LAST_CLASS);
  Object *object = *slot = arena_copy(k->c, &contents, sizeof contents);
  SCRATCH_PUSH(k->c, k->objects, object);
  return object;
}

static Object *object_at(Container *k, const IrFunction *function, const IrValue *root) {
  IrSpace space = root->type.space;
  if (root->op == IR_ADDRESS)
    return intern_object(k, root->variable, (Object){.variable = root->variable, .space = space, .owner = function});
  const WclKernel *kernel = k->entry->kernel;
  for (uint32_t i = 0; root->op == IR_ARGUMENT && space != IR_CONSTANT_SPACE && i < kernel->slot_count; i++)
    if (kernel->slots[i].offset == root->immediate)
      return intern_object(k, &kernel->slots[i], (Object){.slot = i, .space = space});
  return NULL;
}

static Origin origin_of(const IrFunction *function, const IrValue *root, void *state) {
  if (ir_is_bits(root, 0)) return (Origin){0};
  Object *object = object_at(state, function, root);
  return (Origin){object ? object->class : LOST, object, 0};
}

void find_objects(Container *k) {
  OriginModel model = {.of_root = origin_of, .state = k};
  /* A cast to the wrong space is one of the bugs to contain, so no cast rules out an object. */
  memset(model.space_classes, 0xff, sizeof model.space_classes);
  k->origins = trace_kernel_origins(k->functions, k->function_count, &model, NULL, 0);
}

ObjectList objects_of(const Container *k, Origin origin) {
  ObjectList objects = {0};
  if (origin.object) SCRATCH_PUSH(k->c, objects, origin.object);
  for (uint32_t i = 0; !origin.object && i < k->objects.count; i++)
    if (k->objects.items[i]->class & origin.classes) SCRATCH_PUSH(k->c, objects, k->objects.items[i]);
  return objects;
}
