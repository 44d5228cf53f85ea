/* Private variables that stay in memory. There is no recursion, so each has a fixed place in the scratch memory.
 *
 * The lanes' copies are interleaved, granule by granule, so that `array[i]` with the same `i` in every lane is one
 * vector access. A private pointer is then the same in every lane: its target's address divided by the width.
 * Where private pointers become generic they have to be true addresses, and the lanes' copies lie side by side. */
#include "compiler/wasm/unit.h"

enum { MAX_GRANULE = 8, MAX_PRIVATE_BYTES = 64 << 20 };

static uint32_t lay_out_frame(Unit *unit, IrFunction *function, uint32_t start) {
  uint64_t end = start;
  ir_renumber(function);
  for (uint32_t i = 0; i < function->leaves.count; i++) {
    const IrValue *leaf = function->leaves.items[i];
    if (leaf->op != IR_ADDRESS || leaf->variable->space != IR_PRIVATE) continue;
    IrVariable *variable = leaf->variable;
    uint32_t align = variable->align > MAX_GRANULE ? variable->align : MAX_GRANULE;
    variable->segment_offset = align_up((uint32_t)end, align);
    end = (uint64_t)variable->segment_offset + variable->size;
    if (align > unit->private_align) unit->private_align = align;
    if (end > MAX_PRIVATE_BYTES)
      compilation_fail(unit->c, "kernel '%s' needs more than %d MiB of private memory for each work-item",
                       unit->entry->name, MAX_PRIVATE_BYTES >> 20);
  }
  return (uint32_t)end;
}

uint32_t choose_granule(const Unit *unit) {
  uint32_t counts[MAX_GRANULE + 1] = {0};
  for (uint32_t i = 0; i <= unit->callees.count; i++) {
    IR_WALK(value, i < unit->callees.count ? unit->callees.items[i] : unit->entry) {
      if (value->op == IR_INT_TO_POINTER && value->type.space == IR_GENERIC) return 0;
      if (!value->operand_count || !ir_same_type(value->operands[0]->type, ir_pointer_type(IR_PRIVATE))) continue;
      if (value->op == IR_POINTER_CAST || ir_ops[value->op].shape == IR_SHAPE_ATOMIC) return 0;
      if (value->op != IR_LOAD && value->op != IR_STORE) continue;
      IrType type = value->op == IR_LOAD ? value->type : value->operands[1]->type;
      counts[ir_lane_bits(type) / 8] += type.lanes;
    }
  }
  return counts[8] > counts[4] + counts[2] + counts[1] ? 8
         : counts[4] || !(counts[2] + counts[1])       ? 4
         : counts[2]                                   ? 2
                                                       : 1;
}

/* A frame starts where those of the function's callers end, so callees that never run together share memory. */
static uint32_t lay_out_callees(Unit *unit, uint32_t start) {
  uint32_t *starts = SCRATCH_ARRAY(unit->c, uint32_t, unit->module->functions.count);
  uint32_t size = start;
  for (uint32_t i = unit->callees.count; i--;) {
    IrFunction *function = unit->callees.items[i];
    uint32_t end = lay_out_frame(unit, function, starts[function->index] > start ? starts[function->index] : start);
    IR_WALK(value, function) {
      if (value->op == IR_CALL && starts[value->callee->index] < end) starts[value->callee->index] = end;
    }
    if (end > size) size = end;
  }
  return size;
}

void lay_out_private_memory(Unit *unit, bool has_barriers) {
  unit->private_align = MAX_GRANULE;
  uint32_t entry_end = lay_out_frame(unit, unit->entry, unit->needs.item_bytes);
  uint32_t frames_end = lay_out_callees(unit, has_barriers ? 0 : entry_end);
  unit->frames_size = align_up(frames_end, unit->private_align);
  unit->frames_start = align_up(unit->frames_start, WASM_SCRATCH_ALIGN);
  if (has_barriers) unit->needs.item_bytes = align_up(entry_end, unit->private_align);
  unit->needs.worker_bytes =
      unit->frames_start + (unit->private_align + unit->frames_size) * unit->width + SCRATCH_PADDING;
}

static IrValue *to_integer(IrBuilder *b, IrValue *pointer) {
  return ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, pointer);
}

static IrValue *frames(const Unit *unit, IrBuilder *b) {
  IrValue *start = state_address(unit, b, unit->frames_start);
  uint32_t align = unit->private_align * unit->width;
  if (align <= WASM_SCRATCH_ALIGN) return start;
  IrValue *negated = ir_binary(b, IR_SUB, ir_i32(b, 0), to_integer(b, start));
  return ir_offset(b, start, ir_binary_bits(b, IR_AND, negated, align - 1), 1);
}

IrValue *step_block(const Unit *unit, IrBuilder *b, IrValue *first_item) {
  IrValue *first_block = ir_offset_bytes(b, frames(unit, b), unit->frames_size * unit->width);
  return ir_offset(b, first_block, ir_binary_bits(b, IR_MUL, first_item, unit->needs.item_bytes), 1);
}

IrValue *private_address(const Unit *unit, IrBuilder *b, const IrVariable *variable, IrValue *block) {
  IrValue *start = to_integer(b, block ? block : frames(unit, b));
  uint32_t offset = variable->segment_offset;
  if (unit->granule) {
    start = ir_binary_bits(b, IR_USHR, start, (uint32_t)__builtin_ctz(unit->width));
  } else if (unit->width > 1) {
    uint32_t align = variable->align > MAX_GRANULE ? variable->align : MAX_GRANULE;
    IrValue *lane = ir_query(b, IR_LANE, 0);
    start = ir_binary(b, IR_ADD, start, ir_binary_bits(b, IR_MUL, lane, align_up(variable->size, align)));
    offset *= unit->width;
  }
  return ir_offset_bytes(b, ir_convert(b, IR_INT_TO_POINTER, ir_pointer_type(IR_PRIVATE), start), offset);
}

/* The lane's address of `offset` bytes past `pointer`, which is a multiple of `align`. */
static IrValue *interleaved(const Unit *unit, IrBuilder *b, IrValue *pointer, uint32_t offset, uint32_t align) {
  uint32_t granule = unit->granule;
  IrValue *lane = ir_query(b, IR_LANE, 0);
  IrValue *address = to_integer(b, pointer);
  IrValue *within = ir_i32(b, offset % granule);
  if (align >= granule) {
    address = ir_binary_bits(b, IR_ADD, address, offset - offset % granule);
  } else {
    address = ir_binary_bits(b, IR_ADD, address, offset);
    within = ir_binary_bits(b, IR_AND, address, granule - 1);
    address = ir_binary_bits(b, IR_AND, address, 0 - granule);
  }
  IrValue *lanes = ir_convert(b, IR_INT_TO_POINTER, pointer->type, ir_binary_bits(b, IR_MUL, lane, granule));
  return ir_offset(b, ir_offset(b, lanes, address, unit->width), within, 1);
}

static IrType integer_of(uint32_t size) { return ir_type(IR_I8 + (IrKind)__builtin_ctz(size), 1); }

static IrValue *reinterpret(IrBuilder *b, IrValue *value, IrType type) {
  IrOp op = value->type.kind == IR_POINTER ? IR_POINTER_TO_INT : IR_BITCAST;
  return ir_convert(b, type.kind == IR_POINTER ? IR_INT_TO_POINTER : op, type, value);
}

/* An access that may straddle granules goes piece by piece. */
static IrValue *interleave_access(const Unit *unit, IrBuilder *b, IrValue *access) {
  IrValue *pointer = access->operands[0];
  bool loads = access->op == IR_LOAD;
  IrType type = loads ? access->type : access->operands[1]->type;
  uint32_t size = ir_size(type);
  uint32_t piece = access->align < unit->granule ? access->align : unit->granule;
  if (piece >= size) {
    access->operands[0] = interleaved(unit, b, pointer, 0, access->align);
    access->align = size;
    return access;
  }
  IrType whole = integer_of(size);
  IrValue *bits = loads ? ir_constant(b, whole, 0) : reinterpret(b, access->operands[1], whole);
  for (uint32_t offset = 0; offset < size; offset += piece) {
    IrValue *address = interleaved(unit, b, pointer, offset, access->align);
    if (loads) {
      IrValue *part = ir_convert(b, IR_ZEXT, whole, ir_load(b, integer_of(piece), address, piece));
      bits = ir_binary(b, IR_OR, bits, ir_binary_bits(b, IR_SHL, part, 8ULL * offset));
    } else {
      IrValue *part = ir_binary_bits(b, IR_USHR, bits, 8ULL * offset);
      ir_store(b, address, ir_convert(b, IR_NARROW, integer_of(piece), part), piece);
    }
  }
  return loads ? reinterpret(b, bits, type) : bits;
}

static IrValue *lies_between(IrBuilder *b, IrValue *pointer, IrVariable *start, IrVariable *end) {
  IrValue *first = to_integer(b, ir_address(b, start));
  return ir_binary(b, IR_ULT, ir_binary(b, IR_SUB, to_integer(b, pointer), first),
                   ir_binary(b, IR_SUB, to_integer(b, ir_address(b, end)), first));
}

static IrValue *test_space(const Unit *unit, IrBuilder *b, IrValue *pointer, IrSpace space) {
  if (space == IR_LOCAL) return lies_between(b, pointer, unit->scratch_start, unit->state_start);
  if (space == IR_PRIVATE) return lies_between(b, pointer, unit->state_start, unit->scratch_end);
  return ir_unary(b, IR_NOT, lies_between(b, pointer, unit->scratch_start, unit->scratch_end));
}

static IrValue *lower(IrBuilder *b, IrValue *value, void *state) {
  const Unit *unit = state;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrValue *operand = value->operands[i];
    if (operand->op == IR_ADDRESS && operand->variable->space == IR_PRIVATE)
      value->operands[i] = private_address(unit, b, operand->variable, NULL);
  }
  if (value->op == IR_IN_SPACE) return test_space(unit, b, value->operands[0], value->immediate);
  bool is_private = (value->op == IR_LOAD || value->op == IR_STORE) && value->operands[0]->type.space == IR_PRIVATE;
  return is_private && unit->granule ? interleave_access(unit, b, value) : NULL;
}

void lower_private_memory(Unit *unit, IrFunction *function) {
  ir_rewrite(function, lower, unit);
  function->variables.count = 0;
  function->is_pure = false;
  ir_renumber(function);
  check_lowering(function, __func__);
}
