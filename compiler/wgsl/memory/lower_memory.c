/* Sends each access to the array that its address lies in, and turns the objects' addresses into numbers.
 *
 *   %p = select %c, %a, %b               %p = select %c, places[0].address, places[1].address
 *   %x = load (offset %p, %i * 4)  =>    %x = if (places[1].origin <= %p) b[(%p - places[1].origin + %i * 4) >> 2]
 *                                             else a[(%p - places[0].origin + %i * 4) >> 2]
 *   store (offset %a, %i * 4), %x        a[%i] = %x */
#include "compiler/wgsl/memory/memory.h"

static void add_term(Location *location, IrValue *index, uint32_t scale) {
  location->terms[location->term_count++] = (AddressTerm){index, scale};
}

#define READ_PLACE(s, b, slot, member) \
  read_launch(s, b, sizeof(UniformRange) + (uint32_t)(slot) * sizeof(UniformPlace) + offsetof(UniformPlace, member))

static IrValue *group_in_dispatch(Shader *s, IrBuilder *b) {
  IrValue *index = read_builtin(s, b, BUILTIN_GROUP_ID, 2);
  for (uint32_t d = 2; d--;) {
    index = ir_binary(b, IR_MUL, index, READ_RANGE(s, b, dispatch_size, d));
    index = ir_binary(b, IR_ADD, index, read_builtin(s, b, BUILTIN_GROUP_ID, d));
  }
  return index;
}

static void add_scratch_start(const Memory *m, IrBuilder *b, const Region *region, Location *location) {
  add_term(location, group_in_dispatch(m->s, b), m->s->result.scratch_per_group);
  location->constant += region->scratch_offset;
  if (region->group != GROUP_PRIVATE) return;
  add_term(location, read_builtin(m->s, b, BUILTIN_LOCAL_INDEX, 0), m->item_scratch);
  location->constant += m->local_scratch;
}

static IrValue *as_integer(IrBuilder *b, IrValue *pointer) {
  return ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, ir_resolve(pointer));
}

static Location locate(const Memory *m, IrBuilder *b, const Access *access, const Region *region) {
  Shader *s = m->s;
  Location location = {
      .array = region->array, .is_shared = region->group != GROUP_PRIVATE, .constant = access->constant};
  const Object *object = access->object;
  bool is_bound = region->group >= GROUP_CONSTANTS;
  if (!access->is_direct) {
    IrValue *origin = is_bound ? READ_PLACE(s, b, region->slot, origin) : ir_i32(b, region->address);
    IrValue *offset = ir_binary(b, IR_SUB, as_integer(b, access->root), origin);
    /* In words, the accesses through one pointer share the shift. It may be negative, but a buffer's may be 2^31. */
    bool in_words = !is_bound && access->has_aligned_root;
    add_term(&location, in_words ? ir_binary_bits(b, IR_SSHR, offset, 2) : offset, in_words ? 4 : 1);
  } else if (!is_bound) {
    location.constant += object->offset;
  } else if (s->launch->places[object->slot].offset) {
    add_term(&location, READ_PLACE(s, b, object->slot, start), place_alignment(&s->launch->places[object->slot]));
  }
  if (region->in_scratch) add_scratch_start(m, b, region, &location);
  for (uint32_t i = 0; i < access->term_count; i++)
    add_term(&location, ir_resolve(access->terms[i].value), access->terms[i].scale);
  return location;
}

static IrValue *lowest_address(Shader *s, IrBuilder *b, const Region *region) {
  if (region->group < GROUP_CONSTANTS) return ir_i32(b, region->address);
  return region->group < GROUP_BUFFERS ? READ_PLACE(s, b, region->slot, address)
                                       : READ_PLACE(s, b, region->slot, origin);
}

/* Tries the regions from the highest address down. */
static IrValue *dispatch(const Memory *m, IrBuilder *b, const Access *access, Region *const *regions, uint32_t count) {
  IrType type = access->instruction->type;
  if (!count) return type.kind == IR_VOID ? NULL : ir_constant(b, type, 0);
  IrValue *branch = NULL;
  if (count > 1) {
    IrValue *address = as_integer(b, access->instruction->operands[0]);
    branch = ir_begin_if(b, ir_binary(b, IR_ULE, lowest_address(m->s, b, *regions), address));
  }
  const Access *form = access->unsplit && element_type((*regions)->array).lanes == 1 ? access->unsplit : access;
  Location location = locate(m, b, form, *regions);
  IrValue *value = lower_access(m->s, b, form, &location);
  if (!branch) return value;
  ir_break(b, branch, value != NULL, &value);
  ir_begin_else(b, branch);
  value = dispatch(m, b, access, regions + 1, count - 1);
  ir_break(b, branch, value != NULL, &value);
  ir_end(b, branch);
  return value ? ir_add_result(b->function, branch, type) : NULL;
}

static void replace_access(const Memory *m, const Access *access) {
  IrValue *instruction = access->instruction;
  ir_resolve_operands(instruction);
  IrBuilder b = ir_builder_before(access->function, instruction);
  Region *regions[GROUP_COUNT];
  IrValue *value = dispatch(m, &b, access, regions, candidate_regions(m, access, regions));
  if (value)
    ir_replace(instruction, value);
  else
    ir_remove(instruction);
}

static IrValue *address_of(Shader *s, IrBuilder *b, const Object *object, IrType type) {
  IrValue *address = !object                           ? ir_i32(b, 0)
                     : object->group < GROUP_CONSTANTS ? ir_i32(b, object->region->address + object->offset)
                                                       : READ_PLACE(s, b, object->slot, address);
  return ir_convert(b, IR_INT_TO_POINTER, type, address);
}

static IrValue *is_in_space(IrBuilder *b, IrValue *pointer, IrSpace space) {
  uint32_t first = space == IR_PRIVATE ? PRIVATE_ADDRESS : space == IR_LOCAL ? LOCAL_ADDRESS : WGSL_CONSTANTS_ADDRESS;
  uint32_t end = space == IR_PRIVATE ? LOCAL_ADDRESS : space == IR_LOCAL ? WGSL_CONSTANTS_ADDRESS : 0;
  return ir_binary_bits(b, IR_ULT, ir_binary_bits(b, IR_SUB, as_integer(b, pointer), first), end - first);
}

static IrValue *replace_addresses(IrBuilder *b, IrValue *value, void *state) {
  Memory *m = state;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    IrValue **operand = &value->operands[i];
    if ((*operand)->op == IR_ADDRESS) *operand = address_of(m->s, b, object_at(m, *operand), (*operand)->type);
  }
  if (value->op == IR_IN_SPACE) return is_in_space(b, value->operands[0], value->immediate);
  if (value->op != IR_ARGUMENT && value->op != IR_ARGUMENT_ADDRESS) return NULL;
  return address_of(m->s, b, object_at(m, value), value->type);
}

/* Makes the argument block one object like the others, which is read by loads. */
static IrValue *load_argument(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  bool is_value = value->op == IR_ARGUMENT && value->type.kind != IR_POINTER;
  if (!is_value && value->op != IR_ARGUMENT_ADDRESS) return NULL;
  IrValue *block = ir_emit(b, IR_ARGUMENT_ADDRESS, ir_pointer_type(IR_CONSTANT_SPACE), 0, NULL);
  IrValue *address = ir_offset_bytes(b, block, value->immediate);
  return is_value ? ir_load(b, value->type, address, 4) : address;
}

void lower_memory(Shader *s) {
  Memory m = {.s = s};
  m.functions = defined_functions(s, &m.function_count);
  for (uint32_t i = 0; i < m.function_count; i++) ir_rewrite(m.functions[i], load_argument, NULL);
  trace_pointers(&m);
  collect_accesses(&m);
  lay_out_memory(&m);
  choose_elements(&m);
  for (uint32_t i = 0; i < m.accesses.count; i++) replace_access(&m, &m.accesses.items[i]);
  for (uint32_t i = 0; i < m.function_count; i++) {
    ir_rewrite(m.functions[i], replace_addresses, &m);
    m.functions[i]->variables.count = 0;
  }
}
