/* Pieces of WGSL text, as functions that the optimizer can see through no further than their flags. */
#include "compiler/wgsl/shader.h"

#include <string.h>

IrValue *call_intrinsic(Shader *s, IrBuilder *b, const char *text, IrType result, uint32_t flags, uint32_t count,
                        IrValue *const *operands) {
  void **slot = map_slot(s->c, &s->intrinsics, text, strlen(text));
  Intrinsic *intrinsic = *slot;
  if (!intrinsic) {
    IrFunction *function = ir_new_function(s->module, text, result);
    for (uint32_t i = 0; i < count; i++) ir_add_parameter(function, operands[i]->type, NULL);
    function->is_pure = !(flags & ~(uint32_t)INTRINSIC_VARIES);
    function->has_barrier = flags & INTRINSIC_BARRIER;
    function->inlining = IR_INLINE_NEVER;
    *slot = intrinsic = NEW(s->c, Intrinsic);
    *intrinsic = (Intrinsic){function, flags, 0};
    *map_slot(s->c, &s->intrinsics_by_index, &function->index, sizeof function->index) = intrinsic;
  }
  return ir_call(b, intrinsic->function, count, operands);
}

Intrinsic *intrinsic_of(const Shader *s, const IrValue *value) {
  if (value->op != IR_CALL || value->callee->body.first) return NULL;
  return map_get(&s->intrinsics_by_index, &value->callee->index, sizeof value->callee->index);
}

IrFunction **defined_functions(const Shader *s, uint32_t *count) {
  Arena mark = scratch_begin(s->c);
  uint32_t reached;
  IrFunction **all = ir_reachable_functions(s->entry, &reached), **defined = NEW_ARRAY(s->c, IrFunction *, reached);
  *count = 0;
  for (uint32_t i = 0; i < reached; i++)
    if (all[i]->body.first) defined[(*count)++] = all[i];
  scratch_end(s->c, mark);
  return defined;
}
