#include "compiler/opt/pointers.h"

#include "compiler/opt/opt.h"

IrValue *ir_pointer_base(IrValue *pointer) {
  while (pointer->op == IR_OFFSET || pointer->op == IR_POINTER_CAST) pointer = pointer->operands[0];
  return pointer;
}

IrValue *pointer_strip_constants(IrValue *pointer, uint32_t *bytes) {
  for (;; pointer = pointer->operands[0]) {
    if (pointer->op == IR_OFFSET && pointer->operands[1]->op == IR_CONSTANT)
      *bytes += (uint32_t)pointer->operands[1]->bits * pointer->immediate;
    else if (pointer->op != IR_POINTER_CAST)
      return pointer;
  }
}

static bool hand_over(uint64_t *origins, const IrValue *from, const IrValueList *to) {
  bool grew = false;
  for (uint32_t i = 0; i < to->count; i++) {
    uint64_t *known = &origins[to->items[i]->id];
    uint64_t arriving = origins[from->operands[i]->id];
    grew |= (arriving & ~*known) != 0;
    *known |= arriving;
  }
  return grew;
}

static void seed(uint64_t *origins, const IrFunction *function, const IrValueList *leaves, OriginOf *origin_of,
                 const void *state) {
  for (uint32_t i = 0; i < leaves->count; i++) {
    const IrValue *leaf = leaves->items[i];
    if (leaf->type.kind == IR_POINTER) origins[leaf->id] = origin_of(function, leaf, state);
  }
}

uint64_t *pointer_origins(IrFunction *function, OriginOf *origin_of, const void *state) {
  uint64_t *origins = SCRATCH_ARRAY(function->module->c, uint64_t, function->value_count);
  seed(origins, function, &function->parameters, origin_of, state);
  seed(origins, function, &function->leaves, origin_of, state);
  for (bool again = true; again;) {
    again = false;
    IR_WALK(value, function) {
      IrValue **operands = value->operands;
      if (value->op == IR_LOOP) hand_over(origins, value, &value->construct->carried);
      if (value->op == IR_BREAK) hand_over(origins, value, &value->target->construct->results);
      if (value->op == IR_CONTINUE) again |= hand_over(origins, value, &value->target->construct->carried);
      if (value->type.kind != IR_POINTER) continue;
      if (value->op == IR_OFFSET || value->op == IR_POINTER_CAST)
        origins[value->id] = origins[operands[0]->id];
      else if (value->op == IR_SELECT)
        origins[value->id] = origins[operands[1]->id] | origins[operands[2]->id];
      else
        origins[value->id] = origin_of(function, value, state);
    }
  }
  return origins;
}

/* Objects share the bits of their address space, round and round. */
enum { FIRST_LOCAL_VARIABLE = 16, FIRST_LOCAL_ARGUMENT = 24, FIRST_BUFFER = 32, GLOBAL_VARIABLES = 63 };
static const uint64_t space_classes[] = {[IR_PRIVATE] = 0xffff,
                                         [IR_LOCAL] = 0xffff0000,
                                         [IR_GLOBAL] = 0xffffffff00000000,
                                         [IR_CONSTANT_SPACE] = 0,
                                         [IR_GENERIC] = UINT64_MAX};

static uint64_t alias_class_of(const IrFunction *function, const IrValue *root, const void *state) {
  (void)state;
  IrSpace space = root->type.space;
  if (root->op == IR_CONSTANT && !root->bits) return 0;
  if (root->op == IR_ADDRESS && space == IR_PRIVATE) return 1ULL << root->variable->index % 16;
  if (root->op == IR_ADDRESS && space == IR_LOCAL) return 1ULL << (FIRST_LOCAL_VARIABLE + root->variable->index % 8);
  if (root->op == IR_ARGUMENT && space == IR_LOCAL) return 1ULL << (FIRST_LOCAL_ARGUMENT + root->immediate / 4 % 8);
  if (space != IR_GLOBAL || !function->module->distinct_buffers) return space_classes[space];
  if (root->op == IR_ADDRESS || (root->op == IR_ARGUMENT && root->immediate == WCL_BLOCK_GLOBALS))
    return 1ULL << GLOBAL_VARIABLES;
  return root->op == IR_ARGUMENT ? 1ULL << (FIRST_BUFFER + root->immediate / 4 % 31) : space_classes[space];
}

uint64_t *alias_classes(IrFunction *function) { return pointer_origins(function, alias_class_of, NULL); }

uint64_t alias_changed_by(const IrValue *value, const uint64_t *classes) {
  if (!ir_op_is(value->op, IR_WRITES)) return 0;
  if (value->op == IR_CALL) return value->callee->is_pure ? 0 : UINT64_MAX;
  uint64_t own = value->operands[0]->type.kind == IR_POINTER ? classes[value->operands[0]->id] : 0;
  return ir_op_is(value->op, IR_SYNCHRONIZES) ? own | ~space_classes[IR_PRIVATE] : own;
}

Footprint alias_footprint(const IrValue *access, const uint64_t *classes) {
  Footprint footprint = {.classes = classes[access->operands[0]->id],
                         .size = ir_size(access->op == IR_STORE ? access->operands[1]->type : access->type)};
  footprint.base = pointer_strip_constants(access->operands[0], &footprint.offset);
  return footprint;
}

bool alias_may_overlap(Footprint a, Footprint b) {
  if (!(a.classes & b.classes)) return false;
  return !a.base || a.base != b.base || b.offset - a.offset < a.size || a.offset - b.offset < b.size;
}
