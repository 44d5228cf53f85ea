/* The counters of a profiling build. */
#include "compiler/wasm/select/emit.h"

static void add_to(Emitter *e, uint32_t counter, size_t field, Local amount) {
  Code *code = e->code;
  Local counters = code_load(code, I32_LOAD, I32, launch_field(e, offsetof(WasmLaunch, arguments)), WCL_BLOCK_COUNTERS);
  Local wide = code_apply(code, I64_EXTEND_U, I64, amount, 0, 0);
  code_get(code, counters);
  code_get(code, wide);
  code_emit(code, ATOMIC_ADD + 1, 3, (uint32_t)(counter * sizeof(WclCounter) + field));
  code_pop(code, I64);
}

void emit_count(Emitter *e, const IrValue *count) {
  Code *code = e->code;
  Local active = code_i32(code, e->mask ? 0 : e->width);
  for (uint32_t i = 0; e->mask && i < e->width / 4; i++)
    active =
        code_int(code, I32_ADD, active, code_int(code, I32_POPCNT, code_int(code, I32X4_BITMASK, e->mask[i], 0), 0));
  uint32_t counter = (uint32_t)count->operands[0]->bits;
  add_to(e, counter, offsetof(WclCounter, items), active);
  add_to(e, counter, offsetof(WclCounter, lanes), code_i32(code, e->width));
}

void emit_gather_count(Emitter *e, const IrValue *access) {
  const IrModule *module = e->unit->module;
  for (uint32_t i = 0; e->width > 1 && i < module->counted.count; i++) {
    IrPosition at = module->counted.items[i];
    if (at.line != access->position.line || at.file != access->position.file) continue;
    add_to(e, i, offsetof(WclCounter, gathers), code_i32(e->code, 1));
    return;
  }
}
