#include "compiler/check/probes.h"

#include <stddef.h>

static IrValue *field(IrBuilder *b, IrValue *buffer, size_t offset) {
  return ir_offset_bytes(b, buffer, (uint32_t)(offsetof(WclPrintfHeader, fault) + offset));
}

/* For shaders. The first work-item to claim the record fills it in. */
IrFunction *probe_new_recorder(IrModule *module) {
  static const size_t offsets[] = {offsetof(WclFault, object), offsetof(WclFault, offset), offsetof(WclFault, detail)};
  IrFunction *recorder = ir_new_function(module, "record_fault", IR_TYPE_VOID);
  recorder->inlining = IR_INLINE_NEVER;
  IrBuilder b = ir_builder_at_end(recorder, &recorder->body);
  IrValue *buffer = ir_emit_immediate(&b, IR_ARGUMENT, ir_pointer_type(IR_GLOBAL), WCL_BLOCK_PRINTF, 0, NULL);
  IrValue *claim[] = {field(&b, buffer, offsetof(WclFault, probe)), ir_i32(&b, 0),
                      ir_add_parameter(recorder, IR_TYPE_I32, "probe")};
  IrValue *earlier = ir_emit(&b, IR_ATOMIC_COMPARE_EXCHANGE, IR_TYPE_I32, 3, claim);
  IrValue *is_first = ir_begin_if(&b, ir_binary_bits(&b, IR_EQ, earlier, 0));
  for (uint32_t i = 0; i < COUNT_OF(offsets); i++)
    ir_store(&b, field(&b, buffer, offsets[i]), ir_add_parameter(recorder, IR_TYPE_I32, NULL), 4);
  for (uint32_t d = 0; d < 3; d++)
    ir_store(&b, field(&b, buffer, offsetof(WclFault, item) + d * sizeof(uint32_t)), ir_query(&b, IR_GLOBAL_ID, d), 4);
  ir_end(&b, is_first);
  ir_return(&b, NULL);
  return recorder;
}

static uint32_t add_probe(Checker *k, const IrBuilder *b, WclProbeKind kind, uint32_t size) {
  const IrModule *module = k->entry->module;
  IrPosition at = b->position.line ? b->position : k->entry->position;
  const char *place =
      at.line ? arena_format(module->c, "%s:%u:%u: ", module->files.items[at.file], at.line, at.column) : "";
  LIST_PUSH(module->c, k->probes, (WclProbe){place, kind, size});
  return k->probes.count;
}

void probe_record(Checker *k, IrBuilder *b, WclProbeKind kind, uint32_t size, Bounds bounds, IrValue *detail) {
  ir_call(b, k->recorder, 4,
          (IrValue *[]){ir_i32(b, add_probe(k, b, kind, size)), bounds.object, bounds.offset, detail});
}

void probe_stop_if(Checker *k, IrBuilder *b, IrValue *is_wrong, WclProbeKind kind, uint32_t size, Bounds bounds,
                   IrValue *detail) {
  if (traits_of(k->entry->module)->can_trap) {
    IrValue *operands[7] = {is_wrong, bounds.object, bounds.offset, detail};
    for (uint32_t d = 0; d < 3; d++) operands[4 + d] = ir_query(b, IR_GLOBAL_ID, d);
    ir_emit_immediate(b, IR_PROBE, IR_TYPE_VOID, add_probe(k, b, kind, size), COUNT_OF(operands), operands);
    return;
  }
  IrValue *branch = ir_begin_if(b, is_wrong);
  probe_record(k, b, kind, size, bounds, detail);
  ir_return(b, NULL);
  ir_end(b, branch);
}
