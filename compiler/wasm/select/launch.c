/* What the code reads from its WasmLaunch, and the places in the scratch memory. */
#include "compiler/wasm/select/emitter.h"

enum { PAGE_BITS = 16 };

static Local launch_field(Emitter *e, uint32_t offset) { return code_load(e->code, I32_LOAD, I32, e->launch, offset); }

static Local field_from_prologue(Emitter *e, Local *cache, uint32_t offset) {
  e->code->in_prologue = true;
  if (!*cache) *cache = launch_field(e, offset);
  e->code->in_prologue = false;
  return *cache;
}

Local state_start(Emitter *e) {
  if (e->state) return e->state;
  e->code->in_prologue = true;
  e->state = code_int(e->code, I32_ADD, e->scratch, launch_field(e, offsetof(WasmLaunch, local_end)));
  e->code->in_prologue = false;
  return e->state;
}

Local variable_address(Emitter *e, const IrVariable *variable) {
  if (variable == e->unit->state_start) return state_start(e);
  e->code->in_prologue = true;
  Local offset = variable == e->unit->scratch_end ? launch_field(e, offsetof(WasmLaunch, scratch_size))
                                                  : code_i32(e->code, variable->segment_offset);
  Local address = code_int(e->code, I32_ADD, e->scratch, offset);
  e->code->in_prologue = false;
  return address;
}

void emit_poll(Emitter *e) {
  code_get(e->code, field_from_prologue(e, &e->cancel, offsetof(WasmLaunch, cancel)));
  code_emit(e->code, ATOMIC_LOAD, 2, 0);
  code_branch_if(e->code, e->cancelled, code_pop(e->code, I32), UNLIKELY);
}

static Local query(Emitter *e, const IrValue *value) {
  uint32_t element = 4 * value->immediate;
  switch (value->op) {
  case IR_WORK_DIM: return launch_field(e, offsetof(WasmLaunch, dimensions));
  case IR_GLOBAL_SIZE: return launch_field(e, offsetof(WasmLaunch, global_size) + element);
  case IR_GLOBAL_OFFSET: return launch_field(e, offsetof(WasmLaunch, global_offset) + element);
  case IR_ENQUEUED_LOCAL_SIZE: return launch_field(e, offsetof(WasmLaunch, local_size) + element);
  case IR_NUM_GROUPS: return launch_field(e, offsetof(WasmLaunch, group_count) + element);
  case IR_MEMORY_END:
    code_emit(e->code, MEMORY_SIZE, 0, 0);
    return code_int(e->code, I32_SHL, code_pop(e->code, I32), code_i32(e->code, PAGE_BITS));
  default: fail_at_operation(e->unit->c, value);
  }
}

void emit_launch_value(Emitter *e, const IrValue *value) {
  Held *held = &e->held[value->id];
  if (value->op != IR_ARGUMENT && value->op != IR_ARGUMENT_ADDRESS) {
    held->scalar = query(e, value);
    return;
  }
  Local arguments = field_from_prologue(e, &e->arguments, offsetof(WasmLaunch, arguments));
  if (value->op == IR_ARGUMENT_ADDRESS)
    held->scalar = code_add(e->code, arguments, value->immediate);
  else
    load_from(e, value, arguments, value->immediate, 4);
  if (ir_same_type(value->type, ir_pointer_type(IR_LOCAL)))
    held->scalar = code_int(e->code, I32_ADD, held->scalar, e->scratch);
}
