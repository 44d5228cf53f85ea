#include "compiler/analysis/aliases.h"

#include "compiler/analysis/addresses.h"

/* Objects share the bits of their address space, round and round. */
enum { FIRST_LOCAL_VARIABLE = 16, FIRST_LOCAL_ARGUMENT = 24, FIRST_BUFFER = 32, GLOBAL_VARIABLES = 63 };
static const uint64_t space_classes[] = {[IR_PRIVATE] = 0xffff,
                                         [IR_LOCAL] = 0xffff0000,
                                         [IR_GLOBAL] = 0xffffffff00000000,
                                         [IR_CONSTANT_SPACE] = 0,
                                         [IR_GENERIC] = UINT64_MAX};

static uint64_t alias_class_of(const IrFunction *function, const IrValue *root) {
  IrSpace space = root->type.space;
  /* An address may start from a multiple of the lane, which the vectorizer makes 0. */
  if (root->op == IR_CONSTANT && !root->bits && function->stage != IR_STAGE_VECTOR) return 0;
  if (root->op == IR_ADDRESS && space == IR_PRIVATE) return 1ULL << root->variable->index % 16;
  if (root->op == IR_ADDRESS && space == IR_LOCAL) return 1ULL << (FIRST_LOCAL_VARIABLE + root->variable->index % 8);
  if (root->op == IR_ARGUMENT && space == IR_LOCAL) return 1ULL << (FIRST_LOCAL_ARGUMENT + root->immediate / 4 % 8);
  if (space != IR_GLOBAL || !function->module->distinct_buffers) return space_classes[space];
  if (root->op == IR_ADDRESS || (root->op == IR_ARGUMENT && root->immediate == WCL_BLOCK_GLOBALS))
    return 1ULL << GLOBAL_VARIABLES;
  return root->op == IR_ARGUMENT ? 1ULL << (FIRST_BUFFER + root->immediate / 4 % 31) : space_classes[space];
}

static Origin origin_of(const IrFunction *function, const IrValue *root, void *state) {
  (void)state;
  return (Origin){.classes = alias_class_of(function, root)};
}

Origin *alias_classes(IrFunction *function) { return trace_origins(function, &(OriginModel){.of_root = origin_of}); }

uint64_t alias_changed_by(const IrValue *value, const Origin *origins) {
  if (!ir_op_is(value->op, IR_WRITES)) return 0;
  if (value->op == IR_SCATTER) return UINT64_MAX;
  if (value->op == IR_CALL) return value->callee->is_pure ? 0 : UINT64_MAX;
  uint64_t own = value->operands[0]->type.kind == IR_POINTER ? origins[value->operands[0]->id].classes : 0;
  return ir_op_is(value->op, IR_SYNCHRONIZES) ? own | ~space_classes[IR_PRIVATE] : own;
}

Footprint alias_footprint(const IrValue *access, const Origin *origins) {
  Footprint footprint = {.classes = origins[access->operands[0]->id].classes, .size = ir_size(accessed_type(access))};
  footprint.base = pointer_strip_constants(access->operands[0], &footprint.offset);
  return footprint;
}

bool alias_may_overlap(Footprint a, Footprint b) {
  if (!(a.classes & b.classes)) return false;
  return !a.base || a.base != b.base || b.offset - a.offset < a.size || a.offset - b.offset < b.size;
}
