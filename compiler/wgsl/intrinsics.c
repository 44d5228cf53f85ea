#include "compiler/wgsl/shader.h"

enum {
  READS = INTRINSIC_READS,
  WRITES = INTRINSIC_WRITES,
  VARIES = INTRINSIC_VARIES,
  WAITS = INTRINSIC_WAITS,
  ON_ARRAY = INTRINSIC_ON_ARRAY
};

static const IntrinsicInfo table[] = {
#define INTRINSIC(ENUM, name, operand_count, flags, text, signed_text) {#name, text, signed_text, operand_count, flags},
#include "compiler/wgsl/intrinsics.h"
#undef INTRINSIC
};

static Intrinsic *declare(Shader *s, IntrinsicKind kind, uint32_t subject, IrType result, IrValue *const *operands) {
  const IntrinsicInfo *info = &table[kind];
  IrFunction *function = ir_new_function(s->module, arena_format(s->c, "wgsl.%s.%u", info->name, subject), result);
  for (uint32_t i = 0; i < info->operand_count; i++) ir_add_parameter(function, operands[i]->type, NULL);
  function->is_pure = !(info->flags & (READS | WRITES));
  function->has_barrier = info->flags & WAITS;
  function->inlining = IR_INLINE_NEVER;
  Intrinsic *intrinsic = NEW(s->c, Intrinsic);
  *intrinsic = (Intrinsic){kind, subject, info, info->flags & ON_ARRAY ? s->arrays.items[subject] : NULL, function};
  *map_slot(s->c, &s->intrinsics_by_index, &function->index, sizeof function->index) = intrinsic;
  return intrinsic;
}

IrValue *call_intrinsic(Shader *s, IrBuilder *b, IntrinsicKind kind, uint32_t subject, IrType result,
                        IrValue *const *operands) {
  const uint32_t key[] = {kind, subject};
  void **slot = map_slot(s->c, &s->intrinsics, key, sizeof key);
  if (!*slot) *slot = declare(s, kind, subject, result, operands);
  return ir_call(b, ((Intrinsic *)*slot)->function, table[kind].operand_count, operands);
}

const Intrinsic *intrinsic_of(const Shader *s, const IrValue *value) {
  if (value->op != IR_CALL || value->callee->body.first) return NULL;
  return map_get(&s->intrinsics_by_index, &value->callee->index, sizeof value->callee->index);
}
