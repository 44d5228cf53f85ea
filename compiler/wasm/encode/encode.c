/* Turns a function's instructions into bytes, numbering its locals by a linear scan. */
#include "compiler/wasm/encode/code.h"

/* The limits of the WebAssembly JavaScript interface. */
enum { MAX_LOCALS = 50000, MAX_SIGNATURE = 1000, MAX_BODY_BYTES = 7654321, TYPE_COUNT = I32 - V128 + 1 };

typedef struct Life {
  uint32_t first, last, mentions, number;
  /* The next local that dies at the same instruction, or that is free for the same type. */
  Local next;
} Life;

void encode_unsigned(Buffer *out, uint32_t number) {
  for (; number > 0x7f; number >>= 7) buffer_byte(out, (uint8_t)(number | 0x80));
  buffer_byte(out, (uint8_t)number);
}

static void encode_signed(Buffer *out, int64_t number) {
  for (; number < -64 || number > 63; number >>= 7) buffer_byte(out, (uint8_t)(number | 0x80));
  buffer_byte(out, number & 0x7f);
}

static bool names_local(const Instruction *instruction) {
  return instruction->opcode >= LOCAL_GET && instruction->opcode <= LOCAL_TEE;
}

/* Leaves a value on the stack when the next instruction takes it. */
static void keep_on_stack(const Code *code, Instructions *list, Life *lives) {
  for (uint32_t i = 0; i < list->count; i++)
    if (names_local(&list->items[i])) lives[list->items[i].immediate].mentions++;
  uint32_t count = 0;
  for (uint32_t i = 0; i < list->count; i++) {
    Instruction next = list->items[i];
    Instruction *last = count ? &list->items[count - 1] : NULL;
    if (next.opcode != LOCAL_GET || !last || last->opcode != LOCAL_SET || last->immediate != next.immediate)
      list->items[count++] = next;
    else if (lives[next.immediate].mentions == 2 && next.immediate > code->parameter_count)
      count--;
    else
      last->opcode = LOCAL_TEE;
  }
  list->count = count;
}

static uint32_t *find_ends(const Code *code, const Instructions *list) {
  uint32_t *ends = SCRATCH_ARRAY(code->c, uint32_t, list->count);
  LIST(uint32_t) open = {0};
  for (uint32_t i = 0; i < list->count; i++) {
    Opcode opcode = list->items[i].opcode;
    if (opcode >= BLOCK && opcode <= IF) SCRATCH_PUSH(code->c, open, i);
    if (opcode == END && open.count) ends[open.items[--open.count]] = i;
  }
  return ends;
}

/* A local that is set before a loop and named inside it lives to the loop's end. `first` counts from 1. */
static void measure_lives(const Code *code, const Instructions *list, Life *lives) {
  const uint32_t *ends = find_ends(code, list);
  LIST(uint32_t) loops = {0};
  for (uint32_t i = 0; i < list->count; i++) {
    if (list->items[i].opcode == LOOP) SCRATCH_PUSH(code->c, loops, i);
    if (loops.count && ends[loops.items[loops.count - 1]] == i) loops.count--;
    if (!names_local(&list->items[i])) continue;
    Life *life = &lives[list->items[i].immediate];
    if (!life->first) life->first = i + 1;
    uint32_t last = i;
    for (uint32_t depth = loops.count; depth && loops.items[depth - 1] >= life->first; depth--)
      last = ends[loops.items[depth - 1]];
    if (last > life->last) life->last = last;
  }
}

/* Numbers the locals of each type from 0, and counts them. */
static void number_locals(const Code *code, const Instructions *list, Life *lives, uint32_t *counts) {
  Local *dying = SCRATCH_ARRAY(code->c, Local, list->count);
  Local unused[TYPE_COUNT] = {0};
  for (uint32_t i = 0; i < list->count; i++) {
    Local local = list->items[i].immediate;
    if (names_local(&list->items[i]) && local > code->parameter_count && lives[local].first == i + 1) {
      uint32_t type = code_info(code, local)->type - V128;
      lives[local].number = unused[type] ? lives[unused[type]].number : counts[type]++;
      unused[type] = lives[unused[type]].next;
      lives[local].next = dying[lives[local].last];
      dying[lives[local].last] = local;
    }
    while (dying[i]) {
      Local dead = dying[i];
      uint32_t type = code_info(code, dead)->type - V128;
      dying[i] = lives[dead].next;
      lives[dead].next = unused[type];
      unused[type] = dead;
    }
  }
}

static void encode_opcode(Buffer *out, uint32_t opcode) {
  if (opcode < PREFIX_SATURATING) {
    buffer_byte(out, (uint8_t)opcode);
    return;
  }
  buffer_byte(out, opcode >= PREFIX_SIMD ? 0xfd : opcode >= PREFIX_ATOMIC ? 0xfe : 0xfc);
  encode_unsigned(out, opcode >= PREFIX_SIMD ? opcode - PREFIX_SIMD : opcode & 0xff);
}

static bool within(uint32_t opcode, Opcode first, Opcode last) { return opcode >= first && opcode <= last; }

static void encode_immediates(const Code *code, Instruction instruction, Buffer *out) {
  uint32_t opcode = instruction.opcode;
  bool is_atomic = within(opcode, ATOMIC_LOAD, ATOMIC_CMPXCHG + 1);
  if (is_atomic || within(opcode, I32_LOAD, I32_STORE16) || within(opcode, V128_LOAD, V128_STORE) ||
      within(opcode, V128_LOAD8_LANE, V128_LOAD64_ZERO)) {
    /* Only an atomic has to state its alignment, which is its detail. */
    buffer_byte(out, is_atomic ? instruction.detail : 0);
    encode_unsigned(out, instruction.immediate);
  }
  if (within(opcode, I8X16_EXTRACT_U, F64X2_REPLACE) || within(opcode, V128_LOAD8_LANE, V128_STORE64_LANE))
    buffer_byte(out, instruction.detail);
  switch (opcode) {
  case BLOCK:
  case LOOP:
  case IF: buffer_byte(out, 0x40); break;
  case BR:
  case BR_IF:
  case CALL:
  case MEMORY_SIZE:
  case ATOMIC_FENCE:
  case LOCAL_GET:
  case LOCAL_SET:
  case LOCAL_TEE: encode_unsigned(out, instruction.immediate); break;
  case I32_CONST: encode_signed(out, (int32_t)code_info(code, instruction.immediate)->bits); break;
  case I64_CONST: encode_signed(out, (int64_t)code_info(code, instruction.immediate)->bits); break;
  case F32_CONST: buffer_append(out, &code_info(code, instruction.immediate)->bits, 4); break;
  case F64_CONST: buffer_append(out, &code_info(code, instruction.immediate)->bits, 8); break;
  case V128_CONST:
  case I8X16_SHUFFLE: buffer_append(out, &code->wide.items[instruction.immediate], sizeof(Wide)); break;
  default: break;
  }
}

static void encode_type(const Code *code, Buffer *out) {
  buffer_byte(out, 0x60);
  encode_unsigned(out, code->parameter_count);
  for (Local local = 1; local <= code->parameter_count; local++) buffer_byte(out, code_info(code, local)->type);
  encode_unsigned(out, code->results.count);
  for (uint32_t i = 0; i < code->results.count; i++) buffer_byte(out, code->results.items[i]);
}

static void encode_hint(EncodedFunction *function, Likelihood likelihood) {
  encode_unsigned(&function->hints, (uint32_t)function->body.length);
  buffer_byte(&function->hints, 1);
  buffer_byte(&function->hints, likelihood == LIKELY);
  function->hint_count++;
}

bool encode_function(Code *code, EncodedFunction *function) {
  Instructions *list = &code->prologue;
  for (uint32_t i = 0; i < code->body.count; i++) SCRATCH_PUSH(code->c, *list, code->body.items[i]);
  Life *lives = SCRATCH_ARRAY(code->c, Life, code->locals.count);
  uint32_t counts[TYPE_COUNT] = {0};
  keep_on_stack(code, list, lives);
  measure_lives(code, list, lives);
  number_locals(code, list, lives, counts);

  *function = (EncodedFunction){.type.c = code->c, .body.c = code->c, .hints.c = code->c};
  encode_type(code, &function->type);
  Buffer *out = &function->body;
  uint32_t starts[TYPE_COUNT];
  uint32_t total = code->parameter_count;
  buffer_byte(out, TYPE_COUNT);
  for (uint32_t type = 0; type < TYPE_COUNT; type++) {
    starts[type] = total;
    total += counts[type];
    encode_unsigned(out, counts[type]);
    buffer_byte(out, (uint8_t)(V128 + type));
  }
  for (uint32_t i = 0; i < list->count; i++) {
    Instruction instruction = list->items[i];
    Local local = instruction.immediate;
    if (names_local(&instruction))
      instruction.immediate = local <= code->parameter_count
                                  ? local - 1
                                  : starts[code_info(code, local)->type - V128] + lives[local].number;
    if (instruction.opcode == BR_IF) encode_hint(function, instruction.detail);
    encode_opcode(out, instruction.opcode);
    encode_immediates(code, instruction, out);
  }
  buffer_byte(out, END);
  return total <= MAX_LOCALS && code->parameter_count <= MAX_SIGNATURE && out->length <= MAX_BODY_BYTES;
}
