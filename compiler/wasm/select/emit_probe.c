/* The probes of a checked build. One that fails ends the whole launch, so those that pass change no mask. */
#include "compiler/wasm/select/emit.h"

/* Skips the rest of the probe unless a lane is wrong. Gives the first such lane's offset in a row of words. */
static Local find_wrong_lane(Emitter *e, const IrValue *condition, Label passed) {
  Code *code = e->code;
  Variation its = shape(e, condition);
  if (!is_varying(its)) {
    Local is_right = code_int(code, I32_EQZ, scalar_of(e, condition), 0);
    code_branch_if(code, passed, code_both(code, is_right, e->forms[condition->id].guard), LIKELY);
    set_cold(e, true);
  }
  if (e->width == 1) return 0;
  Parts holds = vector_of(e, condition);
  Local *wrong = new_parts(e, e->width / 4);
  for (uint32_t i = 0; i < e->width / 4; i++)
    wrong[i] = e->mask ? code_simd(code, V128_AND, holds[i], e->mask[i]) : holds[i];
  code_branch_if(code, passed, code_int(code, I32_EQZ, any_lane(e, wrong), 0), LIKELY);
  set_cold(e, true);
  Local bits = code_i32(code, 0);
  for (uint32_t i = 0; i < e->width / 4; i++)
    bits = code_int(code, I32_OR, bits,
                    code_int(code, I32_SHL, code_int(code, I32X4_BITMASK, wrong[i], 0), code_i32(code, 4 * i)));
  return code_int(code, I32_SHL, code_int(code, I32_CTZ, bits, 0), code_i32(code, 2));
}

static Local word_of_lane(Emitter *e, const IrValue *value, Local lane_offset) {
  if (is_uniform(shape(e, value))) return scalar_of(e, value);
  Parts parts = vector_of(e, value);
  for (uint32_t i = 0; i < e->width / 4; i++) code_store(e->code, V128_STORE, state_start(e), 16 * i, parts[i], 0);
  return code_load(e->code, I32_LOAD, I32, code_int(e->code, I32_ADD, state_start(e), lane_offset), 0);
}

void emit_probe(Emitter *e, const IrValue *probe) {
  Code *code = e->code;
  bool was_cold = e->is_cold;
  uint32_t path = begin_path(e);
  Local lane_offset = find_wrong_lane(e, probe->operands[0], code_open(code, BLOCK));
  Local arguments = launch_field(e, offsetof(WasmLaunch, arguments));
  Local fault =
      code_add(code, code_load(code, I32_LOAD, I32, arguments, WCL_BLOCK_PRINTF), offsetof(WclPrintfHeader, fault));
  /* The first worker to set the probe's number fills in the rest. */
  code_get(code, fault);
  code_get(code, code_i32(code, 0));
  code_get(code, code_i32(code, probe->immediate));
  code_emit(code, ATOMIC_CMPXCHG, 2, 0);
  code_if(code, code_int(code, I32_EQZ, code_pop(code, I32), 0), EITHER);
  for (uint32_t i = 1; i < probe->operand_count; i++)
    code_store(code, I32_STORE, fault, 4 * i, word_of_lane(e, probe->operands[i], lane_offset), 0);
  code_end(code);
  code_emit(code, UNREACHABLE, 0, 0);
  code_end(code);
  end_path(e, path);
  set_cold(e, was_cold);
}
