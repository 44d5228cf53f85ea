/* The probes of a checked build and the counters of a profiling build become ordinary code. A probe that fails ends the
 * whole launch, so those that pass change no mask. */
#include "compiler/wasm/vectorize/vectorizer.h"

static IrValue *block_pointer(Vectorizer *v, uint32_t slot, size_t offset) {
  IrValue *start = ir_emit_immediate(&v->b, IR_ARGUMENT, ir_pointer_type(IR_GLOBAL), slot, 0, NULL);
  return ir_offset_bytes(&v->b, start, (uint32_t)offset);
}

static void add_to_counter(Vectorizer *v, uint32_t counter, size_t field, IrValue *amount) {
  IrValue *operands[] = {block_pointer(v, WCL_BLOCK_COUNTERS, counter * sizeof(WclCounter) + field),
                         ir_resize(&v->b, amount, IR_I64, false)};
  ir_emit(&v->b, IR_ATOMIC_ADD, IR_TYPE_I64, 2, operands);
}

void vectorize_count(Vectorizer *v, const IrValue *count) {
  uint32_t counter = (uint32_t)count->operands[0]->bits;
  IrValue *all = ir_i32(&v->b, v->unit->width);
  add_to_counter(v, counter, offsetof(WclCounter, items),
                 v->mask ? ir_unary(&v->b, IR_POPCOUNT, test_lanes(v, IR_MASK_BITS, v->mask)) : all);
  add_to_counter(v, counter, offsetof(WclCounter, lanes), all);
}

static void count_gather(Vectorizer *v, IrPosition position) {
  const IrModule *module = v->unit->module;
  for (uint32_t i = 0; i < module->counted.count; i++) {
    if (module->counted.items[i].line != position.line || module->counted.items[i].file != position.file) continue;
    add_to_counter(v, i, offsetof(WclCounter, gathers), ir_i32(&v->b, 1));
    return;
  }
}

void add_note(Vectorizer *v, const IrValue *value, NoteKind kind) {
  if (kind == NOTE_GATHER || kind == NOTE_SCATTER) count_gather(v, value->position);
  if (v->unit->options->listing == WASM_REPORT && !v->is_cold && value->position.line)
    LIST_PUSH(v->unit->c, v->unit->notes, (Note){value->position, kind});
}

static IrValue *word_of_lane(Vectorizer *v, const IrValue *word, IrValue *lane) {
  if (is_uniform(variation(v, word))) return scalar_of(v, word);
  IrValue *spare = state_address(v->unit, &v->b, 0);
  ir_store(&v->b, spare, vector_of(v, word), 4);
  return ir_load(&v->b, IR_TYPE_I32, ir_offset(&v->b, spare, lane, 4), 4);
}

/* The first worker to set the probe's number fills in the rest. */
static void record_fault(Vectorizer *v, const IrValue *probe, IrValue *lane) {
  IrBuilder *b = &v->b;
  IrValue *fault = block_pointer(v, WCL_BLOCK_PRINTF, offsetof(WclPrintfHeader, fault));
  IrValue *earlier = ir_emit(b, IR_ATOMIC_COMPARE_EXCHANGE, IR_TYPE_I32, 3,
                             (IrValue *[]){fault, ir_i32(b, 0), ir_i32(b, probe->immediate)});
  IrValue *is_first = ir_begin_if(b, ir_binary_bits(b, IR_EQ, earlier, 0));
  for (uint32_t i = 1; i < probe->operand_count; i++) {
    IrValue *word = word_of_lane(v, probe->operands[i], lane);
    ir_store(b, ir_offset_bytes(b, fault, 4 * i), word, 4);
  }
  ir_end(b, is_first);
  ir_emit(b, IR_TRAP, IR_TYPE_VOID, 0, NULL);
}

static void probe_lanes(Vectorizer *v, const IrValue *probe) {
  if (v->width == 1) {
    record_fault(v, probe, NULL);
    return;
  }
  IrValue *wrong = among_active(v, vector_of(v, probe->operands[0]));
  LikelyIf passes = begin_likely(v, ir_unary(&v->b, IR_NOT, test_lanes(v, IR_ANY, wrong)));
  begin_rare(v, &passes, NULL);
  record_fault(v, probe, ir_unary(&v->b, IR_CTZ, test_lanes(v, IR_MASK_BITS, wrong)));
  end_rare(v, &passes, NULL);
}

void vectorize_probe(Vectorizer *v, const IrValue *probe) {
  const IrValue *fails = probe->operands[0];
  if (is_varying(variation(v, fails))) {
    probe_lanes(v, probe);
    return;
  }
  LikelyIf passes = begin_likely(v, both(v, ir_unary(&v->b, IR_NOT, scalar_of(v, fails)), v->forms[fails->id].guard));
  begin_rare(v, &passes, NULL);
  probe_lanes(v, probe);
  end_rare(v, &passes, NULL);
}
